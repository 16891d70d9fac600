//! Novelists and their books.

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::vocabulary::VOCABULARY;
use super::{Facts, spread};

const NOVELISTS: i64 = 30;

pub fn publish(facts: &mut Facts) -> Result<()> {
    let publishers = facts.ids("SELECT id FROM wiki_companies WHERE industry = 'publishing'")?;
    let genres = VOCABULARY.topics_of("Genres");
    for index in 0..NOVELISTS {
        let born = spread(1908..=1978, index, NOVELISTS);
        let years = facts.career(born, 3..=6, 2..=6);
        let author = facts.person("novelist", born, years[years.len() - 1])?;
        let usual = (*facts.dice.pick(&publishers), facts.dice.pick(&genres));
        for year in years {
            let other = (*facts.dice.pick(&publishers), facts.dice.pick(&genres));
            let (publisher, genre) = if facts.dice.chance(60) { usual } else { other };
            let name = facts.fresh_name("<title>");
            let id = facts.subjects.add("Book", &name, "novel");
            let hero = facts.fill("{<woman>|<man>} <surname>");
            let (plot, setting) = (facts.plot(genre, &hero), facts.town());
            let pages = facts.dice.within(164..=688);
            facts.db.run(
                "INSERT INTO wiki_books VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![id, author.id, year, genre, pages, publisher, setting, hero, plot],
            )?;
        }
    }
    Ok(())
}
