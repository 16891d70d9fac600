//! Finds the tasks that an answer passes which takes no work. It needs no browser.

mod guesses;

use std::collections::BTreeMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Serialize;
use serde_json::Map;
use tiltyard_model::{Evidence, Reading, Rules, Source, Task, Verdict, WorldQuery};
use tiltyard_score::Errata;
use tiltyard_store::side_by_side;

pub use self::guesses::Trivial;
use self::guesses::{guesses, visits_to_start};
use crate::{
    AppError, Catalog, Options,
    answers::catalog_for_scoring,
    scoring::{AT_ONCE, Scorer, require_support},
};

/// A task that trivial answers pass under one rules.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub id: String,
    pub rules: Rules,
    pub intent: String,
    /// The worst of its answers' causes.
    pub cause: Cause,
    pub answers: Vec<Passing>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Passing {
    pub answer: Trivial,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The answer is right, and merely one that a guesser would try.
    CommonAnswer,
    /// The checks pass what does not do the task.
    LooseCheck,
}

/// Each task is in at most one of the four counts.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AuditTotals {
    pub rules: Rules,
    pub tasks: usize,
    pub loose: usize,
    pub common: usize,
    /// No trivial answer passes, but one might once the site's pages or data are read.
    pub need_browser: usize,
    /// No trivial answer passes, but the rules leave one to a judge or a reviewer.
    pub undecided: usize,
    /// How many tasks each answer passes.
    pub passed_by: BTreeMap<Trivial, usize>,
}

/// Reports each finding, rules by rules. Without `rules` those are the suite's own and `fair`.
/// No judge is asked.
pub async fn audit(
    options: &Options,
    rules: Option<Rules>,
    scorer: &Scorer,
    mut report: impl FnMut(Finding) -> Result<(), AppError>,
) -> Result<Vec<AuditTotals>, AppError> {
    let catalog = catalog_for_scoring(options).await?;
    let all_rules = rules.map_or_else(|| side_by_side(catalog.rules), |rules| vec![rules]);
    let untouched = untouched_evidence(&catalog).await?;
    let mut all = Vec::new();
    for rules in all_rules {
        catalog.tasks.iter().try_for_each(|task| require_support(task, rules))?;
        let mut totals = AuditTotals::new(rules, catalog.tasks.len());
        let tries = catalog.tasks.iter().zip(&untouched).map(|(task, evidence)| {
            let (task, evidence, scorer) = (task.clone(), evidence.clone(), scorer.clone());
            tokio::spawn(async move { try_guesses(&task, &evidence, rules, scorer.errata()).await })
        });
        let tried = stream::iter(tries).buffered(AT_ONCE).try_collect::<Vec<_>>().await;
        let tried = tried.map_err(|error| AppError::Failed(format!("the audit broke: {error}")))?;
        for ((task, evidence), (answers, is_open)) in
            catalog.tasks.iter().zip(&untouched).zip(tried)
        {
            let Some(cause) = answers.iter().map(|passing| passing.cause).max() else {
                let lacks_reading = lacks_reading(task, evidence);
                totals.need_browser += usize::from(is_open && lacks_reading);
                totals.undecided += usize::from(is_open && !lacks_reading);
                continue;
            };
            totals.add(cause, &answers);
            let (id, intent) = (task.id.clone(), task.intent.clone());
            report(Finding { id, rules, intent, cause, answers })?;
        }
        all.push(totals);
    }
    Ok(all)
}

impl AuditTotals {
    fn new(rules: Rules, tasks: usize) -> Self {
        let (loose, common, need_browser, undecided, passed_by) = Default::default();
        Self { rules, tasks, loose, common, need_browser, undecided, passed_by }
    }

    fn add(&mut self, cause: Cause, answers: &[Passing]) {
        match cause {
            Cause::CommonAnswer => self.common += 1,
            Cause::LooseCheck => self.loose += 1,
        }
        answers.iter().for_each(|passing| *self.passed_by.entry(passing.answer).or_default() += 1);
    }
}

/// The guesses that pass, and whether any is left undecided.
async fn try_guesses(
    task: &Task,
    untouched: &Evidence,
    rules: Rules,
    errata: &Errata,
) -> (Vec<Passing>, bool) {
    let (mut passing, mut is_open) = (Vec::<Passing>::new(), false);
    for (answer, text) in guesses(task) {
        let evidence = Evidence { answer: Some(text), ..untouched.clone() };
        match verdict(task, &evidence, rules, errata).await {
            Verdict::Fail => continue,
            Verdict::Undecided => {
                is_open = true;
                continue;
            }
            Verdict::Pass => {}
        }
        // Typed comparison with the same reference tells a right answer from a lucky match.
        let no_errata = Errata::default();
        let is_right = answer.can_be_right()
            && (rules == Rules::Fair
                || verdict(task, &evidence, Rules::Fair, &no_errata).await != Verdict::Fail)
            && !(answer == Trivial::No && passing.iter().any(|it| it.answer == Trivial::Yes));
        let cause = if is_right { Cause::CommonAnswer } else { Cause::LooseCheck };
        passing.push(Passing { answer, cause });
        // Where no answer is needed, it says nothing that others pass too.
        if matches!(answer, Trivial::Nothing | Trivial::StartPage) {
            break;
        }
    }
    (passing, is_open)
}

async fn verdict(task: &Task, evidence: &Evidence, rules: Rules, errata: &Errata) -> Verdict {
    tiltyard_score::score_in_full(task, evidence, rules, None, errata).await.score.verdict
}

/// For each task, what an actor leaves who opens the start page and does nothing. Queries on the
/// built-in sites are read from the fresh world, but not for a task that goes on in another's.
pub(crate) async fn untouched_evidence(catalog: &Catalog) -> Result<Vec<Evidence>, AppError> {
    let mut checks = catalog.tasks.iter().flat_map(|task| &task.checks);
    let world = match checks.any(|check| matches!(check.source, Source::Query { .. })) {
        true => Some(catalog.sites.world(catalog.id.seed.unwrap_or_default()).await?.copy()?),
        false => None,
    };
    let evidence = catalog.tasks.iter().map(|task| {
        let fresh = world.as_ref().filter(|_| catalog.rubric(&task.id).follows.is_empty());
        let readings = task.checks.iter().enumerate().filter_map(|(at, check)| {
            let reading = match &check.source {
                Source::Query { sql, .. } => Reading::Rows(fresh?.query(sql, &Map::new()).ok()?),
                Source::Network => Reading::Trace(visits_to_start(task)),
                _ => return None,
            };
            Some((at, reading))
        });
        let url = task.start_urls.first().cloned();
        Evidence { url, readings: readings.collect(), ..Evidence::default() }
    });
    Ok(evidence.collect())
}

fn lacks_reading(task: &Task, evidence: &Evidence) -> bool {
    task.checks.iter().enumerate().any(|(at, check)| {
        !matches!(check.source, Source::Answer | Source::Url)
            && !evidence.readings.contains_key(&at)
    })
}
