//! Threads of comments that keep to their post's topic. Rude ones are voted down.

use rusqlite::{Connection, Result, Statement, params};
use tiltyard_kit::Dice;

use super::ago;
use super::posts::{CLASSIC_SCORE, Post};
use super::users::User;
use super::vocabulary::COMMON;

pub fn generate(db: &Connection, dice: &mut Dice, posts: &[Post], users: &[User]) -> Result<()> {
    let mut row =
        db.prepare("INSERT INTO forum_comments VALUES (NULL, ?, ?, ?, ?, ?, 0, ?, NULL, ?)")?;
    for (post_id, post) in (1..).zip(posts) {
        let count = match post.score {
            ..=12 => dice.within(0..=3) / 3,
            13..=90 => dice.within(0..=2),
            91..CLASSIC_SCORE => dice.within(0..=4),
            _ if dice.chance(12) => dice.within(12..=24),
            _ => dice.within(2..=7),
        };
        thread(&mut row, dice, (post_id, post), count, users)?;
    }
    Ok(())
}

/// Gives each post the number of its comments and the time of the last.
pub fn tally(db: &Connection) -> Result<()> {
    db.execute_batch(
        "UPDATE forum_posts SET comment_count = total, active_at = latest
         FROM (SELECT post_id, count(*) AS total, max(created_at) AS latest
               FROM forum_comments GROUP BY post_id)
         WHERE id = post_id",
    )
}

struct Written {
    id: i64,
    author_id: i64,
    body: String,
}

fn thread(
    row: &mut Statement,
    dice: &mut Dice,
    (post_id, post): (i64, &Post),
    count: i64,
    users: &[User],
) -> Result<()> {
    let forum = post.topic.forum;
    let mut written: Vec<Written> = Vec::new();
    let mut age_seconds = post.age_seconds;
    for index in 0..count {
        let is_note = count >= 12 && index == count / 2;
        let parent = (!is_note && index > 0 && dice.chance(50)).then(|| dice.pick(&written));
        let user = dice.pick(users);
        let is_jeer = !is_note && dice.chance(user.jeer_percent);
        let (author_id, patterns) = match parent {
            _ if is_note => (forum.moderator_id, &COMMON.moderator_notes),
            _ if is_jeer => (user.id, &COMMON.jeers),
            Some(_) if dice.chance(20) => (post.author_id, &COMMON.replies),
            Some(_) => (user.id, &COMMON.replies),
            None => (user.id, &forum.family.comments),
        };
        let pattern = dice.pick(patterns);
        let body = post.topic.write(dice, pattern);
        let repeats = written.iter().any(|earlier| earlier.body == body);
        if repeats || parent.is_some_and(|parent| parent.author_id == author_id) {
            continue;
        }
        let (ups, downs) = votes(dice, post.score, is_jeer);
        age_seconds -= dice.within(1..=(age_seconds / 5).clamp(1, 40_000));
        let id = row.insert(params![
            post_id,
            parent.map(|it| it.id),
            author_id,
            ups,
            downs,
            ago(age_seconds),
            body
        ])?;
        written.push(Written { id, author_id, body });
    }
    Ok(())
}

/// Ups and downs. Some are level.
fn votes(dice: &mut Dice, post_score: i64, is_jeer: bool) -> (i64, i64) {
    let fewer = dice.within(0..=6);
    if is_jeer {
        (fewer, fewer + dice.within(1..=25))
    } else {
        (fewer + dice.within(0..=9 + post_score.max(0) / 8), fewer)
    }
}
