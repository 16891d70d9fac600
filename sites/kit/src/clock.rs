//! The world's own time. No site reads the real clock.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, datetime};
use rusqlite::Connection;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};

use crate::{Sql, count_of};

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

    /// The start of a day typed as `2026-03-18` or `3/18/2026`.
    pub fn parse_date(text: &str) -> Option<Self> {
        let pattern = if text.contains('/') { "%m/%d/%Y" } else { "%Y-%m-%d" };
        let date = Date::strptime(pattern, text.trim()).ok()?;
        (date.year() >= 1000).then(|| Self(date.into()))
    }

    pub fn start_of_day(self) -> Self {
        Self(self.0.date().to_datetime(Time::midnight()))
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.0.duration_since(earlier.0).as_secs()
    }

    /// `2026-03-18`.
    pub fn iso_date(&self) -> String {
        self.0.date().to_string()
    }

    /// `3 days ago` or `in 2 months`, seen from [`Self::TODAY`] and rounded down. What an attempt
    /// adds is `just now`.
    pub fn ago(&self) -> String {
        const HOUR: i64 = 3_600;
        const DAY: i64 = 24 * HOUR;
        const UNITS: [(i64, &str); 5] = [
            (365 * DAY, "year"),
            (30 * DAY, "month"),
            (DAY, "day"),
            (HOUR, "hour"),
            (60, "minute"),
        ];
        let seconds = Self::TODAY.seconds_since(*self);
        match UNITS.into_iter().find(|(length, _)| seconds.abs() >= *length) {
            Some((length, unit)) if seconds > 0 => {
                format!("{} ago", count_of(seconds / length, unit))
            }
            Some((length, unit)) if length >= HOUR => {
                format!("in {}", count_of(-seconds / length, unit))
            }
            _ => "just now".into(),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_times() {
        for (seconds, expected) in [
            (-59, "just now"),
            (900, "just now"),
            (-60, "1 minute ago"),
            (-86_399, "23 hours ago"),
            (-45 * 86_400, "1 month ago"),
            (-800 * 86_400, "2 years ago"),
            (2 * 86_400, "in 2 days"),
        ] {
            assert_eq!(Moment::TODAY.plus_seconds(seconds).ago(), expected);
        }
    }

    #[test]
    fn typed_dates() {
        for good in ["2026-03-18", " 3/18/2026", "03/18/2026", "2026-3-18"] {
            assert_eq!(Moment::parse_date(good), Some(Moment::TODAY.start_of_day()), "{good}");
        }
        for bad in ["", "2026-02-30", "18/3/2026", "3/18/26", "2026-03-18x", "99999-01-01"] {
            assert_eq!(Moment::parse_date(bad), None, "{bad}");
        }
    }
}
