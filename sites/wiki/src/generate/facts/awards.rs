//! Prizes for films, books and discoveries. A prize has at most one winner a year in each category.

use std::collections::BTreeSet;

use rusqlite::{Result, params};
use tiltyard_kit::{Sql, record};

use super::{Facts, LAST_YEAR};

record! {
    struct Work { id: i64, year: i64, maker_id: i64 }
}

pub fn present(facts: &mut Facts) -> Result<()> {
    for name in
        ["{Golden|Silver|Crystal|Copper} <bird> Award", "<surname> {Critics|Guild|Academy} Award"]
    {
        film_award(facts, name)?;
    }
    let books = facts
        .db
        .all::<Work>("(SELECT id, year, author_id AS maker_id FROM wiki_books ORDER BY id)", [])?;
    for name in ["<surname> Prize for Fiction", "<bird> Book Prize"] {
        book_prize(facts, name, &books)?;
    }
    let from = "(SELECT id, year, scientist_id AS maker_id FROM wiki_discoveries ORDER BY id)";
    let discoveries = facts.db.all::<Work>(from, [])?;
    for name in ["<surname> Medal", "<surname> Science Prize", "<surname> Research Award"] {
        science_prize(facts, name, &discoveries)?;
    }
    Ok(())
}

fn establish(facts: &mut Facts, name: &str, field: &str) -> Result<i64> {
    let name = facts.fresh_name(name);
    let id = facts.subjects.add("Award", &name, "award");
    let venues = facts.sites_of(&["theater", "museum", "library"], LAST_YEAR);
    let (since, venue) = (facts.dice.within(1922..=1933), *facts.dice.pick(&venues));
    let row = params![id, field, since, venue, facts.word("trophy")];
    facts.db.run("INSERT INTO wiki_awards VALUES (?, ?, ?, ?, ?)", row)?;
    Ok(id)
}

fn film_award(facts: &mut Facts, name: &str) -> Result<()> {
    let award = establish(facts, name, "film")?;
    let films = facts.ids("SELECT id FROM wiki_films ORDER BY id")?;
    let categories = [
        ("Best Film", "director_id"),
        ("Best Director", "director_id"),
        ("Best Score", "composer_id"),
        (
            "Best Lead Performance",
            "(SELECT actor_id FROM wiki_roles WHERE film_id = id AND billing = 1)",
        ),
    ];
    let mut decided = BTreeSet::new();
    for film in facts.dice.sample(&films, films.len() * 2 / 5) {
        let count = facts.dice.weighted(&[(1, 5), (2, 3), (3, 1)]);
        for (category, nominee) in facts.dice.sample(&categories, count) {
            let from =
                format!("(SELECT id, year, {nominee} AS maker_id FROM wiki_films WHERE id = ?)");
            for work in facts.db.all::<Work>(&from, [film])? {
                let won = facts.dice.chance(45) && decided.insert((work.year, category));
                honour(facts, award, work.year, Some(category), &work, won)?;
            }
        }
    }
    Ok(())
}

fn book_prize(facts: &mut Facts, name: &str, books: &[Work]) -> Result<()> {
    let award = establish(facts, name, "literature")?;
    let mut decided = BTreeSet::new();
    for book in facts.dice.sample(books, books.len() / 3) {
        let won = facts.dice.chance(65) && decided.insert(book.year);
        honour(facts, award, book.year, None, book, won)?;
    }
    Ok(())
}

fn science_prize(facts: &mut Facts, name: &str, discoveries: &[Work]) -> Result<()> {
    let award = establish(facts, name, "science")?;
    let mut decided = BTreeSet::new();
    for discovery in facts.dice.sample(discoveries, 30) {
        let year = discovery.year + facts.dice.within(3..=24);
        if year <= LAST_YEAR && decided.insert(year) {
            honour(facts, award, year, None, discovery, true)?;
        }
    }
    Ok(())
}

fn honour(
    facts: &Facts,
    award: i64,
    year: i64,
    category: Option<&str>,
    work: &Work,
    won: bool,
) -> Result<usize> {
    let row = params![award, year, category, work.id, work.maker_id, won];
    facts.db.run("INSERT INTO wiki_honours VALUES (?, ?, ?, ?, ?, ?)", row)
}
