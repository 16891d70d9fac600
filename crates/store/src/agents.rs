//! What only an agent's attempt has: its profile, its model calls and its changes of hands.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use tiltyard_model::{
    AgentProfile, AttemptEnd, AttemptId, Handoff, HandoffKind, ModelCall, RunId, Step, StepDetail,
    Tab,
};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word, signed},
    files::Kind,
    record, replay,
};

type Result<T> = std::result::Result<T, StoreError>;

const PROFILES: &str = "SELECT way_in, agent_settings FROM attempts
    JOIN attempt_details ON attempt_id = id WHERE way_in NOT NULL";

/// What is stored with a step beside its [`StepDetail`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct StepExtras {
    pub tabs: Vec<Tab>,
    pub calls: Vec<ModelCall>,
    /// It was worked out from page events, and not sent.
    pub inferred: bool,
}

/// What a replay shows of the agent. All of it is empty for a person's attempt.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AgentRecord {
    /// Absent for an attempt from before format 5.
    pub profile: Option<AgentProfile>,
    /// Oldest first.
    pub handoffs: Vec<Handoff>,
    /// The steps that were worked out from page events.
    pub inferred: Vec<u32>,
    /// The steps that have model calls. Calls that led to no step have the number after the last.
    pub with_calls: Vec<u32>,
    pub tokens: Option<u64>,
    /// In US dollars.
    pub cost: Option<f64>,
}

impl Store {
    /// As [`Self::add_step`], and in the same commit.
    pub async fn add_step_with(
        &self,
        id: AttemptId,
        step: Step,
        StepExtras { tabs, calls, inferred }: StepExtras,
        detail: StepDetail,
    ) -> Result<()> {
        let write = move |db: &Connection| {
            let index = record::add_step(db, id, &step)?;
            let sql = "UPDATE steps SET tabs = ?, inferred = ? WHERE attempt_id = ? AND step = ?";
            db.prepare_cached(sql)?.execute(params![Json(&tabs), inferred, Word(id), index])?;
            Ok(index)
        };
        self.blocking(move |folder| folder.write_with_detail(id, detail, &calls, write)).await
    }

    /// As [`Self::end_attempt`]. `calls` led to no step, and still count in its tokens and cost.
    pub async fn end_attempt_with(
        &self,
        id: AttemptId,
        end: &AttemptEnd,
        last: StepDetail,
        calls: Vec<ModelCall>,
    ) -> Result<()> {
        let (end, (tokens, cost)) = (end.clone(), ModelCall::total(&calls));
        let write = move |db: &Connection| {
            let next = record::end(db, id, &end)?;
            record::spend(db, id, tokens, cost)?;
            Ok(next)
        };
        self.blocking(move |folder| {
            let saved = folder.write_with_detail(id, last, &calls, write);
            saved.map_err(|error| folder.note_unsaved_end(id, error))
        })
        .await
    }

    /// Only while the attempt runs.
    pub async fn describe_agent(&self, id: AttemptId, profile: AgentProfile) -> Result<()> {
        self.write(move |db| {
            record::next_step(db, id)?;
            db.prepare_cached("UPDATE attempts SET way_in = ? WHERE id = ?")?
                .execute(params![Word(profile.way), Word(id)])?;
            db.prepare_cached(
                "UPDATE attempt_details SET agent_settings = ? WHERE attempt_id = ?",
            )?
            .execute(params![Json(&profile.settings), Word(id)])?;
            Ok(())
        })
        .await
    }

    /// Only while the attempt runs. Any kind but a request for help marks it assisted.
    pub async fn add_handoff(
        &self,
        id: AttemptId,
        kind: HandoffKind,
        elapsed_ms: u64,
        text: Option<String>,
    ) -> Result<()> {
        self.write(move |db| {
            let after_step = record::next_step(db, id)?.saturating_sub(1);
            db.prepare_cached(
                "INSERT INTO handoffs (attempt_id, position, kind, after_step, elapsed_ms, text)
                 SELECT ?1, count(*), ?2, ?3, ?4, ?5 FROM handoffs WHERE attempt_id = ?1",
            )?
            .execute(params![
                Word(id),
                Word(kind),
                after_step,
                signed(elapsed_ms),
                text
            ])?;
            if kind != HandoffKind::AskedForHelp {
                db.execute("UPDATE attempts SET assisted = 1 WHERE id = ?", [Word(id)])?;
            }
            Ok(())
        })
        .await
    }

    /// That of the run's first attempt that has one.
    pub async fn run_profile(&self, run: RunId) -> Result<Option<AgentProfile>> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached(&format!("{PROFILES} AND run_id = ? ORDER BY id"))?;
            Ok(select.query_row([Word(run)], profile).optional()?)
        })
        .await
    }

    /// Those that led to this step.
    pub async fn model_calls(&self, id: AttemptId, step: u32) -> Result<Vec<ModelCall>> {
        self.read(move |db, files| {
            let Some(json) = replay::step_file(db, files, id, step, Kind::Calls)? else {
                return Ok(Vec::new());
            };
            serde_json::from_slice(&json).map_err(|error| StoreError::Damaged {
                path: format!("the model calls of step {step}").into(),
                cause: error.to_string(),
            })
        })
        .await
    }

    pub async fn agent_record(&self, id: AttemptId) -> Result<AgentRecord> {
        self.read(move |db, _| agent_record(db, id)).await
    }
}

pub(crate) fn agent_record(db: &Connection, id: AttemptId) -> Result<AgentRecord> {
    let steps = |rows: &str| -> rusqlite::Result<Vec<u32>> {
        let sql = format!("SELECT step FROM {rows} AND attempt_id = ? ORDER BY step");
        db.prepare_cached(&sql)?.query_map([Word(id)], |row| row.get(0))?.collect()
    };
    let mut select = db.prepare_cached("SELECT tokens, cost_usd FROM attempts WHERE id = ?")?;
    let spent = select.query_row([Word(id)], |row| <(Option<i64>, _)>::try_from(row)).optional()?;
    let (tokens, cost) = spent.ok_or(StoreError::NoAttempt(id))?;
    Ok(AgentRecord {
        profile: profile_of(db, id)?,
        handoffs: handoffs(db, id)?,
        inferred: steps("steps WHERE inferred")?,
        with_calls: steps("step_files WHERE kind = 'calls'")?,
        tokens: tokens.map(i64::unsigned_abs),
        cost,
    })
}

fn profile_of(db: &Connection, id: AttemptId) -> rusqlite::Result<Option<AgentProfile>> {
    db.prepare_cached(&format!("{PROFILES} AND id = ?"))?.query_row([Word(id)], profile).optional()
}

pub(crate) fn profile(row: &Row<'_>) -> rusqlite::Result<AgentProfile> {
    Ok(AgentProfile { way: row.word("way_in")?, settings: row.json("agent_settings")? })
}

fn handoffs(db: &Connection, id: AttemptId) -> rusqlite::Result<Vec<Handoff>> {
    let mut select =
        db.prepare_cached("SELECT * FROM handoffs WHERE attempt_id = ? ORDER BY position")?;
    let handoff = |row: &Row<'_>| {
        Ok(Handoff {
            kind: row.word("kind")?,
            after_step: row.get("after_step")?,
            elapsed_ms: row.unsigned("elapsed_ms")?,
            text: row.get("text")?,
        })
    };
    select.query_map([Word(id)], handoff)?.collect()
}
