//! Every operation of Tiltyard, written once for all fronts. It wires the other crates together,
//! and knows nothing of HTTP, the command line or Tauri.

mod agents;
mod answers;
pub mod audit;
pub mod authoring;
mod briefing;
mod builtin_suite;
mod cache;
mod catalog;
mod cdp;
mod chains;
pub mod doctor;
mod error;
mod events;
mod fetch;
mod footing;
mod history;
pub mod importing;
pub mod judging;
pub mod keys;
mod models;
mod options;
pub mod oversight;
pub mod paths;
mod programs;
pub mod publishing;
pub mod reference;
pub mod replay;
pub mod report;
pub mod review;
mod runs;
pub mod scoring;
pub mod session;
mod settings;
mod sites;
mod stage;
pub mod studies;
pub mod submission;
pub mod task_export;
mod threads;
pub mod tour;
mod validate;
pub mod verified_folder;
pub mod views;
pub mod wording;
mod workspace;

use std::sync::Arc;

pub use agents::{Admission, AgentAttempt, AttemptExtras, AttemptRequest, Hangup, Structure};
pub use answers::{AnswerResult, ScoredAnswer, score_answers, score_saved_answers};
pub use briefing::tells_of_impossible;
pub use catalog::{Catalog, score_label};
pub use cdp::MAX_CDP_ATTEMPTS;
pub use error::AppError;
pub use fetch::{WEBARENA_URL, fetch_webarena};
pub use options::{
    Backend, Options, SiteOptions, Webview, default_data_folder, sites_from_environment,
};
use parking_lot::{Mutex, RwLock};
pub use programs::{ApiOrigin, Assignment, CommandAgent};
pub use runs::{Berth, Contender, PlannedRun, RunRequest, RunShape};
pub use settings::parse_viewport;
pub use sites::JobReporter;
pub use tiltyard_browser::{Browser, DomNode};
use tiltyard_browser::{Chromium, driver::Presence};
use tiltyard_engine::{Engine, Setup};
pub use tiltyard_engine::{Finished, Outcome, Reporter, StepReply};
pub use tiltyard_host::stop_counting_sqlite_memory;
use tiltyard_model::{ActorKind, ActorName, Mode, Observe};
use tiltyard_store::Store;
pub use tiltyard_store::{
    AttemptSummary, HarmFilter, HistoryEntry, HistoryFilter, Marks, RunSummary, Spending,
};
pub use tiltyard_task::Selection;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
pub use validate::Validation;

use crate::{
    agents::AgentAttempts,
    catalog::Choice,
    scoring::Scorer,
    session::KioskSlot,
    settings::Settings,
    sites::{Containers, ShowroomSlot},
    stage::StageSlot,
    studies::Workbench,
    tour::TourSlot,
};

pub struct App {
    options: Options,
    store: Store,
    settings: Mutex<Settings>,
    catalog: RwLock<Arc<Catalog>>,
    chromium: OnceCell<Arc<Chromium>>,
    webview: Option<Webview>,
    stage: StageSlot,
    session: KioskSlot,
    studies: Workbench,
    authoring: authoring::Authoring,
    agents: Arc<AgentAttempts>,
    cdp_room: cdp::CdpRoom,
    programs: programs::Programs,
    containers: Containers,
    showroom: ShowroomSlot,
    tour: TourSlot,
    scorer: Mutex<Scorer>,
    closing: CancellationToken,
}

impl App {
    pub async fn open(options: Options, webview: Option<Webview>) -> Result<Arc<Self>, AppError> {
        Self::open_with(options, &SiteOptions::default(), webview).await
    }

    pub async fn open_with(
        options: Options,
        sites: &SiteOptions,
        webview: Option<Webview>,
    ) -> Result<Arc<Self>, AppError> {
        Self::start(options, sites, webview, true).await
    }

    /// For operations on container sites or studies. The built-in suite is left empty.
    pub async fn open_for_sites(
        options: Options,
        sites: &SiteOptions,
        webview: Option<Webview>,
    ) -> Result<Arc<Self>, AppError> {
        Self::start(options, sites, webview, false).await
    }

    async fn start(
        options: Options,
        sites: &SiteOptions,
        webview: Option<Webview>,
        with_tasks: bool,
    ) -> Result<Arc<Self>, AppError> {
        let settings = Settings::in_force(&options, sites)?;
        let containers = Containers::new(&options, &settings);
        let pools = Some(containers.pools.clone());
        let choice = Choice {
            pools,
            with_tasks,
            ..Choice::of(&options, &settings, containers.shelf.packs())
        };
        let catalog = Catalog::choose(&options.data, choice).await?;
        let has_window = webview.as_ref().is_some_and(|webview| webview.has_window);
        let mut session =
            if has_window { KioskSlot::of_window(&options.data)? } else { KioskSlot::default() };
        let stage = StageSlot::default();
        stage.set_reserved(session.is_locked());
        Ok(Arc::new(Self {
            store: Store::open(&options.data)?,
            settings: settings.into(),
            catalog: Arc::new(catalog).into(),
            chromium: OnceCell::new(),
            stage,
            session,
            studies: Workbench::default(),
            authoring: Default::default(),
            agents: Arc::default(),
            cdp_room: Default::default(),
            programs: Default::default(),
            containers,
            showroom: ShowroomSlot::default(),
            tour: TourSlot::default(),
            scorer: Mutex::default(),
            closing: CancellationToken::new(),
            options,
            webview,
        }))
    }

    /// The open suite. It is replaced as a whole, so what a caller holds stays consistent.
    pub fn catalog(&self) -> Arc<Catalog> {
        self.catalog.read().clone()
    }

    /// Saves every running attempt as interrupted, and removes this process's containers.
    pub async fn shut_down(&self) {
        self.closing.cancel();
        let running = self.stage.running().into_iter().chain(self.agents.running());
        let ends = running.map(|attempt| async move {
            attempt.interrupt("Tiltyard was closed before the attempt ended.").await
        });
        for error in futures_util::future::join_all(ends).await.into_iter().filter_map(Result::err)
        {
            tracing::error!(%error, "an attempt was not saved");
        }
        self.authoring.proofs.shut_down().await;
        self.await_takes().await;
        self.programs.wait().await;
        self.containers.shut_down().await;
    }

    fn engine(&self, catalog: &Catalog) -> Engine {
        Engine { sites: catalog.sites.clone(), store: self.store.clone() }
    }

    /// An agent's measured attempt, under its study's terms or else the options in force.
    async fn setup(
        &self,
        catalog: &Catalog,
        agent: &str,
        presence: Presence,
    ) -> Result<Setup, AppError> {
        Ok(self.setup_in(self.browser(presence).await?, catalog, agent, presence))
    }

    fn setup_in(
        &self,
        browser: Arc<dyn Browser>,
        catalog: &Catalog,
        agent: &str,
        presence: Presence,
    ) -> Setup {
        let protocol = catalog.study.as_ref().map(|study| &study.protocol);
        Setup {
            actor: agent_named(agent),
            suite: catalog.id.clone(),
            rules: catalog.rules,
            mode: Mode::Measured,
            limits: protocol.map_or(self.options.limits, |it| it.agent_limits()),
            browser,
            viewport: protocol.map_or_else(|| self.viewport(), |it| it.design.viewport),
            presence,
            observe: Observe {
                screenshot: self.options.screenshots || presence != Presence::Offscreen,
                ..Observe::TREE
            },
            uploads: Some(self.uploads_folder()),
        }
    }

    fn uploads_folder(&self) -> std::path::PathBuf {
        self.options.uploads.clone().unwrap_or_else(|| self.options.data.join("uploads"))
    }

    fn viewport(&self) -> tiltyard_model::Viewport {
        self.settings.lock().viewport.unwrap_or_default()
    }

    async fn browser(&self, presence: Presence) -> Result<Arc<dyn Browser>, AppError> {
        let shown = presence != Presence::Offscreen;
        if shown || self.options.backend == Backend::Webview {
            let webview = self.webview.as_ref().filter(|webview| webview.has_window || !shown);
            return webview.map(|webview| webview.browser.clone()).ok_or_else(|| {
                AppError::Conflict(
                    "this needs the app's window; start Tiltyard with no command to open it".into(),
                )
            });
        }
        let start = || async {
            let setting = self.settings.lock().chromium.clone();
            let chromium = Chromium::new(setting)?;
            chromium.start().await?;
            Ok::<_, AppError>(Arc::new(chromium))
        };
        Ok(self.chromium.get_or_try_init(start).await?.clone())
    }
}

fn agent_named(name: &str) -> ActorName {
    ActorName { name: name.to_owned(), kind: ActorKind::Agent }
}
