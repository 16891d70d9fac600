//! An agent's account of itself: its profile and its model calls.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tiltyard_model::{Agent, AgentProfile, Found, Lookup, ModelCall, Move, PageReader, Sight};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Attempt, Command};
use crate::EngineError;

/// An agent's turn is dropped at once, unless its thread is blocked.
const THINKING_PATIENCE: Duration = Duration::from_secs(5);

/// What comes with an agent's turn.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Account {
    pub calls: Vec<ModelCall>,
    /// Why the turn holds no action. It is then stored with this error, and not carried out.
    pub unusable: Option<String>,
    /// It was worked out from page events, and not sent.
    pub inferred: bool,
}

/// Model calls that wait for the agent's next step, or else for the attempt's end.
#[derive(Default)]
pub(super) struct Ledger {
    calls: Mutex<Vec<ModelCall>>,
    thinking: tokio::sync::Mutex<()>,
    closing: CancellationToken,
}

impl Ledger {
    pub fn take(&self) -> Vec<ModelCall> {
        std::mem::take(&mut self.calls.lock())
    }

    pub fn leave(&self, calls: Vec<ModelCall>) {
        self.calls.lock().extend(calls);
    }

    /// Cuts the agent's thinking short, and waits for the calls that it had made by then.
    pub async fn close(&self) {
        self.closing.cancel();
        let _ = timeout(THINKING_PATIENCE, self.thinking.lock()).await;
    }
}

/// Enters an agent's calls however its turn ends, even if that is dropped.
struct Consulted<'a>(&'a mut dyn Agent, Arc<Ledger>);

impl Drop for Consulted<'_> {
    fn drop(&mut self) {
        self.1.leave(self.0.take_calls());
    }
}

impl Attempt {
    /// Lets the agent think. Absent if the attempt ends meanwhile. Its model calls are stored with
    /// its next step, or else with the end.
    pub async fn consult(&self, agent: &mut dyn Agent, sight: Sight<'_>) -> Option<Move> {
        let _thinking = self.ledger.thinking.lock().await;
        let consulted = Consulted(agent, self.ledger.clone());
        self.ledger.closing.run_until_cancelled(consulted.0.next(sight)).await
    }

    /// They are stored with the agent's next step, or else with the end.
    pub fn leave_calls(&self, calls: Vec<ModelCall>) {
        self.ledger.leave(calls);
    }

    pub async fn describe_agent(&self, profile: AgentProfile) -> Result<(), EngineError> {
        self.ask(|reply| Command::Describe(profile, reply)).await
    }
}

#[async_trait::async_trait]
impl PageReader for Attempt {
    async fn look_up(&self, lookup: &Lookup) -> Result<Found, String> {
        let session = self.session.upgrade().ok_or_else(|| EngineError::Ended.to_string())?;
        session.look_up(lookup).await
    }
}
