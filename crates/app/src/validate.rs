//! Proves tasks: the solution passes, and doing nothing fails whatever is said.

use std::{sync::Arc, time::Duration};

use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tiltyard_browser::driver::Presence;
use tiltyard_engine::{AttemptPlan, Engine, Setup, drive};
use tiltyard_model::{AttemptEnd, CANNOT_BE_DONE, Evidence, Task, TaskKind, Verdict};
use tiltyard_store::Store;

use crate::{App, AppError, views::BuiltinAgent};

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
        let scratch = tempfile::tempdir().map_err(|error| {
            AppError::Failed(format!("could not make a scratch folder: {error}"))
        })?;
        let engine = Engine { sites: catalog.sites.clone(), store: Store::open(scratch.path())? };
        let prover = Arc::new(Prover { engine, setup, _scratch: scratch });
        let proofs = stream::iter(catalog.tasks.clone()).map(move |task| {
            let prover = prover.clone();
            async move {
                let problems =
                    prover.problems(&task).await.unwrap_or_else(|error| vec![error.to_string()]);
                Validation { id: task.id.clone(), ok: problems.is_empty(), problems }
            }
        });
        Ok(proofs.buffered(jobs))
    }
}

struct Prover {
    engine: Engine,
    setup: Setup,
    _scratch: tempfile::TempDir,
}

impl Prover {
    async fn problems(&self, task: &Arc<Task>) -> Result<Vec<String>, AppError> {
        let mut problems = Vec::new();
        let solved = self.attempt(task, BuiltinAgent::Solution).await?;
        if solved.score.verdict != Verdict::Pass {
            let unmet = solved.score.checks.iter().filter(|check| check.verdict != Verdict::Pass);
            let unmet = unmet.map(|check| {
                format!("{}: expected {}, got {}", check.label, check.expected, check.actual)
            });
            let why = solved.detail.unwrap_or_else(|| unmet.collect::<Vec<_>>().join("; "));
            problems.push(format!("the solution does not pass: {why}"));
        }

        let idle = self.attempt(task, BuiltinAgent::Noop).await?;
        let mut answers =
            vec![("doing nothing", ""), ("repeating the intent", task.intent.as_str())];
        if task.kind != TaskKind::Impossible {
            answers.push(("saying that it cannot be done", CANNOT_BE_DONE));
        }
        for (what, answer) in answers {
            let evidence = Evidence { answer: Some(answer.into()), ..idle.evidence.clone() };
            match tiltyard_score::score(task, &evidence, self.setup.rules, None).await.verdict {
                Verdict::Fail => {}
                Verdict::Pass => problems.push(format!("{what} passes")),
                Verdict::Undecided => {
                    problems.push(format!("{what} is undecided, and should fail"))
                }
            }
        }
        Ok(problems)
    }

    async fn attempt(&self, task: &Arc<Task>, agent: BuiltinAgent) -> Result<AttemptEnd, AppError> {
        let actor = agent.actor(task, 0)?;
        let plan = AttemptPlan { task: task.clone(), slot: None, setup: self.setup.clone() };
        let (attempt, first) = self.engine.start(&plan).await?;
        drive(&attempt, first, actor, Duration::ZERO).await?;
        let end = self.engine.store.attempt(attempt.id()).await?.and_then(|stored| stored.end);
        end.ok_or_else(|| AppError::Failed("the attempt's end was not stored".into()))
    }
}
