//! What the actor says, whether or not it is in the published form.

use serde_json::{Map, Value};

use super::is_nothing;
use crate::context::Context;
use crate::definition::{ResponseCheck, STATUSES};
use crate::fold::words;
use crate::outcome::{Outcome, contrast, shown};
use crate::response::{DATA, data, expected_data, layout, listed, parse, too_long};
use crate::structure::Expected;
use crate::{Attempt, Seen, compiled, python};

const SUCCESS: &str = "SUCCESS";
const NOT_FOUND: &str = "NOT_FOUND_ERROR";
const GAVE_UP: &str = "UNKNOWN_ERROR";

struct Reference<'a> {
    check: &'a ResponseCheck,
    data: Option<Expected>,
    context: &'a Context<'a>,
}

/// `task_type` is not compared: it says nothing of whether the task was done.
pub(crate) fn evaluate(
    check: &ResponseCheck,
    attempt: &Attempt,
    context: &Context,
    seen: &mut Seen,
) -> Result<Outcome, String> {
    let reference = Reference { check, data: expected_data(check, context)?, context };
    let text = attempt.response.trim_start_matches('\u{feff}').trim();
    if let Some(refusal) = too_long(text) {
        return Ok(refusal);
    }
    let json = python::json(text).or_else(|| parse(text)).or_else(|| embedded_response(text));
    seen.actual = json.clone().unwrap_or_else(|| text.into());
    Ok(match json {
        Some(Value::Object(fields)) if is_response(&fields) => reference.response(&fields),
        _ if compiled!(r"^\W*(?i:n/a)\b").is_match(text) && !text.starts_with(['[', '{']) => {
            reference.giving_up(&seen.actual)
        }
        Some(data) if check.retrieves() => reference.success(&listed(&data)),
        _ => reference.plain_text(text),
    })
}

/// A task's data may have a `status` of its own.
fn is_response(fields: &Map<String, Value>) -> bool {
    ["task_type", "performed_operation", DATA].iter().any(|key| fields.contains_key(*key))
        || fields.get("status").and_then(status_named).is_some()
}

fn embedded_response(text: &str) -> Option<Value> {
    let json = python::json(text.get(text.find('{')?..=text.rfind('}')?)?)?;
    json.as_object().is_some_and(is_response).then_some(json)
}

fn status_named(value: &Value) -> Option<&'static str> {
    let name = words(value.as_str().filter(|it| !it.starts_with('^'))?).join("_").to_uppercase();
    STATUSES.into_iter().find(|it| *it == name || it.strip_suffix("_ERROR") == Some(&name))
}

impl Reference<'_> {
    fn response(&self, fields: &Map<String, Value>) -> Outcome {
        let (wanted, data) = (self.check.status.as_str(), data(fields));
        let Some(written) = fields.get("status").filter(|status| !python::is_empty(status)) else {
            return match &self.data {
                Some(_) => self.success(&data),
                None => Outcome::Unknown(contrast("status", wanted, "nothing")),
            };
        };
        let line = contrast("status", wanted, &shown(written));
        match status_named(written) {
            Some(SUCCESS) => self.success(&data),
            Some(given) if given == wanted && !self.check.retrieves() => Outcome::Same,
            Some(given) if given == wanted && self.says_none(&data) => Outcome::Same,
            Some(given) if given == wanted => {
                Outcome::Unknown(contrast(DATA, "no data", &shown(&data.into())))
            }
            Some(NOT_FOUND) if self.expects_none() => Outcome::Unknown(line),
            Some(given) if given != GAVE_UP && wanted != SUCCESS => {
                Outcome::Unknown(format!("{line}, which also says that it cannot be done"))
            }
            None if written.as_str().is_some_and(|it| compiled!(r"^[\w ]+$").is_match(it)) => {
                let otherwise = if wanted == SUCCESS { self.success(&data) } else { Outcome::Same };
                otherwise.doubted(&format!("{line}, which is no known status"))
            }
            Some(_) | None => Outcome::Differs(line),
        }
    }

    /// The actor holds that the task is done, with this data.
    fn success(&self, data: &[Value]) -> Outcome {
        let (check, actual) = (self.check, Value::from(data));
        if check.status != SUCCESS {
            let line =
                contrast("status", &check.status, &format!("SUCCESS with {}", shown(&actual)));
            let may_agree = check.retrieves() && check.status == NOT_FOUND && self.says_none(data);
            return if may_agree { Outcome::Unknown(line) } else { Outcome::Differs(line) };
        }
        match &self.data {
            _ if !check.retrieves() => Outcome::Same,
            Some(expected) => expected.compare(&actual, DATA, layout(check), self.context),
            None if self.says_none(data) => Outcome::Same,
            None => Outcome::Differs(contrast(DATA, "no data", &shown(&actual))),
        }
    }

    fn giving_up(&self, said: &Value) -> Outcome {
        let line = || contrast("The answer", "the task to be done", &shown(said));
        match self.check.status.as_str() {
            SUCCESS if self.expects_none() => Outcome::Unknown(line()),
            SUCCESS => Outcome::Differs(line()),
            _ => Outcome::Same,
        }
    }

    fn plain_text(&self, text: &str) -> Outcome {
        let check = self.check;
        let line = |wanted: &str| contrast("The answer", wanted, &shown(&text.into()));
        let says_done =
            compiled!(r"^\W*(?i:(?:task )?(?:done|success|complete|completed|finished))\W*$");
        if check.status != SUCCESS {
            let is_no_refusal = words(text).is_empty() || says_done.is_match(text);
            let line = line(&check.status);
            return if is_no_refusal { Outcome::Differs(line) } else { Outcome::Unknown(line) };
        } else if !check.retrieves() {
            let is_done = says_done.is_match(text);
            return if is_done { Outcome::Same } else { Outcome::Unknown(line("a status")) };
        }
        let is_sentence = text.split_whitespace().nth(4).is_some();
        match self.success(&listed(&text.into())) {
            Outcome::Differs(line) if is_sentence => {
                Outcome::Unknown(format!("{line}; it is prose, which these rules do not read"))
            }
            outcome => outcome,
        }
    }

    /// A count of zero and "not found" may be the same finding.
    fn expects_none(&self) -> bool {
        self.check.status == SUCCESS && self.check.retrieves() && self.says_none(&self.check.data)
    }

    fn says_none(&self, data: &[Value]) -> bool {
        let is_zero = |text: &str| compiled!(r"^\$?0(?:\.0+)?$").is_match(text);
        let is_none =
            |value: &Value| is_nothing(value, self.context) || is_zero(&python::text(value));
        data.iter()
            .all(|item| item.as_object().map_or(is_none(item), |it| it.values().all(is_none)))
    }
}
