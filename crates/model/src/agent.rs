//! Agents that think: what they are shown, what they may do, and what is kept of their thinking.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Actor, Observation, PageReader, Step, Stuck, Turn};

/// An [`Actor`] that can also read the page, hear from a person and report on its model. One
/// value serves one attempt.
#[async_trait]
pub trait Agent: Send {
    /// The future is dropped if the attempt ends meanwhile.
    async fn next(&mut self, sight: Sight<'_>) -> Move;

    /// The calls since this was last asked. Those that a dropped `next` had finished are among them.
    fn take_calls(&mut self) -> Vec<ModelCall> {
        Vec::new()
    }
}

/// All that an agent knows when it is its turn.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Sight<'a> {
    pub observation: &'a Observation,
    /// Why the last action failed.
    pub error: Option<&'a str>,
    pub page: &'a dyn PageReader,
    /// Set on the first turn after a person had control, or was asked for help.
    pub handback: Option<&'a Handback>,
}

impl<'a> Sight<'a> {
    pub fn new(observation: &'a Observation, page: &'a dyn PageReader) -> Self {
        Self { observation, error: None, page, handback: None }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Handback {
    /// The agent's last action was never taken, because the person came first.
    pub overruled: bool,
    /// What the person did.
    pub steps: Vec<Step>,
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Move {
    Act(Turn),
    /// The model's reply held no action. It is stored as a step with `problem` as its error, and
    /// counts as a parse failure. `turn.action` is never carried out.
    Unusable {
        turn: Turn,
        problem: String,
    },
    /// With nobody watching, the next sight has an empty [`Handback`].
    AskForHelp(String),
    /// The agent's own result: the attempt ends as abandoned, and its state is scored.
    GiveUp(String),
    /// The model could not be reached. The attempt is undecided, and a run tries it again.
    Outage(String),
    /// No other attempt would fare better, as with a refused key. This one is undecided, and a
    /// run stops.
    Fatal(String),
}

#[async_trait]
impl Agent for Box<dyn Actor> {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        match Actor::next(&mut **self, sight.observation, sight.error).await {
            Ok(turn) => Move::Act(turn),
            Err(Stuck(why)) => Move::GiveUp(why),
        }
    }
}

/// One request to a model, and what came back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(default)]
pub struct ModelCall {
    /// The part of the agent that asked, such as `plan` or `browse`.
    pub purpose: String,
    pub messages: Vec<PromptMessage>,
    pub reply: Option<String>,
    /// Why there was no reply, or why it could not be used.
    pub error: Option<String>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// In US dollars.
    pub cost: Option<f64>,
    pub took_ms: u64,
}

impl ModelCall {
    /// Their tokens and their cost. Each is absent if no call reported it.
    pub fn total(calls: &[Self]) -> (Option<u64>, Option<f64>) {
        let tokens =
            calls.iter().flat_map(|call| [call.input_tokens, call.output_tokens]).flatten();
        let costs = calls.iter().filter_map(|call| call.cost);
        (tokens.reduce(u64::saturating_add), costs.reduce(|sum, cost| sum + cost))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(default)]
pub struct PromptMessage {
    /// `system`, `user` or `assistant`.
    pub role: String,
    pub text: String,
    /// How many screenshots went with it. They are stored with the steps, and not again here.
    pub images: u32,
}

/// A change of who holds an agent's attempt. Any but a request for help makes it assisted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Handoff {
    pub kind: HandoffKind,
    /// The latest step at that time.
    pub after_step: u32,
    pub elapsed_ms: u64,
    /// The agent's question, or the person's note.
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HandoffKind {
    Paused,
    Resumed,
    TookOver,
    HandedBack,
    AskedForHelp,
}

/// What an attempt's agent was, beyond its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct AgentProfile {
    pub way: WayIn,
    /// Names and values as they are shown, such as the model and the parts that were on. No key is
    /// ever among them.
    pub settings: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WayIn {
    /// A script that ships with Tiltyard, with no model behind it.
    Scripted,
    Reference,
    Http,
    Python,
    Mcp,
    Cdp,
    Command,
}

impl AgentProfile {
    pub fn of(way: WayIn) -> Self {
        Self { way, settings: Vec::new() }
    }
}
