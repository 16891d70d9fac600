//! Attempts made elsewhere, with all the evidence that was saved of them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use tiltyard_model::{Evidence, Reading, Source, Task, TraceEntry};

use crate::answers::{answer_line, as_written, read_entries};
use crate::fields::Field;
use crate::json::Entry;
use crate::verified::{self, OutputFolder, SiteUrls};
use crate::{Place, Problems};

/// A Verified task's first network check follows its response check.
const TRACE_POSITION: usize = 1;
const MOST_ORIGINS_NAMED: usize = 3;

/// What was saved of one attempt made elsewhere. Call [`Self::fit`] before scoring it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedAnswer {
    /// For messages: the file and line, or the folder.
    pub place: String,
    pub task_id: String,
    /// A Verified response is the answer, and its HAR is the trace.
    pub evidence: Evidence,
    /// A line can have an `answer` too, and only its task says which of the two is meant.
    response: Option<String>,
    has_only_response: bool,
    /// Where the sites were, if a `run_config.json` says.
    pub(crate) sites: SiteUrls,
}

/// Reads a file of answers, or one of WebArena-Verified's output folders. A task's folder that is
/// skipped or cannot be read is named in a warning, and the latter has no evidence.
pub fn read_saved_answers(path: &Path) -> Result<Vec<SavedAnswer>, Problems> {
    read_chosen_answers(path, &|_| true)
}

/// The same, but an output folder's other tasks are only named in a warning, so that a run of all
/// tasks can be scored on a subset. Every line of a file is read.
pub fn read_chosen_answers(
    path: &Path,
    is_chosen: &dyn Fn(&str) -> bool,
) -> Result<Vec<SavedAnswer>, Problems> {
    if !path.is_dir() {
        return read_entries(path, |root, entry| saved_line(path, root, entry));
    }
    let mut folder = OutputFolder::list(path)?;
    for note in folder.narrow(path, is_chosen)?.into_iter().chain(folder.skipped_note()) {
        tracing::warn!("{note}");
    }
    let answers = folder.tasks.iter().map(|task| {
        task.read().unwrap_or_else(|problems| {
            tracing::warn!("Task {} cannot be decided: {problems}", task.task_id);
            let mut saved = SavedAnswer::blank(task.path.display().to_string(), &task.task_id);
            saved.set_trace(Err(problems));
            saved
        })
    });
    Ok(answers.collect())
}

impl SavedAnswer {
    /// Makes `evidence` ready for the suite's `task`, and gives the task to score it on: the same
    /// one, with its sites where the attempt's `run_config.json` says that they were.
    pub fn fit<'a>(&mut self, task: &'a Task) -> Result<Cow<'a, Task>, Problems> {
        if verified::evaluators(task).next().is_none() {
            if self.has_only_response {
                let message = format!("task `{}` is not WebArena-Verified's", self.task_id);
                let hint =
                    "name the Verified task file with `--tasks`, or give the text as `answer`";
                return Err(Place::of_file(&self.place).problem(message).hint(hint).into());
            }
            self.evidence.readings.clear();
            return Ok(Cow::Borrowed(task));
        }
        self.evidence.answer = self.response.clone().or(self.evidence.answer.take());
        let task = verified::moved(task, &self.sites);
        if let Some(warning) = self.elsewhere(&task) {
            tracing::warn!("{warning}");
        }
        Ok(task)
    }

    /// Otherwise a run on sites at other addresses would fail its network checks with no clue why.
    fn elsewhere(&self, task: &Task) -> Option<String> {
        task.checks.iter().find(|check| check.source == Source::Network)?;
        let sites = &verified::evaluators(task).next()?.sites;
        let seen: BTreeSet<_> = self.evidence.trace()?.iter().map(|it| origin(&it.url)).collect();
        let due: Vec<_> = sites.iter().map(|(_, url)| origin(url)).collect();
        let is_due = |seen: &&str| due.iter().any(|due| due.eq_ignore_ascii_case(seen));
        (!seen.is_empty() && !seen.iter().any(is_due)).then(|| {
            let seen: Vec<_> = seen.into_iter().take(MOST_ORIGINS_NAMED).collect();
            format!(
                "{}: the trace has requests to {}, and none to {}. If the task's sites were \
                 elsewhere, say so with `--site {}=URL`",
                self.place,
                seen.join(", "),
                due.join(" or "),
                task.sites.first().map_or("NAME", String::as_str)
            )
        })
    }

    pub(crate) fn blank(place: String, task_id: &str) -> Self {
        Self {
            place,
            task_id: task_id.to_owned(),
            evidence: Evidence::default(),
            response: None,
            has_only_response: false,
            sites: SiteUrls::new(),
        }
    }

    pub(crate) fn respond(&mut self, response: String) {
        self.has_only_response = self.evidence.answer.is_none();
        self.evidence.answer.get_or_insert_with(|| response.clone());
        self.response = Some(response);
    }

    pub(crate) fn set_trace(&mut self, trace: Result<Vec<TraceEntry>, Problems>) {
        let failed =
            |problems: Problems| Reading::Failed(problems.to_string().replace("\n  ", "; "));
        self.evidence.readings.insert(TRACE_POSITION, trace.map_or_else(failed, Reading::Trace));
    }
}

fn origin(url: &str) -> &str {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    url[host..].find(['/', '?', '#']).map_or(url, |path| &url[..host + path])
}

fn saved_line(file: &Path, root: &Field, entry: &Entry) -> Option<SavedAnswer> {
    let table = root.table()?;
    let line = answer_line(&table, entry)?;
    let is_classic = ["answer", "url"].iter().any(|key| entry.value.get(key).is_some());
    let mut saved =
        SavedAnswer::blank(format!("{}, line {}", file.display(), line.line), &line.task_id);
    saved.evidence = Evidence { answer: line.answer, url: line.url, ..Evidence::default() };

    match table.get("response").map(|response| response.value) {
        Some(Value::String(text)) => saved.respond(text.clone()),
        Some(_) => saved.respond(as_written(entry, "response")?),
        None if !is_classic => table.refuse_misspelling_of("response"),
        None => {}
    }
    let Some(har) = table.get("har") else {
        // Otherwise its network checks would be undecided for no visible reason.
        let is_meant =
            |key: &str| key != "har" && key.to_lowercase().split('_').any(|it| it == "har");
        let meant = table.entries().find(|(key, _)| saved.has_only_response && is_meant(key));
        if let Some((key, field)) =
            meant.filter(|(_, field)| field.value.is_string() || field.value.is_object())
        {
            return field.note(
                field.place().problem("is not read").hint(format!("rename `{key}` to `har`")),
            );
        }
        return Some(saved);
    };
    let trace = match har.value {
        Value::String(path) => verified::read_trace(&file.with_file_name("").join(path)),
        inline => {
            verified::read_inline_trace(inline).map_err(|why| Place::default().problem(why).into())
        }
    };
    match trace {
        // A classic task reads no trace, so a line that may be for one is not refused over it.
        Err(problems) if !is_classic || saved.has_only_response => {
            har.refuse::<()>(problems.to_string());
        }
        trace => saved.set_trace(trace),
    }
    Some(saved)
}
