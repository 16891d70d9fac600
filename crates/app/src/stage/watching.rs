//! Puts an agent on stage, and passes on what the person who watches it does.

use std::{sync::Arc, time::Duration};

use tiltyard_browser::driver::Presence;
use tiltyard_engine::{Attempt, AttemptPlan, Helm, Steering, Terms, drive_agent};
use tiltyard_model::{Actor, Agent, AgentProfile, AttemptId, Mode, Observation, WayIn};

use super::{Script, WATCHED_PACE, stage_view};
use crate::{
    App, AppError, Catalog, agent_named,
    authoring::take::is_take,
    views::{ControlState, NextActionView, SharedControl, Stage, Steer},
};

const MAX_NOTE_CHARS: usize = 2000;

/// An agent for one attempt on stage.
pub(crate) struct Cast {
    pub name: String,
    pub agent: Box<dyn Agent>,
    pub profile: AgentProfile,
    /// How long each action is shown before it is taken.
    pub pace: Duration,
}

impl Cast {
    pub fn new(name: &str, agent: Box<dyn Agent>, profile: AgentProfile) -> Self {
        Self { name: name.into(), agent, profile, pace: WATCHED_PACE }
    }

    pub fn scripted(name: &str, actor: Box<dyn Actor>) -> Self {
        Self::new(name, Script::agent(actor), AgentProfile::of(WayIn::Scripted))
    }

    pub(super) async fn play(
        self,
        attempt: Attempt,
        first: Arc<Observation>,
    ) -> Result<Stage, AppError> {
        if let Err(error) = attempt.describe_agent(self.profile).await {
            attempt.report_fault(error.to_string()).await?;
            return Err(error.into());
        }
        let stage = stage_view(&attempt);
        tokio::spawn(async move { drive_agent(&attempt, first, self.agent, self.pace).await });
        Ok(stage)
    }
}

impl App {
    /// Returns once the attempt is on stage. The agent then plays it to its end.
    pub(crate) async fn watch_agent(
        &self,
        catalog: &Catalog,
        task: &str,
        cast: Cast,
        mode: Mode,
    ) -> Result<Stage, AppError> {
        let agent = agent_named(&cast.name);
        let (plan, terms) = self.plan_stage(catalog, task, agent, mode).await?;
        self.play_on_stage(catalog, &plan, &terms, cast).await
    }

    /// The same, for a plan of the caller's, whose presence is [`Presence::Watched`].
    pub(crate) async fn play_on_stage(
        &self,
        catalog: &Catalog,
        plan: &AttemptPlan,
        terms: &Terms,
        cast: Cast,
    ) -> Result<Stage, AppError> {
        debug_assert_eq!(plan.setup.presence, Presence::Watched);
        let (attempt, first) = self.start_on_stage(catalog, plan, terms).await?;
        cast.play(attempt, first).await
    }

    pub async fn steer(&self, id: AttemptId, command: Steer) -> Result<(), AppError> {
        let steering = match command {
            Steer::Pause => Steering::Pause,
            Steer::Resume => Steering::Resume,
            Steer::Step => Steering::Step,
            Steer::TakeOver => Steering::TakeOver,
            Steer::HandBack { note } => {
                Steering::HandBack(checked_note(&note.unwrap_or_default())?)
            }
            Steer::Answer { note } => Steering::Answer(checked_note(&note)?.ok_or_else(|| {
                AppError::Input("the answer is empty; write one, or decline".into())
            })?),
            Steer::Decline => Steering::Decline,
        };
        let attempt = Some(self.staged(id)?).filter(|attempt| !is_take(attempt));
        let attempt = attempt.ok_or_else(|| AppError::Conflict("a take has no agent".into()))?;
        let refusal = attempt.steer(steering).await?;
        refusal.map_or(Ok(()), |why| Err(AppError::Conflict(why)))
    }
}

pub(super) fn control_view(attempt: &Attempt) -> Option<SharedControl> {
    let helm = attempt.helm().filter(|_| !is_take(attempt))?;
    let state = match helm {
        Helm { person_holds: true, .. } => ControlState::Person,
        Helm { question: Some(_), .. } => ControlState::Asking,
        Helm { paused: true, .. } => ControlState::Paused,
        _ => ControlState::Running,
    };
    Some(SharedControl {
        state,
        assisted: helm.assisted,
        scripted: helm.way_in == Some(WayIn::Scripted),
        clock_runs: !helm.clock_stands,
        agent_steps: helm.agent_steps,
        question: helm.question,
        next: helm.next.map(|next| NextActionView {
            action: next.action,
            target: next.target,
            reasoning: next.reasoning,
        }),
    })
}

fn checked_note(note: &str) -> Result<Option<String>, AppError> {
    if note.chars().count() > MAX_NOTE_CHARS {
        return Err(AppError::Input(format!(
            "a note may have at most {MAX_NOTE_CHARS} characters"
        )));
    }
    Ok(Some(note.trim().to_owned()).filter(|note| !note.is_empty()))
}
