//! What the fronts show of studies.

use serde::Serialize;
use tiltyard_model::RunId;
use tiltyard_study::{Code, Design, Projection, Protocol};
use tiltyard_task::Problems;
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyEntry {
    pub id: String,
    pub name: String,
    pub hash: String,
    /// The suite's name.
    pub suite: String,
    pub tasks: u32,
    pub seats: u32,
    /// Those who have begun, without pilots and those who withdrew.
    pub participants: u32,
    pub pilots: u32,
    pub runs: u32,
    pub created_at_ms: i64,
    pub frozen_at_ms: Option<i64>,
    /// The agent API of this process gives out its tasks.
    pub served: bool,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyDetail {
    #[serde(flatten)]
    pub entry: StudyEntry,
    pub protocol: Protocol,
    pub projection: Projection,
    pub codes: Vec<Code>,
    /// To edit or copy. Unlike the protocol's, its suite can be opened on this machine.
    pub design: Design,
    /// The same, as a study file.
    pub toml: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SavedStudy {
    #[serde(flatten)]
    pub study: StudyDetail,
    /// What else this did, as sentences.
    pub notes: Vec<String>,
}

/// A design that is not stored. It has a projection unless it has problems.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyPreview {
    pub projection: Option<Projection>,
    pub left_out: Vec<String>,
    pub problems: Vec<DesignProblem>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct DesignProblem {
    /// As in a study file, such as `sampling.ids[2]`.
    pub field: Option<String>,
    pub message: String,
    pub hint: Option<String>,
}

impl StudyPreview {
    pub(super) fn of(drawn: Result<Protocol, Problems>) -> Self {
        match drawn {
            Ok(protocol) => Self {
                projection: Some(protocol.projection()),
                left_out: protocol.left_out,
                problems: Vec::new(),
            },
            Err(Problems(problems)) => {
                let problems = problems.into_iter().map(|it| DesignProblem {
                    field: it.place.field,
                    message: it.message,
                    hint: it.hint,
                });
                Self { projection: None, left_out: Vec::new(), problems: problems.collect() }
            }
        }
    }
}

/// A task that a design may name.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct OfferedTask {
    pub id: String,
    pub sites: Vec<String>,
    pub intent: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ExportedStudy {
    pub path: String,
    pub hash: String,
    /// How many of the suite's own files it holds.
    pub files: u32,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RehearsedTask {
    pub id: String,
    pub practice: bool,
    pub ok: bool,
    pub problems: Vec<String>,
    /// The sites that it was logged in to.
    pub logins: Vec<String>,
    /// From asking for its sites to a settled first page. Absent if it did not open.
    pub open_seconds: Option<f64>,
    /// Its solution was played, and passed.
    pub solved: bool,
}

/// A site that is not built in.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RehearsedSite {
    pub site: String,
    /// From a changed site to a clean one. Absent where nothing resets it.
    pub reset_seconds: Option<f64>,
    /// What the resets add to a session, at the expected pace.
    pub session_wait_seconds: f64,
}

#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Rehearsal {
    pub ok: bool,
    pub tasks: Vec<RehearsedTask>,
    pub sites: Vec<RehearsedSite>,
    /// What stops the study and belongs to no one task.
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    /// What was confirmed and how long people will wait, as sentences.
    pub summary: Vec<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize, TS, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum StudyJobKind {
    Check,
    Run,
}

/// The latest check or run of a study that was begun from the app's pages.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyJob {
    pub kind: StudyJobKind,
    pub running: bool,
    pub done: u32,
    pub total: u32,
    /// Why it did not come to its end.
    pub problem: Option<String>,
    pub rehearsal: Option<Rehearsal>,
    pub run: Option<RunId>,
}
