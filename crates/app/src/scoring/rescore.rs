//! Scores a run's saved evidence again, with no browser, site or task file.

use std::{collections::HashSet, path::Path};

use futures_util::{StreamExt, stream};
use serde::Serialize;
use tiltyard_model::{AttemptId, Rules, Run, RunId, Scored, Verdict};
use tiltyard_store::{Scoreboard, Scorecard, Store, VerdictSource, side_by_side, spoils, standing};

use super::{
    AT_ONCE, Again, Case, Explained, Scorer, attempts_of, explain::why_it_differs, find_run,
    require_support,
};
use crate::AppError;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RescoredAttempt {
    pub run: RunId,
    pub attempt: AttemptId,
    pub task: String,
    /// Under the rules that were asked for, or else the run's own.
    #[serde(flatten)]
    pub result: Rescored,
    /// The fair verdict beside an official one, or the reverse.
    pub other: Option<Rescored>,
    /// Why the fair verdict is not the official one.
    pub difference: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Rescored {
    #[serde(flatten)]
    pub now: Explained,
    /// The verdict that stood under the same rules, if they had scored it.
    pub before: Option<Verdict>,
    /// Whether there was one, and it was another.
    pub changed: bool,
    pub why: Option<String>,
    /// Why the earlier verdict stands, though it could not be reached again.
    pub kept: Option<String>,
}

#[non_exhaustive]
pub struct Rescoring {
    pub run: Run,
    /// With the new verdicts, stored or not.
    pub board: Scoreboard,
    /// Left out of `board`.
    pub assisted: usize,
}

/// Reports the attempt that counts for each slot, oldest first. Without `rules` it scores by the
/// run's own and by `fair`. A verdict is stored only if it says something new.
pub async fn rescore_run(
    data: &Path,
    run: &str,
    rules: Option<Rules>,
    scorer: &Scorer,
    dry_run: bool,
    mut report: impl FnMut(RescoredAttempt) -> Result<(), AppError>,
) -> Result<Rescoring, AppError> {
    let (store, run) = find_run(data, run).await?;
    let results = store.results(Some(run.id)).await?;
    let job = Job { store: &store, scorer, run: run.id, rules, dry_run };
    // One that lost its slot to another may come to count, and a submission holds it too.
    let counted: HashSet<_> = results.iter().map(|result| result.id).collect();
    for attempt in attempts_of(&store, run.id).await? {
        if attempt.ending.is_some_and(|it| !spoils(it)) && !counted.contains(&attempt.id) {
            job.rescore(attempt.id).await?;
        }
    }
    let rescored = stream::iter(&results).map(|it| job.rescore(it.id)).buffered(AT_ONCE);
    let (mut rescored, mut cards) = (rescored.zip(stream::iter(&results)), Vec::new());
    while let Some((done, counted)) = rescored.next().await {
        let (line, scores) = done?;
        if counted.is_in_the_rate() {
            cards.push(Scorecard::new(scores, counted.card.spoiled, counted.card.ruled));
        }
        report(line)?;
    }
    let board = results.first().map(|it| Scoreboard::of(it.rules, &cards)).unwrap_or_default();
    Ok(Rescoring { run, board, assisted: results.len() - cards.len() })
}

struct Job<'a> {
    store: &'a Store,
    scorer: &'a Scorer,
    run: RunId,
    rules: Option<Rules>,
    dry_run: bool,
}

impl Job<'_> {
    /// Also gives the verdicts that stand now.
    async fn rescore(&self, id: AttemptId) -> Result<(RescoredAttempt, Vec<Scored>), AppError> {
        let gone = || AppError::Conflict(format!("attempt {id} was deleted meanwhile; try again"));
        let (stored, verdicts, case) = Case::load(self.store, id).await?.ok_or_else(gone)?;
        let own = case.first_score.rules;
        let (task, wanted) = (&stored.start.task, self.rules.unwrap_or(own));
        require_support(task, wanted)?;
        self.scorer.warn_of_unfit_errata(task, own);
        let (mut scores, mut results) = (Vec::new(), Vec::new());
        for rules in side_by_side(own) {
            let before = standing(&verdicts, rules).map(|verdict| &verdict.scored);
            let again = match before {
                _ if self.rules.is_none_or(|only| only == rules) => {
                    self.scorer.score_again(task, &case, rules, before).await
                }
                Some(before) => Again { scored: before.clone(), kept: None },
                None => continue,
            };
            if !self.dry_run && !spoils(case.ending) && before != Some(&again.scored) {
                self.store.add_verdict(id, VerdictSource::Rescoring, &again.scored).await?;
            }
            scores.push(again.scored.clone());
            results.push(Rescored::of(before, again));
        }
        let difference = match &scores[..] {
            [own, fair] if own.score.verdict != fair.score.verdict => {
                Some(why_it_differs(own, fair))
            }
            _ => None,
        };
        let at = results.iter().position(|result| result.now.score.rules == wanted);
        let (result, other) = (results.remove(at.unwrap_or_default()), results.pop());
        let task = task.id.clone();
        let line = RescoredAttempt { run: self.run, attempt: id, task, result, other, difference };
        Ok((line, scores))
    }
}

impl Rescored {
    fn of(before: Option<&Scored>, Again { scored, kept }: Again) -> Self {
        let other = before.filter(|before| before.score.verdict != scored.score.verdict);
        Self {
            before: before.map(|before| before.score.verdict),
            changed: other.is_some(),
            why: other.map(|before| why_it_differs(before, &scored)),
            now: scored.into(),
            kept,
        }
    }
}
