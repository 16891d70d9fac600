//! Lets an agent take turns until its attempt ends.

use std::{sync::Arc, time::Duration};

use tiltyard_model::{Actor, Agent, Ending, Move, Observation, Sight, Turn};

use crate::{
    Account, Attempt, EngineError, Outcome,
    attempt::{Heard, Wish},
};

#[derive(Debug, Clone)]
pub struct Driven {
    pub outcome: Outcome,
    /// Why no other attempt by this agent would fare better.
    pub fatal: Option<String>,
}

/// `pace` is a pause in each turn, for onlookers. A watched attempt shows the chosen action in it.
pub async fn drive(
    attempt: &Attempt,
    first: Arc<Observation>,
    actor: Box<dyn Actor>,
    pace: Duration,
) -> Result<Outcome, EngineError> {
    Ok(drive_agent(attempt, first, Box::new(actor), pace).await?.outcome)
}

/// The same, for an agent that thinks.
pub async fn drive_agent(
    attempt: &Attempt,
    first: Arc<Observation>,
    mut agent: Box<dyn Agent>,
    pace: Duration,
) -> Result<Driven, EngineError> {
    let (mut observation, mut error, mut handback) = (first, None, None);
    let mut fatal = None;
    let pause = if attempt.helm().is_some() { Duration::ZERO } else { pace };
    attempt.set_pace(pace - pause).await;
    let outcome = loop {
        if !pause.is_zero()
            && let Ok(outcome) = tokio::time::timeout(pause, attempt.outcome()).await
        {
            break outcome;
        }
        let mut sight = Sight::new(&observation, attempt);
        (sight.error, sight.handback) = (error.as_deref(), handback.as_ref());
        let wish = match attempt.consult(&mut *agent, sight).await {
            Some(Move::Act(turn)) => Wish::Step(turn, Account::default()),
            Some(Move::Unusable { turn, problem }) => {
                Wish::Step(turn, Account { unusable: Some(problem), ..Account::default() })
            }
            Some(Move::AskForHelp(question)) => {
                let turn = Turn::of(format!("ask_for_help [{question}]"));
                Wish::Help(question, turn)
            }
            Some(Move::GiveUp(why)) => Wish::End(Ending::Abandoned, why),
            Some(Move::Outage(cause)) => Wish::End(Ending::Fault, cause),
            Some(Move::Fatal(cause)) => Wish::End(Ending::Interrupted, fatal.insert(cause).clone()),
            _ => break attempt.outcome().await,
        };
        match attempt.propose(wish).await {
            Ok(Heard { reply, handback: heard }) if reply.outcome.is_none() => {
                (observation, error, handback) = (reply.observation, reply.error, heard);
                // A person came first, and may have mended the cause.
                fatal = None;
            }
            _ => break attempt.outcome().await,
        }
    };
    Ok(Driven { outcome: outcome?, fatal })
}
