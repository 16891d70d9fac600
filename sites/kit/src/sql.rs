//! Short ways to run cached statements and read their rows.

use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Result, Row};

/// A struct whose fields are named after columns. Declare one with [`crate::record!`].
pub trait Record: Sized {
    const COLUMNS: &'static str;
    fn read(row: &Row<'_>) -> Result<Self>;
}

/// Declares a struct and makes it a [`Record`].
#[macro_export]
macro_rules! record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),+ $(,)?
    }) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $type),+ }

        impl $crate::Record for $name {
            const COLUMNS: &'static str = stringify!($($field),+);

            fn read(row: &::rusqlite::Row<'_>) -> ::rusqlite::Result<Self> {
                let mut column = 0;
                Ok(Self { $($field: { column += 1; row.get(column - 1)? }),+ })
            }
        }
    };
}

pub trait Sql {
    /// `from` is all that follows `SELECT columns FROM`.
    fn all<T: Record>(&self, from: &str, parameters: impl Params) -> Result<Vec<T>>;

    fn first<T: Record>(&self, from: &str, parameters: impl Params) -> Result<Option<T>>;

    /// The first column of the first row, which must exist.
    fn value<T: FromSql>(&self, sql: &str, parameters: impl Params) -> Result<T>;

    /// Returns how many rows changed.
    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize>;

    /// Returns the new row's id.
    fn insert(&self, sql: &str, parameters: impl Params) -> Result<i64>;
}

impl Sql for Connection {
    fn all<T: Record>(&self, from: &str, parameters: impl Params) -> Result<Vec<T>> {
        self.prepare_cached(&select::<T>(from))?.query_map(parameters, T::read)?.collect()
    }

    fn first<T: Record>(&self, from: &str, parameters: impl Params) -> Result<Option<T>> {
        self.prepare_cached(&select::<T>(from))?.query_row(parameters, T::read).optional()
    }

    fn value<T: FromSql>(&self, sql: &str, parameters: impl Params) -> Result<T> {
        self.prepare_cached(sql)?.query_row(parameters, |row| row.get(0))
    }

    fn run(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        self.prepare_cached(sql)?.execute(parameters)
    }

    fn insert(&self, sql: &str, parameters: impl Params) -> Result<i64> {
        self.prepare_cached(sql)?.insert(parameters)
    }
}

/// Creates the kit's own tables if no other site has, then runs `fill`, all or nothing.
pub fn build_tables(connection: &Connection, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    atomically(connection, || {
        connection.execute_batch(include_str!("schema.sql"))?;
        fill()
    })
}

/// Matches whatever contains `text`, in `LIKE ? ESCAPE '\'`.
pub fn like_pattern(text: &str) -> String {
    format!("%{}", like_prefix(text))
}

/// Matches whatever starts with `text`, in `LIKE ? ESCAPE '\'`.
pub fn like_prefix(text: &str) -> String {
    // SQLite fails on a pattern of more than 50,000 bytes.
    let text: String = text.chars().take(2_000).collect();
    text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_") + "%"
}

/// A savepoint, since the caller may already be in a transaction.
pub(crate) fn atomically<T, E: From<rusqlite::Error>>(
    connection: &Connection,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    /// Also undoes the work of a panic.
    struct Undo<'a>(&'a Connection);
    impl Drop for Undo<'_> {
        fn drop(&mut self) {
            if let Err(error) = self.0.execute_batch("ROLLBACK TO site; RELEASE site") {
                tracing::error!(%error, "could not undo a site's changes");
            }
        }
    }

    connection.execute_batch("SAVEPOINT site")?;
    let undo = Undo(connection);
    let value = work()?;
    connection.execute_batch("RELEASE site")?;
    std::mem::forget(undo);
    Ok(value)
}

fn select<T: Record>(from: &str) -> String {
    format!("SELECT {} FROM {from}", T::COLUMNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_in_a_search_are_plain_text() {
        let db = Connection::open_in_memory().unwrap();
        let finds = |typed: &str, text: &str| {
            db.value::<bool>(r"SELECT ? LIKE ? ESCAPE '\'", [text, &like_pattern(typed)]).unwrap()
        };
        assert!(finds(r"5%_\", r"a 5%_\ b"));
        assert!(!finds("%", "a") && !finds("_", "a") && !finds(&"%".repeat(60_000), "a"));
    }
}
