//! A test of a row, such as `Total >= $100` or `Status = Pending | Processing`.

use std::{cmp::Ordering, sync::LazyLock};

use regex::Regex;

use super::{
    Table,
    cell::{Moment, amount, moment},
};

pub(super) struct Condition {
    pub column: usize,
    operator: String,
    /// Any one may match. With `!=` and `lacks`, none may.
    values: Vec<String>,
}

impl Condition {
    pub fn parse(text: &str, table: &Table) -> Result<Self, String> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?s)\A(.+?)(>=|<=|!=|==|=|>|<| contains | lacks )(.*)\z")
                .expect("a constant")
        });
        static JOINED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?i) (?:and|or|&&) .+[=<>]").expect("a constant"));
        let found = FORM.captures(text).ok_or_else(|| {
            format!("`{text}` needs a column, one of = != < <= > >= contains lacks, and a value")
        })?;
        if JOINED.is_match(&found[3]) {
            return Err(format!("`{text}` joins tests; give a list of them, or values as `A | B`"));
        }
        let value = |value: &str| value.trim().trim_matches(['"', '\'']).to_owned();
        Ok(Self {
            column: table.column(&found[1])?,
            operator: found[2].trim().replace("==", "="),
            values: found[3].split('|').map(value).collect(),
        })
    }

    pub fn is_ordering(&self) -> bool {
        self.operator.starts_with(['<', '>'])
    }

    /// `None` if the cell is not the kind of thing that the test can order.
    pub fn holds(&self, cell: &str) -> Option<bool> {
        let lower = cell.to_lowercase();
        let contains = || self.values.iter().any(|value| lower.contains(&value.to_lowercase()));
        let equals = || {
            let same = |value: &String| compare(cell, value) == Some(Ordering::Equal);
            self.values.iter().any(|value| lower == value.to_lowercase() || same(value))
        };
        let order = || compare(cell, &self.values[0]);
        Some(match self.operator.as_str() {
            "contains" => contains(),
            "lacks" => !contains(),
            "=" => equals(),
            "!=" => !equals(),
            "<" => order()?.is_lt(),
            "<=" => order()?.is_le(),
            ">" => order()?.is_gt(),
            _ => order()?.is_ge(),
        })
    }
}

fn compare(cell: &str, value: &str) -> Option<Ordering> {
    if let Some(date) = moment(cell) {
        let year = || value.parse().ok().filter(|_| value.len() == 4).map(|it| Moment(vec![it]));
        return Some(date.compare(&moment(value).or_else(year)?));
    }
    let (cell, value) = (amount(cell)?, amount(value)?);
    // `12 Oak Street` is not `12 Elm Street`, nor are 5 m more than 2 km.
    let is_alike = cell.unit == value.unit || cell.unit.is_empty() || value.unit.is_empty();
    is_alike.then(|| cell.value.cmp(&value.value))
}
