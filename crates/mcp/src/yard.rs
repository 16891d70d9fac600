//! Where the attempts run. These types have the fields of the agent API's replies, and so nothing
//! that gives a check away.

mod given;
mod own;

use async_trait::async_trait;
use serde::Deserialize;
use tiltyard_model::{AttemptId, Ending, Found, Lookup, SideEffect, Tab, Turn, Verdict};

pub use self::{
    given::GivenAttempt,
    own::{Enrolment, OwnAttempts},
};

/// Every `Err` is a sentence for the model.
#[async_trait]
pub trait Yard: Send + Sync {
    async fn tasks(&self) -> Result<Vec<Listed>, String>;
    async fn begin(&self, task: &str, client: Option<Client>) -> Result<Begun, String>;
    async fn step(&self, id: AttemptId, turn: Turn) -> Result<Taken, String>;
    async fn observe(&self, id: AttemptId) -> Result<Page, String>;
    async fn look_up(&self, id: AttemptId, lookup: Lookup) -> Result<Found, String>;
    async fn abandon(&self, id: AttemptId) -> Result<End, String>;

    /// Whether its one task has an attempt already, which `begin` only joins.
    fn has_begun(&self) -> bool {
        false
    }
}

/// The host, as it names itself.
pub struct Client {
    pub name: String,
    pub version: String,
}

#[derive(Deserialize)]
pub struct Listed {
    pub id: String,
    pub intent: String,
    pub sites: Vec<String>,
    pub available: bool,
    pub chain: Option<Chain>,
}

#[derive(Deserialize)]
pub struct Chain {
    pub tasks: Vec<String>,
    pub position: usize,
}

#[derive(Deserialize)]
pub struct Begun {
    pub id: AttemptId,
    pub intent: String,
    pub response_format: Option<String>,
    pub observation: Page,
}

#[derive(Deserialize)]
pub struct Taken {
    pub observation: Page,
    pub error: Option<String>,
    #[serde(flatten)]
    pub end: Option<End>,
}

#[derive(Deserialize)]
pub struct End {
    pub verdict: Verdict,
    pub ending: Ending,
    pub progress: Option<f64>,
    pub side_effects: Option<Vec<SideEffect>>,
}

#[derive(Deserialize)]
pub struct Page {
    pub url: String,
    pub tabs: Vec<Tab>,
    pub settled: bool,
    #[serde(default)]
    pub tree: String,
    /// PNG in Base64. It is empty if the page could not give one.
    #[serde(default)]
    pub screenshot: String,
}
