//! Scores saved answers, with no browser and no site.

use std::{collections::HashMap, path::Path};

use serde::Serialize;
use tiltyard_model::{CheckResult, Evidence, Rules, Verdict};

use crate::{AppError, Catalog, Options, settings::Settings};

/// More would bury the first ones.
const MAX_UNKNOWN_LISTED: usize = 10;

#[derive(Debug, Serialize)]
pub struct ScoredAnswer {
    pub task: String,
    pub verdict: Verdict,
    /// Why it is undecided.
    pub cause: Option<String>,
    pub checks: Vec<CheckResult>,
}

/// One result a line, in order, or none at all if any line is wrong.
pub async fn score_answers(
    options: &Options,
    file: &Path,
    rules: Option<Rules>,
) -> Result<Vec<ScoredAnswer>, AppError> {
    // Sites attached in the settings are left out, so that a score depends on its command alone.
    let settings = Settings { sites: options.sites.clone(), ..Settings::default() };
    let catalog = Catalog::read(options, &settings).await?;
    let rules = rules.unwrap_or(catalog.rules);
    let tasks: HashMap<&str, _> =
        catalog.tasks.iter().map(|task| (task.id.as_str(), task)).collect();
    let lines = tiltyard_task::read_answers(file)?;

    let unknown = lines.iter().filter(|line| !tasks.contains_key(line.task_id.as_str()));
    let unknown: Vec<String> = unknown
        .take(MAX_UNKNOWN_LISTED)
        .map(|line| {
            let (file, suite) = (file.display(), &catalog.id.name);
            format!(
                "{file}, line {}: `task_id`: there is no task `{}` among those of `{suite}`",
                line.line, line.task_id
            )
        })
        .collect();
    if !unknown.is_empty() {
        return Err(AppError::Input(format!(
            "{}\n\nhint: name the answers' task file with `--tasks`",
            unknown.join("\n")
        )));
    }

    let mut scored = Vec::with_capacity(lines.len());
    for line in lines {
        let task = tasks[line.task_id.as_str()];
        tiltyard_score::supports(task, rules)
            .map_err(|error| AppError::Input(error.to_string()))?;
        let evidence = Evidence { answer: line.answer, url: line.url, ..Evidence::default() };
        let score = tiltyard_score::score(task, &evidence, rules, None).await;
        scored.push(ScoredAnswer {
            task: line.task_id,
            verdict: score.verdict,
            cause: score.cause,
            checks: score.checks,
        });
    }
    Ok(scored)
}
