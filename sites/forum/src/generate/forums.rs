//! The forums, and the things that each talks about in this world.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Person, Sql};

use super::users::{USUAL_ID, stranger};
use super::vocabulary::{COMMON, FAMILIES, Family, Theme};
use super::{DAY_SECONDS, ago};

pub struct Forum {
    pub id: i64,
    pub family: &'static Family,
    pub theme: &'static Theme,
    pub moderator_id: i64,
    /// No two have the same name.
    pub subjects: Vec<Subject>,
    /// Those who are quoted in its news and mentioned in its threads.
    pub people: Vec<String>,
}

#[derive(Default)]
pub struct Subject {
    pub name: String,
    /// Of a work.
    pub maker: String,
    /// Of a picture.
    pub scene: Option<&'static str>,
}

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<Vec<Forum>> {
    let themes =
        FAMILIES.iter().flat_map(|family| family.forums.iter().map(move |theme| (family, theme)));
    let count = themes.clone().count();
    let moderated_by_usual = dice.within(1..=count as i64);
    let mut crowd = Person::crowd(dice, count * WORKS).into_iter().map(|person| person.name());
    let mut titles = BTreeSet::new();
    let mut forums = Vec::new();
    for (id, (family, theme)) in (1..).zip(themes) {
        let people: Vec<_> = crowd.by_ref().take(WORKS).collect();
        let moderator_id = if id == moderated_by_usual { USUAL_ID } else { stranger(dice) };
        db.run(
            "INSERT INTO forum_forums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                theme.name,
                theme.title,
                family.category,
                theme.description,
                sidebar(dice, theme),
                moderator_id,
                dice.within(6_000..=98_000),
                ago(dice.within(901..=1_399) * DAY_SECONDS),
            ],
        )?;
        let subjects = match theme.noun {
            Some(_) => works(db, dice, id, &people, &mut titles)?,
            None if theme.scenes.is_empty() => things(dice, theme),
            None => views(dice, theme),
        };
        forums.push(Forum { id, family, theme, moderator_id, subjects, people });
    }
    Ok(forums)
}

const WORKS: usize = 30;

fn sidebar(dice: &mut Dice, theme: &Theme) -> String {
    let rules = dice.sample(&COMMON.rules, 3);
    let rules: String = rules.iter().map(|rule| format!("1. {rule}\n")).collect();
    format!("**House rules**\n\n{rules}\n**Often said here**\n\n{}", dice.pick(&theme.remarks))
}

fn works(
    db: &Connection,
    dice: &mut Dice,
    forum_id: i64,
    makers: &[String],
    taken: &mut BTreeSet<String>,
) -> Result<Vec<Subject>> {
    let mut works = Vec::new();
    while let Some(maker) = makers.get(works.len()) {
        let name = dice.phrase(&COMMON.work);
        if taken.insert(name.clone()) {
            db.run(
                "INSERT INTO forum_works VALUES (NULL, ?, ?, ?)",
                params![forum_id, name, maker],
            )?;
            works.push(Subject { name, maker: maker.clone(), scene: None });
        }
    }
    Ok(works)
}

fn things(dice: &mut Dice, theme: &Theme) -> Vec<Subject> {
    let patterns = theme.subjects.iter().cycle().take(15);
    let names = patterns.map(|pattern| {
        let brand = dice.pick(&COMMON.brands);
        dice.phrase(&pattern.replace("<brand>", brand).replace("<town>", &COMMON.town))
    });
    let names: BTreeSet<_> = names.collect();
    names.into_iter().map(|name| Subject { name, ..Subject::default() }).collect()
}

fn views(dice: &mut Dice, theme: &'static Theme) -> Vec<Subject> {
    let scenes = theme.scenes.iter().cycle().take(80);
    let views: BTreeSet<_> = scenes.map(|scene| (scene, dice.phrase(&COMMON.spot))).collect();
    let subject = |(scene, spot): (&'static String, String)| Subject {
        name: format!("{scene} at {spot}"),
        scene: Some(scene),
        ..Subject::default()
    };
    views.into_iter().map(subject).collect()
}
