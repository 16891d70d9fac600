//! Fills the shop's tables from a seed. Each part draws from its own stream.

mod customers;
mod orders;
mod products;
mod reviews;
mod vocabulary;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql, build_tables};

use vocabulary::VOCABULARY;

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    let dice = |part| Dice::new(seed, &format!("shop/{part}"));
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        db.execute_batch(include_str!("managed.sql"))?;
        content(db, &mut dice("content"))?;
        let products = products::generate(db, &mut dice("products"))?;
        let customers = customers::generate(db, &mut dice("customers"), &products)?;
        reviews::generate(db, &mut dice("reviews"), &products, &customers)?;
        orders::generate(db, &mut dice("orders"), &products, &customers)
    })
}

/// Some time in the waking hours of that day.
fn days_ago(dice: &mut Dice, days: i64) -> Moment {
    Moment::TODAY.plus_days(-days).plus_seconds(dice.within(-7_200..=46_800))
}

fn content(db: &Connection, dice: &mut Dice) -> Result<()> {
    for page in &VOCABULARY.content.pages {
        let sql = "INSERT INTO shop_pages (slug, title, body) VALUES (?, ?, ?)";
        db.run(sql, params![page.slug, page.title, dice.phrase(&page.body)])?;
    }
    let phone = dice.phrase("{800|833|844|855|866|877|888}-555-01{10..99}");
    db.run("INSERT INTO shop_settings VALUES ('support_phone', ?)", [phone])?;
    for (word, days_left, is_advertised) in
        [("{SPRING|BLOOM|FRESH|THAW}", 13, true), ("WELCOME", 288, false), ("WINTER", -46, false)]
    {
        let percent = *dice.pick(&[10, 12, 15, 20]);
        let code = format!("{}{percent}", dice.phrase(word));
        let minimum_cents = dice.within(3..=6) * 1_000;
        db.run(
            "INSERT INTO shop_coupons VALUES (NULL, ?, ?, ?, ?, ?)",
            params![
                code,
                percent,
                minimum_cents,
                Moment::TODAY.plus_days(days_left),
                is_advertised
            ],
        )?;
    }
    Ok(())
}

/// The name and hexadecimal code of each color that products come in.
pub fn colors() -> &'static [(String, String)] {
    &VOCABULARY.common.colors
}
