//! A session's guests, as the owner of the session sees them: a sequence of steps to store.

use std::{sync::Arc, time::Instant};

use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::{ActionError, Recorded, Session, Target, link::Link, usher::Usher};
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
    /// The page that guests were on before they closed every tab, if that is the last they did.
    pub fn page_left_by_guests(&self) -> Option<String> {
        self.link.read(|state| {
            let is_bare = state.tabs.iter().all(|tab| tab.location.url == "about:blank");
            state.left_at.clone().filter(|_| is_bare)
        })
    }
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
