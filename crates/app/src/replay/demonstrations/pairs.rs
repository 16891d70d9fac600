//! The lines and screenshots of a folder of demonstrations. A stored step has the page after its
//! action, so each action is paired with what the step before it stored.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use serde_json::{Value, json};
use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{AttemptId, NodeId, PASSWORD_MASK, Verdict};
use tiltyard_store::{HistoryEntry, Participation, Store, StoredAttempt, StoredStep};

use super::{Demonstrations, erased, unwritable};
use crate::AppError;

const LINES: &str = "demonstrations.jsonl";

pub(super) struct Pairs<'a> {
    store: &'a Store,
    folder: &'a Path,
    lines: BufWriter<File>,
}

impl<'a> Pairs<'a> {
    pub fn create(store: &'a Store, folder: &'a Path) -> Result<Self, AppError> {
        let lines = File::create(folder.join(LINES)).map_err(unwritable(folder))?;
        Ok(Self { store, folder, lines: BufWriter::new(lines) })
    }

    pub async fn add(
        &mut self,
        entry: &HistoryEntry,
        ruled: Option<Verdict>,
        made: &mut Demonstrations,
    ) -> Result<(), AppError> {
        let (id, part) = (entry.summary.id, entry.participation.as_ref());
        let stored = self.store.attempt(id).await?.ok_or_else(|| erased(id))?;
        let mut line = heading(&stored, part);
        line["ruled"] = json!(ruled);
        line["follows"] = json!(self.store.terms(id).await?.and_then(|terms| terms.follows));
        for (before, StoredStep { step, .. }) in
            stored.steps.iter().zip(stored.steps.iter().skip(1))
        {
            let tree = self.tree(id, before).await?;
            let grounded = is_grounded(&step.action, tree.as_deref().unwrap_or_default());
            let masked = is_masked(&step.action);
            line["observation"] = json!({
                "url": before.step.url,
                "tabs": self.store.tabs(id, before.step.index).await?,
                "tree": tree,
                "screenshot": self.screenshot(id, before).await?,
                "settled": before.step.settled,
            });
            line["step"] = json!(step.index);
            line["action"] = json!(step.action);
            line["target"] = json!(step.target);
            line["error"] = json!(step.error);
            line["elapsed_ms"] = json!(step.elapsed_ms);
            line["grounded"] = json!(grounded);
            line["masked"] = json!(masked);
            writeln!(self.lines, "{line}").map_err(unwritable(self.folder))?;
            made.pairs += 1;
            made.masked += usize::from(masked);
            made.ungrounded += usize::from(!grounded);
        }
        made.attempts += 1;
        made.scripted += usize::from(part.is_some_and(|part| part.scripted));
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), AppError> {
        let synced = self.lines.flush().and_then(|()| self.lines.get_ref().sync_all());
        synced.map_err(unwritable(self.folder))
    }

    async fn tree(&self, id: AttemptId, stored: &StoredStep) -> Result<Option<String>, AppError> {
        let tree = self.store.tree(id, stored.step.index).await?;
        if stored.has_tree && tree.is_none() { Err(erased(id)) } else { Ok(tree) }
    }

    /// Copies it, and gives its path within the folder.
    async fn screenshot(
        &self,
        id: AttemptId,
        stored: &StoredStep,
    ) -> Result<Option<String>, AppError> {
        if !stored.has_screenshot {
            return Ok(None);
        }
        let png = self.store.screenshot(id, stored.step.index).await?.ok_or_else(|| erased(id))?;
        let within = format!("screenshots/{id}");
        let name = format!("{within}/{:04}.png", stored.step.index);
        fs::create_dir_all(self.folder.join(within))
            .and_then(|()| File::create(self.folder.join(&name)))
            .and_then(|mut file| file.write_all(&png).and_then(|()| file.sync_all()))
            .map_err(unwritable(self.folder))?;
        Ok(Some(name))
    }
}

/// What all of an attempt's lines say, so that each can be read alone.
fn heading(
    StoredAttempt { start, summary, end, .. }: &StoredAttempt,
    part: Option<&Participation>,
) -> Value {
    let is = |holds: fn(&Participation) -> bool| part.is_some_and(holds);
    json!({
        "attempt": summary.id,
        "task": summary.task,
        "intent": summary.intent,
        "suite": {"name": summary.suite, "hash": start.suite.hash, "seed": summary.seed},
        "viewport": start.conditions.viewport,
        "mode": summary.mode,
        "source": if is(|part| part.scripted) { "scripted" } else { "person" },
        "study": part.map(|part| &part.study_name),
        "participant": part.map(|part| &part.code),
        "practice": is(|part| part.practice),
        "pilot": is(|part| part.pilot),
        "excluded": is(|part| part.exclusion.is_some()),
        "steps": summary.steps,
        "ending": summary.ending,
        "answer": end.as_ref().and_then(|end| end.evidence.answer.as_ref()),
        "verdict": summary.verdict,
    })
}

/// The engine stores bullets for a password, and one for a key that was pressed in its field.
fn is_masked(action: &str) -> bool {
    action.contains(PASSWORD_MASK) || action.starts_with("press") && action.contains('•')
}

/// A person can act on a page before it has been observed.
fn is_grounded(action: &str, tree: &str) -> bool {
    let has = |id: NodeId| {
        let start = format!("[{id}] ");
        tree.lines().any(|line| line.trim_start().starts_with(&start))
    };
    let shows = |place| if let Place::Node(id) = place { has(id) } else { true };
    match Action::parse(action) {
        Ok(Action::Click { on, .. } | Action::Hover(on) | Action::Upload { on, .. }) => shows(on),
        Ok(Action::Drag { from, to }) => shows(from) && shows(to),
        Ok(
            Action::Type { id, .. }
            | Action::Fill { id, .. }
            | Action::Focus(id)
            | Action::Press { id: Some(id), .. }
            | Action::Select { id, .. }
            | Action::SetChecked { id, .. },
        ) => has(id),
        other => other.is_ok(),
    }
}
