//! Issues and merge requests, which share their numbers' form, people, labels and discussion.

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Sql, record};

use crate::access::VISIBLE;
use crate::account::Named;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Issue,
    Merge,
}

record! {
    pub struct Ticket {
        pub id: i64,
        pub project_id: i64,
        pub project_path: String,
        pub kind: Kind,
        pub number: i64,
        pub title: String,
        pub body: String,
        pub author_id: i64,
        pub handle: String,
        pub author: String,
        pub state: String,
        pub milestone_id: Option<i64>,
        pub milestone: Option<String>,
        pub due_on: Option<Moment>,
        pub source_branch: String,
        pub target_branch: String,
        pub source_id: Option<i64>,
        pub target_id: Option<i64>,
        pub created_at: Moment,
        pub updated_at: Moment,
        pub comments: i64,
    }
}

record! {
    pub struct Label {
        pub id: i64,
        pub name: String,
        pub description: String,
        pub color: String,
    }
}

record! {
    pub struct Milestone {
        pub id: i64,
        pub number: i64,
        pub title: String,
        pub description: String,
        pub starts_on: Option<Moment>,
        pub due_on: Option<Moment>,
        pub state: String,
        pub issues: i64,
        pub closed_issues: i64,
    }
}

impl Kind {
    pub fn noun(&self) -> &'static str {
        if self.is_merge() { "merge request" } else { "issue" }
    }

    pub fn heading(&self) -> &'static str {
        if self.is_merge() { "Merge requests" } else { "Issues" }
    }

    /// Its part of an address.
    pub fn segment(&self) -> &'static str {
        if self.is_merge() { "merge-requests" } else { "issues" }
    }

    pub fn is_merge(&self) -> bool {
        *self == Self::Merge
    }
}

impl Ticket {
    pub const TABLE: &str = "(SELECT t.*, p.path AS project_path, a.handle, a.name AS author,
            (SELECT title FROM code_milestones WHERE id = milestone_id) AS milestone,
            (SELECT count(*) FROM code_notes WHERE ticket_id = t.id AND kind <> 'event') AS comments
        FROM code_tickets t JOIN code_projects p ON p.id = project_id JOIN code_accounts a ON a.id = author_id) t";

    pub fn numbered(
        db: &Connection,
        project_id: i64,
        kind: Kind,
        number: &str,
    ) -> Result<Option<Self>> {
        let from = format!("{} WHERE project_id = ? AND kind = ? AND number = ?", Self::TABLE);
        db.first(&from, params![project_id, kind, number])
    }

    pub fn url(&self) -> String {
        format!("/{}/{}/{}", self.project_path, self.kind.segment(), self.number)
    }

    /// `#12` or `!3`.
    pub fn reference(&self) -> String {
        format!("{}{}", if self.kind.is_merge() { '!' } else { '#' }, self.number)
    }

    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn labels(&self, db: &Connection) -> Result<Vec<Label>> {
        db.all(
            "code_labels JOIN code_ticket_labels ON label_id = id WHERE ticket_id = ? ORDER BY id",
            [self.id],
        )
    }

    /// `duty` is `assignee` or `reviewer`.
    pub fn people(&self, db: &Connection, duty: &str) -> Result<Vec<Named>> {
        let from = "code_accounts JOIN code_assignments ON user_id = id WHERE ticket_id = ? AND duty = ? ORDER BY name";
        db.all(from, params![self.id, duty])
    }

    /// Adds to the discussion, and gives a to-do to each person whom it mentions.
    pub fn note(&self, db: &Connection, author_id: i64, kind: &str, body: &str) -> Result<()> {
        let now = Moment::tick(db)?;
        db.run(
            "INSERT INTO code_notes VALUES (NULL, ?, ?, ?, ?, ?)",
            params![self.id, author_id, kind, body, now],
        )?;
        db.run("UPDATE code_tickets SET updated_at = ? WHERE id = ?", params![now, self.id])?;
        let words = body.split(|letter: char| !letter.is_alphanumeric() && letter != '@');
        for handle in words.filter_map(|word| word.strip_prefix('@')).filter(|_| kind != "event") {
            let user: Option<Named> =
                db.first("code_accounts WHERE kind = 'user' AND handle = ?", [handle])?;
            if let Some(user) = user.filter(|user| user.id != author_id) {
                self.remind(db, user.id, author_id, "mention")?;
            }
        }
        Ok(())
    }

    /// Adds a to-do, unless the same one is waiting or the person cannot see the project.
    pub fn remind(&self, db: &Connection, user_id: i64, actor_id: i64, reason: &str) -> Result<()> {
        let sql = format!(
            "INSERT INTO code_todos SELECT NULL, ?1, ?2, ?3, ?4, 0, ?5 FROM code_projects p
            WHERE id = ?6 AND {VISIBLE} AND NOT EXISTS (
                SELECT 1 FROM code_todos WHERE user_id = ?1 AND ticket_id = ?2 AND reason = ?4 AND NOT is_done)"
        );
        db.run(
            &sql,
            params![user_id, self.id, actor_id, reason, Moment::tick(db)?, self.project_id],
        )
        .map(drop)
    }

    pub fn set_people(
        &self,
        db: &Connection,
        actor_id: i64,
        duty: &str,
        people: &[Named],
    ) -> Result<()> {
        let (before, is_review) = (self.people(db, duty)?, duty == "reviewer");
        for gone in before.iter().filter(|one| people.iter().all(|other| other.id != one.id)) {
            let sql =
                "DELETE FROM code_assignments WHERE ticket_id = ? AND user_id = ? AND duty = ?";
            db.run(sql, params![self.id, gone.id, duty])?;
            let did = if is_review { "withdrew the review request for" } else { "unassigned" };
            self.note(db, actor_id, "event", &format!("{did} @{}", gone.handle))?;
        }
        for new in people.iter().filter(|one| before.iter().all(|other| other.id != one.id)) {
            db.run(
                "INSERT INTO code_assignments VALUES (?, ?, ?)",
                params![self.id, new.id, duty],
            )?;
            let did = if is_review { "requested a review from" } else { "assigned this to" };
            self.note(db, actor_id, "event", &format!("{did} @{}", new.handle))?;
            self.remind(db, new.id, actor_id, duty)?;
        }
        Ok(())
    }

    /// Names that are not the project's labels are passed over.
    pub fn set_labels(&self, db: &Connection, actor_id: i64, names: &[String]) -> Result<()> {
        for label in Label::all(db, self.project_id)? {
            let (sql, did) = if names.contains(&label.name) {
                ("INSERT OR IGNORE INTO code_ticket_labels VALUES (?, ?)", "added")
            } else {
                ("DELETE FROM code_ticket_labels WHERE ticket_id = ? AND label_id = ?", "removed")
            };
            if db.run(sql, [self.id, label.id])? > 0 {
                self.note(db, actor_id, "event", &format!("{did} the label “{}”", label.name))?;
            }
        }
        Ok(())
    }
}

impl Label {
    pub fn all(db: &Connection, project_id: i64) -> Result<Vec<Self>> {
        db.all("code_labels WHERE project_id = ? ORDER BY name", [project_id])
    }
}

impl Milestone {
    /// Open ones first, each by due date.
    pub fn all(db: &Connection, project_id: i64) -> Result<Vec<Self>> {
        let from = "(SELECT m.*, count(t.id) AS issues, count(t.id) FILTER (WHERE t.state <> 'open') AS closed_issues
            FROM code_milestones m LEFT JOIN code_tickets t
                ON t.project_id = m.project_id AND kind = 'issue' AND milestone_id = m.id
            WHERE m.project_id = ? GROUP BY m.id) ORDER BY state DESC, due_on NULLS LAST, id";
        db.all(from, [project_id])
    }
}

impl ToSql for Kind {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(if self.is_merge() { "merge" } else { "issue" }.into())
    }
}

impl FromSql for Kind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(if value.as_str()? == "merge" { Self::Merge } else { Self::Issue })
    }
}
