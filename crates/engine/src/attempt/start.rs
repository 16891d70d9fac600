//! From a plan to a fresh, logged-in site with its first observation on disk.

use std::sync::Arc;

use tiltyard_browser::{Session, SessionSpec, driver::Presence};
use tiltyard_model::{
    AttemptEnd, AttemptId, AttemptStart, Conditions, Ending, Evidence, Mode, Observation, Observe,
    SiteVersion, Traffic,
};
use tokio::{
    sync::{broadcast, mpsc, watch},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use super::{
    Attempt, AttemptPlan, Deeds, Insight, Outcome, Progress, browser_health,
    clock::Clock,
    ending::undecided,
    guests::Desk,
    journal::Scribe,
    life::{Done, Life},
    sharing::Sharing,
};
use crate::{
    Engine, EngineError, Terms,
    checks::{LiveChecks, NetworkChecks},
    conduct::NOT_COMPARED,
    limits::Referee,
    login::{Keeper, LoggedIn, log_in},
    lookout::Lookout,
    now_ms,
    secrets::Secrets,
    side::{Device, Side},
};

/// The actor's browser, on the start pages.
struct Opened {
    session: Session,
    lookout: Lookout,
    keeper: Keeper,
    network: Option<NetworkChecks>,
    /// For the live page checks, if there are any.
    side_login: Option<LoggedIn>,
}

/// An attempt's sites, and its actor's traffic to them.
type Access = (Arc<Side>, watch::Receiver<Traffic>);

impl Engine {
    /// The clock starts when the first page has settled. If this fails, nothing is recorded.
    pub async fn start(
        &self,
        plan: &AttemptPlan,
    ) -> Result<(Attempt, Arc<Observation>), EngineError> {
        self.start_with(plan, &Terms::default()).await
    }

    /// The same, on the world that `terms` inherit. Its conduct is stored before its end is known.
    pub async fn start_with(
        &self,
        plan: &AttemptPlan,
        terms: &Terms,
    ) -> Result<(Attempt, Arc<Observation>), EngineError> {
        self.start_unless(plan, terms, &CancellationToken::new()).await
    }

    /// The same, but it gives [`EngineError::Ended`] if it is `unwanted` before it is recorded.
    pub async fn start_unless(
        &self,
        plan: &AttemptPlan,
        terms: &Terms,
        unwanted: &CancellationToken,
    ) -> Result<(Attempt, Arc<Observation>), EngineError> {
        let (attempt, first, _) = Box::pin(self.begin(plan, terms, None, unwanted)).await?;
        Ok((attempt, first))
    }

    /// An author's own go at a task that they are writing.
    pub async fn start_take(
        &self,
        plan: &AttemptPlan,
    ) -> Result<(Attempt, Arc<Observation>, Insight, Deeds), EngineError> {
        let (scribe, deeds) = Scribe::new();
        let (journal, terms) = (scribe.journal.clone(), Terms::default());
        let (attempt, first, (side, traffic)) =
            Box::pin(self.begin(plan, &terms, Some(scribe), &CancellationToken::new())).await?;
        let (task, session, view) = (plan.task.clone(), attempt.session.clone(), attempt.view());
        Ok((attempt, first, Insight { side, task, session, view, traffic, journal }, deeds))
    }

    async fn begin(
        &self,
        plan: &AttemptPlan,
        terms: &Terms,
        scribe: Option<Scribe>,
        unwanted: &CancellationToken,
    ) -> Result<(Attempt, Arc<Observation>, Access), EngineError> {
        let AttemptPlan { task, setup, .. } = plan;
        let leasing = self.sites.lease(task, setup.suite.seed.unwrap_or_default());
        let lease = unwanted.run_until_cancelled(leasing).await.ok_or(EngineError::Ended)??;
        lease.inherit(&terms.inherited)?;
        let browser = setup.browser.away_from_guests().unwrap_or_else(|| setup.browser.clone());
        let device = Device { browser, viewport: setup.viewport, geolocation: task.geolocation };
        let side = Arc::new(Side { lease, device });
        let Opened { session, lookout, keeper, network, side_login } =
            match open(&side, plan, scribe.is_some()).await {
                Ok(opened) => opened,
                // A container knows better than a page why it failed.
                Err(error) => {
                    return Err(side.lease.fault().await.map_or(error, EngineError::Site));
                }
            };
        let session = Arc::new(session);
        // After the login and the start pages, so that what these write is not the actor's doing.
        let asks = terms.rubric.asks.clone().filter(|_| self.sites.compares(task, &terms.rubric));
        if asks.is_some() {
            Box::pin(side.lease.begin_comparing()).await;
        }
        let observe = Observe { tree: true, ..setup.observe };
        let first = Arc::new(session.observe(observe).await?);
        if unwanted.is_cancelled() {
            return Err(EngineError::Ended);
        }

        let is_assisted = match terms.follows {
            Some(earlier) => self.store.was_assisted(earlier).await?,
            None => false,
        };
        let start = Arc::new(describe(plan, side.lease.versions()));
        let has_conduct =
            side.lease.has_world() || asks.is_some() || !terms.rubric.checkpoints.is_empty();
        self.store.begin_attempt_with(&start, terms, has_conduct).await?;
        if asks.is_some() {
            // It stands if this process dies, and keeps another from working the conduct out blind.
            self.store.save_conduct(start.id, Err(NOT_COMPARED.into())).await?;
        }
        let progress = watch::Sender::new(Progress::default());
        let live = Arc::new(LiveChecks::new(
            side.clone(),
            task.clone(),
            setup.rules,
            lookout.gateway.traffic(),
            session.view(),
            progress.clone(),
            network.clone(),
        ));
        let mut watchers = JoinSet::new();
        watchers.spawn(live.clone().follow());
        watchers.spawn(live.clone().follow_state());
        watchers.spawn(live.clone().follow_trace());
        if let Some(logged_in) = side_login {
            // Only a built-in site tells of a GET that wrote. Reloading is worth it if it is seen.
            let after_reads = lookout.has_other_sites() && setup.mode == Mode::Practice;
            watchers.spawn(live.clone().follow_pages(logged_in, after_reads));
        }

        let is_watched = setup.presence == Presence::Watched;
        let sharing = Sharing::new(is_watched, is_assisted);
        let (commands, inbox) = mpsc::channel(16);
        let guests = session.guests();
        let attempt = Attempt {
            start: start.clone(),
            clock: Arc::new(Clock::start()),
            ledger: Arc::default(),
            desk: Arc::new(Desk::of(guests.as_ref())),
            commands,
            progress: progress.subscribe(),
            view: session.view(),
            helm: sharing.subscribe(),
            is_watched,
            keys: broadcast::Sender::new(8),
            session: Arc::downgrade(&session),
            live: Arc::downgrade(&live),
        };
        let access = (side.clone(), lookout.gateway.traffic());
        let mut life = Life {
            engine: self.clone(),
            task: task.clone(),
            assessor: terms.assessor.clone(),
            asks,
            clock: attempt.clock.clone(),
            ledger: attempt.ledger.clone(),
            keys: attempt.keys.clone(),
            recorded: session.recorded(),
            guests,
            desk: attempt.desk.clone(),
            referee: Referee::new(setup.limits, &first),
            secrets: Secrets::default(),
            last: first.clone(),
            last_checks: Vec::new(),
            glimpse: Default::default(),
            sharing,
            next_index: 0,
            scribe,
            start,
            side,
            lookout,
            keeper,
            network,
            session,
            live,
            watchers,
            observe,
            progress: progress.clone(),
        };
        if let Err(error) = life.record(Done::at(life.clock.began)).await {
            let cause = format!("its first observation could not be stored: {error}");
            life.finish(error.into()).await?;
            return Err(EngineError::Unsaved(cause));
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
        Ok((attempt, first, access))
    }

    /// A run owes every slot a result, so it keeps an attempt that could not start as a fault.
    pub async fn record_failed_start(
        &self,
        plan: &AttemptPlan,
        terms: &Terms,
        cause: String,
    ) -> Result<(AttemptId, Outcome), EngineError> {
        let seed = plan.setup.suite.seed.unwrap_or_default();
        let start =
            describe(plan, self.sites.builtin_versions(&plan.task, seed).await.unwrap_or_default());
        self.store.begin_attempt_with(&start, terms, !start.conditions.sites.is_empty()).await?;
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
        self.assess(start, None).await;
        Ok(Outcome::of(&end, 0))
    }
}

async fn open(side: &Side, plan: &AttemptPlan, is_take: bool) -> Result<Opened, EngineError> {
    let (Side { lease, device }, AttemptPlan { task, setup, .. }) = (side, plan);
    // The actor logs in last, so that on a site with one session an account it is theirs.
    let side_login = match LiveChecks::reads_pages(task) {
        true => Some(log_in(lease, device, &task.logins).await?),
        false => None,
    };
    let LoggedIn { mut cookies, forms } = log_in(lease, device, &task.logins).await?;
    let mut lookout = Lookout::new(lease.gateway().await?, lease, task);
    let network = NetworkChecks::follow(task, &lookout.gateway, &cookies);
    // A guest would see it, and may clear it.
    cookies.extend(setup.browser.away_from_guests().is_none().then(browser_health::canary));
    let spec = SessionSpec {
        presence: setup.presence,
        uploads: setup.uploads.clone(),
        ..device.spec(&lookout.gateway, cookies)
    };
    let session = match is_take {
        true => Session::open_for_author(&*setup.browser, spec, &task.start_urls).await,
        false => Session::open(&*setup.browser, spec, &task.start_urls).await,
    };
    if let Some(fault) = lookout.fault_at_start() {
        return Err(EngineError::Site(fault));
    }
    Ok(Opened { session: session?, lookout, keeper: Keeper::new(forms), network, side_login })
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
