//! The one attempt that the window shows: a person's, or an agent's that a person watches.

mod reference;
mod script;
mod view;
mod watching;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tiltyard_browser::{Action, complete_address, driver::Presence};
use tiltyard_engine::{Attempt, AttemptPlan, Control, EngineError, Terms, wants_response};
use tiltyard_model::{ActorKind, ActorName, AttemptId, Mode, Observation, Task, Turn};
use tiltyard_store::Lineage;
use tokio::{sync::watch, time::timeout};

pub(crate) use self::{script::Script, view::stage_view, watching::Cast};
use crate::{
    App, AppError, Catalog,
    authoring::take::is_take,
    views::{AttemptDetail, Browse, Finish, Stage, StageRequest},
};

/// How long an agent's action is shown first: enough for a person to see it, and to pause.
pub(crate) const WATCHED_PACE: Duration = Duration::from_millis(900);

/// Another attempt may hold an attached site for minutes, which nobody should wait for unawares.
pub(crate) const TURN_PATIENCE: Duration = Duration::from_secs(2);

/// Far above any real answer, and short enough that the action which carries it always parses.
const MAX_ANSWER_CHARS: usize = 10_000;

#[derive(Default)]
pub(crate) struct StageSlot {
    pub shown: watch::Sender<Option<Attempt>>,
    starting: tokio::sync::Mutex<()>,
    /// For a participant's session, which begins its attempts without a claim.
    reserved: AtomicBool,
}

impl StageSlot {
    /// Keeps others from starting an attempt for the stage while the guard lives.
    pub fn claim(&self) -> Result<tokio::sync::MutexGuard<'_, ()>, AppError> {
        if self.running().is_some_and(|attempt| is_take(&attempt)) {
            let problem = "a draft's site is open in the window; close it on the Author page first";
            return Err(AppError::Conflict(problem.into()));
        }
        let claim = self.starting.try_lock().ok().filter(|_| self.running().is_none());
        if self.is_reserved() {
            return Err(AppError::Conflict("a participant's session has the window".into()));
        }
        claim.ok_or_else(|| {
            AppError::Conflict("another attempt is in the window; finish or stop it first".into())
        })
    }

    /// What was on stage is forgotten, so that neither side sees the other's last attempt.
    pub fn set_reserved(&self, reserved: bool) {
        self.shown.send_replace(None);
        self.reserved.store(reserved, Ordering::SeqCst);
    }

    pub fn is_reserved(&self) -> bool {
        self.reserved.load(Ordering::SeqCst)
    }

    pub fn running(&self) -> Option<Attempt> {
        self.shown.borrow().clone().filter(|attempt| !attempt.has_ended())
    }
}

impl App {
    pub async fn begin_stage(&self, request: &StageRequest) -> Result<Stage, AppError> {
        self.begin_stage_on(&self.catalog(), request).await
    }

    pub(crate) async fn begin_stage_on(
        &self,
        catalog: &Catalog,
        StageRequest { task, mode, agent }: &StageRequest,
    ) -> Result<Stage, AppError> {
        if let Some(agent) = agent {
            let cast = Cast::scripted(agent.name(), agent.actor(catalog.task(task)?, 0)?);
            return self.watch_agent(catalog, task, cast, *mode).await;
        }
        self.begin_stage_as(catalog, task, self.person(), *mode).await
    }

    pub(crate) async fn begin_stage_as(
        &self,
        catalog: &Catalog,
        task: &str,
        person: ActorName,
        mode: Mode,
    ) -> Result<Stage, AppError> {
        if self.is_scripted() {
            let problem = "with `--scripted`, tasks are attempted only in a study's session: \
                           anywhere else they would be stored as a person's";
            return Err(AppError::Conflict(problem.into()));
        }
        let (plan, terms) = self.plan_stage(catalog, task, person, mode).await?;
        let (attempt, _) = self.start_on_stage(catalog, &plan, &terms).await?;
        Ok(stage_view(&attempt))
    }

    async fn plan_stage(
        &self,
        catalog: &Catalog,
        task: &str,
        actor: ActorName,
        mode: Mode,
    ) -> Result<(AttemptPlan, Terms), AppError> {
        let task = catalog.task(task)?.clone();
        self.make_way(catalog, &task).await?;
        let mut setup = match actor.kind {
            ActorKind::Agent => self.setup(catalog, &actor.name, Presence::Watched).await?,
            ActorKind::Human => {
                let setup = self.setup(catalog, "", Presence::Person).await?;
                tiltyard_engine::Setup { actor, limits: self.options.person_limits, ..setup }
            }
        };
        setup.mode = mode;
        let lineage =
            Lineage::Alone { actor: setup.actor.clone(), suite_hash: catalog.id.hash.clone() };
        // A person is always offered to say that it cannot be done.
        let told = setup.actor.kind == ActorKind::Human || self.briefing().tell_impossible;
        let (terms, unready) = self.terms(catalog, &task.id, &lineage, told).await?;
        match unready {
            Some(unready) => Err(unready.refusal(&task.id)),
            None => Ok((AttemptPlan { task, slot: None, setup }, terms)),
        }
    }

    /// Fails unless the window and the task's sites are to be had.
    pub(crate) async fn make_way(
        &self,
        catalog: &Catalog,
        task: &Arc<Task>,
    ) -> Result<(), AppError> {
        self.require_sites(catalog, task).await?;
        // The attempt in the window may be the one that holds the site.
        drop(self.stage.claim()?);
        await_turn(catalog, task).await
    }

    /// Gives the reason if the command did not work.
    pub async fn browse(&self, id: AttemptId, command: Browse) -> Result<Option<String>, AppError> {
        let attempt = self.attempt_in_view(id)?;
        let control = Control::Act(match command {
            Browse::CloseTab { index } => {
                return Ok(attempt.control(Control::CloseTab(index)).await?);
            }
            Browse::Goto { address } => Action::Goto(typed_address(address.trim(), &attempt)),
            Browse::Back => Action::GoBack,
            Browse::Forward => Action::GoForward,
            Browse::Reload => Action::Reload,
            Browse::NewTab => Action::NewTab,
            Browse::FocusTab { index } => Action::FocusTab(index),
            Browse::AnswerDialog { accept, text } => {
                Action::Dialog { accept, text: text.filter(|_| accept) }
            }
        });
        Ok(attempt.control(control).await?)
    }

    /// Whether this attempt is in the window, and its answer is a WebArena-Verified response.
    pub fn stage_wants_response(&self, id: AttemptId) -> bool {
        self.staged(id).is_ok_and(|attempt| wants_response(&attempt.start().task))
    }

    pub fn set_draft(&self, id: AttemptId, answer: &str) -> Result<(), AppError> {
        Ok(self.persons_attempt(id)?.set_draft(checked_answer(answer)?)?)
    }

    pub async fn find(&self, id: AttemptId, text: &str, backwards: bool) -> Result<u32, AppError> {
        Ok(self.attempt_in_view(id)?.find(text, backwards).await?)
    }

    pub async fn finish(&self, id: AttemptId, how: Finish) -> Result<AttemptDetail, AppError> {
        if self.staged(id).is_ok_and(|attempt| is_take(&attempt)) {
            let problem =
                "this is an author's take, which has no verdict; end it on the Author page";
            return Err(AppError::Conflict(problem.into()));
        }
        let action = match how {
            Finish::Answer { answer } => Action::Stop(checked_answer(&answer)?.into()),
            Finish::Infeasible { reason } => Action::Infeasible(checked_answer(&reason)?.into()),
            Finish::Abandon => {
                let attempt = self.staged(id)?;
                match person_holds(&attempt) {
                    true => attempt.abandon(None).await?,
                    false => attempt.interrupt("An onlooker stopped the agent.").await?,
                };
                return self.attempt_detail(id).await;
            }
        };
        let attempt = self.persons_attempt(id)?;
        match attempt.step_as_person(Turn::of(action.to_string())).await {
            Ok(Some(refusal)) => return Err(AppError::Conflict(refusal)),
            // If a limit came first, its verdict stands.
            Ok(None) | Err(EngineError::Ended) => attempt.outcome().await?,
            Err(error) => return Err(error.into()),
        };
        self.attempt_detail(id).await
    }

    pub(crate) async fn start_on_stage(
        &self,
        catalog: &Catalog,
        plan: &AttemptPlan,
        terms: &Terms,
    ) -> Result<(Attempt, Arc<Observation>), AppError> {
        let _starting = self.stage.claim()?;
        let (attempt, first) = self.engine(catalog).start_with(plan, terms).await?;
        if attempt.helm().is_some() {
            attempt.set_pace(WATCHED_PACE).await;
        }
        self.stage.shown.send_replace(Some(attempt.clone()));
        Ok((attempt, first))
    }

    pub(crate) fn person(&self) -> ActorName {
        ActorName { name: self.settings.lock().person(), kind: ActorKind::Human }
    }

    fn staged(&self, id: AttemptId) -> Result<Attempt, AppError> {
        let shown = self.stage.shown.borrow().clone().filter(|attempt| attempt.id() == id);
        shown.ok_or_else(|| AppError::NotFound(format!("attempt {id} is not in the window")))
    }

    fn attempt_in_view(&self, id: AttemptId) -> Result<Attempt, AppError> {
        Some(self.persons_attempt(id)?)
            // An agent's clock stands while a person has control, and that is no break.
            .filter(|attempt| attempt.helm().is_some() || !attempt.is_on_break())
            .ok_or_else(|| AppError::Conflict("the site cannot be used during a break".into()))
    }

    fn persons_attempt(&self, id: AttemptId) -> Result<Attempt, AppError> {
        Some(self.staged(id)?).filter(person_holds).ok_or_else(|| {
            AppError::Conflict("an agent holds this attempt; take over first".into())
        })
    }
}

pub(crate) async fn await_turn(catalog: &Catalog, task: &Task) -> Result<(), AppError> {
    timeout(TURN_PATIENCE, catalog.sites.wait_for_turn(task)).await.map_err(|_| {
        let problem = "another attempt is using this task's attached site, which takes one at a \
                       time; try again when it has ended";
        AppError::Busy(problem.into())
    })
}

fn person_holds(attempt: &Attempt) -> bool {
    attempt.start().actor.kind == ActorKind::Human
        || attempt.helm().is_some_and(|it| it.person_holds)
}

fn checked_answer(answer: &str) -> Result<&str, AppError> {
    if answer.chars().count() > MAX_ANSWER_CHARS {
        return Err(AppError::Input(format!(
            "an answer may have at most {MAX_ANSWER_CHARS} characters"
        )));
    }
    Ok(answer.trim())
}

/// In full, as it is stored. A path typed in a blank tab is on the task's first site.
fn typed_address(typed: &str, attempt: &Attempt) -> String {
    let here = attempt.view().borrow().active_url();
    let mut bases = here.iter().chain(&attempt.start().task.start_urls);
    bases.find_map(|base| complete_address(typed, base)).unwrap_or_else(|| typed.to_owned())
}
