//! Plays attempts for proofs, in a scratch store, and tells what their checks would have read.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::Map;
use tiltyard_engine::{AttemptPlan, Engine, Setup, Terms, drive};
use tiltyard_host::World;
use tiltyard_model::{
    Actor, AttemptEnd, Conduct, Evidence, Observation, Reading, RowChange, Rubric, Source, Stuck,
    Task, Turn, WorldQuery,
};
use tiltyard_store::Store;
use tokio::sync::Semaphore;

use crate::{AppError, Catalog, views::BuiltinAgent};

pub(super) struct Stage {
    pub catalog: Arc<Catalog>,
    pub setup: Setup,
    engine: Engine,
    jobs: Semaphore,
    _scratch: tempfile::TempDir,
}

/// An attempt that has ended.
pub(super) struct Played {
    pub end: AttemptEnd,
    pub conduct: Option<Result<Conduct, String>>,
    pub inherited: Vec<RowChange>,
    /// From step 0, which has no action.
    pub steps: Vec<PlayedStep>,
}

pub(super) struct PlayedStep {
    pub action: String,
    pub url: String,
    pub changes: Vec<RowChange>,
    /// It led to a request that may change a site.
    pub sent_something: bool,
}

impl Played {
    /// With those that it inherited.
    pub fn changes_before(&self, step: usize) -> Vec<RowChange> {
        let own = self.steps.iter().take(step).flat_map(|step| &step.changes);
        self.inherited.iter().chain(own).cloned().collect()
    }
}

impl Stage {
    pub fn new(catalog: Arc<Catalog>, setup: Setup, jobs: usize) -> Result<Self, AppError> {
        let scratch = tempfile::tempdir().map_err(|error| {
            AppError::Failed(format!("could not make a scratch folder: {error}"))
        })?;
        let engine = Engine { sites: catalog.sites.clone(), store: Store::open(scratch.path())? };
        Ok(Self { catalog, setup, engine, jobs: Semaphore::new(jobs), _scratch: scratch })
    }

    pub fn rubric(&self, task: &Task) -> Rubric {
        self.catalog.rubrics.get(&task.id).cloned().unwrap_or_default()
    }

    pub async fn world(&self) -> Result<Arc<World>, AppError> {
        Ok(self.catalog.sites.world(self.catalog.id.seed.unwrap_or_default()).await?)
    }

    /// Plays the solution's first `actions`, and then stops with no answer.
    pub async fn solve(
        &self,
        task: &Task,
        inherited: Vec<RowChange>,
        actions: usize,
    ) -> Result<Played, AppError> {
        let (actor, acted_at_ms) = (BuiltinAgent::Solution.actor(task, 0)?, Arc::default());
        let actor = CutShort { actor, actions, acted_at_ms: Arc::clone(&acted_at_ms) };
        let _job = self.jobs.acquire().await;
        let plan = AttemptPlan { task: task.clone().into(), slot: None, setup: self.setup.clone() };
        let terms = Terms::new(self.rubric(task), inherited);
        let (attempt, first) = self.engine.start_with(&plan, &terms).await?;
        drive(&attempt, first, Box::new(actor), Duration::ZERO).await?;

        let (store, id) = (&self.engine.store, attempt.id());
        let unstored = || AppError::Failed("the attempt's end was not stored".into());
        let stored = store.attempt(id).await?.ok_or_else(unstored)?;
        let mut trail = store.trail(id).await?.into_iter().map(|(_, changes)| changes);
        let step = |stored: tiltyard_store::StoredStep| PlayedStep {
            action: stored.step.action,
            url: stored.step.url,
            changes: trail.next().unwrap_or_default(),
            sent_something: false,
        };
        let mut steps: Vec<_> = stored.steps.into_iter().map(step).collect();
        steps.last_mut().ok_or_else(unstored)?.changes.extend(trail.flatten());
        if !self.can_replay(task) {
            for request in store.requests(id).await?.iter().filter(|one| one.method != "GET") {
                let step = acted_at_ms.lock().partition_point(|&at| at <= request.started_ms);
                steps.get_mut(step).into_iter().for_each(|step| step.sent_something = true);
            }
        }
        let (end, conduct) = (stored.end.ok_or_else(unstored)?, store.conduct(id).await?);
        Ok(Played { end, conduct, inherited: terms.inherited, steps })
    }

    /// Whether an address, an answer and changed rows are all that its checks read.
    pub fn can_replay(&self, task: &Task) -> bool {
        let needs_no_browser =
            |source: &Source| matches!(source, Source::Answer | Source::Url | Source::Query { .. });
        task.checks.iter().all(|check| needs_no_browser(&check.source))
    }

    /// The evidence of an attempt that ends at `url` with these changes, and no answer.
    pub async fn replay(
        &self,
        task: &Task,
        changes: &[RowChange],
        url: &str,
    ) -> Result<Evidence, AppError> {
        let (answer, url) = (Some(String::new()), Some(url.to_owned()));
        let mut evidence = Evidence { answer, url, ..Evidence::default() };
        let mut copy = None;
        for (index, check) in task.checks.iter().enumerate() {
            let Source::Query { sql, .. } = &check.source else { continue };
            let copy = match &copy {
                Some(copy) => copy,
                None => copy.insert(self.world().await?.after(changes)?),
            };
            let rows = copy.query(sql, &Map::new());
            let reading = rows.map_or_else(|error| Reading::Failed(error.0), Reading::Rows);
            evidence.readings.insert(index, reading);
        }
        Ok(evidence)
    }
}

struct CutShort {
    actor: Box<dyn Actor>,
    actions: usize,
    acted_at_ms: Arc<Mutex<Vec<i64>>>,
}

#[async_trait::async_trait]
impl Actor for CutShort {
    async fn next(&mut self, seen: &Observation, error: Option<&str>) -> Result<Turn, Stuck> {
        let Some(left) = self.actions.checked_sub(1) else {
            return tiltyard_agent::noop().next(seen, error).await;
        };
        self.actions = left;
        self.acted_at_ms.lock().push(jiff::Timestamp::now().as_millisecond());
        self.actor.next(seen, error).await
    }
}
