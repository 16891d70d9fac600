//! Users, who follows whom, and groups.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Person, Sql, hash_password, slug};

use super::days_ago;
use super::vocabulary::PHRASES;
use crate::access::{Circle, Role};
use crate::account::new_token;
use crate::{USUAL_HANDLE, USUAL_USER_ID};

pub const USERS: i64 = 320;
/// Users up to this id write code. The others only report, comment and star.
pub const DEVELOPERS: i64 = 110;
const PASSWORD: &str = "keel-and-rudder";

pub struct People {
    /// By account id, from 1.
    handles: Vec<String>,
    pub groups: Vec<Group>,
}

pub struct Group {
    pub id: i64,
    pub members: Vec<i64>,
}

impl People {
    pub fn handle(&self, id: i64) -> &str {
        &self.handles[id as usize - 1]
    }
}

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<People> {
    let mut people = People { handles: vec![], groups: vec![] };
    let (mut names, mut handles) = (BTreeSet::new(), BTreeSet::new());
    let mut person = Person::NORA;
    let mut handle = USUAL_HANDLE.to_owned();
    while (people.handles.len() as i64) < USERS {
        if !names.contains(&person) && handles.insert(handle.clone()) {
            names.insert(person);
            add_user(db, dice, people.handles.len() as i64 + 1, person, &handle)?;
            people.handles.push(handle);
        }
        // Neighbours often share half a name, so that lists of people hold lookalikes.
        let drawn = Person::draw(dice);
        let keeps_surname = people.handles.len() > 1 && dice.chance(15);
        person =
            if keeps_surname { Person { last_name: person.last_name, ..drawn } } else { drawn };
        handle = draw_handle(dice, person);
    }
    for followed in 1..=DEVELOPERS {
        let count = dice.within(0..=24);
        let sql = "INSERT INTO code_follows SELECT value, ?1 FROM json_each(?2) WHERE value <> ?1";
        db.run(sql, params![followed, format!("{:?}", some_users(dice, count, USERS))])?;
    }
    for followed in some_users(dice, 5, DEVELOPERS) {
        db.run("INSERT INTO code_follows VALUES (?, ?)", [USUAL_USER_ID, followed])?;
    }
    for pattern in &PHRASES.groups {
        add_group(db, dice, &mut people, pattern)?;
    }
    Ok(people)
}

/// Different users with ids up to `highest`, never the usual one.
pub fn some_users(dice: &mut Dice, count: i64, highest: i64) -> Vec<i64> {
    let mut taken = vec![false; highest as usize + 1];
    let mut ids = vec![];
    while (ids.len() as i64) < count {
        let id = dice.within(2..=highest);
        if !std::mem::replace(&mut taken[id as usize], true) {
            ids.push(id);
        }
    }
    ids
}

fn draw_handle(dice: &mut Dice, person: Person) -> String {
    let (first, last) = (person.first_name.to_lowercase(), person.last_name.to_lowercase());
    match dice.below(6) {
        0 => format!("{}{last}", &first[..1]),
        1 => format!("{first}{last}"),
        2 => format!("{last}{}", &first[..2]),
        3 => format!("{first}{}", dice.within(10..=99)),
        4 => format!("{first}{}{}", &last[..1], dice.within(2..=9)),
        _ => dice.phrase(&PHRASES.nickname),
    }
}

fn add_user(db: &Connection, dice: &mut Dice, id: i64, person: Person, handle: &str) -> Result<()> {
    let is_usual = id == USUAL_USER_ID;
    let email = if is_usual || dice.chance(40) {
        person.email()
    } else {
        format!("{handle}@{}", dice.phrase(&PHRASES.mail_host))
    };
    let website = if dice.chance(30) { format!("https://{handle}.test") } else { String::new() };
    let has_status = !is_usual && dice.chance(12);
    let age_days = dice.within(1_300..=2_600);
    db.run(
        "INSERT INTO code_accounts VALUES (?, 'user', ?, ?, ?, 'public', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            handle,
            person.name(),
            dice.phrase(&PHRASES.bio),
            email,
            dice.phrase(&PHRASES.location),
            dice.phrase(&PHRASES.organization),
            website,
            if has_status { dice.phrase(&PHRASES.status) } else { String::new() },
            has_status && dice.chance(40),
            new_token(dice),
            new_token(dice),
            hash_password(id, PASSWORD),
            days_ago(dice, age_days)
        ],
    )
    .map(drop)
}

fn add_group(db: &Connection, dice: &mut Dice, people: &mut People, pattern: &str) -> Result<()> {
    let (name, founded) = (dice.phrase(pattern), days_ago(dice, 1_250));
    let id = db.insert(
        "INSERT INTO code_accounts (kind, handle, name, bio, created_at) VALUES ('group', ?, ?, ?, ?)",
        params![slug(&name), name, dice.phrase(&PHRASES.group_bio), founded],
    )?;
    let count = dice.within(4..=7);
    let members = some_users(dice, count, DEVELOPERS);
    for (index, &user_id) in members.iter().enumerate() {
        let role = *[Role::Owner, Role::Maintainer].get(index).unwrap_or(&Role::Developer);
        Circle::Group(id).admit(db, user_id, role, None, founded.plus_days(index as i64 * 9))?;
    }
    if let Some(&role) = [Role::Maintainer, Role::Developer].get(people.groups.len()) {
        Circle::Group(id).admit(db, USUAL_USER_ID, role, None, founded.plus_days(90))?;
    }
    people.handles.push(slug(&name));
    people.groups.push(Group { id, members });
    Ok(())
}
