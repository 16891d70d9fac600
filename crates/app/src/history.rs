//! Reads stored attempts, for the operator.

use tiltyard_model::{ActorKind, AttemptId, Mode};
use tiltyard_store::{AttemptSummary, HistoryFilter};

use crate::{
    App, AppError,
    views::{AttemptDetail, StepView, TaskCard},
};

impl App {
    pub async fn task_cards(&self) -> Result<Vec<TaskCard>, AppError> {
        self.follow_packs().await;
        let catalog = self.catalog();
        self.look_for_sites(&catalog, &catalog.tasks).await;
        let people = self.store.tallies(&catalog.id.hash, ActorKind::Human).await?;
        let agents = self.store.tallies(&catalog.id.hash, ActorKind::Agent).await?;
        let cards = catalog.tasks.iter().map(|task| {
            let [people, agents] = [&people, &agents]
                .map(|tallies| tallies.get(&task.id).copied().unwrap_or_default());
            TaskCard {
                id: task.id.clone(),
                template: task.template.clone(),
                sites: task.sites.clone(),
                intent: task.intent.clone(),
                kind: task.kind,
                missing_sites: catalog.missing_sites(task),
                has_solution: task.solution.is_some(),
                people,
                agents,
            }
        });
        Ok(cards.collect())
    }

    pub async fn history(&self, filter: &HistoryFilter) -> Result<Vec<AttemptSummary>, AppError> {
        self.store.recover().await?;
        Ok(self.store.history(filter).await?)
    }

    pub async fn attempt_detail(&self, id: AttemptId) -> Result<AttemptDetail, AppError> {
        let is_measuring_a_person = self.stage.running().is_some_and(|attempt| {
            let start = attempt.start();
            start.id != id
                && start.actor.kind == ActorKind::Human
                && start.conditions.mode == Mode::Measured
        });
        if is_measuring_a_person {
            let why = "other attempts show their answers, so they stay closed until the measured attempt has ended";
            return Err(AppError::Conflict(why.into()));
        }
        let stored = self.store.attempt(id).await?;
        let stored =
            stored.ok_or_else(|| AppError::NotFound(format!("there is no attempt {id}")))?;
        let hide_checks =
            stored.summary.ending.is_none() && stored.start.conditions.mode == Mode::Measured;
        let steps = stored.steps.into_iter().map(|mut stored| {
            if hide_checks {
                stored.step.checks.clear();
            }
            StepView {
                step: stored.step,
                has_screenshot: stored.has_screenshot,
                has_tree: stored.has_tree,
            }
        });
        let catalog = self.catalog();
        let (score, answer, ending_detail) = stored
            .end
            .map_or((None, None, None), |end| (Some(end.score), end.evidence.answer, end.detail));
        Ok(AttemptDetail {
            can_retry: catalog.id.hash == stored.start.suite.hash
                && catalog.task(&stored.start.task.id).is_ok(),
            summary: stored.summary,
            conditions: stored.start.conditions,
            steps: steps.collect(),
            score,
            answer,
            ending_detail,
        })
    }

    /// PNG.
    pub async fn screenshot(&self, id: AttemptId, step: u32) -> Result<Vec<u8>, AppError> {
        self.store.screenshot(id, step).await?.ok_or_else(|| not_stored("screenshot", id, step))
    }

    pub async fn tree(&self, id: AttemptId, step: u32) -> Result<String, AppError> {
        self.store.tree(id, step).await?.ok_or_else(|| not_stored("tree", id, step))
    }
}

fn not_stored(what: &str, id: AttemptId, step: u32) -> AppError {
    AppError::NotFound(format!("no {what} is stored for step {step} of attempt {id}"))
}
