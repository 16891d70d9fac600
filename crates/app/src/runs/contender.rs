//! What a kind of agent must provide to play a run, and what the run provides to it.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tiltyard_engine::{Attempt, EngineError, Outcome, Player, Setup, Terms, drive_agent};
use tiltyard_model::{Agent, AgentProfile, ModelCall, Move, Observation, RunId, Sight, Task};

use crate::{App, AppError};

/// An agent that can play a whole run.
#[async_trait::async_trait]
pub trait Contender: Send + Sync {
    /// The actor's name.
    fn name(&self) -> &str;

    /// It is stored with every attempt, and a run goes on only with the one that it began with.
    fn profile(&self) -> AgentProfile;

    /// Refuses a task that it cannot attempt, before the run begins.
    fn check(&self, _task: &Task) -> Result<(), AppError> {
        Ok(())
    }

    /// If not, none is started, and [`Self::player`] must set a browser.
    fn needs_shared_browser(&self) -> bool {
        true
    }

    fn adjust_terms(&self, _terms: &mut Terms) {}

    /// Once a slot. The player serves each of the slot's tries in turn. An error stops the run.
    async fn player<'a>(
        &'a self,
        berth: Berth<'a>,
        setup: &mut Setup,
    ) -> Result<Box<dyn Player + 'a>, AppError>;
}

/// One slot of a run, as its player sees it.
#[derive(Clone, Copy)]
pub struct Berth<'a> {
    pub app: &'a App,
    pub run: RunId,
    pub task: &'a Arc<Task>,
    pub repeat: u32,
    pub terms: &'a Terms,
    /// Before each turn, for onlookers.
    pub(super) pace: Duration,
    pub(super) trouble: &'a Mutex<Option<Trouble>>,
}

/// What a slot's latest try says of the rest of the run.
#[derive(Clone)]
pub(super) enum Trouble {
    Outage(String),
    Fatal(String),
}

impl Berth<'_> {
    /// No attempt would fare better. Once this one has been played, the run stops with the cause.
    pub fn stop_run(&self, cause: impl Into<String>) {
        *self.trouble.lock() = Some(Trouble::Fatal(cause.into()));
    }

    /// This try got nothing from the model. The run stops if slot after slot ends so.
    pub fn note_outage(&self, cause: impl Into<String>) {
        self.trouble.lock().get_or_insert(Trouble::Outage(cause.into()));
    }

    /// Lets the agent take turns until the attempt ends.
    pub async fn drive(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
        agent: Box<dyn Agent>,
    ) -> Result<Outcome, EngineError> {
        let outage = Arc::default();
        let agent = Box::new(OutageWatch { agent, has_moved: false, outage: Arc::clone(&outage) });
        let driven = drive_agent(attempt, first, agent, self.pace).await?;
        if let Some(cause) = driven.fatal {
            self.stop_run(cause);
        } else if let Some(cause) = outage.lock().take() {
            self.note_outage(cause);
        }
        Ok(driven.outcome)
    }
}

/// Notices an outage from the first turn on. One that comes later may be a single page's doing.
struct OutageWatch {
    agent: Box<dyn Agent>,
    has_moved: bool,
    outage: Arc<Mutex<Option<String>>>,
}

#[async_trait::async_trait]
impl Agent for OutageWatch {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        let next = self.agent.next(sight).await;
        match &next {
            Move::Outage(cause) if !self.has_moved => *self.outage.lock() = Some(cause.clone()),
            _ => self.has_moved = true,
        }
        next
    }

    fn take_calls(&mut self) -> Vec<ModelCall> {
        self.agent.take_calls()
    }
}
