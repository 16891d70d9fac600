//! Companies, their founders and their owners.

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::vocabulary::VOCABULARY;
use super::{Facts, LAST_YEAR};

pub fn found(facts: &mut Facts) -> Result<()> {
    let mut companies = Vec::new();
    for (industry, words) in &VOCABULARY.industries {
        for _ in 0..words.count {
            let founded = facts.dice.within(words.years[0]..=words.years[1]);
            let born = founded - facts.dice.within(26..=48);
            let founder = facts.person("entrepreneur", born, founded + 12)?;
            let surname = facts.subjects.name(founder.id).rsplit(' ').next().unwrap_or_default();
            let name = facts.fresh_name(&words.name.replace("FOUNDER", surname));
            let id = facts.subjects.add("Company", &name, "company");
            let (products, town) = (facts.fill(&words.products), facts.town());
            let employees = facts.dice.within(60..=900) * facts.dice.within(1..=6);
            let revenue = employees * facts.dice.within(90..=320) / 1_000;
            facts.db.run(
                "INSERT INTO wiki_companies VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
                params![id, industry, products, founded, founder.id, town, employees, revenue],
            )?;
            companies.push((id, founded));
        }
    }
    let involved = facts.dice.sample(&companies, 20);
    let (parents, bought) = involved.split_at(6);
    for (id, founded) in bought {
        let (parent, parent_founded) = facts.dice.pick(parents);
        let year = facts.dice.within((founded.max(parent_founded) + 4).max(1960)..=LAST_YEAR);
        let sql = "UPDATE wiki_companies SET parent_id = ?, acquired = ? WHERE id = ?";
        facts.db.run(sql, [*parent, year, *id])?;
    }
    Ok(())
}
