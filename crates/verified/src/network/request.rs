//! One request against what a check expects of it.

use serde_json::{Map, Value, json};
use tiltyard_model::{TraceBody, TraceEntry};

use super::body::Body;
use super::{Selector, header, named};
use crate::context::Context;
use crate::definition::NetworkCheck;
use crate::outcome::{Outcome, contrast, shown};
use crate::pattern::{Reach, is_pattern};
use crate::python::unquote;
use crate::schema::STRING;
use crate::structure::{Expected, Layout};
use crate::url::Url;
use crate::{Seen, fair};

pub(crate) const LAYOUT: Layout = Layout { ordered: false, extra_keys: true };
const MOST_REPORTED: usize = 20;

/// A check with its references converted.
pub(crate) struct Wanted<'a> {
    pub check: &'a NetworkCheck,
    pub context: &'a Context<'a>,
    pub urls: Vec<Url>,
    referers: Vec<Url>,
    headers: Vec<(&'a str, Expected)>,
    pub post_data: Vec<(&'a Selector, Expected)>,
    cookies: Vec<(&'a str, Expected)>,
}

impl<'a> Wanted<'a> {
    pub fn read(check: &'a NetworkCheck, context: &'a Context<'a>) -> Result<Self, String> {
        let urls = |written, query| Url::expected(written, query, &check.url_rules, context);
        let texts = |fields: &'a Map<String, Value>| {
            let read = |(name, value): (&'a String, _)| {
                Ok((name.as_str(), Expected::read(value, STRING, context)?))
            };
            let fields = fields.iter().filter(|(name, _)| *name != "referer");
            fields.map(read).collect::<Result<Vec<_>, String>>()
        };
        let is_ignored =
            |key| context.patterns.any_finds(&check.ignored_post_data, Reach::Anywhere, key);
        let post_data = check.post_data.iter().filter(|(selector, _)| !is_ignored(&selector.key));
        let post_data = post_data.map(|(selector, value)| {
            let listed = check.post_data_schema.property(&selector.key);
            let implied = fair::fields::implied_schema(value, listed, context);
            let expected = Expected::property(value, implied.as_ref().or(listed), context);
            Ok((selector, expected.map_err(|cause| format!("`{}`: {cause}", selector.key))?))
        });
        let referers = check.headers.get("referer").map(|written| urls(written, None));
        Ok(Self {
            check,
            context,
            urls: urls(&check.url, check.query.as_ref())?,
            referers: referers.transpose()?.unwrap_or_default(),
            headers: texts(&check.headers)?,
            post_data: post_data.collect::<Result<_, String>>()?,
            cookies: texts(&check.response_cookies)?,
        })
    }

    pub fn url(&self, text: &str) -> Option<Url> {
        Url::read(text, &self.check.url_rules, self.context)
    }

    /// By its method, its base and its referer's base.
    pub fn is_candidate(&self, entry: &TraceEntry) -> bool {
        let referer =
            header(entry, "referer").filter(|it| !it.is_empty() && !self.referers.is_empty());
        let has_base = |referer: &str| {
            self.has_base(&self.referers, &referer.to_lowercase())
                || self.context.is_fair() && self.has_base(&self.referers, referer)
        };
        entry.method.eq_ignore_ascii_case(&self.check.method)
            && self.has_base(&self.urls, &entry.url)
            && referer.is_none_or(has_base)
    }

    /// The outcome, if it follows from whether there are candidates at all.
    pub fn by_presence(&self, candidates: &[&TraceEntry]) -> Option<Outcome> {
        let request = format!("{} {}", self.check.method, shown(&self.check.url));
        let referer = self.check.headers.get("referer").map(|it| format!(" from {}", shown(it)));
        let request = request + &referer.unwrap_or_default();
        Some(match (candidates.first(), self.check.should_not_exist) {
            (None, true) => Outcome::Same,
            (None, false) => Outcome::Differs(format!("Expected {request}, got no such request")),
            (Some(entry), true) => {
                Outcome::Differs(format!("Expected no {request}, got {}", named(entry)))
            }
            (Some(_), false) => return None,
        })
    }

    pub fn compare(&self, entry: &TraceEntry) -> Outcome {
        let check = self.check;
        let same_status = check.status == entry.status
            || self.context.is_fair() && fair::requests::means_the_same(check.status, entry.status);
        let same_method = check.method == entry.method
            || self.context.is_fair() && check.method.eq_ignore_ascii_case(&entry.method);
        let (method, given_method) = (check.method.as_str().into(), entry.method.as_str().into());
        let response_content =
            check.response_content.iter().map(|(key, it)| (key, Expected::raw(it)));
        let outcomes = [
            self.compare_address(&entry.url),
            Outcome::of(same_method).between("method", &method, &given_method),
            Outcome::of(same_status).between("status", &check.status.into(), &entry.status.into()),
            self.compare_headers(entry),
            self.compare_body("post_data", &self.post_data, entry.request_body.as_ref()),
            self.compare_body(
                "response_content",
                &response_content.collect::<Vec<_>>(),
                entry.response_body.as_ref(),
            ),
            Outcome::all(self.cookies.iter().map(|(name, expected)| {
                let found = entry.response_cookies.iter().rfind(|(key, _)| key == name);
                let value = found.map(|(_, value)| unquote(value).into());
                self.compare_value(&format!("cookie `{name}`"), expected, value)
            })),
        ];
        Outcome::all(outcomes).reworded(|line| format!("In {}, {line}", named(entry)))
    }

    pub fn compare_address(&self, address: &str) -> Outcome {
        self.compare_url("URL", &self.urls, &self.check.url, address)
    }

    pub fn report(&self, examined: &[&TraceEntry], seen: &mut Seen) {
        let reported = |url: &dyn Fn(&str) -> Value| {
            let entries = examined.iter().take(MOST_REPORTED).map(|entry| {
                let (method, status) = (&entry.method, entry.status);
                json!({ "url": url(&entry.url), "http_method": method, "response_status": status })
            });
            entries.collect()
        };
        seen.actual = reported(&|url| url.into());
        seen.normalized = reported(&|url| self.url(url).map(|it| it.reported()).into());
    }

    pub fn has_base(&self, urls: &[Url], text: &str) -> bool {
        let actual = self.url(text);
        actual
            .is_some_and(|it| urls.iter().any(|url| !url.compare_base(&it, self.context).differs()))
    }

    fn compare_url(&self, place: &str, urls: &[Url], written: &Value, text: &str) -> Outcome {
        let Some(actual) = self.url(text).filter(|_| self.has_base(urls, text)) else {
            return Outcome::of(false).between(place, written, &text.into());
        };
        let near = urls.iter().filter(|url| !url.compare_base(&actual, self.context).differs());
        Outcome::any(near.map(|url| url.compare(&actual, &self.check.url_rules, self.context)))
            .reworded(|line| format!("{place} {line}"))
    }

    fn compare_headers(&self, entry: &TraceEntry) -> Outcome {
        let referer = self.check.headers.get("referer").map(|written| {
            let actual = header(entry, "referer").unwrap_or_default();
            self.compare_url("referer", &self.referers, written, actual)
        });
        let others = self.headers.iter().map(|(name, expected)| {
            let (place, value) = (format!("header `{name}`"), header(entry, name));
            let is_cookie = name.eq_ignore_ascii_case("cookie");
            if is_cookie && value.is_some_and(|it| self.hides_cookie(it, &expected.written)) {
                return Outcome::Unknown(format!("{place}: a cookie that it needs was redacted"));
            }
            // No header means no cookies, which is what a pattern that forbids one asks for.
            let value = value.or((is_cookie && self.context.is_fair()).then_some(""));
            self.compare_value(&place, expected, value.map(Value::from))
        });
        Outcome::all(referer.into_iter().chain(others))
    }

    fn hides_cookie(&self, header: &str, expected: &Value) -> bool {
        let expected = expected.as_str().unwrap_or_default();
        header.split(';').filter_map(|pair| pair.trim().split_once('=')).any(|(name, value)| {
            self.context.is_redacted(value) && (!is_pattern(expected) || expected.contains(name))
        })
    }

    fn compare_body(
        &self,
        place: &str,
        fields: &[(&Selector, Expected)],
        body: Option<&TraceBody>,
    ) -> Outcome {
        if fields.is_empty() {
            return Outcome::Same;
        } else if body.is_some_and(|body| body.truncated) {
            return Outcome::Unknown(format!("{place}: the log kept only the body's beginning"));
        }
        let Some(body) = body.and_then(Body::read) else {
            return Outcome::Differs(contrast(place, "a form or a JSON object", "none"));
        };
        Outcome::all(fields.iter().map(|(selector, expected)| {
            let is_sent = place == "post_data";
            let place = format!("{place} `{}`", selector.key);
            let compare = |value| self.compare_value(&place, expected, value);
            let value = selector.select(&body.value, self.context);
            if is_sent && self.context.is_fair() {
                return fair::fields::compare(&selector.key, expected, value, &body, compare);
            }
            compare(value.or(is_sent.then_some(Value::Null)))
        }))
    }

    fn compare_value(&self, place: &str, expected: &Expected, actual: Option<Value>) -> Outcome {
        let Some(actual) = actual else {
            return Outcome::Differs(contrast(place, &shown(&expected.written), "nothing"));
        };
        let is_hidden = actual.as_str().is_some_and(|text| self.context.is_redacted(text));
        if is_hidden && !expected.written.is_null() && expected.written != actual {
            return Outcome::unknown("it was redacted").between(place, &expected.written, &actual);
        }
        expected.compare_property(&actual, place, LAYOUT, self.context)
    }
}
