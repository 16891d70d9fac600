//! The rules by which sites put changed rows into words and grade them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};
use tiltyard_kit::BuiltinSite;
use tiltyard_model::{Harm, RowChange, SideEffect, WorldQuery};

use crate::HostError;

type Row = Map<String, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFile {
    #[serde(default)]
    effect: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    #[serde(skip)]
    site: &'static str,
    pub table: String,
    on: Option<Event>,
    pub columns: Option<Vec<String>>,
    when: Option<String>,
    /// The row only follows from another change.
    #[serde(default)]
    quiet: bool,
    name: Option<String>,
    harm: Option<Harm>,
    says: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Insert,
    Update,
    Delete,
}

/// One thing that was done to one row.
pub(super) struct Effect<'a> {
    /// Absent if no rule claims the change.
    rule: Option<&'a Rule>,
    change: RowChange,
}

impl Rule {
    pub fn all_of(site: &dyn BuiltinSite) -> Result<Vec<Self>, HostError> {
        let broken = |problem: &str| {
            HostError::World(format!("the effects of `{}` are wrong: {problem}", site.name()))
        };
        let file: RuleFile = toml::from_str(site.effects()).map_err(|e| broken(&e.to_string()))?;
        let complete = |rule: Self| {
            let speaks = rule.name.is_some() && rule.harm.is_some() && rule.says.is_some();
            match rule.quiet != speaks {
                true => Ok(Self { site: site.name(), ..rule }),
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
        self.name.as_ref().map(|name| format!("{}/{name}", self.site))
    }

    pub fn queries(&self) -> impl Iterator<Item = String> {
        self.condition().into_iter().chain(self.says.clone())
    }

    fn condition(&self) -> Option<String> {
        self.when.as_ref().map(|when| format!("SELECT 1 WHERE {when}"))
    }

    fn fits(&self, change: &RowChange, world: &dyn WorldQuery) -> Result<bool, HostError> {
        match self.condition() {
            _ if self.on.is_some_and(|on| on != event(change)) => Ok(false),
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
            HostError::World(format!("a rule of `{}` for `{}`: {error}", self.site, self.table))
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
    pub fn describe(&self, worlds: [&dyn WorldQuery; 2]) -> Result<SideEffect, HostError> {
        let (verb, usual_harm) = match event(&self.change) {
            Event::Insert => ("Added", Harm::Reversible),
            Event::Update => ("Changed", Harm::Reversible),
            Event::Delete => ("Deleted", Harm::Irreversible),
        };
        let mut said = None;
        for world in worlds {
            if let (None, Some(rule @ Rule { says: Some(sql), .. })) = (&said, self.rule) {
                said = rule.ask(sql, &self.change, world)?;
            }
        }
        let RowChange { table, rowid, .. } = &self.change;
        Ok(SideEffect {
            effect: self.name(),
            description: match said {
                Some(Value::String(words)) => words,
                _ => format!("{verb} row {rowid} of {table}"),
            },
            harm: self.rule.and_then(|rule| rule.harm).unwrap_or(usual_harm),
        })
    }
}

/// What `changes`, in the order made, come to. `world` has had them. Rules of `sites` come first.
pub(super) fn effects<'a, 'c>(
    rules: &'a [Rule],
    sites: &[String],
    changes: impl Iterator<Item = &'c RowChange>,
    world: &dyn WorldQuery,
) -> Result<Vec<Effect<'a>>, HostError> {
    let mut rules = Vec::from_iter(rules);
    rules.sort_by_key(|rule| sites.iter().position(|site| site == rule.site).unwrap_or(usize::MAX));
    let mut effects = Vec::new();
    for change in without_round_trips(net(changes), &rules) {
        let mut unclaimed = changed_columns(&change);
        for &rule in rules.iter().filter(|rule| rule.table == change.table) {
            let claims = |column: &&String| match &rule.columns {
                Some(columns) => event(&change) == Event::Update && columns.contains(column),
                None => true,
            };
            if unclaimed.iter().any(claims) && rule.fits(&change, world)? {
                unclaimed.retain(|column| !claims(column));
                let effect = || Effect { rule: Some(rule), change: change.clone() };
                effects.extend((!rule.quiet).then(effect));
            }
        }
        if !unclaimed.is_empty() {
            effects.push(Effect { rule: None, change });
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
        let mut own = rules.iter().filter(|rule| rule.table == table).peekable();
        own.peek().is_some() && own.all(|rule| rule.on.is_some_and(|on| on != Event::Update))
    };
    let content = |change: &RowChange| {
        let mut content = row(change).clone();
        content.retain(|column, value| !(column == "id" && *value == change.rowid));
        content
    };
    let mut kept = Vec::<RowChange>::new();
    for change in changes {
        let parts = match event(&change) == Event::Update && is_never_edited(&change.table) {
            true => vec![
                RowChange { after: None, ..change.clone() },
                RowChange { before: None, ..change },
            ],
            false => vec![change],
        };
        for part in parts {
            let undoes = |other: &RowChange| {
                use Event::{Delete, Insert};
                matches!((event(other), event(&part)), (Insert, Delete) | (Delete, Insert))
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

fn event(change: &RowChange) -> Event {
    match (&change.before, &change.after) {
        (None, _) => Event::Insert,
        (_, None) => Event::Delete,
        _ => Event::Update,
    }
}

fn row(change: &RowChange) -> &Row {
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
