//! What ends an attempt that its actor does not end.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// An absent limit does not apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Limits {
    pub steps: Option<u32>,
    pub seconds: Option<u32>,
    /// Equivalent actions in a row.
    pub repeats: Option<u32>,
    /// Actions in a row that could not be parsed.
    pub parse_failures: Option<u32>,
    /// Count repeats as WebArena does: whatever they changed, and for typing whatever the text.
    /// Otherwise an action counts as a repeat only if it left the page as it was.
    pub webarena_repeats: bool,
}

impl Limits {
    /// For agents, unless a run says otherwise.
    pub const STANDARD: Self = Self {
        steps: Some(100),
        seconds: Some(1800),
        repeats: Some(5),
        parse_failures: Some(5),
        webarena_repeats: false,
    };

    pub const WEBARENA: Self = Self {
        steps: Some(30),
        seconds: None,
        repeats: Some(3),
        parse_failures: Some(3),
        webarena_repeats: true,
    };
}
