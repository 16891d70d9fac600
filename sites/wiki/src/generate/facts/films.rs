//! Directors, their careers and their films, with the casts and where the scenes were shot.

use rusqlite::{Result, params};
use tiltyard_kit::{Sql, record};

use super::people::Life;
use super::vocabulary::VOCABULARY;
use super::{Facts, spread};

const DIRECTORS: i64 = 20;
const ACTORS: i64 = 84;
const COMPOSERS: i64 = 12;

record! {
    struct Book { id: i64, year: i64, genre: String, hero: String, plot: String }
}

/// What films are made from.
struct Industry {
    actors: Vec<Life>,
    composers: Vec<Life>,
    studios: Vec<i64>,
    genres: Vec<String>,
    unfilmed_books: Vec<Book>,
    locations: Vec<i64>,
}

pub fn release(facts: &mut Facts) -> Result<()> {
    let mut troupe = |occupation, count| -> Result<Vec<Life>> {
        let births = (0..count).map(|index| spread(1908..=1998, index, count));
        births.map(|born| facts.person(occupation, born, 0)).collect()
    };
    let mut industry = Industry {
        actors: troupe("actor", ACTORS)?,
        composers: troupe("composer", COMPOSERS)?,
        studios: facts.ids("SELECT id FROM wiki_companies WHERE industry = 'filmmaking'")?,
        genres: VOCABULARY.topics_of("Genres"),
        unfilmed_books: facts.db.all("wiki_books ORDER BY id", [])?,
        locations: Vec::new(),
    };
    for index in 0..DIRECTORS {
        let born = spread(1926..=1965, index, DIRECTORS);
        let years = facts.career(born, 8..=12, 2..=4);
        let director = facts.person("director", born, years[years.len() - 1])?;
        periods(facts, director.id, &years)?;
        industry.locations = facts.sites_of(VOCABULARY.list("location"), years[0] - 2);
        for year in years {
            film(facts, &mut industry, director.id, year)?;
        }
    }
    Ok(())
}

fn periods(facts: &mut Facts, director: i64, years: &[i64]) -> Result<()> {
    let stages: &[&str] = if years.len() > 9 {
        &["debut", "rise", "peak", "late"]
    } else {
        &["debut", "peak", "late"]
    };
    for (index, stage) in stages.iter().enumerate() {
        let own =
            &years[index * years.len() / stages.len()..(index + 1) * years.len() / stages.len()];
        let heading = facts.word(&format!("{stage} period"));
        let row = params![director, own[0], own[own.len() - 1], heading];
        facts.db.run("INSERT INTO wiki_periods VALUES (?, ?, ?, ?)", row)?;
    }
    Ok(())
}

fn film(facts: &mut Facts, industry: &mut Industry, director: i64, year: i64) -> Result<()> {
    let index = facts.dice.below(industry.unfilmed_books.len());
    let is_adapted = industry.unfilmed_books[index].year < year - 1 && facts.dice.chance(30);
    let book = is_adapted.then(|| industry.unfilmed_books.remove(index));
    let name = match &book {
        Some(book) if facts.dice.chance(60) => facts.subjects.name(book.id).to_owned(),
        _ => facts.fresh_name("<title>"),
    };
    let id = facts.subjects.add("Film", &name, "film");

    let book_id = book.as_ref().map(|book| book.id);
    let (genre, hero, plot) = book.map(|it| (it.genre, it.hero, it.plot)).unwrap_or_else(|| {
        let genre = facts.dice.pick(&industry.genres).clone();
        let hero = facts.fill("{<woman>|<man>} <surname>");
        let plot = facts.plot(&genre, &hero);
        (genre, hero, plot)
    });
    let composers: Vec<_> = industry.composers.iter().filter(|life| life.works_in(year)).collect();
    let released = facts.date_in(year);
    let dice = &mut facts.dice;
    let budget = dice.within(4..=30) * (year - 1940) * 10;
    let gross = budget * dice.within(30..=480) / 100 + dice.within(0..=99);
    let (minutes, studio) = (dice.within(82..=171), dice.pick(&industry.studios));
    let composer = dice.pick(&composers).id;
    facts.db.run(
        "INSERT INTO wiki_films VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id, director, year, released, genre, minutes, budget, gross, studio, composer, book_id,
            plot
        ],
    )?;
    cast(facts, industry, id, year, &hero)?;

    let count = facts.dice.within(2..=3) as usize;
    let scenes = facts.dice.sample(VOCABULARY.list("scene"), count);
    for (scene, site) in scenes.into_iter().zip(facts.dice.sample(&industry.locations, count)) {
        facts.db.run("INSERT INTO wiki_shoots VALUES (?, ?, ?)", params![id, scene, site])?;
    }
    Ok(())
}

fn cast(facts: &mut Facts, industry: &Industry, film: i64, year: i64, hero: &str) -> Result<()> {
    let at_work: Vec<_> = industry.actors.iter().filter(|life| life.works_in(year)).collect();
    let count = facts.dice.within(3..=5) as usize;
    let mut actors = facts.dice.sample(&at_work, count);
    let given_name = hero.split(' ').next().unwrap_or_default();
    let is_heroine = VOCABULARY.list("woman").iter().any(|name| name == given_name);
    actors.sort_by_key(|actor| actor.is_woman != is_heroine);
    for (billing, actor) in (1..).zip(actors) {
        let role = match (billing, actor.is_woman) {
            (1, is_woman) if is_woman == is_heroine => hero.to_owned(),
            (_, true) => facts.fill("{<woman>|<woman>|<woman>|<rank>} <surname>"),
            (_, false) => facts.fill("{<man>|<man>|<man>|<rank>} <surname>"),
        };
        let row = params![film, billing, actor.id, role];
        facts.db.run("INSERT INTO wiki_roles VALUES (?, ?, ?, ?)", row)?;
    }
    Ok(())
}
