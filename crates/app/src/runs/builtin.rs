//! The scripted agents that ship with Tiltyard.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use tiltyard_engine::{Attempt, EngineError, Outcome, Player, Setup};
use tiltyard_model::{Actor, AgentProfile, Observation, Task, WayIn};

use super::{Berth, Contender};
use crate::{AppError, stage::Script, views::BuiltinAgent};

impl BuiltinAgent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Noop => "noop",
            Self::Random => "random",
        }
    }

    /// The random agent is seeded by the task and the repeat, so that order cannot alter a score.
    pub(crate) fn actor(self, task: &Task, repeat: u32) -> Result<Box<dyn Actor>, AppError> {
        match self {
            Self::Solution => {
                tiltyard_agent::solution(task).map_err(|stuck| AppError::Input(stuck.to_string()))
            }
            Self::Noop => Ok(tiltyard_agent::noop()),
            Self::Random => {
                let digest = Sha256::digest(format!("{}\n{}\n{repeat}", task.id, task.intent));
                Ok(tiltyard_agent::random(
                    digest.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)),
                ))
            }
        }
    }
}

#[async_trait::async_trait]
impl Contender for BuiltinAgent {
    fn name(&self) -> &str {
        Self::name(*self)
    }

    fn profile(&self) -> AgentProfile {
        AgentProfile::of(WayIn::Scripted)
    }

    fn check(&self, task: &Task) -> Result<(), AppError> {
        self.actor(task, 0).map(drop)
    }

    async fn player<'a>(
        &'a self,
        berth: Berth<'a>,
        _: &mut Setup,
    ) -> Result<Box<dyn Player + 'a>, AppError> {
        Ok(Box::new(Scripted { agent: *self, berth }))
    }
}

struct Scripted<'a> {
    agent: BuiltinAgent,
    berth: Berth<'a>,
}

#[async_trait::async_trait]
impl Player for Scripted<'_> {
    async fn play(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
    ) -> Result<Outcome, EngineError> {
        match self.agent.actor(&attempt.start().task, self.berth.repeat) {
            Ok(actor) => self.berth.drive(attempt, first, Script::agent(actor)).await,
            Err(error) => attempt.abandon(Some(error.to_string())).await,
        }
    }
}
