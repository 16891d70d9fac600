//! What an actor can do in one step. Both grammars parse to the same actions, and every action
//! prints as text that parses back to itself.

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
