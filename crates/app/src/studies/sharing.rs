//! The file that takes a study to another machine.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_engine::now_ms;
use tiltyard_store::studies::StoredStudy;
use tiltyard_study::DesignFile;
use tiltyard_task::reading::TextFile;
use uuid::Uuid;

use super::{
    ExportedStudy, Protocol, SavedStudy, Study, refusal,
    suites::{SuiteFiles, Unpacked, files_of, own_name},
};
use crate::{App, AppError, paths::typed_path, workspace::write_whole};

const FORMAT: u64 = 1;
const AGAIN: &str = "Export the study again, and do not edit the file";

#[derive(Serialize, Deserialize)]
struct Export {
    /// The format's version.
    tiltyard_study: u64,
    id: Uuid,
    hash: String,
    created_at_ms: i64,
    frozen_at_ms: i64,
    protocol: Protocol,
    files: SuiteFiles,
}

impl App {
    /// Freezes the study, since its copies could not follow an edit. `out` may begin with `~/`.
    pub async fn export_study(&self, named: &str, out: &str) -> Result<ExportedStudy, AppError> {
        let study = self.study(named).await?;
        let refuse = |why: &str| AppError::Input(format!("cannot write {out}: {why}"));
        let out = std::path::absolute(typed_path(out)).map_err(|why| refuse(&why.to_string()))?;
        if !out.parent().is_some_and(Path::is_dir) {
            return Err(refuse("its folder does not exist"));
        }
        let is_ours = || TextFile::read(&out).is_ok_and(|old| holds(&old, &study));
        if out.exists() && !is_ours() {
            return Err(refuse("something that is not an export of this study is there"));
        }
        let files = match own_name(&study.protocol) {
            Some(_) => files_of(&*self.suite_of(&study).await?)?,
            None => SuiteFiles::new(),
        };
        let export = Export {
            tiltyard_study: FORMAT,
            id: study.id.parse().map_err(|_| refuse("the study's id is damaged"))?,
            hash: study.hash.clone(),
            created_at_ms: study.created_at_ms,
            frozen_at_ms: study.frozen_at_ms.unwrap_or_else(now_ms),
            protocol: study.protocol.clone(),
            files,
        };
        let json = serde_json::to_string_pretty(&export).map_err(|why| refuse(&why.to_string()))?;
        write_whole(&out, format!("{json}\n").as_bytes())?;
        if let Err(error) = self.freeze_study(&study).await {
            fs::remove_file(&out).ok();
            return Err(error);
        }
        let (path, files) = (out.display().to_string(), export.files.len() as u32);
        Ok(ExportedStudy { path, hash: study.hash, files })
    }

    /// It is stored only if its suite opens here as it did there. Doing it again is harmless.
    pub async fn import_study(&self, path: &Path) -> Result<SavedStudy, AppError> {
        self.import_export(&TextFile::read(path)?).await
    }

    /// An exported study or a study file, told by its content.
    pub async fn upload_study(&self, name: &str, bytes: &[u8]) -> Result<SavedStudy, AppError> {
        let text = TextFile::decode(name.to_owned(), bytes)?;
        if is_export(&text) {
            return self.import_export(&text).await;
        }
        let file = DesignFile::read(&text)?;
        if self.suite_path(&file.design.suite, Path::new("")).is_some_and(|it| it.is_relative()) {
            let problem = file.place("suite").problem("is no suite's name and no whole path");
            let hint = "the app cannot see where the file is, so give the path from the root";
            return Err(AppError::Input(problem.hint(hint).to_string()));
        }
        self.save_study(self.draft_study(&file, Path::new("")).await?, None).await
    }

    async fn import_export(&self, text: &TextFile) -> Result<SavedStudy, AppError> {
        let refuse = |why: String| AppError::Input(format!("cannot import {}: {why}", text.name));
        let Export { id, hash, created_at_ms, frozen_at_ms, protocol, files, .. } =
            read(text).map_err(refuse)?;
        let (id, name, known) =
            (id.to_string(), &protocol.design.name, self.store.studies().await?);
        let is_rival = |it: &&StoredStudy| {
            it.hash != hash && (it.id == id || it.name.to_lowercase() == name.to_lowercase())
        };
        if let Some(rival) = known.iter().find(is_rival) {
            return Err(refuse(format!(
                "the study `{}` here has a different protocol (hash {:.12} here, {hash:.12} in \
                 the file). Delete that one, or use another data folder",
                rival.name, rival.hash
            )));
        }

        let unpacked = Unpacked::new(&self.options.data, &files);
        let unpacked = unpacked.map_err(|why| refuse(why.to_string()))?;
        let suite = self.suite_in(unpacked.folder(), &protocol).await;
        let suite = suite.map_err(|why| refuse(why.to_string()))?;
        let ids = protocol.tasks.iter().chain(&protocol.practice).map(|task| &task.id);
        suite.narrowed(ids, protocol.rules).map_err(|why| refuse(why.to_string()))?;
        unpacked.keep(&self.options.data, &protocol)?;

        if let Some(same) = known.iter().find(|it| it.hash == hash) {
            self.store.freeze_study(&same.id, &hash).await.map_err(refusal)?;
            let notes = vec!["This data folder had the study already.".to_owned()];
            return Ok(SavedStudy { study: self.study_detail(&same.id).await?, notes });
        }
        let mut stored = StoredStudy::new(name.clone(), protocol.to_json(), hash, suite.id.clone());
        (stored.id, stored.created_at_ms) = (id, created_at_ms);
        stored.frozen_at_ms = Some(frozen_at_ms);
        self.store.save_study(&stored).await.map_err(refusal)?;
        Ok(SavedStudy { study: self.study_detail(&stored.id).await?, notes: Vec::new() })
    }
}

/// No TOML opens with a brace.
pub(super) fn is_export(text: &TextFile) -> bool {
    text.text.trim_start().starts_with('{')
}

fn holds(text: &TextFile, study: &Study) -> bool {
    text.text.is_empty() || read(text).is_ok_and(|export| export.hash == study.hash)
}

fn read(text: &TextFile) -> Result<Export, String> {
    let other = "it is not what `tiltyard study export` writes. A study file in TOML is read by \
                 `tiltyard study add`, and results by `tiltyard merge`";
    if !is_export(text) {
        return Err(other.into());
    }
    let damaged = |why: &dyn std::fmt::Display| format!("it is damaged: {why}. {AGAIN}");
    let json: Value = serde_json::from_str(&text.text).map_err(|why| damaged(&why))?;
    match json["tiltyard_study"].as_u64() {
        Some(FORMAT) => {}
        Some(_) => return Err("a newer Tiltyard wrote it; use that version here too".into()),
        None => return Err(other.into()),
    }
    let export: Export = serde_json::from_str(&text.text).map_err(|why| damaged(&why))?;
    if export.protocol.hash() != export.hash {
        return Err(format!("its protocol does not match its hash. {AGAIN}"));
    }
    DesignFile::check(&export.protocol.design).map_err(|why| damaged(&why))?;
    let suite = own_name(&export.protocol).unwrap_or(&export.protocol.design.suite);
    if suite.contains(['/', '\\']) || matches!(suite, "" | "." | "..") {
        return Err(damaged(&"its suite is a path on another machine"));
    }
    Ok(export)
}
