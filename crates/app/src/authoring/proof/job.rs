//! Proving in the background, with progress and a way to stop.

use std::{sync::Arc, time::Duration};

use futures_util::StreamExt;
use parking_lot::Mutex;
use tiltyard_browser::driver::Presence;
use tiltyard_engine::Attempt;
use tokio_util::sync::CancellationToken;

use super::{ProofProgress, TaskProof};
use crate::{
    App, AppError, Catalog,
    validate::{Family, Images, Signer, Stage, prove},
};

/// For an attempt's step to end. A site that hangs must not keep the app from closing.
const STOP_DEADLINE: Duration = Duration::from_secs(15);

pub(super) struct Job {
    pub order: Order,
    pub state: Mutex<JobState>,
    cancel: CancellationToken,
    ended: CancellationToken,
}

pub(super) struct Order {
    pub catalog: Arc<Catalog>,
    pub families: Vec<Family>,
    pub signer: Signer,
    /// How many attempts run at once.
    pub jobs: usize,
    pub keeps_replays: bool,
}

#[derive(Default)]
pub(super) struct JobState {
    pub progress: ProofProgress,
    pub proofs: Vec<TaskProof>,
    /// The tasks that could not be tried, each with the cause.
    pub untried: Vec<(String, String)>,
    pub images: Images,
    pub end: Option<(End, i64)>,
    /// Its scratch folder lives as long as this.
    pub stage: Option<Arc<Stage>>,
}

#[derive(Clone, PartialEq)]
pub(super) enum End {
    Done,
    Cancelled,
    /// An attempt in the window needs the machine.
    GaveWay,
    Broke(String),
}

impl Job {
    pub fn new(app: &App, order: Order) -> Arc<Self> {
        let tasks = order.families.iter().map(Vec::len).sum::<usize>() as u32;
        let progress =
            ProofProgress { doing: "Getting the sites ready".into(), tasks, ..Default::default() };
        let state = JobState { progress, ..JobState::default() }.into();
        Arc::new(Self {
            order,
            state,
            cancel: app.closing.child_token(),
            ended: CancellationToken::new(),
        })
    }

    pub fn is_automatic(&self) -> bool {
        matches!(self.order.signer, Signer::Nobody)
    }

    /// While it runs.
    pub fn progress(&self) -> Option<ProofProgress> {
        let state = self.state.lock();
        state.end.is_none().then(|| state.progress.clone())
    }

    pub fn end(&self) -> Option<End> {
        self.state.lock().end.clone().map(|(end, _)| end)
    }

    pub async fn ended(&self) {
        self.ended.cancelled().await;
    }

    pub async fn stop(&self) {
        self.cancel.cancel();
        self.ended().await;
    }

    /// Also removes its files.
    pub async fn discard(&self) {
        self.stop().await;
        self.state.lock().stage = None;
    }

    /// `afterwards` runs before the end is made known.
    pub fn start(self: &Arc<Self>, app: &Arc<App>, afterwards: fn(&App, &Job, &End)) {
        let (job, app) = (self.clone(), app.clone());
        app.authoring.tell();
        let work = tokio::spawn(Box::pin(job.clone().work_until_stopped(app.clone())));
        tokio::spawn(async move {
            let end = work.await.unwrap_or_else(|it| End::Broke(format!("Tiltyard failed: {it}")));
            let stage = job.state.lock().stage.clone();
            if let Some(stage) = stage {
                tokio::time::timeout(STOP_DEADLINE, stage.clear()).await.ok();
            }
            afterwards(&app, &job, &end);
            let mut state = job.state.lock();
            state.stage.take_if(|_| !job.order.keeps_replays || end != End::Done);
            state.end = Some((end, jiff::Timestamp::now().as_millisecond()));
            drop(state);
            job.ended.cancel();
            app.authoring.tell();
        });
    }

    async fn work_until_stopped(self: Arc<Self>, app: Arc<App>) -> End {
        let mut shown = app.stage.shown.subscribe();
        // A proof would take a participant's sites and processor while their clock runs.
        let is_in_the_way = |attempt: &Option<Attempt>| {
            let is_running = attempt.as_ref().is_some_and(|attempt| !attempt.has_ended());
            app.stage.is_reserved() || is_running && self.is_automatic()
        };
        let needed = async { shown.wait_for(is_in_the_way).await.is_ok() };
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => End::Cancelled,
            true = needed => End::GaveWay,
            done = Box::pin(self.work(&app)) => {
                done.map_or_else(|error| End::Broke(error.to_string()), |()| End::Done)
            }
        }
    }

    async fn work(self: &Arc<Self>, app: &Arc<App>) -> Result<(), AppError> {
        let Order { catalog, signer, jobs, keeps_replays, .. } = &self.order;
        let families = Box::pin(app.families_with_sites(self)).await;
        let images = app.images_of(catalog).await;
        self.state.lock().images = images;
        if families.is_empty() {
            return Ok(());
        }
        self.report(app, |progress| progress.doing = "Starting the browser".into());
        let mut setup = app.setup(catalog, "validator", Presence::Offscreen).await?;
        setup.observe.screenshot = *keeps_replays;
        let stage = Arc::new(Stage::new(app, catalog.clone(), setup, *jobs)?);
        self.state.lock().stage = Some(stage.clone());
        let halves = 2 * families.iter().map(Vec::len).sum::<usize>();
        let (mut pace, mut proving) = (stage.pace.subscribe(), prove(stage, families, *jobs));
        loop {
            tokio::select! {
                proofs = proving.next() => {
                    let Some(proofs) = proofs else { return Ok(()) };
                    app.proof_records().keep(catalog, &proofs, signer)?;
                    let count = proofs.len() as u32;
                    self.state.lock().proofs.extend(proofs);
                    self.report(app, |progress| progress.tasks_done += count);
                }
                Ok(()) = pace.changed() => {
                    let now = pace.borrow_and_update().clone();
                    let share = f64::from(now.halves) / halves as f64;
                    self.report(app, |it| (it.doing, it.share) = (now.doing, share));
                }
            }
        }
    }

    pub fn report(&self, app: &App, change: impl FnOnce(&mut ProofProgress)) {
        change(&mut self.state.lock().progress);
        app.authoring.tell();
    }
}
