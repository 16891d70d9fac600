//! The world's own time. No site reads the real clock.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{DateTime, datetime};
use rusqlite::Connection;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};

use crate::Sql;

/// A time in the world. Stored as `2026-03-18 09:00:00`, which SQLite's date functions read, and
/// shown as `March 18, 2026`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(DateTime);

impl Moment {
    /// When every attempt starts. All generated history is earlier.
    pub const TODAY: Self = Self(datetime(2026, 3, 18, 9, 0, 0, 0));

    /// The time for a new row: a second later at each call, so that new rows keep their order.
    pub fn tick(connection: &Connection) -> rusqlite::Result<Self> {
        let seconds =
            connection.value("UPDATE _clock SET seconds = seconds + 1 RETURNING seconds", [])?;
        Ok(Self::TODAY.plus_seconds(seconds))
    }

    pub fn plus_days(self, days: i64) -> Self {
        self.plus_seconds(days * 86_400)
    }

    pub fn plus_seconds(self, seconds: i64) -> Self {
        Self(self.0.saturating_add(SignedDuration::from_secs(seconds)))
    }

    /// With `strftime` directives.
    pub fn format(&self, pattern: &str) -> String {
        self.0.strftime(pattern).to_string()
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.strftime("%B %-d, %Y").fmt(formatter)
    }
}

impl ToSql for Moment {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(format!("{} {}", self.0.date(), self.0.time()).into())
    }
}

impl FromSql for Moment {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}
