//! Drafts as the pages see them, and what the pages ask for.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_model::AttemptId;
use tiltyard_task::slots::Variables;
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DraftView {
    pub id: String,
    /// Rises with every change of its text, its settings or its link to a file.
    pub revision: u64,
    pub name: String,
    pub is_name_suggested: bool,
    /// Where a save writes.
    pub path: String,
    pub saving: DraftSaving,
    /// The file's text, in a conflict.
    pub file_toml: Option<String>,
    /// The copy of the file that was last replaced on purpose.
    pub backup: Option<String>,
    pub toml: String,
    /// Null while the text is not TOML.
    #[ts(type = "Record<string, any> | null")]
    pub template: Value,
    pub problems: Vec<DraftProblem>,
    pub seed: String,
    pub instance: usize,
    /// How many tasks it gives on its seed.
    pub instances: usize,
    /// The values that choose the tried draw in place of `instance`, if there are any.
    #[ts(type = "Record<string, unknown>")]
    #[schema(value_type = Object)]
    pub pinned: Variables,
    /// That of the tried draw.
    pub intent: Option<String>,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DraftSaving {
    Unsaved,
    Saved,
    /// Only the draft has changed since it was saved.
    Changed,
    /// So has its file.
    Conflict,
    /// Its file is no longer there.
    Gone,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, ToSchema)]
pub struct DraftProblem {
    pub severity: DraftSeverity,
    pub line: Option<usize>,
    /// Such as `check[0].sql`.
    pub field: Option<String>,
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DraftSeverity {
    Error,
    Warning,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DraftList {
    /// The last edited first.
    pub drafts: Vec<DraftSummary>,
    pub damaged: Vec<DamagedDraft>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DraftSummary {
    pub id: String,
    pub name: String,
    /// As it is written, with its slots.
    pub intent: String,
    pub sites: Vec<String>,
    pub kind: Option<String>,
    pub path: String,
    pub saving: DraftSaving,
    pub edited_at_ms: i64,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DamagedDraft {
    pub id: String,
    pub path: String,
    pub problem: String,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "from", rename_all = "snake_case", deny_unknown_fields)]
pub enum DraftOrigin {
    Blank {
        sites: Vec<String>,
    },
    File {
        path: String,
    },
    /// Of the open suite.
    Task {
        task: String,
    },
    Attempt {
        attempt: AttemptId,
    },
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DraftText {
    pub toml: String,
    /// The one that the text was taken from. It is refused if the draft's has changed since.
    pub revision: Option<u64>,
}

#[derive(Debug, Clone, Default, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DraftSettings {
    /// An empty one is suggested from the intent again.
    pub name: Option<String>,
    pub seed: Option<String>,
    /// Without `pinned`, it unpins.
    pub instance: Option<usize>,
    #[ts(type = "Record<string, unknown>", optional)]
    #[schema(value_type = Option<Object>)]
    pub pinned: Option<Variables>,
}

#[derive(Debug, Clone, Default, Deserialize, TS, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DraftSave {
    #[ts(as = "Option<bool>", optional)]
    pub despite_flags: bool,
    /// Replace a file that has changed too, and keep a copy of it.
    #[ts(as = "Option<bool>", optional)]
    pub replace: bool,
    /// Save under this name, and leave the earlier file as it is.
    #[ts(optional)]
    pub save_as: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct AuthorChoices {
    pub folder: String,
    pub sites: Vec<AuthorSite>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct AuthorSite {
    pub name: String,
    pub title: String,
    pub kind: AuthorSiteKind,
    /// A container site is not until it has been prepared.
    pub ready: bool,
    /// The first is the usual one.
    pub accounts: Vec<String>,
    pub has_database: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AuthorSiteKind {
    Builtin,
    Container,
    Attached,
}
