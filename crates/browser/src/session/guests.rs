//! A session's guests, as the owner of the session sees them: a sequence of steps to store.

use std::{sync::Arc, time::Instant};

use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::{
    ActionError, Recorded, Session, Target,
    link::Link,
    state::{State, TabState},
    usher::Usher,
};
use crate::{
    Action, BrowserError,
    door::{Door, Latch},
};

pub struct Guests {
    latch: Latch,
    cues: mpsc::UnboundedReceiver<Cue>,
    stillness_wanted: mpsc::UnboundedSender<()>,
    usher: AbortOnDropHandle<()>,
}

#[non_exhaustive]
pub enum Cue {
    /// Guests wait until the pass is used, and for ever if it is dropped.
    Step(Inferred, Pass),
    /// All their steps have been told. What happens until the pass is used is not their doing.
    Still(Pass),
    Broken(BrowserError),
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Inferred {
    /// It holds a password as it was typed if the target is secret.
    pub action: Action,
    pub target: Option<Target>,
    pub at: Instant,
    pub error: Option<ActionError>,
    /// The next step has happened too, so the page by now shows that one's doing.
    pub overtaken: bool,
}

pub struct Pass(pub(super) oneshot::Sender<()>);

impl Pass {
    pub fn go_on(self) {
        let _ = self.0.send(());
    }
}

impl Session {
    /// The page that guests were on before they closed every tab that they had used, if that is
    /// the last they did.
    pub fn page_left_by_guests(&self) -> Option<String> {
        self.link.read(|state| {
            let is_unused =
                |tab: &TabState| !tab.is_touched && tab.opened_at.is_none() && tab.documents <= 1;
            let is_bare = state.tabs.iter().all(|tab| is_blank(tab) || is_unused(tab));
            let is_elsewhere = |url: &&String| state.view().active_url().as_ref() != Some(url);
            state.page_left().filter(|_| is_bare).filter(is_elsewhere).cloned()
        })
    }

    pub fn have_guests_changed_cookies(&self) -> bool {
        self.link.read(|state| state.guests_changed_cookies)
    }
}

impl State {
    /// Absent once a script has sent a tab elsewhere.
    pub(super) fn page_left(&self) -> Option<&String> {
        let (url, at) = self.left_at.as_ref()?;
        let has_moved = |tab: &TabState| !is_blank(tab) && tab.load_began > Some(*at);
        (!self.tabs.iter().any(has_moved)).then_some(url)
    }
}

fn is_blank(tab: &TabState) -> bool {
    tab.location.url == "about:blank"
}

impl Guests {
    pub(super) fn admit(
        link: Arc<Link>,
        Door { latch, knocks }: Door,
        recorded: mpsc::UnboundedReceiver<Recorded>,
    ) -> Self {
        let (cue_sender, cues) = mpsc::unbounded_channel();
        let (stillness_wanted, requests) = mpsc::unbounded_channel();
        let usher = Usher::new(link, knocks, recorded, cue_sender).run(requests);
        Self { latch, cues, stillness_wanted, usher: AbortOnDropHandle::new(tokio::spawn(usher)) }
    }

    /// Whoever has it can drive the tabs.
    pub fn address(&self) -> &str {
        &self.latch.address
    }

    /// Tells whether any is connected, for as long as it is kept.
    pub fn presence(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let visits = self.latch.visits.clone();
        // One of the tasks only waits at the door.
        move || visits.len() > 1
    }

    /// It is safe to drop. Absent after a dropped pass or a [`Cue::Broken`].
    pub async fn next(&mut self) -> Option<Cue> {
        self.cues.recv().await
    }

    /// Has the steps so far told, typing that is under way included, and then [`Cue::Still`].
    pub fn ask_for_stillness(&self) {
        let _ = self.stillness_wanted.send(());
    }

    /// Afterwards no guest sees or does anything, and the address is dead.
    pub async fn send_away(self) {
        drop(self.usher);
        self.latch.shut().await;
    }
}
