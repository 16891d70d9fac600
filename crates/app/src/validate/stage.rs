//! Plays attempts for proofs, in a scratch store, and tells what their checks would have read.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::Map;
use tiltyard_engine::{Attempt, AttemptPlan, Engine, Setup, Terms, drive};
use tiltyard_host::World;
use tiltyard_model::{
    Actor, Evidence, Expect, Observation, Reading, RowChange, Rubric, Score, Source, Stuck, Task,
    Turn, WorldQuery,
};
use tiltyard_store::Store;
use tokio::sync::{Semaphore, watch};

use super::{
    hints::step_named_in,
    played::{Played, PlayedStep},
    scratch::Scratch,
};
use crate::{App, AppError, Catalog, scoring::Scorer, views::BuiltinAgent};

pub(crate) struct Stage {
    pub catalog: Arc<Catalog>,
    pub pace: watch::Sender<Pace>,
    setup: Setup,
    engine: Engine,
    scorer: Scorer,
    jobs: Semaphore,
    running: Mutex<Vec<Attempt>>,
    _scratch: Scratch,
}

#[derive(Clone, Default)]
pub(crate) struct Pace {
    /// The attempt that began last, in words.
    pub doing: String,
    /// Each task counts twice: when it is solved, and when it is proved.
    pub halves: u32,
}

/// Whether it has an official evaluator on its answer. A template's own checks must need no judge.
pub(crate) fn may_need_judge(task: &Task) -> bool {
    task.checks.iter().any(|check| {
        check.source == Source::Answer
            && matches!(check.expect, Expect::StringMatch(_) | Expect::Verified(_))
    })
}

impl Stage {
    pub fn new(
        app: &App,
        catalog: Arc<Catalog>,
        setup: Setup,
        jobs: usize,
    ) -> Result<Self, AppError> {
        let scratch = Scratch::new(&app.options.data)?;
        Ok(Self {
            engine: Engine { sites: catalog.sites.clone(), store: Store::open(scratch.path())? },
            catalog,
            setup,
            pace: watch::Sender::default(),
            scorer: app.scorer.lock().clone(),
            jobs: Semaphore::new(jobs),
            running: Mutex::default(),
            _scratch: scratch,
        })
    }

    pub fn store(&self) -> &Store {
        &self.engine.store
    }

    /// Ends the attempts that nothing drives any more, so that they write no more files.
    pub async fn clear(&self) {
        let running = std::mem::take(&mut *self.running.lock());
        for attempt in running {
            attempt.interrupt("The proof was stopped.").await.ok();
        }
    }

    pub(super) fn has_judge(&self) -> bool {
        self.scorer.has_judge()
    }

    pub(super) async fn score(&self, task: &Task, evidence: &Evidence) -> Score {
        match may_need_judge(task) {
            true => self.scorer.score(task, evidence, self.setup.rules).await.score,
            false => tiltyard_score::score(task, evidence, self.setup.rules, None).await,
        }
    }

    pub(super) fn rubric(&self, task: &Task) -> Rubric {
        self.catalog.rubrics.get(&task.id).cloned().unwrap_or_default()
    }

    pub(super) async fn world(&self) -> Result<Arc<World>, AppError> {
        Ok(self.catalog.sites.world(self.catalog.id.seed.unwrap_or_default()).await?)
    }

    /// Plays the solution's first `actions`, and then stops with no answer.
    pub(super) async fn solve(
        &self,
        task: &Task,
        inherited: Vec<RowChange>,
        actions: usize,
    ) -> Result<Played, AppError> {
        let (actor, acted_at_ms) = (BuiltinAgent::Solution.actor(task, 0)?, Arc::default());
        let actor = CutShort { actor, actions, acted_at_ms: Arc::clone(&acted_at_ms) };
        let _job = self.jobs.acquire().await;
        let part = if actions == usize::MAX { "the solution" } else { "a near miss" };
        self.pace.send_modify(|pace| pace.doing = format!("Playing {part} of {}", task.id));
        let plan = AttemptPlan { task: task.clone().into(), slot: None, setup: self.setup.clone() };
        let terms = Terms::new(self.rubric(task), inherited);
        let (attempt, first) = self.engine.start_with(&plan, &terms).await?;
        self.running.lock().push(attempt.clone());
        let driven = drive(&attempt, first, Box::new(actor), Duration::ZERO).await;
        self.running.lock().retain(|other| other.id() != attempt.id());
        driven?;

        let (store, id) = (&self.engine.store, attempt.id());
        let unstored = || AppError::Failed("the attempt's end was not stored".into());
        let stored = store.attempt(id).await?.ok_or_else(unstored)?;
        let mut trail = store.trail(id).await?.into_iter().map(|(_, changes)| changes);
        let step = |stored: tiltyard_store::StoredStep| PlayedStep {
            action: stored.step.action,
            written_at: stored.step.reasoning.and_then(|it| step_named_in(&it, "Scripted: step ")),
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
        let sites = stored.start.conditions.sites;
        Ok(Played { id, sites, end, conduct, inherited: terms.inherited, steps })
    }

    /// Whether an address, an answer and changed rows are all that its checks read.
    pub(super) fn can_replay(&self, task: &Task) -> bool {
        let needs_no_browser =
            |source: &Source| matches!(source, Source::Answer | Source::Url | Source::Query { .. });
        task.checks.iter().all(|check| needs_no_browser(&check.source))
    }

    /// The evidence of an attempt that ends at `url` with these changes, and no answer.
    pub(super) async fn replay(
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
