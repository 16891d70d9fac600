//! Turns the actor's requests into the trace that network checks read. No trace is given where the
//! one that may be stored could give a check another verdict than the truth would.

mod needs;
#[cfg(test)]
mod tests;
mod unsent_form;

use std::{collections::BTreeMap, sync::Arc};

use tiltyard_browser::Session;
use tiltyard_host::{Gateway, Trace, TraceGap, Tracer};
use tiltyard_model::{Cookie, Evidence, Reading, Rules, Task, TraceBody, TraceEntry, Verdict};

use self::needs::{NetworkCheck, network_checks};
use crate::secrets::Secrets;

const REDACTED_VALUE: &str = "a network check reads a value that is a credential or a typed password, and those are never stored";
const UNANSWERED: &str = "a request that a check reads was refused as outside the task's sites, \
                          or had not been answered by the end";

#[derive(Clone)]
pub(crate) struct NetworkChecks {
    task: Arc<Task>,
    tracer: Tracer,
}

/// Why there is no trace.
pub(crate) enum Untraced {
    /// The browser broke while the last page was read.
    Fault(String),
    /// It could give a check a wrong verdict, and another try would do no better.
    Doubt(String),
}

impl NetworkChecks {
    /// Nothing if the task has none. The browser must not have opened a page yet.
    pub fn follow(task: &Arc<Task>, gateway: &Gateway, logins: &[Cookie]) -> Option<Self> {
        network_checks(task).next()?;
        let mut plan = needs::plan(task);
        plan.http_only.extend(logins.iter().filter(|it| it.http_only).map(|it| it.name.clone()));
        Some(Self { task: task.clone(), tracer: gateway.trace(plan) })
    }

    /// By each check's place in the task. One that needs the actor's tab waits for the end.
    pub async fn live_verdicts(&self, url: String, rules: Rules) -> BTreeMap<usize, Verdict> {
        let Self { task, tracer } = self.clone();
        let judge = move || {
            let Trace { requests, gaps, .. } = tracer.read();
            let answered = requests.into_iter().filter(|request| !request.unanswered);
            let evidence = evidence_of(answered.map(|request| request.entry).collect(), &url);
            let verdicts = network_checks(&task).map(|check| {
                let waits = check.wants_unsent_form()
                    || gaps.iter().any(|gap| blindness(gap, check).is_some());
                let verdict = || tiltyard_score::check(&task, check.index, &evidence, rules);
                (check.index, if waits { Verdict::Undecided } else { verdict().verdict })
            });
            verdicts.collect()
        };
        tokio::task::spawn_blocking(judge).await.unwrap_or_default()
    }

    /// The place of the check whose reading serves them all.
    pub fn first(&self) -> usize {
        network_checks(&self.task).next().map_or(0, |check| check.index)
    }

    /// The trace as it may be stored. `url` is the active tab's address, and `is_outside` says
    /// that it is on no site of the task.
    pub async fn read(
        &self,
        actor: &Session,
        url: &str,
        is_outside: bool,
        secrets: &Secrets,
    ) -> Result<Vec<TraceEntry>, Untraced> {
        let Trace { requests, gaps, .. } = self.tracer.read();
        let checks = || network_checks(&self.task);
        if let Some(why) = gaps.iter().find_map(|gap| checks().find_map(|it| blindness(gap, it))) {
            return Err(Untraced::Doubt(why));
        }
        let unanswered: Vec<_> = requests.iter().map(|request| request.unanswered).collect();
        let mut sent: Vec<_> = requests.into_iter().map(|request| request.entry).collect();
        // All that the gateway saw of this page is a tunnel that it refused.
        sent.extend((is_outside && url.starts_with("https:")).then(|| failed_navigation(url)));
        let wants_form = checks().find(|check| check.wants_unsent_form());
        if let Some(check) = wants_form {
            let form = unsent_form::read(actor, url, check.form_id()).await;
            sent.extend(form.map_err(Untraced::Fault)?);
        }
        let mut clean = sent.clone();
        self.tracer.redact(&mut clean);
        secrets.scrub_trace(&mut clean);

        let (stored, exact) = (evidence_of(clean.clone(), url), evidence_of(sent.clone(), url));
        for check in checks() {
            let given = self.verdicts(check, &stored);
            let is_belied_by = |truth: &Evidence| {
                let mut both = given.into_iter().zip(self.verdicts(check, truth));
                both.any(|(given, right)| given != right && given != Verdict::Undecided)
            };
            if is_belied_by(&exact) {
                return Err(Untraced::Doubt(REDACTED_VALUE.into()));
            }
            let answered = || evidence_of(as_if_answered(&sent, &unanswered, check.status()), url);
            if unanswered.contains(&true) && is_belied_by(&answered()) {
                return Err(Untraced::Doubt(UNANSWERED.into()));
            }
        }
        Ok(clean)
    }

    /// Under all the rules that the evidence can be scored by later.
    fn verdicts(&self, check: NetworkCheck, evidence: &Evidence) -> [Verdict; 2] {
        [Rules::Verified, Rules::Fair]
            .map(|rules| tiltyard_score::check(&self.task, check.index, evidence, rules).verdict)
    }
}

/// `fair` rules also look at the address that the actor is on.
fn evidence_of(trace: Vec<TraceEntry>, url: &str) -> Evidence {
    let readings = [(0, Reading::Trace(trace))].into();
    Evidence { url: Some(url.to_owned()), readings, ..Evidence::default() }
}

/// Why the check cannot be decided, if it may need what is missing.
fn blindness(gap: &TraceGap, check: NetworkCheck) -> Option<String> {
    Some(match gap {
        TraceGap::Tunnel(address) if !check.may_read(address) => return None,
        TraceGap::Tunnel(address) => format!(
            "requests to {address} are encrypted and pass unread; attach the site by an http:// \
             address"
        ),
        TraceGap::ServiceWorker => {
            "a site set up a service worker, whose answers do not pass the gateway".into()
        }
        _ => "the pages made more requests than a trace can hold".into(),
    })
}

/// The trace with the status that a check wants wherever none came, and a body that is not known.
fn as_if_answered(sent: &[TraceEntry], unanswered: &[bool], status: i32) -> Vec<TraceEntry> {
    let mut trace = sent.to_vec();
    for (entry, _) in trace.iter_mut().zip(unanswered).filter(|(_, unanswered)| **unanswered) {
        if entry.status == -1 {
            let mime_type = "application/json".into();
            entry.response_body = Some(TraceBody { mime_type, text: "".into(), truncated: true });
            entry.status = status;
        }
    }
    trace
}

fn failed_navigation(url: &str) -> TraceEntry {
    TraceEntry {
        method: "GET".into(),
        url: url.to_owned(),
        request_headers: vec![("accept".into(), "text/html".into())],
        status: -1,
        ..TraceEntry::default()
    }
}
