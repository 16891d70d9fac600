//! Fills the code host's tables from a seed. Each part draws from its own stream.

mod edits;
mod history;
mod people;
mod projects;
mod tickets;
mod vocabulary;

use rusqlite::{Connection, Result};
use tiltyard_kit::{Dice, Moment, build_tables};

pub fn generate(db: &Connection, seed: u64) -> Result<()> {
    let dice = |part| Dice::new(seed, &format!("code/{part}"));
    build_tables(db, || {
        db.execute_batch(include_str!("schema.sql"))?;
        let people = people::generate(db, &mut dice("people"))?;
        let plans = projects::generate(db, &mut dice("projects"), &people)?;
        let (mut for_history, mut for_tickets) = (dice("history"), dice("tickets"));
        for plan in &plans {
            let proposals = history::generate(db, &mut for_history, plan)?;
            tickets::generate(db, &mut for_tickets, plan, proposals)?;
        }
        projects::fork_some(db, &mut dice("forks"), &plans)?;
        tickets::leave_todos(db)
    })
}

/// Some time in the working hours of that day.
fn days_ago(dice: &mut Dice, days: i64) -> Moment {
    Moment::TODAY.plus_days(-days).plus_seconds(dice.within(-3_600..=25_200))
}

fn phrase_from(dice: &mut Dice, patterns: &[String]) -> String {
    let pattern = dice.pick(patterns);
    dice.phrase(pattern)
}
