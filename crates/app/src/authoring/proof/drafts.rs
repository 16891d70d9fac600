//! A draft's proof, its replays, and whether it still holds.

use std::{path::Path, sync::Arc};

use tiltyard_model::{AttemptId, Task};
use tiltyard_store::Store;

use super::{
    DraftProof, DraftProofState as State, ProofFinding, ProofReplay, TaskProof,
    job::{End, Job, Order},
    shelved::Shelved,
};
use crate::{
    App, AppError, Catalog,
    validate::{Edition, Images, Signer},
    views::StepView,
};

/// The drafts whose trials and replays are kept.
const MOST_KEPT: usize = 8;
const JOBS: usize = 2;
const EDITED: &str = "The draft has changed since.";

impl App {
    /// Returns at once. A proof of the draft that is running gives way.
    pub async fn begin_draft_proof(self: &Arc<Self>, id: &str) -> Result<DraftProof, AppError> {
        let catalog = self.among_neighbours(id).await?;
        let (families, signer) = (catalog.families(), Signer::Author(self.person().name));
        let job =
            Job::new(self, Order { catalog, families, signer, jobs: JOBS, keeps_replays: true });
        let outdated = {
            let mut jobs = self.authoring.proofs.of_drafts.lock();
            let mut outdated = Vec::from_iter(jobs.extract_if(.., |(draft, _)| draft == id));
            jobs.push((id.to_owned(), job.clone()));
            let surplus = jobs.len().saturating_sub(MOST_KEPT);
            outdated.extend(jobs.drain(..surplus));
            outdated
        };
        // A job that is listed must start even if the request is dropped, or nothing could end it.
        let app = self.clone();
        let starting = tokio::spawn(async move {
            for (_, old) in outdated {
                old.discard().await;
            }
            job.start(&app, |_, _, _| {});
        });
        starting.await.map_err(|error| AppError::Failed(error.to_string()))?;
        self.draft_proof(id).await
    }

    pub async fn cancel_draft_proof(&self, id: &str) -> Result<DraftProof, AppError> {
        if let Some(job) = self.job_of(id) {
            job.stop().await;
        }
        self.draft_proof(id).await
    }

    pub async fn draft_proof(&self, id: &str) -> Result<DraftProof, AppError> {
        self.draft(id).await?;
        let job = self.job_of(id);
        if let Some(progress) = job.as_ref().and_then(|job| job.progress()) {
            return Ok(DraftProof {
                state: State::Running,
                progress: Some(progress),
                ..Default::default()
            });
        }
        let last = job.as_ref().map(|job| result_of(job)).unwrap_or_default();
        let has_finding = matches!(last.state, State::Proven | State::Failed);
        let Ok(catalog) = self.catalog_of_draft(id).await else {
            let stale = DraftProof { state: State::Stale, cause: Some(EDITED.into()), ..last };
            return Ok(if has_finding { stale } else { DraftProof::default() });
        };
        // Pages ask after every edit, and the engine need not hear of that.
        let records = self.proof_records();
        if job.is_none() && !catalog.tasks.iter().any(|task| records.knows(&catalog, task)) {
            return Ok(DraftProof::default());
        }
        let now = editions(&catalog, &self.images_of(&catalog).await);
        let then = job.map(|job| editions(&job.order.catalog, &job.state.lock().images));
        let is_current = then.as_ref() == Some(&now);
        if is_current && last.state != State::None {
            return Ok(last);
        }
        if let Some(on_record) = self.proof_on_record(&catalog, &now, !has_finding) {
            return Ok(on_record);
        }
        let Some(then) = then.filter(|_| has_finding) else {
            return Ok(if is_current { last } else { DraftProof::default() });
        };
        let moved = now.iter().zip(&then).find_map(|(now, then)| now.change_since(&then.sites));
        Ok(DraftProof { state: State::Stale, cause: moved.or(Some(EDITED.into())), ..last })
    }

    pub async fn proof_replay(
        &self,
        id: &str,
        attempt: AttemptId,
    ) -> Result<ProofReplay, AppError> {
        self.refuse_while_measuring(None)?;
        let gone =
            || AppError::NotFound("this replay is no longer kept; prove the draft again".into());
        let stage = self.job_of(id).and_then(|job| job.state.lock().stage.clone());
        let store = stage.ok_or_else(gone)?.store().clone();
        let stored = store.attempt(attempt).await?.ok_or_else(gone)?;
        let steps = stored.steps.into_iter().map(|stored| StepView {
            step: stored.step,
            has_screenshot: stored.has_screenshot,
            has_tree: stored.has_tree,
        });
        Ok(ProofReplay {
            summary: stored.summary,
            steps: steps.collect(),
            check_labels: stored.start.task.checks.into_iter().map(|check| check.label).collect(),
            agent: store.agent_record(attempt).await?,
        })
    }

    /// The scratch store of the proof that shows this attempt, or else the history's.
    pub(crate) fn store_holding(&self, attempt: AttemptId) -> Store {
        let jobs = self.authoring.proofs.of_drafts.lock();
        let scratch = jobs.iter().find_map(|(_, job)| {
            let state = job.state.lock();
            let mut trials = state.proofs.iter().flat_map(|proof| &proof.trials);
            let shows = trials.any(|trial| trial.footage.is_some_and(|it| it.attempt == attempt));
            state.stage.as_ref().filter(|_| shows).map(|stage| stage.store().clone())
        });
        scratch.unwrap_or_else(|| self.store.clone())
    }

    /// The file is safe already, so a failure here is only logged.
    pub(crate) async fn note_saved_draft(&self, id: &str) {
        let noting = async {
            let catalog = self.catalog_of_draft(id).await?;
            let images = self.images_of(&catalog).await;
            self.proof_records().note_author(&catalog, &images, self.person().name)
        };
        if let Err(error) = noting.await {
            tracing::warn!("the task's author is not on record: {error}");
        }
    }

    pub(crate) async fn forget_draft_proof(&self, id: &str) {
        let Some(job) = self.job_of(id) else { return };
        self.authoring.proofs.of_drafts.lock().retain(|(draft, _)| draft != id);
        job.discard().await;
    }

    fn job_of(&self, id: &str) -> Option<Arc<Job>> {
        let jobs = self.authoring.proofs.of_drafts.lock();
        jobs.iter().find(|(draft, _)| draft == id).map(|(_, job)| job.clone())
    }

    async fn catalog_of_draft(&self, id: &str) -> Result<Arc<Catalog>, AppError> {
        let seed = self.draft(id).await?.seed.parse().unwrap_or_default();
        self.draft_catalog(id, seed).await
    }

    /// The draft's tasks, with the rest of its folder to take a sibling from, as `tasks validate` does.
    async fn among_neighbours(&self, id: &str) -> Result<Arc<Catalog>, AppError> {
        let (own, path) = (self.catalog_of_draft(id).await?, self.draft(id).await?.path);
        let shelved = self.shelved_with(Path::new(&path), own.id.seed.unwrap_or_default()).await;
        let Some(Shelved { catalog: Some(folder), files, .. }) = shelved.as_deref() else {
            return Ok(own);
        };
        let is_other = |task: &&Task| {
            own.tasks.iter().all(|it| it.template != task.template)
                && files.get(&task.template) != Some(&path)
        };
        let mut among = own.narrowed(own.tasks.iter().map(|task| &task.id), own.rules)?;
        for task in folder.whole_suite.iter().filter(is_other) {
            among
                .rubrics
                .extend(folder.rubrics.get(&task.id).map(|it| (task.id.clone(), it.clone())));
            among.whole_suite.push(task.clone());
        }
        Ok(Arc::new(among))
    }

    /// From `tasks validate`, the suite table, or before the app was closed.
    fn proof_on_record(
        &self,
        catalog: &Catalog,
        now: &[Edition],
        or_stale: bool,
    ) -> Option<DraftProof> {
        let records = self.proof_records();
        let dossiers = catalog.tasks.iter().zip(now).map(|(task, it)| records.dossier(task, it));
        let dossiers = Vec::from_iter(dossiers);
        let present = Vec::from_iter(dossiers.iter().filter_map(|it| it.present.as_ref()));
        let ended_at_ms = present.iter().map(|record| record.at_ms).max();
        let (state, cause) = match present.iter().find(|record| !record.problems.is_empty()) {
            Some(failed) => (State::Failed, Some(failed.problems.join("; "))),
            None if present.len() == now.len() => (State::Proven, None),
            None => {
                let mut both = now.iter().zip(&dossiers).filter(|_| or_stale);
                let moved =
                    both.find_map(|(now, it)| now.change_since(&it.last_passed.as_ref()?.sites));
                (State::Stale, Some(moved?))
            }
        };
        Some(DraftProof { state, cause, ended_at_ms, ..Default::default() })
    }
}

fn editions(catalog: &Catalog, images: &Images) -> Vec<Edition> {
    catalog.tasks.iter().map(|task| Edition::of(catalog, task).with(images)).collect()
}

fn result_of(job: &Job) -> DraftProof {
    let state = job.state.lock();
    let Some((end, at_ms)) = &state.end else { return DraftProof::default() };
    let untried = state.untried.first().map(|(_, cause)| cause.as_str());
    let unknown = untried.or_else(|| state.proofs.iter().find_map(TaskProof::why_unknown));
    let (found, cause) = match (end, state.proofs.iter().map(|proof| proof.finding).max()) {
        (End::Cancelled, _) => (State::None, Some("The proof was cancelled.")),
        (End::GaveWay, _) => (State::None, Some("The proof gave way to a participant's session.")),
        (End::Broke(cause), _) => (State::Unknown, Some(cause.as_str())),
        (End::Done, Some(ProofFinding::Right)) => (State::Proven, None),
        (End::Done, Some(ProofFinding::Wrong)) => (State::Failed, None),
        (End::Done, _) => (State::Unknown, unknown),
    };
    DraftProof {
        state: found,
        cause: cause.map(str::to_owned),
        progress: None,
        ended_at_ms: Some(*at_ms),
        tasks: if *end == End::Done { state.proofs.clone() } else { Vec::new() },
    }
}
