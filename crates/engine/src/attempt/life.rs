//! The loop that owns a running attempt: it takes steps one at a time and puts each on disk.

use std::{
    future::pending,
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_browser::{Action, BrowserError, Recorded, Session, Target};
use tiltyard_host::Gateway;
use tiltyard_model::{
    ActorKind, AttemptStart, Ending, Observation, Observe, Step, StepDetail, Task, Turn, Verdict,
};
use tiltyard_store::Store;
use tokio::{
    sync::{broadcast, mpsc, watch},
    task::JoinSet,
};

use super::{AppKey, Command, Progress, Reply, StepReply, ending::Close, person::Glimpse};
use crate::{
    EngineError,
    checks::LiveChecks,
    limits::Referee,
    secrets::Secrets,
    side::{Side, active_url},
};

/// How many of the latest steps [`Progress`] holds.
const STEPS_SHOWN: usize = 50;

pub(super) struct Life {
    pub store: Store,
    pub start: Arc<AttemptStart>,
    pub task: Arc<Task>,
    pub began: Instant,
    pub side: Arc<Side>,
    pub gateway: Gateway,
    pub session: Arc<Session>,
    pub recorded: Option<mpsc::UnboundedReceiver<Recorded>>,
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
    pub next_index: u32,
}

/// What was done in a step, before it is stored.
pub(super) struct Done {
    pub at: Instant,
    pub turn: Turn,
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
        let deadline = seconds.map(|seconds| self.began + Duration::from_secs(seconds.into()));
        // An agent that waits for a step's reply hears of the end in that reply.
        let mut waiting: Option<(Reply<StepReply>, Option<String>)> = None;
        let close = loop {
            let flow = tokio::select! {
                biased;
                () = until(deadline) => {
                    Err(Close::out_of_time(seconds.unwrap_or_default(), &self.progress.borrow().draft))
                }
                recorded = next_recorded(&mut self.recorded) => self.follow_person(recorded).await,
                () = until(self.glimpse.due) => self.take_glimpse().await,
                command = inbox.recv() => match command {
                    Some(Command::Step(turn, reply)) => {
                        let (error, flow) = self.take_turn(turn).await;
                        if flow.is_ok() {
                            let observation = self.last.clone();
                            let _ = reply.send(Ok(StepReply { observation, error, outcome: None }));
                        } else {
                            waiting = Some((reply, error));
                        }
                        flow
                    }
                    Some(Command::Observe(reply)) => {
                        let observation = self.session.observe(self.observe).await;
                        let _ = reply.send(observation.map(Arc::new).map_err(EngineError::from));
                        Ok(())
                    }
                    Some(Command::Control(control, reply)) => {
                        self.control(control).await.map(|error| drop(reply.send(Ok(error))))
                    }
                    Some(Command::End(ending, detail)) => Err(Close::new(ending, detail)),
                    None => Err(Close::new(Ending::Interrupted, None)),
                },
            };
            if let Err(close) = flow {
                break close;
            }
        };
        let observation = self.last.clone();
        let outcome = self.finish(close).await;
        if let Some((reply, error)) = waiting {
            let _ = reply.send(outcome.map(|outcome| StepReply {
                observation,
                error,
                outcome: Some(outcome),
            }));
        }
    }

    /// Gives the action's error beside whether the attempt goes on.
    async fn take_turn(&mut self, turn: Turn) -> (Option<String>, Flow) {
        let at = Instant::now();
        if let Err(close) = self.catch_up_with_person().await {
            return (None, Err(close));
        }
        let parsed = Action::parse(&turn.action);
        let error = parsed.as_ref().err().map(ToString::to_string);
        self.perform(Done { turn, action: parsed.ok(), error, ..Done::at(at) }).await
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
        observed: Result<Observation, BrowserError>,
    ) -> (Option<String>, Flow) {
        self.glimpse.seen = None;
        let broken = observed.as_ref().err().cloned();
        self.last = Arc::new(observed.unwrap_or_else(|_| self.blind_observation()));
        let answered = done.action.as_ref().and_then(|action| Close::by_actor(action, done.at));
        // A person can reload a broken page, and an answer that was given stands.
        let can_go_on = answered.is_some() || self.start.actor.kind == ActorKind::Human;
        let fault = match &broken {
            Some(error) if !can_go_on || *error == BrowserError::Gone => {
                Some(Close::from_browser(error))
            }
            _ if !can_go_on => self.gateway.site_fault().map(Close::fault),
            _ => None,
        };
        let cause = fault.as_ref().and_then(|close| close.detail.clone());
        done.error = cause.or(done.error).or(broken.map(|error| error.to_string()));

        let error = done.error.clone();
        let limit = self.referee.after(done.action.as_ref(), &self.last);
        let limit = limit.map(|hit| Close::at_limit(hit, &self.start.conditions));
        let unsaved = self.record(done).await.err().map(Close::from);
        (error, unsaved.or(answered).or(fault).or(limit).map_or(Ok(()), Err))
    }

    /// Stores the step with the latest observation, and only then shows it.
    pub async fn record(&mut self, done: Done) -> Result<(), EngineError> {
        let Done { at, mut turn, action, target, error, overtaken } = done;
        if let Some(action) = &action {
            let secret = target.as_ref().map(|target| target.secret);
            if secret == Some(true) {
                self.secrets.learn(action);
            }
            // A field that could not be found may have been a password field.
            let masked = Secrets::mask(action);
            if secret.unwrap_or(error.is_some()) && masked != *action {
                turn.action = masked.to_string();
            }
        }
        let mut traces = StepDetail::default();
        if !overtaken {
            self.last_checks = self.live.refresh().await;
            traces = self.traces()?;
        }
        let mut step = Step {
            index: self.next_index,
            by: self.start.actor.kind,
            action: turn.action,
            target: target.map(|target| target.to_string()),
            error,
            elapsed_ms: at.saturating_duration_since(self.began).as_millis() as u64,
            took_ms: at.elapsed().as_millis() as u64,
            url: self.last.url.clone(),
            settled: self.last.settled,
            reasoning: turn.reasoning,
            tokens: turn.tokens,
            cost: turn.cost,
            checks: self.last_checks.clone(),
        };
        let mut detail = StepDetail {
            tree: self.last.tree.clone(),
            screenshot: self.last.screenshot.clone(),
            ..traces
        };
        let texts = [
            Some(&mut step.action),
            Some(&mut step.url),
            step.reasoning.as_mut(),
            step.error.as_mut(),
            detail.tree.as_mut(),
        ];
        texts.into_iter().flatten().for_each(|text| self.secrets.scrub(text));

        self.store.add_step(self.start.id, step.clone(), detail).await?;
        self.next_index += 1;
        if step.index > 0 {
            self.progress.send_modify(|progress| {
                progress.steps.push(step);
                progress.steps.drain(..progress.steps.len().saturating_sub(STEPS_SHOWN));
            });
        }
        Ok(())
    }

    /// The rows and requests since this was last called.
    pub fn traces(&self) -> Result<StepDetail, EngineError> {
        let changes = self.side.lease.take_changes()?;
        let mut requests = self.gateway.take_log();
        self.secrets.scrub_requests(&mut requests);
        Ok(StepDetail { changes, requests, ..StepDetail::default() })
    }

    /// All that is known of a page that does not answer.
    fn blind_observation(&self) -> Observation {
        let view = self.session.view().borrow().clone();
        let url = active_url(&view).unwrap_or_else(|| self.last.url.clone());
        Observation { url, tabs: view.tabs, ..Observation::default() }
    }
}

async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => pending().await,
    }
}

/// Never resolves for an agent's attempt.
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
