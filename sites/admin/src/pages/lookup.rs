//! Searching: across the back office, for a field's suggestions, and what customers searched for.

use askama::Template;
use rusqlite::{Connection, Result};
use tiltyard_kit::{Form, Reply, Sql, Suggestion, Visit, record, suggestions};

use super::{orders, page};
use crate::grid::{Ask, Bulk, Column, Grid, Kind, Table};

pub static SEARCH_TERMS: Grid = Grid {
    title: "Search terms",
    noun: "search term",
    source: "admin_searches",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("term", "Term", Kind::Text),
        Column::new("results", "Results", Kind::Number),
        Column::new("uses", "Uses", Kind::Number),
    ],
    searched: ("term", "Search terms"),
    sort: "id",
    actions: &[Bulk {
        key: "delete",
        label: "Delete",
        warning: "The selected terms and their counts will be lost.",
        ask: Ask::Nothing,
        apply: forget_term,
    }],
    can_add: false,
};

pub fn search(visit: &Visit) -> Reply {
    let text = sought(visit);
    let table = |label, columns, from: &str| {
        Table::query(visit.db, label, columns, &format!("{from} LIMIT 10"), [text])
    };
    let results = Results {
        query: Form::default().and("q", text),
        orders: table("Orders", orders::BRIEF, ORDERS)?,
        customers: table("Customers", CUSTOMER_COLUMNS, CUSTOMERS)?,
        products: table("Products", PRODUCT_COLUMNS, PRODUCTS)?,
    };
    page(visit, "Search results", &results)
}

pub fn records(visit: &Visit) -> Reply {
    let mut found = Vec::new();
    for (path, columns, from) in [
        ("customers", "name, email AS detail", CUSTOMERS),
        ("orders", "'Order ' || id AS name, customer || ', ' || status AS detail", ORDERS),
        ("products", "name, sku AS detail", PRODUCTS),
    ] {
        let hits: Vec<Hit> = visit
            .db
            .all(&format!("(SELECT id, {columns} FROM {from} LIMIT 4)"), [sought(visit)])?;
        let offer = |hit: Hit| {
            Suggestion::new(hit.name).detail(hit.detail).url(format!("/{path}/{}", hit.id))
        };
        found.extend(hits.into_iter().map(offer));
    }
    suggestions(found)
}

pub fn brands(visit: &Visit) -> Reply {
    values_of(visit, "brand")
}

pub fn products(visit: &Visit) -> Reply {
    values_of(visit, "name")
}

const ORDERS: &str = "admin_orders WHERE ?1 <> '' AND (instr(id, ?1) = 1 OR customer_id IN
    (SELECT id FROM shop_customers WHERE instr(lower(first_name || ' ' || last_name), lower(?1)))) ORDER BY id DESC";
const CUSTOMERS: &str = "admin_customers
    WHERE ?1 <> '' AND instr(lower(concat_ws(' ', name, email, phone)), lower(?1)) ORDER BY name";
const PRODUCTS: &str =
    "admin_products WHERE ?1 <> '' AND instr(lower(name || ' ' || sku), lower(?1)) ORDER BY name";

const CUSTOMER_COLUMNS: &[Column] = &[
    Column::new("name", "Name", Kind::Text).to("/customers/", "id"),
    Column::new("email", "Email", Kind::Code),
    Column::new("phone", "Phone", Kind::Code),
];
const PRODUCT_COLUMNS: &[Column] = &[
    Column::new("name", "Name", Kind::Text).to("/products/", "id"),
    Column::new("sku", "SKU", Kind::Code),
    Column::new("price", "Price", Kind::Money),
    Column::new("stock", "Stock", Kind::Number),
];

#[derive(Template)]
#[template(path = "search.html")]
struct Results {
    query: Form,
    orders: Table,
    customers: Table,
    products: Table,
}

record! {
    struct Hit {
        id: i64,
        name: String,
        detail: String,
    }
}

fn sought<'a>(visit: &'a Visit) -> &'a str {
    visit.request.query.get("q").trim_start_matches('#')
}

/// Suggests values of a column of products.
fn values_of(visit: &Visit, column: &str) -> Reply {
    let from = format!(
        "(SELECT DISTINCT 0 AS id, {column} AS name, '' AS detail FROM shop_products
          WHERE instr(lower({column}), lower(?)) ORDER BY 2 LIMIT 8)"
    );
    let hits: Vec<Hit> = visit.db.all(&from, [sought(visit)])?;
    suggestions(hits.into_iter().map(|hit| Suggestion::new(hit.name)))
}

fn forget_term(db: &Connection, id: i64, _: &str) -> Result<bool> {
    db.run(
        "DELETE FROM _shop_searches WHERE term = (SELECT term FROM admin_searches WHERE id = ?)",
        [id],
    )?;
    db.run("DELETE FROM admin_search_terms WHERE id = ?", [id]).map(|_| true)
}
