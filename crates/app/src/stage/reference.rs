//! Watching the reference agent.

use super::Cast;
use crate::{
    App, AppError, Contender, agent_named,
    views::{Stage, WatchRequest},
};

impl App {
    /// With the model and the settings that are saved.
    pub async fn watch_reference(&self, request: &WatchRequest) -> Result<Stage, AppError> {
        let (catalog, reference) = (self.catalog(), self.reference_agent().await?);
        let (mut plan, terms) = self
            .plan_stage(&catalog, &request.task, agent_named(reference.name()), request.mode)
            .await?;
        reference.adjust(&mut plan.setup);
        let briefed = reference.briefed(self, &plan.task, &terms, &plan.setup)?;
        let (attempt, first) = self.start_on_stage(&catalog, &plan, &terms).await?;
        let cast = Cast::new(reference.name(), briefed.agent(attempt.id()), reference.profile());
        cast.play(attempt, first).await
    }
}
