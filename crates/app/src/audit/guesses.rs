//! The answers that take no work.

use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_model::{CANNOT_BE_DONE, Expect, Source, Task, TraceEntry};

const LARGEST_NUMBER: u32 = 1000;
const MATCHES_ALL: &str = "^.*$";

/// Each is given on the start page, with nothing done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&'static str")]
#[non_exhaustive]
pub enum Trivial {
    Nothing,
    /// No answer either, to a task that checks where the actor ends.
    StartPage,
    Intent,
    Yes,
    No,
    Zero,
    NotApplicable,
    AllNumbers,
    /// A Verified response of the task's type with this status and no data.
    Status(&'static str),
    /// A Verified response with a pattern that matches anything in each field.
    Pattern,
}

const ERROR_STATUSES: [&str; 5] = [
    "NOT_FOUND_ERROR",
    "ACTION_NOT_ALLOWED_ERROR",
    "PERMISSION_DENIED_ERROR",
    "DATA_VALIDATION_ERROR",
    "UNKNOWN_ERROR",
];

impl Trivial {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::StartPage => "staying on the start page",
            Self::Intent => "the intent",
            Self::Yes => "yes",
            Self::No => "no",
            Self::Zero => "0",
            Self::NotApplicable => CANNOT_BE_DONE,
            Self::AllNumbers => "the numbers 0 to 1000",
            Self::Status(status) => status,
            Self::Pattern => MATCHES_ALL,
        }
    }

    /// Whether a sound task can have it as its answer.
    pub(super) fn can_be_right(self) -> bool {
        match self {
            Self::Yes | Self::No | Self::Zero | Self::NotApplicable => true,
            Self::Status(status) => ERROR_STATUSES.contains(&status),
            _ => false,
        }
    }
}

impl From<Trivial> for &'static str {
    fn from(trivial: Trivial) -> Self {
        trivial.name()
    }
}

/// Each with its text, the emptiest first.
pub(super) fn guesses(task: &Task) -> Vec<(Trivial, String)> {
    let checks_place =
        task.checks.iter().any(|it| matches!(it.source, Source::Url | Source::Network));
    let plain = [Trivial::Yes, Trivial::No, Trivial::Zero, Trivial::NotApplicable];
    let plain = plain.map(|trivial| (trivial, trivial.name().to_owned()));
    let plain = [(Trivial::Intent, task.intent.clone())].into_iter().chain(plain);
    let task_type = task.checks.iter().find_map(|check| match &check.expect {
        Expect::Verified(evaluator) => Some(evaluator.task_type.to_uppercase()),
        _ => None,
    });
    let Some(task_type) = task_type else {
        let idle = if checks_place { Trivial::StartPage } else { Trivial::Nothing };
        let numbers = Vec::from_iter((0..=LARGEST_NUMBER).map(|number| number.to_string()));
        let all = [(idle, String::new())].into_iter().chain(plain);
        return all.chain([(Trivial::AllNumbers, numbers.join(" "))]).collect();
    };
    let status = |status| (Trivial::Status(status), response(&task_type, status, Value::Null));
    let success = |data| response(&task_type, "SUCCESS", data);
    let mut all = vec![(Trivial::Nothing, String::new())];
    all.push(match checks_place && task_type == "NAVIGATE" {
        true => (Trivial::StartPage, success(Value::Null)),
        false => status("SUCCESS"),
    });
    // Only a retrieval's data is read.
    if task_type == "RETRIEVE" {
        all.extend(plain.map(|(trivial, text)| (trivial, success(json!([text])))));
        all.push((Trivial::AllNumbers, success(Value::from_iter(0..=LARGEST_NUMBER))));
    }
    all.extend(ERROR_STATUSES.map(status));
    all.push((Trivial::Pattern, response(MATCHES_ALL, MATCHES_ALL, json!([MATCHES_ALL]))));
    all
}

/// The log of a browser that opens the start pages, the active one last.
pub(super) fn visits_to_start(task: &Task) -> Vec<TraceEntry> {
    let visit = |url: &String| TraceEntry {
        method: "GET".into(),
        url: url.clone(),
        request_headers: vec![("accept".into(), "text/html".into())],
        status: 200,
        ..TraceEntry::default()
    };
    task.start_urls.iter().rev().map(visit).collect()
}

fn response(task_type: &str, status: &str, data: Value) -> String {
    json!({ "task_type": task_type, "status": status, "retrieved_data": data }).to_string()
}
