//! Takes: an author's own go at a draft's task, in the window. None reaches the history.

mod beginning;
mod following;
mod picking;
mod playing;
mod reading;
mod views;

use std::{
    collections::HashMap,
    sync::{Arc, atomic::AtomicU64},
};

use parking_lot::Mutex;
use serde_json::Value;
use tiltyard_engine::{Attempt, Insight};
use tiltyard_model::Task;
use tiltyard_suggest::{Backdrop, steps::Recording};
use tiltyard_task::slots::Variables;
use tokio_util::sync::CancellationToken;

pub use self::views::*;
use self::{picking::Picks, reading::Remembered};
use crate::{App, AppError};

/// A take's task has this before the route of the page that shows it, and no real task's has.
const MARK: &str = "take:";

/// Each draft's latest, which stays after it has ended so that what it changed can still be used.
#[derive(Default)]
pub(crate) struct Takes(Mutex<HashMap<String, Arc<Take>>>);

pub(crate) struct Take {
    pub attempt: Attempt,
    /// As it was begun, with no checks.
    pub task: Arc<Task>,
    pub seed: u64,
    pub parameters: Variables,
    draft: String,
    steps: TakeSteps,
    pub(super) insight: Insight,
    revision: AtomicU64,
    state: Mutex<State>,
    remembered: Mutex<Remembered>,
    /// Once it has ended, and its last step is in the draft.
    over: CancellationToken,
}

#[derive(Default)]
struct State {
    is_playing: bool,
    stuck: Option<String>,
    /// The steps that it replaces.
    replaced: Vec<Value>,
    recording: Recording,
    picks: Picks,
    is_ended_by_author: bool,
    ending: Option<String>,
}

pub(crate) fn is_take(attempt: &Attempt) -> bool {
    attempt.start().task.id.starts_with(MARK)
}

impl Take {
    pub fn is_running(&self) -> bool {
        !self.attempt.has_ended()
    }

    /// Whether its steps go into the solution.
    pub fn records(&self) -> bool {
        self.steps != TakeSteps::Keep
    }
}

/// A draft as it is now, which may have changed since its take began.
struct Present {
    template: Value,
    task: Arc<Task>,
    parameters: Variables,
}

impl Present {
    fn with<T>(&self, take: &Take, work: impl FnOnce(&Backdrop) -> T) -> T {
        let Self { template, task, parameters } = self;
        let address = |site: &String| Some((site.clone(), take.lease().address(site)?));
        // A path with no site is on the first, so each keeps its place.
        let sites = task.sites.iter().map_while(address).collect();
        let scrub = &|text: &str| take.insight.scrubbed(text, &task.intent);
        work(&Backdrop { template, task, parameters, sites, scrub })
    }
}

impl App {
    /// The one that is running, or else the last.
    pub(crate) fn take(&self, draft: &str) -> Option<Arc<Take>> {
        self.authoring.takes.0.lock().get(draft).cloned()
    }

    /// Returns once all that was done, typing under way included, is in the draft.
    pub async fn end_take(&self, draft: &str) {
        let Some(take) = self.take(draft) else { return };
        if take.is_running() {
            take.state.lock().is_ended_by_author = true;
            // Its pages, and a container's copy, go with the take.
            Box::pin(self.remember_take(draft)).await;
            if let Err(error) = take.attempt.interrupt("The author ended the take.").await {
                tracing::warn!(%error, "a take did not end cleanly");
            }
        }
        take.over.cancelled().await;
    }

    pub(crate) async fn forget_take(&self, draft: &str) {
        self.end_take(draft).await;
        self.authoring.takes.0.lock().remove(draft);
    }

    /// For takes that have been told to end.
    pub(crate) async fn await_takes(&self) {
        let takes = Vec::from_iter(self.authoring.takes.0.lock().values().cloned());
        for take in takes.iter().filter(|take| !take.is_running()) {
            take.over.cancelled().await;
        }
    }

    /// One whose page the author holds.
    fn take_in_hand(&self, draft: &str) -> Result<Arc<Take>, AppError> {
        let take = self.take(draft).filter(|take| take.is_running());
        let take =
            take.ok_or_else(|| AppError::Conflict("the site is not open; open it first".into()))?;
        if take.state.lock().is_playing {
            return Err(AppError::Conflict("the solution is still playing; wait for it".into()));
        }
        Ok(take)
    }

    async fn present_draft(&self, take: &Take) -> Result<Present, AppError> {
        let template = self.draft(&take.draft).await?.template;
        let (task, parameters) = match self.draft_instance(&take.draft).await {
            Ok(now) => (now.task.clone(), now.parameters.clone()),
            Err(_) => (take.task.clone(), take.parameters.clone()),
        };
        Ok(Present { template, task, parameters })
    }
}
