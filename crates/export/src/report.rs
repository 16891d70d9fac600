//! An export, with what became of each task.

use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Export {
    /// The file's content.
    pub text: String,
    /// Every task that was asked for, written or not.
    pub tasks: Vec<TaskReport>,
    /// What must be done before the harness can run them.
    pub advice: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskReport {
    pub id: String,
    /// Its id in the file, unless it is left out.
    pub task_id: Option<Value>,
    /// Why it is not in the file.
    pub left_out: Option<String>,
    pub differences: Vec<Difference>,
}

/// One way in which the harness would judge a check otherwise than Tiltyard does.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Counted from 1.
    pub check: usize,
    pub label: String,
    pub how: How,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    /// The format cannot express the check.
    Dropped,
    /// Some wrong attempts pass.
    Looser,
    /// Some right attempts fail.
    Stricter,
    /// The harness's language model decides.
    Judged,
}

impl Export {
    pub fn written(&self) -> usize {
        self.tasks.iter().filter(|task| task.left_out.is_none()).count()
    }
}
