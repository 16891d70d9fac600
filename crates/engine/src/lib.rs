//! The life of an attempt, live checks and runs. It knows agents only as [`tiltyard_model::Actor`],
//! and nothing of the fronts.

mod attempt;
mod checks;
mod conduct;
mod drive;
mod error;
mod exchanges;
mod limits;
mod login;
mod lookout;
mod response;
mod run;
mod secrets;
mod side;

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

pub use attempt::{
    Account, AppKey, Attempt, AttemptPlan, Control, Deeds, Helm, Insight, NextAction, Outcome,
    Progress, RefusedHost, Setup, Steering, StepReply,
};
pub use checks::read_fresh;
pub use drive::{Driven, drive, drive_agent};
pub use error::EngineError;
pub use login::prove_logins;
pub use response::wants_response;
pub use run::{Finished, Player, Reporter};
use tiltyard_host::Sites;
use tiltyard_store::Store;
pub use tiltyard_store::Terms;

#[derive(Clone)]
pub struct Engine {
    pub sites: Arc<Sites>,
    pub store: Store,
}

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
