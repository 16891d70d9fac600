//! What a pick, a selection or an address would add to a template, and the edits that add it.

use serde_json::Value;
use tiltyard_draft::{Edit, path};

use crate::steps::{ends_the_attempt, retargeted, steps_of};

/// The solution's variable that a picked answer is read into.
pub(crate) const ANSWER: &str = "answer";

#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    /// Tells it from the others that are made with it.
    pub name: &'static str,
    pub words: String,
    pub detail: Option<String>,
    pub recommended: bool,
    pub addition: Addition,
}

/// Values are in the template's own form.
#[derive(Debug, Clone, PartialEq)]
pub enum Addition {
    /// With the steps that end the solution.
    Answer {
        check: Value,
        steps: Vec<Value>,
    },
    Url(Value),
    Page(Value),
    Checkpoint(Value),
    Target {
        step: usize,
        selector: Value,
    },
}

impl Addition {
    /// Empty if the template has it already.
    pub fn edits(&self, template: &Value) -> Vec<Edit> {
        let checks = list(&template["check"]);
        let has = |check: &Value| checks.iter().any(|there| covers(there, check));
        match self {
            Self::Answer { check, steps } if has(check) && steps_of(template).ends_with(steps) => {
                Vec::new()
            }
            Self::Url(check) | Self::Page(check) if has(check) => Vec::new(),
            Self::Answer { check, steps } => answer_edits(template, check, steps),
            Self::Url(check) => {
                let mut edits = replace(checks, |it| it.get("url").is_some(), check);
                edits.extend(first_kind(template, "navigate"));
                edits
            }
            Self::Page(check) => {
                let mut edits = vec![add_page_check(checks, check)];
                edits.extend(first_kind(template, "change"));
                edits
            }
            Self::Checkpoint(value) => {
                let is_same = |there: &Value| there["visited"] == value["visited"];
                match list(&template["checkpoint"]).iter().any(is_same) {
                    true => Vec::new(),
                    false => vec![Edit::Push { path: path!["checkpoint"], value: value.clone() }],
                }
            }
            Self::Target { step, selector } => {
                let before = steps_of(template).get(*step);
                let after = before.and_then(|before| retargeted(before, selector));
                let set = |value| Edit::Set { path: path!["solution", "steps", *step], value };
                after.filter(|after| Some(after) != before).map(set).into_iter().collect()
            }
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The author may have given it a label since.
fn covers(there: &Value, check: &Value) -> bool {
    let keys = there.as_object().into_iter().chain(check.as_object()).flat_map(|it| it.keys());
    keys.filter(|key| *key != "label").all(|key| there[key] == check[key])
}

fn answer_edits(template: &Value, check: &Value, ending: &[Value]) -> Vec<Edit> {
    let mut edits = replace(list(&template["check"]), judges_the_answer, check);
    let steps = steps_of(template);
    let is_old = |step: &Value| {
        ends_the_attempt(step) || ["into", "append"].iter().any(|key| step[key] == ANSWER)
    };
    let old = (0..steps.len()).rev().filter(|at| is_old(&steps[*at]));
    edits.extend(old.map(|at| Edit::Remove { path: path!["solution", "steps", at] }));
    let push = |step: &Value| Edit::Push { path: path!["solution", "steps"], value: step.clone() };
    edits.extend(ending.iter().map(push));
    edits.push(Edit::Set { path: path!["kind"], value: "find".into() });
    edits.push(Edit::Remove { path: path!["reason"] });
    edits
}

fn judges_the_answer(check: &Value) -> bool {
    let references = ["exact_match", "must_include", "fuzzy_match"];
    check.get("answer").is_some()
        || references.iter().any(|key| check["webarena"].get(key).is_some())
        || check["verified"].as_str().is_some_and(|it| it.contains("AgentResponseEvaluator"))
}

/// The check takes the place and the label of the first that it replaces.
fn replace(checks: &[Value], is_old: impl Fn(&Value) -> bool, check: &Value) -> Vec<Edit> {
    let old: Vec<_> = (0..checks.len()).filter(|at| is_old(&checks[*at])).collect();
    let mut value = check.clone();
    let Some((first, others)) = old.split_first() else {
        return vec![Edit::Push { path: path!["check"], value }];
    };
    if let Some(label) = checks[*first].get("label") {
        value["label"] = label.clone();
    }
    let removals = others.iter().rev().map(|at| Edit::Remove { path: path!["check", *at] });
    removals.chain([Edit::Set { path: path!["check", *first], value }]).collect()
}

/// After a check that opens a page, `last` would mean that page.
fn add_page_check(checks: &[Value], check: &Value) -> Edit {
    let opens_a_page = |check: &Value| {
        let pages = [check.get("page"), check["webarena"].get("url")];
        pages.into_iter().flatten().any(|page| page != "last")
    };
    let (path, value) = (path!["check"], check.clone());
    match checks.iter().position(opens_a_page).filter(|_| !opens_a_page(check)) {
        Some(index) => Edit::Insert { path, index, value },
        None => Edit::Push { path, value },
    }
}

/// The first check decides the kind, unless the author has.
fn first_kind(template: &Value, kind: &str) -> Option<Edit> {
    let is_open = list(&template["check"]).is_empty() && template.get("kind").is_none();
    is_open.then(|| Edit::Set { path: path!["kind"], value: kind.into() })
}
