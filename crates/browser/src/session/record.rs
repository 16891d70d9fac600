//! Joins what the page script saw a person do into the steps that an agent would take.

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::mpsc;

use super::Target;
use crate::{
    Action,
    action::Place,
    driver::{Button, Modifiers, Point},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Recorded {
    /// `action` holds a password as it was typed if the target is secret.
    Step {
        action: Action,
        target: Option<Target>,
        at: Instant,
    },
    Shortcut(Shortcut),
    /// The person is typing, scrolling or pointing. If that becomes a step, it is told only when
    /// they do the next thing, which is too late to look at the page.
    Stirred,
}

/// A browser's shortcut that was pressed inside a page, for the app to carry out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortcut {
    Find,
    Address,
    NewTab,
    CloseTab,
    NextTab,
    PreviousTab,
    Back,
    Forward,
    Reload,
}

#[derive(Deserialize)]
#[serde(tag = "did", rename_all = "snake_case")]
pub enum Gesture {
    /// `pairs` if a second click would make it a double click.
    Click {
        at: [f64; 2],
        button: u8,
        clicks: u8,
        pairs: bool,
        modifiers: Held,
    },
    /// The mouse came over another element.
    Point,
    Hover {
        at: [f64; 2],
    },
    Drag {
        from: [f64; 2],
        to: [f64; 2],
    },
    Scroll {
        at: [f64; 2],
        by: [f64; 2],
    },
    Fill {
        text: String,
    },
    Press {
        chord: String,
    },
    Select {
        options: Vec<String>,
    },
    Upload {
        files: Vec<String>,
    },
}

#[derive(Deserialize)]
pub struct Held {
    alt: bool,
    control: bool,
    meta: bool,
    shift: bool,
}

pub struct Recorder {
    sender: mpsc::UnboundedSender<Recorded>,
    /// A step that the next gesture may still add to.
    open: Option<OpenStep>,
    last_at: Instant,
}

struct OpenStep {
    action: Action,
    target: Option<Target>,
    at: Instant,
    /// Typing has no end of its own.
    due: Option<Instant>,
}

const DOUBLE_CLICK_GAP: Duration = Duration::from_millis(400);
const SCROLL_GAP: Duration = Duration::from_millis(500);
/// The wheel turned this far from where it began may be over another pane.
const SCROLL_DRIFT: f64 = 40.0;

impl Recorder {
    pub fn new(sender: mpsc::UnboundedSender<Recorded>) -> Self {
        Self { sender, open: None, last_at: Instant::now() }
    }

    /// When to call [`Self::flush`], unless more comes first.
    pub fn due(&self) -> Option<Instant> {
        self.open.as_ref()?.due
    }

    pub fn hear(&mut self, gesture: Gesture, target: Option<Target>, at: Instant) {
        if matches!(gesture, Gesture::Point | Gesture::Fill { .. } | Gesture::Scroll { .. }) {
            let _ = self.sender.send(Recorded::Stirred);
        }
        let (is_repeat, gap) = match gesture {
            Gesture::Click { clicks, pairs: true, button: 0, .. } => {
                (clicks == 2, Some(DOUBLE_CLICK_GAP))
            }
            Gesture::Scroll { .. } => (false, Some(SCROLL_GAP)),
            _ => (false, None),
        };
        let Some(action) = action_of(gesture, target.as_ref()) else { return };
        let due = gap.map(|gap| Instant::now() + gap);
        if let Some(open) = &mut self.open
            && absorb(&mut open.action, &action, is_repeat)
        {
            open.due = due;
        } else if due.is_some() || matches!(action, Action::Fill { .. }) {
            self.flush();
            self.open = Some(OpenStep { action, target, at, due });
        } else {
            self.record(action, target, at);
        }
    }

    pub fn record(&mut self, action: Action, target: Option<Target>, at: Instant) {
        self.flush();
        self.last_at = self.last_at.max(at);
        let _ = self.sender.send(Recorded::Step { action, target, at: self.last_at });
    }

    pub fn pass_on(&mut self, shortcut: Shortcut) {
        self.flush();
        let _ = self.sender.send(Recorded::Shortcut(shortcut));
    }

    pub fn flush(&mut self) {
        match self.open.take() {
            None
            | Some(OpenStep { action: Action::Wheel { delta_x: 0.0, delta_y: 0.0, .. }, .. }) => {}
            Some(OpenStep { action, target, at, .. }) => self.record(action, target, at),
        }
    }

    pub fn flush_typing(&mut self) {
        if let Some(OpenStep { action: Action::Fill { .. }, .. }) = self.open {
            self.flush();
        }
    }
}

/// Makes `next` part of `open`, if it goes on with it.
fn absorb(open: &mut Action, next: &Action, is_second_click: bool) -> bool {
    match (open, next) {
        (Action::Fill { id, text }, Action::Fill { id: same, text: later }) if id == same => {
            text.clone_from(later);
        }
        (Action::Click { clicks: clicks @ 1, .. }, Action::Click { .. }) if is_second_click => {
            *clicks = 2;
        }
        (
            Action::Wheel { at: Some(at), delta_x, delta_y },
            Action::Wheel { at: Some(near), delta_x: more_x, delta_y: more_y },
        ) if (at.x - near.x).hypot(at.y - near.y) < SCROLL_DRIFT => {
            *delta_x += more_x;
            *delta_y += more_y;
        }
        _ => return false,
    }
    true
}

/// None for mere pointing, and for a key that no action can press.
fn action_of(gesture: Gesture, target: Option<&Target>) -> Option<Action> {
    let id = target.map(|target| target.id);
    let point = |[x, y]: [f64; 2]| Point { x, y };
    let place = |at| id.map_or(Place::Point(point(at)), Place::Node);
    Some(match gesture {
        Gesture::Click { at, button, modifiers: Held { alt, control, meta, shift }, .. } => {
            Action::Click {
                on: place(at),
                button: *[Button::Left, Button::Middle, Button::Right].get(usize::from(button))?,
                clicks: 1,
                modifiers: Modifiers { alt, control, meta, shift },
            }
        }
        Gesture::Point => return None,
        Gesture::Hover { at } => Action::Hover(place(at)),
        Gesture::Drag { from, to } => {
            Action::Drag { from: Place::Point(point(from)), to: Place::Point(point(to)) }
        }
        Gesture::Scroll { at, by: [x, y] } => {
            Action::Wheel { at: Some(point(at)), delta_x: x.round(), delta_y: y.round() }
        }
        Gesture::Fill { text } => Action::Fill { id: id?, text },
        Gesture::Press { chord } => Action::Press { id, chord: chord.parse().ok()? },
        Gesture::Select { options } => Action::Select { id: id?, options },
        Gesture::Upload { files } => Action::Upload { on: Place::Node(id?), files },
    })
}
