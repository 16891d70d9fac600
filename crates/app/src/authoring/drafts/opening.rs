//! Beginning a draft: from nothing, from a file, or as a copy of a task.

use std::path::Path;

use serde_json::json;
use tiltyard_draft::{Document, Edit, path};

use super::{
    DraftOrigin, DraftSettings, DraftView,
    folder::is_builtin,
    own_file::{OwnFile, plain_text},
    record::{Link, Record},
};
use crate::{App, AppError, authoring::copies::Original, paths::pasted_path};

impl App {
    pub async fn open_draft(&self, origin: DraftOrigin) -> Result<DraftView, AppError> {
        self.require_drafts_open()?;
        let names_a_task = matches!(origin, DraftOrigin::Task { .. } | DraftOrigin::Attempt { .. });
        let is_blank = matches!(origin, DraftOrigin::Blank { .. });
        let record = match origin {
            DraftOrigin::Blank { sites } => Record::new("", blank(&sites)?, 0),
            DraftOrigin::File { path } => of_file(&pasted_path(&path))?,
            DraftOrigin::Task { task } => self.copy_as_draft(Original::Task(task)).await?,
            DraftOrigin::Attempt { attempt } => {
                self.copy_as_draft(Original::Attempt(attempt)).await?
            }
        };
        if !is_blank && let Ok(document) = Document::parse(&record.text) {
            let site = document.json()["sites"][0].as_str().unwrap_or("chain");
            let template = format!("{site}/{}", record.name);
            self.proof_records().note_reader(&template, self.person().name)?;
        }
        let (seed, instance) = (Some(record.seed.to_string()), Some(record.instance));
        let kept = self.draft_store().add(record).await?;
        self.authoring.tell();
        // Its file may have a draft already, which was left on another of its tasks.
        if names_a_task && !self.take(&kept.id).is_some_and(|take| take.is_running()) {
            let wanted = DraftSettings { seed, instance, ..DraftSettings::default() };
            return Box::pin(self.settle_draft(&kept.id, wanted)).await;
        }
        Ok(self.view_of(kept).await)
    }

    /// One of the author's own templates is opened itself.
    async fn copy_as_draft(&self, original: Original) -> Result<Record, AppError> {
        let copy = self.copy_of(original).await?;
        let folder = self.author_folder().canonicalize();
        let is_own = |file: &&Path| {
            let parent = file.parent().and_then(|parent| parent.canonicalize().ok());
            parent.zip(folder.as_ref().ok()).is_some_and(|(it, own)| it.starts_with(own))
        };
        let record = match copy.file.as_deref().filter(is_own) {
            Some(file) => of_file(file)?,
            None => Record::new(&copy.name, plain_text("the copy", copy.toml.as_bytes())?, 0),
        };
        Ok(Record { seed: copy.seed, instance: copy.instance, ..record })
    }
}

fn blank(sites: &[String]) -> Result<String, AppError> {
    let mut document = Document::default();
    let sites = Edit::Set { path: path!["sites"], value: json!(sites) };
    document.apply(&[sites]).map_err(|error| AppError::Input(error.to_string()))?;
    Ok(document.text().into())
}

fn of_file(path: &Path) -> Result<Record, AppError> {
    let shown = path.display();
    let absent = || AppError::Input(format!("there is no file `{shown}`"));
    let path = std::path::absolute(path).map_err(|_| absent())?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(AppError::Input(format!(
            "{shown} is not a template. Open it as the suite, and then one of its tasks as a copy"
        )));
    }
    let OwnFile { text, .. } = OwnFile::read(&path)?.ok_or_else(absent)?;
    let link = Link { path, text };
    let record = Record::new(&link.stem(), link.text.clone(), 0);
    Ok(Record { file: Some(link).filter(|link| !is_builtin(&link.path)), ..record })
}
