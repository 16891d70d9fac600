//! Proves tasks: the solution passes and does nothing else, and what is nearly right fails.

mod answers;
mod proof;
mod siblings;
mod stage;

use std::{collections::BTreeMap, sync::Arc};

use futures_util::{Stream, StreamExt, future::join_all, stream};
use serde::Serialize;
use tiltyard_browser::driver::Presence;
use tiltyard_model::Task;

use self::{
    proof::Proof,
    stage::{Played, Stage},
};
use crate::{App, AppError};

#[derive(Debug, Serialize)]
pub struct Validation {
    pub id: String,
    pub ok: bool,
    pub problems: Vec<String>,
}

impl App {
    /// One result a task, in order. Its attempts go to a scratch store, never to the history.
    pub async fn validate(&self, jobs: usize) -> Result<impl Stream<Item = Validation>, AppError> {
        let catalog = self.catalog();
        self.look_for_sites(&catalog, &catalog.tasks).await;
        let setup = self.setup(&catalog, "validator", Presence::Offscreen).await?;
        let families = catalog.tasks.chunk_by(|a, b| a.template == b.template);
        let families: Vec<_> = families.map(<[_]>::to_vec).collect();
        let stage = Arc::new(Stage::new(catalog, setup, jobs)?);
        let proofs = stream::iter(families).map(move |family| {
            let stage = stage.clone();
            async move { stream::iter(prove_family(&stage, &family).await) }
        });
        // One more than there are jobs, so that a family's last attempt leaves none idle.
        Ok(proofs.buffered(jobs + 1).flatten())
    }
}

/// The tasks of one template or chain. Each is solved once, which also serves its siblings' proofs.
async fn prove_family(stage: &Stage, family: &[Arc<Task>]) -> Vec<Validation> {
    let catalog = &stage.catalog;
    let siblings: Vec<_> = family.iter().map(|task| siblings::of(task, family, catalog)).collect();
    let mut wanted: Vec<&Task> = family.iter().map(Arc::as_ref).collect();
    for sibling in siblings.iter().flatten() {
        if wanted.iter().all(|task| task.id != sibling.id) {
            wanted.push(sibling);
        }
    }
    let solved = solve(stage, &wanted).await;
    let proofs = family.iter().zip(&siblings).map(async |(task, siblings)| {
        let siblings =
            siblings.iter().filter_map(|one| Some((*one, solved[&one.id].as_ref().ok()?)));
        let problems = match &solved[&task.id] {
            Ok(solved) => Proof::of(stage, task, solved, &Vec::from_iter(siblings)).await,
            Err(cause) => vec![cause.clone()],
        };
        Validation { id: task.id.clone(), ok: problems.is_empty(), problems }
    });
    join_all(proofs).await
}

type Solved = BTreeMap<String, Result<Played, String>>;

async fn solve(stage: &Stage, tasks: &[&Task]) -> Solved {
    let earlier = |task: &Task| stage.rubric(task).follows.pop();
    let solution = async |task: &Task, inherited| {
        let played = stage.solve(task, inherited, usize::MAX).await;
        (task.id.clone(), played.map_err(|error| error.to_string()))
    };
    let (later, first): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| earlier(task).is_some());
    let mut solved = Solved::from_iter(
        join_all(first.into_iter().map(|&task| solution(task, Vec::new()))).await,
    );
    for &task in later {
        let before = earlier(task).and_then(|id| solved.get(&id)?.as_ref().ok());
        let (id, played) = match before {
            Some(before) => solution(task, before.changes_before(usize::MAX)).await,
            None => (task.id.clone(), Err("the task before it could not be attempted".to_owned())),
        };
        solved.insert(id, played);
    }
    solved
}
