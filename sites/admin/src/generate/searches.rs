//! What customers have searched for.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql, record};

use super::vocabulary::WORDS;
use crate::sql::column;

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<()> {
    let mut branded = terms(db, "brand", "brand || ' ' || c.name", "")?;
    branded.extend(terms(
        db,
        "brand",
        "substr(p.name, 1, length(brand) + instr(substr(p.name, length(brand) + 2), ' '))",
        "",
    )?);
    let colored = terms(
        db,
        "''",
        "value || ' ' || c.name",
        "JOIN shop_options ON product_id = p.id AND color NOT NULL",
    )?;
    let mut plain = terms(db, "brand", "brand", "")?;
    plain.extend(terms(db, "''", "c.name", "")?);
    let missed = |term: &String| Term { brand: String::new(), term: term.clone(), results: 0 };
    plain.extend(WORDS.misses.iter().map(missed));

    // One brand is in more of the twenty leading terms than any other.
    let brands: Vec<String> =
        column(db, "SELECT DISTINCT brand FROM shop_products ORDER BY 1", [])?;
    let mut leading = Vec::new();
    for (brand, count) in dice.sample(&brands, 8).into_iter().zip([4, 3, 2, 2, 1, 1, 1, 1]) {
        let own: Vec<_> = branded.iter().filter(|term| term.brand == *brand).collect();
        leading.extend(dice.sample(&own, count).into_iter().copied());
    }
    leading.extend(dice.sample(&colored, 20 - leading.len()));
    let others =
        [dice.sample(&branded, 110), dice.sample(&colored, 50), dice.sample(&plain, 140)].concat();
    let mut ranked = dice.sample(&leading, leading.len());
    ranked.extend(dice.sample(&others, others.len()));
    let mut seen = BTreeSet::new();
    ranked.retain(|it| seen.insert(&it.term));

    let mut uses = 1;
    let mut counted = Vec::new();
    for (rank, term) in ranked.into_iter().enumerate().rev() {
        uses += dice.within(if rank < 30 { 3..=20 + 240 / (rank as i64 + 1) } else { 0..=1 });
        counted.push((term, uses));
    }
    for (term, uses) in dice.sample(&counted, counted.len()) {
        let sql = "INSERT INTO admin_search_terms VALUES (NULL, ?, ?, ?)";
        db.run(sql, params![term.term, term.results, uses])?;
    }
    Ok(())
}

record! {
    struct Term {
        /// Empty if it names none.
        brand: String,
        term: String,
        results: i64,
    }
}

/// Each value of the expression `term`, with how many products have it.
fn terms(db: &Connection, brand: &str, term: &str, join: &str) -> Result<Vec<Term>> {
    let from = format!(
        "(SELECT min({brand}) AS brand, lower({term}) AS term, count(*) AS results
          FROM shop_products p JOIN shop_categories c ON c.id = category_id {join} GROUP BY 2) ORDER BY term"
    );
    db.all(&from, [])
}
