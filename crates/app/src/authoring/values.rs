//! Each check's value on the fresh state and on the present one, and what is wrong with it.

mod checkpoints;
mod flags;
mod fresh;
mod guards;
mod present;

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use tiltyard_model::{Check, Evidence, Expect, PageChoice, Reading, Rules, Source, Task, Verdict};
use tiltyard_suggest::rows::as_checkpoint;
use ts_rs::TS;
use utoipa::ToSchema;

pub(super) use self::present::Age;
use super::{drafts::DraftInstance, proposals::Offered};
use crate::{App, AppError};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DraftValues {
    /// The draft's revision that they are of.
    pub revision: u64,
    /// Both in the draft's order.
    pub checks: Vec<CheckValue>,
    pub checkpoints: Vec<CheckValue>,
    /// All that saving would ask about them, in whole sentences.
    pub flags: Vec<String>,
    pub present: PresentState,
}

/// What the `now` values are read on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PresentState {
    Take,
    LastTake,
    /// The last take was of another seed, instance or account.
    OtherInstance,
    None,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
pub struct CheckValue {
    pub label: String,
    pub expected: String,
    /// Both are absent if the check cannot be made.
    pub fresh: Option<CheckReading>,
    pub now: Option<CheckReading>,
    /// It is meant to hold from the start, beside a check that does not.
    pub is_guard: bool,
    pub flags: Vec<String>,
    /// The check as a checkpoint, in the template's form, if one can say it.
    #[ts(type = "unknown")]
    pub checkpoint: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct CheckReading {
    pub verdict: Verdict,
    pub value: String,
    pub note: Option<String>,
    /// Why the site did not give it.
    pub fault: Option<String>,
}

/// What has been read for each draft, so that asking after every edit costs little.
#[derive(Default)]
pub(crate) struct LiveValues(Mutex<BTreeMap<String, Arc<DraftReadings>>>);

/// The locks are held while reading, so that those who ask at once share one reading.
#[derive(Default)]
pub(super) struct DraftReadings {
    fresh: tokio::sync::Mutex<fresh::FreshReadings>,
    present: tokio::sync::Mutex<present::PresentReadings>,
    subject: Mutex<Option<present::Subject>>,
    pub offered: tokio::sync::Mutex<Option<Offered>>,
}

impl App {
    pub async fn draft_values(&self, id: &str) -> Result<DraftValues, AppError> {
        let (draft, instance) = self.draft_with_instance(id).await?;
        let template = own_part(&draft.template, &instance);
        let is_impossible = |check: &&Check| matches!(check.expect, Expect::Impossible { .. });
        let mut checks = Vec::from_iter(instance.checks.iter().flatten().flatten().cloned());
        checks.extend(instance.task.checks.iter().filter(is_impossible).cloned());
        let task = Task { checks, ..Task::clone(&instance.task) };

        let (present, take) = self.take_of_instance(id, &instance);
        let on_take = async {
            match &take {
                Some(take) => self.present_evidence(id, take, &task.checks).await,
                None => Evidence::default(),
            }
        };
        let (fresh, mut now) =
            tokio::join!(self.fresh_evidence(id, &instance, &task.checks), on_take);
        now.answer = present::answer(template, &instance.parameters);

        let (mut next, has_draws) = (0, !instance.parameters.is_empty());
        let mut checks = Vec::from_iter(instance.checks.iter().enumerate().map(|(at, made)| {
            let (first, written) = (next, item_of(template, "check", at));
            next += made.as_ref().map_or(0, Vec::len);
            match made {
                Ok(own) => CheckValue {
                    checkpoint: own.first().and_then(|it| as_checkpoint(written, it, has_draws)),
                    ..value(&task, first..next, &fresh, &now, take.is_some())
                },
                Err(cause) => CheckValue::unmade(written, cause),
            }
        }));
        Box::pin(self.flag_narrow_guards(id, &instance, template, &mut checks)).await;
        let mut checkpoints = checkpoints::values(&instance, template, take.as_deref()).await;
        let is_tried = take.is_some_and(|take| take.records() && take.trail().len() > 1);
        let trial = is_tried.then_some(present);
        let flags = flags::raise(template, task.kind, trial, &mut checks, &mut checkpoints);
        Ok(DraftValues { revision: draft.revision, checks, checkpoints, flags, present })
    }

    pub(crate) async fn draft_flags(&self, id: &str) -> Result<Vec<String>, AppError> {
        let flags = Box::pin(self.draft_values(id)).await?.flags;
        Ok([flags, Box::pin(self.parameter_flags(id)).await].concat())
    }

    /// Reads what can be read only while the take's sites are there. The fresh state can wait.
    pub(crate) async fn remember_take(&self, id: &str) {
        // A draft that cannot be read has nothing to remember.
        let Ok((draft, instance)) = self.draft_with_instance(id).await else { return };
        let (_, Some(take)) = self.take_of_instance(id, &instance) else { return };
        *self.readings(id).present.lock().await = Default::default();
        let checks = Vec::from_iter(instance.checks.iter().flatten().flatten().cloned());
        Box::pin(self.present_evidence(id, &take, &checks)).await;
        Box::pin(self.read_for_proposals((id, &instance, &take), &draft.template)).await;
    }

    pub(crate) fn forget_values(&self, id: &str) {
        self.authoring.values.0.lock().remove(id);
        self.forget_set_aside(id);
    }

    pub(super) fn readings(&self, id: &str) -> Arc<DraftReadings> {
        self.authoring.values.0.lock().entry(id.to_owned()).or_default().clone()
    }

    /// Of one revision, though an edit may come between the two.
    pub(super) async fn draft_with_instance(
        &self,
        id: &str,
    ) -> Result<(super::drafts::DraftView, Arc<DraftInstance>), AppError> {
        let mut draft = self.draft(id).await?;
        loop {
            let instance = self.draft_instance(id).await?;
            let latest = self.draft(id).await?;
            if latest.revision == draft.revision {
                return Ok((latest, instance));
            }
            draft = latest;
        }
    }
}

/// The template, or in a chain the instance's task.
pub(super) fn own_part<'a>(template: &'a Value, instance: &DraftInstance) -> &'a Value {
    instance.link.map_or(template, |link| &template["task"][link])
}

/// A key that takes a list also takes one item alone.
pub(super) fn list_of<'a>(template: &'a Value, key: &str) -> &'a [Value] {
    match &template[key] {
        Value::Null => &[],
        Value::Array(all) => all,
        one => std::slice::from_ref(one),
    }
}

fn item_of<'a>(template: &'a Value, key: &str, at: usize) -> &'a Value {
    list_of(template, key).get(at).unwrap_or(&Value::Null)
}

impl CheckValue {
    fn unmade(written: &Value, cause: &str) -> Self {
        let label = written["label"].as_str().unwrap_or_default().to_owned();
        let flag = match written["value"] == "" {
            true => "It has no expected answer yet.".to_owned(),
            false => format!("It cannot be made: {cause}"),
        };
        Self { label, flags: vec![flag], ..Self::default() }
    }
}

/// One check of a template may be several of its task.
fn value(
    task: &Task,
    own: std::ops::Range<usize>,
    fresh: &Evidence,
    now: &Evidence,
    has_take: bool,
) -> CheckValue {
    let results = |evidence: &Evidence| {
        Vec::from_iter(
            own.clone().map(|at| (at, tiltyard_score::check(task, at, evidence, Rules::Fair))),
        )
    };
    let reading = |evidence: &Evidence| {
        let worse = |verdict| {
            [Verdict::Fail, Verdict::Undecided].iter().position(|it| *it == verdict).unwrap_or(2)
        };
        let (at, result) =
            results(evidence).into_iter().min_by_key(|(_, result)| worse(result.verdict))?;
        let fault = match evidence.readings.get(&at) {
            Some(Reading::Failed(cause)) => Some(cause.clone()),
            _ => None,
        };
        Some(CheckReading {
            verdict: result.verdict,
            value: result.actual,
            note: result.note,
            fault,
        })
    };
    let is_known = |at: usize| match task.checks[at].source {
        Source::Answer => now.answer.is_some(),
        Source::Url => has_take,
        _ => now.readings.contains_key(&at),
    };
    let (labels, expected): (Vec<_>, Vec<_>) =
        results(fresh).into_iter().map(|(_, it)| (it.label, it.expected)).unzip();
    CheckValue {
        label: labels.into_iter().next().unwrap_or_default(),
        expected: expected.join("; "),
        fresh: reading(fresh),
        now: reading(now).filter(|_| own.clone().all(is_known)),
        ..CheckValue::default()
    }
}

/// What a check's reading is kept under. One on the `last` page depends on those before it.
fn keys(checks: &[Check]) -> Vec<String> {
    let mut page = String::new();
    let key = |check: &Check| {
        let own = format!("{:?}", check.source);
        let Source::Page(probe) = &check.source else { return own };
        page = if probe.page == PageChoice::Last { format!("{page}{own}") } else { own };
        page.clone()
    };
    checks.iter().map(key).collect()
}
