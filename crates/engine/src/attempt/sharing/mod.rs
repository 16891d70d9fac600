//! Shared control. All that an agent wants passes one gate in the attempt's own loop, where a person
//! who watches can hold it up or come first. With nobody watching, the gate is open.

mod gate;
mod steering;
mod words;

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_model::{Ending, Handback, Observation, Step, Turn, WayIn};
use tokio::sync::watch;

use super::{Account, Attempt, Command, Outcome, Reply, StepReply};
use crate::EngineError;

/// What the person who watches an agent can do.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Steering {
    Pause,
    Resume,
    /// Lets one action through, and pauses.
    Step,
    TakeOver,
    HandBack(Option<String>),
    /// These two are for the agent's question.
    Answer(String),
    Decline,
}

/// Who holds a watched attempt, and what its agent means to do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Helm {
    pub person_holds: bool,
    pub paused: bool,
    /// What the agent has asked, and waits to hear.
    pub question: Option<String>,
    pub next: Option<NextAction>,
    pub assisted: bool,
    pub clock_stands: bool,
    /// Once the agent has been described.
    pub way_in: Option<WayIn>,
    /// Only these count towards the step limit.
    pub agent_steps: u32,
}

/// With passwords masked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NextAction {
    /// Absent if the agent cannot go on, and `reasoning` then says why.
    pub action: Option<String>,
    pub target: Option<String>,
    pub reasoning: Option<String>,
}

/// What an agent wants next.
pub(crate) enum Wish {
    Step(Turn, Account),
    /// The question, and the turn that carried it.
    Help(String, Turn),
    End(Ending, String),
}

/// What came of a wish.
pub(crate) struct Heard {
    pub reply: StepReply,
    /// Set if no step was taken, since a person came first or was asked.
    pub handback: Option<Handback>,
}

pub(super) struct Proposal {
    wish: Wish,
    reply: Reply<Heard>,
}

/// Tokens, and US dollars.
type Spending = (Option<u64>, Option<f64>);

#[derive(Default)]
pub(super) struct Sharing {
    is_watched: bool,
    helm: Helm,
    published: watch::Sender<Helm>,
    /// How long an action is shown before it is taken.
    pub pace: Duration,
    /// Oldest first. There are several only if an outside agent does not wait for its replies.
    waiting: VecDeque<Proposal>,
    /// When the first of those was shown, if it has been.
    shown_at: Option<Instant>,
    may_step: bool,
    /// Gathered since the person took over, until the agent has been told.
    handback: Option<Handback>,
    /// Questions since the last step or help.
    vain_questions: u32,
    /// A question went unanswered, and no control has been used since.
    person_is_away: bool,
    /// What the agent reported with turns that became no step.
    unspent: Spending,
    /// An agent that waits for a step's reply hears of the end in that reply, with this error.
    last_word: Option<(Reply<Heard>, Option<String>)>,
}

/// The replies that are owed when the attempt ends.
pub(super) struct Farewell {
    observation: Arc<Observation>,
    last_word: Option<(Reply<Heard>, Option<String>)>,
    /// Dropping these tells their agent that it has ended, which must not come before the end.
    _unheard: Vec<Proposal>,
}

impl Farewell {
    pub fn give(self, outcome: Result<Outcome, EngineError>) {
        let Some((reply, error)) = self.last_word else { return };
        let _ = reply.send(outcome.map(|outcome| Heard {
            reply: StepReply { observation: self.observation, error, outcome: Some(outcome) },
            handback: None,
        }));
    }
}

impl Sharing {
    pub fn new(is_watched: bool, assisted: bool) -> Self {
        let helm = Helm { assisted, ..Helm::default() };
        Self { is_watched, published: watch::Sender::new(helm.clone()), helm, ..Self::default() }
    }

    pub fn subscribe(&self) -> watch::Receiver<Helm> {
        self.published.subscribe()
    }

    pub fn person_holds(&self) -> bool {
        self.helm.person_holds
    }

    pub fn propose(&mut self, wish: Wish, reply: Reply<Heard>) {
        self.waiting.push_back(Proposal { wish, reply });
    }

    pub fn note_way_in(&mut self, way: WayIn) {
        self.helm.way_in = Some(way);
    }

    pub fn note_step(&mut self, step: &Step) {
        match &mut self.handback {
            Some(handback) if self.helm.person_holds => handback.steps.push(step.clone()),
            _ => self.helm.agent_steps += 1,
        }
    }

    pub fn locks_person_out(&self) -> bool {
        self.is_watched && !self.helm.person_holds
    }
}

impl Attempt {
    /// Absent unless this is an agent's attempt that a person watches. Each change of it also
    /// shows as one of [`Attempt::progress`].
    pub fn helm(&self) -> Option<Helm> {
        self.is_watched.then(|| self.helm.borrow().clone())
    }

    /// A person has stepped in, here or in an earlier task of its chain.
    pub fn is_assisted(&self) -> bool {
        self.helm.borrow().assisted
    }

    /// Gives the reason if it does not fit the attempt's state.
    pub async fn steer(&self, steering: Steering) -> Result<Option<String>, EngineError> {
        self.ask(|reply| Command::Steer(steering, reply)).await
    }

    /// How long each of a watched agent's actions is shown first. Its clock stands meanwhile.
    pub async fn set_pace(&self, pace: Duration) {
        // An attempt that has ended needs none.
        let _ = self.commands.send(Command::Pace(pace)).await;
    }

    /// A step by the person who holds the attempt. It gives the reason if that failed.
    pub async fn step_as_person(&self, turn: Turn) -> Result<Option<String>, EngineError> {
        self.ask(|reply| Command::PersonsTurn(turn, reply)).await
    }

    pub(crate) async fn propose(&self, wish: Wish) -> Result<Heard, EngineError> {
        self.ask(|reply| Command::Propose(wish, reply)).await
    }

    /// For an agent that has only action text to speak with, and an error to hear from.
    pub(super) async fn step_in_words(
        &self,
        turn: Turn,
        account: Account,
    ) -> Result<StepReply, EngineError> {
        let wish = match words::question_in(&turn.action).filter(|_| account.unusable.is_none()) {
            Some(question) => {
                self.leave_calls(account.calls);
                Wish::Help(question, turn)
            }
            None => Wish::Step(turn, account),
        };
        let Heard { reply, handback } = self.propose(wish).await?;
        Ok(StepReply { error: handback.as_ref().map(words::tell).or(reply.error), ..reply })
    }
}
