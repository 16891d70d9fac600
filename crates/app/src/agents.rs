//! Attempts by agents that call in from outside. Nothing here gives a check, a solution or a
//! reference answer away, and nothing reaches an attempt that was not started here.

mod admission;
mod claims;
mod extras;
mod known;

use std::{sync::Arc, time::Duration};

use tiltyard_browser::driver::Presence;
use tiltyard_engine::{
    Account, AttemptPlan, EngineError, Outcome, StepReply, now_ms, wants_response,
};
use tiltyard_model::{
    ActorName, AgentProfile, AttemptId, Conduct, Ending, Found, Lookup, ModelCall, Observation,
    Observe, PageReader, Run, RunId, Turn, WayIn,
};
use tiltyard_store::Lineage;
use tokio::time::timeout;

pub(crate) use self::known::AgentAttempts;
use self::known::Known;
pub use self::{
    admission::Admission,
    extras::{AttemptExtras, Hangup, Structure},
};
use crate::{
    App, AppError, Catalog, agent_named,
    briefing::{RESPONSE_FORMAT, intent_for_agent},
    chains::Earlier,
    settings::check_name,
    studies::refusal,
};

const TURN_DEADLINE: Duration = Duration::from_secs(5 * 60);

pub struct AttemptRequest {
    pub task: String,
    pub actor: String,
    pub run: Option<RunId>,
    pub observe: Observe,
    /// Show it in the window.
    pub watch: bool,
}

pub struct AgentAttempt {
    pub id: AttemptId,
    pub run: RunId,
    pub intent: String,
    pub observation: Arc<Observation>,
}

impl App {
    /// A new open run, to keep one evaluation's attempts apart from the actor's earlier ones.
    pub async fn begin_agent_run(&self, actor: &str) -> Result<RunId, AppError> {
        let actor = agent_named(&check_name(actor).map_err(AppError::Input)?);
        let catalog = self.agent_catalog();
        let run = new_open_run(actor, &catalog);
        self.begin_run(&catalog, &run, &[]).await?;
        Ok(run.id)
    }

    pub async fn start_agent_attempt(
        &self,
        request: AttemptRequest,
    ) -> Result<AgentAttempt, AppError> {
        self.start_agent_attempt_with(request, AttemptExtras::default()).await
    }

    pub async fn start_agent_attempt_with(
        &self,
        request: AttemptRequest,
        extras: AttemptExtras,
    ) -> Result<AgentAttempt, AppError> {
        let mut profile = extras.profile.unwrap_or(AgentProfile::of(WayIn::Http));
        if extras.cdp {
            profile.way = WayIn::Cdp;
        }
        claims::check_profile(&profile)?;
        let catalog = self.agent_catalog();
        let task = catalog.task(&request.task)?.clone();
        // Before any wait, so that the refusal is quick.
        let room = self.agents.room.lock().clone();
        room.require_place()?;
        self.require_sites(&catalog, &task).await?;
        let name = check_name(&request.actor).map_err(AppError::Input)?;
        // A refusal must come before the slot, which the run would go on owing.
        let turn = timeout(TURN_DEADLINE, catalog.sites.wait_for_turn(&task));
        extras.hangup.run_until_cancelled(turn).await.ok_or(EngineError::Ended)?.map_err(|_| {
            AppError::Busy(
                "another attempt has had this task's attached site for five minutes, and they take \
                 turns on it; end that attempt, then try again"
                    .into(),
            )
        })?;
        let mut places = vec![room.take_place()?];
        places.extend(extras.cdp.then(|| self.admit_cdp(request.watch)).transpose()?);
        let presence = if request.watch { Presence::Watched } else { Presence::Offscreen };
        let mut setup = self.setup(&catalog, &name, presence).await?;
        if extras.cdp {
            self.open_to_cdp(&mut setup).await?;
        }
        setup.observe.screenshot |= request.observe.screenshot;
        setup.observe.html = request.observe.html;

        let run = match (request.run, &catalog.study) {
            (Some(id), _) => self.open_run(&catalog, id).await?,
            (None, Some(study)) => {
                let new = new_open_run(setup.actor.clone(), &catalog);
                self.store.open_study_run(&study.id, &study.hash, new).await.map_err(refusal)?
            }
            (None, None) => {
                let tell = self.briefing().tell_impossible;
                self.store.open_run_with(&setup.actor, &catalog.id, tell).await?
            }
        };
        setup.actor = run.actor;
        if request.watch {
            drop(self.stage.claim()?);
        }
        let _continuing = match catalog.rubric(&task.id).follows.is_empty() {
            true => None,
            false => Some(self.agents.continuing.lock().await),
        };
        let told = self.store.told_of_impossible(run.id).await?;
        let repeat = self.store.next_repeat(run.id, &task.id).await?;
        let (terms, unready) =
            self.terms(&catalog, &task.id, &Lineage::Run(run.id, repeat), told).await?;
        let plan = AttemptPlan { task: task.clone(), slot: Some((run.id, repeat)), setup };
        if let Some(unready) = unready {
            // An agent that moves on still has this task in its count, and not as a failure.
            if unready.state == Earlier::Undecided {
                self.engine(&catalog).record_failed_start(&plan, &terms, unready.cause()).await?;
            }
            return Err(unready.refusal(&task.id));
        }
        self.store.add_slot(run.id, &task.id).await?;
        let (attempt, observation) = match request.watch {
            true => self.start_on_stage(&catalog, &plan, &terms).await?,
            false => self.engine(&catalog).start_unless(&plan, &terms, &extras.hangup).await?,
        };
        match attempt.describe_agent(profile).await {
            // The reply to its first step tells the agent of such an end.
            Ok(()) | Err(EngineError::Ended) => {}
            Err(error) => return Err(error.into()),
        }
        if extras.hangup.is_cancelled() {
            attempt.interrupt("Its client went away before the attempt had begun.").await?;
            return Err(EngineError::Ended.into());
        }
        self.agents.add(attempt.clone(), request.observe);
        let id = attempt.id();
        self.set_agent_structure(id, extras.structure);
        self.agents.look_after(id, places);
        Ok(AgentAttempt { id, run: run.id, intent: intent_for_agent(&task, told), observation })
    }

    /// How the answer must be written, if the attempt's task wants a JSON response.
    pub fn agent_response_format(&self, id: AttemptId) -> Option<&'static str> {
        let Known { attempt, .. } = self.agents.get(id).ok()?;
        wants_response(&attempt.start().task).then_some(RESPONSE_FORMAT.trim_end())
    }

    /// Also gives the parts of an observation that the agent asked for.
    pub async fn agent_step(
        &self,
        id: AttemptId,
        turn: Turn,
    ) -> Result<(StepReply, Observe), AppError> {
        self.agent_step_with(id, turn, Vec::new(), None).await
    }

    /// With the model calls that led to the turn. One that is `unusable` is stored with that as its
    /// error, and is not carried out.
    pub async fn agent_step_with(
        &self,
        id: AttemptId,
        turn: Turn,
        calls: Vec<ModelCall>,
        unusable: Option<String>,
    ) -> Result<(StepReply, Observe), AppError> {
        let (Known { attempt, observe, .. }, _visit) = self.agents.visit(id)?;
        claims::check_calls(&calls)?;
        let mut account = Account::default();
        (account.calls, account.unusable) = (calls, unusable);
        let reply = match attempt.step_with(turn, account).await {
            Ok(reply) => {
                if reply.outcome.is_some() {
                    self.agents.tell_of_end(id);
                }
                reply
            }
            // Its time ran out, or a person stopped it, while the agent was thinking.
            Err(EngineError::Ended) if self.agents.tell_of_end(id) => {
                let outcome = attempt.outcome().await?;
                let why = outcome.detail.iter().filter(|_| outcome.ending == Ending::Interrupted);
                let late = "the attempt had already ended, so this action was not taken";
                StepReply {
                    observation: Arc::default(),
                    error: Some(why.fold(late.into(), |late, why| format!("{late}. {why}"))),
                    outcome: Some(outcome),
                }
            }
            Err(error) => return Err(error.into()),
        };
        Ok((reply, observe))
    }

    pub async fn agent_observation(
        &self,
        id: AttemptId,
    ) -> Result<(Arc<Observation>, Observe), AppError> {
        let (known, _visit) = self.agents.visit(id)?;
        Ok((known.attempt.observe().await?, known.observe))
    }

    /// Reads the page through its DOM, which is not a step.
    pub async fn agent_lookup(&self, id: AttemptId, lookup: &Lookup) -> Result<Found, AppError> {
        let (Known { attempt, .. }, _visit) = self.agents.visit(id)?;
        attempt.look_up(lookup).await.map_err(|problem| match attempt.has_ended() {
            true => EngineError::Ended.into(),
            false => AppError::Input(problem),
        })
    }

    pub async fn abandon_agent_attempt(&self, id: AttemptId) -> Result<Outcome, AppError> {
        let outcome = self.agents.get(id)?.attempt.abandon(None).await?;
        self.agents.tell_of_end(id);
        Ok(outcome)
    }

    /// Whether a person has stepped in, here or in an earlier task of its chain.
    pub fn agent_was_assisted(&self, id: AttemptId) -> bool {
        self.agents.get(id).is_ok_and(|known| known.attempt.is_assisted())
    }

    /// Absent until the attempt has ended, and where it is not known.
    pub async fn agent_conduct(&self, id: AttemptId) -> Option<Conduct> {
        self.agents.get(id).ok().filter(|known| known.attempt.has_ended())?;
        self.engine(&self.catalog()).conduct(id).await
    }

    async fn open_run(&self, catalog: &Catalog, id: RunId) -> Result<Run, AppError> {
        let run = self.store.run(id).await?.filter(|run| run.open).ok_or_else(|| {
            AppError::NotFound(format!(
                "there is no open run {id}; leave `run` out, or make one with POST /v1/runs"
            ))
        })?;
        self.require_study_of(catalog, id).await?;
        catalog.require_suite_of(&run)?;
        Ok(run)
    }
}

fn new_open_run(actor: ActorName, catalog: &Catalog) -> Run {
    let suite = catalog.id.clone();
    Run { id: RunId::generate(), actor, suite, started_at_ms: now_ms(), open: true }
}
