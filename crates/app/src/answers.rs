//! Scores saved answers, with no browser and no site.

use std::{collections::HashMap, path::Path};

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tiltyard_model::{CheckResult, Rules, Score, Task, Verdict};
use tiltyard_store::{Scoreboard, Scorecard, side_by_side};
use tiltyard_task::SavedAnswer;

use crate::{
    AppError, Catalog, Options,
    chains::grouped,
    scoring::{AT_ONCE, Explained, Scorer, require_support},
    settings::Settings,
};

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

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct AnswerResult {
    pub task: String,
    /// Under the rules that were asked for, or else the suite's own.
    #[serde(flatten)]
    pub result: Explained,
    /// The fair verdict beside an official one, or the reverse.
    pub other: Option<Explained>,
}

/// One result a line, in order, or none at all if any line is wrong. No judge is asked.
pub async fn score_answers(
    options: &Options,
    file: &Path,
    rules: Option<Rules>,
) -> Result<Vec<ScoredAnswer>, AppError> {
    let mut scored = Vec::new();
    let keep = |AnswerResult { task, result, .. }| {
        let Score { verdict, cause, checks, .. } = result.score;
        scored.push(ScoredAnswer { task, verdict, cause, checks });
        Ok(())
    };
    score_saved_answers(options, file, rules, &Scorer::default(), keep).await?;
    Ok(scored)
}

/// Reports each answer of a file or of a Verified output folder in order, or none if any is wrong.
pub async fn score_saved_answers(
    options: &Options,
    path: &Path,
    rules: Option<Rules>,
    scorer: &Scorer,
    mut report: impl FnMut(AnswerResult) -> Result<(), AppError>,
) -> Result<Scoreboard, AppError> {
    let catalog = catalog_for_scoring(options).await?;
    let wanted = rules.unwrap_or(catalog.rules);
    let mut answers = tiltyard_task::read_chosen_answers(path, &|id| catalog.task(id).is_ok())?;
    let tasks = tasks_of(&answers, &catalog)?;
    tasks.iter().try_for_each(|task| require_support(task, wanted))?;
    let fitted = answers.iter_mut().zip(&tasks).map(|(answer, task)| answer.fit(task));
    let fitted = fitted.collect::<Result<Vec<_>, _>>()?;

    let own = catalog.rules;
    grouped(&tasks, |task| &task.id).iter().for_each(|it| scorer.warn_of_unfit_errata(it[0], own));
    let scoring = fitted.iter().zip(&answers).map(|(task, answer)| async move {
        let mut scores = Vec::new();
        for rules in side_by_side(own) {
            scores.push(scorer.score(task, &answer.evidence, rules).await);
        }
        (task.id.clone(), scores)
    });
    let mut scoring = stream::iter(scoring).buffered(AT_ONCE);
    let mut cards = Vec::new();
    while let Some((task, mut scores)) = scoring.next().await {
        cards.push(Scorecard::new(scores.clone(), false, None));
        let at = scores.iter().position(|scored| scored.score.rules == wanted);
        let result = scores.remove(at.unwrap_or_default()).into();
        report(AnswerResult { task, result, other: scores.pop().map(Explained::from) })?;
    }
    Ok(Scoreboard::of(own, &cards))
}

/// Sites attached in the settings are left out, so that a score depends on its command alone.
pub(crate) async fn catalog_for_scoring(options: &Options) -> Result<Catalog, AppError> {
    let settings = Settings { sites: options.sites.clone(), ..Settings::default() };
    Catalog::read(options, &settings).await
}

fn tasks_of<'a>(answers: &[SavedAnswer], catalog: &'a Catalog) -> Result<Vec<&'a Task>, AppError> {
    let tasks: HashMap<&str, &Task> =
        catalog.tasks.iter().map(|task| (task.id.as_str(), &**task)).collect();
    let task_of = |answer: &SavedAnswer| tasks.get(answer.task_id.as_str()).copied();
    answers.iter().map(task_of).collect::<Option<_>>().ok_or_else(|| {
        let unknown = answers.iter().filter(|answer| task_of(answer).is_none());
        let lines =
            unknown.take(MAX_UNKNOWN_LISTED).map(|SavedAnswer { place, task_id, .. }| {
                let suite = &catalog.id.name;
                format!("{place}: `task_id`: there is no task `{task_id}` among those of `{suite}`")
            });
        let lines = Vec::from_iter(lines).join("\n");
        AppError::Input(format!("{lines}\n\nhint: name the answers' task file with `--tasks`"))
    })
}
