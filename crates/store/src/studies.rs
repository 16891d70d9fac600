//! Studies and their protocols. A protocol is JSON that the store does not look into.

use rusqlite::{Connection, OptionalExtension, Row, params};
use tiltyard_model::{Run, RunId, Slot, SuiteId};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word, now_ms},
    runs,
};

const ADD_RUN: &str = "INSERT OR IGNORE INTO study_runs (run_id, study_id) VALUES (?, ?)";

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StoredStudy {
    pub id: String,
    pub name: String,
    /// For `tiltyard_study::Protocol::from_json`.
    pub protocol: String,
    pub hash: String,
    pub suite: SuiteId,
    pub created_at_ms: i64,
    pub frozen_at_ms: Option<i64>,
}

/// What refers to a study in this data folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StudyUse {
    /// Without pilots and those who withdrew.
    pub participants: u32,
    pub pilots: u32,
    pub withdrawals: u32,
    pub runs: u32,
}

impl StoredStudy {
    /// One that is created now, with a new id.
    pub fn new(name: String, protocol: String, hash: String, suite: SuiteId) -> Self {
        let id = Uuid::now_v7().to_string();
        Self { id, name, protocol, hash, suite, created_at_ms: now_ms(), frozen_at_ms: None }
    }
}

impl Store {
    /// Adds the study, or replaces the one with its id unless that is frozen.
    pub async fn save_study(&self, study: &StoredStudy) -> Result<(), StoreError> {
        self.save_study_with(study, None).await
    }

    /// Agents' runs stay with a changed study only if `alike` is the hash that it had until now.
    pub async fn save_study_with(
        &self,
        study: &StoredStudy,
        alike: Option<String>,
    ) -> Result<(), StoreError> {
        let study = study.clone();
        self.write(move |db| {
            if let Some(old) = find(db, &study.id)?.filter(|old| old.frozen_at_ms.is_some()) {
                return Err(StoreError::Refused(format!(
                    "the study `{}` is frozen, so its design cannot change; make a copy under \
                     another name",
                    old.name
                )));
            }
            require_free_name(db, &study)?;
            db.execute(
                "DELETE FROM study_runs WHERE study_id IN
                   (SELECT id FROM studies WHERE id = ? AND hash <> ? AND hash IS NOT ?)",
                params![study.id, study.hash, alike],
            )?;
            db.execute(
                "INSERT INTO studies
                   (id, name, protocol, hash, suite, suite_hash, seed, created_at_ms, frozen_at_ms)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                 ON CONFLICT (id) DO UPDATE SET name = ?2, protocol = ?3, hash = ?4, suite = ?5,
                   suite_hash = ?6, seed = ?7, frozen_at_ms = ?9",
                params![
                    study.id,
                    study.name,
                    study.protocol,
                    study.hash,
                    study.suite.name,
                    study.suite.hash,
                    study.suite.seed.map(Json),
                    study.created_at_ms,
                    study.frozen_at_ms,
                ],
            )?;
            Ok(())
        })
        .await
    }

    /// Newest first.
    pub async fn studies(&self) -> Result<Vec<StoredStudy>, StoreError> {
        self.read(|db, _| {
            let mut select =
                db.prepare_cached("SELECT * FROM studies ORDER BY created_at_ms DESC, id DESC")?;
            Ok(select.query_map([], stored_study)?.collect::<Result<_, _>>()?)
        })
        .await
    }

    pub async fn study(&self, id: &str) -> Result<Option<StoredStudy>, StoreError> {
        let id = id.to_owned();
        self.read(move |db, _| find(db, &id)).await
    }

    /// Freezes it unless it is frozen. `hash` is the protocol that the caller goes on with.
    pub async fn freeze_study(&self, id: &str, hash: &str) -> Result<(), StoreError> {
        let (id, hash) = (id.to_owned(), hash.to_owned());
        self.write(move |db| {
            require_hash(db, &id, &hash)?;
            let freeze =
                "UPDATE studies SET frozen_at_ms = ? WHERE id = ? AND frozen_at_ms IS NULL";
            db.execute(freeze, params![now_ms(), id])?;
            Ok(())
        })
        .await
    }

    pub async fn study_use(&self, id: &str) -> Result<StudyUse, StoreError> {
        let id = id.to_owned();
        self.read(move |db, _| uses(db, &id)).await
    }

    /// Only one that nobody took part in. Agents' runs on it are kept.
    pub async fn delete_study(&self, id: &str) -> Result<(), StoreError> {
        let id = id.to_owned();
        self.write(move |db| {
            let StudyUse { participants, pilots, withdrawals, .. } = uses(db, &id)?;
            if participants + pilots + withdrawals > 0 {
                let why = "someone has taken part in this study, so it cannot be deleted";
                return Err(StoreError::Refused(why.into()));
            }
            db.execute("DELETE FROM studies WHERE id = ?", [&id])?;
            Ok(())
        })
        .await
    }

    pub async fn add_study_run(&self, study: &str, run: RunId) -> Result<(), StoreError> {
        let study = study.to_owned();
        self.write(move |db| {
            db.execute(ADD_RUN, params![Word(run), study])?;
            Ok(())
        })
        .await
    }

    /// Begins an agent's run for the study, whose protocol must still have this hash.
    pub async fn begin_study_run(
        &self,
        study: &str,
        hash: &str,
        run: &Run,
        slots: &[Slot],
    ) -> Result<(), StoreError> {
        let (study, hash) = (study.to_owned(), hash.to_owned());
        let (run, slots) = (run.clone(), slots.to_vec());
        self.write(move |db| begin_run(db, &study, &hash, &run, &slots)).await
    }

    /// The actor's first open run for the study. If there is none, `new` is begun.
    pub async fn open_study_run(
        &self,
        study: &str,
        hash: &str,
        new: Run,
    ) -> Result<Run, StoreError> {
        let (study, hash) = (study.to_owned(), hash.to_owned());
        self.write(move |db| {
            require_hash(db, &study, &hash)?;
            let select = "SELECT id FROM runs JOIN study_runs ON run_id = id
                WHERE is_open AND study_id = ? AND actor = ? ORDER BY id";
            match db.query_row(select, [&study, &new.actor.name], |row| row.get(0)).optional()? {
                Some(Word(id)) => runs::find(db, id)?.ok_or(StoreError::NoRun(id)),
                None => begin_run(db, &study, &hash, &new, &[]).map(|()| new.clone()),
            }
        })
        .await
    }

    /// The id of the study that the run was made for.
    pub async fn study_of_run(&self, run: RunId) -> Result<Option<String>, StoreError> {
        self.read(move |db, _| {
            let select = "SELECT study_id FROM study_runs WHERE run_id = ?";
            Ok(db.query_row(select, [Word(run)], |row| row.get(0)).optional()?)
        })
        .await
    }
}

/// People are always told that some tasks cannot be done, so a study's agents are too.
fn begin_run(
    db: &Connection,
    study: &str,
    hash: &str,
    run: &Run,
    slots: &[Slot],
) -> Result<(), StoreError> {
    require_hash(db, study, hash)?;
    runs::begin(db, run, slots, true)?;
    db.execute(ADD_RUN, params![Word(run.id), study])?;
    Ok(())
}

/// Commands, codes and merges go by the name.
fn require_free_name(db: &Connection, study: &StoredStudy) -> Result<(), StoreError> {
    let mut select = db.prepare_cached("SELECT name FROM studies WHERE id <> ?")?;
    for name in select.query_map([&study.id], |row| row.get::<_, String>(0))? {
        let name = name?;
        if name.to_lowercase() == study.name.to_lowercase() {
            return Err(StoreError::Refused(format!(
                "there is a study `{name}` already; give this one another name"
            )));
        }
    }
    Ok(())
}

fn require_hash(db: &Connection, id: &str, hash: &str) -> Result<(), StoreError> {
    let changed = "the study was edited or deleted meanwhile; open it again";
    let same = find(db, id)?.filter(|study| study.hash == hash);
    same.map(drop).ok_or_else(|| StoreError::Refused(changed.into()))
}

fn find(db: &Connection, id: &str) -> Result<Option<StoredStudy>, StoreError> {
    let mut select = db.prepare_cached("SELECT * FROM studies WHERE id = ?")?;
    Ok(select.query_row([id], stored_study).optional()?)
}

fn uses(db: &Connection, id: &str) -> Result<StudyUse, StoreError> {
    let select = "SELECT
        (SELECT count(*) FROM participants WHERE study_id = ?1 AND NOT pilot),
        (SELECT count(*) FROM participants WHERE study_id = ?1 AND pilot),
        (SELECT count(*) FROM withdrawals WHERE study_id = ?1),
        (SELECT count(*) FROM study_runs WHERE study_id = ?1)";
    Ok(db.query_row(select, [id], |row| {
        let (participants, pilots) = (row.get(0)?, row.get(1)?);
        Ok(StudyUse { participants, pilots, withdrawals: row.get(2)?, runs: row.get(3)? })
    })?)
}

pub(crate) fn stored_study(row: &Row<'_>) -> rusqlite::Result<StoredStudy> {
    Ok(StoredStudy {
        id: row.get("id")?,
        name: row.get("name")?,
        protocol: row.get("protocol")?,
        hash: row.get("hash")?,
        suite: row.suite()?,
        created_at_ms: row.get("created_at_ms")?,
        frozen_at_ms: row.get("frozen_at_ms")?,
    })
}
