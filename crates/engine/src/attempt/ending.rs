//! From the reason an attempt ends to its evidence, its verdict and its last write.

use std::time::{Duration, Instant};

use tiltyard_browser::{Action, BrowserError};
use tiltyard_host::Lease;
use tiltyard_model::{
    Ask, AttemptEnd, CANNOT_BE_DONE, Conditions, Ending, Evidence, OpenRequest, Reading, Rules,
    Score, SharedAssessor, Task, Verdict,
};
use tokio::{sync::oneshot, time::timeout};

use super::{Outcome, browser_health, life::Life};
use crate::{
    EngineError,
    checks::{Aftermath, Untraced},
    conduct::Compared,
    limits::LimitHit,
    secrets::Secrets,
};

/// A long poll sent by POST never ends, so the wait for writes in flight has a deadline.
const WRITES_DEADLINE: Duration = Duration::from_secs(10);
/// As long as WebArena lets a page load.
const LOAD_DEADLINE: Duration = Duration::from_secs(30);

/// Why an attempt ends.
#[derive(Debug)]
pub(super) struct Close {
    ending: Ending,
    pub detail: Option<String>,
    answer: String,
    reason: Option<String>,
    /// The actor's clock stops here, not when the checks have been read.
    at: Instant,
}

impl Close {
    pub fn new(ending: Ending, detail: Option<String>) -> Self {
        Self { ending, detail, answer: String::new(), reason: None, at: Instant::now() }
    }

    pub fn fault(cause: String) -> Self {
        Self::new(Ending::Fault, Some(cause))
    }

    /// What stands in a person's answer box is part of the state that they leave.
    pub fn out_of_time(seconds: u32, draft: &str) -> Self {
        let detail = Some(format!("The limit of {seconds} seconds was reached."));
        Self { answer: draft.to_owned(), ..Self::new(Ending::TimeLimit, detail) }
    }

    pub fn by_actor(action: &Action, at: Instant) -> Option<Self> {
        let (ending, answer, reason) = match action {
            Action::Stop(answer) => (Ending::Answered, answer.clone(), None),
            Action::Infeasible(reason) => {
                let reason = Some(reason.clone()).filter(|reason| !reason.trim().is_empty());
                (Ending::Infeasible, CANNOT_BE_DONE.into(), reason)
            }
            _ => return None,
        };
        Some(Self { ending, detail: reason.clone(), answer, reason, at })
    }

    pub fn at_limit(hit: LimitHit, conditions: &Conditions) -> Self {
        // Only WebArena's own protocol scores this message: its digits could pass for an answer.
        let official = conditions.rules == Rules::Webarena && conditions.limits.webarena_repeats;
        let answer = if official { hit.early_stop } else { String::new() };
        Self { answer, ..Self::new(hit.ending, Some(hit.detail)) }
    }

    /// It ends as `broken` says, unless it is spoiled already. An answer that was given stands.
    pub fn overtaken_by(self, broken: Self) -> Self {
        match self.spoils_attempt() {
            true => self,
            false => Self { ending: broken.ending, detail: broken.detail, ..self },
        }
    }

    pub fn is_page_hung(&self) -> bool {
        self.ending == Ending::PageHung
    }

    /// The state that is left says nothing of the actor.
    fn spoils_attempt(&self) -> bool {
        matches!(self.ending, Ending::Fault | Ending::Interrupted)
    }

    pub fn from_browser(error: &BrowserError) -> Self {
        match error {
            BrowserError::PageHung => Self::new(Ending::PageHung, Some(error.to_string())),
            BrowserError::PageCrashed => Self::fault(
                "the page crashed, which is not counted against the agent; start the task again, \
                 with fewer attempts at once if memory is short"
                    .into(),
            ),
            _ => Self::fault(error.to_string()),
        }
    }
}

impl From<EngineError> for Close {
    fn from(error: EngineError) -> Self {
        Self::fault(error.to_string())
    }
}

impl Outcome {
    pub(super) fn of(end: &AttemptEnd, steps: u32) -> Self {
        Self {
            ending: end.ending,
            detail: end.detail.clone(),
            verdict: end.score.verdict,
            steps,
            elapsed_ms: end.elapsed_ms,
        }
    }
}

impl Life {
    /// Judges and stores the end, frees the browser and the sites, and then makes the end known.
    pub(super) async fn finish(mut self, mut close: Close) -> Result<Outcome, EngineError> {
        if matches!(close.ending, Ending::Abandoned | Ending::TimeLimit | Ending::Interrupted) {
            // The attempt ends either way, so a limit that these steps hit changes nothing.
            let _ = self.catch_up_with_person().await;
        }
        if let Some(broken) = self.send_guests_away(close.spoils_attempt()).await
            && matches!(broken.ending, Ending::Fault | Ending::PageHung)
        {
            close = close.overtaken_by(broken);
        }
        self.watchers.shutdown().await;
        self.ledger.close().await;
        let too_slow = match close.ending {
            _ if close.spoils_attempt() => None,
            Ending::PageHung => browser_health::doubt_hang(&self.session).await,
            _ => self.let_site_finish().await,
        };
        let mut traces = self.traces().unwrap_or_default();
        let mut end = self.judge(close, too_slow).await;
        // A page's timer may have written while the checks were read.
        traces.changes.extend(self.take_changes().unwrap_or_default());
        self.secrets.scrub_end(&mut end);
        let mut calls = self.ledger.take();
        calls.extend(self.desk.close(&self.secrets));
        self.secrets.scrub_calls(&mut calls);
        // Beside the saving of the verdict, which a slow database must not hold up.
        let (tell, compared) = oneshot::channel();
        let free_sites = async {
            self.session.close().await;
            // Neither Ctrl-C nor a retry should wait for a site that may hang.
            let asks = self.asks.as_deref().filter(|_| !tiltyard_store::spoils(end.ending));
            let comparing = compare_sites(&self.side.lease, asks, &self.secrets);
            let _ = tell.send(Box::pin(comparing).await);
            let mut usage = self.lookout.usage().await;
            // A site that may be broken is not handed to another attempt.
            usage.unfinished |= end.ending == Ending::Fault;
            self.side.lease.note_use(usage);
            self.side.lease.release().await;
        };
        let save = async {
            self.engine.store.end_attempt_with(self.start.id, &end, traces, calls).await?;
            self.engine.assess(&self.start, compared.await.unwrap_or_default()).await;
            let Some(SharedAssessor(assessor)) = &self.assessor else { return Ok(None) };
            Ok::<_, EngineError>(assessor.assess(self.start.id).await)
        };
        let (saved, ()) = tokio::join!(save, free_sites);

        let outcome = Outcome::of(&end, self.next_index.saturating_sub(1));
        let outcome = saved
            .map(|judged| Outcome { verdict: judged.unwrap_or(outcome.verdict), ..outcome })
            .map_err(|error| error.to_string());
        self.progress.send_modify(|progress| progress.end = Some(outcome.clone()));
        outcome.map_err(EngineError::Unsaved)
    }

    /// What the actor set off counts, though a slow site has not answered yet. Gives the cause if
    /// the site is still at work on a page or a form at the deadline.
    async fn let_site_finish(&self) -> Option<String> {
        let (mut traffic, mut view) = (self.lookout.gateway.traffic(), self.session.view());
        let sent = traffic.borrow().begun;
        let was_loading = view.borrow().loading;
        let is_write = |open: &OpenRequest| open.serial < sent && open.method != "GET";
        let written = traffic.wait_for(|traffic| !traffic.open.iter().any(is_write));
        let _ = timeout(WRITES_DEADLINE, written).await;
        if !was_loading {
            return None;
        }
        let loaded = view.wait_for(|view| !view.loading || view.dialog.is_some());
        if timeout(LOAD_DEADLINE, loaded).await.is_ok() {
            // A page that broke meanwhile is found out when a check reads it.
            let _ = self.session.settle().await;
            return None;
        }
        let waited_for = traffic.borrow().open.first().map(|open| open.url.clone());
        waited_for
            .map(|url| format!("the site had still not answered {url} when the attempt was scored"))
    }

    /// The reading that serves the network checks, and the doubt if that is why it has no trace.
    async fn read_trace(&self, url: &str) -> (Option<(usize, Reading)>, Option<String>) {
        let Some(network) = &self.network else { return (None, None) };
        let is_outside = !self.lookout.gateway.allows()(url);
        let (reading, doubt) =
            match network.read(&self.session, url, is_outside, &self.secrets).await {
                Ok(trace) => (Reading::Trace(trace), None),
                Err(Untraced::Fault(cause)) => (Reading::Failed(cause), None),
                Err(Untraced::Doubt(cause)) => (Reading::Failed(cause.clone()), Some(cause)),
            };
        (Some((network.first(), reading)), doubt)
    }

    async fn judge(&mut self, close: Close, too_slow: Option<String>) -> AttemptEnd {
        let spoiled = close.spoils_attempt();
        let Close { mut ending, mut detail, answer, reason, at } = close;
        let rules = self.start.conditions.rules;
        let elapsed_ms = self.clock.elapsed_ms(at);
        if spoiled {
            let cause = detail.as_deref().unwrap_or("The attempt was interrupted.");
            let score = undecided(&self.task, rules, cause).await;
            return AttemptEnd { ending, detail, elapsed_ms, evidence: Evidence::default(), score };
        }

        let url = self.restore_last_page().await;
        let error_page = self.lookout.error_page(&url);
        let (trace, doubt) = self.read_trace(&url).await;
        let aftermath = Aftermath {
            side: &self.side,
            task: &self.task,
            rules,
            actor: &self.session,
            url: &url,
            error_page,
            last_write: self.lookout.last_write(),
            logins: &self.keeper.kept,
        };
        let mut readings = aftermath.read().await;
        readings.extend(trace);
        let mut evidence =
            Evidence { answer: Some(answer), reason, url: Some(url.clone()), readings };
        aftermath.distrust_error_page(&mut evidence).await;
        let outage = match self.side.lease.fault().await {
            None => self.lookout.outage(&self.side).await,
            cause => cause,
        };
        let mut score = tiltyard_score::score(&self.task, &evidence, rules, None).await;
        if score.verdict == Verdict::Undecided && doubt.is_some() {
            score.cause.clone_from(&doubt);
        }

        let unread = evidence.readings.values().filter_map(|reading| match reading {
            Reading::Failed(cause) if doubt.as_ref() != Some(cause) => Some(cause.clone()),
            _ => None,
        });
        let (hung, unread): (Vec<_>, Vec<_>) = unread.partition(|cause| {
            ending == Ending::PageHung && *cause == BrowserError::PageHung.to_string()
        });
        let unread = unread.into_iter().next().filter(|_| score.verdict == Verdict::Undecided);
        // These may be why the actor failed. An outage also casts doubt on a pass.
        let mut excuse =
            self.lookout.failure().or(too_slow).or(unread).or(self.keeper.mishap.take());
        let fails = score.verdict == Verdict::Fail || !hung.is_empty();
        // One that is undecided here may yet be failed by a judge.
        if score.verdict != Verdict::Pass && outage.is_none() && excuse.is_none() {
            excuse = match browser_health::check(&self.session, self.desk.cdp_url.is_some()).await {
                Ok(()) if fails => self.unnoticed_expiry().await,
                Ok(()) => None,
                Err(cause) => Some(cause),
            };
        }
        match outage.or(excuse.filter(|_| score.verdict != Verdict::Pass)) {
            Some(cause) => {
                (score.verdict, score.cause) = (Verdict::Undecided, Some(cause.clone()));
                (ending, detail) = (Ending::Fault, Some(cause));
            }
            None if score.verdict == Verdict::Pass => {}
            None if !hung.is_empty() => (score.verdict, score.cause) = (Verdict::Fail, None),
            None => {
                let note = |status| format!("The last page answered {status}; its site was up.");
                let parts = detail.into_iter().chain(error_page.map(note));
                detail = parts.reduce(|first, second| format!("{first} {second}"));
            }
        }
        AttemptEnd { ending, detail, elapsed_ms, evidence, score }
    }
}

async fn compare_sites(lease: &Lease, asks: Option<&[Ask]>, secrets: &Secrets) -> Compared {
    let mut compared = lease.side_effects(asks?).await;
    match &mut compared {
        Ok(effects) => effects.iter_mut().for_each(|it| secrets.scrub(&mut it.description)),
        Err(cause) => secrets.scrub(cause),
    }
    Some(compared)
}

/// Every check with its expected value, and no verdict.
pub(super) async fn undecided(task: &Task, rules: Rules, cause: &str) -> Score {
    let blank = tiltyard_score::score(task, &Evidence::default(), rules, None).await;
    Score { verdict: Verdict::Undecided, cause: Some(cause.to_owned()), ..blank }
}
