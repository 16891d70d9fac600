//! A URL as a base and a query map, and when two are equal.

mod normalize;

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use serde_json::{Value, json};

use self::normalize::{normalize, split_origin};
use crate::context::Context;
use crate::outcome::{Outcome, shortened, shown};
use crate::pattern::{Reach, is_pattern};
use crate::python::unquote;
use crate::schema::Schema;
use crate::sites::Sites;
use crate::value::Scalar;
use crate::{compiled, fair};

pub(crate) type Query = BTreeMap<String, Vec<String>>;

/// What a check says of queries.
#[derive(Default)]
pub(crate) struct UrlRules {
    pub ignored: Vec<String>,
    pub ignored_patterns: Vec<String>,
    pub decodes_base64: bool,
    pub schema: Option<Schema>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Url {
    /// A pattern, or the collapsed URL without its query.
    pub base: String,
    /// Values are lower-cased and sorted.
    pub query: Query,
}

impl Url {
    /// Absent if it is blank.
    pub fn read(text: &str, rules: &UrlRules, context: &Context) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.is_empty())?;
        let without_query = |base| Some(Self { base, query: Query::new() });
        if is_pattern(text) {
            return without_query(text.to_owned());
        }
        let text = text.trim_end_matches('/');
        let text = context.sites.expand(text).unwrap_or_else(|| text.to_owned());
        if let Some(base) = ssh_base(&text) {
            return without_query(base);
        }
        let url = collapsed(&normalize(&text), context.sites);
        let (url, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut base, mut queries) = (base.to_owned(), vec![query.to_owned()]);
        if rules.decodes_base64 {
            base = without_encoded_queries(&base, &mut queries);
        }
        if !context.is_fair() {
            base += fragment;
        }
        let mut query = Query::new();
        for (key, value) in form_urlencoded::parse(queries.join("&").as_bytes()) {
            query.entry(unquote(&key)).or_default().push(unquote(&value));
        }
        Some(Self { base, query: rules.cleaned(query, context) })
    }

    /// A reference's alternatives. `query` replaces their own.
    pub fn expected(
        written: &Value,
        query: Option<&Query>,
        rules: &UrlRules,
        context: &Context,
    ) -> Result<Vec<Self>, String> {
        let fault = |cause: &str| format!("The reference {} {cause}", shown(written));
        let alternatives = match written.as_array() {
            Some(list) if list.len() < 2 && !context.is_fair() => {
                return Err(fault("is a list of too few alternatives"));
            }
            Some(list) => list.as_slice(),
            None => std::slice::from_ref(written),
        };
        let read = |written: &Value| {
            let url = written.as_str().and_then(|text| Self::read(text, rules, context));
            let mut url = url.ok_or_else(|| fault("is no URL"))?;
            if !url.is_on_a_site(context) {
                return Err(fault("is not on one of the task's sites"));
            }
            url.query = query.map_or(url.query, |query| rules.cleaned(query.clone(), context));
            Ok(url)
        };
        alternatives.iter().map(read).collect()
    }

    pub fn compare(&self, actual: &Self, rules: &UrlRules, context: &Context) -> Outcome {
        let base = self.compare_base(actual, context);
        if !base.is_same() {
            return base;
        }
        let keys: BTreeSet<_> = self.query.keys().chain(actual.query.keys()).collect();
        Outcome::all(
            keys.into_iter().map(|key| self.compare_parameter(key, actual, rules, context)),
        )
    }

    pub fn compare_base(&self, actual: &Self, context: &Context) -> Outcome {
        let expanded = |text: &str| context.sites.expand(text).unwrap_or_else(|| text.to_owned());
        let pattern = |url: &Self| format!("^{}", expanded(&url.base[1..]));
        let patterns = &context.patterns;
        let mut outcome = if is_pattern(&self.base) {
            patterns.run(&pattern(self), Reach::Start, &expanded(&actual.base))
        } else {
            let (one, other) = (self.base.trim_end_matches('/'), actual.base.trim_end_matches('/'));
            Outcome::of(one.eq_ignore_ascii_case(other))
        };
        if is_pattern(&actual.base) && !context.is_fair() {
            let base = expanded(&self.base);
            outcome = outcome.or(|| patterns.run_actors(&pattern(actual), Reach::Start, &base));
        }
        outcome
    }

    pub fn compare_parameter(
        &self,
        key: &str,
        actual: &Self,
        rules: &UrlRules,
        context: &Context,
    ) -> Outcome {
        let [wanted, given] = [self, actual].map(|url| url.query.get(key).map_or(&[][..], |it| it));
        let equal = |wanted: &str, given: &str| rules.compare_values(key, wanted, given, context);
        let outcome = if context.is_fair() {
            fair::requests::compare_parameter(key, wanted, given, equal)
        } else {
            equal(wanted.first().map_or("", |it| it), given.first().map_or("", |it| it))
        };
        outcome.between(&format!("query `{}`", shortened(key)), &wanted.into(), &given.into())
    }

    pub fn reported(&self) -> Value {
        json!({ "base_url": self.base, "query_params": self.query })
    }

    fn is_on_a_site(&self, context: &Context) -> bool {
        let base = self.base.trim_start_matches('^');
        let is_free = is_pattern(&self.base) && !base.starts_with("__") || base.contains(SSH_HOST);
        is_free || context.sites.expand(base).is_some()
    }
}

impl UrlRules {
    fn cleaned(&self, mut query: Query, context: &Context) -> Query {
        let reach = Reach::AnywhereIgnoringCase;
        query.retain(|key, _| {
            !self.ignored.contains(key)
                && !context.patterns.any_finds(&self.ignored_patterns, reach, key)
        });
        for values in query.values_mut() {
            values.iter_mut().for_each(|value| *value = value.trim().to_lowercase());
            values.sort_unstable();
        }
        query
    }

    fn compare_values(&self, key: &str, wanted: &str, given: &str, context: &Context) -> Outcome {
        let kind = self.schema.as_ref().and_then(|schema| schema.property(key)?.kind());
        match kind.map(|kind| Scalar::read(kind, &wanted.into(), context)) {
            _ if !wanted.is_empty() && context.is_redacted(&given.to_uppercase()) => {
                Outcome::unknown("it was redacted")
            }
            _ if is_pattern(wanted) => context.patterns.run(wanted, Reach::Start, given),
            Some(Ok(scalar)) => scalar.compare(&given.into(), context),
            Some(Err(_)) | None => Outcome::of(wanted == given),
        }
    }
}

/// A site's URL may itself be written another way, as with port 80. Upstream then fails every check.
fn collapsed(url: &str, sites: Sites) -> String {
    sites.collapse(url).unwrap_or_else(|| {
        let normal: Vec<_> =
            sites.0.iter().map(|(name, url)| (name.clone(), normalize(url))).collect();
        Sites(&normal).collapsed(url)
    })
}

const SSH_HOST: &str = "__SSH_HOST__";

fn ssh_base(url: &str) -> Option<String> {
    let url = url.to_lowercase();
    let found = compiled!("^ssh://(?:([^/@]*)@)?[^/]*([^?#]*)").captures(&url).or_else(|| {
        compiled!("^(git)@[^:]*:(.*)").captures(&url).filter(|_| !url.contains("://"))
    })?;
    let user = found.get(1).map_or("git", |user| user.as_str());
    Some(format!("{user}@{SSH_HOST}:{}", found[2].trim_start_matches('/')))
}

/// Magento's reports put their query in the path, in base64.
fn without_encoded_queries(base: &str, queries: &mut Vec<String>) -> String {
    let decoder = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));
    let decoded = |segment: &str| {
        let encoded = compiled!("^([A-Za-z0-9_-]{4,})={0,2}$").captures(segment)?;
        String::from_utf8(decoder.decode(&encoded[1]).ok()?).ok().filter(|it| it.contains('='))
    };
    let (origin, path) = split_origin(base);
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match decoded(segment) {
            Some(query) => {
                queries.push(unquote(&query).trim().trim_start_matches(['?', '&']).into())
            }
            None => kept.push(segment),
        }
    }
    format!("{origin}{}", kept.join("/"))
}
