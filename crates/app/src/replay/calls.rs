//! What an agent asked its model, and what came back.

use tiltyard_model::{AttemptId, ModelCall};

use super::require_step;
use crate::{App, AppError};

impl App {
    /// Those that led to this step. The last step also has those that followed it.
    pub async fn model_calls(&self, id: AttemptId, step: u32) -> Result<Vec<ModelCall>, AppError> {
        let stored = self.readable_attempt(id).await?;
        require_step(&stored, step)?;
        let mut calls = self.store.model_calls(id, step).await?;
        if stored.steps.last().is_some_and(|last| last.step.index == step) {
            calls.extend(self.store.model_calls(id, step + 1).await?);
        }
        Ok(calls)
    }
}
