//! Writes the query for a parameter: from the column that has its value, with the values of the
//! same row that the rest of the draft spells out.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tiltyard_data::{DataColumn, DataTable};
use tiltyard_task::slots::{self, Variables};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Data, DrawCondition, ParameterWarning, Sighting, Specimen,
    binding::{as_list, is_same},
    data::{Reading, ReadingSort, arguments, count_in},
    draws::list,
    facts::{Fact, Survey},
    fields::items,
    finds::Needle,
    query::Query,
    relations::alias_of,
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

const MOST_OFFERS: usize = 4;
const LISTED_ROWS: usize = 20;

impl Specimen {
    /// The one that leaves least wrong comes first.
    pub fn offers(&self, data: &Data, parameter: &str) -> Result<Vec<DrawOffer>, String> {
        let value = self.tried_value(parameter)?;
        let mut seen = self.on_own_sites(data.sightings(&value, false)?);
        let own = self.needle(parameter, &value).cues;
        let is_cued =
            |it: &Sighting| !own.is_disjoint(&cues(&format!("{} {}", it.table, it.column)));
        seen.sort_by_key(|it| !is_cued(it));
        // A number is in many columns by chance.
        if super::forms::is_amount(&value) && seen.iter().any(is_cued) {
            seen.retain(is_cued);
        }
        let offer = |it: Sighting| {
            let choice = DrawChoice { table: it.table, column: it.column, ..DrawChoice::default() };
            self.clone().bind(data, parameter, &choice).ok()
        };
        let mut all = Vec::from_iter(seen.into_iter().filter_map(offer).take(MOST_OFFERS));
        all.sort_by_key(|it| (it.rows < 2, it.warnings.iter().filter(|it| it.is_grave).count()));
        Ok(all)
    }

    /// A world also has the tables of sites that the draft's are built on, which no page may show.
    pub(super) fn on_own_sites(&self, mut seen: Vec<Sighting>) -> Vec<Sighting> {
        let sites = items(&self.template["sites"], "");
        let is_own = |it: &Sighting| {
            let site = it.table.split('_').next();
            sites.iter().any(|(own, _)| own.as_str() == site)
        };
        if seen.iter().any(is_own) {
            seen.retain(is_own);
        }
        seen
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
        let (is_held, mut id) = (found.is_some(), None);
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
                let id_name = table.id_column().map(|column| column.name.clone());
                id = facts.iter().find(|it| id_name.is_some() && it.own_column == id_name).cloned();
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
        let (sql, rows) = query.narrowed(&ties.columns, id.as_ref())?;
        let mut found = data.ask(&sql, &Variables::new())?.rows;
        let (names, mut tried): (Vec<_>, Vec<_>) =
            ties.columns.iter().map(|(name, it)| (name.clone(), it.value.clone())).unzip();
        if !is_held {
            tried = found.first().ok_or("that column has no values")?.clone();
        } else if data.dialect.is_none()
            && !found.iter().any(|row| row.iter().zip(&tried).all(|(a, b)| is_same(a, b)))
        {
            return Err("the query would not give the instance that was tried".into());
        }
        if data.dialect.is_some() {
            found = sample(found, &tried[0]);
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
            answers: once_each(answers),
            conditions,
            warnings,
            examples,
        })
    }
}

/// Rows from all over, and only those with no other signs than the tried value if there are any:
/// `Category:Ships` is another sort of thing than `Little Vell`.
fn sample(mut rows: Vec<Vec<Value>>, tried: &Value) -> Vec<Vec<Value>> {
    let text = |value: &Value| slots::plain(value).unwrap_or_default();
    let is_usual = |c: char| c.is_alphanumeric() || " '-".contains(c) || text(tried).contains(c);
    let is_alike = |row: &Vec<Value>| text(&row[0]).chars().all(is_usual);
    if rows.iter().filter(|row| is_alike(row)).count() > 1 {
        rows.retain(is_alike);
    }
    let every = (rows.len() / LISTED_ROWS).max(1);
    rows.into_iter().step_by(every).collect()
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
