//! The primitives that a backend provides. They neither wait for pages nor time out; the session
//! above them does both, so every future here must be safe to drop.

use std::{net::SocketAddr, path::PathBuf, sync::Arc};

use async_trait::async_trait;
use tiltyard_model::{Cookie, Geolocation, Rect, Viewport};
use tokio::sync::mpsc;

use crate::{BrowserError, Door};

#[async_trait]
pub trait Browser: Send + Sync {
    /// The backend and its version, such as `chromium 156.0`.
    fn describe(&self) -> String;

    /// A context with no tabs that shares no storage with any other. If the browser has quit, this
    /// starts it again.
    async fn open(&self, spec: ContextSpec) -> Result<(Arc<dyn Driver>, Events), BrowserError>;

    /// Only a browser whose contexts [take guests](Driver::open_door) has this: another one, for
    /// all that they must not see.
    fn away_from_guests(&self) -> Option<Arc<dyn Browser>> {
        None
    }
}

/// Ends when the context is closed or the browser has quit.
pub type Events = mpsc::UnboundedReceiver<(TabId, Event)>;

#[derive(Clone)]
pub struct ContextSpec {
    /// Every request goes through it, loopback included.
    pub proxy: SocketAddr,
    pub viewport: Viewport,
    pub cookies: Vec<Cookie>,
    pub geolocation: Option<Geolocation>,
    pub presence: Presence,
    /// Runs at the start of every document of every frame, in a world that the page cannot see.
    /// Before it runs, the backend defines `globalThis.tiltyardPost(text)` in that world.
    pub isolated_script: Arc<str>,
    /// The same, in the page's own world, and with nothing defined for it.
    pub page_script: Arc<str>,
}

/// Who is at the screen. A headless backend treats all three alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Offscreen,
    /// Shown in the window, with the real mouse and keyboard locked out unless it is
    /// [lent](Driver::set_lent).
    Watched,
    /// Shown in the window and operated by a person, with native menus and file choosers.
    /// Script dialogs are still reported and wait for [`Driver::answer_dialog`].
    Person,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TabId(pub u32);

#[async_trait]
pub trait Driver: Send + Sync {
    /// A tab on `about:blank`, ready for scripts. It emits no [`Event::Opened`].
    async fn new_tab(&self) -> Result<TabId, BrowserError>;

    /// Closes it without asking the page, even if it hangs.
    async fn close_tab(&self, tab: TabId) -> Result<(), BrowserError>;

    /// Makes it the tab that is shown and has the focus.
    async fn show_tab(&self, tab: TabId) -> Result<(), BrowserError>;

    /// Returns once it is asked for; events tell the rest. It revives a crashed tab. `false` means
    /// that there is no history in that direction; the blank page that a tab began on is none.
    async fn navigate(&self, tab: TabId, to: Navigation) -> Result<bool, BrowserError>;

    /// Runs the body of an async function in the top frame, with `argument` in scope as a string.
    /// The body returns a string, by convention JSON. It does not answer while a dialog is open.
    async fn call(
        &self,
        tab: TabId,
        world: World,
        body: &str,
        argument: &str,
    ) -> Result<String, BrowserError>;

    /// Sends trusted input. It may return before the page has seen it, or not until a dialog that
    /// it opened is answered. Mouse input, key input and calls are not ordered with each other.
    async fn input(&self, tab: TabId, input: Input) -> Result<(), BrowserError>;

    /// The viewport as PNG, one pixel for each CSS pixel.
    async fn screenshot(&self, tab: TabId) -> Result<Vec<u8>, BrowserError>;

    /// `text` is for a prompt; without it an accepted prompt gives its default.
    async fn answer_dialog(
        &self,
        tab: TabId,
        accept: bool,
        text: Option<String>,
    ) -> Result<(), BrowserError>;

    /// Answers an [`Event::FileChooser`]. No files cancels it.
    async fn choose_files(&self, tab: TabId, files: Vec<PathBuf>) -> Result<(), BrowserError>;

    /// Highlights the next or previous match for a person, and counts the matches. Empty text ends
    /// the search.
    async fn find(&self, tab: TabId, text: &str, backwards: bool) -> Result<u32, BrowserError>;

    /// The cookies that would be sent to these addresses, HttpOnly ones included.
    async fn cookies(&self, urls: &[String]) -> Result<Vec<Cookie>, BrowserError>;

    /// Each replaces the cookie of the same name, domain and path.
    async fn set_cookies(&self, _cookies: &[Cookie]) -> Result<(), BrowserError> {
        Err(BrowserError::Backend("it cannot set the cookies of an open context".into()))
    }

    /// Lets a person operate a watched context's tabs as they are, or locks them out again. While
    /// they are lent, each new document has `globalThis.tiltyardLent` true in the isolated world.
    async fn set_lent(&self, _lent: bool) -> Result<(), BrowserError> {
        Err(BrowserError::Backend("it has no window in which a person could act".into()))
    }

    /// Shows these places of the viewport to whoever watches, instead of the last ones. One with no
    /// size is a point. Neither the page nor a screenshot may have any of it.
    async fn highlight(&self, _marks: Vec<Rect>) -> Result<(), BrowserError> {
        Ok(())
    }

    /// Lets outside programs drive the tabs. It is called once, before the first tab is opened.
    async fn open_door(&self) -> Result<Door, BrowserError> {
        Err(BrowserError::Backend("it has no address for outside programs".into()))
    }

    /// Frees the context and its tabs. Dropping the driver does the same in the background.
    async fn close(&self);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Navigation {
    Url(String),
    Back,
    Forward,
    Reload,
}

impl Navigation {
    /// Why a tab may not load this, if it may not: only web pages and the blank page can be shown.
    /// A backend reports it as a load that ended with this error.
    pub fn refusal(&self) -> Option<String> {
        let Self::Url(url) = self else { return None };
        let allowed = url::Url::parse(url).is_ok_and(|url| match url.scheme() {
            "http" | "https" => true,
            scheme => scheme == "about" && url.path() == "blank",
        });
        (!allowed).then(|| format!("`{url}` is not an http or https address"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum World {
    Isolated,
    Page,
}

/// Positions are CSS pixels from the viewport's corner.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    MouseMove {
        at: Point,
        held: Option<Button>,
        modifiers: Modifiers,
    },
    /// `clicks` is 2 for the second press of a double click. A press with 1 never makes one.
    MouseDown {
        at: Point,
        button: Button,
        clicks: u8,
        modifiers: Modifiers,
    },
    MouseUp {
        at: Point,
        button: Button,
        clicks: u8,
        modifiers: Modifiers,
    },
    Wheel {
        at: Point,
        delta_x: f64,
        delta_y: f64,
    },
    /// `modifiers` are those held once this event has happened.
    KeyDown {
        key: Key,
        modifiers: Modifiers,
    },
    KeyUp {
        key: Key,
        modifiers: Modifiers,
    },
    /// One trusted `input` event and no key events.
    InsertText(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// The character that the key types, so `A` needs no Shift beside it. Space is one too.
    Char(char),
    Alt,
    ArrowDown,
    ArrowLeft,
    ArrowRight,
    ArrowUp,
    Backspace,
    Control,
    Delete,
    End,
    Enter,
    Escape,
    /// 1 to 12.
    Function(u8),
    Home,
    Insert,
    Meta,
    PageDown,
    PageUp,
    Shift,
    Tab,
}

/// Navigation events are for the top frame only.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// The page in `opener` opened this tab, as does a middle or Ctrl click on a link. It does not
    /// take the focus.
    Opened {
        opener: Option<TabId>,
    },
    /// The page closed it.
    Closed,
    /// Sent as early as the backend knows. A [`Event::LoadEnded`] follows the last of them.
    LoadStarted,
    /// A new document replaced the old one.
    Committed {
        url: String,
    },
    /// `error` is set if no page came. A download or an empty response ends with none.
    LoadEnded {
        error: Option<String>,
    },
    /// The address, title or history changed, with or without a new document.
    Location(Location),
    /// From `tiltyardPost`, in any frame.
    Message(String),
    Dialog(Dialog),
    FileChooser {
        multiple: bool,
    },
    /// The page started a download, which the backend discards.
    Download {
        file_name: String,
    },
    Crashed,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Location {
    pub url: String,
    pub title: String,
    pub can_go_back: bool,
    pub can_go_forward: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// A prompt's suggested reply.
    pub default_text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}
