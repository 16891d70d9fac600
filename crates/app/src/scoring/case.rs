//! An ended attempt as later scoring sees it. The engine weighs more than the evidence when it
//! gives the first verdict, and a later verdict must respect the same.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard_browser::BrowserError;
use tiltyard_model::{
    AttemptEnd, AttemptId, Basis, Ending, Evidence, Exchange, ExchangeOutcome, Helper,
    PASSWORD_MASK, PageChoice, Reading, Score, Scored, Source, Task, Verdict,
};
use tiltyard_store::{Store, StoredAttempt, StoredVerdict, spoils};

use super::Again;
use crate::AppError;

/// How the engine's notes on a lost form and on an error page begin. Stored attempts hold these, so
/// they are as fixed as the format.
const WRITE_LOST: &str = "the login had expired";
const ERROR_PAGE: &str = "The last page answered";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Case {
    pub ending: Ending,
    pub evidence: Evidence,
    /// As given when it ended.
    pub first_score: Score,
    /// Why a failure that only later scoring finds may not be the actor's.
    pub excuse: Option<String>,
    /// Why a pass that only later scoring finds would prove nothing.
    pub doubt: Option<String>,
}

impl Case {
    /// The attempt, its verdicts from the oldest, and its case. Absent unless it has ended.
    pub async fn load(
        store: &Store,
        id: AttemptId,
    ) -> Result<Option<(StoredAttempt, Vec<StoredVerdict>, Self)>, AppError> {
        let Some(stored) = store.attempt(id).await? else { return Ok(None) };
        let verdicts = store.verdicts(id).await?;
        let (Some(end), Some(first)) = (&stored.end, verdicts.first()) else { return Ok(None) };
        let first_score = first.scored.score.clone();
        let excuse = match first_score.verdict {
            // The engine has looked for an excuse, and found none.
            Verdict::Fail => None,
            _ if spoils(end.ending) => None,
            verdict => excuse(store, &stored, verdict).await?,
        };
        let doubt = doubt(&stored.start.task, end);
        let (ending, evidence) = (end.ending, end.evidence.clone());
        Ok(Some((stored, verdicts, Self { ending, evidence, first_score, excuse, doubt })))
    }

    /// What stands of a score on the evidence alone.
    pub fn settle(&self, mut scored: Scored) -> Again {
        let (first, score) = (&self.first_score, &mut scored.score);
        let is_own = score.rules == first.rules;
        let as_first = || Scored { score: first.clone(), basis: Basis::default() };
        if spoils(self.ending) && is_own && first.verdict == Verdict::Undecided {
            return Again { scored: as_first(), kept: None };
        }
        let differs = score.verdict != first.verdict;
        let masked = (differs && self.was_masked_after_scoring())
            .then(|| "A typed password is masked in the saved evidence.".to_owned());
        let was_decided = first.verdict != Verdict::Undecided && !spoils(self.ending);
        if is_own && was_decided && masked.is_some() {
            return Again { scored: as_first(), kept: masked };
        }
        let cause = match score.verdict {
            _ if spoils(self.ending) => first.cause.clone().or_else(|| Some("A fault.".into())),
            Verdict::Fail if differs => self.excuse.clone().or(masked),
            Verdict::Pass if differs => self.doubt.clone(),
            Verdict::Undecided if self.hung_the_page() => {
                (score.verdict, score.cause) = (Verdict::Fail, None);
                None
            }
            _ => None,
        };
        if cause.is_some() {
            (score.verdict, score.cause) = (Verdict::Undecided, cause);
        }
        Again { scored, kept: None }
    }

    /// A trace is masked before its first scoring, so it reads the same again.
    fn was_masked_after_scoring(&self) -> bool {
        let Evidence { answer, reason, url, readings } = &self.evidence;
        let read = Vec::from_iter(readings.values().filter(|it| !matches!(it, Reading::Trace(_))));
        json!([answer, reason, url, read]).to_string().contains(PASSWORD_MASK)
    }

    /// A page that the actor hung is why a check could not be read.
    fn hung_the_page(&self) -> bool {
        let hung = Reading::Failed(BrowserError::PageHung.to_string());
        let Score { verdict, checks, .. } = &self.first_score;
        let was_failed_for_it =
            *verdict == Verdict::Fail && checks.iter().all(|it| it.verdict != Verdict::Fail);
        self.ending == Ending::PageHung
            && (was_failed_for_it || self.evidence.readings.values().any(|it| *it == hung))
    }
}

/// The engine overlooks mishaps in an attempt that passes, and asks after the login only in one
/// that fails. What it left unweighed is told from the steps and the network log.
async fn excuse(
    store: &Store,
    stored: &StoredAttempt,
    first: Verdict,
) -> Result<Option<String>, AppError> {
    let id = stored.start.id;
    // Built-in sites have no outages, and their logins do not expire.
    if store.terms(id).await?.is_some() {
        return Ok(None);
    }
    let requests = match store.requests(id).await {
        Ok(requests) => requests,
        Err(_) => return Ok(Some("Its network log cannot be read to rule out a fault.".into())),
    };
    let mut errors = stored.steps.iter().filter_map(|stored| stored.step.error.as_ref());
    let lost_login = errors.any(|error| error.starts_with(WRITE_LOST))
        || !stored.start.task.logins.is_empty() && last_change_was_turned_away(&requests);
    if lost_login {
        return Ok(Some("The login seems to have expired, so a change may be lost.".into()));
    }
    Ok(unanswered(&requests).filter(|_| first == Verdict::Pass))
}

fn is_write(request: &Exchange) -> bool {
    !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS" | "CONNECT")
}

fn has_header(headers: &[(String, String)], name: &str, parts: &[&str]) -> bool {
    let mut values = headers.iter().filter(|(key, _)| key == name);
    values.any(|(_, value)| parts.iter().any(|part| value.contains(part)))
}

fn last_change_was_turned_away(requests: &[Exchange]) -> bool {
    requests.iter().rfind(|it| is_write(it) && it.status.is_some()).is_some_and(|write| {
        matches!(write.status, Some(401 | 403))
            || has_header(&write.response_headers, "location", &["login", "sign_in", "UserLogin"])
    })
}

/// The cause, if a site's last page or change got no proper answer.
fn unanswered(requests: &[Exchange]) -> Option<String> {
    let is_page = |it: &Exchange| has_header(&it.request_headers, "accept", &["text/html"]);
    let telling = requests.iter().filter(|it| match it.outcome {
        ExchangeOutcome::Refused => false,
        ExchangeOutcome::Failed(_) => true,
        _ => is_page(it) || is_write(it),
    });
    let last_by_host: HashMap<_, _> = telling.map(|it| (it.url.split('/').nth(2), it)).collect();
    let failed = last_by_host.into_values().filter(|it| match it.outcome {
        ExchangeOutcome::Failed(_) => true,
        _ => matches!(it.status, Some(502..=504)),
    });
    let last = failed.max_by_key(|request| request.serial)?;
    Some(format!("The site did not answer {}, which may be why a check fails.", last.url))
}

fn doubt(task: &Task, end: &AttemptEnd) -> Option<String> {
    let reads_last_page = task.checks.iter().any(|check| {
        matches!(&check.source, Source::Page(probe) if matches!(
            probe.page,
            PageChoice::Last | PageChoice::Helper(Helper::RedditPostUrl { .. })
        ))
    });
    (reads_last_page && end.detail.as_ref()?.contains(ERROR_PAGE))
        .then(|| "The last page is the site's error page, which proves nothing.".to_owned())
}
