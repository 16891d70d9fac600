//! The tour: four practice attempts at one built-in task. It has a suite of its own, so it works
//! whichever is open, and its attempts are pooled with no others.

mod apprentice;
mod record;
mod subject;

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use tiltyard_model::{ActorKind, AgentProfile, AttemptId, Mode, WayIn};
use tiltyard_store::HistoryFilter;
use tokio::sync::{Mutex, OnceCell};
use ts_rs::TS;
use utoipa::ToSchema;

use self::{apprentice::Apprentice, record::Record, subject::Subject};
use crate::{
    App, AppError,
    stage::Cast,
    views::{Stage, StageRequest},
};

/// A newcomer reads the guide, the page and the checks between two steps.
const PACE: Duration = Duration::from_millis(2000);

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Tour {
    /// Until it is answered, and only where no person has attempted anything yet.
    pub offered: bool,
    /// It was begun, and has not been left.
    pub open: bool,
    /// The latest at each stop.
    pub attempts: BTreeMap<TourStop, AttemptId>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TourStop {
    /// The person's own attempt.
    Own,
    Solution,
    NearMiss,
    TakeOver,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TourTask {
    pub intent: String,
    /// The product that the intent names.
    pub wanted: String,
    /// Its near twin, which the near miss takes.
    pub twin: String,
}

/// All but `resume` end a tour's attempt that is in the window, as interrupted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, ToSchema)]
#[serde(tag = "command", rename_all = "snake_case")]
#[non_exhaustive]
pub enum TourCommand {
    Resume,
    /// Earlier attempts stay in the history.
    Restart,
    Skip,
    /// It also declines the offer.
    Leave,
}

#[derive(Default)]
pub(crate) struct TourSlot {
    subject: OnceCell<Subject>,
    /// Held from reading the record to writing it.
    changing: Mutex<()>,
}

impl App {
    pub async fn tour(&self) -> Result<Tour, AppError> {
        let record = Record::read(&self.options.data);
        let possible = self.can_tour();
        let by_people =
            HistoryFilter { kind: Some(ActorKind::Human), limit: 1, ..Default::default() };
        let offered =
            possible && record.is_none() && self.store.history(&by_people).await?.is_empty();
        let Record { open, attempts } = record.unwrap_or_default();
        Ok(Tour { offered, open: open && possible, attempts })
    }

    pub async fn tour_task(&self) -> Result<TourTask, AppError> {
        Ok(self.tour_subject().await?.words.clone())
    }

    pub async fn command_tour(&self, command: TourCommand) -> Result<Tour, AppError> {
        self.require_tour()?;
        let _changing = self.tour.changing.lock().await;
        let mut record = Record::read(&self.options.data).unwrap_or_default();
        let is_tours = |id| record.attempts.values().any(|own| *own == id);
        if command != TourCommand::Resume
            && let Some(attempt) = self.stage.running().filter(|attempt| is_tours(attempt.id()))
        {
            attempt.interrupt("This part of the tour was skipped.").await?;
        }
        record.open = command != TourCommand::Leave;
        if command == TourCommand::Restart {
            record.attempts.clear();
        }
        record.write(&self.options.data)?;
        self.tour().await
    }

    /// Puts the stop's attempt in the window.
    pub async fn begin_tour_stop(&self, stop: TourStop) -> Result<Stage, AppError> {
        self.require_tour()?;
        let subject = self.tour_subject().await?;
        let Subject { catalog, task, words } = subject;
        // The names say it too, since a table or an export may show nothing else of an actor.
        let cast = match stop {
            TourStop::Own => None,
            TourStop::Solution => {
                Some(Cast::scripted("scripted solution", subject.script_for(&words.wanted)?))
            }
            TourStop::NearMiss => {
                Some(Cast::scripted("scripted near miss", subject.script_for(&words.twin)?))
            }
            TourStop::TakeOver => {
                let agent = Box::new(Apprentice::new(words.twin.clone()));
                Some(Cast::new("scripted apprentice", agent, AgentProfile::of(WayIn::Scripted)))
            }
        };
        let _changing = self.tour.changing.lock().await;
        let mode = Mode::Practice;
        let stage = match cast {
            Some(mut cast) => {
                cast.pace = PACE;
                self.watch_agent(catalog, &task.id, cast, mode).await?
            }
            None => {
                let request = StageRequest { task: task.id.clone(), mode, agent: None };
                self.begin_stage_on(catalog, &request).await?
            }
        };
        let mut record = Record::read(&self.options.data).unwrap_or_default();
        record.open = true;
        record.attempts.insert(stop, stage.id);
        record.write(&self.options.data)?;
        Ok(stage)
    }

    async fn tour_subject(&self) -> Result<&Subject, AppError> {
        self.tour.subject.get_or_try_init(|| Subject::open(self.catalog().packs.clone())).await
    }

    fn can_tour(&self) -> bool {
        self.webview.as_ref().is_some_and(|webview| webview.has_window) && !self.is_scripted()
    }

    fn require_tour(&self) -> Result<(), AppError> {
        let why = "the tour needs a person at the app's window; start Tiltyard with no arguments";
        self.can_tour().then_some(()).ok_or_else(|| AppError::Conflict(why.into()))
    }
}
