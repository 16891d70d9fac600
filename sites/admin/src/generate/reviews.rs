//! Reviews that customers do not see: those that wait for a decision, those refused, and spam.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql};

use super::vocabulary::WORDS;
use super::{old_products, other_customers};

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<()> {
    let (products, customers) = (old_products(db)?, other_customers(db)?);
    let mut id: i64 = db.value("SELECT max(id) FROM shop_reviews", [])?;
    let mut hold = |dice: &mut Dice, product: i64, stars: i64, status: &str| {
        id += 1;
        let age_days = dice.within(1..=if status == "Pending" { 21 } else { 700 });
        let written_at = Moment::TODAY.plus_days(-age_days).plus_seconds(dice.within(0..=43_200));
        // The words are those of a review of the same kind of product, so they fit it and the stars.
        db.run(
            "INSERT INTO shop_held_reviews
             SELECT ?1, ?2, c.id, first_name || ' ' || last_name, stars, title, body, ?3, praised, faulted, ?4
             FROM shop_customers c, shop_products p CROSS JOIN shop_reviews r ON r.product_id = p.id
             WHERE c.id = ?5 AND p.id <> ?2 AND category_id = (SELECT category_id FROM shop_products WHERE id = ?2)
             ORDER BY abs(stars - ?6), r.id * ?7 % 1009, r.id LIMIT 1",
            params![id, product, written_at, status, dice.pick(&customers), stars, dice.within(1..=1_008)],
        )
        .map(|_| id)
    };
    for product in dice.sample(&products, 8) {
        for stars in [dice.within(1..=2), dice.within(1..=3), dice.within(4..=5)] {
            hold(dice, *product, stars, "Pending")?;
        }
    }
    for (status, counts) in [("Pending", 4..=40), ("Rejected", 25..=110)] {
        for _ in 0..dice.within(counts) {
            let (product, stars) = (*dice.pick(&products), dice.within(1..=5));
            hold(dice, product, stars, status)?;
        }
    }
    for spammer in dice.sample(&WORDS.spammers, 4) {
        let (nickname, customer) =
            (format!("{spammer}{}", dice.within(10..=99)), dice.pick(&customers));
        for index in 0..dice.within(3..=6) {
            let (product, stars) = (*dice.pick(&products), dice.within(1..=3));
            let review =
                hold(dice, product, stars, if index % 2 == 0 { "Pending" } else { "Rejected" })?;
            let (title, body) = (dice.pick(&WORDS.spam_titles), dice.pick(&WORDS.spam_bodies));
            db.run(
                "UPDATE shop_held_reviews SET (customer_id, author, title, body, praised, faulted)
                 = (?, ?, ?, ?, NULL, NULL) WHERE id = ?",
                params![customer, nickname, dice.phrase(title), dice.phrase(body), review],
            )?;
        }
    }
    Ok(())
}
