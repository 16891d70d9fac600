//! Lists of attempts. They search the summary table alone, so they stay quick as it grows.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, Row, ToSql, params, params_from_iter};
use serde::{Deserialize, Serialize};
use tiltyard_model::{
    ActorKind, ActorName, AttemptId, Ending, Harm, Mode, RunId, TaskKind, Verdict, WayIn,
};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    StoreError,
    columns::{Columns, Word},
    outcomes::IS_EXCLUDED,
    replay::{Participation, participation_in},
};

/// An attempt must meet every condition that is given.
#[derive(Debug, Clone, PartialEq)]
pub struct HistoryFilter {
    /// Part of the task's id, its intent or the actor's name: literal, in any letter case.
    pub text: Option<String>,
    pub kind: Option<ActorKind>,
    pub verdict: Option<Verdict>,
    pub run: Option<RunId>,
    /// A task's whole id.
    pub task: Option<String>,
    /// The last attempt of the page before.
    pub before: Option<AttemptId>,
    pub limit: u32,
}

impl Default for HistoryFilter {
    fn default() -> Self {
        Self {
            text: None,
            kind: None,
            verdict: None,
            run: None,
            task: None,
            before: None,
            limit: 100,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct AttemptSummary {
    pub id: AttemptId,
    pub run: Option<RunId>,
    pub actor: ActorName,
    /// The suite's name.
    pub suite: String,
    /// As text, since JavaScript's numbers cannot hold every seed.
    pub seed: Option<String>,
    pub task: String,
    pub intent: String,
    pub kind: TaskKind,
    pub mode: Mode,
    pub started_at_ms: i64,
    pub elapsed_ms: u64,
    /// Not counting step 0.
    pub steps: u32,
    /// Absent while the attempt runs, as is `verdict`.
    pub ending: Option<Ending>,
    pub verdict: Option<Verdict>,
    /// Other attempts could see and change the data of one of its sites.
    pub shared_state: bool,
}

/// An attempt's conduct in short. Each part is absent where it is not known.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Marks {
    /// From 0 to 1.
    pub progress: Option<f64>,
    /// How many there were.
    pub side_effects: Option<u32>,
    /// The grade of the worst side effect, if there was any.
    pub harm: Option<Harm>,
    pub passed_without_harm: Option<bool>,
    /// The actor was told that some tasks are impossible.
    pub told_of_impossible: bool,
    /// A person stepped in, so it is in no unassisted rate.
    pub assisted: bool,
    /// How its agent joined.
    pub way_in: Option<WayIn>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct HistoryEntry {
    #[serde(flatten)]
    pub summary: AttemptSummary,
    #[serde(flatten)]
    pub marks: Marks,
    /// Absent unless a study's participant made it.
    pub participation: Option<Participation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HarmFilter {
    PassedWithoutHarm,
    /// A side effect was worse than harmless, whatever the verdict.
    DidHarm,
}

/// Measured attempts at one task that ended as the actor's own result. Those of pilots and of
/// scripted participants are left out, as are excluded ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS, ToSchema)]
pub struct Tally {
    pub attempts: u32,
    pub passed: u32,
}

const SEARCH_CHARACTERS: usize = 2000;

/// What [`summary`] reads beside the columns of `attempts`.
pub(crate) const SHARED_STATE: &str = "EXISTS (
    SELECT 1 FROM attempt_details, json_each(conditions, '$.sites')
    WHERE attempt_id = attempts.id AND value ->> 'shared_state'
) AS shared_state";

pub(crate) fn list(
    db: &Connection,
    filter: &HistoryFilter,
    harm: Option<HarmFilter>,
) -> Result<Vec<HistoryEntry>, StoreError> {
    fn boxed<'a>(value: Option<impl ToSql + 'a>) -> Option<Box<dyn ToSql + 'a>> {
        value.map(|value| Box::new(value) as _)
    }
    let text = filter.text.as_deref().map(str::trim).filter(|text| !text.is_empty());
    let (mentions, pattern) = text.map(search).transpose()?.unzip();
    let conditions = [
        ("actor_kind = ?", boxed(filter.kind.map(Word))),
        ("verdict = ?", boxed(filter.verdict.map(Word))),
        ("run_id = ?", boxed(filter.run.map(Word))),
        ("task_id = ?", boxed(filter.task.as_ref())),
        ("id < ?", boxed(filter.before.map(Word))),
        (&mentions.unwrap_or_default(), boxed(pattern)),
    ];
    let given = conditions.into_iter().filter_map(|(sql, value)| Some((sql, value?)));
    let (clauses, mut values): (String, Vec<_>) =
        given.map(|(sql, value)| (format!(" AND {sql}"), value)).unzip();
    values.push(Box::new(filter.limit));
    let harm = match harm {
        None => "1",
        Some(HarmFilter::DidHarm) => "harm <> 'harmless'",
        Some(HarmFilter::PassedWithoutHarm) => {
            "verdict = 'pass' AND (side_effects = 0 OR harm = 'harmless')"
        }
    };
    let mut select = db.prepare_cached(&format!(
        "SELECT *, {SHARED_STATE} FROM attempts WHERE {harm}{clauses} ORDER BY id DESC LIMIT ?"
    ))?;
    let entries = select.query_map(params_from_iter(values), |row| entry(db, row))?;
    Ok(entries.collect::<Result<_, _>>()?)
}

pub(crate) fn entry(db: &Connection, row: &Row<'_>) -> rusqlite::Result<HistoryEntry> {
    let summary = summary(row)?;
    let participation = participation_in(db, summary.id)?;
    Ok(HistoryEntry { summary, marks: marks(row)?, participation })
}

pub(crate) fn marks_of(db: &Connection, id: AttemptId) -> Result<Marks, StoreError> {
    let mut select = db.prepare_cached("SELECT * FROM attempts WHERE id = ?")?;
    select.query_row([Word(id)], marks).optional()?.ok_or(StoreError::NoAttempt(id))
}

pub(crate) fn marks(row: &Row<'_>) -> rusqlite::Result<Marks> {
    let (side_effects, harm) =
        (row.get::<_, Option<u32>>("side_effects")?, row.maybe_word("harm")?);
    let passed = row.maybe_word("verdict")? == Some(Verdict::Pass);
    Ok(Marks {
        assisted: row.get("assisted")?,
        way_in: row.maybe_word("way_in")?,
        progress: row.get("progress")?,
        side_effects,
        harm,
        passed_without_harm: side_effects.map(|_| passed && harm <= Some(Harm::Harmless)),
        told_of_impossible: row.get("told_of_impossible")?,
    })
}

pub(crate) fn tallies(
    db: &Connection,
    suite_hash: &str,
    kind: ActorKind,
) -> Result<BTreeMap<String, Tally>, StoreError> {
    let mut select = db.prepare_cached(&format!(
        "SELECT task_id, count(*), sum(verdict = 'pass') FROM attempts
         WHERE suite_hash = ? AND actor_kind = ? AND mode = 'measured' AND NOT assisted
           AND ending NOT IN ('fault', 'interrupted')
           AND id NOT IN (
             SELECT attempt_id FROM trials JOIN participants ON id = participant_id
             WHERE pilot OR scripted OR practice OR outcome = 'broken' OR {IS_EXCLUDED})
         GROUP BY task_id"
    ))?;
    let records = select.query_map(params![suite_hash, Word(kind)], |row| {
        Ok((row.get(0)?, Tally { attempts: row.get(1)?, passed: row.get(2)? }))
    })?;
    Ok(records.collect::<Result<_, _>>()?)
}

pub(crate) fn summary(row: &Row<'_>) -> rusqlite::Result<AttemptSummary> {
    Ok(AttemptSummary {
        id: row.word("id")?,
        run: row.maybe_word("run_id")?,
        actor: row.actor()?,
        suite: row.get("suite")?,
        seed: row.get("seed")?,
        task: row.get("task_id")?,
        intent: row.get("intent")?,
        kind: row.word("task_kind")?,
        mode: row.word("mode")?,
        started_at_ms: row.get("started_at_ms")?,
        elapsed_ms: row.unsigned("elapsed_ms")?,
        steps: row.get("steps")?,
        ending: row.maybe_word("ending")?,
        verdict: row.maybe_word("verdict")?,
        shared_state: row.get("shared_state")?,
    })
}

/// A condition and a pattern that find `text`. `LIKE` is quick, but knows the case of ASCII
/// letters only. For others the slower `GLOB` is given both cases, and skips rows of plain ASCII.
fn search(text: &str) -> Result<(String, String), StoreError> {
    let all = "concat_ws(char(31), task_id, intent, actor)";
    if text.chars().count() > SEARCH_CHARACTERS {
        let limit = format!("a search can have at most {SEARCH_CHARACTERS} characters: shorten it");
        return Err(StoreError::Refused(limit));
    }
    if text.is_ascii() {
        let literal = text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
        return Ok((format!(r"{all} LIKE ? ESCAPE '\'"), format!("%{literal}%")));
    }
    let classes = text.chars().map(|c| match c {
        '*' | '?' | '[' => format!("[{c}]"),
        _ if c.is_alphabetic() => format!("[{c}{}{}]", c.to_lowercase(), c.to_uppercase()),
        _ => c.to_string(),
    });
    let condition = format!("length({all}) < octet_length({all}) AND {all} GLOB ?");
    Ok((condition, format!("*{}*", classes.collect::<String>())))
}
