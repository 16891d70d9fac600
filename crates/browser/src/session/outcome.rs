//! What comes of an action: the element that it touched, or why it failed.

use std::fmt;

use serde::Deserialize;
use tiltyard_model::NodeId;

use crate::tree::Quoted;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Acted {
    pub error: Option<ActionError>,
    pub target: Option<Target>,
}

/// The element of an action. It prints as `link 'Next page'`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Target {
    pub id: NodeId,
    pub role: String,
    pub name: String,
    /// It is a password field, so what was typed into it must not be kept.
    pub secret: bool,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, Quoted(&self.name))
    }
}

/// Why an action failed. The session goes on, and the message says what to do instead.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ActionError {
    #[error("unknown id [{0}]: no element has it; use an id from the latest observation")]
    Unknown(NodeId),
    #[error(
        "stale id [{0}]: its element has been removed or was on an earlier page; \
         use an id from the latest observation"
    )]
    Stale(NodeId),
    #[error("[{0}] is hidden; open the menu, tab or section that holds it first")]
    Hidden(NodeId),
    #[error("[{0}] is disabled; the page may need something else done first")]
    Disabled(NodeId),
    #[error("[{id}] is covered by [{}] {by}; close or move that first", by.id)]
    Covered { id: NodeId, by: Target },
    #[error("[{0}] is not editable; choose a text field that is not read-only")]
    NotEditable(NodeId),
    #[error("[{0}] cannot take the focus; click it instead")]
    NotFocusable(NodeId),
    #[error("[{id}] does not accept that value; give one such as {example}")]
    BadValue { id: NodeId, example: String },
    #[error("[{0}] is not a list of options; click it, then click the option")]
    NotSelectable(NodeId),
    #[error("[{id}] has no option {}; choose from {}", Quoted(wanted), some_of(options))]
    NoSuchOption { id: NodeId, wanted: String, options: Vec<String> },
    #[error("[{0}] takes only one choice; give it one")]
    OnlyOne(NodeId),
    #[error("[{0}] is not a checkbox, a radio button or a switch; click it instead")]
    NotCheckable(NodeId),
    #[error("a click did not change [{0}]; to clear a radio button, choose another in its group")]
    Unchanged(NodeId),
    #[error(
        "({x}, {y}) is outside the {width} by {height} viewport; scroll, then give a point in it"
    )]
    OutsideViewport { x: f64, y: f64, width: u32, height: u32 },
    #[error("there is no tab {index}; tabs are numbered from 0 to {last}")]
    NoSuchTab { index: usize, last: usize },
    #[error("{most} tabs are open, which is the most; close one first")]
    TooManyTabs { most: usize },
    #[error("this tab has no {} page; use `goto`", if *back { "earlier" } else { "later" })]
    NoHistory { back: bool },
    #[error("the page is still loading; wait with `noop()`, or go to another address")]
    StillLoading,
    #[error("a dialog is open; click one of its buttons first")]
    DialogOpen,
    #[error("no alert, confirm or prompt is open; act on the page instead")]
    NoDialog,
    #[error("{} is outside the task's sites; use an http address on one of them", Quoted(.0))]
    OutsideTask(String),
    #[error("the page did not load ({0}); try again, or go to another address")]
    LoadFailed(String),
    #[error("{} is not in the upload folder; choose from {}", Quoted(name), some_of(files))]
    NoSuchFile { name: String, files: Vec<String> },
    #[error("that opened no file chooser; upload to a file field, or to the button that opens one")]
    NoFileChooser,
    #[error("that field takes only one file; give it one")]
    OnlyOneFile,
    #[error("the text has {length} characters; type at most {most} in a step, or use `fill`")]
    TooLong { length: usize, most: usize },
}

fn some_of(names: &[String]) -> String {
    const MOST: usize = 20;
    let shown: Vec<_> = names.iter().take(MOST).map(|name| Quoted(name).to_string()).collect();
    match names.len() {
        0 => "nothing, as there are none".to_owned(),
        1..=MOST => shown.join(", "),
        count => format!("{} and {} more", shown.join(", "), count - MOST),
    }
}
