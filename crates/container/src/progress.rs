//! How far a long job has got.

use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Progress {
    /// Such as `Building the image of web`.
    pub stage: String,
    /// The latest line of output, if the stage has any.
    pub detail: Option<String>,
    /// Bytes done, and of how many.
    pub bytes: Option<(u64, u64)>,
}

/// Called often, so it must be quick. A job is cancelled by dropping its future.
pub type Reporter = Arc<dyn Fn(Progress) + Send + Sync>;
