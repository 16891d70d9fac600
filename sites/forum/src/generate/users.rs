//! The members, and what the usual one has voted on, saved and subscribed to.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Person, Sql, hash_password};

use super::vocabulary::COMMON;
use super::{DAY_SECONDS, ago};
use crate::{USUAL_USERNAME, pair_id};

pub const USUAL_ID: i64 = 1;

pub struct User {
    pub id: i64,
    /// How many in a hundred of their comments are voted down.
    pub jeer_percent: usize,
}

/// Anybody but the usual member.
pub fn stranger(dice: &mut Dice) -> i64 {
    dice.within(USUAL_ID + 1..=COUNT as i64)
}

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<Vec<User>> {
    let mut taken = BTreeSet::new();
    let mut users = Vec::new();
    let mut name = USUAL_USERNAME.to_owned();
    while users.len() < COUNT {
        if taken.insert(name.to_lowercase()) {
            let id = users.len() as i64 + 1;
            let pattern = dice.pick(&COMMON.bios).replace("<town>", &COMMON.town);
            let bio = if id == USUAL_ID || dice.chance(70) { &pattern } else { "" };
            let joined_at = ago(dice.within(1_400..=3_200) * DAY_SECONDS);
            db.run(
                "INSERT INTO forum_users VALUES (?, ?, ?, ?, ?)",
                params![id, name, hash_password(id, PASSWORD), dice.phrase(bio), joined_at],
            )?;
            let jeer_percent = if dice.chance(35) { 15 + dice.below(50) } else { 3 };
            users.push(User { id, jeer_percent });
        }
        name = next_name(dice, &name);
    }
    Ok(users)
}

pub fn habits(db: &Connection, dice: &mut Dice, forums: usize, posts: usize) -> Result<()> {
    let mut some_of = |total: usize, count| {
        let ids: Vec<_> = (1..=total as i64).collect();
        dice.sample(&ids, count).into_iter().copied().collect::<Vec<_>>()
    };
    for (table, ids) in [("subscriptions", some_of(forums, 9)), ("saves", some_of(posts, 7))] {
        for id in ids {
            let sql = format!("INSERT INTO forum_{table} VALUES (?, ?, ?)");
            db.run(&sql, [pair_id(USUAL_ID, id), USUAL_ID, id])?;
        }
    }
    for id in some_of(posts, 260) {
        // The post's own counts already hold her vote, so it must have one of that kind.
        db.run(
            "INSERT INTO forum_post_votes SELECT ?1, ?2, id, ?4 FROM forum_posts
             WHERE id = ?3 AND author_id <> ?2 AND iif(?4 = 1, ups, downs) > 0",
            [pair_id(USUAL_ID, id), USUAL_ID, id, if dice.chance(75) { 1 } else { -1 }],
        )?;
    }
    Ok(())
}

const COUNT: usize = 280;
const PASSWORD: &str = "porch-light-talk";

/// Now and then it is the last one with a number added.
fn next_name(dice: &mut Dice, last: &str) -> String {
    if dice.chance(8) && last.len() < 20 && last != USUAL_USERNAME {
        return format!("{last}{}", dice.within(2..=9));
    }
    if dice.chance(35) {
        return Person::draw(dice).handle(dice).replace(['.', '-'], "_");
    }
    let pattern = dice.pick(&COMMON.usernames);
    dice.phrase(pattern)
}
