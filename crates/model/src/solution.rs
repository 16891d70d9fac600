//! A task's proof: steps that use only the browser. Its texts still hold their `{{slots}}`, since
//! those may name what is read on the way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Solution {
    /// Only those that the intent shows.
    pub parameters: Map<String, Value>,
    /// The base URL of each of the task's sites.
    pub addresses: BTreeMap<String, String>,
    pub steps: Vec<Instruction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    Act {
        on: Selector,
        gesture: Gesture,
    },
    /// A key, wherever the focus is.
    Press(String),
    /// A path on `site`, or a whole URL.
    Goto {
        site: String,
        path: String,
    },
    Browser(BrowserCommand),
    FocusTab(String),
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    Wait {
        ms: u32,
    },
    Read {
        from: ReadFrom,
        regex: Option<String>,
        variable: String,
        /// Adds every match to a list, instead of setting the variable to the only one.
        append: bool,
    },
    Set {
        variable: String,
        expression: String,
    },
    If {
        condition: Condition,
        then: Vec<Instruction>,
        otherwise: Vec<Instruction>,
    },
    While {
        condition: Condition,
        body: Vec<Instruction>,
    },
    For {
        variable: String,
        list: String,
        body: Vec<Instruction>,
    },
    /// Runs `body` on this page and on each that `next` leads to.
    Pages {
        next: Selector,
        body: Vec<Instruction>,
    },
    Break(Condition),
    Expect(Condition),
    Answer(String),
    Impossible(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    Click,
    Hover,
    Check,
    Uncheck,
    Fill { text: String, enter: bool },
    Type { text: String, enter: bool },
    Select(Vec<String>),
    Press(String),
    Upload(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BrowserCommand {
    Back,
    Forward,
    NewTab,
    CloseTab,
    ScrollDown,
    ScrollUp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadFrom {
    Page,
    Tree,
    Url,
    Tabs,
    Nodes { selector: Box<Selector>, property: Option<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Expression(String),
    Present(Box<Selector>),
}

/// Nodes of the accessibility tree. Every part that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selector {
    pub role: Option<String>,
    pub name: Option<String>,
    /// A part of the name.
    pub contains: Option<String>,
    /// A regular expression for the name.
    pub matches: Option<String>,
    /// Words in the text of the node and its descendants.
    pub has: Vec<String>,
    pub lacks: Vec<String>,
    pub within: Option<Box<Selector>>,
    pub after: Option<Box<Selector>>,
    pub before: Option<Box<Selector>>,
    /// 1 is the first match and -1 the last.
    pub nth: Option<i32>,
}
