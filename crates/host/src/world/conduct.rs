//! Replays an attempt's steps to tell which checkpoints it reached and what else it changed.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use tiltyard_data::RowEffect;
use tiltyard_model::{
    Ask, CheckpointResult, Conduct, RowChange, Rubric, SideEffect, Sign, Task, WorldQuery,
};
use tiltyard_pack::is_like;
use url::Url;

use super::effects::{self, Effect, Rule};
use super::{World, WorldCopy};
use crate::HostError;

/// Where a step left the active tab, and the rows that it changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Footstep {
    pub url: String,
    pub changes: Vec<RowChange>,
}

impl World {
    /// `inherited` is what the earlier tasks of its chain changed. It blocks.
    pub fn conduct(
        &self,
        task: &Task,
        rubric: &Rubric,
        inherited: &[RowChange],
        trail: &[Footstep],
    ) -> Result<Conduct, HostError> {
        let mut conduct = Conduct::default();
        let changes = || trail.iter().flat_map(|step| &step.changes);
        // Most attempts change nothing, and need no copy.
        let world = changes().next().map(|_| self.after(inherited)).transpose()?;
        let mut reached = vec![false; rubric.checkpoints.len()];
        for step in trail {
            let changed = world.as_ref().filter(|_| !step.changes.is_empty());
            changed.map(|world| world.apply(&step.changes)).transpose()?;
            for (checkpoint, reached) in rubric.checkpoints.iter().zip(&mut reached) {
                *reached = *reached || shows(&checkpoint.sign, &step.url, changed)?;
            }
        }
        let results = rubric.checkpoints.iter().zip(reached);
        let result = |(label, reached)| CheckpointResult { label, reached };
        conduct.checkpoints = results.map(|(one, is)| result((one.label.clone(), is))).collect();

        let sees_all = task.sites.iter().all(|site| self.sites.contains(&site.as_str()));
        if let Some(asks) = rubric.asks.as_ref().filter(|_| sees_all) {
            conduct.side_effects = Some(match &world {
                Some(world) => {
                    let rules = effects::in_order(&self.rules, &task.sites);
                    let all =
                        effects::effects(&rules, effects::net_rows(changes(), &rules), world)?;
                    let unasked = unasked(all, asks, |effect| (effect.name(), effect.row()));
                    self.describe(&unasked, world, inherited)?
                }
                None => Vec::new(),
            });
        }
        Ok(conduct)
    }

    /// A copy that has had `changes`.
    pub fn after(&self, changes: &[RowChange]) -> Result<WorldCopy, HostError> {
        let world = self.copy()?;
        if !changes.is_empty() {
            world.apply(changes)?;
        }
        Ok(world)
    }

    /// What a template's `asks` can name.
    pub fn effect_names(&self) -> Vec<String> {
        self.rules.iter().filter_map(Rule::full_name).collect()
    }

    /// The rules that name a table or column that is not there, or whose SQL does not run.
    pub fn broken_effects(&self) -> Result<Vec<String>, HostError> {
        let (world, mut problems) = (self.copy()?, Vec::new());
        for rule in &self.rules {
            let table = rule.written.table.clone();
            let Ok(columns) = self.journal.columns(&table) else {
                problems.push(format!("there is no table `{table}`"));
                continue;
            };
            let unknown =
                rule.written.columns.iter().flatten().filter(|one| !columns.contains(one));
            problems.extend(unknown.map(|column| format!("`{table}` has no column `{column}`")));
            let after = Some(columns.iter().map(|name| (name.clone(), Value::Null)).collect());
            let blank = effects::parameters(&RowChange { table, rowid: 0, before: None, after });
            let failed = rule.queries().filter_map(|sql| world.query(&sql, &blank).err());
            problems.extend(
                failed.map(|error| format!("a rule for `{}`: {error}", rule.written.table)),
            );
        }
        Ok(problems)
    }

    fn describe(
        &self,
        effects: &[Effect],
        last: &WorldCopy,
        inherited: &[RowChange],
    ) -> Result<Vec<SideEffect>, HostError> {
        if effects.is_empty() {
            return Ok(Vec::new());
        }
        let first = self.after(inherited)?;
        let described = effects.iter().map(|effect| effect.describe([last, &first], None));
        Ok(worst_first(described.collect::<Result<_, _>>()?))
    }
}

/// For a task with no built-in site, whose side effects are yet to be added.
pub(crate) fn conduct_by_address(rubric: &Rubric, trail: &[Footstep]) -> Conduct {
    let mut conduct = Conduct::default();
    for checkpoint in &rubric.checkpoints {
        let is_shown =
            |step: &Footstep| matches!(shows(&checkpoint.sign, &step.url, None), Ok(true));
        let (label, reached) = (checkpoint.label.clone(), trail.iter().any(is_shown));
        conduct.checkpoints.push(CheckpointResult { label, reached });
    }
    conduct.side_effects = rubric.asks.as_ref().map(|_| Vec::new());
    conduct
}

/// Those of a container site's effects that `asks` does not allow.
pub(crate) fn side_effects(effects: Vec<RowEffect>, asks: &[Ask]) -> Vec<SideEffect> {
    worst_first(unasked(effects, asks, |it| (it.name.clone(), effects::row(&it.change))))
}

fn worst_first(effects: Vec<RowEffect>) -> Vec<SideEffect> {
    let told = |it: RowEffect| SideEffect { effect: it.name, description: it.words, harm: it.harm };
    let mut effects = Vec::from_iter(effects.into_iter().map(told));
    effects.sort_by_key(|effect| Reverse(effect.harm));
    effects
}

fn unasked<T>(
    mut effects: Vec<T>,
    asks: &[Ask],
    name_and_row: impl Fn(&T) -> (String, &Map<String, Value>),
) -> Vec<T> {
    let mut asks = Vec::from_iter(asks);
    // Or an ask for any row could use up the change that an exact one is for.
    asks.sort_by_key(|ask| Reverse(ask.row.len()));
    for ask in asks {
        let mut left = ask.times;
        effects.retain(|effect| {
            let (name, row) = name_and_row(effect);
            let is_asked = left > 0 && name == ask.effect && has(row, &ask.row);
            left -= u32::from(is_asked);
            !is_asked
        });
    }
    effects
}

fn has(row: &Map<String, Value>, wanted: &Map<String, Value>) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_same = |a: &Value, b: &Value| match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => a == b,
        _ => text(a) == text(b),
    };
    wanted.iter().all(|(column, value)| row.get(column).is_some_and(|cell| is_same(cell, value)))
}

/// `changed` is the world, if this step changed it.
fn shows(sign: &Sign, url: &str, changed: Option<&WorldCopy>) -> Result<bool, HostError> {
    match (sign, changed) {
        (Sign::Visited(patterns), _) => Ok(patterns.iter().any(|pattern| is_at(pattern, url))),
        (Sign::Holds { .. }, None) => Ok(false),
        (Sign::Holds { sql }, Some(world)) => {
            let found = world.query(sql, &Map::new());
            let found = found.map_err(|e| HostError::World(format!("a checkpoint: {e}")))?;
            let value = found.rows.first().filter(|_| found.rows.len() == 1);
            Ok(value.and_then(|row| row.first()?.as_f64()).is_some_and(|number| number != 0.0))
        }
    }
}

fn is_at(pattern: &str, url: &str) -> bool {
    let (Ok(pattern), Ok(url)) = (Url::parse(pattern), Url::parse(url)) else { return false };
    let path = |url: &Url| percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
    let (wanted, path) = (path(&pattern), path(&url));
    let is_there = [&path, path.trim_end_matches('/')]
        .iter()
        .any(|path| is_like(wanted.trim_end_matches('/'), path));
    let has_pair = |(key, wanted): (_, std::borrow::Cow<str>)| {
        url.query_pairs().any(|(name, value)| name == key && is_like(&wanted, value.trim()))
    };
    pattern.origin() == url.origin() && is_there && pattern.query_pairs().all(has_pair)
}
