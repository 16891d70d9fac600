//! Fills the forum's tables from a seed. Each part draws from its own stream.

mod comments;
mod forums;
mod pattern;
mod posts;
mod topic;
mod users;
mod vocabulary;

use rusqlite::{Connection, Result};
use tiltyard_kit::{Dice, Moment, build_tables};

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    let dice = |part| Dice::new(seed, &format!("forum/{part}"));
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        let users = users::generate(db, &mut dice("users"))?;
        let forums = forums::generate(db, &mut dice("forums"))?;
        let posts = posts::generate(db, &mut dice("posts"), &forums)?;
        comments::generate(db, &mut dice("comments"), &posts, &users)?;
        users::habits(db, &mut dice("habits"), forums.len(), posts.len())?;
        comments::tally(db)?;
        // Building them once is quicker than keeping them up row by row.
        db.execute_batch(include_str!("indexes.sql"))
    })
}

const DAY_SECONDS: i64 = 86_400;

fn ago(seconds: i64) -> Moment {
    Moment::TODAY.plus_seconds(-seconds)
}
