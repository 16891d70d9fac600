//! The parts of the agent that can be switched off.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The screenshot, and the mouse by coordinates.
    Screenshots,
    /// Lookups, setting a value and choosing an option.
    Dom,
    /// The accessibility tree.
    Tree,
    Pathfinding,
    Planner,
    Memory,
    #[serde(alias = "answer-pass")]
    AnswerPass,
    /// Asking a person who watches.
    Help,
    /// What the prompts say of each site, and their worked examples.
    Guidelines,
}

impl Part {
    pub const ALL: [Self; 9] = [
        Self::Screenshots,
        Self::Dom,
        Self::Tree,
        Self::Pathfinding,
        Self::Planner,
        Self::Memory,
        Self::AnswerPass,
        Self::Help,
        Self::Guidelines,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Screenshots => "screenshots",
            Self::Dom => "dom",
            Self::Tree => "tree",
            Self::Pathfinding => "pathfinding",
            Self::Planner => "planner",
            Self::Memory => "memory",
            Self::AnswerPass => "answer-pass",
            Self::Help => "help",
            Self::Guidelines => "guidelines",
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace('_', "-");
        Self::ALL.into_iter().find(|part| part.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            format!("the agent has no part `{text}`; its parts are {names}")
        })
    }
}

/// By default all are on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    off: u16,
}

impl Parts {
    pub const ALL: Self = Self { off: 0 };

    #[must_use]
    pub fn without(self, part: Part) -> Self {
        Self { off: self.off | 1 << part as u8 }
    }

    pub fn has(self, part: Part) -> bool {
        self.off & 1 << part as u8 == 0
    }

    pub fn on(self) -> Vec<Part> {
        Part::ALL.into_iter().filter(|&part| self.has(part)).collect()
    }

    pub fn off(self) -> Vec<Part> {
        Part::ALL.into_iter().filter(|&part| !self.has(part)).collect()
    }

    /// Whether the model can learn the ids of elements.
    pub(crate) fn has_ids(self) -> bool {
        self.has(Part::Tree) || self.has(Part::Dom)
    }
}
