//! Writes the query for a parameter: from the column that has its value, with the values of the
//! same row that the rest of the draft spells out.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tiltyard_data::{DataColumn, DataTable};
use tiltyard_task::slots::{self, Variables};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Data, ParameterWarning, Specimen,
    binding::{as_list, is_same},
    data::{Reading, ReadingSort, arguments, count_in, is_numeric},
    draws::list,
    finds::Needle,
    relations::{Fact, Survey, alias_of},
    sql,
    ties::Ties,
    words::{cues, once_each},
};

/// Which query to write.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawChoice {
    pub table: String,
    pub column: String,
    /// The columns of the offer's conditions that are on. Absent for the usual ones.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub conditions: Option<Vec<String>>,
    /// One of the offer's `answers`. Absent for the likeliest.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DrawOffer {
    pub choice: DrawChoice,
    pub sql: String,
    pub rows: u32,
    /// On a container site the query's first rows become a list.
    pub fills_list: bool,
    /// What would follow the parameter, in words.
    pub ties: Vec<String>,
    /// Everything about the row that equals the expected answer.
    pub answers: Vec<String>,
    pub conditions: Vec<DrawCondition>,
    /// Those that the draft would have.
    pub warnings: Vec<ParameterWarning>,
    /// A few of the parameter's other values.
    pub examples: Vec<String>,
}

/// Keeps a draw to rows that are like the tried one.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DrawCondition {
    pub column: String,
    pub sql: String,
    pub is_on: bool,
}

const MOST_OFFERS: usize = 4;
/// Every row of a draw is hashed whenever its template is read.
const MOST_DRAWN: u32 = 5000;
const LISTED_ROWS: usize = 20;

impl Specimen {
    /// The one that leaves least wrong comes first.
    pub fn offers(&self, data: &Data, parameter: &str) -> Result<Vec<DrawOffer>, String> {
        let value = self.tried_value(parameter)?;
        let (mut seen, own) = (data.sightings(&value, false)?, self.needle(parameter, &value).cues);
        let is_cued =
            |it: &super::Sighting| !own.is_disjoint(&cues(&format!("{} {}", it.table, it.column)));
        seen.sort_by_key(|it| !is_cued(it));
        // A number is in many columns by chance.
        if super::forms::is_amount(&value) && seen.iter().any(is_cued) {
            seen.retain(is_cued);
        }
        let offer = |it: super::Sighting| {
            let choice = DrawChoice { table: it.table, column: it.column, ..DrawChoice::default() };
            self.clone().bind(data, parameter, &choice).ok()
        };
        let mut all = Vec::from_iter(seen.into_iter().take(2 * MOST_OFFERS).filter_map(offer));
        all.sort_by_key(|it| (it.rows < 2, it.warnings.iter().filter(|it| it.is_grave).count()));
        all.truncate(MOST_OFFERS);
        Ok(all)
    }

    /// If it fails, the specimen is as it was.
    pub fn bind(
        &mut self,
        data: &Data,
        parameter: &str,
        choice: &DrawChoice,
    ) -> Result<DrawOffer, String> {
        let (value, table) = (self.tried_value(parameter)?, data.table(&choice.table)?);
        let (column, alias) = (Data::column(table, &choice.column)?, alias_of(table));
        let mut ties = Ties::new(self.clone(), parameter)?;
        let mut query = Query { data, table, filters: Vec::new(), group: None };
        let intent =
            slots::render(self.intent(), &self.tried, slots::Escape::None).unwrap_or_default();
        let mut readings = data.readings(&format!("{alias}."), column);
        let found = readings.iter().find_map(|it| anchor(data, table, column, it, &value));
        let is_held = found.is_some();
        match found {
            Some((fact, condition, rows)) => {
                let survey = Survey {
                    data,
                    table,
                    condition,
                    arguments: arguments(&value),
                    intent: &intent,
                };
                query.keep_to(column, &fact, rows);
                let facts = if rows == 1 { survey.facts() } else { survey.totals() };
                ties.tie(parameter, fact, &facts, choice, table);
            }
            None => {
                readings.retain(|it| matches!(it.sort, ReadingSort::Stored | ReadingSort::Spaced));
                let fact = fact_of(table, column, &readings[0], value);
                query.keep_to(column, &fact, 2);
                ties.tie(parameter, fact, &[], choice, table);
            }
        }
        query.filters.extend(ties.conditions.iter().filter(|it| it.is_on).map(|it| it.sql.clone()));
        let (sql, rows) = query.narrowed(&ties.columns)?;
        let found = data.ask(&sql, &Variables::new())?.rows;
        let (names, mut tried): (Vec<_>, Vec<_>) =
            ties.columns.iter().map(|(name, it)| (name.clone(), it.value.clone())).unzip();
        if !is_held {
            tried = found.first().ok_or("that column has no values")?.clone();
        } else if data.dialect.is_none()
            && !found.iter().any(|row| row.iter().zip(&tried).all(|(a, b)| is_same(a, b)))
        {
            return Err("the query would not give the instance that was tried".into());
        }
        let others = found.iter().filter(|row| !is_same(&row[0], &tried[0]));
        let examples = others.take(3).filter_map(|row| slots::plain(&row[0])).collect();
        let draw = match data.dialect {
            None => json!({"sql": sql}),
            Some(_) => list(&names, as_list(found, Some(tried.clone()), LISTED_ROWS)),
        };
        let Ties { mut specimen, words, answers, answer, conditions, .. } = ties;
        specimen.lead_with(draw, names.into_iter().zip(tried).collect(), rows as usize);
        let on = conditions.iter().filter(|it| it.is_on).map(|it| it.column.clone());
        let choice = DrawChoice { conditions: Some(on.collect()), answer, ..choice.clone() };
        let (fills_list, warnings) = (data.dialect.is_some(), specimen.warnings());
        *self = specimen;
        Ok(DrawOffer {
            choice,
            sql,
            rows,
            fills_list,
            ties: words,
            answers,
            conditions,
            warnings,
            examples,
        })
    }
}

fn fact_of(table: &DataTable, column: &DataColumn, reading: &Reading, value: Value) -> Fact {
    Fact {
        sql: reading.sql.clone(),
        joins: Vec::new(),
        label: format!("`{}.{}`", table.name, column.name),
        name: column.name.clone(),
        cues: cues(&column.name),
        sort: reading.sort,
        is_key: false,
        own_column: Some(column.name.clone()),
        value,
    }
}

/// The value as this reading has it, the condition that finds it, and in how many rows.
fn anchor(
    data: &Data,
    table: &DataTable,
    column: &DataColumn,
    reading: &Reading,
    value: &Value,
) -> Option<(Fact, String, u32)> {
    let (given, alias) = (arguments(value), alias_of(table));
    let condition = data.holds(column, reading, &given)?;
    let sql = format!(
        "SELECT min({}) AS found, count(*) AS total FROM {} {alias} WHERE {condition}",
        reading.sql, table.sql_name
    );
    let [mut stored, rows] =
        <[Value; 2]>::try_from(data.ask(&sql, &given).ok()?.rows.pop()?).ok()?;
    if data.dialect.is_some() && is_same(&stored, value) {
        stored = value.clone();
    }
    Needle::new("it", &stored, Default::default()).form_equal_to(value, None)?;
    Some((fact_of(table, column, reading, stored), condition, count_in(&rows)))
}

struct Query<'a> {
    data: &'a Data<'a>,
    table: &'a DataTable,
    filters: Vec<String>,
    group: Option<String>,
}

impl Query<'_> {
    /// A value that named one row must do so in every instance, or the intent would be ambiguous.
    fn keep_to(&mut self, column: &DataColumn, fact: &Fact, rows: u32) {
        let (sql, table) = (&fact.sql, self.table);
        let is_unique = table
            .unique_keys
            .iter()
            .chain([&table.primary_key])
            .any(|key| *key == [column.name.clone()]);
        if rows > 1 {
            self.filters.push(format!(
                "{sql} {}",
                if is_numeric(column) { "IS NOT NULL" } else { "<> ''" }
            ));
            self.group = Some(sql.clone());
        } else if !is_unique || fact.sort != ReadingSort::Stored {
            let key = if is_numeric(column) { sql.clone() } else { format!("lower({sql})") };
            let from = format!("{} {}", table.sql_name, alias_of(table));
            self.filters.push(format!(
                "{sql} IN (SELECT min({sql}) FROM {from} GROUP BY {key} HAVING count(*) = 1)"
            ));
        }
    }

    fn written(&self, columns: &[(String, Fact)]) -> String {
        let alias =
            |name| self.data.dialect.map_or_else(|| sql::alias(name), |kind| kind.name(name));
        let cells = columns.iter().map(|(name, fact)| format!("{} AS {}", fact.sql, alias(name)));
        let mut lines = vec![
            format!("SELECT {}", Vec::from_iter(cells).join(", ")),
            format!("FROM {} {}", self.table.sql_name, alias_of(self.table)),
        ];
        lines.extend(once_each(columns.iter().flat_map(|(_, fact)| fact.joins.clone())));
        let lead = |at| if at == 0 { "WHERE" } else { "  AND" };
        lines.extend(self.filters.iter().enumerate().map(|(at, it)| format!("{} {it}", lead(at))));
        lines.extend(self.group.iter().map(|group| format!("GROUP BY {group}")));
        lines.join("\n") + "\n"
    }

    /// The query and the number of its rows, which it keeps within bounds.
    fn narrowed(&self, columns: &[(String, Fact)]) -> Result<(String, u32), String> {
        let sql = self.written(columns);
        let counted = self
            .data
            .ask(&format!("SELECT count(*) AS total FROM ({sql}) counted"), &Variables::new())?;
        let rows = counted.rows.first().map_or(0, |row| count_in(&row[0]));
        let (kind, first) = (self.data.kind(), &columns[0].1);
        Ok(match self.data.dialect {
            Some(_) => (format!("{sql}ORDER BY 1 LIMIT {}\n", LISTED_ROWS * 2), rows),
            None if rows <= MOST_DRAWN => (sql, rows),
            None => {
                let tried = sql::constant(&first.value, kind);
                (
                    format!("{sql}ORDER BY {} <> {tried}, 1 LIMIT {MOST_DRAWN}\n", first.sql),
                    MOST_DRAWN,
                )
            }
        })
    }
}
