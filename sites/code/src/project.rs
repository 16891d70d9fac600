//! Projects: reading, making, forking and deleting them.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Sql, record};

use crate::access::{Circle, Role, VISIBLE};

record! {
    /// As one viewer sees it.
    pub struct Project {
        pub id: i64,
        pub owner_id: i64,
        pub owner_name: String,
        pub name: String,
        pub path: String,
        pub description: String,
        pub topics: String,
        pub language: String,
        pub visibility: String,
        pub default_branch: String,
        pub forked_from_id: Option<i64>,
        pub created_at: Moment,
        pub active_at: Moment,
        pub stars: i64,
        pub is_starred: bool,
        pub forks: i64,
        pub open_issues: i64,
        pub open_requests: i64,
    }
}

pub struct NewProject<'a> {
    pub owner_id: i64,
    pub name: &'a str,
    pub slug: &'a str,
    pub description: &'a str,
    pub visibility: &'a str,
    pub created_at: Moment,
}

impl Project {
    /// What follows `FROM` for the projects `p` that the viewer `?1` may see and that meet `condition`.
    pub fn visible(condition: &str) -> String {
        format!(
            "(SELECT p.*, (SELECT name FROM code_accounts WHERE id = owner_id) AS owner_name,
                (SELECT count(*) FROM code_stars WHERE project_id = p.id) AS stars,
                EXISTS (SELECT 1 FROM code_stars WHERE project_id = p.id AND user_id = ?1) AS is_starred,
                (SELECT count(*) FROM code_projects WHERE forked_from_id = p.id) AS forks,
                (SELECT count(*) FROM code_tickets WHERE project_id = p.id AND kind = 'issue' AND state = 'open') AS open_issues,
                (SELECT count(*) FROM code_tickets WHERE project_id = p.id AND kind = 'merge' AND state = 'open') AS open_requests
            FROM code_projects p) p WHERE {VISIBLE} AND {condition}"
        )
    }

    pub fn at(db: &Connection, viewer_id: Option<i64>, path: &str) -> Result<Option<Self>> {
        db.first(&Self::visible("path = ?2"), params![viewer_id, path])
    }

    pub fn owner_handle(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    pub fn slug(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn topic_list(&self) -> Vec<&str> {
        self.topics.split(", ").filter(|topic| !topic.is_empty()).collect()
    }

    /// Its commits stay, since forks may share them.
    pub fn delete(&self, db: &Connection) -> Result<()> {
        for table in ["notes", "assignments", "ticket_labels", "todos"] {
            let tickets = "SELECT id FROM code_tickets WHERE project_id = ?";
            db.run(&format!("DELETE FROM code_{table} WHERE ticket_id IN ({tickets})"), [self.id])?;
        }
        for table in ["tickets", "labels", "milestones", "branches", "members", "stars"] {
            db.run(&format!("DELETE FROM code_{table} WHERE project_id = ?"), [self.id])?;
        }
        db.run(
            "UPDATE code_projects SET forked_from_id = NULL WHERE forked_from_id = ?",
            [self.id],
        )?;
        db.run("DELETE FROM code_projects WHERE id = ?", [self.id]).map(drop)
    }
}

impl NewProject<'_> {
    pub fn create(&self, db: &Connection, creator_id: i64) -> Result<i64> {
        let id = db.insert(
            "INSERT INTO code_projects (owner_id, name, path, description, visibility, created_at, active_at)
            SELECT id, ?2, handle || '/' || ?3, ?4, ?5, ?6, ?6 FROM code_accounts WHERE id = ?1",
            params![self.owner_id, self.name, self.slug, self.description, self.visibility, self.created_at],
        )?;
        if creator_id == self.owner_id {
            Circle::Project(id).admit(db, creator_id, Role::Owner, None, self.created_at)?;
        }
        Ok(id)
    }

    pub fn fork(&self, db: &Connection, creator_id: i64, source_id: i64) -> Result<i64> {
        let id = self.create(db, creator_id)?;
        db.run(
            "UPDATE code_projects SET (forked_from_id, language, default_branch) =
            (SELECT id, language, default_branch FROM code_projects WHERE id = ?2) WHERE id = ?1",
            [id, source_id],
        )?;
        db.run(
            "INSERT INTO code_branches SELECT NULL, ?, name, head_id FROM code_branches WHERE project_id = ? ORDER BY id",
            [id, source_id],
        )?;
        Ok(id)
    }
}
