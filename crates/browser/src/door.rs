//! How guests, which are outside programs that drive the tabs themselves, reach a session. Each of
//! their commands that could change a page knocks, and waits until the session lets it in.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio_util::{sync::DropGuard, task::TaskTracker};

use crate::{Action, driver::TabId};

/// A backend's way in for guests. Dropping it sends them away in the background.
pub struct Door {
    pub(crate) latch: Latch,
    pub(crate) knocks: mpsc::UnboundedReceiver<Knock>,
}

pub(crate) struct Latch {
    pub address: String,
    pub closing: DropGuard,
    pub visits: TaskTracker,
}

pub(crate) struct Knock {
    /// The tab that it is aimed at, if any.
    pub tab: Option<TabId>,
    pub deed: Deed,
    pub send: Box<dyn FnOnce() -> Sent + Send + Sync>,
}

/// What a command does, as far as steps are concerned.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Deed {
    /// It may only read, so it is no step, and does not move the focus.
    Script,
    BringToFront,
    /// Closes a context with all its tabs.
    CloseContext,
    /// Sets or removes cookies.
    Cookies,
    MouseMove,
    /// `again` for the second press of a double click.
    MouseDown {
        again: bool,
    },
    MouseUp,
    /// `ends_typing` for a key that sends or leaves a field.
    KeyDown {
        ends_typing: bool,
        is_enter: bool,
    },
    /// The character between a key's press and release, or one that has no key.
    Character,
    /// `is_step` unless the key only types.
    KeyUp {
        is_step: bool,
    },
    /// A whole text at once.
    Paste,
    /// Any other input that is complete in itself, such as a turn of the wheel.
    Gesture,
    /// A step of which no page would tell.
    Act(Action),
    NewTab {
        url: Option<String>,
    },
}

/// A command under way. If it is input, its guest gets no reply until this is dropped.
pub(crate) struct Sent {
    /// Closed with no value if the command was refused, or its tab has gone.
    pub done: oneshot::Receiver<Done>,
    pub _hold: Box<dyn Send + Sync>,
}

#[derive(Default)]
pub(crate) struct Done {
    pub opened: Option<TabId>,
    pub load_error: Option<String>,
}

const LEAVING_PATIENCE: Duration = Duration::from_secs(5);

impl Latch {
    /// Afterwards no guest sees or does anything.
    pub async fn shut(self) {
        drop(self.closing);
        self.visits.close();
        let _ = tokio::time::timeout(LEAVING_PATIENCE, self.visits.wait()).await;
    }
}
