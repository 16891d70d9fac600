//! The open tabs after each step, which complete its observation.

use rusqlite::{Connection, OptionalExtension, params};
use tiltyard_model::{AttemptId, Step, StepDetail, Tab};

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word},
    record,
};

impl Store {
    /// As [`Self::add_step`], and in the same commit.
    pub async fn add_step_with_tabs(
        &self,
        id: AttemptId,
        step: Step,
        tabs: Vec<Tab>,
        detail: StepDetail,
    ) -> Result<(), StoreError> {
        let write = move |db: &Connection| {
            let index = record::add_step(db, id, &step)?;
            db.prepare_cached("UPDATE steps SET tabs = ? WHERE attempt_id = ? AND step = ?")?
                .execute(params![Json(&tabs), Word(id), index])?;
            Ok(index)
        };
        self.blocking(move |folder| folder.write_with_detail(id, detail, write)).await
    }

    /// Absent if the step was stored without them.
    pub async fn tabs(&self, id: AttemptId, step: u32) -> Result<Option<Vec<Tab>>, StoreError> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached("SELECT tabs FROM steps WHERE attempt_id = ? AND step = ?")?;
            let tabs = select.query_row(params![Word(id), step], |row| row.maybe_json("tabs"));
            Ok(tabs.optional()?.flatten())
        })
        .await
    }
}
