//! Why an attempt could not start or go on.

use tiltyard_browser::BrowserError;
use tiltyard_host::HostError;
use tiltyard_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Host(#[from] HostError),
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("could not log in to `{site}`: {cause}")]
    Login { site: String, cause: String },
    #[error("{0}")]
    Site(String),
    #[error("the attempt has ended; start a new one")]
    Ended,
    #[error("the attempt could not be saved to its end, so it is undecided: {0}")]
    Unsaved(String),
}
