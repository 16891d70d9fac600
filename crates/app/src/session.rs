//! A participant's session. While one is on, the window is a kiosk with a participant's rights.

mod commands;
mod handover;
mod itinerary;
mod lock;
mod timesheet;
mod trial;
mod views;

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use tiltyard_engine::{Attempt, wants_response};
use tiltyard_store::sessions::{Enrolment, Participant, Trial};
use tokio::sync::OnceCell;

pub use self::views::*;
use self::{
    itinerary::{Stop, is_lost, place, stops_ahead},
    lock::Lock,
    timesheet::Timesheet,
};
use crate::{
    App, AppError, Catalog,
    stage::stage_view,
    studies::Study,
    views::{LiveCheck, Stage},
};

#[derive(Default)]
pub(crate) struct KioskSlot {
    /// Held for the whole of a command, so that commands never overlap.
    kiosk: tokio::sync::Mutex<Option<Kiosk>>,
    /// The latest task's.
    timesheet: parking_lot::Mutex<Arc<parking_lot::Mutex<Timesheet>>>,
    scripted: AtomicBool,
}

struct Kiosk {
    lock: Lock,
    /// Who is being asked for consent, and under which protocol hash. It is never on disk.
    invited: Option<(Enrolment, String)>,
    /// Why nobody is at the kiosk, if that is so.
    closing: KioskClosing,
    /// The instructions are shown again after each handover.
    just_arrived: bool,
    /// Why the next task did not start. It may name the task.
    start_problem: Option<String>,
    catalog: Arc<OnceCell<Arc<Catalog>>>,
}

/// Where the kiosk's participant stands, as it is stored.
struct Standing {
    participant: Participant,
    trials: Vec<Trial>,
    ahead: Vec<Stop>,
    running: Option<Attempt>,
}

impl KioskSlot {
    /// The window stays a kiosk if it was one when it last closed or crashed.
    pub fn of_window(data: &Path) -> Result<Self, AppError> {
        Ok(Self { kiosk: Lock::read(data)?.map(Kiosk::new).into(), ..Self::default() })
    }

    pub fn is_locked(&mut self) -> bool {
        self.kiosk.get_mut().is_some()
    }
}

impl Kiosk {
    fn new(lock: Lock) -> Self {
        Self {
            lock,
            invited: None,
            closing: KioskClosing::Vacant,
            just_arrived: false,
            start_problem: None,
            catalog: Arc::default(),
        }
    }
}

impl App {
    /// A program gives the input, so whoever takes part from now on is not human data.
    pub fn mark_participants_scripted(&self) {
        self.session.scripted.store(true, Ordering::Relaxed);
    }

    /// A session is on, so a front must allow only what a participant may do.
    pub fn is_kiosk(&self) -> bool {
        self.stage.is_reserved()
    }

    /// It also warms the sites of the task that comes next.
    pub async fn kiosk_view(self: &Arc<Self>) -> Result<KioskView, AppError> {
        let kiosk = self.session.kiosk.lock().await;
        self.present(kiosk.as_ref().ok_or_else(no_session)?).await
    }

    /// The attempt in the window, as far as whoever is at the window may see it.
    pub(crate) fn visible_stage(&self, attempt: &Attempt) -> Option<Stage> {
        if !self.is_kiosk() {
            return Some(stage_view(attempt));
        }
        Some(participants_stage(attempt)).filter(|stage| !stage.ended && !attempt.is_on_break())
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.session.scripted.load(Ordering::Relaxed)
    }

    async fn present(self: &Arc<Self>, kiosk: &Kiosk) -> Result<KioskView, AppError> {
        let study = self.study(&kiosk.lock.study).await?;
        let standing = self.standing(kiosk, &study).await?;
        let screen = self.screen(kiosk, &study, standing.as_ref()).await?;
        if let Some(Standing { participant, ahead, .. }) = &standing {
            if let Some(next) = ahead.first() {
                self.warm(kiosk, &study, &next.task);
            } else if matches!(screen, KioskScreen::Finished) && !participant.finished {
                self.store.finish_session(&participant.id).await?;
            }
        }
        let enrolled = standing.as_ref().map(|it| &it.participant.enrolment);
        let who = enrolled.or(kiosk.invited.as_ref().map(|(who, _)| who));
        let design = &study.protocol.design;
        Ok(KioskView {
            code: who.map(|who| who.code.clone()),
            scripted: self.is_scripted() || who.is_some_and(|who| who.scripted),
            pilot: who.is_some_and(|who| who.pilot),
            instructions: design.instructions.clone(),
            time_limit_seconds: design.time_limit_seconds,
            study: study.id,
            name: study.name,
            screen,
        })
    }

    /// Absent before consent, and once they have left or withdrawn.
    async fn standing(&self, kiosk: &Kiosk, study: &Study) -> Result<Option<Standing>, AppError> {
        let Some(id) = &kiosk.lock.participant else { return Ok(None) };
        let Some(participant) = self.store.participant(id).await? else { return Ok(None) };
        self.store.recover().await?;
        // It comes first, so that an attempt which is not running has its outcome in the trials.
        let running = self.stage.running();
        let trials = self.store.trials_of(id).await?;
        let ahead = stops_ahead(&study.protocol, &participant.enrolment, &trials);
        Ok(Some(Standing { participant, trials, ahead, running }))
    }

    async fn screen(
        &self,
        kiosk: &Kiosk,
        study: &Study,
        standing: Option<&Standing>,
    ) -> Result<KioskScreen, AppError> {
        let design = &study.protocol.design;
        let Some(Standing { participant, trials, ahead, running }) = standing else {
            return Ok(match kiosk.invited {
                Some(_) => KioskScreen::Consent { text: design.consent.clone() },
                None => KioskScreen::Closed { why: kiosk.closing },
            });
        };
        let last = trials.last();
        if let Some((attempt, trial)) = running.as_ref().zip(last) {
            return Ok(match attempt.is_on_break() {
                true => KioskScreen::Break,
                false => KioskScreen::Task {
                    place: place(trial.practice, trials, ahead),
                    stage: participants_stage(attempt).into(),
                    wants_response: wants_response(&attempt.start().task),
                },
            });
        }
        if let Some(unrated) = last.filter(|it| !it.rated && !is_lost(it)) {
            return self.rating_screen(unrated).await;
        }
        if participant.background.is_none() && !design.questions.is_empty() {
            return Ok(KioskScreen::Questions { questions: design.questions.clone() });
        }
        let Some(next) = ahead.first() else { return Ok(KioskScreen::Finished) };
        if kiosk.just_arrived {
            let count = |practice| ahead.iter().filter(|it| it.practice == practice).count();
            let (practice_tasks, measured_tasks) = (count(true), count(false));
            return Ok(KioskScreen::Instructions { practice_tasks, measured_tasks });
        }
        Ok(KioskScreen::Ready {
            place: place(next.practice, trials, ahead),
            lost: last.filter(|it| is_lost(it)).and_then(|it| it.outcome),
            replacement: next.replaces.is_some(),
            can_skip: kiosk.start_problem.is_some(),
        })
    }

    async fn rating_screen(&self, trial: &Trial) -> Result<KioskScreen, AppError> {
        let ending = trial.outcome.ok_or_else(|| {
            AppError::Conflict("this participant has a task open in another window".into())
        })?;
        let mut checks = None;
        if trial.practice {
            let score = self.attempt_detail(trial.attempt).await?.score;
            let results = score.into_iter().flat_map(|score| score.checks);
            checks = Some(
                results.map(|it| LiveCheck { label: it.label, verdict: it.verdict }).collect(),
            );
        }
        Ok(KioskScreen::Rating { attempt: trial.attempt, ending, checks })
    }
}

/// A task's id can give its answer away, and steps carry the checks.
fn participants_stage(attempt: &Attempt) -> Stage {
    Stage { task: String::new(), steps: Vec::new(), ..stage_view(attempt) }
}

fn no_session() -> AppError {
    AppError::NotFound("no participant's session is on".into())
}
