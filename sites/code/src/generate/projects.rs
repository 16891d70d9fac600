//! Projects, their members and stars, and the plans from which their history is written.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql};

use super::days_ago;
use super::people::{DEVELOPERS, People, USERS, some_users};
use super::vocabulary::{LANGUAGES, Language, THEMES, Theme};
use crate::USUAL_USER_ID;
use crate::access::{Circle, Role};
use crate::project::NewProject;

const LARGE_PROJECTS: usize = 10;
/// The usual user is a member of this many of the large projects.
const JOINED_PROJECTS: usize = 6;

pub struct Plan {
    pub id: i64,
    pub name: String,
    pub description: String,
    pub holder: String,
    pub default_branch: &'static str,
    pub language: &'static Language,
    pub parts: &'static [String],
    pub is_large: bool,
    pub is_public: bool,
    pub age_days: i64,
    /// Members who may push. The first looks after the project.
    pub team: Vec<i64>,
    /// Everyone who commits, with their share of the work.
    pub authors: Vec<(i64, usize)>,
}

/// A project's place in the world, decided before its details.
struct Slot {
    owner_id: i64,
    /// Those who may push without being added: the owner, or the group's members.
    founders: Vec<i64>,
    visibility: &'static str,
    is_large: bool,
    usual_role: Option<Role>,
    usual_commits: bool,
    stars: i64,
}

pub fn generate(db: &Connection, dice: &mut Dice, people: &People) -> Result<Vec<Plan>> {
    let named = |themes: &'static [Theme]| -> Vec<_> {
        themes.iter().flat_map(|theme| theme.names.iter().map(move |name| (theme, name))).collect()
    };
    let (shared, own) = (named(&THEMES.theme), named(&THEMES.own));
    let makers = some_users(dice, 12, DEVELOPERS);
    let (mut plans, mut stars) = (vec![], dice.within(240..=290));
    for (rank, &(theme, name)) in dice.sample(&shared, shared.len()).into_iter().enumerate() {
        let is_large = rank < LARGE_PROJECTS;
        let group = &people.groups[rank % people.groups.len()];
        let maker = makers[rank % makers.len()];
        let in_group = rank < 2 * people.groups.len() + 3;
        let slot = Slot {
            owner_id: if in_group { group.id } else { maker },
            founders: if in_group { group.members.clone() } else { vec![maker] },
            visibility: match rank {
                16 | 17 | 49 | 50 => "private",
                18 | 48 => "internal",
                _ => "public",
            },
            is_large,
            usual_role: (2..JOINED_PROJECTS).contains(&rank).then_some(Role::Developer),
            usual_commits: rank < JOINED_PROJECTS || (20..40).contains(&rank) && dice.chance(20),
            stars,
        };
        // Falling in steps, so that the best-known projects never tie.
        stars =
            (stars - dice.within(if rank < 12 { 5..=22 } else { 1..=5 })).max(dice.within(0..=6));
        plans.push(add(db, dice, people, theme, name, &slot)?);
    }
    for (rank, &(theme, name)) in dice.sample(&own, own.len()).into_iter().enumerate() {
        let slot = Slot {
            owner_id: USUAL_USER_ID,
            founders: vec![USUAL_USER_ID],
            visibility: if rank < 3 { "private" } else { "public" },
            is_large: false,
            usual_role: None,
            usual_commits: false,
            stars: dice.within(1..=60),
        };
        plans.push(add(db, dice, people, theme, name, &slot)?);
    }
    let liked: Vec<_> = plans[LARGE_PROJECTS + 2..].iter().filter(|plan| plan.is_public).collect();
    for plan in dice.sample(&liked, 7) {
        db.run("INSERT INTO code_stars VALUES (?, ?)", [plan.id, USUAL_USER_ID])?;
    }
    Ok(plans)
}

/// Forks have their sources' names and descriptions, so a search finds lookalikes.
pub fn fork_some(db: &Connection, dice: &mut Dice, plans: &[Plan]) -> Result<()> {
    let sources: Vec<_> = plans[..24].iter().filter(|plan| plan.is_public).collect();
    let sql = "SELECT json_group_array(DISTINCT owner_id) FROM code_projects WHERE owner_id BETWEEN 2 AND ?";
    let makers: Vec<i64> =
        serde_json::from_str(&db.value::<String>(sql, [USERS])?).unwrap_or_default();
    for plan in dice.sample(&sources, 9) {
        let owner_id = *dice.pick(&makers);
        if plan.team[0] != owner_id {
            let fork = NewProject {
                owner_id,
                name: &plan.name,
                slug: &plan.name,
                description: &plan.description,
                visibility: "public",
                created_at: days_ago(dice, 1),
            };
            fork.fork(db, owner_id, plan.id)?;
        }
    }
    Ok(())
}

fn add(
    db: &Connection,
    dice: &mut Dice,
    people: &People,
    theme: &'static Theme,
    name: &str,
    slot: &Slot,
) -> Result<Plan> {
    let (name, mut description) = (dice.phrase(name), String::new());
    let is_taken = "SELECT ?1 = '' OR ?1 IN (SELECT description FROM code_projects)";
    while db.value(is_taken, [&description])? {
        description = dice.phrase(&theme.about) + ".";
    }
    let age_days = dice.within(if slot.is_large { 700..=1_100 } else { 200..=900 });
    let created_at = days_ago(dice, age_days);
    let Slot { owner_id, visibility, .. } = *slot;
    let project = NewProject {
        owner_id,
        name: &name,
        slug: &name,
        description: &description,
        visibility,
        created_at,
    };
    let id = project.create(db, slot.founders[0])?;
    let language = dice.pick(&theme.languages);
    let default_branch = dice.weighted(&[("main", 7), ("master", 2), ("trunk", 1)]);
    db.run(
        "UPDATE code_projects SET topics = ?, language = ?, default_branch = ? WHERE id = ?",
        params![dice.phrase(&theme.topics.join(", ")), language, default_branch, id],
    )?;

    let mut team = slot.founders.clone();
    let invited = dice.within(2..=4);
    for (index, user_id) in some_users(dice, invited, DEVELOPERS).into_iter().enumerate() {
        let role = if index == 0 { Role::Developer } else { *dice.pick(&Role::ALL[..4]) };
        if !slot.founders.contains(&user_id) {
            let joined = created_at.plus_days(dice.within(1..=60));
            Circle::Project(id).admit(db, user_id, role, None, joined)?;
            team.extend((role >= Role::Developer).then_some(user_id));
        }
    }
    if let Some(role) = slot.usual_role {
        Circle::Project(id).admit(db, USUAL_USER_ID, role, None, created_at.plus_days(70))?;
    }
    let is_public = visibility == "public";
    let mut authors = team.clone();
    if is_public {
        authors.extend(some_users(dice, if slot.is_large { 7 } else { 1 }, DEVELOPERS));
        let fans = some_users(dice, slot.stars, USERS);
        let sql = "INSERT INTO code_stars SELECT ?, value FROM json_each(?)";
        db.run(sql, params![id, format!("{fans:?}")])?;
    }
    let mut authors: Vec<_> = (dice.sample(&authors, authors.len()).into_iter().enumerate())
        .map(|(rank, &id)| (id, 60 / (rank + 2)))
        .collect();
    if slot.usual_commits {
        authors.push((USUAL_USER_ID, 9));
        team.extend(slot.is_large.then_some(USUAL_USER_ID));
    }
    Ok(Plan {
        id,
        name,
        description,
        holder: people.handle(owner_id).into(),
        default_branch,
        language: &LANGUAGES[language],
        parts: &theme.parts,
        is_large: slot.is_large,
        is_public,
        age_days,
        team,
        authors,
    })
}
