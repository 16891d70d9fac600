//! Lets guests' commands in one at a time, and works out the steps that they add up to. A guest
//! waits while a step settles and is stored, as an agent that sends actions does. So each change is
//! stored with the step that made it, and nothing gets in after the last step that a limit allows.

mod tabs;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::Value;
use tokio::{
    sync::{mpsc, oneshot},
    time::{sleep, sleep_until, timeout},
};

use super::{
    ActionError, FLUSH_PATIENCE, Recorded,
    guests::{Cue, Inferred, Pass},
    link::{Halt, Link},
    settle::SETTLE_DEADLINE,
    state::{Mark, State},
};
use crate::{
    Action, BrowserError,
    door::{Deed, Done, Knock, Sent},
    driver::{TabId, World},
};

/// A key or a button that is held for longer than this is taken to have had its effect.
const RELEASE_PATIENCE: Duration = Duration::from_millis(500);

/// `None` once the attempt takes no more steps.
type Going<T = ()> = Option<T>;

pub struct Usher {
    link: Arc<Link>,
    knocks: mpsc::UnboundedReceiver<Knock>,
    /// One that has been looked at, and is next.
    peeked: Option<Knock>,
    recorded: mpsc::UnboundedReceiver<Recorded>,
    cues: mpsc::UnboundedSender<Cue>,
    /// Until then, what the page has told may be only half of a step.
    mid_gesture: Option<Instant>,
    /// The latest script in a tab that is behind, and when it ran.
    script_behind: Option<(TabId, Instant)>,
}

impl Usher {
    pub fn new(
        link: Arc<Link>,
        knocks: mpsc::UnboundedReceiver<Knock>,
        recorded: mpsc::UnboundedReceiver<Recorded>,
        cues: mpsc::UnboundedSender<Cue>,
    ) -> Self {
        Self { link, knocks, peeked: None, recorded, cues, mid_gesture: None, script_behind: None }
    }

    pub async fn run(mut self, mut stillness_wanted: mpsc::UnboundedReceiver<()>) {
        loop {
            let (link, until) = (self.link.clone(), self.mid_gesture);
            let going = if let Some(knock) = self.peeked.take() {
                self.admit(knock).await
            } else {
                tokio::select! {
                    biased;
                    error = link.until(breakage) => {
                        let _ = self.cues.send(Cue::Broken(error));
                        None
                    }
                    Some(()) = stillness_wanted.recv() => self.keep_still().await,
                    Some(first) = self.recorded.recv(), if until.is_none() => {
                        self.store_recorded(Some(first)).await
                    }
                    Some(knock) = self.knocks.recv() => self.admit(knock).await,
                    () = sleep_until(until.unwrap_or_else(Instant::now).into()), if until.is_some() => {
                        self.mid_gesture = None;
                        Some(())
                    }
                }
            };
            if going.is_none() {
                return;
            }
        }
    }

    async fn keep_still(&mut self) -> Going {
        // A script can hang the page with no step, which is still the guest's own doing.
        if let Ok(tab) = self.link.active().await
            && let Err(Halt::Browser(hung @ BrowserError::PageHung)) =
                self.link.ask::<()>(tab, "frame", Value::Null).await
        {
            let _ = self.cues.send(Cue::Broken(hung));
            return None;
        }
        self.link.catch_up(true).await;
        self.store_recorded(None).await?;
        self.follow_script().await?;
        self.cue(Cue::Still).await?;
        self.link.update(|state| state.left_at = None);
        self.link.catch_up(true).await;
        while self.recorded.try_recv().is_ok() {}
        Some(())
    }

    async fn admit(&mut self, Knock { tab, deed, send }: Knock) -> Going {
        self.finish_earlier_steps(&deed).await?;
        let came_from = self.link.read(|state| state.active);
        self.note_deed(&deed, tab);
        match (&deed, tab) {
            (Deed::Script | Deed::CloseContext | Deed::Cookies, _) => {
                let behind = tab.filter(|_| tab != came_from).map(|tab| (tab, Instant::now()));
                self.script_behind = behind.or(self.script_behind);
                drop(send());
                return Some(());
            }
            (Deed::Act(Action::Dialog { .. }), _) | (_, None) => {}
            (_, Some(tab)) => self.turn_to(tab).await?,
        }
        let mark = Mark::now(&self.link.spec.traffic.borrow());
        let at = mark.at;
        if let Deed::Act(_) | Deed::NewTab { .. } = deed {
            self.link.update(|state| state.note_action(mark));
        }
        let mut sent = send();
        let done = self.await_done(&mut sent, &deed).await;
        self.mid_gesture = None;
        match deed {
            Deed::MouseUp if !self.is_clicking_again() => self.hear_page(true).await?,
            Deed::MouseUp | Deed::MouseDown { .. } | Deed::KeyDown { .. } | Deed::Character => {
                self.mid_gesture = Some(Instant::now() + RELEASE_PATIENCE);
            }
            Deed::KeyUp { is_step: true } => self.hear_page(false).await?,
            Deed::Paste | Deed::Gesture => self.hear_page(true).await?,
            Deed::Act(Action::CloseTab) => self.store_closing(tab, came_from, at).await?,
            Deed::Act(action) if done.is_some() => {
                self.store_own(action, at, done.and_then(|done| done.load_error)).await?;
            }
            Deed::NewTab { url } => {
                let Some(opened) = done.and_then(|done| done.opened) else { return Some(()) };
                self.link.catch_up(false).await;
                let _ = self.link.show(opened).await;
                self.store_own(Action::NewTab, at, None).await?;
                if let Some(url) = url {
                    self.store_own(Action::Goto(url), at, None).await?;
                }
            }
            _ => {}
        }
        Some(())
    }

    async fn finish_earlier_steps(&mut self, deed: &Deed) -> Going {
        let ends_open_step = match *deed {
            Deed::MouseDown { again: true }
            | Deed::MouseUp
            | Deed::Character
            | Deed::KeyUp { .. } => return Some(()),
            Deed::Script | Deed::Cookies | Deed::MouseMove | Deed::Paste => false,
            Deed::KeyDown { is_enter: true, .. } => !self.enter_may_type().await,
            Deed::KeyDown { ends_typing, .. } => ends_typing,
            _ => true,
        };
        self.link.catch_up(ends_open_step).await;
        self.store_recorded(None).await?;
        self.follow_script().await
    }

    /// Absent if the command was refused. One that a dialog or a slow site holds up counts as done.
    async fn await_done(&self, sent: &mut Sent, deed: &Deed) -> Option<Done> {
        let answers_dialog = matches!(deed, Deed::Act(Action::Dialog { .. }));
        tokio::select! {
            biased;
            done = &mut sent.done => done.ok(),
            _ = self.link.within(SETTLE_DEADLINE, |_| false), if !answers_dialog => {
                Some(Done::default())
            }
            () = sleep(SETTLE_DEADLINE), if answers_dialog => None,
        }
    }

    /// Clients send the whole of a double click at once.
    fn is_clicking_again(&mut self) -> bool {
        self.peeked = self.knocks.try_recv().ok();
        self.peeked.as_ref().is_some_and(|next| next.deed == Deed::MouseDown { again: true })
    }

    async fn enter_may_type(&self) -> bool {
        const BODY: &str =
            "return String(document.activeElement?.matches('textarea, [contenteditable]'));";
        let Ok(tab) = self.link.active().await else { return false };
        let asked = self.link.guard(tab, self.link.driver.call(tab, World::Isolated, BODY, ""));
        matches!(timeout(FLUSH_PATIENCE, asked).await, Ok(Ok(answer)) if answer == "true")
    }

    /// Stores all that the active page has seen by now.
    async fn hear_page(&mut self, ends_open_step: bool) -> Going {
        if let Ok(tab) = self.link.active().await {
            let _ = timeout(FLUSH_PATIENCE, self.link.ask::<()>(tab, "frame", Value::Null)).await;
        }
        self.link.catch_up(ends_open_step).await;
        self.store_recorded(None).await
    }

    async fn store_own(&self, action: Action, at: Instant, load_error: Option<String>) -> Going {
        let error = match &action {
            Action::Goto(url) if url.starts_with("http") && !(self.link.spec.allows)(url) => {
                Some(ActionError::OutsideTask(url.clone()))
            }
            _ => load_error.map(ActionError::LoadFailed),
        };
        let step = Inferred { action, target: None, at, error, overtaken: false };
        self.cue(|pass| Cue::Step(step, pass)).await
    }

    async fn store_recorded(&mut self, first: Option<Recorded>) -> Going {
        let waiting = first.into_iter().chain(std::iter::from_fn(|| self.recorded.try_recv().ok()));
        let steps = waiting.filter_map(|recorded| match recorded {
            Recorded::Step { action, target, at } => Some((action, target, at)),
            _ => None,
        });
        let mut steps = Vec::from_iter(steps).into_iter();
        while let Some((action, target, at)) = steps.next() {
            let step = Inferred { action, target, at, error: None, overtaken: steps.len() > 0 };
            self.cue(|pass| Cue::Step(step, pass)).await?;
        }
        Some(())
    }

    async fn cue(&self, cue: impl FnOnce(Pass) -> Cue) -> Going {
        let (pass, used) = oneshot::channel();
        self.cues.send(cue(Pass(pass))).ok()?;
        used.await.ok()
    }
}

fn breakage(state: &State) -> Option<BrowserError> {
    let crash = || state.active_tab()?.crashed.then_some(BrowserError::PageCrashed);
    state.gone.then_some(BrowserError::Gone).or_else(crash)
}
