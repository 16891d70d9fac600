//! Fills the wiki's tables from a seed and the map. Facts come first, and every article is then
//! written from them, so no two articles can disagree.

mod compose;
mod facts;
mod titles;

use rusqlite::{Connection, Result};
use tiltyard_kit::{Dice, build_tables};

use titles::Subjects;

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        let mut subjects = Subjects::default();
        compose::name_fixed_articles(&mut subjects);
        facts::invent(db, seed, &mut subjects)?;
        let titles = subjects.settle(db)?;
        compose::write_articles(db, &mut Dice::new(seed, "wiki/prose"), &titles)?;
        db.execute_batch(include_str!("finish.sql"))
    })
}
