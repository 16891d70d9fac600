//! Runs whose agent is any program, started once for each attempt.

mod exit;
mod group;
mod output;
mod papers;
mod tokens;
mod visit;

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use sha2::{Digest, Sha256};
use tiltyard_engine::{Attempt, EngineError, Outcome, Player, Setup};
use tiltyard_model::{AgentProfile, Observation, WayIn};
use tokio_util::task::TaskTracker;

pub use self::tokens::Assignment;
use self::{exit::Exit, tokens::Tokens, visit::Visit};
use crate::{App, AppError, Berth, Contender, settings::check_name};

const DEFAULT_NAME: &str = "command";

/// The programs that are running.
#[derive(Default)]
pub(crate) struct Programs {
    tokens: Tokens,
    visits: TaskTracker,
}

/// Where programs find the API. It must serve for as long as this lives.
pub trait ApiOrigin: Send + Sync {
    fn url(&self) -> &str;
}

pub struct CommandAgent {
    app: Arc<App>,
    api: Box<dyn ApiOrigin>,
    command: String,
    name: String,
    cdp: bool,
    /// One of its programs has got somewhere, so a later one that fails does so for itself.
    is_proven: Arc<AtomicBool>,
}

impl CommandAgent {
    /// `command` is a line for `sh`.
    pub fn new(
        app: Arc<App>,
        api: Box<dyn ApiOrigin>,
        command: &str,
        name: Option<&str>,
    ) -> Result<Self, AppError> {
        if command.trim().is_empty() {
            return Err(AppError::Input("the agent's command is empty".into()));
        }
        let name = check_name(name.unwrap_or(DEFAULT_NAME)).map_err(AppError::Input)?;
        let (command, is_proven) = (command.to_owned(), Arc::default());
        Ok(Self { app, api, command, name, cdp: false, is_proven })
    }

    /// Each of its attempts gets a CDP address.
    pub fn with_cdp(self) -> Self {
        Self { cdp: true, ..self }
    }
}

impl App {
    /// It holds the end of what each attempt's program printed, as `RUN/ATTEMPT.log`.
    pub fn program_output_folder(&self) -> PathBuf {
        self.options.data.join("agent-output")
    }
}

impl Programs {
    /// Once their attempts have ended, this takes a few seconds at most.
    pub async fn wait(&self) {
        self.visits.close();
        self.visits.wait().await;
    }
}

#[async_trait::async_trait]
impl Contender for CommandAgent {
    fn name(&self) -> &str {
        &self.name
    }

    /// The command itself may hold a key, so only its digest is kept.
    fn profile(&self) -> AgentProfile {
        let digest = hex::encode(&Sha256::digest(&self.command)[..8]);
        let cdp = if self.cdp { "yes" } else { "no" };
        let settings = [("the command's digest", digest), ("a CDP address", cdp.into())];
        let settings = settings.map(|(name, value)| (name.into(), value)).into();
        AgentProfile { way: if self.cdp { WayIn::Cdp } else { WayIn::Command }, settings }
    }

    async fn player<'a>(
        &'a self,
        berth: Berth<'a>,
        setup: &mut Setup,
    ) -> Result<Box<dyn Player + 'a>, AppError> {
        if self.cdp {
            self.app.open_to_cdp(setup).await?;
        }
        if !self.is_proven.load(Ordering::SeqCst) {
            // A resumed run must be able to get past a task that always breaks its program.
            let so_far = self.app.run_summary(berth.run).await?;
            self.is_proven.fetch_or(so_far.n > so_far.undecided, Ordering::SeqCst);
        }
        Ok(Box::new(Starter { agent: self, berth }))
    }
}

struct Starter<'a> {
    agent: &'a CommandAgent,
    berth: Berth<'a>,
}

#[async_trait::async_trait]
impl Player for Starter<'_> {
    async fn play(&self, attempt: &Attempt, _: Arc<Observation>) -> Result<Outcome, EngineError> {
        let Self { agent: CommandAgent { app, api, command, is_proven, .. }, berth } = self;
        let folder = app.program_output_folder().join(berth.run.to_string());
        let memory_in = |folder: &Path, id| folder.join(format!("{id}.memory"));
        let is_in_chain = app.agent_catalog().chain(berth.task).is_some();
        let visit = Visit {
            app: app.clone(),
            attempt: attempt.clone(),
            run: berth.run,
            command: command.clone(),
            api_url: api.url().into(),
            told_of_impossible: berth.terms.told_of_impossible,
            log: folder.join(format!("{}.log", attempt.id())),
            inherited_memory: berth.terms.follows.map(|earlier| memory_in(&folder, earlier)),
            kept_memory: is_in_chain.then(|| memory_in(&folder, attempt.id())),
            is_proven: is_proven.clone(),
        };
        // A task of its own, so that the program is seen out even if the run is stopped.
        match app.programs.visits.spawn(visit.run()).await {
            Ok(Some(Exit::Outage(cause))) => berth.note_outage(cause),
            Ok(Some(Exit::Fatal(cause))) => berth.stop_run(cause),
            Ok(_) => {}
            Err(panic) => return attempt.report_fault(format!("Tiltyard failed: {panic}")).await,
        }
        attempt.outcome().await
    }
}
