//! The lists of products and of their suppliers.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::Sql;
use tiltyard_shop::catalog::Product;

use crate::grid::{Ask, Bulk, Column, Grid, Kind};
use crate::inventory::{least_price, sell_out, set_enabled};

pub const STATUSES: [&str; 2] = ["Enabled", "Disabled"];

/// Those that hold products.
pub const CATEGORIES: &str = "SELECT name FROM shop_categories WHERE depth = 3 ORDER BY name";

pub static PRODUCTS: Grid = Grid {
    title: "Products",
    noun: "product",
    source: "admin_products",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("picture", "Image", Kind::Picture),
        Column::new("name", "Name", Kind::Text).to("/products/", "id"),
        Column::new("sku", "SKU", Kind::Code),
        BRAND,
        Column::new("category", "Category", Kind::Lookup(CATEGORIES)),
        Column::new("price", "Price", Kind::Money),
        Column::new("sale", "Sale price", Kind::Money),
        Column::new("stock", "Stock", Kind::Number),
        Column::new("status", "Status", Kind::Status(&STATUSES)),
    ],
    searched: ("name || ' ' || sku", "Search by name or SKU"),
    sort: "id",
    actions: &[
        Bulk {
            key: "enable",
            label: "Enable",
            warning: "The selected products will appear in the store.",
            ask: Ask::Nothing,
            apply: |db, id, _| set_enabled(db, id, true),
        },
        Bulk {
            key: "disable",
            label: "Disable",
            warning: "Customers will not be able to find or buy the selected products.",
            ask: Ask::Nothing,
            apply: |db, id, _| set_enabled(db, id, false),
        },
        Bulk {
            key: "sale",
            label: "Put on sale",
            warning: "The sale price is worked out from the regular price, and replaces any other.",
            ask: Ask::Percent("Percent off"),
            apply: put_on_sale,
        },
        Bulk {
            key: "end_sale",
            label: "End sale",
            warning: "The selected products go back to their regular prices.",
            ask: Ask::Nothing,
            apply: |db, id, _| {
                let sql = "UPDATE shop_products SET price_cents = was_cents, was_cents = NULL
                    WHERE id = ? AND was_cents NOT NULL";
                Ok(db.run(sql, [id])? > 0)
            },
        },
        Bulk {
            key: "sell_out",
            label: "Mark out of stock",
            warning: "The stock of the selected products, and of all their variants, is set to 0.",
            ask: Ask::Nothing,
            apply: |db, id, _| sell_out(db, &Product::by_id(db, id)?),
        },
    ],
    can_add: true,
};

pub static SUPPLIERS: Grid = Grid {
    title: "Suppliers",
    noun: "supplier",
    source: "admin_suppliers",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("name", "Supplier", Kind::Text),
        BRAND,
        Column::new("contact", "Contact", Kind::Text),
        Column::new("phone", "Phone", Kind::Code),
        Column::new("street", "Street", Kind::Text),
        Column::new("town", "Town", Kind::Text),
        Column::new("postcode", "Postcode", Kind::Code),
    ],
    searched: (
        "concat_ws(' ', name, brand, contact, town)",
        "Search by name, brand, contact or town",
    ),
    sort: "name",
    actions: &[],
    can_add: false,
};

const BRAND: Column = Column::new("brand", "Brand", Kind::Suggested("/suggest/brands"));

fn put_on_sale(db: &Connection, id: i64, percent: &str) -> Result<bool> {
    let product = Product::by_id(db, id)?;
    let regular = product.was_cents.unwrap_or(product.price_cents);
    let sale = regular.percent(100 - percent.parse().unwrap_or(0));
    let sql = "UPDATE shop_products SET price_cents = ?, was_cents = ? WHERE id = ?";
    Ok((least_price(db, id)?..regular).contains(&sale)
        && db.run(sql, params![sale, regular, id])? > 0)
}
