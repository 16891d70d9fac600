//! An operation's failure: a kind for programs, and a sentence for people.

use tiltyard_browser::BrowserError;
use tiltyard_container::ContainerError;
use tiltyard_engine::EngineError;
use tiltyard_host::HostError;
use tiltyard_store::StoreError;
use tiltyard_task::Problems;

#[derive(Debug, Clone, thiserror::Error)]
pub enum AppError {
    /// The caller's input is wrong.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    NotFound(String),
    /// It cannot be done in the present state.
    #[error("{0}")]
    Conflict(String),
    /// Too much is running. The same request can work later.
    #[error("{0}")]
    Busy(String),
    /// A browser, a site or a download is not to be had.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Failed(String),
}

impl From<Problems> for AppError {
    fn from(problems: Problems) -> Self {
        Self::Input(problems.to_string())
    }
}

impl From<StoreError> for AppError {
    fn from(error: StoreError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<BrowserError> for AppError {
    fn from(error: BrowserError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<ContainerError> for AppError {
    fn from(error: ContainerError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<HostError> for AppError {
    fn from(error: HostError) -> Self {
        match error {
            HostError::MissingSite { .. }
            | HostError::Unprepared { .. }
            | HostError::NeedsContainer { .. }
            | HostError::SameOrigin { .. }
            | HostError::BadSite { .. } => Self::Input(error.to_string()),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}

impl From<EngineError> for AppError {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Host(error) => error.into(),
            EngineError::Ended => Self::Conflict(error.to_string()),
            EngineError::Store(_) | EngineError::Unsaved(_) => Self::Failed(error.to_string()),
            _ => Self::Unavailable(error.to_string()),
        }
    }
}
