//! How the model's types sit in columns. Words are spelt as in JSON.

use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{
    Row, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tiltyard_model::{ActorName, SuiteId};

/// An id or a plain enum, as bare text.
pub(crate) struct Word<T>(pub T);

pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let word = serde_json::to_value(&self.0).and_then(serde_json::from_value::<String>);
        word.map(ToSqlOutput::from).map_err(unwritable)
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(Value::from(value.as_str()?)).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        to_json(&self.0).map(ToSqlOutput::from)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(unwritable)
}

fn unwritable(error: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(error.into())
}

/// SQLite's integers are signed, and an agent's absurd token count must not cost it a step.
pub(crate) fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

pub(crate) fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64
}

pub(crate) trait Columns {
    fn word<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T>;
    fn maybe_word<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>>;
    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T>;
    fn maybe_json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>>;
    fn unsigned(&self, column: &str) -> rusqlite::Result<u64>;
    fn actor(&self) -> rusqlite::Result<ActorName>;
    fn suite(&self) -> rusqlite::Result<SuiteId>;
}

impl Columns for Row<'_> {
    fn word<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T> {
        self.get(column).map(|Word(value)| value)
    }

    fn maybe_word<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>> {
        Ok(self.get::<_, Option<_>>(column)?.map(|Word(value)| value))
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T> {
        self.get(column).map(|Json(value)| value)
    }

    fn maybe_json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>> {
        Ok(self.get::<_, Option<_>>(column)?.map(|Json(value)| value))
    }

    fn unsigned(&self, column: &str) -> rusqlite::Result<u64> {
        self.get(column).map(i64::unsigned_abs)
    }

    fn actor(&self) -> rusqlite::Result<ActorName> {
        Ok(ActorName { name: self.get("actor")?, kind: self.word("actor_kind")? })
    }

    fn suite(&self) -> rusqlite::Result<SuiteId> {
        let (name, hash) = (self.get("suite")?, self.get("suite_hash")?);
        Ok(SuiteId { name, hash, seed: self.maybe_json("seed")? })
    }
}
