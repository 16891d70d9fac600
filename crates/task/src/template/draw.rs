//! Choosing parameters. Choices come from SHA-256, so they are the same on every machine and do
//! not change with a library's random numbers.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::ground::World;
use super::text::Literal;
use super::{Sql, Unmade, WIDEN};
use crate::fields::Field;
use crate::slots::{Variables, plain};
use crate::{Place, Problems};

#[derive(Debug, Clone)]
pub(super) enum Draw {
    Query(Sql),
    Rows { rows: Vec<Vec<(String, Literal)>>, place: Place },
}

/// Gives one set of parameters for each turn.
pub(super) struct Dice<'a> {
    world: World<'a>,
    salt: String,
    /// Shuffled, and dealt in order so that tasks differ in it.
    first_rows: Vec<Variables>,
    draws: &'a [Draw],
    /// What each later draw was last given, by its index, and its rows then.
    latest: RefCell<BTreeMap<usize, (Variables, SortedRows)>>,
}

type SortedRows = Rc<[Variables]>;

impl Draw {
    pub fn read(field: &Field) -> Option<Self> {
        let table = field.table()?;
        let source = table.one_of(&["sql", "values"]);
        let name = table.get("name");
        table.refuse_unknown_keys();
        let values = match (source?, &name) {
            (("sql", sql), None) => return Sql::read(&sql).map(Self::Query),
            (("sql", _), Some(name)) => {
                return name.refuse_with(
                    "a query's columns name its parameters",
                    "remove it, and name them with `AS`",
                );
            }
            ((_, values), _) => values,
        };
        let rows = values.several(|value| match &name {
            Some(name) => Some(vec![(variable_name(name)?, Literal::read(value)?)]),
            None if value.value.is_object() => {
                let row = value.table()?;
                let cell =
                    |(key, cell): (&str, Field)| Some((key.to_owned(), Literal::read(&cell)?));
                row.entries().map(cell).collect()
            }
            None => value.refuse("needs the draw to have a `name`"),
        })?;
        Some(Self::Rows { rows, place: values.place() })
    }

    fn place(&self) -> &Place {
        match self {
            Self::Query(Sql { place, .. }) | Self::Rows { place, .. } => place,
        }
    }

    fn rows(&self, world: World, so_far: &Variables) -> Result<Vec<Variables>, Problems> {
        match self {
            Self::Query(sql) => {
                let found = sql.run(world, so_far)?;
                let columns = &found.columns;
                let twice = (1..columns.len()).find(|&at| columns[..at].contains(&columns[at]));
                if let Some(at) = twice {
                    let problem = sql.place.problem(format!("has two columns `{}`", columns[at]));
                    return Err(problem.hint("rename one with `AS`").into());
                }
                let named = |row| columns.iter().cloned().zip(row).collect();
                Ok(found.rows.into_iter().map(named).collect())
            }
            Self::Rows { rows, .. } => {
                let cell =
                    |(name, cell): &(String, Literal)| Ok((name.clone(), cell.fill(so_far)?));
                rows.iter().map(|row| row.iter().map(cell).collect()).collect()
            }
        }
    }
}

pub(super) fn variable_name(field: &Field) -> Option<String> {
    let name = field.text()?;
    let plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if plain { Some(name) } else { field.must_be("a name of letters, digits and `_`") }
}

impl<'a> Dice<'a> {
    pub fn new(
        draws: &'a [Draw],
        world: World<'a>,
        seed: u64,
        template: &str,
    ) -> Result<Self, Problems> {
        let salt = format!("{seed} {template}");
        let mut first_rows = match draws.first() {
            Some(first) => first.rows(world, &Variables::new())?,
            None => Vec::new(),
        };
        first_rows.sort_by_cached_key(|row| roll(&salt, &written(row)));
        Ok(Self { world, salt, first_rows, draws, latest: RefCell::default() })
    }

    /// Whether turns from this one on could give parameters that earlier ones did not.
    pub fn has_more(&self, turn: usize) -> bool {
        turn < self.first_rows.len().max(1) || (self.draws.len() > 1 && !self.first_rows.is_empty())
    }

    /// A number that depends on the seed, the template and `text` alone.
    pub fn roll(&self, text: &str) -> u64 {
        roll(&self.salt, text)
    }

    pub fn parameters(&self, turn: usize) -> Result<Variables, Unmade> {
        self.parameters_near(turn, &Variables::new())
    }

    /// Each draw gives the row that agrees most with `pinned`, if any agrees at all.
    pub fn parameters_near(&self, turn: usize, pinned: &Variables) -> Result<Variables, Unmade> {
        let mut parameters = Variables::new();
        for (index, draw) in self.draws.iter().enumerate() {
            let row = if index == 0 {
                nearest(&self.first_rows, pinned).or_else(|| pick(&self.first_rows, turn as u64))
            } else {
                let rows = self.later_rows(index, &parameters)?;
                nearest(&rows, pinned)
                    .or_else(|| pick(&rows, self.roll(&format!("{turn} {index}"))))
            };
            for (name, value) in
                row.ok_or_else(|| Unmade::rejected(draw.place(), "gave no row", WIDEN))?
            {
                if value.is_null() {
                    let (why, fix) = (format!("gave NULL for `{name}`"), "wrap it in `coalesce`");
                    return Err(Unmade::rejected(draw.place(), &why, fix));
                }
                if parameters.insert(name.clone(), value).is_some() {
                    let problem = draw.place().problem(format!("`{name}` was already drawn"));
                    return Err(problem.hint("give it another name").into());
                }
            }
        }
        Ok(parameters)
    }

    /// Many queries ask the same at every turn.
    fn later_rows(&self, index: usize, so_far: &Variables) -> Result<SortedRows, Problems> {
        let draw = &self.draws[index];
        if let (Draw::Query(sql), Some((given, rows))) = (draw, self.latest.borrow().get(&index))
            && sql.is_same_with(given, so_far)
        {
            return Ok(rows.clone());
        }
        let mut rows = draw.rows(self.world, so_far)?;
        rows.sort_by_cached_key(written);
        let rows = SortedRows::from(rows);
        self.latest.borrow_mut().insert(index, (so_far.clone(), rows.clone()));
        Ok(rows)
    }
}

fn written(row: &Variables) -> String {
    let mut row: Value = json!(row);
    row.sort_all_objects();
    row.to_string()
}

fn roll(salt: &str, text: &str) -> u64 {
    let digest = Sha256::digest(format!("{salt}\n{text}"));
    digest[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn nearest(rows: &[Variables], pinned: &Variables) -> Option<Variables> {
    if pinned.is_empty() {
        return None;
    }
    let is_alike = |a: &Value, b: &Value| a == b || plain(a).is_some_and(|a| Some(a) == plain(b));
    let agreement = |row: &Variables| {
        row.iter().filter(|(name, a)| pinned.get(*name).is_some_and(|b| is_alike(a, b))).count()
    };
    rows.iter().rev().max_by_key(|row| agreement(row)).filter(|row| agreement(row) > 0).cloned()
}

fn pick(rows: &[Variables], number: u64) -> Option<Variables> {
    rows.get(number.checked_rem(rows.len() as u64)? as usize).cloned()
}
