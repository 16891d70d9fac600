//! Loading an image from a `docker save` archive. The engine undoes any compression itself.

use std::{path::Path, sync::Arc};

use bollard::{body_try_stream, query_parameters::ImportImageOptions};
use futures_util::TryStreamExt;
use parking_lot::Mutex;
use tiltyard_pack::Download;
use tokio::fs::File;
use tokio_util::io::ReaderStream;

use super::{Network, Stage, file_failure, lock::Lock};
use crate::{ContainerError, Docker, Reporter, error::quote};

const CHUNK_BYTES: usize = 1 << 20;

impl Docker {
    pub(super) async fn load(
        &self,
        network: Network,
        name: &str,
        archive: &Download,
        report: &Reporter,
    ) -> Result<String, ContainerError> {
        let path = self.downloads(network).obtain(archive, report).await?;
        let stage = Stage::new(report, format!("Loading {name}"));
        let _lock = Lock::take(&self.options.downloads, &format!("load {name}"), &stage).await?;
        if let Some(id) = self.id_of_named(name).await? {
            return Ok(id);
        }
        let said = self.send_archive(&path, &stage).await?;
        self.id_of_named(name).await?.ok_or_else(|| ContainerError::MissingImage {
            image: name.to_owned(),
            remedy: format!(
                "{} does not hold it, so correct `name` in the pack, or give what was loaded that \
                 name with `docker tag`{}",
                path.display(),
                quote("Docker says", &said)
            ),
        })
    }

    /// Returns what the engine says it has loaded.
    async fn send_archive(&self, path: &Path, stage: &Stage) -> Result<String, ContainerError> {
        let unreadable = |error| file_failure("read", path, &error);
        let file = File::open(path).await.map_err(unreadable)?;
        let size = file.metadata().await.map_err(unreadable)?.len();
        let read_failure = Arc::new(Mutex::new(None));
        let (failed, source) = (read_failure.clone(), path.to_owned());
        let (sending, mut sent) = (stage.clone(), 0);
        let chunks = ReaderStream::with_capacity(file, CHUNK_BYTES)
            .inspect_ok(move |chunk| {
                sent += chunk.len() as u64;
                sending.tell(None, Some((sent, size)));
            })
            .inspect_err(move |error| *failed.lock() = Some(file_failure("read", &source, error)));

        let mut said = String::new();
        let options = ImportImageOptions::default();
        let answers = self.patient().import_image(options, body_try_stream(chunks), None);
        let loaded = answers.try_for_each(|news| {
            let bytes = news.progress_detail.and_then(|detail| {
                Some((u64::try_from(detail.current?).ok()?, u64::try_from(detail.total?).ok()?))
            });
            stage.tell(news.stream.as_deref().or(news.status.as_deref()), bytes);
            said.extend(news.stream);
            async { Ok(()) }
        });
        let Err(error) = loaded.await else { return Ok(said) };
        let doing = format!("load {}", path.display());
        Err(match read_failure.lock().take().unwrap_or_else(|| self.failure(&doing, error)) {
            ContainerError::Refused { message, .. } => ContainerError::Failed(format!(
                "could not {doing}: the Docker Engine says \"{message}\"; it must be a whole \
                 archive made by `docker save`, so replace or delete it, and try again"
            )),
            other => other,
        })
    }
}
