//! Giving agents exactly a study's tasks, rules, limits and viewport.

use std::sync::Arc;

use tiltyard_model::{Run, RunId, Slot};

use super::{Protocol, Study, refusal};
use crate::{App, AppError, Catalog};

impl App {
    /// From now on runs and the agent API of this process are the study's. If no suite is open yet,
    /// its tasks become the open ones too.
    pub async fn serve_study(&self, named: &str) -> Result<Study, AppError> {
        let study = self.study(named).await?;
        let catalog = self.catalog_for_agents(&study).await?;
        if !self.catalog().has_tasks_read {
            let Protocol { tasks, practice, rules, .. } = &study.protocol;
            let ids = tasks.iter().chain(practice).map(|task| &task.id);
            *self.catalog.write() = Arc::new(catalog.narrowed(ids, *rules)?);
        }
        *self.studies.served.lock() = Some(catalog);
        Ok(study)
    }

    /// Agents get the open suite again.
    pub fn stop_serving_study(&self) {
        *self.studies.served.lock() = None;
    }

    /// The tasks that agents get: the served study's, or else the open suite.
    pub fn agent_catalog(&self) -> Arc<Catalog> {
        self.studies.served.lock().clone().unwrap_or_else(|| self.catalog())
    }

    pub(super) async fn catalog_for_agents(&self, study: &Study) -> Result<Arc<Catalog>, AppError> {
        let ids = study.protocol.tasks.iter().map(|task| &task.id);
        let mut catalog = self.suite_of(study).await?.narrowed(ids, study.protocol.rules)?;
        catalog.study = Some(study.clone());
        Ok(Arc::new(catalog))
    }

    /// It belongs to the catalog's study, if there is one.
    pub(crate) async fn begin_run(
        &self,
        catalog: &Catalog,
        run: &Run,
        slots: &[Slot],
    ) -> Result<(), AppError> {
        let begun = match &catalog.study {
            Some(study) => self.store.begin_study_run(&study.id, &study.hash, run, slots).await,
            None => self.store.begin_run_with(run, slots, self.briefing().tell_impossible).await,
        };
        begun.map_err(refusal)
    }

    /// A run goes on under the terms that it began with, or not at all.
    pub(crate) async fn require_study_of(
        &self,
        catalog: &Catalog,
        run: RunId,
    ) -> Result<(), AppError> {
        let own = match self.store.study_of_run(run).await? {
            Some(id) => Some(self.study(&id).await?),
            None => None,
        };
        let problem = match (own, &catalog.study) {
            (None, None) => return Ok(()),
            (Some(own), Some(now)) if own.protocol.is_alike_for_agents(&now.protocol) => {
                return Ok(());
            }
            (Some(Study { name, .. }), _) => {
                format!("belongs to the study `{name}`; go on with `--study '{name}'`")
            }
            (None, Some(Study { name, .. })) => format!(
                "is not a run of `{name}`, or the study's tasks or terms were edited since; begin \
                 a new run"
            ),
        };
        Err(AppError::Input(format!("run {run} {problem}")))
    }
}
