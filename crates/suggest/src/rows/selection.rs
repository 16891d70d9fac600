//! The SQL that finds some rows by what they are tied to.

use serde_json::Value;

use super::{sql::Writer, subject::Subject, terms::Term};
use crate::names::{noun, own_words};

/// Rows of one table that are found by the same joins and columns.
#[derive(Clone)]
pub(super) struct Selection {
    writer: Writer,
    /// Of the table itself.
    pub alias: String,
    from: String,
    filters: Vec<String>,
    values: Vec<String>,
    /// For each row, what `filters` and then `values` give.
    rows: Vec<Vec<Value>>,
}

impl Selection {
    /// `values` are of the subject's own row, and are listed rather than searched for.
    pub fn of(writer: Writer, subject: &Subject, values: &[Term]) -> Self {
        let alias = initial(&noun(&subject.table.name));
        let from = format!("FROM {} {alias}", writer.table(subject.table));
        let (filters, rows) = (Vec::new(), vec![Vec::new()]);
        let mut this =
            Self { writer, alias: alias.clone(), from, filters, values: Vec::new(), rows };
        this.tie(subject, &alias, &mut vec![alias.clone()]);
        for term in values {
            this.values
                .push(term.expression(writer, &writer.column(subject.table, &alias, &term.column)));
            this.rows[0].push(term.value.clone());
        }
        this
    }

    fn tie(&mut self, subject: &Subject, alias: &str, taken: &mut Vec<String>) {
        let writer = self.writer;
        for term in &subject.terms {
            self.filters
                .push(term.expression(writer, &writer.column(subject.table, alias, &term.column)));
            self.rows[0].push(term.value.clone());
        }
        for (link, target) in &subject.links {
            let letter = initial(&own_words(subject.table, &link.column).concat());
            let mut names =
                (1..).map(|n| if n == 1 { letter.clone() } else { format!("{letter}{n}") });
            let other = names.find(|name| !taken.contains(name)).unwrap_or_default();
            taken.push(other.clone());
            let key = writer.column(link.table, &other, &link.key);
            let column = writer.column(subject.table, alias, &link.column);
            self.from +=
                &format!("\nJOIN {} {other} ON {key} = {column}", writer.table(link.table));
            self.tie(target, &other, taken);
        }
    }

    /// Takes the other's rows if it is of the same shape.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let fits = (&self.from, &self.filters, &self.values)
            == (&other.from, &other.filters, &other.values);
        if fits {
            self.rows.extend(other.rows.iter().cloned());
        }
        fits
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The same rows, searched for by their values too.
    pub fn narrowed(mut self) -> Self {
        self.filters.append(&mut self.values);
        self
    }

    pub fn select(&self, columns: &str) -> String {
        let conditions = self.conditions();
        let filter = conditions.iter().enumerate().map(|(at, condition)| {
            format!("\n{} {condition}", if at == 0 { "WHERE" } else { "  AND" })
        });
        format!("SELECT {columns}\n{}{}", self.from, String::from_iter(filter))
    }

    /// What tells the rows apart and their values, and the rows that this should give. Absent if
    /// they can only be counted.
    pub fn listing(&self) -> Option<(String, Vec<Vec<Value>>)> {
        let all = Vec::from_iter(self.filters.iter().chain(&self.values));
        let listed =
            Vec::from_iter(self.varying().into_iter().chain(self.filters.len()..all.len()));
        let columns = Vec::from_iter(listed.iter().map(|at| all[*at].as_str())).join(", ");
        let rows = self.rows.iter().map(|row| listed.iter().map(|at| row[*at].clone()).collect());
        (!listed.is_empty()).then(|| (self.select(&columns), rows.collect()))
    }

    fn varying(&self) -> Vec<usize> {
        let varies = |at: &usize| self.rows.iter().any(|row| row[*at] != self.rows[0][*at]);
        (0..self.filters.len()).filter(varies).collect()
    }

    fn conditions(&self) -> Vec<String> {
        let varying = self.varying();
        let equals = |row: &Vec<Value>, at: usize| {
            format!("{} = {}", self.filters[at], self.writer.value(&row[at]))
        };
        let shared = (0..self.filters.len()).filter(|at| !varying.contains(at));
        let mut conditions = Vec::from_iter(shared.map(|at| equals(&self.rows[0], at)));
        let each = |written: &dyn Fn(&Vec<Value>) -> String| {
            let mut all = Vec::from_iter(self.rows.iter().map(written));
            all.sort();
            all.dedup();
            all
        };
        match varying[..] {
            [] => {}
            [at] => {
                let values = each(&|row| self.writer.value(&row[at])).join(", ");
                conditions.push(format!("{} IN ({values})", self.filters[at]));
            }
            _ => {
                let whole = |row: &Vec<Value>| {
                    Vec::from_iter(varying.iter().map(|at| equals(row, *at))).join(" AND ")
                };
                conditions.push(format!("({})", each(&whole).join("\n    OR ")));
            }
        }
        conditions
    }
}

/// One letter is no keyword in any dialect.
fn initial(name: &str) -> String {
    name.chars().find(char::is_ascii_lowercase).unwrap_or('t').into()
}
