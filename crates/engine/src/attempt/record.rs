//! Puts a step on disk, with its checks and traces and without its passwords.

use std::time::{Duration, Instant};

use tiltyard_host::HostError;
use tiltyard_model::{ActorKind, HandoffKind, ModelCall, RowChange, Step, StepDetail, Verdict};
use tiltyard_store::StepExtras;
use tokio::time::timeout;

use super::life::{Done, Life};
use crate::{EngineError, secrets::Secrets};

/// How many of the latest steps [`super::Progress`] holds.
const STEPS_SHOWN: usize = 50;
/// How long a step waits for a container's state, so that it is stored with the checks it led to.
const STATE_PATIENCE: Duration = Duration::from_secs(5);
/// A person's next step would queue up behind it.
const PERSONS_STATE_PATIENCE: Duration = Duration::from_millis(300);

impl Life {
    /// Stores the step with the latest observation, and only then shows it.
    pub async fn record(&mut self, done: Done) -> Result<(), EngineError> {
        let Done { at, mut turn, account, action, target, error, overtaken } = done;
        let by = if self.is_persons() { ActorKind::Human } else { ActorKind::Agent };
        if by == ActorKind::Agent {
            turn = self.desk.complete(turn);
        }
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
        let began = Instant::now();
        if !overtaken {
            self.last_checks = self.current_checks().await;
        }
        let checks = began.elapsed();
        let traces = if overtaken { StepDetail::default() } else { self.traces()? };
        if let Some(scribe) = &mut self.scribe {
            let own = action.filter(|_| !self.sharing.locks_person_out());
            let act = own.map(|action| (action, target.clone(), error.clone()));
            scribe.note_step(act, self.last.clone(), &self.session, &self.secrets);
        }
        let mut extras = StepExtras::default();
        if by == ActorKind::Agent {
            extras.calls = self.ledger.take();
        }
        extras.calls.extend(account.calls);
        extras.inferred = account.inferred;
        self.secrets.scrub_calls(&mut extras.calls);
        // The calls may include those of a turn that was overruled.
        let (tokens, cost) = ModelCall::total(&extras.calls);
        let mut step = Step {
            index: self.next_index,
            by,
            action: turn.action,
            target: target.map(|target| target.to_string()),
            error,
            elapsed_ms: self.clock.elapsed_ms(at),
            took_ms: at.elapsed().as_millis() as u64,
            url: self.last.url.clone(),
            settled: self.last.settled,
            reasoning: turn.reasoning,
            tokens: turn.tokens.max(tokens),
            cost: turn.cost.into_iter().chain(cost).reduce(f64::max),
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

        extras.tabs = self.last.tabs.clone();
        let of_tabs = extras.tabs.iter_mut().flat_map(|tab| [&mut tab.title, &mut tab.url]);
        of_tabs.for_each(|text| self.secrets.scrub(text));

        self.engine.store.add_step_with(self.start.id, step.clone(), extras, detail).await?;
        tracing::debug!(target: "step", ?checks, store = ?(began.elapsed() - checks));
        self.next_index += 1;
        if step.index > 0 {
            self.sharing.note_step(&step);
            self.progress.send_modify(|progress| {
                progress.steps.push(step);
                progress.steps.drain(..progress.steps.len().saturating_sub(STEPS_SHOWN));
            });
        }
        Ok(())
    }

    pub async fn record_handoff(
        &self,
        kind: HandoffKind,
        mut text: Option<String>,
    ) -> Result<(), EngineError> {
        text.iter_mut().for_each(|text| self.secrets.scrub(text));
        let elapsed_ms = self.clock.elapsed_ms(Instant::now());
        Ok(self.engine.store.add_handoff(self.start.id, kind, elapsed_ms, text).await?)
    }

    /// The rows and requests since this was last called.
    pub fn traces(&mut self) -> Result<StepDetail, EngineError> {
        let changes = self.take_changes()?;
        let mut requests = self.lookout.take_requests();
        self.keeper.note_requests(&requests);
        self.secrets.scrub_requests(&mut requests);
        if let Some(scribe) = &self.scribe {
            scribe.journal.lock().note_requests(&requests);
        }
        Ok(StepDetail { changes, requests, ..StepDetail::default() })
    }

    /// A take's go to its journal instead, which its author reads between steps too.
    pub fn take_changes(&self) -> Result<Vec<RowChange>, HostError> {
        match &self.scribe {
            Some(scribe) => {
                scribe.journal.lock().gather_changes(&self.side.lease).map(|()| Vec::new())
            }
            None => self.side.lease.take_changes(),
        }
    }

    async fn current_checks(&self) -> Vec<Verdict> {
        let since = Instant::now();
        if self.is_persons() {
            let _ = timeout(PERSONS_STATE_PATIENCE, self.live.catch_up()).await;
        } else {
            let _ = timeout(STATE_PATIENCE, self.live.catch_up()).await;
            self.clock.excuse(since);
        }
        self.live.refresh().await
    }
}
