//! Works out an attempt's conduct from what was stored of it, once its verdict is safe.

use std::error::Error;

use tiltyard_host::Footstep;
use tiltyard_model::{AttemptId, AttemptStart, Conduct, SideEffect};
use tiltyard_store::Terms;

use crate::{Engine, EngineError};

pub(crate) const NOT_COMPARED: &str =
    "its sites are still being compared, or it was cut off before they could be";

/// What comparing an attempt's container sites gave. Absent if they were not compared.
pub(crate) type Compared = Option<Result<Vec<SideEffect>, String>>;

impl Engine {
    /// Catches up on the suite's attempts whose process died before their conduct was saved.
    pub async fn assess_owed(&self, suite_hash: &str) -> Result<(), EngineError> {
        for id in self.store.owed_conduct(suite_hash).await? {
            if let Some(stored) = self.store.attempt(id).await? {
                self.assess(&stored.start, None).await;
            }
        }
        Ok(())
    }

    /// It cannot fail: the attempt keeps its verdict, and says why it has no conduct.
    pub(crate) async fn assess(&self, start: &AttemptStart, compared: Compared) {
        let assessing = async {
            let Some(terms) = self.store.terms(start.id).await? else { return Ok(()) };
            let assessment = self.replay(start, terms, compared).await;
            let assessment = assessment.map_err(|error| error.to_string());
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
        Terms { rubric, inherited, .. }: Terms,
        compared: Compared,
    ) -> Result<Conduct, Box<dyn Error + Send + Sync>> {
        let (task, seed) = (&start.task, start.suite.seed.unwrap_or_default());
        if compared.is_none() && self.sites.compares(task, &rubric) {
            return Err(NOT_COMPARED.into());
        }
        let trail = self.store.trail(start.id).await?.into_iter();
        let trail = trail.map(|(url, changes)| Footstep { url, changes }).collect();
        Ok(self
            .sites
            .conduct((task, seed), rubric, inherited, trail, compared.transpose()?)
            .await?)
    }
}
