//! What an actor can do in one step. Both grammars parse to the same actions, and every action
//! prints as text that parses back to itself.

mod brackets;
mod calls;
mod keys;
mod literals;
mod print;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

use tiltyard_model::NodeId;

use crate::driver::{Button, Key, Modifiers, Point};

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// `clicks` is 1 or 2.
    Click {
        on: Place,
        button: Button,
        clicks: u8,
        modifiers: Modifiers,
    },
    Hover(Place),
    /// WebArena's `type`: clicks, then types key by key after what the field already holds.
    Type {
        id: NodeId,
        text: String,
        enter: bool,
    },
    /// Replaces the field's value. Empty text clears it.
    Fill {
        id: NodeId,
        text: String,
    },
    Focus(NodeId),
    /// On an element, or wherever the focus is.
    Press {
        id: Option<NodeId>,
        chord: Chord,
    },
    /// Options by label or value. It replaces the selection.
    Select {
        id: NodeId,
        options: Vec<String>,
    },
    SetChecked {
        id: NodeId,
        checked: bool,
    },
    Drag {
        from: Place,
        to: Place,
    },
    /// Files by their names in the attempt's upload folder.
    Upload {
        on: Place,
        files: Vec<String>,
    },
    /// Moves the document by one window height.
    ScrollPage {
        down: bool,
    },
    /// Turns the wheel at a point, or where the mouse is.
    Wheel {
        at: Option<Point>,
        delta_x: f64,
        delta_y: f64,
    },
    MouseDown {
        at: Point,
        button: Button,
    },
    MouseUp {
        at: Point,
        button: Button,
    },
    KeyDown(Key),
    KeyUp(Key),
    /// Key by key, wherever the focus is.
    KeyboardType(String),
    InsertText(String),
    Goto(String),
    GoBack,
    GoForward,
    Reload,
    NewTab,
    FocusTab(usize),
    CloseTab,
    /// Answers the open alert, confirm or prompt.
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    /// Lets time pass, then settles.
    Wait {
        ms: u64,
    },
    /// Ends the attempt with this answer.
    Stop(String),
    /// Ends the attempt: the task cannot be done, for this reason.
    Infeasible(String),
}

/// An element, or a point in the viewport.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Node(NodeId),
    Point(Point),
}

/// A key with the modifiers held for it, such as `Control+a`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

/// Why a text is not an action, and what to write instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

pub const MAX_ACTION_BYTES: usize = 100_000;
const MAX_WAIT_MS: u64 = 30_000;

impl Action {
    /// Reads one action in WebArena's grammar or in BrowserGym's.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = text.trim();
        if text.is_empty() {
            return Err(ParseError::new("the action is empty; send one such as `click [12]`"));
        }
        if text.len() > MAX_ACTION_BYTES {
            return Err(ParseError::new(format!(
                "an action may have at most {MAX_ACTION_BYTES} bytes"
            )));
        }
        match brackets::parse(text) {
            Some(Ok(action)) => Ok(action),
            Some(Err(error)) => calls::parse(text).and_then(Result::ok).ok_or(error),
            None => calls::parse(text).unwrap_or_else(|| {
                Err(ParseError::new(
                    "this is not an action; send one such as `click [12]`, `type [7] [mugs] [1]`, \
                     `goto [URL]`, `stop [answer]` or `click('12')`",
                ))
            }),
        }
    }

    /// One left click with no key held.
    pub fn click(on: Place) -> Self {
        Self::Click { on, button: Button::Left, clicks: 1, modifiers: Modifiers::default() }
    }
}

impl ParseError {
    fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
