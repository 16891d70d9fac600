//! As much as can be read of a template that is still being written.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tiltyard_model::TaskKind;

use super::check::CheckTemplate;
use super::draw::Draw;
use super::rubric::CheckpointTemplate;
use super::{Content, Sql, Template, Text, official, parse};
use crate::Problems;
use crate::fields::{Field, Reader, Table};
use crate::file::TextFile;

/// It needs only valid TOML and its sites.
#[derive(Debug, Clone)]
pub struct RoughTemplate {
    pub(super) name: String,
    /// If nothing is missing or wrong.
    pub(super) whole: Option<Content>,
    pub(super) draws: Vec<Draw>,
    pub(super) require: Vec<Sql>,
    pub(super) impossible_when: Option<Sql>,
    pub(super) instances: usize,
    /// One, or a chain's.
    pub(super) tasks: Vec<RoughTask>,
    pub(super) is_chain: bool,
}

#[derive(Debug, Clone)]
pub(super) struct RoughTask {
    /// With what can be read of its intent, start, logins and solution. Its checks are stand-ins.
    pub frame: Template,
    pub reason: Option<Text>,
    pub checks: Vec<Result<CheckTemplate, Problems>>,
    pub checkpoints: Vec<Result<CheckpointTemplate, Problems>>,
}

impl RoughTemplate {
    pub fn read(file: &TextFile) -> Result<Self, Problems> {
        let (value, lines) = parse::tree(file)?;
        let (name, is_chain) = parse::name_of(file, &value);
        let reader = Reader::new(file.place(), lines);
        let table = reader.root(&value).table();
        let table = reader.finish(table)?;
        let tasks = match is_chain {
            true => each(&reader, &table, "task", |task| task.table()),
            false => vec![reader.finish(table.field.table())],
        };
        let tasks = tasks.into_iter().map(|task| RoughTask::read(&reader, &task?, &name));
        let tasks = tasks.collect::<Result<Vec<_>, _>>()?;
        if tasks.is_empty() {
            return Err(file.place().problem("holds no tasks").into());
        }
        let when = |field: &Field| field.table()?.required("when", Sql::read);
        Ok(Self {
            whole: parse::file(file).ok(),
            draws: each(&reader, &table, "draw", Draw::read).into_iter().flatten().collect(),
            require: each(&reader, &table, "require", Sql::read).into_iter().flatten().collect(),
            impossible_when: table.optional("impossible", when),
            instances: table.optional("instances", |count| count.whole(1..=100)).unwrap_or(1),
            name,
            tasks,
            is_chain,
        })
    }

    /// Such as `shop/spent-in-month`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn sites(&self) -> BTreeSet<String> {
        self.tasks.iter().flat_map(|task| task.frame.sites.clone()).collect()
    }
}

impl RoughTask {
    fn read(reader: &Reader, table: &Table, name: &str) -> Result<Self, Problems> {
        let sites = table.required("sites", |sites| sites.several(parse::site_name));
        let sites = reader.finish(sites)?;
        let mut checks = each(reader, table, "check", |check| CheckTemplate::read(check, &sites));
        let checkpoints =
            each(reader, table, "checkpoint", |one| CheckpointTemplate::read(one, &sites));
        let kind = table.optional("kind", parse::kind).unwrap_or(TaskKind::Change);
        let officials = checks.iter_mut().flatten().filter_map(CheckTemplate::official_mut);
        official::share_task_type(officials, kind);
        let reason = table.optional("reason", Text::read_filled);
        let intent = table.optional("intent", Text::read_filled);

        // The usual reader leaves out an optional key that is wrong, so only the others need mending.
        let mut mended = table.field.value.clone();
        mended["kind"] = json!(if kind == TaskKind::Change { "change" } else { "navigate" });
        mended["intent"] = json!("?");
        mended["check"] = json!({ "url": "/" });
        (mended["reason"], mended["checkpoint"]) = (Value::Null, Value::Null);
        let frame = reader.root(&mended).table().and_then(|it| parse::task(&it, name.to_owned()));
        let Some(mut frame) = frame else { return reader.finish(None) };
        let written = table.field.value["intent"].as_str().unwrap_or_default();
        frame.intent.source = crate::slots::literal(written);
        frame.intent = intent.unwrap_or(frame.intent);
        frame.kind = kind;
        forget_problems(reader);
        let reason = reason.filter(|_| kind == TaskKind::Impossible);
        Ok(Self { frame, reason, checks, checkpoints })
    }
}

/// Each item under `key` with its own problems.
fn each<'a, T>(
    reader: &Reader,
    table: &Table<'a>,
    key: &'static str,
    read: impl Fn(&Field<'a>) -> Option<T>,
) -> Vec<Result<T, Problems>> {
    forget_problems(reader);
    let items = table.several(key, |item| Some(reader.finish(read(item))));
    forget_problems(reader);
    items
}

/// The strict reading tells of them.
fn forget_problems(reader: &Reader) {
    let _ = reader.finish(Some(()));
}
