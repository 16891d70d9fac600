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
    let selection = grid.select(&filters, &query);
    let size = if query.has("size") { query.get("size") } else { PAGE_SIZES[0] };
    let (sort_key, descends) = grid.sorting(&query);
    let by_text = grid.columns.iter().any(|it| it.key == sort_key && it.is_text());
    let collation = if by_text { "COLLATE NOCASE" } else { "" };
    let direction = if descends { "DESC" } else { "" };
    let order = format!("ORDER BY {sort_key} {collation} {direction}, id {direction}");
    let pager_of = |total| Pager::new(path, &query, size.parse().unwrap_or(1), total);
    let (pager, ids) = page_of_ids(db, &selection, sort_key, &order, pager_of)?;
    // The other columns are worked out only for the rows that are shown.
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
    let form = selection.form;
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

fn page_of_ids(
    db: &Connection,
    Selection { from, values, .. }: &Selection,
    sort_key: &str,
    order: &str,
    pager_of: impl Fn(i64) -> Pager,
) -> rusqlite::Result<(Pager, Vec<String>)> {
    let (pager, sql, values) = if values.is_empty() {
        let pager = pager_of(db.value(&format!("SELECT count(*) FROM {from}"), [])?);
        let sql = format!("SELECT id, {sort_key} FROM {from} {order} {}", pager.limit());
        (pager, sql, None)
    } else {
        // A filter reads every record, so one pass both counts and sorts.
        let sql = format!("SELECT json_group_array(id {order}), count(*) FROM {from}");
        let (all, total): (String, i64) =
            db.query_row(&sql, params_from_iter(values), |row| row.try_into())?;
        let pager = pager_of(total);
        let sql = format!("SELECT value FROM json_each(?) {}", pager.limit());
        (pager, sql, Some(all))
    };
    let ids: Vec<i64> = column(db, &sql, params_from_iter(values))?;
    Ok((pager, ids.iter().map(i64::to_string).collect()))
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
