//! Text, link and image posts. Their ids rise with time.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rusqlite::{Connection, Result, Statement, params};
use tiltyard_kit::{Dice, slug};

use super::forums::Forum;
use super::topic::Topic;
use super::users::{USUAL_ID, stranger};
use super::vocabulary::{COMMON, PostPattern};
use super::{DAY_SECONDS, ago};
use crate::picture;
use crate::ranking::heat;

pub struct Post<'a> {
    pub topic: Topic<'a>,
    pub author_id: i64,
    pub score: i64,
    pub age_seconds: i64,
    pattern: &'a PostPattern,
    title: String,
}

/// In the order of their ids, which start at 1.
pub fn generate<'a>(
    db: &Connection,
    dice: &mut Dice,
    forums: &'a [Forum],
) -> Result<Vec<Post<'a>>> {
    let mut posts = Vec::new();
    for (place, forum) in dice.sample(forums, forums.len()).into_iter().enumerate() {
        let mut drafts = draft(dice, forum, FEWEST_POSTS + place);
        if place % 5 < 3
            && let Some(last) = drafts.last_mut()
        {
            last.author_id = USUAL_ID;
        }
        posts.append(&mut drafts);
    }
    posts.sort_by_cached_key(|post| Reverse(post.age_seconds));
    let mut row = db.prepare("INSERT INTO forum_posts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, 0, ?6, ?6, NULL, ?7, ?8, ?9, ?10, ?11, ?12, ?13)")?;
    posts.iter().try_for_each(|post| insert(&mut row, dice, post))?;
    Ok(posts)
}

/// No other post scores as much as a forum's ten classics, and no two of those tie.
pub const CLASSIC_SCORE: i64 = 1_600;
const CLASSICS: usize = 10;

/// Each forum has one more than another.
const FEWEST_POSTS: usize = 73;

/// Among the classics of a forum about works, praise for one work stands beside posts that only
/// look like it.
const CLASSIC_STANCES: [&str; 7] = ["praise", "praise", "praise", "list", "list", "pan", "pan"];

fn draft<'a>(dice: &mut Dice, forum: &'a Forum, count: usize) -> Vec<Post<'a>> {
    let regulars: Vec<_> = (0..6).map(|_| stranger(dice)).collect();
    let ranks: Vec<_> = (0..CLASSICS as i64).collect();
    let ranks = dice.sample(&ranks, CLASSICS);
    let first_subject = dice.below(forum.subjects.len());
    let mut titles = BTreeSet::new();
    let mut posts = Vec::new();
    while posts.len() < count {
        let index = posts.len();
        let rank = ranks.get(index);
        let subject = match rank {
            Some(_) => (first_subject + index * 7) % forum.subjects.len(),
            None => dice.below(forum.subjects.len()),
        };
        let topic = Topic::draw(dice, forum, subject);
        let pattern = pattern(dice, forum, index);
        let title = topic.write(dice, &pattern.title);
        if !titles.insert(title.clone()) {
            continue;
        }
        let (score, age_seconds) = match rank {
            Some(&rank) => (
                CLASSIC_SCORE + rank * 250 + dice.within(0..=249),
                dice.within(12 * DAY_SECONDS..=900 * DAY_SECONDS),
            ),
            None => {
                let age_seconds = from_bands(dice, &AGES);
                // Votes come in over the first day.
                let score = from_bands(dice, &SCORES) * age_seconds.min(DAY_SECONDS) / DAY_SECONDS;
                (score, age_seconds)
            }
        };
        let author_id = if dice.chance(22) { *dice.pick(&regulars) } else { stranger(dice) };
        posts.push(Post { topic, author_id, score, age_seconds, pattern, title });
    }
    posts
}

fn pattern(dice: &mut Dice, forum: &Forum, index: usize) -> &'static PostPattern {
    let patterns = &forum.family.posts;
    let wanted = CLASSIC_STANCES.get(index).filter(|_| forum.theme.noun.is_some());
    loop {
        let pattern = dice.pick(patterns);
        if wanted.is_none_or(|stance| pattern.stance.as_deref() == Some(stance)) {
            return pattern;
        }
    }
}

type Bands = [((i64, i64), usize); 5];
const SCORES: Bands =
    [((-9, 0), 5), ((1, 12), 32), ((13, 90), 39), ((91, 600), 19), ((601, CLASSIC_SCORE - 1), 5)];
const AGES: Bands = [
    ((900, DAY_SECONDS), 4),
    ((DAY_SECONDS, 7 * DAY_SECONDS), 10),
    ((7 * DAY_SECONDS, 30 * DAY_SECONDS), 20),
    ((30 * DAY_SECONDS, 365 * DAY_SECONDS), 46),
    ((365 * DAY_SECONDS, 900 * DAY_SECONDS), 20),
];

fn from_bands(dice: &mut Dice, bands: &Bands) -> i64 {
    let (least, most) = dice.weighted(bands);
    dice.within(least..=most)
}

fn insert(row: &mut Statement, dice: &mut Dice, post: &Post) -> Result<()> {
    let Post { topic, pattern, score, .. } = post;
    let is_disputed = *score < 90 && dice.chance(8);
    let opposed =
        if is_disputed { dice.within(20..=240) } else { dice.within(0..=2 + score.abs() / 6) };
    let downs = opposed + (-score).max(0);
    let mut body = topic.write(dice, &pattern.body);
    let (mut url, mut article) = (None, None);
    if pattern.link {
        let publisher = dice.pick(&COMMON.publishers);
        let number = dice.within(1_000..=99_999);
        url = Some(format!("https://{publisher}/{number}/{}", slug(&topic.subject().name)));
        let ending = dice.pick(&COMMON.article_endings);
        article = Some(std::mem::take(&mut body) + "\n\n" + &topic.write(dice, ending));
    }
    let image = topic.subject().scene.map(|it| picture::url(it, dice.within(100_000..=999_999)));
    row.execute(params![
        topic.forum.id,
        post.author_id,
        score + downs,
        downs,
        heat(*score, post.age_seconds),
        ago(post.age_seconds),
        post.title,
        body,
        url,
        image,
        topic.subject().name,
        pattern.stance,
        article,
    ])
    .map(drop)
}
