//! Storms, strikes, treaties and other history, each at a place on the map.

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::Facts;
use super::vocabulary::VOCABULARY;

const OF_EACH_KIND: usize = 5;

pub fn record(facts: &mut Facts) -> Result<()> {
    for (noun, kind) in &VOCABULARY.events {
        for _ in 0..OF_EACH_KIND {
            let year = facts.dice.within(kind.years[0]..=kind.years[1]);
            let sites = facts.sites_of(&kind.sites, year - 1);
            let [site] = facts.dice.sample(&sites, 1)[..] else { continue };
            let name = facts.fresh_name(&kind.name.replace("YEAR", &year.to_string()));
            let id = facts.subjects.add("Event", &name, noun);
            let (happened, story) = (facts.date_in(year), facts.story(&kind.story, 4));
            let amount = facts.dice.within(kind.amounts[0]..=kind.amounts[1]);
            let writers = facts.at_work("novelist", year + 5);
            let chronicler = facts.dice.sample(&writers, 1).pop().map(|life| life.id);
            facts.db.run(
                "INSERT INTO wiki_events VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![id, noun, happened, site, kind.measure, amount, story, chronicler],
            )?;
        }
    }
    Ok(())
}
