//! What a grid's address asks for: which records, and in what order.

use rusqlite::types::Value;
use tiltyard_kit::{Form, Moment, Money, like_pattern};

use super::{Column, Grid, Kind};

/// The first is the default.
pub const PAGE_SIZES: [&str; 4] = ["20", "50", "100", "200"];

const LIKE: &str = r"LIKE ? ESCAPE '\'";

/// One field of the filter panel. A column of figures or dates has two.
pub struct Filter {
    pub name: String,
    pub label: String,
    pub column: &'static Column,
    comparison: &'static str,
}

/// The records that a query asks for.
pub struct Selection {
    /// All that follows `FROM`, up to the order.
    pub from: String,
    pub values: Vec<Value>,
    /// The query, with a problem for each filter that could not be read.
    pub form: Form,
}

impl Grid {
    pub(super) fn filters(&self) -> Vec<Filter> {
        let of_column = |column: &'static Column| {
            let ends: &[_] = match column.kind {
                Kind::Picture => &[],
                Kind::Number | Kind::Money => &[("_min", " from", ">="), ("_max", " to", "<=")],
                Kind::Date | Kind::Time => &[("_from", " from", ">="), ("_to", " to", "<=")],
                _ => &[("", "", "=")],
            };
            ends.iter().map(move |(name, label, comparison)| Filter {
                name: format!("{}{name}", column.key),
                label: format!("{}{label}", column.label),
                column,
                comparison,
            })
        };
        self.columns.iter().flat_map(of_column).collect()
    }

    /// The one spelling of a query: known keys in a fixed order, less blanks and defaults.
    pub(super) fn canonical(&self, filters: &[Filter], query: &Form) -> Form {
        let [sort, size, page] = ["sort", "size", "page"].map(|key| query.get(key));
        let sort_key = sort.strip_prefix('-').unwrap_or(sort);
        let only_if =
            |is_kept: bool, value: &str| if is_kept { value.into() } else { String::new() };
        let mut pairs = vec![("q", shortened(query.get("q")))];
        pairs.extend(filters.iter().map(|it| (it.name.as_str(), it.tidy(query.get(&it.name)))));
        pairs.extend([
            (
                "sort",
                only_if(
                    sort != self.sort && self.columns.iter().any(|it| it.key == sort_key),
                    sort,
                ),
            ),
            ("size", only_if(PAGE_SIZES[1..].contains(&size), size)),
            ("page", only_if(query.number("page").is_some_and(|page| page > 1), page)),
        ]);
        let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
        given.fold(Form::default(), |form, (name, value)| form.and(name, &value))
    }

    /// `query` is canonical. A filter that cannot be read matches nothing.
    pub(super) fn select(&self, filters: &[Filter], query: &Form) -> Selection {
        let mut conditions = vec!["1".to_owned()];
        let (mut values, mut form) = (Vec::new(), Form::default());
        for word in query.get("q").split_whitespace() {
            conditions.push(format!("{} {LIKE}", self.searched.0));
            values.push(like_pattern(word).into());
        }
        for filter in filters.iter().filter(|filter| query.has(&filter.name)) {
            let text = query.get(&filter.name);
            form = form
                .and(&filter.name, &if filter.is_date() { as_typed(text) } else { text.into() });
            conditions.push(filter.condition());
            values.push(filter.value(text).unwrap_or_else(|problem| {
                form.refuse(&filter.name, problem);
                Value::Null
            }));
        }
        Selection {
            from: format!("{} WHERE {}", self.source, conditions.join(" AND ")),
            values,
            form,
        }
    }

    /// The key to sort by, and whether it descends. `query` is canonical.
    pub(super) fn sorting<'a>(&self, query: &'a Form) -> (&'a str, bool) {
        let sort = if query.has("sort") { query.get("sort") } else { self.sort };
        sort.strip_prefix('-').map_or((sort, false), |key| (key, true))
    }
}

impl Filter {
    pub fn is_date(&self) -> bool {
        matches!(self.column.kind, Kind::Date | Kind::Time)
    }

    fn tidy(&self, text: &str) -> String {
        match self.column.kind {
            Kind::Date | Kind::Time => tidy_date(text),
            Kind::Money => Money::parse(text).map_or_else(|| shortened(text), |it| it.plain()),
            _ => shortened(text),
        }
    }

    fn condition(&self) -> String {
        let (key, comparison) = (self.column.key, self.comparison);
        if let Some((id_key, table)) = self.column.names {
            return format!("{id_key} IN (SELECT id FROM {table} WHERE name {LIKE})");
        }
        match self.column.kind {
            _ if self.column.is_text() => format!("{key} {LIKE}"),
            Kind::Date | Kind::Time => format!("substr({key}, 1, 10) {comparison} ?"),
            _ => format!("{key} {comparison} ?"),
        }
    }

    fn value(&self, text: &str) -> Result<Value, &'static str> {
        match self.column.kind {
            Kind::Id | Kind::Number => {
                let number = text.trim_start_matches('#').replace(',', "").parse();
                number.map(Value::Integer).or(Err("Enter a whole number."))
            }
            Kind::Money => {
                Money::parse(text).map(|it| it.0.into()).ok_or("Enter an amount like 24.99.")
            }
            Kind::Date | Kind::Time => Moment::parse_date(text)
                .map(|day| day.iso_date().into())
                .ok_or("Enter a date as MM/DD/YYYY."),
            _ if self.column.is_text() => Ok(like_pattern(text).into()),
            _ => Ok(text.to_owned().into()),
        }
    }
}

/// A date as addresses hold it. Other text stays as it is, to be refused.
pub fn tidy_date(text: &str) -> String {
    Moment::parse_date(text).map_or_else(|| shortened(text), |day| day.iso_date())
}

/// A date as fields hold it.
pub fn as_typed(text: &str) -> String {
    Moment::parse_date(text).map_or_else(|| text.into(), |day| day.format("%m/%d/%Y"))
}

fn shortened(text: &str) -> String {
    text.chars().take(200).collect::<String>().trim_end().to_owned()
}
