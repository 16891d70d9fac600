//! Invents everything that the map does not say: people, works, teams and history. Each part draws
//! from its own stream.

mod awards;
mod books;
mod companies;
mod events;
mod films;
mod geography;
mod people;
mod science;
mod sports;
mod vocabulary;

use std::ops::RangeInclusive;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql};

use super::titles::Subjects;
use geography::{Site, Town};
use people::Life;
use vocabulary::VOCABULARY;

/// The last year of which anything is told.
const LAST_YEAR: i64 = 2025;

pub fn invent(db: &Connection, seed: u64, subjects: &mut Subjects) -> Result<()> {
    type Part = fn(&mut Facts) -> Result<()>;
    let parts: [(&str, Part); 13] = [
        ("topics", topics),
        ("geography", geography::describe),
        ("architects", people::architects),
        ("mayors", people::mayors),
        ("companies", companies::found),
        ("books", books::publish),
        ("films", films::release),
        ("science", science::discover),
        ("rankings", science::rank_universities),
        ("awards", awards::present),
        ("sports", sports::play),
        ("events", events::record),
        ("marriages", people::marry),
    ];
    let dice = Dice::new(seed, "wiki");
    let mut facts = Facts { db, dice, subjects, towns: vec![], sites: vec![], lives: vec![] };
    parts.into_iter().try_for_each(|(name, part)| {
        facts.dice = Dice::new(seed, &format!("wiki/{name}"));
        part(&mut facts)
    })
}

/// The world so far.
struct Facts<'a> {
    db: &'a Connection,
    dice: Dice,
    subjects: &'a mut Subjects,
    towns: Vec<Town>,
    sites: Vec<Site>,
    lives: Vec<Life>,
}

impl Facts<'_> {
    /// One of the patterns, filled in. `<list>` stands for a pattern from that list of `words.toml`.
    fn phrase(&mut self, patterns: &[String]) -> String {
        let pattern = self.dice.pick(patterns);
        self.fill(pattern)
    }

    fn fill(&mut self, pattern: &str) -> String {
        let mut text = self.dice.phrase(pattern);
        while let Some(start) = text.find('<') {
            let end = start + text[start..].find('>').expect("a list's name is closed");
            let word = self.word(&text[start + 1..end]);
            text.replace_range(start..=end, &word);
        }
        text
    }

    fn word(&mut self, list: &str) -> String {
        self.phrase(VOCABULARY.list(list))
    }

    /// A name that nothing has yet.
    fn fresh_name(&mut self, pattern: &str) -> String {
        let mut names = std::iter::repeat_with(|| {
            let name = self.fill(pattern);
            (!self.subjects.has(&name)).then_some(name)
        });
        names.by_ref().take(1_000).flatten().next().expect("a pattern has names to spare")
    }

    /// Several different sentences, in the order in which they are listed.
    fn story(&mut self, sentences: &[String], count: usize) -> String {
        let mut chosen = self
            .dice
            .sample(&Vec::from_iter(0..sentences.len()), count)
            .into_iter()
            .copied()
            .collect::<Vec<_>>();
        chosen.sort_unstable();
        chosen.into_iter().map(|index| self.fill(&sentences[index])).collect::<Vec<_>>().join(" ")
    }

    fn plot(&mut self, genre: &str, hero: &str) -> String {
        let plot = self.fill(&format!("<opening> <{genre} plot> <turn> <ending>"));
        plot.replacen("HERO", hero, 1).replace("HERO", hero.split(' ').next().unwrap_or(hero))
    }

    /// The years in which somebody brought out a work.
    fn career(
        &mut self,
        born: i64,
        works: RangeInclusive<i64>,
        gaps: RangeInclusive<i64>,
    ) -> Vec<i64> {
        let (first, count) = (born + self.dice.within(26..=32), self.dice.within(works));
        let next = |year: &i64| Some(year + self.dice.within(gaps.clone()));
        let years = std::iter::successors(Some(first), next).take(count as usize);
        years.take_while(|year| *year <= LAST_YEAR).collect()
    }

    fn date_in(&mut self, year: i64) -> String {
        format!("{year}-{:02}-{:02}", self.dice.within(1..=12), self.dice.within(1..=28))
    }

    /// Any town, and more often a large one.
    fn town(&mut self) -> i64 {
        let (one, other) = (self.dice.below(self.towns.len()), self.dice.below(self.towns.len()));
        self.towns[one.min(other)].id
    }

    /// The sites of these categories that were there by `year`.
    fn sites_of(&self, categories: &[impl AsRef<str>], year: i64) -> Vec<i64> {
        let fits = |site: &&Site| {
            (site.is_natural || site.opened <= year)
                && categories.iter().any(|category| category.as_ref() == site.category)
        };
        self.sites.iter().filter(fits).map(|site| site.id).collect()
    }

    fn ids(&self, sql: &str) -> Result<Vec<i64>> {
        self.db.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
    }
}

/// The `index`th of `count` years that cover the range evenly.
fn spread(years: RangeInclusive<i64>, index: i64, count: i64) -> i64 {
    years.start() + (years.end() - years.start()) * index / (count - 1)
}

fn topics(facts: &mut Facts) -> Result<()> {
    for (family, topics) in &VOCABULARY.topics {
        for (name, summary) in topics {
            let id = facts.subjects.add("Topic", name, "");
            facts
                .db
                .run("INSERT INTO wiki_topics VALUES (?, ?, ?)", params![id, family, summary])?;
        }
    }
    for year in 1950..=LAST_YEAR {
        let id = facts.subjects.add("Year", &year.to_string(), "");
        facts.db.run("INSERT INTO wiki_years VALUES (?, ?)", [id, year])?;
    }
    Ok(())
}
