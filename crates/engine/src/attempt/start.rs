//! From a plan to a fresh, logged-in site with its first observation on disk.

use std::{sync::Arc, time::Instant};

use tiltyard_browser::{Session, SessionSpec};
use tiltyard_model::{
    AttemptEnd, AttemptId, AttemptStart, Conditions, Ending, Evidence, Observation, Observe,
    SiteVersion,
};
use tokio::{
    sync::{broadcast, mpsc, watch},
    task::JoinSet,
};

use super::{
    Attempt, AttemptPlan, Outcome, Progress,
    ending::undecided,
    life::{Done, Life},
};
use crate::{
    Engine, EngineError,
    checks::LiveChecks,
    limits::Referee,
    login::log_in,
    now_ms,
    secrets::Secrets,
    side::{Side, session_spec},
};

impl Engine {
    /// The clock starts when the first page has settled. If this fails, nothing is recorded.
    pub async fn start(
        &self,
        plan: &AttemptPlan,
    ) -> Result<(Attempt, Arc<Observation>), EngineError> {
        let AttemptPlan { task, setup, .. } = plan;
        let lease = self.sites.lease(task, setup.suite.seed.unwrap_or_default()).await?;
        let gateway = lease.gateway().await?;
        let side = Arc::new(Side::new(lease, setup.browser.clone(), setup.viewport));

        // The actor logs in last, so that on a site with one session an account it is theirs.
        let side_cookies = match LiveChecks::reads_pages(task) {
            true => Some(log_in(&side, task).await?),
            false => None,
        };
        let spec = SessionSpec {
            geolocation: task.geolocation,
            presence: setup.presence,
            uploads: setup.uploads.clone(),
            ..session_spec(&gateway, setup.viewport, log_in(&side, task).await?)
        };
        let opened = Session::open(&*setup.browser, spec, &task.start_urls).await;
        if let Some(fault) = gateway.site_fault() {
            return Err(EngineError::Site(fault));
        }
        let session = Arc::new(opened?);
        let observe = Observe { tree: true, ..setup.observe };
        let first = Arc::new(session.observe(observe).await?);

        let start = Arc::new(describe(plan, side.lease.versions()));
        self.store.begin_attempt(&start).await?;
        let progress = watch::Sender::new(Progress::default());
        let live = Arc::new(LiveChecks::new(
            side.clone(),
            task.clone(),
            setup.rules,
            gateway.traffic(),
            session.view(),
            progress.clone(),
        ));
        let mut watchers = JoinSet::new();
        watchers.spawn(live.clone().follow());
        if let Some(cookies) = side_cookies {
            watchers.spawn(live.clone().follow_pages(cookies));
        }

        let (commands, inbox) = mpsc::channel(16);
        let attempt = Attempt {
            start: start.clone(),
            began: Instant::now(),
            commands,
            progress: progress.subscribe(),
            view: session.view(),
            keys: broadcast::Sender::new(8),
            session: Arc::downgrade(&session),
            live: Arc::downgrade(&live),
        };
        let mut life = Life {
            store: self.store.clone(),
            task: task.clone(),
            began: attempt.began,
            keys: attempt.keys.clone(),
            recorded: session.recorded(),
            referee: Referee::new(setup.limits, &first),
            secrets: Secrets::default(),
            last: first.clone(),
            last_checks: Vec::new(),
            glimpse: Default::default(),
            next_index: 0,
            start,
            side,
            gateway,
            session,
            live,
            watchers,
            observe,
            progress: progress.clone(),
        };
        if let Err(error) = life.record(Done::at(life.began)).await {
            life.finish(error.into()).await?;
            return Err(EngineError::Unsaved("its first observation could not be stored".into()));
        }
        let living = tokio::spawn(life.run(inbox));
        let (engine, start) = (self.clone(), attempt.start.clone());
        tokio::spawn(async move {
            // A panic costs one attempt, not the run.
            if let Err(panic) = living.await {
                let end = engine.end_as_fault(&start, format!("Tiltyard failed: {panic}")).await;
                progress.send_modify(|progress| {
                    progress.end = Some(end.map_err(|error| error.to_string()))
                });
            }
        });
        Ok((attempt, first))
    }

    /// A run owes every slot a result, so it keeps an attempt that could not start as a fault.
    pub(crate) async fn record_failed_start(
        &self,
        plan: &AttemptPlan,
        cause: String,
    ) -> Result<(AttemptId, Outcome), EngineError> {
        let start = describe(plan, Vec::new());
        self.store.begin_attempt(&start).await?;
        Ok((start.id, self.end_as_fault(&start, cause).await?))
    }

    async fn end_as_fault(
        &self,
        start: &AttemptStart,
        cause: String,
    ) -> Result<Outcome, EngineError> {
        let end = AttemptEnd {
            ending: Ending::Fault,
            elapsed_ms: 0,
            evidence: Evidence::default(),
            score: undecided(&start.task, start.conditions.rules, &cause).await,
            detail: Some(cause),
        };
        self.store.end_attempt(start.id, &end, Default::default()).await?;
        Ok(Outcome::of(&end, 0))
    }
}

fn describe(plan: &AttemptPlan, sites: Vec<SiteVersion>) -> AttemptStart {
    let setup = &plan.setup;
    AttemptStart {
        id: AttemptId::generate(),
        slot: plan.slot,
        actor: setup.actor.clone(),
        suite: setup.suite.clone(),
        task: (*plan.task).clone(),
        conditions: Conditions {
            mode: setup.mode,
            rules: setup.rules,
            limits: setup.limits,
            viewport: setup.viewport,
            browser: setup.browser.describe(),
            sites,
            harness: env!("CARGO_PKG_VERSION").into(),
        },
        started_at_ms: now_ms(),
    }
}
