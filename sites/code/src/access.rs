//! Roles, memberships, and who may see a project.

use std::fmt;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Sql, record};

/// A condition on the project `p`, for the viewer whose id, or NULL, is `?1`.
pub const VISIBLE: &str = "(p.visibility = 'public' OR ?1 NOT NULL AND (p.visibility = 'internal'
    OR p.id IN (SELECT project_id FROM code_access WHERE user_id = ?1)))";

/// The same for the account `a`.
pub const VISIBLE_ACCOUNT: &str =
    "(a.visibility = 'public' OR ?1 NOT NULL AND (a.visibility = 'internal'
    OR a.id IN (SELECT group_id FROM code_members WHERE user_id = ?1)))";

/// From the most closed to the most open.
pub const VISIBILITIES: [&str; 3] = ["private", "internal", "public"];

/// Each may do all that the ones before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Sees a private project.
    Guest,
    /// Sorts issues, and keeps labels and milestones.
    Reporter,
    /// Commits and merges.
    Developer,
    /// Manages members and settings.
    Maintainer,
    /// May delete the project.
    Owner,
}

/// What has members.
#[derive(Clone, Copy)]
pub enum Circle {
    Project(i64),
    Group(i64),
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Guest, Self::Reporter, Self::Developer, Self::Maintainer, Self::Owner];

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.to_string() == name)
    }
}

impl Circle {
    /// Its `project_id` and `group_id` in `code_members`.
    pub fn columns(self) -> [Option<i64>; 2] {
        match self {
            Self::Project(id) => [Some(id), None],
            Self::Group(id) => [None, Some(id)],
        }
    }

    /// False if the person is a direct member already.
    pub fn admit(
        self,
        db: &Connection,
        user_id: i64,
        role: Role,
        expires_on: Option<&str>,
        time: Moment,
    ) -> Result<bool> {
        let [project_id, group_id] = self.columns();
        let sql = "INSERT OR IGNORE INTO code_members VALUES (NULL, ?, ?, ?, ?, ?, ?)";
        Ok(db.run(sql, params![project_id, group_id, user_id, role, expires_on, time])? > 0)
    }

    /// The highest, where someone is a member both directly and through a group.
    pub fn role_of(self, db: &Connection, user_id: Option<i64>) -> Result<Option<Role>> {
        record! {
            struct Held { role: Role }
        }
        let (from, id) = match self {
            Self::Project(id) => ("code_access WHERE project_id = ? AND user_id = ?", id),
            Self::Group(id) => ("code_members WHERE group_id = ? AND user_id = ?", id),
        };
        Ok(db.all::<Held>(from, params![id, user_id])?.iter().map(|held| held.role).max())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl ToSql for Role {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(self.to_string().into())
    }
}

impl FromSql for Role {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::parse(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}
