//! Who attempts a task.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::Observation;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActorKind {
    Human,
    Agent,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
pub struct ActorName {
    pub name: String,
    pub kind: ActorKind,
}

/// An agent that Tiltyard runs itself. One value serves one attempt.
#[async_trait]
pub trait Actor: Send {
    /// `error` is why the last action failed. `Err` means that the actor cannot go on.
    async fn next(&mut self, observation: &Observation, error: Option<&str>)
    -> Result<Turn, Stuck>;
}

/// What an agent sends for one step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Turn {
    /// In WebArena's grammar (`click [12]`) or BrowserGym's (`click('12')`).
    pub action: String,
    pub reasoning: Option<String>,
    pub tokens: Option<u64>,
    /// In US dollars.
    pub cost: Option<f64>,
}

impl Turn {
    pub fn of(action: impl Into<String>) -> Self {
        Self { action: action.into(), ..Self::default() }
    }
}

/// Why an actor cannot go on. The attempt ends as abandoned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Stuck(pub String);
