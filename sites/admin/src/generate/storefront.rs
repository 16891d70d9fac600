//! Price rules, themes and further content pages.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql};

use super::vocabulary::{Rule, Theme, WORDS};

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<()> {
    for rule in &WORDS.rules {
        let Rule { name, description, is_active, groups, starts_on, ends_on, .. } = rule;
        let [percent, off, least] =
            [&rule.percent, &rule.dollars_off, &rule.least_dollars].map(|it| dice.phrase(it));
        db.run(
            "INSERT INTO shop_price_rules
             VALUES (NULL, ?, ?, ?, ?, ?, ? * 100, ? * 100, nullif(?, ''), nullif(?, ''))",
            params![name, description, is_active, groups, percent, off, least, starts_on, ends_on],
        )?;
    }
    for theme in dice.sample(&WORDS.themes, WORDS.themes.len()) {
        let Theme { name, designer, brand, wash, link, warm, is_serif } = theme;
        let (version, is_active) =
            (dice.phrase("{1..4}.{0..9}.{0..6}"), *name == WORDS.themes[0].name);
        db.run(
            "INSERT INTO shop_themes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![name, designer, version, brand, wash, link, warm, is_serif, is_active],
        )?;
    }
    for page in &WORDS.pages {
        let sql = "INSERT INTO shop_pages VALUES (NULL, ?, ?, ?)";
        db.run(sql, params![page.slug, page.title, dice.phrase(&page.body)])?;
    }
    Ok(())
}
