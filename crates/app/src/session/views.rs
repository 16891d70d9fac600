//! What the kiosk sends and receives. Nothing here names a task or tells a measured verdict.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltyard_model::AttemptId;
pub use tiltyard_store::sessions::{TrialEnding, TrialRating};
use tiltyard_study::{Question, Role};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::views::{Finish, LiveCheck, Stage};

/// What the operator's form for a session needs.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct HandoverForm {
    pub study: String,
    pub name: String,
    pub frozen: bool,
    pub scripted: bool,
    /// Those of the measured tasks, sorted.
    pub templates: Vec<String>,
    /// Those that can begin or go on, as far as this data folder knows.
    pub codes: Vec<OpenCode>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct OpenCode {
    pub code: String,
    pub role: Role,
    /// Their session would be resumed.
    pub begun: bool,
}

/// It has no `Debug`, so that no log can show the passphrase.
#[derive(Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Handover {
    /// Its name or id.
    pub study: String,
    pub code: String,
    pub passphrase: String,
    /// Those that the participant has met or written.
    #[serde(default)]
    pub known_templates: Vec<String>,
    /// Other names and codes that they have made attempts under in this data folder.
    #[serde(default)]
    pub earlier_names: Vec<String>,
}

#[derive(Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KioskUnlock {
    pub passphrase: String,
}

/// The window's report after input in the app or the site, and when its focus comes or goes.
#[derive(Debug, Clone, Copy, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Attention {
    pub focused: bool,
    pub input: bool,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum KioskCommand {
    Consent,
    Decline,
    /// By question id. A question may be left out.
    Background {
        answers: BTreeMap<String, String>,
    },
    /// The instructions have been read.
    Proceed,
    Start,
    /// Keeps a task that could not be started as broken, and goes on.
    Skip,
    Break,
    Resume,
    Finish {
        finish: Finish,
    },
    Broken {
        what: String,
    },
    Rate {
        rating: TrialRating,
    },
    /// For the day. The operator resumes the session by its code.
    Pause,
    Withdraw,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct KioskView {
    pub study: String,
    pub name: String,
    /// Absent when no participant is at the kiosk.
    pub code: Option<String>,
    pub scripted: bool,
    pub pilot: bool,
    pub instructions: String,
    pub time_limit_seconds: u32,
    pub screen: KioskScreen,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[serde(tag = "screen", rename_all = "snake_case")]
pub enum KioskScreen {
    Consent {
        text: String,
    },
    Questions {
        questions: Vec<Question>,
    },
    Instructions {
        practice_tasks: usize,
        measured_tasks: usize,
    },
    Ready {
        place: KioskPlace,
        /// Set if the task before was broken or interrupted.
        lost: Option<TrialEnding>,
        /// It stands in for a task that was lost.
        replacement: bool,
        /// It has failed to start.
        can_skip: bool,
    },
    Task {
        place: KioskPlace,
        stage: Box<Stage>,
        /// The answer is a WebArena-Verified response.
        wants_response: bool,
    },
    Break,
    Rating {
        attempt: AttemptId,
        ending: TrialEnding,
        /// Only after practice.
        checks: Option<Vec<LiveCheck>>,
    },
    Finished,
    /// Only the operator can go on from here.
    Closed {
        why: KioskClosing,
    },
}

/// Such as practice task 1 of 2. Tasks that were lost are not counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct KioskPlace {
    pub practice: bool,
    pub number: usize,
    pub of: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum KioskClosing {
    Declined,
    Paused,
    Withdrawn,
    /// Their results are gone, but a backup or a cache could not be cleared.
    WithdrawnWithTraces,
    /// The app was restarted while nobody's session was on.
    Vacant,
}
