//! Reads stored attempts, for the operator.

use tiltyard_model::{ActorKind, AttemptId, Mode, RunId};
use tiltyard_store::{
    AttemptSummary, HarmFilter, HistoryEntry, HistoryFilter, Lineage, RunSummary,
};

use crate::{
    App, AppError, Catalog,
    replay::hides_checks,
    views::{AttemptDetail, AttemptReport, StepView, TaskCard, TaskEntry},
};

impl App {
    pub async fn task_cards(&self) -> Result<Vec<TaskCard>, AppError> {
        self.follow_packs().await;
        self.cards_of(&self.catalog()).await
    }

    /// The same, with each task's chain.
    pub async fn task_entries(&self) -> Result<Vec<TaskEntry>, AppError> {
        self.follow_packs().await;
        let catalog = self.catalog();
        let person = Lineage::Alone { actor: self.person(), suite_hash: catalog.id.hash.clone() };
        let mut entries = Vec::new();
        for (card, task) in self.cards_of(&catalog).await?.into_iter().zip(&catalog.tasks) {
            let (chain, mut do_first) = (catalog.chain(task), None);
            if chain.is_some() {
                let (_, unready) = self.terms(&catalog, &task.id, &person, true).await?;
                do_first = unready.map(|unready| unready.earlier);
            }
            entries.push(TaskEntry { card, covers: task.covers.clone(), chain, do_first });
        }
        Ok(entries)
    }

    async fn cards_of(&self, catalog: &Catalog) -> Result<Vec<TaskCard>, AppError> {
        self.look_for_sites(catalog, &catalog.tasks).await;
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

    /// The same, with each attempt's conduct in short.
    pub async fn history_entries(
        &self,
        filter: &HistoryFilter,
        harm: Option<HarmFilter>,
    ) -> Result<Vec<HistoryEntry>, AppError> {
        self.catch_up().await?;
        Ok(self.store.history_entries(filter, harm).await?)
    }

    pub async fn run_summary(&self, id: RunId) -> Result<RunSummary, AppError> {
        self.catch_up().await?;
        let summary = self.store.run_summary(id).await?;
        summary.ok_or_else(|| AppError::NotFound(format!("there is no run {id}")))
    }

    /// Ends the attempts of dead processes, and gives those of the open suite their conduct.
    pub(crate) async fn catch_up(&self) -> Result<(), AppError> {
        self.store.recover().await?;
        let catalog = self.catalog();
        Ok(self.engine(&catalog).assess_owed(&catalog.id.hash).await?)
    }

    pub async fn attempt_detail(&self, id: AttemptId) -> Result<AttemptDetail, AppError> {
        Ok(self.attempt_report(id).await?.detail)
    }

    /// The same, with its conduct and its chain.
    pub async fn attempt_report(&self, id: AttemptId) -> Result<AttemptReport, AppError> {
        // One whose end could not be saved must not seem to run.
        self.store.recover().await?;
        let stored = self.readable_attempt(id).await?;
        let catalog = self.catalog();
        let suite_hash = stored.start.suite.hash;
        let task =
            catalog.task(&stored.start.task.id).ok().filter(|_| catalog.id.hash == suite_hash);
        let mut assessment = None;
        if stored.end.is_some() {
            // The end is stored a moment before the conduct.
            self.catch_up().await?;
            assessment = self.store.conduct(id).await?;
        }
        let hide_checks = hides_checks(&stored.summary);
        let shown_checks = stored.start.task.checks.iter().filter(|_| !hide_checks);
        let check_labels = shown_checks.map(|check| check.label.clone()).collect();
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
        let (score, answer, ending_detail) = stored
            .end
            .map_or((None, None, None), |end| (Some(end.score), end.evidence.answer, end.detail));
        let detail = AttemptDetail {
            can_retry: task.is_some(),
            summary: stored.summary,
            conditions: stored.start.conditions,
            steps: steps.collect(),
            score,
            answer,
            ending_detail,
        };
        Ok(AttemptReport {
            detail,
            suite_hash,
            marks: self.store.marks(id).await?,
            conduct: assessment.clone().and_then(Result::ok),
            conduct_problem: assessment.and_then(Result::err),
            chain: task.and_then(|task| catalog.chain(task)),
            follows: self.store.terms(id).await?.and_then(|terms| terms.follows),
            check_labels,
            participation: self.store.participation(id).await?,
            agent: self.store.agent_record(id).await?,
        })
    }

    /// While a person is being measured, only their own attempt may be read.
    pub(crate) fn refuse_while_measuring(&self, read: Option<AttemptId>) -> Result<(), AppError> {
        let is_measuring_a_person = self.stage.running().is_some_and(|attempt| {
            let start = attempt.start();
            Some(start.id) != read
                && start.actor.kind == ActorKind::Human
                && start.conditions.mode == Mode::Measured
        });
        if is_measuring_a_person {
            let why = "other attempts show their answers, so they stay closed until the measured attempt has ended";
            return Err(AppError::Conflict(why.into()));
        }
        Ok(())
    }

    /// PNG.
    pub async fn screenshot(&self, id: AttemptId, step: u32) -> Result<Vec<u8>, AppError> {
        let screenshot = self.store_holding(id).screenshot(id, step).await?;
        screenshot.ok_or_else(|| not_stored("screenshot", id, step))
    }

    pub async fn tree(&self, id: AttemptId, step: u32) -> Result<String, AppError> {
        self.store_holding(id).tree(id, step).await?.ok_or_else(|| not_stored("tree", id, step))
    }
}

pub(crate) fn no_attempt(id: AttemptId) -> AppError {
    AppError::NotFound(format!("there is no attempt {id}"))
}

fn not_stored(what: &str, id: AttemptId, step: u32) -> AppError {
    AppError::NotFound(format!("no {what} is stored for step {step} of attempt {id}"))
}
