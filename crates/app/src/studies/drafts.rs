//! From a form or a study file to a stored study.

use std::{path::Path, sync::Arc};

use tiltyard_store::studies::StoredStudy;
use tiltyard_study::{DesignFile, Population};
use tiltyard_task::{Problems, reading::TextFile};

use super::{
    Design, OfferedTask, Protocol, SavedStudy, Study, StudyPreview, refusal,
    suites::{SuiteFiles, Unpacked, files_of, forget_files},
};
use crate::{App, AppError, Catalog};

/// A design with its tasks, ready to be stored.
pub struct Draft {
    pub protocol: Protocol,
    suite: Arc<Catalog>,
    files: SuiteFiles,
}

impl App {
    /// What the design would give, or all that is wrong with it. Nothing is stored.
    pub async fn preview_study(&self, design: &Design) -> StudyPreview {
        let drawing = async {
            let file = DesignFile::check(design)?;
            let suite = self.recent_suite(&file.design.suite, file.design.seed).await;
            draw(&file, &*suite.map_err(|cause| suite_problem(&file, &cause))?)
        };
        StudyPreview::of(drawing.await)
    }

    /// The suite's tasks that are in no chain.
    pub async fn offered_tasks(
        &self,
        suite: &str,
        seed: u64,
    ) -> Result<Vec<OfferedTask>, AppError> {
        let suite = self.recent_suite(suite, seed).await?;
        let chained = population(&suite).chained();
        let free = suite.whole_suite.iter().filter(|task| !chained.contains(&task.id));
        let offered = free.map(|task| OfferedTask {
            id: task.id.clone(),
            sites: task.sites.clone(),
            intent: task.intent.clone(),
        });
        Ok(offered.collect())
    }

    pub async fn draft_of_design(&self, design: &Design) -> Result<Draft, AppError> {
        self.draft_study(&DesignFile::check(design)?, Path::new("")).await
    }

    /// A path in the file starts from the file's folder.
    pub async fn draft_of_file(&self, path: &Path) -> Result<Draft, AppError> {
        let text = TextFile::read(path)?;
        if super::sharing::is_export(&text) {
            return Err(AppError::Input(format!(
                "{} is not a study file in TOML; an exported study is read by `tiltyard study import`",
                text.name
            )));
        }
        self.draft_study(&DesignFile::read(&text)?, path.parent().unwrap_or(Path::new(""))).await
    }

    /// Stores it as a new study, or in place of one that is not frozen.
    pub async fn save_study(
        &self,
        Draft { protocol, suite, files }: Draft,
        instead_of: Option<&Study>,
    ) -> Result<SavedStudy, AppError> {
        let (name, data) = (protocol.design.name.clone(), &self.options.data);
        let mut stored =
            StoredStudy::new(name, protocol.to_json(), protocol.hash(), suite.id.clone());
        let (mut alike, mut notes) = (None, Vec::new());
        if let Some(old) = instead_of {
            stored.id = old.id.clone();
            alike = old.protocol.is_alike_for_agents(&protocol).then(|| old.hash.clone());
            let uses = self.store.study_use(&old.id).await?;
            if alike.is_none() && uses.runs > 0 {
                let why = "The tasks or their terms changed, so agents' earlier runs no longer \
                           belong to the study. They stay in the history.";
                notes.push(why.to_owned());
            }
            if old.name.to_lowercase() != stored.name.to_lowercase() {
                notes.push("The codes follow from the name, so they have changed.".into());
            }
        }
        // Only once the store agrees, since they may take the place of a study's files.
        let unpacked = Unpacked::new(data, &files)?;
        self.store.save_study_with(&stored, alike).await.map_err(refusal)?;
        instead_of.iter().for_each(|old| forget_files(data, &old.protocol));
        unpacked.keep(data, &protocol)?;
        if self.is_served(&stored.id) {
            self.serve_study(&stored.id).await?;
        }
        Ok(SavedStudy { study: self.study_detail(&stored.id).await?, notes })
    }

    pub(super) async fn draft_study(
        &self,
        file: &DesignFile,
        folder: &Path,
    ) -> Result<Draft, AppError> {
        let Design { suite: written, seed, .. } = &file.design;
        let path = self.suite_path(written, folder).map(|path| path.display().to_string());
        let suite = self.whole_suite(path.as_ref().unwrap_or(written), *seed).await;
        let suite = suite.map_err(|cause| suite_problem(file, &cause))?;
        let (mut protocol, mut files) = (draw(file, &suite)?, SuiteFiles::new());
        if path.is_some() {
            protocol.design.suite = format!("./{}", suite.id.name);
            files = files_of(&suite)?;
        }
        Ok(Draft { protocol, suite, files })
    }

    /// A form asks at every keystroke, so the last suite is kept. Saving reads it afresh.
    async fn recent_suite(&self, suite: &str, seed: u64) -> Result<Arc<Catalog>, AppError> {
        let path = self.suite_path(suite, Path::new("")).map(|path| path.display().to_string());
        let source = path.unwrap_or_else(|| suite.to_owned());
        let mut recent = self.studies.recent_suite.lock().await;
        let is_it = |it: &Arc<Catalog>| it.source == source && it.id.seed.unwrap_or(seed) == seed;
        match recent.clone().filter(is_it) {
            Some(suite) => Ok(suite),
            None => Ok(recent.insert(self.whole_suite(&source, seed).await?).clone()),
        }
    }
}

fn draw(file: &DesignFile, suite: &Catalog) -> Result<Protocol, Problems> {
    let protocol = file.draw(&population(suite))?;
    let unfit = |task| tiltyard_score::supports(task, protocol.rules).err();
    match suite.whole_suite.iter().find_map(unfit) {
        Some(why) => Err(file.place("rules").problem(why.to_string()).into()),
        None => Ok(protocol),
    }
}

fn population(suite: &Catalog) -> Population<'_> {
    let Catalog { id, rules, whole_suite, rubrics, .. } = suite;
    Population { hash: &id.hash, rules: *rules, tasks: whole_suite, rubrics }
}

fn suite_problem(file: &DesignFile, cause: &AppError) -> Problems {
    file.place("suite").problem(cause.to_string()).into()
}
