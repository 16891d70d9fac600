//! Proves tasks: the solution passes and does nothing else, and what is nearly right fails.

mod answers;
mod conduct;
mod edition;
mod hints;
mod played;
mod proof;
mod records;
mod scratch;
mod siblings;
mod stage;
mod trial;

use std::{collections::BTreeMap, sync::Arc};

use futures_util::{
    Stream, StreamExt,
    future::join_all,
    stream::{self, BoxStream},
};
use serde::Serialize;
use tiltyard_browser::driver::Presence;
use tiltyard_model::Task;

pub(crate) use self::scratch::Scratch;
pub use self::trial::{ProofFinding, ProofFootage, ProofTrial, ProofTrialKind, TaskProof};
pub(crate) use self::{
    edition::{Edition, Images, statement_of},
    records::{Dossier, Insider, Records, Signer},
    stage::{Stage, may_need_judge},
};
use self::{played::Played, proof::Proof};
use crate::{App, AppError, Catalog};

#[derive(Debug, Serialize)]
pub struct Validation {
    pub id: String,
    pub ok: bool,
    pub problems: Vec<String>,
}

/// The selected tasks of one template or chain.
pub(crate) type Family = Vec<Arc<Task>>;

impl App {
    /// One result a task, in order. Its attempts go to a scratch store, never to the history.
    pub async fn validate(&self, jobs: usize) -> Result<impl Stream<Item = Validation>, AppError> {
        let catalog = self.catalog();
        self.look_for_sites(&catalog, &catalog.tasks).await;
        let setup = self.setup(&catalog, "validator", Presence::Offscreen).await?;
        let stage = Arc::new(Stage::new(self, catalog.clone(), setup, jobs)?);
        let (records, signer) = (self.proof_records(), Signer::Prover(self.person().name));
        let proofs = prove(stage, catalog.families(), jobs).flat_map(move |proofs| {
            if let Err(error) = records.keep(&catalog, &proofs, &signer) {
                tracing::warn!("the proof is not on record: {error}");
            }
            stream::iter(proofs)
        });
        Ok(proofs.map(|proof| Validation {
            ok: proof.finding == ProofFinding::Right,
            problems: proof.problems(),
            id: proof.id,
        }))
    }

    pub(crate) fn proof_records(&self) -> Records {
        Records::of(&self.options.data)
    }
}

impl Catalog {
    /// Whether a proof of its tasks may have to ask the judge.
    pub fn proofs_may_need_judge(&self) -> bool {
        self.tasks.iter().any(|task| task.solution.is_some() && may_need_judge(task))
    }

    pub(crate) fn families(&self) -> Vec<Family> {
        self.tasks.chunk_by(|a, b| a.template == b.template).map(<[_]>::to_vec).collect()
    }
}

/// Each family's proofs, in order.
pub(crate) fn prove(
    stage: Arc<Stage>,
    families: Vec<Family>,
    jobs: usize,
) -> BoxStream<'static, Vec<TaskProof>> {
    let mut proofs = Vec::new();
    for family in families {
        proofs.push(prove_family(stage.clone(), family));
    }
    // One more than there are jobs, so that a family's last attempt leaves none idle.
    stream::iter(proofs).buffered(jobs + 1).boxed()
}

/// Each task is solved once, which also serves its siblings' proofs.
async fn prove_family(stage: Arc<Stage>, family: Family) -> Vec<TaskProof> {
    let catalog = &stage.catalog;
    let siblings: Vec<_> = family.iter().map(|task| siblings::of(task, &family, catalog)).collect();
    let mut wanted: Vec<&Task> = family.iter().map(Arc::as_ref).collect();
    for sibling in siblings.iter().flatten() {
        if wanted.iter().all(|task| task.id != sibling.id) {
            wanted.push(sibling);
        }
    }
    let solved = solve(&stage, &wanted, &family[0].template).await;
    let mut proofs = Vec::new();
    for (task, siblings) in family.iter().zip(&siblings) {
        proofs.push(prove_task(&stage, task, siblings, &solved));
    }
    Box::pin(join_all(proofs)).await
}

async fn prove_task(stage: &Stage, task: &Task, siblings: &[&Task], solved: &Solved) -> TaskProof {
    let siblings = Vec::from_iter(siblings.iter().map(|one| (*one, &solved[&one.id])));
    let (trials, sites) = match &solved[&task.id] {
        Ok(own) => (Box::pin(Proof::of(stage, task, own, &siblings)).await, own.sites.clone()),
        Err(cause) => (vec![proof::unplayed(task, cause)], Vec::new()),
    };
    stage.pace.send_modify(|pace| pace.halves += 1);
    let finding = trials.iter().map(|trial| trial.finding).max().unwrap_or(ProofFinding::Unknown);
    TaskProof { id: task.id.clone(), intent: task.intent.clone(), finding, trials, sites }
}

type Solved = BTreeMap<String, Result<Played, String>>;

async fn solve(stage: &Stage, tasks: &[&Task], template: &str) -> Solved {
    let (mut first, mut later) = (Vec::new(), Vec::new());
    for &task in tasks {
        match stage.rubric(task).follows.pop() {
            None => first.push(solve_after(stage, task, None, template)),
            Some(earlier) => later.push((task, earlier)),
        }
    }
    let mut solved = Solved::from_iter(join_all(first).await);
    for (task, earlier) in later {
        let (id, played) = match solved.get(&earlier) {
            Some(Ok(before)) if before.fault().is_none() => {
                solve_after(stage, task, Some(before), template).await
            }
            _ => (task.id.clone(), Err("the task before it could not be attempted".to_owned())),
        };
        solved.insert(id, played);
    }
    solved
}

async fn solve_after(
    stage: &Stage,
    task: &Task,
    before: Option<&Played>,
    template: &str,
) -> (String, Result<Played, String>) {
    let inherited = before.map(|played| played.changes_before(usize::MAX)).unwrap_or_default();
    let played = Box::pin(stage.solve(task, inherited, usize::MAX)).await;
    stage.pace.send_modify(|pace| pace.halves += u32::from(task.template == template));
    (task.id.clone(), played.map_err(|error| error.to_string()))
}
