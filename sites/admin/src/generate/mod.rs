//! Adds a back office's records to the shop's. No row of the shop is changed or removed, and nothing
//! is added that alters what the usual customer can buy or what she pays.

mod catalog;
mod orders;
mod paperwork;
mod reviews;
mod searches;
mod storefront;
mod vocabulary;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Person, Sql, build_tables, hash_password};

use crate::USUAL_LOGIN;
use crate::sql::column;

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    let dice = |part| Dice::new(seed, &format!("admin/{part}"));
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        let staff = staff(db, &mut dice("staff"))?;
        orders::generate(db, &mut dice("orders"))?;
        paperwork::generate(db, &mut dice("paperwork"), &staff)?;
        reviews::generate(db, &mut dice("reviews"))?;
        catalog::variants(db, &mut dice("variants"))?;
        catalog::views(db, &mut dice("views"))?;
        catalog::suppliers(db, &mut dice("suppliers"))?;
        searches::generate(db, &mut dice("searches"))?;
        storefront::generate(db, &mut dice("storefront"))
    })
}

const PASSWORD: &str = "ledger-and-lamp";

/// Returns the names of the usual user's colleagues.
fn staff(db: &Connection, dice: &mut Dice) -> Result<Vec<String>> {
    let add = |id, login: &str, person: &Person| {
        let sql = "INSERT INTO admin_users VALUES (?, ?, ?, ?)";
        db.run(sql, params![id, login, person.name(), hash_password(id, PASSWORD)])
    };
    add(1, USUAL_LOGIN, &Person::NORA)?;
    let colleagues = Person::crowd(dice, 4);
    for (id, person) in (2..).zip(&colleagues) {
        add(id, &person.name().to_lowercase().replace(' ', "."), person)?;
    }
    Ok(colleagues.iter().map(Person::name).collect())
}

/// All but the usual customer.
fn other_customers(db: &Connection) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM shop_customers WHERE id <> ? ORDER BY id";
    column(db, sql, [tiltyard_shop::USUAL_CUSTOMER_ID])
}

/// Those that were on sale before the oldest order.
fn old_products(db: &Connection) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM shop_products WHERE added_at < date(?, '-731 days') ORDER BY id";
    column(db, sql, [Moment::TODAY])
}
