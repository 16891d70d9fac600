//! The `tiltyard` key of a task that was exported from a template. It holds what WebArena's own
//! keys cannot, and such a task's sites need not be WebArena's.

use serde::Deserialize;
use tiltyard_model::{Login, TaskKind};

use crate::fields::Table;

#[derive(Deserialize)]
pub(super) struct Origin {
    pub template: String,
    pub kind: TaskKind,
    pub logins: Vec<Login>,
}

impl Origin {
    pub fn read(task: &Table) -> Option<Self> {
        Self::deserialize(task.get("tiltyard")?.value).ok()
    }
}
