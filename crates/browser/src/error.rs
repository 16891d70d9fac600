//! What can go wrong with the browser itself. An action that merely fails is not one of these.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BrowserError {
    /// The message names the cause and the remedy.
    #[error("{0}")]
    Unavailable(String),
    #[error("the page crashed; open it again with `goto` or `reload()`, or start a new attempt")]
    PageCrashed,
    #[error("the page stopped answering; a script in it may be in an endless loop")]
    PageHung,
    #[error("the browser has quit; start a new attempt")]
    Gone,
    #[error("the tab has been closed")]
    TabClosed,
    /// The document was replaced while a script ran in it. Asking again is safe.
    #[error("the page navigated away")]
    Navigated,
    #[error("a script threw: {0}")]
    Script(String),
    #[error("the browser failed: {0}")]
    Backend(String),
}
