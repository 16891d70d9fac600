//! Reads checks on what the author's take has left.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::Value;
use tiltyard_model::{AttemptId, CANNOT_BE_DONE, Check, Evidence, PageChoice, Reading, Source};
use tiltyard_task::slots::{self, Escape, Variables, has_words};

use super::{PresentState, keys};
use crate::{
    App,
    authoring::{Take, drafts::DraftInstance},
};

/// A site may finish a write this long after it has answered.
const LATE_WRITES: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct PresentReadings {
    age: Option<Age>,
    by_key: BTreeMap<String, Reading>,
}

/// When in a take something was read.
#[derive(Clone)]
pub(in crate::authoring) struct Age {
    attempt: AttemptId,
    revision: u64,
    /// When that revision was first seen.
    since: Instant,
    has_settled: bool,
}

/// The instance that a take is of, as the draft last put it.
pub(super) struct Subject {
    attempt: AttemptId,
    parameters: Variables,
    intent: String,
}

impl Age {
    /// The age of a new reading, unless the one of `known` age will still do.
    pub fn renewed(known: Option<&Self>, take: &Take) -> Option<Self> {
        let (attempt, revision) = (take.attempt.id(), take.revision());
        match known.filter(|known| known.attempt == attempt && known.revision == revision) {
            Some(known) if known.has_settled || known.since.elapsed() < LATE_WRITES => None,
            Some(known) => Some(Self { has_settled: true, ..known.clone() }),
            None => Some(Self { attempt, revision, since: Instant::now(), has_settled: false }),
        }
    }

    pub fn is_of(&self, take: &Take) -> bool {
        self.attempt == take.attempt.id()
    }
}

impl App {
    /// The draft's take, if it is of this instance. Rewording the intent and marking its words as
    /// parameters leave it so.
    pub(in crate::authoring) fn take_of_instance(
        &self,
        id: &str,
        instance: &DraftInstance,
    ) -> (PresentState, Option<Arc<Take>>) {
        let Some(take) = self.take(id) else { return (PresentState::None, None) };
        let (readings, attempt) = (self.readings(id), take.attempt.id());
        let mut subject = readings.subject.lock();
        let known = subject.as_ref().filter(|known| known.attempt == attempt);
        let (parameters, intent) =
            known.map_or((&take.parameters, &take.task.intent), |it| (&it.parameters, &it.intent));
        let agrees =
            |(name, value): (&String, &Value)| match (parameters.get(name), slots::plain(value)) {
                (Some(known), text) => slots::plain(known) == text,
                (None, Some(text)) => {
                    !has_words(&instance.task.intent, &text) || has_words(intent, &text)
                }
                (None, None) => true,
            };
        if take.seed != instance.seed
            || take.task.sites != instance.task.sites
            || take.task.logins != instance.task.logins
            || !instance.parameters.iter().all(agrees)
        {
            return (PresentState::OtherInstance, None);
        }
        let (parameters, intent) = (instance.parameters.clone(), instance.task.intent.clone());
        *subject = Some(Subject { attempt, parameters, intent });
        (if take.is_running() { PresentState::Take } else { PresentState::LastTake }, Some(take))
    }

    /// What could not be read because the take has ended is left out.
    pub(in crate::authoring) async fn present_evidence(
        &self,
        id: &str,
        take: &Take,
        checks: &[Check],
    ) -> Evidence {
        let readings = self.readings(id);
        let mut known = readings.present.lock().await;
        if let Some(age) = Age::renewed(known.age.as_ref(), take) {
            *known = PresentReadings { age: Some(age), by_key: BTreeMap::new() };
        }
        let keys = keys(checks);
        let is_page = |at: &usize| matches!(checks[*at].source, Source::Page(_));
        let is_unknown = |at: &usize| !known.by_key.contains_key(&keys[*at]);
        // The author's own tab changes with no step, and costs nothing to read.
        let is_last = |at: &usize| matches!(&checks[*at].source, Source::Page(probe) if probe.page == PageChoice::Last);
        let own_tab = Vec::from_iter((0..checks.len()).filter(is_page).take_while(is_last));
        let loads_pages =
            (0..checks.len()).filter(is_page).any(|at| !own_tab.contains(&at) && is_unknown(&at));
        let is_wanted = |at: &usize| match checks[*at].source {
            Source::Query { .. } | Source::State { .. } => is_unknown(at),
            Source::Page(_) => loads_pages || own_tab.contains(at),
            _ => false,
        };
        let wanted = Vec::from_iter((0..checks.len()).filter(is_wanted));
        let asked = Vec::from_iter(wanted.iter().map(|at| checks[*at].clone()));
        let read = Box::pin(take.read(&asked)).await;
        for (place, reading) in read.readings {
            let is_of_site = !matches!(asked[place].source, Source::Query { .. });
            if take.is_running() || !is_of_site || !matches!(reading, Reading::Failed(_)) {
                known.by_key.insert(keys[wanted[place]].clone(), reading);
            }
        }
        let each = keys
            .iter()
            .enumerate()
            .filter_map(|(at, key)| Some((at, known.by_key.get(key)?.clone())));
        Evidence { url: read.url, readings: each.collect(), ..Evidence::default() }
    }
}

/// What the solution ends by saying, if that does not depend on what it reads.
pub(super) fn answer(template: &Value, parameters: &Variables) -> Option<String> {
    let last = template["solution"]["steps"].as_array()?.last()?;
    if last.get("impossible").is_some() {
        return Some(CANNOT_BE_DONE.to_owned());
    }
    slots::render(&slots::plain(last.get("answer")?)?, parameters, Escape::None).ok()
}
