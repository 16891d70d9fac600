//! An agent's lookups in the DOM; see `lookup.js`.

use serde::Deserialize;
use serde_json::json;
use tiltyard_model::{Found, Lookup};

use super::{ActionError, Session, link::Halt};

const MAX_SELECTOR_BYTES: usize = 2000;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Found(Found),
    Error(ActionError),
    Problem(String),
}

impl Session {
    /// `Err` is a sentence for the agent. A page that broke is found out by the next step.
    pub async fn look_up(&self, lookup: &Lookup) -> Result<Found, String> {
        if matches!(lookup, Lookup::Query { selector } if selector.len() > MAX_SELECTOR_BYTES) {
            return Err(format!("a selector may have at most {MAX_SELECTOR_BYTES} bytes"));
        }
        self.link.catch_up(false).await;
        let error = match self.link.retry(|tab| self.link.ask(tab, "lookup", json!(lookup))).await {
            Ok(Answer::Found(found)) => return Ok(found),
            Ok(Answer::Problem(problem)) => return Err(problem),
            Ok(Answer::Error(error)) | Err(Halt::Failed(error)) => error,
            Err(Halt::Loading) => ActionError::StillLoading,
            Err(Halt::Dialog) => return Err("a dialog is open; answer it first".into()),
            Err(Halt::Browser(error)) => return Err(error.to_string()),
        };
        Err(self.memory.lock().explain(error).to_string())
    }
}
