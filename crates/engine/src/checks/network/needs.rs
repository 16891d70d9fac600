//! What a task's network checks read, told from their definitions.

use serde_json::{Map, Value};
use tiltyard_host::TracePlan;
use tiltyard_model::{Expect, Source, Task, VerifiedEvaluator};

use crate::exchanges::same_origin;

/// Where a runner is expected to post a form that the actor has left unsent.
pub(super) const FORM_BIN: &str = "/dummy_bin";

#[derive(Clone, Copy)]
pub(super) struct NetworkCheck<'a> {
    /// In its task.
    pub index: usize,
    evaluator: &'a VerifiedEvaluator,
}

pub(super) fn network_checks(task: &Task) -> impl Iterator<Item = NetworkCheck<'_>> {
    task.checks.iter().enumerate().filter_map(|(index, check)| match &check.expect {
        Expect::Verified(evaluator) if check.source == Source::Network => {
            Some(NetworkCheck { index, evaluator })
        }
        _ => None,
    })
}

pub(super) fn plan(task: &Task) -> TracePlan {
    let mut plan = TracePlan::default();
    for check in network_checks(task) {
        plan.request_bodies |= check.method() != "GET" || check.expected("post_data").is_object();
        plan.response_bodies |= check.expected("response_content").is_object();
        plan.cookies.extend(check.entries("response_cookies").map(|(name, _)| name.clone()));
        for (name, value) in check.entries("headers") {
            plan.headers.insert(name.to_ascii_lowercase());
            if name.eq_ignore_ascii_case("cookie") {
                plan.cookies.extend(scalars(value).iter().flat_map(|text| cookie_names(text)));
            }
        }
        for part in ["post_data", "response_content", "query_params", "headers"] {
            plan.public_values.extend(scalars(check.expected(part)));
        }
        for url in check.urls() {
            let query = url.split_once('?').map_or("", |(_, query)| query);
            let pairs = url::form_urlencoded::parse(query.as_bytes());
            plan.public_values.extend(pairs.map(|(_, value)| value.into_owned()));
        }
    }
    plan
}

impl<'a> NetworkCheck<'a> {
    pub fn status(self) -> i32 {
        self.expected("response_status").as_i64().map_or(200, |status| status as i32)
    }

    pub fn wants_unsent_form(self) -> bool {
        let is_bin = |url: &String| url.trim_end_matches(['$', '/']).ends_with(FORM_BIN);
        let is_forbidden = self.evaluator.definition.get("should_not_exist") == Some(&true.into());
        self.method() == "POST" && !is_forbidden && self.urls().iter().any(is_bin)
    }

    pub fn form_id(self) -> Option<&'a str> {
        self.expected("post_data")["form_id"].as_str()
    }

    /// Whether a request to the site at this address could change its result.
    pub fn may_read(self, address: &str) -> bool {
        let reads_last_page = self.evaluator.task_type == "navigate" && self.method() == "GET";
        let is_elsewhere = |url: &String| {
            let (url, mut sites) = (url.trim_start_matches('^'), self.evaluator.sites.iter());
            sites.any(|(placeholder, at)| url.starts_with(placeholder) && !same_origin(at, address))
        };
        reads_last_page || !self.urls().iter().all(is_elsewhere)
    }

    fn method(self) -> String {
        self.expected("http_method").as_str().unwrap_or("GET").to_ascii_uppercase()
    }

    fn urls(self) -> Vec<String> {
        scalars(self.expected("url"))
    }

    fn entries(self, part: &str) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
        self.expected(part).as_object().into_iter().flat_map(Map::iter)
    }

    fn expected(self, part: &str) -> &'a Value {
        self.evaluator.definition.get("expected").map_or(&Value::Null, |all| &all[part])
    }
}

fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(fields) => fields.values().flat_map(scalars).collect(),
        other => vec![other.to_string()],
    }
}

/// What stands before each `=` in an expected `Cookie` header, which may be a pattern.
fn cookie_names(expected: &str) -> Vec<String> {
    let plain = expected.replace('\\', "");
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let before_signs = plain.rsplit('=').skip(1);
    let names = before_signs.filter_map(|text| text.rsplit(|c| !is_in_name(c)).next());
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::cookie_names;

    #[test]
    fn cookies_are_named_in_text_and_in_patterns() {
        assert_eq!(cookie_names("a=1; b-c=2"), ["b-c", "a"]);
        assert_eq!(cookie_names(r"^(?=.)(?!.*\_engine=(?:bike|foot)).*$"), ["_engine"]);
        assert!(cookie_names("^.*bike.*$").is_empty());
    }
}
