//! What the operator's pages send and receive. The UI's types are generated from these.

mod conduct;
mod control;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltyard_model::{
    ActorName, AttemptId, Conditions, Limits, Mode, Rules, Score, Step, Tab, TaskKind, Verdict,
    Viewport,
};
use tiltyard_store::{AttemptSummary, Tally};
use ts_rs::TS;
use utoipa::ToSchema;

pub use self::conduct::*;
pub use self::control::*;
pub use crate::sites::views::*;

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct Status {
    pub version: String,
    /// Without a window, tasks can be listed and attempts read, but nothing can be put on stage.
    pub window: bool,
    pub data_folder: String,
    pub settings: Preferences,
    /// The suite that the task list and the agent API serve.
    pub suite: SuiteView,
    /// Task sources that can be opened by name: `builtin`, packs with tasks, and files that were opened or fetched.
    pub sources: Vec<String>,
    /// The names that a running site can be attached under.
    pub attachable_sites: Vec<String>,
}

/// The settings that the app's pages can change.
#[derive(Debug, Clone, Serialize, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Preferences {
    /// The name that a person's attempts are recorded under.
    pub person: String,
    pub viewport: Viewport,
    /// Attached sites: address by name.
    pub sites: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SuiteView {
    pub source: String,
    pub name: String,
    pub hash: String,
    /// Text, because a seed can be too large for a JavaScript number. Official tasks have none.
    pub seed: Option<String>,
    pub rules: Rules,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteChoice {
    /// `builtin`, `webarena`, a pack with tasks, or the path of a task file or template folder.
    pub source: String,
    pub seed: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct TaskCard {
    pub id: String,
    pub template: String,
    pub sites: Vec<String>,
    pub intent: String,
    /// `impossible` gives the answer away, so a page shows kinds only when asked to.
    pub kind: TaskKind,
    /// It cannot be attempted until these are set up or attached.
    pub missing_sites: Vec<String>,
    pub has_solution: bool,
    pub people: Tally,
    pub agents: Tally,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StageRequest {
    pub task: String,
    pub mode: Mode,
    /// Watch this agent instead of attempting the task.
    pub agent: Option<BuiltinAgent>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BuiltinAgent {
    /// Follows the task's own scripted solution.
    Solution,
    /// Stops at once.
    Noop,
    /// Acts at random.
    Random,
}

/// The attempt that the window shows: a person's, or a watched agent's.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct Stage {
    pub id: AttemptId,
    pub task: String,
    pub intent: String,
    pub actor: ActorName,
    pub mode: Mode,
    pub viewport: Viewport,
    pub limits: Limits,
    /// Once true the site is gone, and the attempt's detail has the verdict.
    pub ended: bool,
    /// When this was sent; a page counts on from it.
    pub elapsed_ms: u64,
    /// The latest steps, oldest first, without step 0.
    pub steps: Vec<Step>,
    /// What the person has typed in the answer box.
    pub draft: String,
    pub browser: BrowserView,
    /// Absent in measured mode.
    pub checks: Option<Vec<LiveCheck>>,
    /// Absent in a person's own attempt.
    pub control: Option<SharedControl>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct LiveCheck {
    pub label: String,
    /// `undecided` if it can only be told at the end.
    pub verdict: Verdict,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct BrowserView {
    pub tabs: Vec<Tab>,
    pub can_go_back: bool,
    pub can_go_forward: bool,
    pub loading: bool,
    /// The site's alert, confirm or prompt. The app draws it, and the page waits for the answer.
    pub dialog: Option<DialogView>,
    /// Such as a failed load or a crashed page.
    pub notice: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DialogView {
    pub message: String,
    /// False for an alert.
    pub can_dismiss: bool,
    /// A prompt's suggested reply. Absent for other dialogs.
    pub default_text: Option<String>,
}

/// What a person does with the browser's own controls. Each is recorded as a step.
#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Browse {
    /// As typed: it may lack `http://`, or be a path on the present site.
    Goto {
        address: String,
    },
    Back,
    Forward,
    Reload,
    NewTab,
    FocusTab {
        index: usize,
    },
    CloseTab {
        index: usize,
    },
    AnswerDialog {
        accept: bool,
        text: Option<String>,
    },
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct Browsed {
    /// Why it did not work, such as an address outside the task's sites.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
pub struct Draft {
    pub answer: String,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
pub struct Find {
    /// Empty text ends the search. The same text again moves to the next match.
    pub text: String,
    pub backwards: bool,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct Found {
    pub matches: u32,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "how", rename_all = "snake_case")]
pub enum Finish {
    Answer {
        answer: String,
    },
    Infeasible {
        reason: String,
    },
    /// While a watched agent has control, it stops that agent instead.
    Abandon,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct AttemptDetail {
    pub summary: AttemptSummary,
    pub conditions: Conditions,
    /// The task is in the open suite, so it can be attempted again.
    pub can_retry: bool,
    pub steps: Vec<StepView>,
    /// The rest is absent until the attempt has ended.
    pub score: Option<Score>,
    pub answer: Option<String>,
    /// The ending in a sentence.
    pub ending_detail: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct StepView {
    pub step: Step,
    /// Both show the page after the step.
    pub has_screenshot: bool,
    pub has_tree: bool,
}

/// One message of the event stream.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum AppEvent {
    /// Sent first, and on every change.
    Stage { stage: Option<Box<Stage>> },
    /// Something was stored, by this process or another.
    History,
    /// A job on a container site began, moved on or ended.
    Sites,
    /// A draft, a take or a proof changed.
    Author,
    /// A browser shortcut was pressed inside the site's page, and needs the app's own controls.
    Shortcut { shortcut: AppShortcut },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AppShortcut {
    Find,
    Address,
}
