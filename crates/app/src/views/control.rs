//! Watching an agent, and sharing control with it.

use serde::{Deserialize, Serialize};
use tiltyard_model::Mode;
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WatchRequest {
    pub task: String,
    pub mode: Mode,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Steer {
    Pause,
    Resume,
    /// Lets one action through, and pauses.
    Step,
    TakeOver,
    HandBack {
        note: Option<String>,
    },
    /// Answers the agent's question.
    Answer {
        note: String,
    },
    /// Leaves the agent's question unanswered. That is no help, so it marks nothing.
    Decline,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SharedControl {
    pub state: ControlState,
    /// A person has intervened, so the attempt is in none of the agent's rates.
    pub assisted: bool,
    /// No model is behind the agent.
    pub scripted: bool,
    /// The agent's clock stands whenever it waits for the person.
    pub clock_runs: bool,
    /// Only these count towards the step limit.
    pub agent_steps: u32,
    pub question: Option<String>,
    /// Absent while the agent thinks.
    pub next: Option<NextActionView>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ControlState {
    Running,
    Paused,
    Asking,
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct NextActionView {
    /// Absent if the agent cannot go on, and `reasoning` then says why.
    pub action: Option<String>,
    pub target: Option<String>,
    pub reasoning: Option<String>,
}
