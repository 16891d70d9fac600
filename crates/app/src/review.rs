//! Review: people rule on attempts that the rules and the judge leave in doubt.

mod agreement;
mod case;

use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Rules, Ruling, Scored, Verdict};
pub use tiltyard_store::{ReviewFilter, ReviewQueue, ReviewReason, ReviewSuite};
use tiltyard_store::{StoredVerdict, ruled, standing, standing_rulings};
use ts_rs::TS;
use utoipa::ToSchema;

pub use self::{agreement::*, case::*};
use crate::{App, AppError, history::no_attempt, settings::check_name};

const MAX_NOTE_CHARS: usize = 2000;

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RulingRequest {
    /// By default, the person in the settings.
    pub reviewer: Option<String>,
    /// `undecided` takes back the reviewer's earlier ruling.
    pub verdict: Verdict,
    pub note: Option<String>,
}

/// All that has been said of an attempt. Both lists are oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct VerdictRecord {
    /// Under each set of rules, the latest stands.
    pub verdicts: Vec<StoredVerdict>,
    pub rulings: Vec<Ruling>,
    /// What the reviewers make of it: `undecided` if they differ.
    pub ruled: Option<Verdict>,
    /// It has ended, and not by a fault or an interruption.
    pub can_rule: bool,
}

impl App {
    /// The name as it is stored, or else that of the person in the settings.
    pub fn reviewer(&self, name: Option<&str>) -> Result<String, AppError> {
        let wrong = |problem| AppError::Input(format!("`reviewer`: {problem}"));
        name.map_or_else(|| Ok(self.person().name), |name| check_name(name).map_err(wrong))
    }

    pub async fn review_queue(&self, filter: &ReviewFilter) -> Result<ReviewQueue, AppError> {
        Ok(self.store.review_queue(filter).await?)
    }

    pub async fn review_case(
        &self,
        case: &str,
        reviewer: Option<&str>,
    ) -> Result<ReviewCase, AppError> {
        let reviewer = self.reviewer(reviewer)?;
        self.case_of(case, self.open_case(case).await?, &reviewer).await
    }

    /// PNG.
    pub async fn case_screenshot(&self, case: &str) -> Result<Vec<u8>, AppError> {
        let attempt = self.open_case(case).await?;
        let none = || AppError::NotFound(format!("case {case} has no screenshot to show"));
        let step = self.store.blind_screenshot_step(attempt).await?.ok_or_else(none)?;
        self.store.screenshot(attempt, step).await?.ok_or_else(none)
    }

    pub async fn rule_on_case(&self, case: &str, ruling: RulingRequest) -> Result<(), AppError> {
        let ruling = self.checked(ruling)?;
        let attempt = self.open_case(case).await?;
        // A case shows its verdicts to a reviewer who has a ruling on it.
        let earlier = self.store.rulings(attempt).await?;
        let blind = standing_rulings(&earlier).iter().all(|it| it.reviewer != ruling.reviewer);
        Ok(self.store.add_ruling(attempt, &Ruling { blind, ..ruling }).await?)
    }

    pub async fn rule_on_attempt(
        &self,
        id: AttemptId,
        ruling: RulingRequest,
    ) -> Result<VerdictRecord, AppError> {
        let ruling = self.checked(ruling)?;
        if !self.verdict_record(id).await?.can_rule {
            return Err(AppError::Conflict(format!(
                "attempt {id} has no evidence to rule on: it is running, or a fault or an \
                 interruption ended it"
            )));
        }
        self.store.add_ruling(id, &ruling).await?;
        self.verdict_record(id).await
    }

    pub async fn verdict_record(&self, id: AttemptId) -> Result<VerdictRecord, AppError> {
        self.refuse_while_measuring(Some(id))?;
        let can_rule = self.store.has_evidence(id).await?.ok_or_else(|| no_attempt(id))?;
        let (verdicts, rulings) = (self.store.verdicts(id).await?, self.store.rulings(id).await?);
        Ok(VerdictRecord { ruled: ruled(&rulings), verdicts, rulings, can_rule })
    }

    /// On the suite with this hash, or on all.
    pub async fn agreement(&self, suite: Option<&str>) -> Result<AgreementReport, AppError> {
        let mut report = AgreementReport::default();
        for id in self.store.reviewed_attempts(suite).await? {
            report.add(&self.store.verdicts(id).await?, &self.store.rulings(id).await?);
        }
        Ok(report)
    }

    async fn open_case(&self, case: &str) -> Result<AttemptId, AppError> {
        self.refuse_while_measuring(None)?;
        let attempt = self.store.attempt_of_case(case).await?.ok_or_else(|| no_case(case))?;
        let has_evidence = self.store.has_evidence(attempt).await? == Some(true);
        has_evidence.then_some(attempt).ok_or_else(|| no_case(case))
    }

    fn checked(&self, request: RulingRequest) -> Result<Ruling, AppError> {
        let note = request.note.as_deref().map(str::trim).filter(|note| !note.is_empty());
        if note.is_some_and(|note| note.chars().count() > MAX_NOTE_CHARS) {
            let limit = format!("a note can have at most {MAX_NOTE_CHARS} characters: shorten it");
            return Err(AppError::Input(limit));
        }
        Ok(Ruling {
            reviewer: self.reviewer(request.reviewer.as_deref())?,
            verdict: request.verdict,
            note: note.map(str::to_owned),
            given_at_ms: jiff::Timestamp::now().as_millisecond(),
            blind: false,
        })
    }
}

/// The official one first.
fn standing_verdicts(verdicts: &[StoredVerdict]) -> impl Iterator<Item = &Scored> {
    let all = [Rules::Webarena, Rules::Verified, Rules::Fair].into_iter();
    all.filter_map(|rules| standing(verdicts, rules)).map(|verdict| &verdict.scored)
}

fn no_case(case: &str) -> AppError {
    AppError::NotFound(format!("there is no case {case}; its attempt may have been deleted"))
}
