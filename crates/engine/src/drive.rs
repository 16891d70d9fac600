//! Lets an agent take turns until its attempt ends.

use std::{sync::Arc, time::Duration};

use tiltyard_model::{Actor, Agent, Handback, HandoffKind, Move, Observation, Sight};

use crate::{Account, Attempt, EngineError, Outcome};

/// An agent that keeps asking when nobody answers would never take a step, nor reach a limit.
const MOST_UNANSWERED: u32 = 5;

#[derive(Debug, Clone)]
pub struct Driven {
    pub outcome: Outcome,
    /// Why no other attempt by this agent would fare better.
    pub fatal: Option<String>,
}

/// `pace` is a pause before each turn, for onlookers.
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
    let (mut fatal, mut unanswered) = (None, 0);
    let outcome = loop {
        if !pace.is_zero()
            && let Ok(outcome) = tokio::time::timeout(pace, attempt.outcome()).await
        {
            break outcome;
        }
        let mut sight = Sight::new(&observation, attempt);
        (sight.error, sight.handback) = (error.as_deref(), handback.as_ref());
        let (turn, unusable) = match attempt.consult(&mut *agent, sight).await {
            Some(Move::Act(turn)) => (turn, None),
            Some(Move::Unusable { turn, problem }) => (turn, Some(problem)),
            Some(Move::AskForHelp(question)) if unanswered < MOST_UNANSWERED => {
                let _ = attempt.note_handoff(HandoffKind::AskedForHelp, Some(question)).await;
                (error, handback, unanswered) = (None, Some(Handback::default()), unanswered + 1);
                continue;
            }
            Some(Move::AskForHelp(why) | Move::GiveUp(why)) => {
                break attempt.abandon(Some(why)).await;
            }
            Some(Move::Outage(cause)) => break attempt.report_fault(cause).await,
            Some(Move::Fatal(cause)) => break attempt.interrupt(fatal.insert(cause)).await,
            _ => break attempt.outcome().await,
        };
        match attempt.step_with(turn, Account { unusable, ..Account::default() }).await {
            Ok(reply) if reply.outcome.is_none() => {
                (observation, error) = (reply.observation, reply.error);
                (handback, unanswered) = (None, 0);
            }
            _ => break attempt.outcome().await,
        }
    };
    Ok(Driven { outcome: outcome?, fatal })
}
