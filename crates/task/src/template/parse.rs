//! A template file's top level.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use tiltyard_model::{Login, TaskKind};

use super::check::{self, CheckTemplate};
use super::outline::{CHAIN, SERIES};
use super::text::own_site;
use super::{Address, Chain, Content, RubricTemplate, Series, Steps, Template, Text};
use crate::fields::{Field, Reader, Table};
use crate::file::{MEGABYTE, TextFile};
use crate::{Place, Problems, geolocation, toml_tree};

const KINDS: [(&str, TaskKind); 4] = [
    ("find", TaskKind::Find),
    ("navigate", TaskKind::Navigate),
    ("change", TaskKind::Change),
    ("impossible", TaskKind::Impossible),
];

/// Each of these is worked out anew for every draw that is tried.
const PARTS: [&str; 7] = ["sites", "start", "draw", "require", "check", "asks", "checkpoint"];
const MOST_OF_A_PART: usize = 200;

/// The file's values and their lines, if it is within a template's limits.
pub(super) fn tree(file: &TextFile) -> Result<(Value, BTreeMap<String, usize>), Problems> {
    if file.text.len() > MEGABYTE {
        return Err(file.place().problem("is larger than 1 MB, the limit for a template").into());
    }
    let (value, lines) = toml_tree::parse(file)?;
    let links = value["task"].as_array().into_iter().flatten();
    for task in links.chain([&value, &value["impossible"]]) {
        let is_too_many = |key: &&str| task[key].as_array().map_or(0, Vec::len) > MOST_OF_A_PART;
        if let Some(key) = PARTS.into_iter().find(is_too_many) {
            let problem =
                file.place().problem(format!("has more than {MOST_OF_A_PART} of `{key}`"));
            return Err(problem.hint("split it into several templates").into());
        }
    }
    Ok((value, lines))
}

pub(super) fn file(file: &TextFile) -> Result<Content, Problems> {
    let (value, lines) = tree(file)?;
    if value.as_object().is_some_and(|keys| keys.is_empty()) {
        return Err(file.place().problem("holds no tasks").into());
    }
    let (name, is_chain) = name_of(file, &value);
    let reader = Reader::new(Place { task: Some(name.clone()), ..file.place() }, lines);
    let reader = reader.with_outline(if is_chain { CHAIN } else { SERIES });
    reader.finish(reader.root(&value).table().and_then(|table| match is_chain {
        true => Chain::read(&table, name).map(Content::Chain),
        false => Series::read(&table, name).map(Box::new).map(Content::Series),
    }))
}

/// The template's name, and whether it is a chain.
pub(super) fn name_of(file: &TextFile, value: &Value) -> (String, bool) {
    let stem = Path::new(&file.name).file_stem().unwrap_or_default().to_string_lossy();
    let site = value["sites"][0].as_str().or(value["sites"].as_str());
    let is_chain = value["task"].is_array() && value.get("intent").is_none();
    let site = if is_chain { Some("chain") } else { site };
    let name = site.map_or_else(|| stem.to_string(), |site| format!("{site}/{stem}"));
    (name, is_chain)
}

/// The keys that a template and each task of a chain have alike.
pub(super) fn task(table: &Table, name: String) -> Option<Template> {
    let sites_field = table.need("sites");
    let named = sites_field.as_ref().and_then(|field| field.several(site_name));
    // A stand-in lets the other fields be checked in the same pass.
    let sites = named.unwrap_or_else(|| vec![String::new()]);
    let kind = table.required("kind", kind);
    let intent = table.required("intent", Text::read_filled);
    let covers = table.optional("covers", |ids| match ids.value {
        Value::Array(_) => ids.list(|id| id.whole(0..=u32::MAX)),
        _ => ids.several(|id| id.whole(0..=u32::MAX)),
    });
    let start = table.several("start", |address| Address::read(address, &sites));
    let login = table.get("login");
    let logins = login.as_ref().and_then(|login| logins(login, &sites));
    let geolocation = table.optional("geolocation", |field| {
        let position = field.table()?;
        let read = geolocation::read(&position);
        position.refuse_unknown_keys();
        read
    });
    let checks = checks(table, kind, &sites);
    let solution = table.optional("solution", |solution| Steps::read(solution, &sites));
    let rubric = RubricTemplate::read(table, &sites, kind == Some(TaskKind::Change));
    Some(Template {
        name,
        place: table.field.place(),
        sites_place: sites_field?.place(),
        kind: kind?,
        covers: covers.unwrap_or_default(),
        intent: intent?,
        start,
        logins: logins.unwrap_or_else(|| usual_logins(&sites)),
        logins_place: login.as_ref().unwrap_or(&table.field).place(),
        geolocation,
        checks: checks?,
        rubric,
        solution,
        sites,
    })
}

pub(super) fn kind(field: &Field) -> Option<TaskKind> {
    field.choice("kind", &KINDS)
}

pub(super) fn site_name(field: &Field) -> Option<String> {
    let name = field.filled_text()?;
    let plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if plain { Some(name) } else { field.must_be("a site's name, such as `shop`") }
}

fn usual_logins(sites: &[String]) -> Vec<Login> {
    sites.iter().map(|site| Login { site: site.clone(), account: None }).collect()
}

fn logins(field: &Field, sites: &[String]) -> Option<Vec<Login>> {
    let on_sites = |field: &Field, sites: &[String]| match field.value {
        Value::Bool(true) => Some(usual_logins(sites)),
        Value::Bool(false) => Some(Vec::new()),
        Value::String(_) => {
            Some(vec![Login { site: sites.first()?.clone(), account: Some(field.filled_text()?) }])
        }
        _ => field.must_be("true, false or an account's name"),
    };
    if !field.value.is_object() {
        return on_sites(field, sites);
    }
    let table = field.table()?;
    let each =
        table.entries().map(|(site, login)| on_sites(&login, &[own_site(&login, site, sites)?]));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}

fn checks(table: &Table, kind: Option<TaskKind>, sites: &[String]) -> Option<Vec<CheckTemplate>> {
    let written = table.get("check");
    let reason = table.get("reason");
    let mut checks = match &written {
        Some(field) => field.several(|check| CheckTemplate::read(check, sites))?,
        None => Vec::new(),
    };
    super::official::share_task_type(
        checks.iter_mut().filter_map(CheckTemplate::official_mut),
        kind?,
    );
    let is_answered_officially = checks.iter().any(CheckTemplate::is_official_answer);
    let on_answer = checks.iter().filter_map(CheckTemplate::answer);
    let (answers, figures) = (on_answer.clone().count(), on_answer.map(|answer| answer.kind));
    match (kind?, written, reason) {
        (TaskKind::Impossible, Some(field), _) if answers > 0 => {
            return field
                .refuse("an impossible task has no expected answer; its `reason` is enough");
        }
        (TaskKind::Impossible, _, None) if is_answered_officially => {}
        (TaskKind::Impossible, ..) => {
            checks
                .insert(0, CheckTemplate::impossible(table.required("reason", Text::read_filled)?));
        }
        (_, _, Some(reason)) => return reason.refuse("is only for `kind = \"impossible\"`"),
        (_, None, _) => return table.required("check", |_| None),
        (TaskKind::Find, Some(field), _) if answers == 0 && !is_answered_officially => {
            let hint = "add one, or make `kind` `navigate` or `change`";
            return field.refuse_with("a `find` task needs a check with `answer`", hint);
        }
        (_, Some(field), _) if check::repeats_a_figure(figures) => {
            let problem = field.place().problem("two checks on the answer cannot be told apart");
            return field.note(problem.hint("make them one check with `many = \"list\"`"));
        }
        _ => {}
    }
    Some(checks)
}
