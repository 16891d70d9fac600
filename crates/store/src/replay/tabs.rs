//! The open tabs after each step, which complete its observation.

use rusqlite::{OptionalExtension, params};
use tiltyard_model::{AttemptId, Step, StepDetail, Tab};

use crate::{
    StepExtras, Store, StoreError,
    columns::{Columns, Word},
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
        self.add_step_with(id, step, StepExtras { tabs, ..StepExtras::default() }, detail).await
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
