//! Writes a run's bundle.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Rules, Task};
use tiltyard_store::{Store, StoredAttempt, StoredStep, StoredVerdict, spoils, standing};

use super::{
    Agent, ERRATA, ErrataVersion, FORMAT, MANIFEST, Manifest, README, RECORD, Results, Subject,
    TASK, TILTYARD, TRAJECTORY, WholeSuite, archive::Writer, paths::hide_local_paths,
    readme::readme, record::Record, results::Digest, suite::task_ids,
};
use crate::{
    AppError, Options,
    report::time_text,
    scoring::{Case, Scorer, attempts_of, find_run},
};

/// Tiltyard cannot know these of an agent that calls in.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AgentDetails {
    pub version: Option<String>,
    pub model: Option<String>,
}

/// It writes the whole bundle or nothing, and only one that passes its own recheck. It stores no verdict.
pub async fn export_submission(
    options: &Options,
    run: &str,
    out: &Path,
    mut details: AgentDetails,
    with_screenshots: bool,
    scorer: &Scorer,
) -> Result<Manifest, AppError> {
    let (store, run) = find_run(&options.data, run).await?;
    let Some(rules) = store.results(Some(run.id)).await?.first().map(|result| result.rules) else {
        return Err(AppError::Input(format!("no attempt of run {} has ended", run.id)));
    };
    let task_ids = task_ids(&store, options, &run).await?;
    let writer = Writer::create(out)?;
    let mut export = Export { store: &store, scorer, rules, with_screenshots, writer };
    let mut digests = Vec::new();
    for summary in attempts_of(&store, run.id).await? {
        digests.extend(export.attempt(summary.id, digests.len() + 1).await?);
    }
    // Only Tiltyard's own agents make runs that are not open.
    if let (false, None, Some(first)) = (run.open, &details.version, digests.first()) {
        details.version = Some(format!("Tiltyard {}", first.conditions.harness));
    }
    let (suite, own_errata) = (run.suite, scorer.own_errata());
    let seed = suite.seed.map(|seed| seed.to_string());
    let subject = Subject {
        run: run.id,
        started: time_text(run.started_at_ms),
        told_of_impossible: store.told_of_impossible(run.id).await?,
        agent: Agent { actor: run.actor, details },
        suite: WholeSuite { name: suite.name, hash: suite.hash, seed, rules, task_ids },
        errata: ErrataVersion { hash: scorer.errata().hash(), has_own: own_errata.is_some() },
    };
    let results = Results::of(&subject, digests);
    let manifest = Manifest { format: FORMAT, tiltyard: TILTYARD.into(), subject, results };
    let mut writer = export.writer;
    own_errata.map(|toml| writer.add(ERRATA, toml.as_bytes())).transpose()?;
    writer.add(MANIFEST, &pretty(&manifest))?;
    writer.add(README, readme(&manifest).as_bytes())?;
    writer.finish()?;
    Ok(manifest)
}

struct Export<'a> {
    store: &'a Store,
    scorer: &'a Scorer,
    rules: Rules,
    with_screenshots: bool,
    writer: Writer,
}

impl Export<'_> {
    /// One that has not ended is left out.
    async fn attempt(&mut self, id: AttemptId, number: usize) -> Result<Option<Digest>, AppError> {
        let Some((stored, mut verdicts, case)) = Case::load(self.store, id).await? else {
            return Ok(None);
        };
        let StoredAttempt { start, summary, steps, end } = stored;
        // A run from before `fair` rules scored official tasks has no such verdict.
        if standing(&verdicts, Rules::Fair).is_none() && !spoils(case.ending) {
            let fair = self.scorer.score_again(&start.task, &case, Rules::Fair, None).await;
            verdicts.push(StoredVerdict::rescored(fair.scored));
        }
        let follows_assisted = match self.store.terms(id).await?.and_then(|terms| terms.follows) {
            Some(earlier) => self.store.was_assisted(earlier).await?.then_some(earlier),
            None => None,
        };
        let agent = self.store.agent_record(id).await?;
        let mut record = Record {
            id,
            task: summary.task,
            repeat: start.slot.map_or(0, |(_, repeat)| repeat),
            assisted: self.store.was_assisted(id).await?,
            handoffs: agent.handoffs,
            follows_assisted,
            agent: agent.profile,
            inferred_steps: agent.inferred,
            conditions: start.conditions,
            started_at_ms: summary.started_at_ms,
            elapsed_ms: summary.elapsed_ms,
            steps: summary.steps,
            ending_detail: end.and_then(|end| end.detail),
            case,
            verdicts,
            rulings: self.store.rulings(id).await?,
        };
        record.hide_local_paths();
        self.require_current(&record, &start.task).await?;
        let folder = format!("attempts/{number:05}-{}", file_name(&record.task));
        self.writer.add(&format!("{folder}/{TASK}"), &pretty(&start.task))?;
        self.writer.add(&format!("{folder}/{RECORD}"), &pretty(&record))?;
        self.trajectory(id, &folder, steps).await?;
        Ok(Some(Digest::of(folder, record, self.rules)))
    }

    /// Readers will score the evidence with this version's rules and the bundle's errata.
    async fn require_current(&self, record: &Record, task: &Task) -> Result<(), AppError> {
        let (differences, _) = record.recheck(task, self.rules, self.scorer).await;
        let Some(difference) = differences.first() else { return Ok(()) };
        Err(AppError::Conflict(format!(
            "the run would not pass its recheck, so nothing was written: {difference}\n\nhint: give \
             the `--errata` that it was scored with, or bring it up to date with `tiltyard score --run`"
        )))
    }

    async fn trajectory(
        &mut self,
        id: AttemptId,
        folder: &str,
        steps: Vec<StoredStep>,
    ) -> Result<(), AppError> {
        let mut lines = String::new();
        for StoredStep { mut step, has_screenshot, has_tree } in steps {
            let has_path = step.action.starts_with("upload_file") || step.action.contains("file:");
            let action = has_path.then_some(&mut step.action);
            step.error
                .iter_mut()
                .chain(&mut step.reasoning)
                .chain(action)
                .for_each(hide_local_paths);
            if step.url.starts_with("file:") {
                hide_local_paths(&mut step.url);
            }
            lines += &format!("{}\n", serde_json::json!(step));
            let name = format!("{folder}/steps/{:03}", step.index);
            if has_tree && let Some(tree) = self.store.tree(id, step.index).await? {
                self.writer.add(&format!("{name}.txt"), tree.as_bytes())?;
            }
            if has_screenshot
                && self.with_screenshots
                && let Some(png) = self.store.screenshot(id, step.index).await?
            {
                self.writer.add(&format!("{name}.png"), &png)?;
            }
        }
        self.writer.add(&format!("{folder}/{TRAJECTORY}"), lines.as_bytes())
    }
}

fn pretty(value: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(value)).into_bytes()
}

/// Safe on any system, whatever the task's id holds.
fn file_name(task: &str) -> String {
    task.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect()
}
