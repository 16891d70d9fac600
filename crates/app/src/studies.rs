//! Designing, rehearsing and sharing a study.

mod drafts;
mod jobs;
mod rehearsal;
mod resets;
mod serving;
mod sharing;
mod suites;
mod views;

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use serde::Serialize;
use tiltyard_model::SuiteId;
use tiltyard_store::{Store, StoreError, studies::StoredStudy};
pub use tiltyard_study::{Code, Design, Projection, Protocol, Role, StudyTask};
use tiltyard_task::did_you_mean;

pub use self::{drafts::Draft, views::*};
use crate::{App, AppError, Catalog};

/// A shorter start of an id is more likely a slip in a name.
const SHORTEST_ID: usize = 4;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Study {
    pub id: String,
    pub name: String,
    pub hash: String,
    pub suite: SuiteId,
    pub created_at_ms: i64,
    pub frozen_at_ms: Option<i64>,
    pub protocol: Protocol,
}

/// What this process holds for studies, and does not store.
#[derive(Default)]
pub(crate) struct Workbench {
    recent_suite: tokio::sync::Mutex<Option<Arc<Catalog>>>,
    served: Mutex<Option<Arc<Catalog>>>,
    /// By the protocol's hash.
    jobs: Mutex<BTreeMap<(String, StudyJobKind), Arc<jobs::Job>>>,
}

impl Study {
    pub fn codes(&self) -> Vec<Code> {
        tiltyard_study::codes(&self.name, self.protocol.design.participants)
    }

    /// The code that was typed, however it was spaced or cased.
    pub fn code(&self, typed: &str) -> Option<Code> {
        tiltyard_study::find_code(&self.name, self.protocol.design.participants, typed)
    }

    fn of(stored: StoredStudy) -> Result<Self, AppError> {
        let StoredStudy { id, name, hash, suite, created_at_ms, frozen_at_ms, protocol, .. } =
            stored;
        let protocol = Protocol::from_json(&protocol).map_err(|why| {
            AppError::Failed(format!("the protocol of the study `{name}` cannot be read: {why}"))
        })?;
        Ok(Self { id, name, hash, suite, created_at_ms, frozen_at_ms, protocol })
    }
}

/// By name in any letter case, by id, or by the start of an id.
pub async fn find_study(store: &Store, named: &str) -> Result<Study, AppError> {
    let (studies, wanted) = (store.studies().await?, named.trim().to_lowercase());
    let is_it = |it: &&StoredStudy| it.id == wanted || it.name.to_lowercase() == wanted;
    let mut found: Vec<_> = studies.iter().filter(is_it).collect();
    if found.is_empty() && wanted.len() >= SHORTEST_ID {
        found.extend(studies.iter().filter(|it| it.id.starts_with(&wanted)));
    }
    let problem = match found[..] {
        [only] => return Study::of(only.clone()),
        [] => {
            let near = did_you_mean(named, studies.iter().map(|it| it.name.as_str()));
            let hint = near.unwrap_or_else(|| "`tiltyard study list` lists them".into());
            format!("there is no study `{named}` in this data folder\n\nhint: {hint}")
        }
        _ => format!("{} studies begin with `{named}`; give more of the id", found.len()),
    };
    Err(AppError::Input(problem))
}

impl App {
    /// By name, id or the start of an id.
    pub async fn study(&self, named: &str) -> Result<Study, AppError> {
        find_study(&self.store, named).await
    }

    /// Newest first.
    pub async fn study_entries(&self) -> Result<Vec<StudyEntry>, AppError> {
        let mut entries = Vec::new();
        for stored in self.store.studies().await? {
            entries.push(self.study_entry(&Study::of(stored)?).await?);
        }
        Ok(entries)
    }

    pub async fn study_detail(&self, named: &str) -> Result<StudyDetail, AppError> {
        let study = self.study(named).await?;
        let mut design = study.protocol.design.clone();
        design.suite = suites::local_source(&self.options.data, &study.protocol);
        Ok(StudyDetail {
            entry: self.study_entry(&study).await?,
            projection: study.protocol.projection(),
            codes: study.codes(),
            toml: design.to_toml(),
            design,
            protocol: study.protocol,
        })
    }

    /// Call it before the first participant who is no pilot begins. It does nothing twice.
    pub async fn freeze_study(&self, study: &Study) -> Result<(), AppError> {
        self.store.freeze_study(&study.id, &study.hash).await.map_err(refusal)
    }

    /// Only one that nobody took part in. Agents' runs on it stay in the history.
    pub async fn delete_study(&self, named: &str) -> Result<StudyEntry, AppError> {
        let study = self.study(named).await?;
        let entry = self.study_entry(&study).await?;
        self.store.delete_study(&study.id).await.map_err(refusal)?;
        suites::forget_files(&self.options.data, &study.protocol);
        if entry.served {
            self.stop_serving_study();
        }
        Ok(entry)
    }

    async fn study_entry(&self, study: &Study) -> Result<StudyEntry, AppError> {
        let uses = self.store.study_use(&study.id).await?;
        Ok(StudyEntry {
            id: study.id.clone(),
            name: study.name.clone(),
            hash: study.hash.clone(),
            suite: study.suite.name.clone(),
            tasks: study.protocol.tasks.len() as u32,
            seats: study.protocol.design.participants,
            participants: uses.participants,
            pilots: uses.pilots,
            runs: uses.runs,
            created_at_ms: study.created_at_ms,
            frozen_at_ms: study.frozen_at_ms,
            served: self.is_served(&study.id),
        })
    }

    fn is_served(&self, id: &str) -> bool {
        self.agent_catalog().study.as_ref().is_some_and(|study| study.id == id)
    }
}

/// The store refuses what a study's state does not allow.
pub(crate) fn refusal(error: StoreError) -> AppError {
    match error {
        StoreError::Refused(why) => AppError::Conflict(why),
        other => other.into(),
    }
}
