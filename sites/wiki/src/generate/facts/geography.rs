//! Gives the map's region, counties, towns and notable places a history.

use std::collections::BTreeSet;

use rusqlite::{Result, params};
use tiltyard_kit::{Sql, record};

use super::Facts;
use super::vocabulary::VOCABULARY;

/// The largest comes first.
pub struct Town {
    pub id: i64,
    map_id: i64,
}

/// A notable place.
pub struct Site {
    pub id: i64,
    pub category: &'static str,
    pub town_id: Option<i64>,
    pub opened: i64,
    pub is_natural: bool,
    pub detail: String,
}

record! {
    struct MapCounty { id: i64, name: String }
}

record! {
    struct MapTown { id: i64, name: String, place_id: i64, county_id: i64, population: i64 }
}

record! {
    struct MapPlace {
        id: i64,
        name: String,
        category: String,
        town_id: Option<i64>,
        county_id: i64,
        detail: Option<String>,
    }
}

pub fn describe(facts: &mut Facts) -> Result<()> {
    let name: String = facts.db.value("SELECT name FROM maps_region", [])?;
    let id = facts.subjects.add("Place", &name, "");
    let row = params![id, name, facts.dice.within(1781..=1794)];
    facts.db.run("INSERT INTO wiki_region VALUES (?, ?, ?)", row)?;
    for county in facts.db.all::<MapCounty>("maps_counties ORDER BY id", [])? {
        let id = facts.subjects.add("Place", &county.name, "county");
        let row = [id, county.id, facts.dice.within(1795..=1838)];
        facts.db.run("INSERT INTO wiki_counties VALUES (?, ?, ?)", row)?;
    }
    towns(facts)?;
    places(facts)
}

fn towns(facts: &mut Facts) -> Result<()> {
    let towns: Vec<MapTown> = facts.db.all("maps_towns ORDER BY population DESC, id", [])?;
    let nicknames = facts.dice.sample(VOCABULARY.list("town nickname"), towns.len());
    for (town, nickname) in towns.iter().zip(nicknames.into_iter().cycle()) {
        let id = facts.subjects.add("Place", &town.name, "");
        let (founded, county) = (facts.dice.within(1688..=1779), county_id(facts, town.county_id)?);
        let (founder, trade) = (facts.fill("<man> <surname>"), facts.word("trade"));
        facts.db.run(
            "INSERT INTO wiki_towns VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            params![id, town.id, town.place_id, county, founded, founder, trade, nickname],
        )?;
        // Counted back from the map's figure, so that the latest census agrees with it.
        let mut population = town.population;
        for year in (1930..=2020).rev().step_by(10) {
            facts.db.run("INSERT INTO wiki_censuses VALUES (?, ?, ?)", [id, year, population])?;
            population = population * facts.dice.within(820..=1_070) / 1_000;
        }
        facts.towns.push(Town { id, map_id: town.id });
    }
    Ok(())
}

fn places(facts: &mut Facts) -> Result<()> {
    for (category, kind) in &VOCABULARY.places {
        let list =
            facts.subjects.add("List", &format!("List of {}", kind.plural.to_lowercase()), "");
        let row = params![category, list, kind.plural, kind.began, kind.measure, kind.unit];
        facts.db.run("INSERT INTO wiki_measures VALUES (?, ?, ?, ?, ?, ?)", row)?;
    }
    let from =
        "maps_places WHERE is_notable AND category NOT IN ('city', 'town', 'village', 'county')
        ORDER BY id";
    let mut sizes = BTreeSet::new();
    for place in facts.db.all::<MapPlace>(from, [])? {
        let known = VOCABULARY.places.get_key_value(&place.category);
        let (category, kind) = known.unwrap_or_else(|| panic!("no words for a {}", place.category));
        let id = facts.subjects.add("Place", &place.name, &category.replace('_', " "));
        let opened = facts.dice.within(kind.years[0]..=kind.years[1]);
        let mut size = facts.dice.within(kind.sizes[0]..=kind.sizes[1]);
        while !sizes.insert((category, size)) {
            size += 1;
        }
        let detail = place.detail.unwrap_or_default().to_lowercase();
        let noun = facts.fill(&kind.noun).replace("DETAIL", &detail);
        let story = facts.story(&kind.story, 3);
        let town_id = facts.towns.iter().find(|town| Some(town.map_id) == place.town_id);
        let (town_id, county) = (town_id.map(|town| town.id), county_id(facts, place.county_id)?);
        facts.db.run(
            "INSERT INTO wiki_places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            params![id, place.id, category, noun.trim(), town_id, county, opened, size, story],
        )?;
        facts.sites.push(Site {
            id,
            category,
            town_id,
            opened,
            is_natural: kind.is_natural,
            detail,
        });
    }
    Ok(())
}

fn county_id(facts: &Facts, map_id: i64) -> Result<i64> {
    facts.db.value("SELECT id FROM wiki_counties WHERE map_id = ?", [map_id])
}
