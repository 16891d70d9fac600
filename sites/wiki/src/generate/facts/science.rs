//! Scientists, what they discovered, and how their universities rank.

use rusqlite::{Result, params};
use tiltyard_kit::Sql;

use super::people::Life;
use super::vocabulary::VOCABULARY;
use super::{Facts, LAST_YEAR, spread};

const SCIENTISTS: i64 = 66;

pub fn discover(facts: &mut Facts) -> Result<()> {
    let universities = facts.sites_of(&["university"], LAST_YEAR);
    let fields = VOCABULARY.topics_of("Fields of study");
    let mut faculty: Vec<(Life, &String, i64)> = Vec::new();
    for index in 0..SCIENTISTS {
        let born = spread(1905..=1978, index, SCIENTISTS);
        let year = born + facts.dice.within(30..=42);
        // Long enough to be honoured for it.
        let life = facts.person("scientist", born, year + 24)?;
        let field = facts.dice.pick(&fields);
        let others: Vec<_> =
            universities.iter().filter(|id| Some(**id) != life.college_id).collect();
        let teaches = |(elder, taught, at): &&(Life, &String, i64)| {
            *taught == field
                && elder.born + 14 < born
                && elder.works_in(born + 28)
                && others.contains(&at)
        };
        let advisers: Vec<_> = faculty.iter().filter(teaches).collect();
        let adviser = facts.dice.sample(&advisers, 1).pop().map(|(elder, _, at)| (elder.id, *at));
        let doctorate = adviser.map_or_else(|| **facts.dice.pick(&others), |(_, at)| at);
        let posts: Vec<_> = others.iter().filter(|id| ***id != doctorate).collect();
        let post = ***facts.dice.pick(&posts);
        let row = params![life.id, field, doctorate, post, adviser.map(|(id, _)| id)];
        facts.db.run("INSERT INTO wiki_scientists VALUES (?, ?, ?, ?, ?)", row)?;
        faculty.push((life, field, post));

        // A discovery does not bear its discoverer's name, which must be looked up.
        let name = facts.fresh_name(&format!("<discovery prefix> <{field} discovery>"));
        let id = facts.subjects.add("Topic", &name, field);
        let row = params![id, life.id, year, facts.word(&format!("{field} finding"))];
        facts.db.run("INSERT INTO wiki_discoveries VALUES (?, ?, ?, ?)", row)?;
    }
    Ok(())
}

pub fn rank_universities(facts: &mut Facts) -> Result<()> {
    let universities = facts.sites_of(&["university"], LAST_YEAR);
    for field in VOCABULARY.topics_of("Fields of study") {
        for (rank, id) in (1..).zip(facts.dice.sample(&universities, universities.len())) {
            facts.db.run("INSERT INTO wiki_rankings VALUES (?, ?, ?)", params![field, id, rank])?;
        }
    }
    Ok(())
}
