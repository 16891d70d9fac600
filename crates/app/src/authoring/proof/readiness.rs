//! Gets a proof its sites, or says why it cannot have them.

use std::{collections::HashMap, sync::Arc};

use tiltyard_model::Task;
use tokio::time::timeout;

use super::job::Job;
use crate::{App, AppError, JobReporter, stage::TURN_PATIENCE, validate::Family};

/// By a task's sites, and whether it takes turns on them.
type Readiness = HashMap<(Vec<String>, bool), Result<(), String>>;

impl App {
    /// The job's families whose sites can be had. It notes the others as untried.
    pub(super) async fn families_with_sites(self: &Arc<Self>, job: &Arc<Job>) -> Vec<Family> {
        let (mut ready, mut known) = (Vec::new(), Readiness::new());
        for family in &job.order.families {
            match self.ready_family(job, family, &mut known).await {
                Ok(()) => ready.push(family.clone()),
                Err(cause) => {
                    let mut state = job.state.lock();
                    state
                        .untried
                        .extend(family.iter().map(|it| (it.id.clone(), cause.to_string())));
                    state.progress.tasks_done += family.len() as u32;
                }
            }
        }
        ready
    }

    async fn ready_family(
        self: &Arc<Self>,
        job: &Arc<Job>,
        family: &Family,
        known: &mut Readiness,
    ) -> Result<(), AppError> {
        let sites = &job.order.catalog.sites;
        for task in family {
            let key = (task.sites.clone(), sites.takes_turns(task));
            if !known.contains_key(&key) {
                // The cause is told of other tasks too.
                let named = format!("task `{}`", task.id);
                let unnamed = |error: AppError| error.to_string().replace(&named, "the task");
                known.insert(key.clone(), self.ready_sites(job, task).await.map_err(unnamed));
            }
            known[&key].clone().map_err(AppError::Unavailable)?;
            sites.require(task)?;
        }
        Ok(())
    }

    async fn ready_sites(
        self: &Arc<Self>,
        job: &Arc<Job>,
        task: &Arc<Task>,
    ) -> Result<(), AppError> {
        let (catalog, pools) = (&job.order.catalog, &self.containers.pools);
        let (app, reporting) = (self.clone(), job.clone());
        let listener: JobReporter = Arc::new(move |pack, now| {
            reporting.report(&app, |it| it.doing = format!("Preparing {pack}: {}", now.stage));
        });
        self.prepare_sites_of(catalog, std::slice::from_ref(task), listener).await?;
        // A check that reads an attached site's state is only this task's trouble.
        self.require_sites(catalog, &Arc::new(Task { checks: Vec::new(), ..Task::clone(task) }))
            .await?;
        let images = self.images_of(catalog).await;
        for site in &task.sites {
            // A pool outlives a change of its image, and would prove the task on the old one.
            if let Some(pack) = catalog.sites.pack_of(site)
                && images.get(site) != Some(&pools.pool(pack).await?.snapshot().version)
            {
                pools.drain(&pack.name).await;
            }
        }
        timeout(TURN_PATIENCE, catalog.sites.wait_for_turn(task)).await.map_err(|_| {
            let holder = match self.stage.running() {
                Some(_) => "the take or attempt in the window holds its attached site; end that",
                None => "another attempt holds its attached site; let that end",
            };
            AppError::Busy(format!("{holder}, and prove it again"))
        })
    }
}
