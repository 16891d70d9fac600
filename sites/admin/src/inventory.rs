//! Changes to a product's variants, stock and search words.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Money, Sql};
use tiltyard_shop::catalog::{COLOR, Choice, OptionGroup, Product, keywords};
use tiltyard_shop::stock::{self, Stocked};

pub const MOST_STOCK: i64 = 99_999;

/// Each way to take one choice from every group.
pub fn combinations(groups: &[OptionGroup]) -> Vec<Vec<&Choice>> {
    groups.iter().fold(vec![Vec::new()], |starts, group| {
        let longer = starts.iter().flat_map(|start| {
            group.choices.iter().map(|choice| [start.as_slice(), &[choice]].concat())
        });
        longer.collect()
    })
}

/// Whether it is new. The product's own stock is left to the caller.
pub fn add_variant(
    db: &Connection,
    product: &Product,
    choices: Vec<&Choice>,
    stock: i64,
) -> Result<bool> {
    let variant = product.variant(choices);
    let sql = "INSERT OR IGNORE INTO shop_variants VALUES (NULL, ?, ?, ?, ?)";
    Ok(db.run(sql, params![product.id, variant.options, variant.extra, stock])? > 0)
}

/// Does nothing if the product has that value.
pub fn add_option(db: &Connection, product_id: i64, choice: &Choice) -> Result<()> {
    let sql = "INSERT INTO shop_options SELECT NULL, ?1, ?2, ?3, ?4, ?5
        WHERE NOT EXISTS (SELECT 1 FROM shop_options WHERE product_id = ?1 AND name = ?2 AND value = ?3)";
    let Choice { name, value, extra_cents, color } = choice;
    db.run(sql, params![product_id, name, value, extra_cents, color]).map(drop)
}

/// Every color that a product can be given.
pub fn palette() -> impl Iterator<Item = Choice> {
    tiltyard_shop::colors()
        .iter()
        .map(|(name, code)| Choice { color: Some(code.clone()), ..plain_choice(COLOR, name) })
}

pub fn plain_choice(name: &str, value: &str) -> Choice {
    Choice { name: name.into(), value: value.into(), extra_cents: Money(0), color: None }
}

/// A count by staff. `options` is empty unless the variant has stock of its own.
pub fn change_stock(db: &Connection, product_id: i64, options: &str, change: i64) -> Result<()> {
    stock::adjust(db, product_id, options, change)?;
    db.run(
        "INSERT INTO admin_stock_changes VALUES (NULL, ?, ?, ?)
         ON CONFLICT DO UPDATE SET change = change + excluded.change",
        params![product_id, options, change],
    )?;
    db.run("DELETE FROM admin_stock_changes WHERE change = 0", []).map(drop)
}

/// Whether there was any stock.
pub fn sell_out(db: &Connection, product: &Product) -> Result<bool> {
    let variants = Stocked::of(db, product.id)?;
    if variants.is_empty() {
        change_stock(db, product.id, "", -product.stock)?;
    }
    for variant in variants {
        change_stock(db, product.id, &variant.options, -variant.stock)?;
    }
    Ok(product.stock > 0)
}

/// Whether that was a change.
pub fn set_enabled(db: &Connection, product_id: i64, is_enabled: bool) -> Result<bool> {
    let sql = match is_enabled {
        true => "DELETE FROM shop_disabled_products WHERE product_id = ?",
        false => "INSERT OR IGNORE INTO shop_disabled_products VALUES (?)",
    };
    Ok(db.run(sql, [product_id])? > 0)
}

/// The lowest price at which the product and each of its variants still cost something.
pub fn least_price(db: &Connection, product_id: i64) -> Result<Money> {
    let sql =
        "SELECT max(1, 1 - coalesce(min(extra_cents), 0)) FROM shop_variants WHERE product_id = ?";
    db.value(sql, [product_id])
}

/// Lets the storefront's search find the product as it now is.
pub fn reindex(db: &Connection, product_id: i64) -> Result<()> {
    let sql = "SELECT name || ' ' || category || ' ' || sku FROM admin_products WHERE id = ?";
    let text: String = db.value(sql, [product_id])?;
    let colors: Vec<Choice> =
        db.all("shop_options WHERE product_id = ? AND color NOT NULL ORDER BY id", [product_id])?;
    let words = keywords(&text, colors.iter().map(|color| color.value.as_str()));
    db.run("UPDATE shop_products SET keywords = ? WHERE id = ?", params![words, product_id])
        .map(drop)
}
