//! The union of data folders, less what was withdrawn.
//!
//! Each source is first rebuilt in a database of our own making, and checked there. Its files are
//! copied next, and then the rows of all sources are added in one transaction.

mod attempt;
mod imports;
mod protocols;
mod shards;
mod snapshot;
mod source;
mod tables;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;
use utoipa::ToSchema;

pub use self::{snapshot::Snapshot, source::Source};
use self::{source::Staged, tables::Effect};
use crate::{
    Store, StoreError,
    folder::Folder,
    oversight::{SharedCode, erase, shared_codes},
    schema::texts,
};

type Result<T> = std::result::Result<T, StoreError>;

/// Says why a study's protocol cannot be read, since the store does not look into one.
pub type ProtocolCheck = fn(&str) -> std::result::Result<(), String>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct MergeReport {
    /// Nothing was stored.
    pub dry_run: bool,
    pub sources: Vec<MergedSource>,
    /// Participants of this folder who had withdrawn elsewhere, and are now erased here too.
    pub erased: u32,
    /// Of the whole folder after the merge.
    pub shared_codes: Vec<SharedCode>,
    /// What could not be cleared of those who were erased.
    pub warnings: Vec<String>,
}

/// What one source added to the folder and the sources before it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct MergedSource {
    pub source: String,
    pub format: u32,
    pub studies: u32,
    pub participants: u32,
    pub runs: u32,
    pub attempts: u32,
    /// Attempts that were here, and gained their end, a verdict or a rating.
    pub updated_attempts: u32,
    pub rulings: u32,
    pub notes: u32,
    pub exclusions: u32,
    pub withdrawals: u32,
    pub imports: u32,
    pub files: u32,
    /// Whether it added or changed anything at all.
    pub changed: bool,
    /// Attempts that had not ended there. They count as interrupted until a later merge.
    pub still_running: u32,
    /// Participants who withdrew and whom the source still holds. They were left out.
    pub still_holds_withdrawn: u32,
}

impl Store {
    /// Adds all of `sources` or nothing, and changes none of them.
    pub async fn merge(
        &self,
        sources: &[Source],
        check: ProtocolCheck,
        dry_run: bool,
    ) -> Result<MergeReport> {
        let sources = sources.to_vec();
        self.blocking(move |folder| merge(folder, &sources, check, dry_run)).await
    }

    /// A folder for passing files. What a crash leaves in it is removed when the store next opens.
    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(self.folder())
    }
}

/// It is removed when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    fn new(folder: &Folder) -> Result<Self> {
        let path = folder.files.scratch_path("merge");
        fs::create_dir(&path).map_err(StoreError::disk(&path))?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).ok();
    }
}

fn merge(
    folder: &Folder,
    sources: &[Source],
    check: ProtocolCheck,
    dry_run: bool,
) -> Result<MergeReport> {
    folder.recover()?;
    let scratches = sources.iter().map(|_| Scratch::new(folder)).collect::<Result<Vec<_>>>()?;
    let staged = sources.iter().zip(&scratches);
    let staged = staged.map(|(source, scratch)| Staged::new(folder, source, scratch, check));
    let mut staged = staged.collect::<Result<Vec<_>>>()?;

    // Not a byte of someone who withdrew is copied, whichever folder knows of it.
    let mut withdrawn = folder.read(erase::withdrawn)?;
    for source in &staged {
        withdrawn.extend(erase::withdrawn(&source.db)?);
    }
    let mut copied = BTreeSet::new();
    let mut notes = Vec::new();
    for source in &mut staged {
        source.leave_out(&withdrawn)?;
        let names = source.choose_files(&folder.files, &mut copied)?;
        notes.push(folder.files.note_names(names)?);
    }
    let files = staged.iter().try_for_each(|source| source.bring_files(&folder.files, dry_run));
    let merged = files.and_then(|()| add_rows(folder, staged, withdrawn, dry_run));
    if dry_run || folder.sweep(copied.into_iter().collect()).is_ok() {
        notes.iter().for_each(|note| drop(fs::remove_file(note)));
    }

    let mut report = merged?;
    if !dry_run {
        report.warnings = folder.scrub();
    }
    Ok(report)
}

fn add_rows(
    folder: &Folder,
    staged: Vec<Staged>,
    withdrawn: BTreeSet<String>,
    dry_run: bool,
) -> Result<MergeReport> {
    let files = folder.files.clone();
    folder.writer.write(move |db| {
        db.execute_batch("SAVEPOINT merge")?;
        let mut report = MergeReport { dry_run, ..MergeReport::default() };
        let before = erase::present(db)?;
        // First, so that an import which both sides have lacks the same rows in each.
        erase::erase_imported(db, &withdrawn)?;
        for source in &staged {
            report.sources.push(add_source(db, source).map_err(|error| source.blame(error))?);
        }
        for participant in erase::withdrawn(db)?.intersection(&erase::present(db)?) {
            erase::erase(db, participant)?;
            report.erased += u32::from(before.contains(participant));
        }
        report.shared_codes = shared_codes(db)?;
        if dry_run {
            db.execute_batch("ROLLBACK TO merge")?;
        } else {
            staged.iter().try_for_each(|source| source.ensure_files(&files))?;
        }
        db.execute_batch("RELEASE merge")?;
        Ok(report)
    })
}

fn add_source(db: &Connection, source: &Staged) -> Result<MergedSource> {
    shards::warn_of_other_settings(db, &source.db)?;
    let mut merged = source.summary.clone();
    merged.changed = protocols::reconcile(db, &source.db)? || merged.files > 0;
    for table in &tables::BEFORE_ATTEMPTS {
        merged.count(table.name, &table.unite(db, &source.db)?);
    }
    merged.count("imports", &imports::unite(db, &source.db)?);
    let attempts = texts(&source.db, "SELECT id FROM attempts ORDER BY id", [])?;
    let attempts = attempts.iter().map(|id| attempt::unite(db, &source.db, id));
    merged.count("attempts", &attempts.collect::<Result<Vec<_>>>()?);
    for table in &tables::REMARKS {
        merged.count(table.name, &table.unite(db, &source.db)?);
    }
    Ok(merged)
}

impl MergedSource {
    fn count(&mut self, table: &str, effects: &[Effect]) {
        let count = |wanted| effects.iter().filter(|effect| **effect == wanted).count() as u32;
        self.changed |= effects.iter().any(|effect| *effect != Effect::None);
        let added = match table {
            "attempts" => {
                self.updated_attempts = count(Effect::Updated);
                &mut self.attempts
            }
            "studies" => &mut self.studies,
            "participants" => &mut self.participants,
            "runs" => &mut self.runs,
            "rulings" => &mut self.rulings,
            "notes" => &mut self.notes,
            "exclusions" => &mut self.exclusions,
            "withdrawals" => &mut self.withdrawals,
            "imports" => &mut self.imports,
            _ => return,
        };
        *added = count(Effect::Added);
    }
}
