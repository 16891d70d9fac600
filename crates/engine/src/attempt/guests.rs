//! Attempts whose agent drives the browser itself, and what an outside agent leaves between steps.

use std::{future::pending, time::Duration};

use parking_lot::Mutex;
use tiltyard_browser::{Action, Cue, Guests, Inferred, Pass};
use tiltyard_model::{ModelCall, Observe, Turn};
use tokio::time::timeout;

use super::{
    Account, Attempt, Command,
    ending::Close,
    life::{Done, Flow, Life},
};
use crate::{EngineError, secrets::Secrets, side::await_load};

/// An agent that reports without ever taking a step must not fill the memory.
const MAX_REASONING_BYTES: usize = 2 << 20;
/// For the last steps of an attempt that is spoiled anyway. Ctrl+C must not wait for a hung page.
const SPOILED_PATIENCE: Duration = Duration::from_secs(2);

/// What passes between an outside agent and its attempt, apart from steps.
#[derive(Default)]
pub(super) struct Desk {
    pub cdp_url: Option<String>,
    has_guests: Option<Box<dyn Fn() -> bool + Send + Sync>>,
    /// Its action is empty.
    reported: Mutex<Turn>,
    /// From the attempt's end on.
    secrets: Mutex<Secrets>,
}

impl Desk {
    pub fn of(guests: Option<&Guests>) -> Self {
        Self {
            cdp_url: guests.map(|guests| guests.address().into()),
            has_guests: guests.map(|guests| Box::new(guests.presence()) as _),
            ..Self::default()
        }
    }

    /// The turn, with all that was reported since the one before.
    pub fn complete(&self, turn: Turn) -> Turn {
        join(std::mem::take(&mut self.reported.lock()), turn)
    }

    /// What was reported after the last step has no step to go with.
    pub fn close(&self, secrets: &Secrets) -> Option<ModelCall> {
        self.secrets.lock().clone_from(secrets);
        let Turn { reasoning: reply, tokens, cost, .. } = self.complete(Turn::default());
        (reply.is_some() || tokens.is_some() || cost.is_some()).then(|| ModelCall {
            purpose: "reported after the last step".into(),
            reply,
            output_tokens: tokens,
            cost,
            ..ModelCall::default()
        })
    }
}

fn join(earlier: Turn, later: Turn) -> Turn {
    let reasons = earlier.reasoning.into_iter().chain(later.reasoning);
    let reasoning = reasons.reduce(|mut all, next| {
        all.truncate(all.floor_char_boundary(MAX_REASONING_BYTES));
        format!("{all}\n\n{next}")
    });
    Turn {
        action: later.action,
        reasoning,
        tokens: earlier.tokens.into_iter().chain(later.tokens).reduce(u64::saturating_add),
        cost: earlier.cost.into_iter().chain(later.cost).reduce(|sum, next| sum + next),
    }
}

impl Attempt {
    /// Where a DevTools client can drive its browser, if that takes guests.
    pub fn cdp_url(&self) -> Option<&str> {
        self.desk.cdp_url.as_deref()
    }

    /// Whether a DevTools client is connected now.
    pub fn has_guests(&self) -> bool {
        self.desk.has_guests.as_ref().is_some_and(|has_guests| has_guests())
    }

    /// Its reasoning, tokens and cost are added to the agent's next step. Its action is not read.
    pub fn report(&self, turn: Turn) {
        let mut reported = self.desk.reported.lock();
        *reported = join(std::mem::take(&mut reported), turn);
    }

    /// From now on its observations have these parts too.
    pub async fn observe_also(&self, parts: Observe) -> Result<(), EngineError> {
        self.ask(|reply| Command::ObserveAlso(parts, reply)).await
    }

    /// Masks the passwords that were typed in an attempt that has ended.
    pub fn scrub(&self, text: &mut String) {
        self.desk.secrets.lock().scrub(text);
    }
}

impl Life {
    pub(super) async fn follow_guests(&mut self, cue: Cue) -> Flow<Option<Pass>> {
        match cue {
            Cue::Step(step, pass) => self.store_inferred(step).await.map(|()| pass.go_on())?,
            Cue::Still(pass) => return Ok(Some(pass)),
            Cue::Broken(error) => return Err(Close::from_browser(&error)),
            _ => {}
        }
        Ok(None)
    }

    /// Stores what guests have done so far. They then wait until the pass is used.
    pub(super) async fn hold_guests(&mut self) -> Flow<Option<Pass>> {
        self.hold_guests_within(Duration::MAX).await
    }

    async fn hold_guests_within(&mut self, patience: Duration) -> Flow<Option<Pass>> {
        self.guests.iter().for_each(Guests::ask_for_stillness);
        while let Some(guests) = &mut self.guests
            && let Ok(Some(cue)) = timeout(patience, guests.next()).await
        {
            if let Some(pass) = self.follow_guests(cue).await? {
                return Ok(Some(pass));
            }
        }
        Ok(None)
    }

    /// Before any check is read: a guest could watch that in its tab, or change what is read.
    /// Gives another reason to end, if their last steps brought one.
    pub(super) async fn send_guests_away(&mut self, is_spoiled: bool) -> Option<Close> {
        let patience = if is_spoiled { SPOILED_PATIENCE } else { Duration::MAX };
        let other_end = self.hold_guests_within(patience).await.err();
        if let Some(guests) = self.guests.take() {
            guests.send_away().await;
        }
        other_end
    }

    /// The address that is judged. Clients often close their tabs as they tidy up, which would
    /// leave only a blank page, so theirs is brought back.
    pub(super) async fn restore_last_page(&self) -> String {
        let Some(url) = self.session.page_left_by_guests() else { return self.active_url() };
        // Network checks would take the request for the agent's.
        if self.network.is_none() && self.session.act(&Action::Goto(url.clone())).await.is_ok() {
            // A page that breaks here is found out when a check reads it.
            let _ = await_load(&self.session).await;
        }
        url
    }

    async fn store_inferred(&mut self, step: Inferred) -> Flow {
        let Inferred { action, target, at, error, overtaken, .. } = step;
        let done = Done {
            account: Account { inferred: true, ..Account::default() },
            error: error.map(|error| error.to_string()),
            target,
            overtaken,
            ..Done::action(at, action)
        };
        if !overtaken {
            let observed = self.look(self.session.settle().await.err()).await;
            return self.conclude(done, observed).await.1;
        }
        self.note_typing(&done);
        let limit = self.referee.after(done.action.as_ref(), &self.last);
        self.record(done).await?;
        limit.map_or(Ok(()), |hit| Err(Close::at_limit(hit, &self.start.conditions)))
    }
}

/// Never resolves for an attempt that has none.
pub(super) async fn next_cue(guests: &mut Option<Guests>) -> Cue {
    if let Some(guests) = guests
        && let Some(cue) = guests.next().await
    {
        return cue;
    }
    pending().await
}
