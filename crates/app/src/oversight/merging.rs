//! Carrying results between machines.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

use futures_util::{Stream, StreamExt};
use serde::Serialize;
use tiltyard_store::merge::{MergeReport, Source};
use tokio::io::AsyncWriteExt;
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Oversight, refusal_as, results_file};
use crate::{
    AppError,
    studies::{Protocol, find_study},
    threads::try_blocking,
};

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ExportedResults {
    pub path: String,
    pub bytes: u64,
    pub participants: u32,
    pub attempts: u32,
    /// They count as interrupted until a later file has their end.
    pub still_running: u32,
}

impl Oversight {
    /// Each path is a data folder, or a file that [`Self::export_results`] wrote.
    pub async fn merge(&self, paths: &[PathBuf], dry_run: bool) -> Result<MergeReport, AppError> {
        self.merge_sources(paths.iter().map(|path| Source::new(path)).collect(), dry_run).await
    }

    /// `name` is only for messages.
    pub async fn merge_upload(
        &self,
        name: &str,
        mut chunks: impl Stream<Item = Result<impl AsRef<[u8]>, impl Display>> + Unpin,
        dry_run: bool,
    ) -> Result<MergeReport, AppError> {
        let scratch = self.store.scratch()?;
        let path = scratch.path().join("upload");
        let unsaved = |error| AppError::Failed(format!("{name} could not be received: {error}"));
        let (mut file, mut bytes) = (tokio::fs::File::create(&path).await.map_err(unsaved)?, 0);
        while let Some(chunk) = chunks.next().await.map(|it| it.map_err(|why| refused(name, why))) {
            let chunk = chunk?;
            bytes += chunk.as_ref().len() as u64;
            if bytes > results_file::LARGEST_BYTES {
                return Err(refused(name, "it is over 64 GB"));
            }
            file.write_all(chunk.as_ref()).await.map_err(unsaved)?;
        }
        file.flush().await.map_err(unsaved)?;
        self.merge_sources(vec![Source::named(&path, name)], dry_run).await
    }

    /// Everything in the data folder that a merge takes, or only what belongs to one study.
    pub async fn export_results(
        &self,
        study: Option<&str>,
        out: &Path,
    ) -> Result<ExportedResults, AppError> {
        let out = self.destination(out)?;
        let study = match study {
            Some(named) => Some(find_study(&self.store, named).await?.id),
            None => None,
        };
        let (snapshot, data) = (self.store.snapshot(study.as_deref()).await?, self.data.clone());
        try_blocking(move || {
            let path = out.display().to_string();
            let bytes = results_file::write(&snapshot, &data, &out)
                .map_err(|error| AppError::Failed(format!("{path} was not written: {error}")))?;
            let (participants, attempts) = (snapshot.participants, snapshot.attempts);
            let still_running = snapshot.still_running;
            Ok(ExportedResults { path, bytes, participants, attempts, still_running })
        })
        .await
    }

    async fn merge_sources(
        &self,
        mut sources: Vec<Source>,
        dry_run: bool,
    ) -> Result<MergeReport, AppError> {
        if sources.is_empty() {
            return Err(AppError::Input("name a data folder or a results file to merge".into()));
        }
        let mut unpacked = Vec::new();
        for source in sources.iter_mut().filter(|source| results_file::is_zip(&source.path)) {
            let (scratch, Source { name, path, .. }) = (self.store.scratch()?, source.clone());
            source.path = scratch.path().to_owned();
            let unpack = move || match results_file::unpack(&path, scratch.path()) {
                Ok(()) => Ok(scratch),
                Err(why) => Err(refused(&name, why)),
            };
            unpacked.push(try_blocking(unpack).await?);
        }
        let check = |json: &str| Protocol::from_json(json).map(drop).map_err(|why| why.to_string());
        self.store.merge(&sources, check, dry_run).await.map_err(refusal_as(AppError::Input))
    }

    fn destination(&self, out: &Path) -> Result<PathBuf, AppError> {
        let refuse = |why: &str| AppError::Input(format!("cannot write {}: {why}", out.display()));
        let out = std::path::absolute(out).map_err(|error| refuse(&error.to_string()))?;
        let folder = out.parent().and_then(|folder| fs::canonicalize(folder).ok());
        let folder = folder.filter(|it| it.is_dir()).ok_or(refuse("its folder does not exist"))?;
        if fs::canonicalize(&self.data).is_ok_and(|data| folder.starts_with(data)) {
            return Err(refuse("it is in the data folder, where a withdrawal would not reach it"));
        }
        let is_empty_file = out.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
        if out.exists() && !is_empty_file && !results_file::is_results_file(&out) {
            return Err(refuse("something that is not a results file is there"));
        }
        Ok(out)
    }
}

fn refused(source: &str, why: impl Display) -> AppError {
    AppError::Input(format!("cannot merge {source}: {why}. Nothing was merged"))
}
