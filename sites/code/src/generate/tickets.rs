//! A project's labels, milestones, issues and merge requests, with what people said on them.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql};

use super::history::{MERGED_AFTER_SECONDS, Proposal};
use super::people::USERS;
use super::projects::Plan;
use super::vocabulary::{PHRASES, fill};
use super::{days_ago, phrase_from};
use crate::USUAL_USER_ID;

pub fn generate(
    db: &Connection,
    dice: &mut Dice,
    plan: &Plan,
    proposals: Vec<Proposal>,
) -> Result<()> {
    let mut desk = Desk { db, dice, plan, label_ids: vec![], milestones: vec![] };
    desk.labels()?;
    desk.milestones()?;
    desk.issues()?;
    proposals.iter().zip(1..).try_for_each(|(proposal, number)| desk.request(proposal, number))
}

/// The usual user has a to-do for all that she was asked to do, done where the ticket is finished.
pub fn leave_todos(db: &Connection) -> Result<()> {
    let sql = "INSERT INTO code_todos (user_id, ticket_id, actor_id, reason, is_done, created_at)
        SELECT user_id, id, author_id, duty, state <> 'open', created_at
        FROM code_assignments JOIN code_tickets ON id = ticket_id
        WHERE user_id = ?1 AND author_id <> ?1 ORDER BY created_at, id, duty";
    db.run(sql, [USUAL_USER_ID]).map(drop)
}

/// The first labels are kinds of issue; this is how common each is.
const KINDS: [(usize, usize); 6] = [(0, 8), (1, 6), (2, 3), (3, 3), (4, 2), (5, 2)];

struct Desk<'a> {
    db: &'a Connection,
    dice: &'a mut Dice,
    plan: &'a Plan,
    label_ids: Vec<i64>,
    /// Each one's id, and how many days ago it was due.
    milestones: Vec<(i64, i64)>,
}

/// An author, a kind of note, and its text.
type Note = (i64, &'static str, String);

impl Desk<'_> {
    fn labels(&mut self) -> Result<()> {
        let style = self.dice.below(3);
        for label in &PHRASES.label[..if self.plan.is_large { 10 } else { 7 }] {
            self.label_ids.push(self.db.insert(
                "INSERT INTO code_labels VALUES (NULL, ?, ?, ?, ?)",
                params![self.plan.id, label.names[style], label.description, label.color],
            )?);
        }
        Ok(())
    }

    fn milestones(&mut self) -> Result<()> {
        let (count, major) = (if self.plan.is_large { 5 } else { 2 }, self.dice.within(1..=3));
        for number in 1..=count {
            let due_days_ago = (count - number) * 90 - self.dice.within(100..=130);
            let day = |days: i64| Moment::TODAY.plus_days(-days).format("%F");
            let description = self.say(&PHRASES.milestone, None);
            let id = self.db.insert(
                "INSERT INTO code_milestones VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    self.plan.id,
                    number,
                    format!("Version {major}.{number}"),
                    description,
                    day(due_days_ago + 60),
                    day(due_days_ago),
                    if due_days_ago > 0 { "closed" } else { "open" }
                ],
            )?;
            self.milestones.push((id, due_days_ago));
        }
        Ok(())
    }

    fn issues(&mut self) -> Result<()> {
        let plan = self.plan;
        let count = self.dice.within(if plan.is_large { 48..=66 } else { 4..=9 });
        let days: BTreeSet<_> =
            (0..count).map(|_| self.dice.within(2..=plan.age_days - 1)).collect();
        let mut titles = BTreeSet::new();
        for &day in days.iter().rev() {
            let (kind, part) = (self.dice.weighted(&KINDS), self.dice.pick(plan.parts));
            let label = &PHRASES.label[kind];
            let pattern = self.dice.pick(&label.titles);
            let title = self.say(pattern, Some(part));
            if !titles.insert(title.clone()) {
                continue;
            }
            let author_id = match self.dice.below(100) {
                0..14 if plan.team.contains(&USUAL_USER_ID) => USUAL_USER_ID,
                40.. if plan.is_public => self.dice.within(2..=USERS),
                _ => *self.dice.pick(&plan.team),
            };
            let is_open = self.dice.chance(if day < 300 { 75 } else { 45 });
            let milestone =
                self.milestones.iter().find(|(_, due)| *due < if is_open { 0 } else { day });
            let milestone_id = milestone.map(|(id, _)| *id).filter(|_| self.dice.chance(35));
            let due_on = (is_open && self.dice.chance(20))
                .then(|| Moment::TODAY.plus_days(self.dice.within(-1..=120)).format("%F"));
            let mut notes: Vec<Note> = vec![];
            for _ in 0..self.dice.weighted(&[(0, 4), (1, 3), (2, 2), (4, 1)]) {
                let pattern = self.dice.pick(&PHRASES.issue_comments);
                notes.push((
                    self.dice.weighted(&plan.authors),
                    "comment",
                    self.say(pattern, Some(part)),
                ));
            }
            notes.extend((!is_open).then(|| (plan.team[0], "event", "closed this".into())));
            let created_at = days_ago(self.dice, day);
            let gap_seconds = self.dice.within(3_000..=(day - 1) * 15_000);
            let body = self.say(&label.body, Some(part));
            let id = self.db.insert(
                "INSERT INTO code_tickets VALUES (NULL, ?, 'issue', ?, ?, ?, ?, ?, ?, ?, '', '', NULL, NULL, ?, ?)",
                params![
                    plan.id,
                    titles.len() as i64,
                    title,
                    body,
                    author_id,
                    if is_open { "open" } else { "closed" },
                    milestone_id,
                    due_on,
                    created_at,
                    created_at.plus_seconds(gap_seconds * notes.len() as i64)
                ],
            )?;
            self.write(id, created_at, gap_seconds, &notes)?;
            if self.dice.chance(85) {
                self.label(id, kind)?;
                if self.dice.chance(45) {
                    let extra = KINDS.len() + self.dice.below(self.label_ids.len() - KINDS.len());
                    self.label(id, extra)?;
                }
            }
            if self.dice.chance(40) {
                let assignee_id = *self.dice.pick(&plan.team);
                self.assign(id, assignee_id, "assignee")?;
            }
        }
        Ok(())
    }

    fn request(&mut self, proposal: &Proposal, number: i64) -> Result<()> {
        let Proposal { part, feature, author_id, state, created_at, .. } = *proposal;
        let others: Vec<_> = self.plan.team.iter().copied().filter(|id| *id != author_id).collect();
        let others = if others.is_empty() { vec![author_id] } else { others };
        let asks_usual = others.contains(&USUAL_USER_ID) && state == "open" && number % 3 == 0;
        let reviewer_id = if asks_usual { USUAL_USER_ID } else { *self.dice.pick(&others) };
        let mut notes: Vec<Note> = vec![];
        for turn in 0..self.dice.within(i64::from(asks_usual)..=4) {
            let (speaker_id, patterns) = match turn {
                0 => (reviewer_id, &PHRASES.review_comments),
                2 => (*self.dice.pick(&others), &PHRASES.review_comments),
                _ => (author_id, &PHRASES.author_replies),
            };
            let objects = turn == 0 && !asks_usual && self.dice.chance(25);
            let pattern = self.dice.pick(patterns);
            notes.push((
                speaker_id,
                if objects { "objection" } else { "comment" },
                self.say(pattern, Some(part)),
            ));
        }
        if state == "merged" || state == "open" && !asks_usual && self.dice.chance(25) {
            notes.push((reviewer_id, "approval", String::new()));
        }
        notes.extend(
            (state != "open").then(|| (self.plan.team[0], "event", format!("{state} this"))),
        );
        let span_seconds = if state == "merged" {
            MERGED_AFTER_SECONDS
        } else {
            self.dice.within(9_000..=400_000)
        };
        let gap_seconds = span_seconds / (notes.len() as i64).max(1);
        let title = phrase_from(self.dice, &PHRASES.request_titles);
        let body = self.say(&PHRASES.request_body, Some(part));
        let values = [("part", part), ("feature", feature)];
        let id = self.db.insert(
            "INSERT INTO code_tickets VALUES (NULL, ?, 'merge', ?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?, ?, ?, ?)",
            params![
                self.plan.id,
                number,
                fill(&title, &values),
                fill(&body, &values),
                author_id,
                state,
                proposal.branch,
                self.plan.default_branch,
                proposal.source_id,
                proposal.target_id,
                created_at,
                created_at.plus_seconds(gap_seconds * notes.len() as i64)
            ],
        )?;
        self.write(id, created_at, gap_seconds, &notes)?;
        self.assign(id, reviewer_id, "reviewer")?;
        let assignee_id = *self.dice.pick(&self.plan.team);
        self.assign(id, assignee_id, "assignee")?;
        if self.dice.chance(50) { self.label(id, 1) } else { Ok(()) }
    }

    /// Fills a pattern about `part`, or any part, and another one.
    fn say(&mut self, pattern: &str, part: Option<&str>) -> String {
        let parts = self.plan.parts;
        let (index, part) = (self.dice.below(parts.len() - 1), part.unwrap_or(&parts[0]));
        let other = if parts[index] == part { &parts[parts.len() - 1] } else { &parts[index] };
        fill(&self.dice.phrase(pattern), &[("part", part), ("other", other)])
    }

    fn write(&self, ticket_id: i64, start: Moment, gap_seconds: i64, notes: &[Note]) -> Result<()> {
        for ((author_id, kind, body), turn) in notes.iter().zip(1..) {
            let time = start.plus_seconds(gap_seconds * turn);
            let sql = "INSERT INTO code_notes VALUES (NULL, ?, ?, ?, ?, ?)";
            self.db.run(sql, params![ticket_id, author_id, kind, body, time])?;
        }
        Ok(())
    }

    fn label(&self, ticket_id: i64, index: usize) -> Result<()> {
        self.db
            .run("INSERT INTO code_ticket_labels VALUES (?, ?)", [ticket_id, self.label_ids[index]])
            .map(drop)
    }

    fn assign(&self, ticket_id: i64, user_id: i64, duty: &str) -> Result<()> {
        self.db
            .run("INSERT INTO code_assignments VALUES (?, ?, ?)", params![ticket_id, user_id, duty])
            .map(drop)
    }
}
