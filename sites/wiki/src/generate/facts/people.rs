//! Lives: names, dates, schooling and marriages, and the people who belong to places.

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::vocabulary::VOCABULARY;
use super::{Facts, LAST_YEAR, spread};

#[derive(Clone, Copy)]
pub struct Life {
    pub id: i64,
    pub occupation: &'static str,
    pub born: i64,
    /// The last whole year of it.
    pub until: i64,
    pub is_woman: bool,
    pub college_id: Option<i64>,
    has_namesake: bool,
}

impl Life {
    pub fn works_in(&self, year: i64) -> bool {
        self.born + 24 <= year && year <= self.born + 76 && year <= self.until
    }
}

impl Facts<'_> {
    /// Someone who is still alive at the end of `needed_until`.
    pub fn person(
        &mut self,
        occupation: &'static str,
        born: i64,
        needed_until: i64,
    ) -> Result<Life> {
        let is_woman = self.dice.chance(if born < 1900 { 20 } else { 50 });
        let given = if is_woman { "woman" } else { "man" };
        let namesake = self.namesake(occupation, is_woman);
        let has_namesake = namesake.is_some();
        let name = namesake.unwrap_or_else(|| self.fresh_name(&format!("<{given}> <surname>")));
        let (first_name, last_name) = name.split_once(' ').expect("a name has two words");
        let middle_name = std::iter::repeat_with(|| self.word(given)).find(|it| it != first_name);
        let id = self.subjects.add("Person", &name, occupation);

        let until = (born + self.dice.within(66..=96)).max(needed_until).min(LAST_YEAR);
        let (birth, death) =
            (self.date_in(born), (until < LAST_YEAR).then(|| self.date_in(until + 1)));
        let birthplace = self.town();
        let hometown = if self.dice.chance(50) { birthplace } else { self.town() };
        let colleges = self.sites_of(&["university"], born + 18);
        let studied = !colleges.is_empty() && (occupation == "scientist" || self.dice.chance(75));
        let college_id = studied.then(|| *self.dice.pick(&colleges));
        let graduated = studied.then(|| born + self.dice.within(21..=23));
        self.db.run(
            "INSERT INTO wiki_people VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            params![
                id,
                middle_name,
                last_name,
                is_woman,
                occupation,
                birth,
                death,
                birthplace,
                hometown,
                college_id,
                graduated
            ],
        )?;
        let life = Life { id, occupation, born, until, is_woman, college_id, has_namesake };
        self.lives.push(life);
        Ok(life)
    }

    pub fn at_work(&self, occupation: &str, year: i64) -> Vec<Life> {
        let fits = |life: &&Life| life.occupation == occupation && life.works_in(year);
        self.lives.iter().filter(fits).copied().collect()
    }

    /// Now and then, the name of somebody in another line of work.
    fn namesake(&mut self, occupation: &str, is_woman: bool) -> Option<String> {
        if self.lives.is_empty() || !self.dice.chance(16) {
            return None;
        }
        let index = self.dice.below(self.lives.len());
        let other = &mut self.lives[index];
        if other.has_namesake || other.occupation == occupation || other.is_woman != is_woman {
            return None;
        }
        other.has_namesake = true;
        Some(self.subjects.name(other.id).to_owned())
    }
}

pub fn architects(facts: &mut Facts) -> Result<()> {
    const COUNT: i64 = 26;
    for index in 0..COUNT {
        facts.person("architect", spread(1800..=1962, index, COUNT), 0)?;
    }
    let designed = facts.sites.iter().filter(|site| VOCABULARY.places[site.category].has_architect);
    for (id, opened) in designed.map(|site| (site.id, site.opened)).collect::<Vec<_>>() {
        // A building takes some years, and is nobody's first job.
        let mut architects = facts.at_work("architect", opened);
        architects.retain(|life| life.works_in(opened - 6));
        if let [architect] = facts.dice.sample(&architects, 1)[..] {
            facts
                .db
                .run("UPDATE wiki_places SET architect_id = ? WHERE id = ?", [architect.id, id])?;
        }
    }
    Ok(())
}

pub fn mayors(facts: &mut Facts) -> Result<()> {
    for index in 0..facts.towns.len() {
        let mut since = facts.dice.within(if index < 8 { 1984..=1994 } else { 2002..=2010 });
        while since <= LAST_YEAR {
            let until = since + facts.dice.within(6..=14);
            let born = since - facts.dice.within(36..=58);
            let mayor = facts.person("politician", born, until)?;
            let row = params![
                mayor.id,
                facts.towns[index].id,
                since,
                (until <= LAST_YEAR).then_some(until)
            ];
            facts.db.run("INSERT INTO wiki_mayors VALUES (?, ?, ?, ?)", row)?;
            since = until;
        }
    }
    Ok(())
}

pub fn marry(facts: &mut Facts) -> Result<()> {
    let mut lives = facts.lives.clone();
    lives.sort_by_key(|life| (life.born, life.id));
    for [one, other] in lives.as_chunks().0 {
        let year = other.born + facts.dice.within(24..=38);
        let is_possible =
            year <= one.until.min(other.until) && (one.is_woman != other.is_woman || year > 2012);
        if is_possible && facts.dice.chance(55) {
            for (id, spouse) in [(one.id, other.id), (other.id, one.id)] {
                let sql = "UPDATE wiki_people SET spouse_id = ?, married = ? WHERE id = ?";
                facts.db.run(sql, [spouse, year, id])?;
            }
        }
    }
    Ok(())
}
