//! Commits, branches and trees. A commit holds the files that it changed, and a tree is the latest
//! change to each path along the first parents.

use rusqlite::{Connection, Result, params};
use sha2::{Digest, Sha256};
use tiltyard_kit::{Moment, Sql, record};

record! {
    pub struct Branch {
        pub name: String,
        pub head_id: i64,
    }
}

record! {
    pub struct Commit {
        pub id: i64,
        pub sha: String,
        pub parent_id: Option<i64>,
        pub merged_id: Option<i64>,
        pub message: String,
        pub created_at: Moment,
        pub handle: String,
        pub author: String,
    }
}

record! {
    /// A file in a tree.
    pub struct Entry {
        pub change_id: i64,
        pub commit_id: i64,
        pub path: String,
    }
}

/// A path with its new text, or `None` to delete it.
pub type FileChange = (String, Option<String>);

#[derive(Clone, Copy)]
pub enum Origin {
    Push,
    /// The files that a new project starts with.
    Setup,
    Editor,
    Merge,
}

pub struct NewCommit<'a> {
    pub project_id: i64,
    pub branch: &'a str,
    pub parent_id: Option<i64>,
    pub merged_id: Option<i64>,
    pub author_id: i64,
    pub message: &'a str,
    pub origin: Origin,
    pub created_at: Moment,
}

impl Branch {
    pub fn all(db: &Connection, project_id: i64) -> Result<Vec<Self>> {
        db.all("code_branches WHERE project_id = ? ORDER BY name", [project_id])
    }

    pub fn named(db: &Connection, project_id: i64, name: &str) -> Result<Option<Self>> {
        db.first("code_branches WHERE project_id = ? AND name = ?", params![project_id, name])
    }
}

impl Commit {
    pub const TABLE: &str = "(SELECT c.*, handle, name AS author
        FROM code_commits c CROSS JOIN code_accounts a ON a.id = author_id) c";

    pub fn with_id(db: &Connection, id: i64) -> Result<Self> {
        let found = db.first(&format!("{} WHERE id = ?", Self::TABLE), [id])?;
        found.ok_or(rusqlite::Error::QueryReturnedNoRows)
    }

    /// What `source_id` has and `target_id` lacks, newest first.
    pub fn between(db: &Connection, target_id: i64, source_id: i64) -> Result<Vec<Self>> {
        let (known, offered) = (ancestry("SELECT ?1"), ancestry("SELECT ?2"));
        let from = format!(
            "{} WHERE id IN ({offered}) AND id NOT IN ({known}) ORDER BY id DESC",
            Self::TABLE
        );
        db.all(&from, [target_id, source_id])
    }

    pub fn short_sha(&self) -> &str {
        &self.sha[..8]
    }

    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Entry {
    pub fn text(&self, db: &Connection) -> Result<String> {
        db.value("SELECT text FROM code_changes WHERE id = ?", [self.change_id])
    }
}

impl NewCommit<'_> {
    /// Makes the commit and moves its branch to it.
    pub fn push(&self, db: &Connection, changes: &[FileChange]) -> Result<i64> {
        let (before, id) = (tree(db, self.parent_id)?, self.insert(db)?);
        for (path, text) in changes {
            let previous_id =
                before.iter().find(|entry| entry.path == *path).map(|it| it.change_id);
            self.add_change(db, id, path, previous_id, text.as_deref())?;
        }
        set_head(db, self.project_id, self.branch, id)?;
        let sql = "UPDATE code_projects SET active_at = ? WHERE id = ?";
        db.run(sql, params![self.created_at, self.project_id])?;
        Ok(id)
    }

    pub fn insert(&self, db: &Connection) -> Result<i64> {
        let origin = match self.origin {
            Origin::Push => "push",
            Origin::Setup => "setup",
            Origin::Editor => "editor",
            Origin::Merge => "merge",
        };
        let Self {
            project_id, branch, parent_id, merged_id, author_id, message, created_at, ..
        } = self;
        let seconds = created_at.seconds_since(Moment::TODAY);
        let hash =
            Sha256::digest(format!("{project_id} {parent_id:?} {author_id} {seconds} {message}"));
        db.insert(
            "INSERT INTO code_commits VALUES (NULL, lower(hex(?)), ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                &hash[..20],
                project_id,
                branch,
                parent_id,
                merged_id,
                author_id,
                message,
                origin,
                created_at
            ],
        )
    }

    pub fn add_change(
        &self,
        db: &Connection,
        commit_id: i64,
        path: &str,
        previous_id: Option<i64>,
        text: Option<&str>,
    ) -> Result<i64> {
        let sql = "INSERT INTO code_changes VALUES (NULL, ?, ?, ?, ?, ?)";
        db.insert(sql, params![commit_id, self.project_id, path, previous_id, text])
    }
}

/// Creates the branch if it is new.
pub fn set_head(db: &Connection, project_id: i64, branch: &str, head_id: i64) -> Result<()> {
    let sql = "INSERT INTO code_branches VALUES (NULL, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET head_id = ?3";
    db.run(sql, params![project_id, branch, head_id]).map(drop)
}

/// The files at a commit, in order of path.
pub fn tree(db: &Connection, commit_id: Option<i64>) -> Result<Vec<Entry>> {
    let from = "(WITH RECURSIVE line(id) AS (
            SELECT ? UNION ALL SELECT parent_id FROM code_commits JOIN line USING (id))
        SELECT id AS change_id, commit_id, path FROM code_changes WHERE text NOT NULL
        AND id IN (SELECT max(id) FROM code_changes WHERE commit_id IN line GROUP BY path)) ORDER BY path";
    db.all(from, [commit_id])
}

/// Whether one of the paths would have to be both a file and a folder.
pub fn paths_clash(one: &str, other: &str) -> bool {
    let holds = |folder: &str, path: &str| {
        path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    };
    holds(one, other) || holds(other, one)
}

/// The latest commit that both have.
pub fn merge_base(db: &Connection, one_id: i64, other_id: i64) -> Result<Option<i64>> {
    let (one, other) = (ancestry("SELECT ?1"), ancestry("SELECT ?2"));
    db.value(&format!("SELECT max(id) FROM ({one}) WHERE id IN ({other})"), [one_id, other_id])
}

/// A query for the ids that the query `heads` gives, and those of all their ancestors.
pub fn ancestry(heads: &str) -> String {
    format!(
        "WITH RECURSIVE line(id) AS ({heads}
            UNION SELECT parent_id FROM code_commits JOIN line USING (id) WHERE parent_id NOT NULL
            UNION SELECT merged_id FROM code_commits JOIN line USING (id) WHERE merged_id NOT NULL)
        SELECT id FROM line"
    )
}
