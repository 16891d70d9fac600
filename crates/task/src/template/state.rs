//! A template's check on a container site's state, through a query of its pack or its own SQL.

use serde_json::Value;
use tiltyard_data::{DatabaseKind, as_inline_sql};
use tiltyard_model::{Expect, Source};

use super::Sql;
use super::ground::Ground;
use super::text::{Literal, own_site};
use crate::fields::{Field, Table};
use crate::slots::Variables;
use crate::{Place, Problems};

const RAGGED: &str = "has rows of different lengths";

#[derive(Debug, Clone)]
pub(super) struct StateTemplate {
    site: String,
    query: String,
    place: Place,
    arguments: Vec<(String, Cell)>,
    /// Its own SQL, with the names of the parameters that this takes from the draw.
    own: Option<(Sql, Vec<String>)>,
    rows: Vec<Vec<Cell>>,
    ordered: bool,
}

/// One value, to give to a query or to expect of it.
#[derive(Debug, Clone)]
struct Cell {
    literal: Literal,
    place: Place,
}

impl StateTemplate {
    pub fn read(query: &Field, table: &Table, sites: &[String]) -> Option<Self> {
        let site = table.optional("site", |site| own_site(site, &site.text()?, sites));
        let (name, ordered) = (query.filled_text(), table.flag("ordered"));
        let arguments = table.optional("with", |with| {
            let with = with.table()?;
            let each = with.entries().map(|(key, cell)| Some((key.to_owned(), Cell::read(&cell)?)));
            each.collect::<Vec<_>>().into_iter().collect()
        });
        let rows = match table.get("unchanged").or_else(|| table.get("fresh")) {
            Some(field) => {
                let problem = field.place().problem("is only for a check with `query`");
                field.note(problem.hint("write the expected `rows` out"))
            }
            None => table.required("rows", read_rows),
        };
        Some(Self {
            site: site.or_else(|| sites.first().cloned())?,
            query: name?,
            place: query.place(),
            arguments: arguments.unwrap_or_default(),
            own: None,
            rows: rows?,
            ordered,
        })
    }

    pub fn of_sql(
        site: &str,
        sql: &Sql,
        kind: DatabaseKind,
        (rows, place): (&[Vec<Literal>], &Place),
        ordered: bool,
    ) -> Result<Self, Problems> {
        let statement = sql.statement(kind)?;
        if is_ragged(rows) {
            return Err(place.problem(RAGGED).into());
        }
        let cell = |literal: &Literal| Cell { literal: literal.clone(), place: place.clone() };
        Ok(Self {
            site: site.to_owned(),
            query: as_inline_sql(&statement),
            place: sql.place.clone(),
            arguments: Vec::new(),
            own: Some((sql.clone(), statement.parameters)),
            rows: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
            ordered,
        })
    }

    /// Whether the site's pack has the query, with just these parameters.
    pub fn suits(&self, ground: &Ground) -> Result<(), Problems> {
        let Self { site, query, place, .. } = self;
        let Some(offered) = ground.containers.get(site) else {
            let problem = place.problem(format!("`{site}` does not run from a pack"));
            let hint =
                "name a container site with `site`, or check this one with `query` or `page`";
            return Err(problem.hint(hint).into());
        };
        let Some(found) = offered.queries.get(query) else {
            return Err(place.unknown("query", query, &offered.query_names()).into());
        };
        let wanted: Vec<_> = found.parameters.iter().map(String::as_str).collect();
        let extra = self.arguments.iter().filter(|(name, _)| !found.parameters.contains(name));
        let extra = extra.map(|(name, cell)| cell.place.unknown("parameter", name, &wanted));
        let is_given = |name: &str| self.arguments.iter().any(|(given, _)| given == name);
        let missing = wanted.iter().filter(|name| !is_given(name)).map(|name| {
            let problem = place.problem(format!("`{query}` needs the parameter `{name}`"));
            problem.hint(format!("add `with = {{ {name} = \"…\" }}`"))
        });
        Problems(missing.chain(extra).collect()).or(())
    }

    pub fn make(&self, parameters: &Variables) -> Result<(Source, Expect), Problems> {
        let argument = |(name, cell): &(String, Cell)| Ok((name.clone(), cell.fill(parameters)?));
        let arguments = match &self.own {
            Some((sql, names)) => sql.arguments(names, parameters)?,
            None => self.arguments.iter().map(argument).collect::<Result<_, Problems>>()?,
        };
        let row = |row: &Vec<Cell>| row.iter().map(|cell| cell.printed(parameters)).collect();
        let rows = self.rows.iter().map(row).collect::<Result<_, _>>()?;
        Ok((
            Source::State { site: self.site.clone(), query: self.query.clone(), arguments },
            Expect::Rows { rows, ordered: self.ordered },
        ))
    }
}

fn read_rows(field: &Field) -> Option<Vec<Vec<Cell>>> {
    let rows = field.list(|row| row.several(Cell::read))?;
    if is_ragged(&rows) { field.refuse(RAGGED) } else { Some(rows) }
}

fn is_ragged<T>(rows: &[Vec<T>]) -> bool {
    rows.windows(2).any(|pair| pair[0].len() != pair[1].len())
}

impl Cell {
    fn read(field: &Field) -> Option<Self> {
        if field.value.is_array() || field.value.is_object() {
            return field.must_be("text or a number");
        }
        Some(Self { literal: Literal::read(field)?, place: field.place() })
    }

    fn fill(&self, parameters: &Variables) -> Result<Value, Problems> {
        match self.literal.fill(parameters)? {
            Value::Null => Err(self.place.problem("has no value").into()),
            Value::Array(_) | Value::Object(_) => {
                Err(self.place.problem("is several values, not one").into())
            }
            one => Ok(one),
        }
    }

    /// As a query prints it. Databases differ in how they print fractions and truth values, and a
    /// guess would fail correct attempts.
    fn printed(&self, parameters: &Variables) -> Result<Value, Problems> {
        match self.fill(parameters)? {
            text @ Value::String(_) => Ok(text),
            Value::Number(whole) if !whole.is_f64() => Ok(whole.to_string().into()),
            other => {
                let problem = self.place.problem(format!("{other} can be printed in several ways"));
                Err(problem.hint("write it in quotes, as the query prints it").into())
            }
        }
    }
}
