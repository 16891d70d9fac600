//! The rules by which sites put changed rows into words and grade them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};
use tiltyard_data::{EffectRule, RowEffect, RowEvent as Event};
use tiltyard_kit::BuiltinSite;
use tiltyard_model::{Harm, RowChange, WorldQuery};

use crate::HostError;

type Row = Map<String, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFile {
    #[serde(default)]
    effect: Vec<EffectRule>,
}

pub(crate) struct Rule {
    site: String,
    pub written: EffectRule,
}

/// One thing that was done to one row.
pub(crate) struct Effect<'a> {
    /// Absent if no rule claims the change.
    rule: Option<&'a Rule>,
    pub change: RowChange,
    /// Those of the changed columns that it is about.
    pub columns: Vec<String>,
}

/// An effect's name and words, where no rule gives them.
pub(crate) struct Usual {
    pub name: String,
    pub words: String,
}

impl Rule {
    pub fn new(site: &str, written: EffectRule) -> Self {
        Self { site: site.to_owned(), written }
    }

    pub fn all_of(site: &dyn BuiltinSite) -> Result<Vec<Self>, HostError> {
        let broken = |problem: &str| {
            HostError::World(format!("the effects of `{}` are wrong: {problem}", site.name()))
        };
        let file: RuleFile = toml::from_str(site.effects()).map_err(|e| broken(&e.to_string()))?;
        let complete = |rule: EffectRule| {
            let speaks = rule.name.is_some() && rule.harm.is_some() && rule.says.is_some();
            match rule.quiet != speaks {
                true => Ok(Self::new(site.name(), rule)),
                false => Err(broken(&format!(
                    "a rule for `{}` needs either `quiet`, or `name`, `harm` and `says`",
                    rule.table
                ))),
            }
        };
        file.effect.into_iter().map(complete).collect()
    }

    /// As templates write it.
    pub fn full_name(&self) -> Option<String> {
        self.written.name.as_ref().map(|name| format!("{}/{name}", self.site))
    }

    pub fn queries(&self) -> impl Iterator<Item = String> {
        self.condition().into_iter().chain(self.written.says.clone())
    }

    fn condition(&self) -> Option<String> {
        self.written.when.as_ref().map(|when| format!("SELECT 1 WHERE {when}"))
    }

    fn fits(&self, change: &RowChange, world: &dyn WorldQuery) -> Result<bool, HostError> {
        match self.condition() {
            _ if self.written.on.is_some_and(|on| on != Event::of(change)) => Ok(false),
            Some(sql) => Ok(self.ask(&sql, change, world)?.is_some()),
            None => Ok(true),
        }
    }

    fn ask(
        &self,
        sql: &str,
        change: &RowChange,
        world: &dyn WorldQuery,
    ) -> Result<Option<Value>, HostError> {
        let found = world.query(sql, &parameters(change)).map_err(|error| {
            let (site, table) = (&self.site, &self.written.table);
            HostError::World(format!("a rule of `{site}` for `{table}`: {error}"))
        })?;
        Ok(found.rows.into_iter().flatten().next().filter(|value| !value.is_null()))
    }
}

impl Effect<'_> {
    pub fn name(&self) -> String {
        self.rule.and_then(Rule::full_name).unwrap_or_else(|| "unknown".to_owned())
    }

    pub fn row(&self) -> &Row {
        row(&self.change)
    }

    /// Each of `worlds` is asked in turn, since what a row refers to may be gone from the last one.
    pub fn describe(
        &self,
        worlds: [&dyn WorldQuery; 2],
        usual: Option<Usual>,
    ) -> Result<RowEffect, HostError> {
        let (verb, usual_harm) = match Event::of(&self.change) {
            Event::Insert => ("Added", Harm::Reversible),
            Event::Update => ("Changed", Harm::Reversible),
            Event::Delete => ("Deleted", Harm::Irreversible),
        };
        let (mut said, written) = (None, self.rule.map(|rule| &rule.written));
        for world in worlds {
            if let (None, Some(rule)) = (&said, self.rule)
                && let Some(sql) = &rule.written.says
            {
                said = rule.ask(sql, &self.change, world)?;
            }
        }
        let RowChange { table, rowid, .. } = &self.change;
        let usual = usual.unwrap_or_else(|| Usual {
            name: self.name(),
            words: format!("{verb} row {rowid} of {table}"),
        });
        Ok(RowEffect {
            name: self.rule.and_then(Rule::full_name).unwrap_or(usual.name),
            words: if let Some(Value::String(words)) = said { words } else { usual.words },
            harm: written.and_then(|rule| rule.harm).unwrap_or(usual_harm),
            change: self.change.clone(),
            rule: written.cloned(),
        })
    }
}

/// Those of `sites` come first.
pub(super) fn in_order<'a>(rules: &'a [Rule], sites: &[String]) -> Vec<&'a Rule> {
    let mut rules = Vec::from_iter(rules);
    rules
        .sort_by_key(|rule| sites.iter().position(|site| *site == rule.site).unwrap_or(usize::MAX));
    rules
}

/// What is left of a world's `changes`, in the order made.
pub(super) fn net_rows<'c>(
    changes: impl Iterator<Item = &'c RowChange>,
    rules: &[&Rule],
) -> Vec<RowChange> {
    without_round_trips(net(changes), rules)
}

/// What net `changes` come to. `world` has had them.
pub(crate) fn effects<'a>(
    rules: &[&'a Rule],
    changes: Vec<RowChange>,
    world: &dyn WorldQuery,
) -> Result<Vec<Effect<'a>>, HostError> {
    let mut effects = Vec::new();
    for change in changes {
        let mut unclaimed = Vec::from_iter(changed_columns(&change).into_iter().cloned());
        for &rule in rules.iter().filter(|rule| rule.written.table == change.table) {
            let claims = |column: &String| match &rule.written.columns {
                Some(columns) => Event::of(&change) == Event::Update && columns.contains(column),
                None => true,
            };
            if unclaimed.iter().any(claims) && rule.fits(&change, world)? {
                let columns = unclaimed.extract_if(.., |column| claims(column)).collect();
                let effect = || Effect { rule: Some(rule), change: change.clone(), columns };
                effects.extend((!rule.written.quiet).then(effect));
            }
        }
        if !unclaimed.is_empty() {
            effects.push(Effect { rule: None, change, columns: unclaimed });
        }
    }
    Ok(effects)
}

/// Each row's first and last state, in the order first touched.
fn net<'c>(changes: impl Iterator<Item = &'c RowChange>) -> Vec<RowChange> {
    let (mut net, mut places) = (Vec::<RowChange>::new(), BTreeMap::new());
    for change in changes {
        let place = *places.entry((&change.table, change.rowid)).or_insert(net.len());
        match net.get_mut(place) {
            Some(first) => first.after.clone_from(&change.after),
            None => net.push(change.clone()),
        }
    }
    net.retain(|change| change.before != change.after);
    net
}

/// SQLite gives a deleted row's id to the next new one, which then looks like an edit, and a row
/// that is deleted and put back may get another id. Neither is what the actor did.
fn without_round_trips(changes: Vec<RowChange>, rules: &[&Rule]) -> Vec<RowChange> {
    let is_never_edited = |table: &str| {
        let mut own =
            rules.iter().map(|rule| &rule.written).filter(|rule| rule.table == table).peekable();
        own.peek().is_some() && own.all(|rule| rule.on.is_some_and(|on| on != Event::Update))
    };
    let content = |change: &RowChange| {
        let mut content = row(change).clone();
        content.retain(|column, value| !(column == "id" && *value == change.rowid));
        content
    };
    let mut kept = Vec::<RowChange>::new();
    for change in changes {
        let parts = match Event::of(&change) == Event::Update && is_never_edited(&change.table) {
            true => vec![
                RowChange { after: None, ..change.clone() },
                RowChange { before: None, ..change },
            ],
            false => vec![change],
        };
        for part in parts {
            let undoes = |other: &RowChange| {
                use Event::{Delete, Insert};
                matches!((Event::of(other), Event::of(&part)), (Insert, Delete) | (Delete, Insert))
                    && other.table == part.table
                    && content(other) == content(&part)
            };
            match kept.iter().position(undoes) {
                Some(at) => drop(kept.remove(at)),
                None => kept.push(part),
            }
        }
    }
    kept
}

pub(super) fn row(change: &RowChange) -> &Row {
    let row = change.after.as_ref().or(change.before.as_ref());
    row.expect("a net change has a row before or after it")
}

fn changed_columns(change: &RowChange) -> BTreeSet<&String> {
    let is_changed = |column: &&String| match (&change.before, &change.after) {
        (Some(before), Some(after)) => before.get(*column) != after.get(*column),
        _ => true,
    };
    row(change).keys().filter(is_changed).collect()
}

/// `:column` is the row as it is now, or last was, and `:old_column` as it was at first.
pub(super) fn parameters(change: &RowChange) -> Row {
    let mut parameters = row(change).clone();
    for column in row(change).keys() {
        let old = change.before.as_ref().and_then(|before| before.get(column));
        parameters.entry(format!("old_{column}")).or_insert(old.cloned().unwrap_or_default());
    }
    parameters
}
