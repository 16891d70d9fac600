//! Dollars, counted in cents.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};

/// Stored as cents, and shown as `$1,299.50`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Money(pub i64);

impl Money {
    /// Reads an amount as people type it: `25`, `.5`, `$1,299.50`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('$').trim_start().replace(',', "");
        let (dollars, cents) = text.split_once('.').unwrap_or((&text, ""));
        let digits = format!("{dollars}{cents:0<2}");
        let sound = dollars.len() + cents.len() > 0
            && dollars.len() <= 9
            && cents.len() <= 2
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|_| sound).map(Self)
    }

    /// Halves of a cent round up.
    pub fn percent(self, percent: i64) -> Self {
        Self((self.0 * percent + 50).div_euclid(100))
    }

    pub fn is_zero(&self) -> bool {
        self.0 == 0
    }

    /// For a field or an address: `25` or `1299.50`.
    pub fn plain(&self) -> String {
        self.to_string().replace(['$', ','], "").trim_end_matches(".00").to_owned()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let cents = self.0.unsigned_abs();
        let mut dollars = (cents / 100).to_string();
        for index in (1..dollars.len().saturating_sub(2)).rev().step_by(3) {
            dollars.insert(index, ',');
        }
        write!(formatter, "{sign}${dollars}.{:02}", cents % 100)
    }
}

impl Add for Money {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Money {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i64> for Money {
    type Output = Self;
    fn mul(self, count: i64) -> Self {
        Self(self.0 * count)
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self(0), Add::add)
    }
}

impl ToSql for Money {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for Money {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_shown_and_read_back() {
        for (cents, shown, plain) in [
            (5, "$0.05", "0.05"),
            (10_000, "$100.00", "100"),
            (129_950, "$1,299.50", "1299.50"),
            (123_456_700, "$1,234,567.00", "1234567"),
        ] {
            assert_eq!(Money(cents).to_string(), shown);
            assert_eq!(Money(cents).plain(), plain);
            assert_eq!([Money::parse(shown), Money::parse(plain)], [Some(Money(cents)); 2]);
        }
    }

    #[test]
    fn what_is_not_an_amount_is_refused() {
        for text in ["", ".", "$", "-1", "+1", "1.234", "1e3", "ten", "99999999999999999999"] {
            assert_eq!(Money::parse(text), None, "{text}");
        }
    }
}
