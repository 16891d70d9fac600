//! Scoring beyond an attempt's first verdict: with a judge, with errata, and under other rules.

mod assessor;
mod case;
mod explain;
mod recorded;
mod rescore;

use std::{path::Path, sync::Arc};

pub(crate) use assessor::FairVerdicts;
pub(crate) use case::Case;
pub(crate) use explain::why_it_differs;
pub use explain::{Explained, Poll};
pub use rescore::{Rescored, RescoredAttempt, Rescoring, rescore_run};
use tiltyard_model::{Evidence, Judge, Rules, Run, RunId, Scored, Task, Verdict};
use tiltyard_score::Errata;
pub use tiltyard_store::{AcrossPrompts, Rate, ReviewedScore, RulesScore, Scoreboard};
use tiltyard_store::{AttemptSummary, HistoryFilter, Store};
use tiltyard_task::reading::TextFile;

use self::recorded::{Recorded, Watched};
use crate::{
    AppError,
    judging::{JudgeOptions, open_judge},
};

/// How many answers are scored, and so may wait for the judge, at once.
pub(crate) const AT_ONCE: usize = 8;

/// The judge and the errata in force. The default has no judge, and the shipped errata.
#[derive(Clone, Default)]
pub struct Scorer {
    judge: Option<Arc<dyn Judge>>,
    /// The text of the user's file, and all entries with it.
    own_errata: Option<Arc<(String, Errata)>>,
}

/// A stored attempt's score once more.
pub(crate) struct Again {
    pub scored: Scored,
    /// Why an earlier verdict stands, though it could not be reached again.
    pub kept: Option<String>,
}

impl Scorer {
    pub fn open(
        data: &Path,
        judge: &JudgeOptions,
        errata: Option<&Path>,
    ) -> Result<Self, AppError> {
        Ok(Self { judge: open_judge(data, judge)?, ..Self::without_judge(errata)? })
    }

    pub fn without_judge(errata: Option<&Path>) -> Result<Self, AppError> {
        let Some(TextFile { name, text, .. }) = errata.map(TextFile::read).transpose()? else {
            return Ok(Self::default());
        };
        Self::with_errata(text).map_err(|cause| AppError::Input(format!("{name}: {cause}")))
    }

    pub(crate) fn with_errata(toml: String) -> Result<Self, String> {
        let errata = Errata::shipped_and(&toml)?;
        Ok(Self { judge: None, own_errata: Some(Arc::new((toml, errata))) })
    }

    pub(crate) fn errata(&self) -> &Errata {
        self.own_errata.as_ref().map_or_else(|| Errata::shipped(), |own| &own.1)
    }

    pub(crate) fn has_judge(&self) -> bool {
        self.judge.is_some()
    }

    pub(crate) fn own_errata(&self) -> Option<&str> {
        self.own_errata.as_ref().map(|own| own.0.as_str())
    }

    /// A user's entry that names a task and does not fit it would otherwise do nothing in silence.
    pub(crate) fn warn_of_unfit_errata(&self, task: &Task, suite: Rules) {
        let Some((_, errata)) = self.own_errata.as_deref() else { return };
        let (applied, id) = (errata.applied_to(task), &task.id);
        for erratum in errata.entries().iter().skip(Errata::shipped().entries().len()) {
            if erratum.suite == suite && erratum.tasks.contains(id) && !applied.contains(&erratum) {
                let reason = &erratum.reason;
                tracing::warn!(
                    "the erratum {reason:?} is not applied: its `intent`, `change` or `drop` does not fit task {id}"
                );
            }
        }
    }

    pub(crate) async fn score(&self, task: &Task, evidence: &Evidence, rules: Rules) -> Scored {
        self.score_with(self.judge.as_deref(), task, evidence, rules).await
    }

    /// With no judge, the votes that `standing` rests on are used again.
    pub(crate) async fn score_again(
        &self,
        task: &Task,
        case: &Case,
        rules: Rules,
        standing: Option<&Scored>,
    ) -> Again {
        let judged = standing.filter(|scored| !scored.basis.judgements.is_empty());
        let recorded = judged.map(|scored| Recorded(&scored.basis));
        let judge = self.judge.as_deref().or(recorded.as_ref().map(|it| it as &dyn Judge));
        let judge = judge.map(Watched::new);
        let asked = judge.as_ref().map(|judge| judge as &dyn Judge);
        let again = case.settle(self.score_with(asked, task, &case.evidence, rules).await);
        match (judged, judge.and_then(Watched::failure)) {
            (Some(judged), Some(cause)) if again.scored.score.verdict == Verdict::Undecided => {
                Again { scored: judged.clone(), kept: Some(format!("It was judged, and {cause}.")) }
            }
            _ => again,
        }
    }

    /// What the evidence gives, with the votes that `stated` rests on for a judge.
    pub(crate) async fn replay(&self, task: &Task, case: &Case, stated: &Scored) -> Again {
        let recorded = Recorded(&stated.basis);
        let judge = (!stated.basis.judgements.is_empty()).then_some(&recorded as &dyn Judge);
        case.settle(self.score_with(judge, task, &case.evidence, stated.score.rules).await)
    }

    /// The judge is asked only if the rules alone cannot decide.
    async fn score_with(
        &self,
        judge: Option<&dyn Judge>,
        task: &Task,
        evidence: &Evidence,
        rules: Rules,
    ) -> Scored {
        let score =
            |judge| tiltyard_score::score_in_full(task, evidence, rules, judge, self.errata());
        let alone = score(None).await;
        if judge.is_some() && alone.score.verdict == Verdict::Undecided {
            return score(judge).await;
        }
        alone
    }
}

/// The run whose id begins with `prefix`. It makes no data folder where there is none.
pub async fn find_run(data: &Path, prefix: &str) -> Result<(Store, Run), AppError> {
    let wrong = |what: String| {
        AppError::Input(format!(
            "{what}\n\nhint: `tiltyard report` lists the runs of a data folder"
        ))
    };
    let absent = || wrong(format!("there is no run `{prefix}` in {}", data.display()));
    let wanted = prefix.trim().to_lowercase();
    if wanted.is_empty() || !Store::exists(data) {
        return Err(absent());
    }
    let store = Store::open(data)?;
    let mut runs = store.runs().await?;
    runs.retain(|run| run.id.to_string().starts_with(&wanted));
    if let [first, second, ..] = &runs[..] {
        let (count, first, second) = (runs.len(), first.id, second.id);
        let both = format!("{count} runs begin with `{prefix}`, such as {first} and {second}");
        return Err(wrong(format!("{both}; give more of the id")));
    }
    Ok((store, runs.pop().ok_or_else(absent)?))
}

/// Counted or not, oldest first.
pub(crate) async fn attempts_of(
    store: &Store,
    run: RunId,
) -> Result<Vec<AttemptSummary>, AppError> {
    let filter = HistoryFilter { run: Some(run), limit: u32::MAX, ..HistoryFilter::default() };
    Ok(store.history(&filter).await?.into_iter().rev().collect())
}

pub(crate) fn require_support(task: &Task, rules: Rules) -> Result<(), AppError> {
    tiltyard_score::supports(task, rules).map_err(|error| AppError::Input(error.to_string()))
}
