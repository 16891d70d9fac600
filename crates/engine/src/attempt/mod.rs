//! An attempt, as its callers hold it. A task of its own does the work, so a caller that goes away
//! in mid-step loses nothing.

mod account;
mod browser_health;
mod clock;
mod commands;
mod ending;
mod guests;
mod insight;
mod journal;
mod life;
mod person;
mod record;
mod sharing;
mod start;
mod upkeep;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_browser::{Browser, DomNode, Session, View, driver::Presence};
use tiltyard_model::{
    ActorName, AgentProfile, AttemptId, AttemptStart, Ending, Limits, Mode, Observation, Observe,
    Rules, RunId, Step, SuiteId, Task, Turn, Verdict, Viewport,
};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

pub(crate) use self::sharing::{Heard, Wish};
pub use self::{
    account::Account,
    insight::Insight,
    journal::{Deeds, RefusedHost},
    person::{AppKey, Control},
    sharing::{Helm, NextAction, Steering},
};
use crate::{EngineError, checks::LiveChecks};

#[derive(Clone)]
pub struct AttemptPlan {
    pub task: Arc<Task>,
    /// The run, and which repeat of the task this is in it.
    pub slot: Option<(RunId, u32)>,
    pub setup: Setup,
}

/// What the attempts of one run have in common.
#[derive(Clone)]
pub struct Setup {
    pub actor: ActorName,
    pub suite: SuiteId,
    pub rules: Rules,
    pub mode: Mode,
    pub limits: Limits,
    pub viewport: Viewport,
    pub browser: Arc<dyn Browser>,
    pub presence: Presence,
    /// The tree is always taken. Whatever is taken is stored, but for the HTML.
    pub observe: Observe,
    /// The only folder that an agent may upload from.
    pub uploads: Option<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct Progress {
    /// The latest steps, oldest first, without step 0. All are on disk.
    pub steps: Vec<Step>,
    /// Live, in the task's order. Whoever shows them must respect the attempt's mode.
    pub checks: Vec<Verdict>,
    pub draft: String,
    /// Set once the end is on disk, or with the reason why it could not be saved.
    pub end: Option<Result<Outcome, String>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub ending: Ending,
    pub detail: Option<String>,
    pub verdict: Verdict,
    pub steps: u32,
    pub elapsed_ms: u64,
}

#[derive(Debug, Clone)]
pub struct StepReply {
    pub observation: Arc<Observation>,
    /// Why the action failed.
    pub error: Option<String>,
    /// Set if this step ended the attempt.
    pub outcome: Option<Outcome>,
}

#[derive(Clone)]
pub struct Attempt {
    start: Arc<AttemptStart>,
    clock: Arc<clock::Clock>,
    ledger: Arc<account::Ledger>,
    desk: Arc<guests::Desk>,
    commands: mpsc::Sender<Command>,
    progress: watch::Receiver<Progress>,
    view: watch::Receiver<View>,
    helm: watch::Receiver<Helm>,
    is_watched: bool,
    keys: broadcast::Sender<AppKey>,
    /// Weak, so that a handle to an ended attempt keeps no browser or world alive.
    session: std::sync::Weak<Session>,
    live: std::sync::Weak<LiveChecks>,
}

type Reply<T> = oneshot::Sender<Result<T, EngineError>>;

enum Command {
    Propose(Wish, Reply<Heard>),
    Steer(Steering, Reply<Option<String>>),
    Pace(Duration),
    PersonsTurn(Turn, Reply<Option<String>>),
    Describe(AgentProfile, Reply<()>),
    Observe(Reply<Arc<Observation>>),
    ObserveAlso(Observe, Reply<()>),
    Control(Control, Reply<Option<String>>),
    End(Ending, Option<String>),
}

impl Attempt {
    pub fn id(&self) -> AttemptId {
        self.start.id
    }

    pub fn start(&self) -> &AttemptStart {
        &self.start
    }

    pub fn elapsed_ms(&self) -> u64 {
        match &self.progress.borrow().end {
            Some(Ok(outcome)) => outcome.elapsed_ms,
            _ => self.clock.elapsed_ms(Instant::now()),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.progress.borrow().end.is_some()
    }

    /// A break stops the clock and the time limit. Whoever allows one must hide the site.
    pub fn set_break(&self, wanted: bool) {
        self.clock.set_break(wanted, Instant::now());
    }

    pub fn is_on_break(&self) -> bool {
        self.clock.is_on_break()
    }

    /// All breaks so far, together.
    pub fn break_ms(&self) -> u64 {
        self.clock.break_ms(Instant::now())
    }

    pub fn progress(&self) -> watch::Receiver<Progress> {
        self.progress.clone()
    }

    pub fn view(&self) -> watch::Receiver<View> {
        self.view.clone()
    }

    /// Shortcuts pressed in the site's page that only the app's own controls can carry out.
    pub fn keys(&self) -> broadcast::Receiver<AppKey> {
        self.keys.subscribe()
    }

    /// Returns once the step is on disk. A bad action is a step with an error.
    ///
    /// In a watched attempt it waits while the agent is paused or a person has control. No step is
    /// taken if they came first, or if the action is `ask_for_help`; the error then tells of it.
    pub async fn step(&self, turn: Turn) -> Result<StepReply, EngineError> {
        self.step_with(turn, Account::default()).await
    }

    /// The same, with what an agent has to say of the turn.
    pub async fn step_with(&self, turn: Turn, account: Account) -> Result<StepReply, EngineError> {
        self.step_in_words(turn, account).await
    }

    pub async fn observe(&self) -> Result<Arc<Observation>, EngineError> {
        self.ask(Command::Observe).await
    }

    /// A person's use of the browser's own controls. It gives the reason if that failed.
    pub async fn control(&self, control: Control) -> Result<Option<String>, EngineError> {
        self.ask(|reply| Command::Control(control, reply)).await
    }

    /// What stands in a person's answer box, for the live checks.
    pub fn set_draft(&self, answer: &str) -> Result<(), EngineError> {
        self.live.upgrade().ok_or(EngineError::Ended)?.set_answer(answer);
        Ok(())
    }

    /// Find in page. It changes nothing, so it is not a step.
    pub async fn find(&self, text: &str, backwards: bool) -> Result<u32, EngineError> {
        Ok(self.session.upgrade().ok_or(EngineError::Ended)?.find(text, backwards).await?)
    }

    /// Empty if the page cannot give it, or the attempt has ended.
    pub async fn dom(&self) -> Vec<DomNode> {
        match self.session.upgrade() {
            Some(session) => session.dom().await,
            None => Vec::new(),
        }
    }

    /// The actor gives up. The state that they leave is still scored.
    pub async fn abandon(&self, why: Option<String>) -> Result<Outcome, EngineError> {
        self.end(Ending::Abandoned, why).await
    }

    /// Ends it through no fault of the actor's, so it is undecided.
    pub async fn interrupt(&self, why: &str) -> Result<Outcome, EngineError> {
        self.end(Ending::Interrupted, Some(why.into())).await
    }

    /// The site, the app or the agent's model is broken, so it is undecided.
    pub async fn report_fault(&self, what: String) -> Result<Outcome, EngineError> {
        self.end(Ending::Fault, Some(what)).await
    }

    /// Waits for the end, whoever brings it about.
    pub async fn outcome(&self) -> Result<Outcome, EngineError> {
        let mut progress = self.progress();
        let end = progress
            .wait_for(|progress| progress.end.is_some())
            .await
            .ok()
            .and_then(|progress| progress.end.clone());
        end.unwrap_or_else(|| Err("Tiltyard failed inside the attempt".into()))
            .map_err(EngineError::Unsaved)
    }

    async fn end(&self, ending: Ending, detail: Option<String>) -> Result<Outcome, EngineError> {
        // If it has ended already, that end stands.
        let _ = self.commands.send(Command::End(ending, detail)).await;
        self.outcome().await
    }

    async fn ask<T>(&self, command: impl FnOnce(Reply<T>) -> Command) -> Result<T, EngineError> {
        let (reply, answer) = oneshot::channel();
        self.commands.send(command(reply)).await.map_err(|_| EngineError::Ended)?;
        answer.await.map_err(|_| EngineError::Ended)?
    }
}
