//! The store's operations. Each runs off the async threads; its SQL is in another module.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use rusqlite::Connection;
use tiltyard_model::{
    ActorKind, ActorName, AttemptEnd, AttemptId, AttemptStart, Exchange, RowChange, Run, RunId,
    Slot, Step, StepDetail, SuiteId,
};

use crate::{
    AttemptSummary, HistoryFilter, StoreError, StoredAttempt, Tally,
    files::{Files, Kind},
    folder::Folder,
    history, record, replay, runs,
    schema::DATABASE,
};

type Result<T> = std::result::Result<T, StoreError>;

/// A data folder, which several processes may share. A write returns only once it is on disk, and
/// goes through even if its caller stops waiting. The attempts that a store begins are its own
/// until its last clone is dropped.
#[derive(Clone)]
pub struct Store(Arc<Folder>);

impl Store {
    /// Creates or upgrades the folder as needed, and recovers.
    pub fn open(data: &Path) -> Result<Self> {
        let folder = Folder::open(data).map_err(|error| error.at(&data.join(DATABASE)))?;
        Ok(Self(Arc::new(folder)))
    }

    /// Marks the attempts whose process has died as interrupted, and counts them. It writes
    /// nothing if there are none.
    pub async fn recover(&self) -> Result<usize> {
        self.blocking(Folder::recover).await
    }

    /// Changes whenever any process has written. Only values from one store can be compared.
    pub async fn revision(&self) -> Result<u64> {
        self.blocking(Folder::revision).await
    }

    pub async fn begin_run(&self, run: &Run, slots: &[Slot]) -> Result<()> {
        let (run, slots) = (run.clone(), slots.to_vec());
        self.write(move |db| runs::begin(db, &run, &slots)).await
    }

    pub async fn run(&self, id: RunId) -> Result<Option<Run>> {
        self.read(move |db, _| runs::find(db, id)).await
    }

    /// The actor's open run on that suite, which is made if there is none.
    pub async fn open_run(&self, actor: &ActorName, suite: &SuiteId) -> Result<Run> {
        let (actor, suite) = (actor.clone(), suite.clone());
        self.write(move |db| runs::open(db, &actor, &suite)).await
    }

    /// The repeat of the task's first pending slot. If it has none, an open run gains one.
    pub async fn add_slot(&self, run: RunId, task: &str) -> Result<u32> {
        self.recover().await?;
        let task = task.to_owned();
        self.write(move |db| runs::add_slot(db, run, &task)).await
    }

    /// The slots with no attempt, or only ones that a fault or an interruption ended, in order.
    pub async fn pending_slots(&self, run: RunId) -> Result<Vec<Slot>> {
        self.recover().await?;
        self.read(move |db, _| runs::pending_slots(db, run)).await
    }

    /// In an open run, an attempt whose slot was filled meanwhile takes the task's next one.
    pub async fn begin_attempt(&self, start: &AttemptStart) -> Result<()> {
        let (start, owner) = (start.clone(), self.0.owner.id.clone());
        self.write(move |db| record::begin(db, &start, &owner)).await
    }

    /// Steps come in rising order, and none after the end.
    pub async fn add_step(&self, id: AttemptId, step: Step, detail: StepDetail) -> Result<()> {
        let write = move |db: &Connection| record::add_step(db, id, &step);
        self.blocking(move |folder| folder.write_with_detail(id, detail, write)).await
    }

    /// `last` holds the changes and requests that followed the last step.
    pub async fn end_attempt(
        &self,
        id: AttemptId,
        end: &AttemptEnd,
        last: StepDetail,
    ) -> Result<()> {
        let end = end.clone();
        let write = move |db: &Connection| record::end(db, id, &end);
        self.blocking(move |folder| folder.write_with_detail(id, last, write)).await
    }

    /// Also removes the files that no other attempt uses. A running attempt is refused.
    pub async fn delete_attempt(&self, id: AttemptId) -> Result<()> {
        self.blocking(move |folder| {
            folder.recover()?;
            folder.writer.write(move |db| record::delete(db, id))?;
            folder.sweep(Vec::new())
        })
        .await
    }

    /// Newest first.
    pub async fn history(&self, filter: &HistoryFilter) -> Result<Vec<AttemptSummary>> {
        let filter = filter.clone();
        self.read(move |db, _| history::list(db, &filter)).await
    }

    /// By task id, for the tasks of one suite that this kind of actor has attempted.
    pub async fn tallies(
        &self,
        suite_hash: &str,
        kind: ActorKind,
    ) -> Result<BTreeMap<String, Tally>> {
        let suite_hash = suite_hash.to_owned();
        self.read(move |db, _| history::tallies(db, &suite_hash, kind)).await
    }

    pub async fn attempt(&self, id: AttemptId) -> Result<Option<StoredAttempt>> {
        self.read(move |db, _| replay::attempt(db, id)).await
    }

    /// PNG.
    pub async fn screenshot(&self, id: AttemptId, step: u32) -> Result<Option<Vec<u8>>> {
        self.read(move |db, files| replay::step_file(db, files, id, step, Kind::Screenshot)).await
    }

    pub async fn tree(&self, id: AttemptId, step: u32) -> Result<Option<String>> {
        let tree = self.read(move |db, files| replay::step_file(db, files, id, step, Kind::Tree));
        Ok(tree.await?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Each step's in turn, so a row that several steps changed comes several times.
    pub async fn changes(&self, id: AttemptId) -> Result<Vec<RowChange>> {
        self.read(move |db, _| replay::changes(db, id)).await
    }

    /// In the order they began.
    pub async fn requests(&self, id: AttemptId) -> Result<Vec<Exchange>> {
        self.read(move |db, files| replay::requests(db, files, id)).await
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection, &Files) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(|folder| folder.read(|db| read(db, &folder.files))).await
    }

    async fn write<T: Send + 'static>(
        &self,
        write: impl Fn(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(|folder| folder.writer.write(write)).await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let folder = self.0.clone();
        let task = tokio::task::spawn_blocking(move || {
            work(&folder).map_err(|error| error.at(&folder.path.join(DATABASE)))
        });
        task.await.map_err(|error| StoreError::Stopped(error.to_string()))?
    }
}
