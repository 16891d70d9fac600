//! Which tasks a suite has, attempted or not.

use rusqlite::{OptionalExtension, params};

use crate::{
    Store, StoreError,
    columns::{Columns, Json},
};

impl Store {
    /// It writes, and calls `task_ids`, only for a suite that is new here.
    pub async fn note_suite(
        &self,
        hash: &str,
        task_ids: impl FnOnce() -> Vec<String>,
    ) -> Result<(), StoreError> {
        let (hash, wanted) = (hash.to_owned(), hash.to_owned());
        let is_known = self.read(move |db, _| {
            Ok(db.prepare_cached("SELECT 1 FROM suites WHERE hash = ?")?.exists([wanted])?)
        });
        if is_known.await? {
            return Ok(());
        }
        let ids = task_ids();
        self.write(move |db| {
            db.execute("INSERT OR IGNORE INTO suites VALUES (?, ?)", params![hash, Json(&ids)])?;
            Ok(())
        })
        .await
    }

    /// In the suite's order. Formats 1 and 2 did not keep them.
    pub async fn suite_task_ids(&self, hash: &str) -> Result<Option<Vec<String>>, StoreError> {
        let hash = hash.to_owned();
        self.read(move |db, _| {
            let mut select = db.prepare_cached("SELECT task_ids FROM suites WHERE hash = ?")?;
            Ok(select.query_row([hash], |row| row.json("task_ids")).optional()?)
        })
        .await
    }
}
