//! Tokens that each open one attempt, which a run has begun for its program.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tiltyard_engine::{Attempt, EngineError};
use tiltyard_model::{AttemptId, Observe, RunId};
use uuid::Uuid;

use crate::{AgentAttempt, App, AppError, Structure};

/// By the token's digest, so that how long a look-up takes tells nothing of the token.
#[derive(Default)]
pub struct Tokens(Mutex<HashMap<Vec<u8>, Assignment>>);

/// What the holder of an attempt's token may know of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Assignment {
    pub attempt: AttemptId,
    pub run: RunId,
    pub task: String,
    pub intent: String,
}

/// It opens nothing once it is dropped.
pub struct Token {
    pub text: String,
    app: Arc<App>,
}

impl Token {
    pub fn issue(app: &Arc<App>, attempt: &Attempt, run: RunId, intent: &str) -> Self {
        let (text, task) = (Uuid::new_v4().simple().to_string(), attempt.start().task.id.clone());
        let assignment = Assignment { attempt: attempt.id(), run, task, intent: intent.into() };
        app.agents.add(attempt.clone(), Observe::TREE);
        app.programs.tokens.0.lock().insert(digest(&text), assignment);
        Self { text, app: app.clone() }
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.app.programs.tokens.0.lock().remove(&digest(&self.text));
    }
}

impl App {
    /// Absent unless it is the token of a program that is running.
    pub fn assignment_of(&self, token: &str) -> Option<Assignment> {
        self.programs.tokens.0.lock().get(&digest(token)).cloned()
    }

    /// The attempt as if it had just been begun. Its later observations have these parts too.
    pub async fn join_attempt(
        &self,
        assignment: &Assignment,
        observe: Observe,
        structure: Structure,
    ) -> Result<AgentAttempt, AppError> {
        let Assignment { attempt: id, run, intent, .. } = assignment.clone();
        let attempt = self.agents.attempt(id)?;
        if attempt.has_ended() {
            return Err(EngineError::Ended.into());
        }
        attempt.observe_also(observe).await?;
        self.agents.set_observe(id, observe);
        self.set_agent_structure(id, structure);
        Ok(AgentAttempt { id, run, intent, observation: attempt.observe().await? })
    }
}

fn digest(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}
