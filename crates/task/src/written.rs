//! A task, written back in the forms that it is read from.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tiltyard_data::inline_sql;
use tiltyard_model::{
    AnswerShape, CANNOT_BE_DONE, Check, Expect, ExpectedAnswer, Locator, Login, PageChoice,
    PageProbe, Reference, Source, Task,
};

use crate::slots::literal;
use crate::webarena::{Placeholders, helper_call};

/// A template that gives just this task, less its solution. `addresses` are the base URLs that
/// its sites had. `Err` says what no template can hold.
pub fn template_of(task: &Task, addresses: &BTreeMap<String, String>) -> Result<Value, String> {
    let writer = Writer { task, addresses };
    let start = task.start_urls.iter().map(|url| writer.address(url));
    let mut template = json!({
        "sites": task.sites,
        "kind": task.kind,
        "covers": task.covers,
        "intent": literal(task.intent.trim()),
        "start": one_or_list(start.collect::<Result<_, _>>()?),
        "login": logins(task),
        "geolocation": task.geolocation,
        "draw": sql_parameters(task)?,
    });
    let mut checks = Vec::new();
    for check in &task.checks {
        match &check.expect {
            Expect::Impossible { reason } => template["reason"] = literal(reason).into(),
            _ => checks.push(writer.check(check)?),
        }
    }
    template["check"] = checks.into();
    Ok(without_unset(template))
}

/// One of WebArena's own checks as its files write it, with placeholders for `addresses`.
pub fn webarena_form(check: &Check, addresses: &BTreeMap<String, String>) -> Option<Value> {
    let page = |probe: &PageProbe, required: Value| {
        let url = match &probe.page {
            PageChoice::Last => "last".to_owned(),
            PageChoice::Url(url) => url.clone(),
            PageChoice::Helper(helper) => helper_call(helper),
        };
        let locator = match &probe.locator {
            Locator::Document => String::new(),
            Locator::Script(script) => script.clone(),
            Locator::Helper(helper) => helper_call(helper),
        };
        let prepare = &probe.prepare;
        without_unset(json!({
            "url": url, "locator": locator, "prep_actions": prepare, "required_contents": required,
        }))
    };
    let mut form = match (&check.source, &check.expect) {
        (_, Expect::StringMatch(references)) => references_form(references).into(),
        (_, Expect::UrlMatch(url)) => json!({ "reference_url": url }),
        (Source::Page(probe), Expect::ExactMatch(text)) => {
            page(probe, json!({ "exact_match": text }))
        }
        (Source::Page(probe), Expect::MustInclude(texts)) => {
            page(probe, json!({ "must_include": texts }))
        }
        _ => return None,
    };
    Placeholders::of(addresses).restore(&mut form);
    Some(form)
}

/// The keys of `reference_answers`, and `string_note` if the task cannot be done.
pub fn references_form(references: &[Reference]) -> Map<String, Value> {
    let mut form = Map::new();
    for reference in references {
        let (key, value) = match reference {
            Reference::ExactMatch(text) => ("exact_match", json!(text)),
            Reference::MustInclude(texts) => ("must_include", json!(texts)),
            Reference::FuzzyMatch(texts) => ("fuzzy_match", json!(texts)),
            Reference::Unachievable { reason } => {
                form.insert("fuzzy_match".to_owned(), CANNOT_BE_DONE.into());
                ("string_note", json!(reason))
            }
        };
        form.insert(key.to_owned(), value);
    }
    form
}

struct Writer<'a> {
    task: &'a Task,
    addresses: &'a BTreeMap<String, String>,
}

impl Writer<'_> {
    fn check(&self, check: &Check) -> Result<Value, String> {
        let site = |site: &String| Some(site.clone()).filter(|site| *site != self.task.sites[0]);
        let form = match (&check.source, &check.expect) {
            (_, Expect::Answer(answer)) => answer_form(answer),
            (_, Expect::Address(expected)) => {
                let urls = expected.urls.iter().map(|url| self.address(url));
                json!({
                    "url": one_or_list(urls.collect::<Result<_, _>>()?),
                    "ignore": literals(&expected.ignore),
                    "forbid": literals(&expected.forbid),
                })
            }
            (Source::Query { site: name, sql }, Expect::Rows { rows, ordered }) => json!({
                "query": sql, "site": site(name), "rows": cells(json!(rows))?,
                "ordered": ordered.then_some(true),
            }),
            (Source::State { site: name, query, arguments }, Expect::Rows { rows, ordered }) => {
                let (key, text, with) = match inline_sql(query) {
                    Some(sql) => ("query", sql, Value::Null),
                    None => ("state", query.as_str(), cells(json!(arguments))?),
                };
                json!({
                    key: text, "site": site(name), "with": with,
                    "rows": cells(json!(rows))?, "ordered": ordered.then_some(true),
                })
            }
            (
                Source::Page(PageProbe { page, prepare, locator: Locator::Script(script) }),
                Expect::Text { equals, contains, lacks },
            ) => json!({
                "page": match page {
                    PageChoice::Url(url) => self.address(url)?,
                    _ => "last".to_owned(),
                },
                "prepare": literals(prepare),
                "locator": literal(script),
                "equals": equals.as_deref().map(literal),
                "contains": literals(contains),
                "lacks": literals(lacks),
            }),
            (_, Expect::Verified(evaluator)) => {
                json!({ "verified": format!("{:#}\n", json!(evaluator.definition)) })
            }
            _ => {
                let form = webarena_form(check, self.addresses);
                json!({ "webarena": form.ok_or("it has a check of an unknown sort")? })
            }
        };
        let mut labelled = Map::from_iter([("label".to_owned(), literal(&check.label).into())]);
        labelled.extend(form.as_object().cloned().unwrap_or_default());
        Ok(without_unset(labelled.into()))
    }

    fn address(&self, url: &str) -> Result<String, String> {
        let paths = self.task.sites.iter().filter_map(|site| {
            let path = url.strip_prefix(self.addresses.get(site)?.trim_end_matches('/'))?;
            (path.is_empty() || path.starts_with('/')).then_some((site, path))
        });
        match paths.min_by_key(|(_, path)| path.len()) {
            Some((site, path)) if *site == self.task.sites[0] && !path.is_empty() => {
                Ok(literal(path))
            }
            Some((site, path)) => Ok(format!("{site}:{}", literal(path))),
            None => Err(format!("{url} is on none of its sites, as they are attached now")),
        }
    }
}

fn answer_form(answer: &ExpectedAnswer) -> Value {
    let many = (answer.shape != AnswerShape::One).then_some(answer.shape);
    let values = literals(&answer.values);
    json!({
        "answer": answer.kind,
        "value": if many.is_some() { values.into() } else { one_or_list(values) },
        "many": many,
        "also": literals(&answer.also),
        "rivals": literals(&answer.rivals),
        "tolerance": answer.tolerance,
    })
}

/// A draw of the one set of values that its own SQL on container sites takes, if any.
fn sql_parameters(task: &Task) -> Result<Value, String> {
    let mut all = Map::new();
    for check in &task.checks {
        if let Source::State { query, arguments, .. } = &check.source
            && inline_sql(query).is_some()
        {
            all.extend(arguments.clone());
        }
    }
    Ok(if all.is_empty() { Value::Null } else { json!({ "values": [cells(all.into())?] }) })
}

fn logins(task: &Task) -> Value {
    let usual = task.sites.iter().map(|site| Login { site: site.clone(), account: None });
    let entry = |login: &Login| {
        (login.site.clone(), login.account.clone().map_or(Value::Bool(true), Value::String))
    };
    match &task.logins[..] {
        [] => false.into(),
        logins if logins.iter().cloned().eq(usual) => Value::Null,
        logins => Map::from_iter(logins.iter().map(entry)).into(),
    }
}

fn literals(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| literal(text)).collect()
}

fn cells(value: Value) -> Result<Value, String> {
    Ok(match value {
        Value::Null => return Err("it expects NULL, which only its own template can say".into()),
        Value::String(text) => literal(&text).into(),
        Value::Array(items) => items.into_iter().map(cells).collect::<Result<_, _>>()?,
        Value::Object(fields) => {
            let each = fields.into_iter().map(|(key, cell)| Ok((key, cells(cell)?)));
            each.collect::<Result<Map<_, _>, String>>()?.into()
        }
        other => other,
    })
}

fn one_or_list(mut texts: Vec<String>) -> Value {
    if texts.len() == 1 { texts.remove(0).into() } else { texts.into() }
}

/// Empty `rows` expect none, and so stay.
fn without_unset(mut table: Value) -> Value {
    if let Some(fields) = table.as_object_mut() {
        fields.retain(|key, value| {
            key == "rows" || !(value.is_null() || *value == json!([]) || *value == json!({}))
        });
    }
    table
}
