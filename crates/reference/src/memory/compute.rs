//! Filters, de-duplicates, groups, ranks and totals a table, in that order and in exact decimals.

use std::{
    cmp::Ordering,
    collections::{BTreeSet, HashMap, HashSet},
};

use rust_decimal::Decimal;

use super::{
    Table, arithmetic,
    cell::{Rank, amount, moment, ranks},
    condition::Condition,
};
use crate::text::{clip, count};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Computation {
    pub table: String,
    pub conditions: Vec<String>,
    /// By these columns, or by all if there are none.
    pub distinct: Option<Vec<String>>,
    pub group_by: Vec<String>,
    pub totals: Vec<(Total, String)>,
    /// A column after `-` descends.
    pub sort: Vec<String>,
    pub top: Option<usize>,
    pub columns: Vec<String>,
    pub into: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Total {
    Sum,
    Mean,
    Min,
    Max,
}

impl Total {
    pub const ALL: [Self; 4] = [Self::Sum, Self::Mean, Self::Min, Self::Max];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Mean => "mean",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    fn of(self, cells: &[&str]) -> Result<String, String> {
        if let Self::Min | Self::Max = self {
            let ranked = ranks(cells).into_iter().zip(cells).filter(|it| it.0.is_some());
            let found = if self == Self::Min { ranked.min() } else { ranked.max() };
            return Ok(found.map(|(_, cell)| cell.to_string()).unwrap_or_default());
        }
        let values: Vec<Decimal> = cells.iter().filter_map(|it| Some(amount(it)?.value)).collect();
        let sum = values.iter().try_fold(Decimal::ZERO, |sum, value| sum.checked_add(*value));
        let sum = sum.ok_or("the sum is too large")?;
        Ok(match self {
            Self::Sum => sum.to_string(),
            _ => sum.checked_div(values.len().into()).map(arithmetic::show).unwrap_or_default(),
        })
    }
}

impl Computation {
    /// The result, and remarks on whatever could make it mislead.
    pub(super) fn run(&self, source: &Table) -> Result<(Table, Vec<String>), String> {
        let mut table = source.clone();
        let mut remarks = Vec::new();
        for text in &self.conditions {
            let condition = Condition::parse(text, &table)?;
            let cells = cells(&table, condition.column);
            let unread: Vec<&str> =
                cells.into_iter().filter(|it| condition.holds(it).is_none()).collect();
            remarks.extend(passed_over(&unread, &format!("could not be tested by `{text}`")));
            remarks
                .extend(mixed_units(&table, condition.column).filter(|_| condition.is_ordering()));
            table.rows.retain(|row| condition.holds(&row[condition.column]) == Some(true));
        }
        if let Some(names) = &self.distinct {
            let columns = places(&table, names)?;
            let mut seen = HashSet::new();
            table.rows.retain(|row| seen.insert(folded(&pick(row, &columns))));
        }
        remarks.insert(0, format!("{} of {} rows count.", table.rows.len(), source.rows.len()));
        let is_grouped = !self.group_by.is_empty();
        if is_grouped {
            table = self.group(&table, &mut remarks)?;
            remarks.push(format!("They fall into {}.", count(table.rows.len(), "group")));
        }
        self.rank(&mut table, &mut remarks)?;
        if !is_grouped && !self.totals.is_empty() {
            table = self.group(&table, &mut remarks)?;
        } else if !self.columns.is_empty() {
            let columns = places(&table, &self.columns)?;
            let rows: Vec<_> = table.rows.iter().map(|row| pick(row, &columns)).collect();
            table = Table::new(&pick(&table.columns, &columns), &rows);
        }
        Ok((table, remarks))
    }

    /// With nothing to group by, all rows are one group.
    fn group(&self, table: &Table, remarks: &mut Vec<String>) -> Result<Table, String> {
        let keys = self.group_by.iter().map(|name| group_keys(table, name));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let mut groups: Vec<(Vec<String>, Vec<&Vec<String>>)> = Vec::new();
        let mut places = HashMap::new();
        for (index, row) in table.rows.iter().enumerate() {
            let key: Vec<String> = keys.iter().map(|column| column[index].clone()).collect();
            let place = *places.entry(folded(&key)).or_insert_with(|| {
                groups.push((key, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(row);
        }
        if keys.is_empty() && groups.is_empty() {
            groups.push(Default::default());
        }
        let mut columns = [&self.group_by[..], &["count".to_owned()]].concat();
        groups.iter_mut().for_each(|(line, rows)| line.push(rows.len().to_string()));
        for (total, name) in &self.totals {
            let column = table.column(name)?;
            columns.push(format!("{}({})", total.name(), table.columns[column]));
            let needs_amounts = matches!(total, Total::Sum | Total::Mean);
            remarks.extend(doubts(table, column, needs_amounts));
            for (line, rows) in &mut groups {
                line.push(total.of(&rows.iter().map(|row| &*row[column]).collect::<Vec<_>>())?);
            }
        }
        Ok(Table::new(&columns, &groups.into_iter().map(|it| it.0).collect::<Vec<_>>()))
    }

    fn rank(&self, table: &mut Table, remarks: &mut Vec<String>) -> Result<(), String> {
        let mut keys: Vec<(bool, Vec<Option<Rank>>)> = Vec::new();
        for name in &self.sort {
            let falling = name.strip_prefix('-').or(name.strip_suffix(" desc"));
            let column = table.column(falling.or(name.strip_suffix(" asc")).unwrap_or(name))?;
            remarks.extend(doubts(table, column, false));
            keys.push((falling.is_some(), ranks(&cells(table, column))));
        }
        let compare = |a: usize, b: usize| {
            let by = |(falls, ranks): &(bool, Vec<Option<Rank>>)| match (&ranks[a], &ranks[b]) {
                (Some(a), Some(b)) if *falls => b.cmp(a),
                (Some(a), Some(b)) => a.cmp(b),
                (a, b) => a.is_none().cmp(&b.is_none()),
            };
            keys.iter().map(by).fold(Ordering::Equal, Ordering::then)
        };
        let mut order: Vec<usize> = (0..table.rows.len()).collect();
        order.sort_by(|&a, &b| compare(a, b));
        if let Some(top) = self.top.filter(|&top| top < order.len()) {
            let cut = order.split_off(top);
            let last = order.last().filter(|_| !keys.is_empty());
            let ties =
                cut.iter().filter(|&&it| last.is_some_and(|&last| compare(last, it).is_eq()));
            match ties.count() {
                0 => {}
                ties => remarks.push(format!("The last row ties with {ties} that `top` cut off.")),
            }
        }
        table.rows = order.into_iter().map(|index| table.rows[index].clone()).collect();
        Ok(())
    }
}

/// A column's cells, or for `month(Placed)` and the like that much of their dates.
fn group_keys(table: &Table, name: &str) -> Result<Vec<String>, String> {
    let period = ["year(", "month(", "day("]
        .into_iter()
        .zip(1..)
        .find_map(|(start, length)| Some((name.strip_prefix(start)?.strip_suffix(')')?, length)));
    let cells = cells(table, table.column(period.map_or(name, |it| it.0))?);
    let key = |cell: &str| period.and_then(|it| moment(cell)?.cut(it.1)).unwrap_or(cell.into());
    Ok(cells.into_iter().map(key).collect())
}

fn doubts(table: &Table, column: usize, needs_amounts: bool) -> Vec<String> {
    let (name, cells) = (&table.columns[column], cells(table, column));
    let ranks = ranks(&cells);
    let is_numeric = needs_amounts || ranks.iter().any(|it| matches!(it, Some(Rank::Number(_))));
    let is_unread = |cell, rank: &Option<Rank>| match is_numeric {
        true => amount(cell).is_none(),
        false => rank.is_none(),
    };
    let unread: Vec<&str> =
        cells.iter().zip(&ranks).filter(|it| is_unread(it.0, it.1)).map(|it| *it.0).collect();
    let kind = if is_numeric { "single number" } else { "value like the others" };
    let mut doubts = Vec::from_iter(passed_over(&unread, &format!("had no {kind} in `{name}`")));
    doubts.extend(mixed_units(table, column).filter(|_| is_numeric));
    let by_text = ranks.iter().any(|rank| matches!(rank, Some(Rank::Text(_))));
    if !is_numeric && by_text && cells.iter().any(|it| it.contains(|c: char| c.is_ascii_digit())) {
        doubts.push(format!("Beware: `{name}` was ordered as text, not as numbers."));
    }
    doubts
}

fn mixed_units(table: &Table, column: usize) -> Option<String> {
    let (name, cells) = (&table.columns[column], cells(table, column));
    let units: BTreeSet<String> = cells.iter().filter_map(|it| Some(amount(it)?.unit)).collect();
    let units = Vec::from_iter(units.iter().take(5));
    (units.len() > 1)
        .then(|| format!("Beware: `{name}` mixes the units {units:?}, and none was converted."))
}

fn passed_over(cells: &[&str], why: &str) -> Option<String> {
    let example = clip(cells.first()?, 20);
    Some(format!("Beware: {} {why}, such as {example:?}.", count(cells.len(), "row")))
}

fn cells(table: &Table, column: usize) -> Vec<&str> {
    table.rows.iter().map(|row| row[column].as_str()).collect()
}

/// All columns if none is named.
fn places(table: &Table, names: &[String]) -> Result<Vec<usize>, String> {
    match names {
        [] => Ok((0..table.columns.len()).collect()),
        names => names.iter().map(|name| table.column(name)).collect(),
    }
}

fn pick(row: &[String], columns: &[usize]) -> Vec<String> {
    columns.iter().map(|&column| row[column].clone()).collect()
}

fn folded(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_lowercase()).collect()
}
