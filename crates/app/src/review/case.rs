//! An attempt as a reviewer sees it. Every field here is shown to someone who must not be able to
//! tell who made the attempt, so a stored type is never passed on whole.

use serde::Serialize;
use serde_json::{Map, Value};
use tiltyard_model::{
    AttemptEnd, AttemptId, Ending, JudgeIdentity, Judgement, Rules, Ruling, Scored, Source, Task,
    Verdict,
};
use tiltyard_score::Errata;
use tiltyard_store::{StoredVerdict, standing, standing_rulings};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{no_case, standing_verdicts};
use crate::{App, AppError};

/// Of a WebArena-Verified response. An agent may leave out what the form sends as null.
const OPTIONAL_FIELDS: [&str; 2] = ["retrieved_data", "error_details"];

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReviewCase {
    pub id: String,
    pub task: String,
    pub intent: String,
    /// All of it, with the reason why the task cannot be done if one was given.
    pub answer: String,
    /// The final address.
    pub url: Option<String>,
    pub checks: Vec<BlindCheck>,
    /// The reason of each correction to the task.
    pub errata: Vec<String>,
    pub has_screenshot: bool,
    /// Absent unless this reviewer has ruled.
    pub disclosed: Option<Disclosure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct BlindCheck {
    pub label: String,
    pub expected: String,
    pub actual: String,
    /// `actual` is the case's answer.
    pub reads_answer: bool,
}

/// What would have swayed the reviewer. It still says nothing of the actor.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Disclosure {
    pub own: Ruling,
    pub others: Vec<Ruling>,
    pub verdicts: Vec<DisclosedVerdict>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct DisclosedVerdict {
    pub rules: Rules,
    pub verdict: Verdict,
    pub judge: Option<JudgeIdentity>,
    pub judgements: Vec<Judgement>,
}

impl App {
    pub(super) async fn case_of(
        &self,
        case: &str,
        attempt: AttemptId,
        reviewer: &str,
    ) -> Result<ReviewCase, AppError> {
        let stored = self.store.attempt(attempt).await?.ok_or_else(|| no_case(case))?;
        let (task, end) = (stored.start.task, stored.end.ok_or_else(|| no_case(case))?);
        let verdicts = self.store.verdicts(attempt).await?;
        let Scored { score, basis } = corrected(&task, &end, &verdicts).await;
        let answer = plain_answer(&end);
        let checks = score.checks.into_iter().zip(&task.checks).map(|(result, check)| {
            let reads_answer = check.source == Source::Answer;
            let actual = if reads_answer { answer.clone() } else { result.actual };
            let alike = even_json(&result.expected).filter(|_| reads_answer);
            let expected = alike.unwrap_or(result.expected);
            BlindCheck { label: result.label, expected, actual, reads_answer }
        });
        Ok(ReviewCase {
            id: case.to_owned(),
            checks: checks.collect(),
            task: task.id,
            intent: task.intent,
            answer,
            url: end.evidence.url,
            errata: basis.errata,
            has_screenshot: self.store.blind_screenshot_step(attempt).await?.is_some(),
            disclosed: disclosure(&verdicts, &self.store.rulings(attempt).await?, reviewer),
        })
    }
}

/// The `fair` score where there can be one, since only those rules know the errata.
async fn corrected(task: &Task, end: &AttemptEnd, verdicts: &[StoredVerdict]) -> Scored {
    if let Some(fair) = standing(verdicts, Rules::Fair) {
        return fair.scored.clone();
    }
    let rules =
        tiltyard_score::supports(task, Rules::Fair).map_or(end.score.rules, |()| Rules::Fair);
    tiltyard_score::score_in_full(task, &end.evidence, rules, None, Errata::shipped()).await
}

/// The answer without the marks of how it was given: a person's form and an agent write JSON
/// differently, a reason comes beside `N/A` or after it, and only an agent hits these limits, where
/// WebArena's protocol puts a message in the answer's place.
fn plain_answer(AttemptEnd { ending, evidence, .. }: &AttemptEnd) -> String {
    if matches!(ending, Ending::StepLimit | Ending::RepeatLimit | Ending::ParseFailures) {
        return String::new();
    }
    let answer = evidence.answer.as_deref().unwrap_or_default().trim();
    let reason = evidence.reason.as_deref().map(str::trim);
    even_json(answer)
        .or_else(|| reason.map(|reason| format!("{answer}: {reason}")))
        .unwrap_or_else(|| answer.to_owned())
}

fn even_json(text: &str) -> Option<String> {
    let mut fields: Map<String, Value> = serde_json::from_str(text).ok()?;
    fields.retain(|name, value| !(value.is_null() && OPTIONAL_FIELDS.contains(&name.as_str())));
    fields.sort_keys();
    Some(format!("{:#}", Value::Object(fields)))
}

fn disclosure(
    verdicts: &[StoredVerdict],
    rulings: &[Ruling],
    reviewer: &str,
) -> Option<Disclosure> {
    let (mut own, others): (Vec<_>, _) =
        standing_rulings(rulings).into_iter().cloned().partition(|it| it.reviewer == reviewer);
    let verdicts = standing_verdicts(verdicts).map(|Scored { score, basis }| DisclosedVerdict {
        rules: score.rules,
        verdict: score.verdict,
        judge: basis.judge.clone(),
        judgements: basis.judgements.clone(),
    });
    Some(Disclosure { own: own.pop()?, others, verdicts: verdicts.collect() })
}
