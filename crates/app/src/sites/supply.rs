//! Gets the open suite the container sites that it needs. A suite that needs none never reaches
//! the engine.

use std::{collections::BTreeSet, sync::Arc};

use tiltyard_container::Reporter;
use tiltyard_model::Task;
use tiltyard_pack::Pack;

use super::{JobReporter, jobs::job};
use crate::{App, AppError, Catalog, views::SiteAction};

impl App {
    /// Prepares the small packs that the open suite needs. Large ones are downloaded only when
    /// asked for by name, and without an engine the tasks are merely unavailable.
    pub async fn prepare_sites(&self, listener: JobReporter) -> Result<(), AppError> {
        let catalog = self.catalog();
        self.prepare_sites_of(&catalog, &catalog.tasks, listener).await
    }

    pub(crate) async fn prepare_sites_of(
        &self,
        catalog: &Catalog,
        tasks: &[Arc<Task>],
        listener: JobReporter,
    ) -> Result<(), AppError> {
        if self.look_for_sites(catalog, tasks).await.is_some() {
            return Ok(());
        }
        for pack in serving(catalog, tasks) {
            if pack.disk_bytes > 0 || self.containers.pools.is_prepared(&pack) {
                continue;
            }
            let (listener, name) = (listener.clone(), pack.name.clone());
            let report: Reporter = Arc::new(move |now| listener(&name, &job(SiteAction::Up, now)));
            self.containers.pools.prepare(&pack, &report).await?;
        }
        Ok(())
    }

    /// Begins to fill the pools of the open suite's prepared sites, ahead of the first attempt.
    pub async fn warm_sites(&self) -> Result<(), AppError> {
        let (catalog, pools) = (self.catalog(), &self.containers.pools);
        for pack in serving(&catalog, &catalog.tasks) {
            if pools.is_prepared(&pack) {
                pools.pool(&pack).await?;
            }
        }
        Ok(())
    }

    /// Fails unless the task's sites can be had, as the engine says now.
    pub(crate) async fn require_sites(
        &self,
        catalog: &Catalog,
        task: &Arc<Task>,
    ) -> Result<(), AppError> {
        let Err(_) = catalog.sites.require(task) else { return Ok(()) };
        // Another process may have prepared it.
        let engine_problem = self.look_for_sites(catalog, std::slice::from_ref(task)).await;
        catalog.sites.require(task).map_err(|lack| match engine_problem {
            Some(problem) => AppError::Input(format!("{lack}\n\nnote: {problem}")),
            None => lack.into(),
        })
    }

    /// Notes which of the tasks' packs are prepared. It gives the reason if the engine cannot say.
    pub(crate) async fn look_for_sites(
        &self,
        catalog: &Catalog,
        tasks: &[Arc<Task>],
    ) -> Option<String> {
        let packs = distinct(tasks.iter().flat_map(|task| catalog.sites.packs_for(task)));
        if packs.is_empty() {
            return None;
        }
        self.containers.pools.look(&packs).await.err().map(|problem| problem.to_string())
    }
}

/// For each of the tasks' container sites, the pack that serves it or would.
fn serving(catalog: &Catalog, tasks: &[Arc<Task>]) -> Vec<Arc<Pack>> {
    let offered = tasks.iter().flat_map(|task| catalog.sites.packs_for(task));
    distinct(offered.filter_map(|pack| catalog.sites.pack_of(&pack.site)))
}

pub(crate) fn distinct<'a>(packs: impl Iterator<Item = &'a Arc<Pack>>) -> Vec<Arc<Pack>> {
    let mut seen = BTreeSet::new();
    packs.filter(|pack| seen.insert(&pack.name)).cloned().collect()
}
