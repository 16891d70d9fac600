//! Fills the map's tables from a seed: the land, where things stand on it, streets, the roads
//! between them, places, and last the routes that tasks can ask about.

mod country;
mod frame;
mod land;
mod landmarks;
mod lots;
mod names;
mod places;
mod register;
mod routes;
mod sites;
mod streets;
mod survey;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql, build_tables};

use crate::atlas::Atlas;
use crate::category::CATEGORIES;
use land::Land;
use names::Namer;
use register::Register;
use survey::Survey;

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    let dice = |part| Dice::new(seed, &format!("maps/{part}"));
    let mut namer = Namer::new(dice("names"));
    let land = Land::draw(&mut dice("land"), &mut namer);
    let sites = sites::lay_out(&mut dice("sites"), &mut namer, &land);
    let mut survey = Survey::default();
    let mut street_dice = dice("streets");
    let settlements = sites.iter().filter(|site| site.size().is_some());
    let mut grids: Vec<_> = settlements
        .map(|site| streets::lay_out(&mut street_dice, &mut namer, &mut survey, site))
        .collect();
    let approaches =
        country::lay_out(&mut dice("country"), &mut namer, &mut survey, &land, &sites, &grids);
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        for it in CATEGORIES.iter() {
            let sql = "INSERT INTO maps_categories VALUES (?, ?, ?, ?, ?)";
            db.run(sql, params![it.slug, it.name, it.plural, it.theme, it.is_errand])?;
        }
        let mut register = Register::open(db, dice("register"), &mut namer, &land, &sites)?;
        landmarks::add(db, &mut dice("landmarks"), &mut namer, &mut register, &grids, &approaches)?;
        places::add(db, &mut dice("places"), &mut namer, &mut register, &mut survey, &mut grids)?;
        let places = register.close()?;
        survey.store(db)?;
        routes::store(db, &Atlas::of(db)?.network, &places)
    })
}

/// A number from `low` to `high`.
fn between(dice: &mut Dice, low: f64, high: f64) -> f64 {
    low + (high - low) * dice.below(10_001) as f64 / 10_000.0
}
