//! A take, as the Author page asks for it and is told of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_draft::{Edit, path};
use tiltyard_model::AttemptId;
use tiltyard_suggest::steps::steps_of;
use ts_rs::TS;
use utoipa::ToSchema;

use super::Take;
use crate::{App, AppError, authoring::Proposal};

#[derive(Debug, Clone, Copy, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeRequest {
    pub steps: TakeSteps,
}

/// What becomes of the solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TakeSteps {
    /// A new one is recorded.
    Replace,
    /// It is played, and then recorded on.
    Continue,
    /// Nothing is recorded.
    Keep,
}

#[derive(Debug, Clone, Copy, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TakePicking {
    pub on: bool,
    /// The index of a step that is to be aimed at the element. Without it, a pick is for a check.
    #[serde(default)]
    #[ts(optional)]
    pub step: Option<usize>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TakeView {
    pub attempt: AttemptId,
    /// A draft's last take stays after it has ended.
    pub running: bool,
    pub recording: bool,
    /// The solution so far is being played, and the page takes no input.
    pub playing: bool,
    pub picking: bool,
    /// From the latest pick, selection or address, less those that were accepted.
    pub picked: Vec<Proposal>,
    /// Why the latest pick gave no check or target.
    pub pick_problem: Option<String>,
    /// Where the solution so far got stuck.
    pub stuck: Option<String>,
    pub gaps: Vec<TakeGap>,
    /// They bring back the steps that this take replaced.
    pub restore: Vec<Edit>,
    /// The active tab's, as a template writes it.
    pub address: Option<String>,
    pub refused_hosts: Vec<TakeRefusal>,
    /// Why it ended, if its author did not end it.
    pub ending: Option<String>,
}

/// What will not replay as it was done.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TakeGap {
    /// The step's index. Absent if it became no step.
    pub step: Option<usize>,
    pub words: String,
}

/// A host that the pages asked for, and the gateway refused.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TakeRefusal {
    pub origin: String,
    /// The first that was asked for.
    pub url: String,
    pub requests: u32,
}

impl App {
    /// Absent if the draft has had none since Tiltyard started.
    pub async fn take_view(&self, draft: &str) -> Result<Option<TakeView>, AppError> {
        match self.take(draft) {
            Some(take) => self.view_take(&take).await.map(Some),
            None => self.draft(draft).await.map(|_| None),
        }
    }

    pub(super) async fn view_take(&self, take: &Take) -> Result<TakeView, AppError> {
        let now = self.present_draft(take).await?;
        let (steps, running) = (steps_of(&now.template), take.is_running());
        let address = now.with(take, |backdrop| backdrop.address(&take.url()));
        let refusals = take.insight.refused_hosts().into_iter();
        let refusals = refusals.map(|host| TakeRefusal {
            origin: host.origin,
            url: host.url,
            requests: host.requests,
        });
        let state = take.state.lock();
        let gaps = state.recording.gaps(steps).into_iter();
        let restore = Some(&state.replaced).filter(|old| !old.is_empty() && *old != steps);
        let restore = restore.map(|old| Value::from(old.clone()));
        Ok(TakeView {
            attempt: take.attempt.id(),
            running,
            recording: running && take.records(),
            playing: running && state.is_playing,
            picking: running && take.insight.session().is_ok_and(|it| *it.picking().borrow()),
            picked: state.picks.proposals(&now.template),
            pick_problem: state.picks.problem.clone(),
            stuck: state.stuck.clone().filter(|_| running),
            gaps: gaps.map(|gap| TakeGap { step: gap.step, words: gap.words }).collect(),
            restore: Vec::from_iter(
                restore.map(|value| Edit::Set { path: path!["solution", "steps"], value }),
            ),
            address: address.map(|address| take.insight.scrubbed(&address, &now.task.intent)),
            refused_hosts: refusals.collect(),
            ending: state.ending.clone(),
        })
    }
}
