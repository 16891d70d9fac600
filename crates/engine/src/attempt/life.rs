//! The loop that owns a running attempt: it takes steps one at a time and puts each on disk.

use std::{
    future::pending,
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_browser::{Action, BrowserError, Guests, Pass, Recorded, Session, Target};
use tiltyard_model::{
    ActorKind, Ask, AttemptStart, Ending, Observation, Observe, SharedAssessor, Task, Turn, Verdict,
};
use tokio::{
    sync::{broadcast, mpsc, watch},
    task::JoinSet,
};

use super::{
    Account, AppKey, Command, Progress,
    account::Ledger,
    clock::Clock,
    ending::Close,
    guests::{Desk, next_cue},
    journal::Scribe,
    person::Glimpse,
    sharing::Sharing,
};
use crate::{
    Engine,
    checks::{LiveChecks, NetworkChecks},
    limits::Referee,
    login::Keeper,
    lookout::Lookout,
    response::parse_action,
    secrets::Secrets,
    side::Side,
};

pub(super) struct Life {
    pub engine: Engine,
    pub start: Arc<AttemptStart>,
    pub task: Arc<Task>,
    pub assessor: Option<SharedAssessor>,
    /// Present if its container sites are compared at the end.
    pub asks: Option<Vec<Ask>>,
    pub clock: Arc<Clock>,
    pub ledger: Arc<Ledger>,
    pub side: Arc<Side>,
    pub lookout: Lookout,
    pub keeper: Keeper,
    pub network: Option<NetworkChecks>,
    pub session: Arc<Session>,
    pub recorded: Option<mpsc::UnboundedReceiver<Recorded>>,
    pub guests: Option<Guests>,
    pub desk: Arc<Desk>,
    pub live: Arc<LiveChecks>,
    pub watchers: JoinSet<()>,
    pub observe: Observe,
    pub referee: Referee,
    pub secrets: Secrets,
    pub progress: watch::Sender<Progress>,
    pub keys: broadcast::Sender<AppKey>,
    /// The observation after the latest step.
    pub last: Arc<Observation>,
    pub last_checks: Vec<Verdict>,
    pub glimpse: Glimpse,
    pub sharing: Sharing,
    pub next_index: u32,
    /// Only in an author's take.
    pub scribe: Option<Scribe>,
}

/// What was done in a step, before it is stored.
pub(super) struct Done {
    pub at: Instant,
    pub turn: Turn,
    pub account: Account,
    /// Absent if the text could not be parsed.
    pub action: Option<Action>,
    pub target: Option<Target>,
    pub error: Option<String>,
    /// The next action came first, so the changes and requests by now are that one's.
    pub overtaken: bool,
}

impl Done {
    pub fn at(at: Instant) -> Self {
        Self {
            at,
            turn: Turn::default(),
            account: Account::default(),
            action: None,
            target: None,
            error: None,
            overtaken: false,
        }
    }

    pub fn action(at: Instant, action: Action) -> Self {
        Self { turn: Turn::of(action.to_string()), action: Some(action), ..Self::at(at) }
    }
}

/// `Err` ends the attempt.
pub(super) type Flow<T = ()> = Result<T, Close>;

impl Life {
    pub async fn run(mut self, mut inbox: mpsc::Receiver<Command>) {
        let seconds = self.start.conditions.limits.seconds;
        let (side, clock) = (self.side.clone(), self.clock.clone());
        let mut died = Box::pin(async move { side.lease.died().await });
        let close = loop {
            let deadline =
                seconds.and_then(|it| self.clock.deadline(Duration::from_secs(it.into())));
            let gate_due = self.gate_due();
            let flow = tokio::select! {
                biased;
                cause = &mut died => {
                    // It ends either way, but what the person did so far is kept.
                    let _ = self.catch_up_with_person().await;
                    Err(Close::fault(cause))
                }
                () = clock.changed.notified() => {
                    // Those who follow the attempt hear of the break.
                    self.progress.send_modify(|_| {});
                    Ok(())
                }
                () = until(deadline) => {
                    Err(Close::out_of_time(seconds.unwrap_or_default(), &self.progress.borrow().draft))
                }
                recorded = next_recorded(&mut self.recorded) => self.follow_person(recorded).await,
                cue = next_cue(&mut self.guests) => self.follow_guests(cue).await.map(drop),
                () = until(self.glimpse.due) => self.take_glimpse().await,
                () = until(self.keeper.due()) => {
                    self.keep_logins_alive().await;
                    Ok(())
                }
                () = until(gate_due) => Ok(()),
                command = inbox.recv() => match command {
                    Some(command) => self.obey(command).await,
                    None => Err(Close::new(Ending::Interrupted, None)),
                },
            };
            let flow = if flow.is_ok() { self.tend_gate().await } else { flow };
            if let Err(close) = flow {
                break close;
            }
        };
        // It holds the sites' copies.
        drop(died);
        let farewell = self.close_gate();
        farewell.give(self.finish(close).await);
    }

    /// Gives the action's error beside whether the attempt goes on.
    pub async fn take_turn(&mut self, turn: Turn, account: Account) -> (Option<String>, Flow) {
        let at = Instant::now();
        if let Err(close) = self.catch_up_with_person().await {
            return (None, Err(close));
        }
        let held = self.hold_guests().await;
        let parsed = match &account.unusable {
            Some(problem) => Err(problem.clone()),
            None => parse_action(&turn.action, &self.task).map_err(|error| error.to_string()),
        };
        let error = parsed.as_ref().err().cloned();
        let done = Done { turn, account, action: parsed.ok(), error, ..Done::at(at) };
        let answers = matches!(done.action, Some(Action::Stop(_) | Action::Infeasible(_)));
        let pass = match held {
            Ok(pass) => pass,
            Err(hung) if answers && hung.is_page_hung() => {
                let (error, flow) = self.conclude(done, Err(BrowserError::PageHung)).await;
                return (error, flow.map_err(|answered| answered.overtaken_by(hung)));
            }
            Err(close) => return (None, Err(close)),
        };
        let (error, flow) = self.perform(done).await;
        (error, flow.map(|()| pass.into_iter().for_each(Pass::go_on)))
    }

    /// Carries the action out, then observes and stores the step whatever came of it.
    pub async fn perform(&mut self, mut done: Done) -> (Option<String>, Flow) {
        let mut broken = None;
        if let Some(action) = &done.action {
            match self.session.act(action).await {
                Ok(acted) => {
                    done.target = acted.target;
                    done.error = acted.error.map(|error| error.to_string());
                }
                Err(error) => broken = Some(error),
            }
        }
        let observed = self.look(broken).await;
        self.conclude(done, observed).await
    }

    pub async fn look(&self, broken: Option<BrowserError>) -> Result<Observation, BrowserError> {
        match broken {
            None => self.session.observe(self.observe).await,
            Some(error) => Err(error),
        }
    }

    pub async fn conclude(
        &mut self,
        mut done: Done,
        mut observed: Result<Observation, BrowserError>,
    ) -> (Option<String>, Flow) {
        self.glimpse.seen = None;
        self.note_typing(&done);
        let answered = done.action.as_ref().and_then(|action| Close::by_actor(action, done.at));
        // A person can reload a broken page, and an answer that was given stands.
        let can_go_on = answered.is_some() || self.is_persons();
        let site_fault = if can_go_on { None } else { self.site_fault().await };
        let goes_on = observed.is_ok() && answered.is_none() && site_fault.is_none();
        if goes_on && self.keep_logged_in(&mut done).await {
            observed = self.look(None).await;
        }
        let broken = observed.as_ref().err().cloned();
        self.last = Arc::new(observed.unwrap_or_else(|_| self.blind_observation()));
        let fault = match &broken {
            Some(error) if !can_go_on || *error == BrowserError::Gone => {
                Some(Close::from_browser(error))
            }
            _ => site_fault.map(Close::fault),
        };
        let cause = fault.as_ref().and_then(|close| close.detail.clone());
        done.error = cause.or(done.error).or(broken.map(|error| error.to_string()));

        let error = done.error.clone();
        // The limits are the agent's, and one who helps it uses none of them up.
        let counts = !self.sharing.person_holds();
        let limit = counts.then(|| self.referee.after(done.action.as_ref(), &self.last)).flatten();
        let limit = limit.map(|hit| Close::at_limit(hit, &self.start.conditions));
        if let Err(unsaved) = self.record(done).await {
            return (Some(format!("this step was not stored: {unsaved}")), Err(unsaved.into()));
        }
        (error, answered.or(fault).or(limit).map_or(Ok(()), Err))
    }

    /// Their own, or an agent's that they have taken over.
    pub fn is_persons(&self) -> bool {
        self.start.actor.kind == ActorKind::Human || self.sharing.person_holds()
    }

    pub fn active_url(&self) -> String {
        self.session.view().borrow().active_url().unwrap_or_else(|| self.last.url.clone())
    }

    /// All that is known of a page that does not answer.
    fn blind_observation(&self) -> Observation {
        let tabs = self.session.view().borrow().tabs.clone();
        Observation { url: self.active_url(), tabs, ..Observation::default() }
    }
}

async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => pending().await,
    }
}

/// Never resolves while an agent has control.
pub(super) async fn next_recorded(
    recorded: &mut Option<mpsc::UnboundedReceiver<Recorded>>,
) -> Recorded {
    match recorded {
        Some(recorded) => match recorded.recv().await {
            Some(next) => next,
            None => pending().await,
        },
        None => pending().await,
    }
}
