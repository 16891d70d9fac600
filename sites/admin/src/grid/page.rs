//! A grid's page.

use askama::Template;
use rusqlite::{Connection, params_from_iter};
use tiltyard_kit::{Field, Form, Pager, Reply, Sql, Visit, redirect, thousands};

use super::filter::{Filter, PAGE_SIZES, Selection};
use super::{Ask, Grid, Kind, Table};
use crate::pages::page;
use crate::sql::column;

pub fn show(grid: &'static Grid, visit: &Visit) -> Reply {
    let (db, path, filters) = (visit.db, &visit.request.path, grid.filters());
    let query = grid.canonical(&filters, &visit.request.query);
    if query != visit.request.query {
        return redirect(&query.url(path));
    }
    let Selection { from, values, form } = grid.select(&filters, &query);
    let total = db.value(&format!("SELECT count(*) FROM {from}"), params_from_iter(&values))?;
    let size = if query.has("size") { query.get("size") } else { PAGE_SIZES[0] };
    let pager = Pager::new(path, &query, size.parse().unwrap_or(1), total);

    let (sort_key, descends) = grid.sorting(&query);
    let by_text = grid.columns.iter().any(|it| it.key == sort_key && it.is_text());
    let collation = if by_text { "COLLATE NOCASE" } else { "" };
    let direction = if descends { "DESC" } else { "" };
    let order = format!("ORDER BY {sort_key} {collation} {direction}, id {direction}");
    // The other columns are worked out only for the rows that are shown.
    let ids = format!("SELECT id, {sort_key} FROM {from} {order} {}", pager.limit());
    let ids: Vec<i64> = column(db, &ids, params_from_iter(&values))?;
    let ids: Vec<_> = ids.iter().map(i64::to_string).collect();
    let rows = format!("{} WHERE id IN ({}) {order}", grid.source, ids.join(", "));
    let mut table = Table::query(db, grid.title, grid.columns, &rows, [])?;

    let place = Place { grid, path, filters: &filters, query: &query };
    table.is_selectable = !grid.actions.is_empty();
    table.sorts = Vec::from_iter(grid.columns.iter().map(|column| {
        match (column.key == sort_key, descends) {
            (true, false) => (place.with("sort", &format!("-{}", column.key)), "ascending"),
            (true, true) => (place.with("sort", column.key), "descending"),
            (false, _) => (place.with("sort", column.key), ""),
        }
    }));
    let choices = filters.iter().map(|it| choices(db, it.column.kind)).collect::<Result<_, _>>()?;
    page(visit, grid.title, &GridPage { grid, place, form, choices, size, pager, table })
}

#[derive(Template)]
#[template(path = "grid.html")]
struct GridPage<'a> {
    grid: &'static Grid,
    place: Place<'a>,
    form: Form,
    /// For each filter.
    choices: Vec<Vec<String>>,
    size: &'a str,
    pager: Pager,
    table: Table,
}

/// A grid's address.
struct Place<'a> {
    grid: &'static Grid,
    path: &'a str,
    filters: &'a [Filter],
    query: &'a Form,
}

impl GridPage<'_> {
    fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        self.place.filters.iter().zip(&self.choices).map(|(filter, choices)| {
            let field = self.form.field(&filter.name, &filter.label).optional();
            let choices = choices.iter().map(|choice| (choice.as_str(), choice.as_str()));
            match filter.column.kind {
                Kind::Choice(_) | Kind::Status(_) => field.choices(choices),
                Kind::Lookup(_) => field.choices(choices).filtered(),
                Kind::Suggested(url) => field.suggest(url),
                _ if filter.is_date() => field.us_date(),
                _ => field,
            }
        })
    }

    /// What narrows the list, each with the address that drops it.
    fn chips(&self) -> Vec<(String, String)> {
        let search = ("q", "Search", self.place.query.get("q"));
        let filters =
            self.place.filters.iter().map(|it| (&*it.name, &*it.label, self.form.get(&it.name)));
        let given =
            std::iter::once(search).chain(filters).filter(|(_, _, value)| !value.is_empty());
        given
            .map(|(name, label, value)| (format!("{label}: {value}"), self.place.with(name, "")))
            .collect()
    }
}

impl Place<'_> {
    /// The first page, with `key` set to `value`.
    fn with(&self, key: &str, value: &str) -> String {
        let query = self.query.clone().without("page").without(key).and(key, value);
        self.grid.canonical(self.filters, &query).url(self.path)
    }

    /// What a form must carry along: all but `page` and `key`.
    fn kept(&self, key: &str) -> Vec<(&str, &str)> {
        self.query.pairs().filter(|(name, _)| *name != "page" && *name != key).collect()
    }
}

fn choices(db: &Connection, kind: Kind) -> rusqlite::Result<Vec<String>> {
    match kind {
        Kind::Choice(names) | Kind::Status(names) => {
            Ok(names.iter().map(|&it| it.into()).collect())
        }
        Kind::Lookup(sql) => column(db, sql, []),
        _ => Ok(Vec::new()),
    }
}
