//! A project's commits and branches, written as sittings of work, oldest first.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql};

use super::days_ago;
use super::edits::{self, Edit, File, Files};
use super::projects::Plan;
use super::vocabulary::PHRASES;
use crate::repository::{NewCommit, Origin, set_head};

/// Work on a branch, for which a merge request is made.
pub struct Proposal {
    pub part: &'static str,
    pub feature: &'static str,
    pub branch: String,
    pub author_id: i64,
    pub state: &'static str,
    pub source_id: Option<i64>,
    pub target_id: Option<i64>,
    pub created_at: Moment,
}

pub fn generate(db: &Connection, dice: &mut Dice, plan: &Plan) -> Result<Vec<Proposal>> {
    let sittings = dice.within(if plan.is_large { 30..=40 } else { 5..=9 });
    let days: BTreeSet<_> = (0..sittings).map(|_| dice.within(30..=plan.age_days - 1)).collect();
    let ideas: Vec<_> = (plan.parts.iter())
        .flat_map(|part| PHRASES.features.iter().map(move |feature| (&**part, &**feature)))
        .collect();
    let mut ideas = dice.sample(&ideas, 40).into_iter().copied();
    let started = days_ago(dice, plan.age_days).plus_seconds(30_000);
    let name = plan.default_branch.into();
    let mut main = Line { db, plan, name, head_id: None, files: Files::new(), time: started };
    main.commit(plan.team[0], edits::first(dice, plan, &started.format("%Y")), None)?;

    let mut proposals = vec![];
    for (index, &day) in days.iter().rev().enumerate() {
        main.time = days_ago(dice, day);
        if plan.is_large && index == 7 {
            main.maintain_release(dice, day)?;
        }
        if index > 1
            && dice.chance(25)
            && let Some(idea) = ideas.next()
        {
            let (side, proposal) = main.propose(dice, idea, "merged")?;
            main.merge(&side)?;
            proposals.push(proposal);
        } else if plan.is_large && index % 7 == 3 {
            for _ in 0..2 {
                let (author_id, count) = (dice.weighted(&plan.authors), dice.within(2..=13));
                main.work(dice, author_id, count)?;
            }
        } else {
            let (author_id, count) = (dice.weighted(&plan.authors), dice.within(1..=4));
            main.work(dice, author_id, count)?;
        }
    }

    // Branches without a request are left for visitors to propose.
    let states: &[_] = if plan.is_large {
        &["closed", "closed", "open", "", "open", "open", "", "open", "open", "", "open", "open"]
    } else {
        &["open", "", "open"][..dice.below(4)]
    };
    for (index, (&state, idea)) in states.iter().zip(ideas).enumerate() {
        main.time = days_ago(dice, 29 - 2 * index as i64);
        let (mut side, proposal) = main.propose(dice, idea, state)?;
        if dice.chance(25) {
            side.work(dice, proposal.author_id, 1)?;
        }
        side.publish()?;
        proposals.extend(
            (!state.is_empty()).then_some(Proposal { source_id: side.head_id, ..proposal }),
        );
    }
    if plan.is_large || dice.chance(50) {
        let day = dice.within(1..=5);
        main.time = days_ago(dice, day);
        main.work(dice, plan.team[0], 2)?;
    }
    main.publish()?;
    db.run("UPDATE code_projects SET active_at = ? WHERE id = ?", params![main.time, plan.id])?;
    Ok(proposals)
}

/// A branch as it is being written.
#[derive(Clone)]
struct Line<'a> {
    db: &'a Connection,
    plan: &'a Plan,
    name: String,
    head_id: Option<i64>,
    files: Files,
    time: Moment,
}

impl Line<'_> {
    fn commit(&mut self, author_id: i64, edit: Edit, merged_id: Option<i64>) -> Result<()> {
        let commit = NewCommit {
            project_id: self.plan.id,
            branch: &self.name,
            parent_id: self.head_id,
            merged_id,
            author_id,
            message: &edit.message,
            origin: if merged_id.is_some() { Origin::Merge } else { Origin::Push },
            created_at: self.time,
        };
        let id = commit.insert(self.db)?;
        for (path, text) in edit.files {
            let previous = self.files.get(&path);
            let previous_id = previous.map(|file| file.change_id);
            let times_written = previous.map_or(1, |file| file.times_written + 1);
            let change_id = commit.add_change(self.db, id, &path, previous_id, Some(&text))?;
            self.files.insert(path, File { change_id, text: text.into(), times_written });
        }
        self.head_id = Some(id);
        Ok(())
    }

    /// The pauses are short enough for a sitting to stay within its day.
    fn pause(&mut self, dice: &mut Dice) {
        self.time = self.time.plus_seconds(dice.within(180..=1_000));
    }

    fn work(&mut self, dice: &mut Dice, author_id: i64, commits: i64) -> Result<()> {
        for _ in 0..commits {
            self.pause(dice);
            self.commit(author_id, edits::routine(dice, self.plan, &self.files), None)?;
        }
        Ok(())
    }

    fn propose(
        &self,
        dice: &mut Dice,
        (part, feature): (&'static str, &'static str),
        state: &'static str,
    ) -> Result<(Self, Proposal)> {
        let mut side = Self { name: format!("{part}-{feature}"), ..self.clone() };
        let author_id = dice.weighted(&self.plan.authors);
        for _ in 0..dice.within(1..=2) {
            side.pause(dice);
            let edit = edits::feature(dice, self.plan, &side.files, &format!("{part}_{feature}"));
            side.commit(author_id, edit, None)?;
        }
        let proposal = Proposal {
            part,
            feature,
            branch: side.name.clone(),
            author_id,
            state,
            source_id: side.head_id,
            target_id: self.head_id,
            created_at: side.time.plus_seconds(1_200),
        };
        Ok((side, proposal))
    }

    /// Nothing has happened here since `side` left, so its files are the result.
    fn merge(&mut self, side: &Self) -> Result<()> {
        let changed = side.files.iter().filter(|(path, file)| {
            self.files.get(*path).is_none_or(|own| own.change_id != file.change_id)
        });
        let edit = Edit {
            message: format!("Merge branch '{}' into '{}'", side.name, self.name),
            files: changed.map(|(path, file)| (path.clone(), file.text.to_string())).collect(),
        };
        self.time = side.time.plus_seconds(MERGED_AFTER_SECONDS + 1_200);
        self.commit(self.plan.team[0], edit, side.head_id)
    }

    /// An old release that one person keeps alive, so its leading contributor is often another.
    fn maintain_release(&self, dice: &mut Dice, day: i64) -> Result<()> {
        let name = dice.phrase("{stable|release|lts}-{1..3}.x");
        let mut release = Self { name, ..self.clone() };
        let keeper_id = *dice.pick(&self.plan.team);
        for step in 1..=5 {
            release.time = days_ago(dice, day - step * day / 6);
            let count = dice.within(2..=5);
            release.work(dice, keeper_id, count)?;
        }
        release.publish()
    }

    fn publish(&self) -> Result<()> {
        self.head_id.map_or(Ok(()), |id| set_head(self.db, self.plan.id, &self.name, id))
    }
}

/// How long a merged request stayed open.
pub const MERGED_AFTER_SECONDS: i64 = 14_400;
