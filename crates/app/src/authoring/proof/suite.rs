//! A suite's standing, and proving its tasks again.

use std::{collections::HashSet, path::Path, sync::Arc};

use tiltyard_task::Selection;

use super::{
    ProofProgress, ProofScope, StandingRow, SuitePlace, SuiteStanding, TaskStanding,
    job::{End, Job, Order},
    shelved::Shelved,
    standing::Rows,
};
use crate::{
    App, AppError, Options,
    paths::pasted_path,
    validate::{Edition, Signer},
    workspace::parse_seed,
};

const JOBS: usize = 2;

impl App {
    pub async fn suite_standing(&self, place: &SuitePlace) -> Result<SuiteStanding, AppError> {
        let (source, seed) = self.resolve(place)?;
        let shelved = self.shelved(&source, seed, &Selection::default()).await?;
        let Rows { mut rows, due } = self.rows_of(&shelved).await?;
        self.add_drafts(&mut rows, Path::new(&source) == self.author_folder()).await?;
        sort(&mut rows);
        // They hold expected values.
        if self.refuse_while_measuring(None).is_err() {
            rows.iter_mut().for_each(|row| row.problems.clear());
        }
        let job = self.authoring.proofs.of_suite.lock().clone();
        let problem = match job.as_ref().and_then(|job| job.end()) {
            Some(End::Broke(cause)) => Some(cause),
            _ => None,
        };
        Ok(SuiteStanding {
            source,
            seed: seed.to_string(),
            rows,
            due: if self.is_window_free() { due.len() as u32 } else { 0 },
            progress: job.as_ref().and_then(|job| job.progress()),
            is_automatic: job.is_some_and(|job| job.is_automatic()),
            problem,
            has_window: self.webview.as_ref().is_some_and(|webview| webview.has_window),
        })
    }

    /// Returns at once. [`Self::suite_standing`] follows it.
    pub async fn begin_suite_proof(
        self: &Arc<Self>,
        place: &SuitePlace,
        scope: ProofScope,
    ) -> Result<(), AppError> {
        let (source, seed) = self.resolve(place)?;
        let shelved = self.shelved(&source, seed, &Selection::default()).await?;
        self.prove_shelved(&shelved, scope, JOBS).await.map(drop)
    }

    pub async fn cancel_suite_proof(&self) {
        let job = self.authoring.proofs.of_suite.lock().clone();
        if let Some(job) = job {
            job.stop().await;
        }
    }

    /// The rows of the suite that `options` select. With `jobs`, what is not proven is proven first.
    pub async fn task_standings(
        self: &Arc<Self>,
        options: &Options,
        jobs: Option<usize>,
        report: impl Fn(&ProofProgress),
    ) -> Result<Vec<StandingRow>, AppError> {
        let shelved = self.shelved(&options.source, options.seed, &options.selection).await?;
        if shelved.catalog.is_none() && shelved.unreadable.is_empty() {
            return Err(AppError::Input(format!("{} holds no tasks", options.source)));
        }
        if let Some(jobs) = jobs
            && let Some(job) = self.prove_shelved(&shelved, ProofScope::Unproven, jobs).await?
        {
            let mut changed = self.authoring.changed.subscribe();
            while let Some(progress) = job.progress() {
                report(&progress);
                changed.changed().await.ok();
            }
            if let Some(End::Broke(cause)) = job.end() {
                return Err(AppError::Unavailable(cause));
            }
        }
        let mut rows = self.rows_of(&shelved).await?.rows;
        sort(&mut rows);
        Ok(rows)
    }

    /// Proves what the new version of a site has outdated, in the author's folder and its pack.
    pub(crate) async fn follow_prepared_site(self: &Arc<Self>, pack: &str) {
        if self.proof_records().is_empty() {
            return;
        }
        for source in ["", pack] {
            let place = SuitePlace { source: source.into(), ..SuitePlace::default() };
            let began = Box::pin(self.begin_suite_proof(&place, ProofScope::Due)).await;
            let job = self.authoring.proofs.of_suite.lock().clone();
            if let (Ok(()), Some(job)) = (began, job) {
                job.ended().await;
            }
        }
    }

    pub(super) fn resolve(&self, place: &SuitePlace) -> Result<(String, u64), AppError> {
        let source = match place.source.trim() {
            "" => self.author_folder().display().to_string(),
            source => pasted_path(source).display().to_string(),
        };
        Ok((
            source,
            if place.seed.trim().is_empty() { self.seed() } else { parse_seed(&place.seed)? },
        ))
    }

    fn is_window_free(&self) -> bool {
        self.stage.running().is_none() && !self.stage.is_reserved()
    }

    /// Absent if there is nothing to prove. A template is proven whole, for its siblings' sake.
    async fn prove_shelved(
        self: &Arc<Self>,
        shelved: &Shelved,
        scope: ProofScope,
        jobs: usize,
    ) -> Result<Option<Arc<Job>>, AppError> {
        let Some(selected) = &shelved.catalog else { return Ok(None) };
        let templates: HashSet<_> = selected.tasks.iter().map(|task| &task.template).collect();
        let whole = selected.whole_suite.iter().filter(|task| templates.contains(&task.template));
        let catalog = Arc::new(selected.narrowed(whole.map(|task| &task.id), selected.rules)?);
        let Rows { rows, due } = self.rows_of(shelved).await?;
        let ids =
            |all: bool| rows.iter().filter(move |row| all || !row.proven).map(|row| row.id.clone());
        let (wanted, signer): (HashSet<_>, _) = match scope {
            ProofScope::Due if !self.is_window_free() => return Ok(None),
            ProofScope::Due => (due, Signer::Nobody),
            _ => (ids(scope == ProofScope::All).collect(), Signer::Prover(self.person().name)),
        };
        let mut families = catalog.families();
        families.retain(|family| {
            family[0].solution.is_some() && family.iter().any(|it| wanted.contains(&it.id))
        });
        if families.is_empty() {
            return Ok(None);
        }
        let mut slot = self.authoring.proofs.of_suite.lock();
        if slot.as_ref().is_some_and(|job| job.end().is_none()) {
            let why = "a suite is being proven; wait for that, or cancel it";
            return if scope == ProofScope::Due {
                Ok(None)
            } else {
                Err(AppError::Conflict(why.into()))
            };
        }
        let job = Job::new(self, Order { catalog, families, signer, jobs, keeps_replays: false });
        slot.insert(job.clone()).start(self, note_what_is_left);
        Ok(Some(job))
    }
}

fn sort(rows: &mut [StandingRow]) {
    rows.sort_by_key(|row| (row.standing.min(TaskStanding::Proven), !row.newly_failing));
}

/// So that the table can say why a task is still unproven, and does not begin again and again.
fn note_what_is_left(app: &App, job: &Job, end: &End) {
    let (proofs, state) = (&app.authoring.proofs, job.state.lock());
    let (mut tried, mut unproved) = (proofs.tried.lock(), proofs.unproved.lock());
    for task in job.order.families.iter().flatten() {
        let edition = Edition::of(&job.order.catalog, task).with(&state.images);
        let untried = state.untried.iter().find(|(id, _)| *id == task.id).map(|(_, why)| &**why);
        let proof = state.proofs.iter().find(|proof| proof.id == task.id);
        match untried.or(proof.and_then(|proof| proof.why_unknown())) {
            Some(cause) => unproved.insert(edition.clone(), cause.to_owned()),
            None => unproved.remove(&edition),
        };
        if *end != End::GaveWay {
            tried.insert(edition);
        }
    }
}
