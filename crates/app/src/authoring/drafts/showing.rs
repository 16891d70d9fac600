//! Puts together what the pages show of a draft.

use serde_json::Value;
use tiltyard_draft::Document;
use tiltyard_task::Problem;

use super::{DraftProblem, DraftSeverity, DraftSummary, DraftView, store::Kept};
use crate::App;

impl App {
    /// The change that it follows is stored, so whatever goes wrong here is one of its problems.
    pub(super) async fn view_of(&self, Kept { id, record, standing }: Kept) -> DraftView {
        let reading = self.reading_on(&record, record.seed).await;
        let mut problems = Vec::new();
        match &reading {
            Ok(reading) => {
                let errors = reading.errors.iter().map(|it| (DraftSeverity::Error, it));
                let warnings = reading.warnings.iter().map(|it| (DraftSeverity::Warning, it));
                problems.extend(errors.chain(warnings).map(DraftProblem::of));
            }
            Err(error) => problems.push(DraftProblem::plain(DraftSeverity::Error, error)),
        }
        problems
            .extend(standing.obstacle.map(|it| DraftProblem::plain(DraftSeverity::Warning, it)));
        let reading = reading.ok();
        let (number, tried) = reading.as_ref().and_then(|it| it.tried(&record).ok()).unzip();
        DraftView {
            id,
            revision: record.revision,
            is_name_suggested: !record.is_named,
            path: standing.path.display().to_string(),
            saving: standing.saving,
            file_toml: standing.file_text,
            backup: record.backup.map(|path| path.display().to_string()),
            template: template_of(&record.text),
            problems,
            seed: record.seed.to_string(),
            instance: number.flatten().unwrap_or(record.instance),
            instances: reading.map_or(0, |it| it.instances.as_ref().map_or(0, Vec::len)),
            intent: tried.map(|it| it.task.intent.clone()).filter(|intent| !intent.is_empty()),
            can_undo: !record.undo.is_empty(),
            can_redo: !record.redo.is_empty(),
            pinned: record.pinned,
            name: record.name,
            toml: record.text,
        }
    }
}

impl DraftSummary {
    pub(super) fn of(Kept { id, record, standing }: &Kept) -> Self {
        let template = template_of(&record.text);
        let task = template["task"].get(0).unwrap_or(&template);
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Self {
            id: id.clone(),
            name: record.name.clone(),
            intent: text(&task["intent"]).unwrap_or_default(),
            sites: task["sites"].as_array().into_iter().flatten().filter_map(text).collect(),
            kind: text(&task["kind"]),
            path: standing.path.display().to_string(),
            saving: standing.saving,
            edited_at_ms: record.edited_at_ms,
        }
    }
}

impl DraftProblem {
    fn of((severity, problem): (DraftSeverity, &Problem)) -> Self {
        let Problem { place, message, hint } = problem.clone();
        Self { severity, line: place.line, field: place.field, message, hint }
    }

    fn plain(severity: DraftSeverity, message: impl ToString) -> Self {
        Self { severity, line: None, field: None, message: message.to_string(), hint: None }
    }
}

pub(super) fn template_of(text: &str) -> Value {
    Document::parse(text).map_or(Value::Null, |document| document.json().clone())
}
