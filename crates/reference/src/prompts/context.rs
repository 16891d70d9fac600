//! The values that prompts can use. A value is never read as a template.

use serde::Serialize;

use crate::{Part, Parts};

/// For a role's instructions, guidelines and examples. It rarely changes within an attempt, so a
/// provider can cache what is made of it.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Standing {
    /// `plan`, `browse` or `answer`.
    pub role: &'static str,
    pub parts: Switches,
    /// The context is too small for more than the bare list of calls.
    pub brief: bool,
    pub told_of_impossible: bool,
    pub width: u32,
    pub height: u32,
    pub most_actions: usize,
    /// The attempt ends at this many like actions in a row, even if they make progress.
    pub strict_repeats: Option<u32>,
    pub response_format: String,
    pub guidelines: String,
    pub examples: String,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Switches {
    screenshots: bool,
    dom: bool,
    tree: bool,
    pathfinding: bool,
    planner: bool,
    memory: bool,
    help: bool,
    /// Elements can be named by id.
    ids: bool,
    answer_pass: bool,
    guidelines: bool,
}

impl From<Parts> for Switches {
    fn from(parts: Parts) -> Self {
        Self {
            screenshots: parts.has(Part::Screenshots),
            dom: parts.has(Part::Dom),
            tree: parts.has(Part::Tree),
            pathfinding: parts.has(Part::Pathfinding),
            planner: parts.has(Part::Planner),
            memory: parts.has(Part::Memory),
            help: parts.has(Part::Help),
            ids: parts.has_ids(),
            answer_pass: parts.has(Part::AnswerPass),
            guidelines: parts.has(Part::Guidelines),
        }
    }
}

/// For the message that says how things stand. What may hold a page's words is already fenced.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Situation {
    pub role: &'static str,
    pub parts: Switches,
    pub task: String,
    pub earlier_tasks: String,
    pub person_notes: Vec<String>,
    pub preferences: Vec<String>,
    pub plan: Vec<String>,
    pub goals: String,
    pub goal: String,
    pub history: String,
    pub memory: String,
    pub routes: String,
    pub tabs: String,
    pub page: String,
    pub has_screenshot: bool,
    pub results: String,
    pub draft: String,
    pub left: String,
    pub notices: Vec<String>,
    /// Why this reply must end the task.
    pub must_end: &'static str,
}
