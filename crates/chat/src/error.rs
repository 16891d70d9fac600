//! Why there is no reply: a kind for programs, and for people the cause and the next step.

use crate::Objection;

/// Its text holds no key.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {}", .kind.next_step())]
#[non_exhaustive]
pub struct ChatError {
    pub kind: ErrorKind,
    pub cause: String,
    /// Of some rejected requests: what would have to change.
    pub objection: Option<Objection>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The key is missing, wrong, or not allowed to do this.
    Key,
    /// The account has no credit, or has reached its spending limit.
    Quota,
    /// There is no such model, or no such API at the address.
    NotFound,
    Redirect,
    Unreachable,
    RateLimit,
    Timeout,
    /// The server failed or broke off.
    Server,
    /// What came back is not a reply of this API.
    Garbled,
    /// This one request is not acceptable.
    Rejected,
}

impl ErrorKind {
    /// Whether every other request would fail too, until someone mends something.
    pub fn is_fatal(self) -> bool {
        matches!(
            self,
            Self::Key | Self::Quota | Self::NotFound | Self::Redirect | Self::Unreachable
        )
    }

    pub(crate) fn because(self, cause: String) -> ChatError {
        ChatError { kind: self, cause, objection: None }
    }

    fn next_step(self) -> &'static str {
        match self {
            Self::Key => "set a key that may use this model",
            Self::Quota => "add credit or raise the account's spending limit",
            Self::NotFound => "check the model's name, the address and the API",
            Self::Redirect => "redirects are not followed, so give the final address",
            Self::Unreachable => "check the address, and that the server is running",
            Self::RateLimit => "try again later, or send fewer requests at once",
            Self::Timeout => "allow more time, or send fewer requests at once",
            Self::Server => "try again later",
            Self::Garbled => "check the address and the API",
            Self::Rejected => "check that the model takes a request of this kind and size",
        }
    }
}
