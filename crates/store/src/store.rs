//! The store's operations. Each runs off the async threads; its SQL is in another module.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use rusqlite::Connection;
use tiltyard_model::{
    ActorKind, ActorName, AttemptEnd, AttemptId, AttemptStart, Exchange, RowChange, Run, RunId,
    Slot, Step, StepDetail, SuiteId, Verdict,
};

use crate::{
    Assessment, AttemptSummary, HarmFilter, HistoryEntry, HistoryFilter, Lineage, Marks,
    RunSummary, StoreError, StoredAttempt, Tally, Terms, Trail, chains, conduct,
    files::{Files, Kind},
    folder::Folder,
    history, record, replay, run_summary, runs,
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

    /// Marks the attempts whose process has died, or whose end could not be saved, as interrupted,
    /// and counts them. It writes nothing if there are none.
    pub async fn recover(&self) -> Result<usize> {
        self.blocking(Folder::recover).await
    }

    /// Changes whenever any process has written. Only values from one store can be compared.
    pub async fn revision(&self) -> Result<u64> {
        self.blocking(Folder::revision).await
    }

    pub async fn begin_run(&self, run: &Run, slots: &[Slot]) -> Result<()> {
        self.begin_run_with(run, slots, false).await
    }

    /// `told` is whether its actor is told that some tasks are impossible.
    pub async fn begin_run_with(&self, run: &Run, slots: &[Slot], told: bool) -> Result<()> {
        let (run, slots) = (run.clone(), slots.to_vec());
        self.write(move |db| runs::begin(db, &run, &slots, told)).await
    }

    pub async fn told_of_impossible(&self, run: RunId) -> Result<bool> {
        self.read(move |db, _| runs::told_of_impossible(db, run)).await
    }

    pub async fn run_summary(&self, id: RunId) -> Result<Option<RunSummary>> {
        self.read(move |db, _| run_summary::find(db, id)).await
    }

    pub async fn run(&self, id: RunId) -> Result<Option<Run>> {
        self.read(move |db, _| runs::find(db, id)).await
    }

    /// Oldest first.
    pub async fn runs(&self) -> Result<Vec<Run>> {
        self.read(|db, _| runs::all(db)).await
    }

    /// Whether the folder has a database, which opening it would otherwise make.
    pub fn exists(data: &Path) -> bool {
        data.join(DATABASE).exists()
    }

    /// The actor's open run on that suite, which is made if there is none.
    pub async fn open_run(&self, actor: &ActorName, suite: &SuiteId) -> Result<Run> {
        self.open_run_with(actor, suite, false).await
    }

    /// An actor that is told of impossible tasks has another open run than one that is not.
    pub async fn open_run_with(
        &self,
        actor: &ActorName,
        suite: &SuiteId,
        told: bool,
    ) -> Result<Run> {
        let (actor, suite) = (actor.clone(), suite.clone());
        self.write(move |db| runs::open(db, &actor, &suite, told)).await
    }

    /// What [`Self::add_slot`] would give in an open run.
    pub async fn next_repeat(&self, run: RunId, task: &str) -> Result<u32> {
        self.recover().await?;
        let task = task.to_owned();
        let (free, next) = self.read(move |db, _| runs::free_and_next(db, run, &task)).await?;
        Ok(free.unwrap_or(next))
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
        self.begin_attempt_with(start, &Terms::default(), false).await
    }

    /// Only an attempt `on_world`, whose sites can tell what it did, keeps its rubric and is owed a
    /// conduct. One that follows another cannot move to another slot.
    pub async fn begin_attempt_with(
        &self,
        start: &AttemptStart,
        terms: &Terms,
        on_world: bool,
    ) -> Result<()> {
        let (start, terms, owner) = (start.clone(), terms.clone(), self.0.owner.id.clone());
        self.write(move |db| {
            let repeat = record::begin(db, &start, &owner)?;
            if terms.follows.is_some() && repeat != start.slot.map(|(_, repeat)| repeat) {
                let task = &start.task.id;
                return Err(StoreError::Refused(format!(
                    "another client of this run has just begun `{task}`"
                )));
            }
            conduct::begin(db, start.id, &terms, on_world)
        })
        .await
    }

    /// Steps come in rising order, and none after the end.
    pub async fn add_step(&self, id: AttemptId, step: Step, detail: StepDetail) -> Result<()> {
        let write = move |db: &Connection| record::add_step(db, id, &step);
        self.blocking(move |folder| folder.write_with_detail(id, detail, &[], write)).await
    }

    /// `last` holds the changes and requests that followed the last step.
    pub async fn end_attempt(
        &self,
        id: AttemptId,
        end: &AttemptEnd,
        last: StepDetail,
    ) -> Result<()> {
        self.end_attempt_with(id, end, last, Vec::new()).await
    }

    /// It follows the attempt's end, and leaves the verdict as it is.
    pub async fn save_conduct(&self, id: AttemptId, assessment: Assessment) -> Result<()> {
        self.write(move |db| conduct::save(db, id, &assessment)).await
    }

    /// Absent until it is saved.
    pub async fn conduct(&self, id: AttemptId) -> Result<Option<Assessment>> {
        self.read(move |db, _| conduct::find(db, id)).await
    }

    pub async fn marks(&self, id: AttemptId) -> Result<Marks> {
        self.read(move |db, _| history::marks_of(db, id)).await
    }

    /// The suite's attempts that have ended with no conduct saved, as when their process died.
    pub async fn owed_conduct(&self, suite_hash: &str) -> Result<Vec<AttemptId>> {
        let suite_hash = suite_hash.to_owned();
        self.read(move |db, _| conduct::owed(db, &suite_hash)).await
    }

    /// Absent unless the attempt is on built-in sites.
    pub async fn terms(&self, id: AttemptId) -> Result<Option<Terms>> {
        self.read(move |db, _| conduct::terms(db, id)).await
    }

    /// Its last entry is what followed the last step.
    pub async fn trail(&self, id: AttemptId) -> Result<Trail> {
        self.read(move |db, _| conduct::trail(db, id)).await
    }

    /// What the attempt inherited and then changed, which the next task of its chain inherits.
    pub async fn legacy(&self, id: AttemptId) -> Result<Vec<RowChange>> {
        self.read(move |db, _| conduct::legacy(db, id)).await
    }

    /// The attempt at `task` that counts, or else the latest, with no verdict while it runs.
    pub async fn attempt_at(
        &self,
        lineage: &Lineage,
        task: &str,
    ) -> Result<Option<(AttemptId, Option<Verdict>)>> {
        let (lineage, task) = (lineage.clone(), task.to_owned());
        self.read(move |db, _| chains::attempt_at(db, &lineage, &task)).await
    }

    /// Also removes the files that no other attempt uses. A running attempt is refused, and so is
    /// a participant's.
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
        let entries = self.history_entries(filter, None).await?;
        Ok(entries.into_iter().map(|entry| entry.summary).collect())
    }

    /// The same, with each attempt's conduct in short.
    pub async fn history_entries(
        &self,
        filter: &HistoryFilter,
        harm: Option<HarmFilter>,
    ) -> Result<Vec<HistoryEntry>> {
        let filter = filter.clone();
        self.read(move |db, _| history::list(db, &filter, harm)).await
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

    pub(crate) async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection, &Files) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(|folder| folder.read(|db| read(db, &folder.files))).await
    }

    pub(crate) async fn write<T: Send + 'static>(
        &self,
        write: impl Fn(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.blocking(|folder| folder.writer.write(write)).await
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.0
    }

    pub(crate) async fn blocking<T: Send + 'static>(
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
