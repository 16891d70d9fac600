//! What an ablation found: each variant against the full agent, on the tasks that both have done.

use std::path::Path;

use serde::Serialize;
use tiltyard_model::RunId;
use tiltyard_report::analysis::{CohortRole, Comparison, Passes, Side};
use tiltyard_store::{
    Rate, Spending, Store,
    outcomes::{Outcome, Outcomes, Scope},
};

use super::ablation::{FULL, Record};
use crate::{AppError, score_label, scoring::find_run};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct AblationReport {
    pub ablation: RunId,
    pub suite: String,
    /// What must be said beside any score on this suite.
    pub label: Option<String>,
    pub full: Arm,
    pub variants: Vec<Arm>,
}

/// The full agent's run, or a variant's.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Arm {
    pub name: String,
    pub run: RunId,
    pub actor: String,
    /// Of the slots that have a result of the agent's own. Its undecided ones count as not passed.
    #[serde(flatten)]
    pub rate: Rate,
    /// Slots that are yet to be attempted, or that an outage, a fault or a stop spoiled. They are
    /// in no figure.
    pub pending: usize,
    #[serde(flatten)]
    pub spending: Spending,
    /// Its `a` is the variant and its `b` the full agent. Absent for the full agent, and while they
    /// share no task.
    pub comparison: Option<Comparison>,
}

/// Of the ablation whose id begins with `prefix`.
pub async fn ablation_report(data: &Path, prefix: &str) -> Result<AblationReport, AppError> {
    let (store, run) = find_run(data, prefix).await?;
    let record = Record::read(data, run.id)?;
    let all = store.outcomes(&Scope::default()).await?;
    let side = |name: &str, run| Side::new(&all, name, CohortRole::Agent, &counted(&all, run));
    let (full, mut variants) = (side(FULL, record.full), Vec::new());
    for (name, run) in &record.variants {
        let sides = side(name, *run).zip(full.as_ref());
        let comparison = sides.and_then(|(variant, full)| Comparison::of(&variant, full));
        variants.push(Arm { comparison, ..arm(&store, &all, name, *run).await? });
    }
    Ok(AblationReport {
        ablation: record.full,
        label: score_label(&run.suite.name).map(str::to_owned),
        suite: run.suite.name,
        full: arm(&store, &all, FULL, record.full).await?,
        variants,
    })
}

async fn arm(store: &Store, all: &Outcomes, name: &str, run: RunId) -> Result<Arm, AppError> {
    let lost = || AppError::Failed(format!("the run of `{name}`, {run}, is not in the database"));
    Ok(Arm {
        name: name.into(),
        run,
        actor: store.run(run).await?.ok_or_else(lost)?.actor.name,
        rate: Passes::of(&counted(all, run)).rate(),
        pending: store.pending_slots(run).await?.len(),
        spending: store.spending(run).await?,
        comparison: None,
    })
}

/// An outage that hit one run and not another must not pass for the effect of a part.
fn counted(all: &Outcomes, run: RunId) -> Vec<&Outcome> {
    let is_of_run = |row: &Outcome| row.run.is_some_and(|place| all.runs[place] == run);
    let is_spoiled = |row: &Outcome| row.grading.is_some_and(|at| all.gradings[at].card.spoiled);
    all.rows
        .iter()
        .filter(|row| is_of_run(row) && row.apart.is_none() && !is_spoiled(row))
        .collect()
}
