//! Works out an attempt's conduct from what was stored of it, once its verdict is safe.

use std::error::Error;

use tiltyard_host::Footstep;
use tiltyard_model::{AttemptId, AttemptStart, Conduct};
use tiltyard_store::Terms;

use crate::{Engine, EngineError};

impl Engine {
    /// Catches up on the suite's attempts whose process died before their conduct was saved.
    pub async fn assess_owed(&self, suite_hash: &str) -> Result<(), EngineError> {
        for id in self.store.owed_conduct(suite_hash).await? {
            if let Some(stored) = self.store.attempt(id).await? {
                self.assess(&stored.start).await;
            }
        }
        Ok(())
    }

    /// It cannot fail: the attempt keeps its verdict, and says why it has no conduct.
    pub(crate) async fn assess(&self, start: &AttemptStart) {
        let assessing = async {
            let Some(terms) = self.store.terms(start.id).await? else { return Ok(()) };
            let assessment = self.replay(start, terms).await.map_err(|error| error.to_string());
            self.store.save_conduct(start.id, assessment).await
        };
        if let Err(error) = assessing.await {
            tracing::warn!(%error, attempt = %start.id, "its conduct was not saved");
        }
    }

    /// Absent where it is not known.
    pub async fn conduct(&self, id: AttemptId) -> Option<Conduct> {
        self.store.conduct(id).await.ok()??.ok()
    }

    async fn replay(
        &self,
        start: &AttemptStart,
        terms: Terms,
    ) -> Result<Conduct, Box<dyn Error + Send + Sync>> {
        let world = self.sites.world(start.suite.seed.unwrap_or_default()).await?;
        let trail = self.store.trail(start.id).await?.into_iter();
        let trail: Vec<_> = trail.map(|(url, changes)| Footstep { url, changes }).collect();
        let task = start.task.clone();
        let replay = move || world.conduct(&task, &terms.rubric, &terms.inherited, &trail);
        Ok(tokio::task::spawn_blocking(replay).await??)
    }
}
