//! Reads [`Outcomes`] in one pass over the attempts and one over the imported results.

use std::collections::{BTreeMap, btree_map::Entry};

use rusqlite::{Connection, Result, Row, params, types::ValueRef};
use serde::de::DeserializeOwned;
use tiltyard_model::{ActorKind, Basis, Ruling, Score, Scored, Verdict};

use super::{
    Apart, AttemptedTask, Entrant, Grading, IS_EXCLUDED, Measures, Outcome, Outcomes, Scope,
    Setting,
};
use crate::{
    Scorecard, agents,
    columns::{Columns, Word},
    counting::RULINGS,
    ruled,
};

/// A row that names its attempt gives way to that attempt, and to a later import's row for it.
const IMPORTED: &str = "
    SELECT concat_ws(char(31), 'imported', suite_hash, actor_kind, participant_id, actor),
      concat_ws(char(31), suite_hash, task_id), template, verdict, elapsed_ms / 1000.0, steps,
      cost_usd, actor, actor_kind, suite, suite_hash, NULL AS seed, task_id, participant_id
    FROM imports CROSS JOIN imported_results AS own ON import_id = imports.id
    WHERE attempt_id IS NULL OR attempt_id NOT IN (SELECT id FROM attempts) AND NOT EXISTS (
      SELECT 1 FROM imported_results AS other JOIN imports AS its ON its.id = other.import_id
      WHERE other.attempt_id = own.attempt_id AND (its.imported_at_ms, its.id, other.position)
        > (imports.imported_at_ms, imports.id, own.position))";

/// The place in a list of the item with each key.
#[derive(Default)]
struct Places {
    known: BTreeMap<Vec<u8>, usize>,
    /// Neighbouring attempts mostly share their keys, which saves a search.
    last_key: Vec<u8>,
    last_place: Option<usize>,
}

#[derive(Default)]
struct Loader {
    all: Outcomes,
    suites: Places,
    entrants: Places,
    tasks: Places,
    runs: Places,
    gradings: Places,
    settings: Places,
}

pub(super) fn outcomes(db: &Connection, scope: &Scope) -> Result<Outcomes> {
    let mut loader = Loader::default();
    loader.read_stored(db, scope)?;
    if *scope == Scope::default() {
        loader.read_imported(db)?;
    }
    let (mut all, mut clusters) = (loader.all, BTreeMap::new());
    for (place, task) in all.tasks.iter_mut().enumerate() {
        let template = task.template.clone().map(|template| (task.suite, template));
        task.cluster = template.map_or(place, |key| *clusters.entry(key).or_insert(place));
    }
    all.unattempted = unattempted(db, &all)?;
    Ok(all)
}

fn unattempted(db: &Connection, all: &Outcomes) -> Result<Vec<u32>> {
    let mut select = db.prepare_cached("SELECT count(*) FROM slots WHERE run_id = ?")?;
    let slots = all.runs.iter().map(|run| select.query_row([Word(*run)], |row| row.get(0)));
    let mut left: Vec<u32> = slots.collect::<Result<_>>()?;
    for run in all.rows.iter().filter_map(|row| row.run) {
        left[run] = left[run].saturating_sub(1);
    }
    Ok(left)
}

impl Loader {
    fn read_stored(&mut self, db: &Connection, scope: &Scope) -> Result<()> {
        let sql = include_str!("stored.sql");
        let mut select = db.prepare_cached(
            &sql.replace("{RULINGS}", RULINGS).replace("{IS_EXCLUDED}", IS_EXCLUDED),
        )?;
        let mut rows = select.query(params![scope.study, scope.run.map(Word)])?;
        let mut slots = BTreeMap::new();
        while let Some(row) = rows.next()? {
            let outcome = self.stored(db, row)?;
            if outcome.run.is_none() && outcome.apart.is_some() {
                self.all.rows.push(outcome);
                continue;
            }
            // One number is compared sooner than a tuple is.
            let run = outcome.run.map_or(0, |run| run + 1) as u128;
            let owner = run << 32 | outcome.entrant as u128;
            let repeat = number(row, 6)?.unwrap_or_default() as u128;
            match slots.entry(owner << 64 | (outcome.task as u128) << 32 | repeat) {
                Entry::Vacant(slot) => {
                    slot.insert(self.all.rows.len());
                    self.all.rows.push(outcome);
                }
                Entry::Occupied(slot) => {
                    if self.rank(&outcome) < self.rank(&self.all.rows[*slot.get()]) {
                        self.all.rows[*slot.get()] = outcome;
                    }
                }
            }
        }
        Ok(())
    }

    /// The order of `counting::FIRST_DECIDED`.
    fn rank(&self, outcome: &Outcome) -> (bool, bool) {
        let spoiled = outcome.grading.is_some_and(|at| self.all.gradings[at].card.spoiled);
        (outcome.verdict == Verdict::Undecided, spoiled)
    }

    fn stored(&mut self, db: &Connection, row: &Row<'_>) -> Result<Outcome> {
        let Self { all, suites, entrants, tasks, runs, gradings, settings } = self;
        let mut suite = || suites.of(text(row, "suite_hash")?, &mut all.suites, || row.suite());
        let entrant =
            entrants.of(text(row, 0)?, &mut all.entrants, || entrant(db, row, suite()?))?;
        let suite = all.entrants[entrant].suite;
        let task = tasks.of(text(row, 1)?, &mut all.tasks, || stored_task(db, row, suite))?;
        let run = match text(row, 2)? {
            b"" => None,
            id => Some(runs.of(id, &mut all.runs, || row.word("run_id"))?),
        };
        let grading = gradings.of(text(row, 3)?, &mut all.gradings, || grading(row))?;
        let key = text(row, 4)?;
        let setting = settings.of(key, &mut all.settings, || {
            let is_described = !text(row, "way_in")?.is_empty();
            Ok(Setting {
                told_of_impossible: key[0] == b'1',
                conditions: row.json("conditions")?,
                agent: is_described.then(|| agents::profile(row)).transpose()?,
            })
        })?;
        let (Grading { rules, card }, giving_up) = (&all.gradings[grading], text(row, 7)?);
        Ok(Outcome {
            attempt: row.get_ref(19)?.as_str()?.parse().ok(),
            entrant,
            task,
            run,
            grading: Some(grading),
            setting: Some(setting),
            apart: apart(text(row, 5)?),
            verdict: card.verdict(*rules),
            declined: giving_up == b"declined",
            abandoned: giving_up == b"abandoned",
            did_harm: number(row, 8)?.map(|harm| harm > 0.0),
            tags: match text(row, 9)? {
                b"" => Vec::new(),
                tags => parse(tags)?,
            },
            measures: Measures {
                seconds: number(row, 10)?,
                active_seconds: number(row, 11)?,
                steps: number(row, 12)?,
                tokens: number(row, 13)?,
                cost_usd: number(row, 14)?,
                progress: number(row, 15)?,
                side_effects: number(row, 16)?,
                confidence: number(row, 17)?,
                difficulty: number(row, 18)?,
            },
        })
    }

    fn read_imported(&mut self, db: &Connection) -> Result<()> {
        let Self { all, suites, entrants, tasks, .. } = self;
        let mut select = db.prepare_cached(IMPORTED)?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let entrant = entrants.of(text(row, 0)?, &mut all.entrants, || {
                let suite = suites.of(text(row, "suite_hash")?, &mut all.suites, || row.suite())?;
                let (actor, participant) = (row.actor()?, row.get("participant_id")?);
                Ok(Entrant {
                    actor,
                    suite,
                    participant,
                    study: None,
                    scripted: false,
                    imported: true,
                })
            })?;
            let suite = all.entrants[entrant].suite;
            let task = tasks.of(text(row, 1)?, &mut all.tasks, || bare_task(row, suite))?;
            if all.tasks[task].template.is_none() {
                all.tasks[task].template = row.get(2)?;
            }
            let (seconds, steps, cost_usd) = (number(row, 4)?, number(row, 5)?, number(row, 6)?);
            all.rows.push(Outcome {
                attempt: None,
                entrant,
                task,
                run: None,
                grading: None,
                setting: None,
                apart: None,
                verdict: row.get::<_, Word<_>>(3)?.0,
                declined: false,
                abandoned: false,
                did_harm: None,
                measures: Measures { seconds, steps, cost_usd, ..Measures::default() },
                tags: Vec::new(),
            });
        }
        Ok(())
    }
}

impl Places {
    fn of<T>(
        &mut self,
        key: &[u8],
        list: &mut Vec<T>,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<usize> {
        if let Some(place) = self.last_place
            && self.last_key == key
        {
            return Ok(place);
        }
        let place = match self.known.get(key) {
            Some(place) => *place,
            None => {
                list.push(read()?);
                self.known.insert(key.to_vec(), list.len() - 1);
                list.len() - 1
            }
        };
        key.clone_into(&mut self.last_key);
        self.last_place = Some(place);
        Ok(place)
    }
}

fn entrant(db: &Connection, row: &Row<'_>, suite: usize) -> Result<Entrant> {
    let name = |id: String| {
        db.prepare_cached("SELECT name FROM studies WHERE id = ?")?.query_row([id], |it| it.get(0))
    };
    let study = row.get::<_, Option<String>>("study_id")?.map(name).transpose()?;
    let (mut actor, scripted) = (row.actor()?, row.get::<_, Option<_>>("scripted")? == Some(true));
    if scripted {
        actor.kind = ActorKind::Agent;
    }
    let participant = row.get("participant_id")?;
    Ok(Entrant { actor, suite, participant, study, scripted, imported: false })
}

fn bare_task(row: &Row<'_>, suite: usize) -> Result<AttemptedTask> {
    let (id, sites) = (row.get("task_id")?, Vec::new());
    Ok(AttemptedTask { id, suite, template: None, cluster: 0, intent: None, kind: None, sites })
}

fn stored_task(db: &Connection, row: &Row<'_>, suite: usize) -> Result<AttemptedTask> {
    let mut select =
        db.prepare_cached("SELECT definition -> 'sites' AS sites FROM tasks WHERE revision = ?")?;
    let revision: String = row.get("task_revision")?;
    Ok(AttemptedTask {
        template: row.get("template")?,
        intent: row.get("intent")?,
        kind: Some(row.word("task_kind")?),
        sites: select.query_row([revision], |it| it.json("sites"))?,
        ..bare_task(row, suite)?
    })
}

fn grading(row: &Row<'_>) -> Result<Grading> {
    // JSON escapes the separator, so it occurs in no part.
    let parts: Vec<_> = text(row, 3)?.split(|byte| *byte == 31).collect();
    let later: Vec<Scored> = parse(&[b"[", parts[3], b"]"].concat())?;
    let rulings: Vec<Ruling> = parse(parts[4])?;
    let (rules, verdict) = (row.word("rules")?, row.word("verdict")?);
    let score = Score { rules, verdict, cause: None, checks: Vec::new() };
    let mut standing = vec![Scored { score, basis: Basis::default() }];
    for scored in later {
        standing.retain(|earlier| earlier.score.rules != scored.score.rules);
        standing.push(scored);
    }
    Ok(Grading { rules, card: Scorecard::new(standing, parts[2] == b"1", ruled(&rulings)) })
}

fn apart(word: &[u8]) -> Option<Apart> {
    Some(match word {
        b"pilot" => Apart::Pilot,
        b"practice" => Apart::Practice,
        b"excluded" => Apart::Excluded,
        b"interrupted" => Apart::Interrupted,
        b"broken" => Apart::Broken,
        b"assisted" => Apart::Assisted,
        _ => return None,
    })
}

/// Empty for null.
fn text<'a>(row: &'a Row<'_>, column: impl rusqlite::RowIndex) -> Result<&'a [u8]> {
    Ok(if let ValueRef::Text(text) = row.get_ref(column)? { text } else { b"" })
}

fn number(row: &Row<'_>, column: usize) -> Result<Option<f64>> {
    Ok(match row.get_ref(column)? {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) => Some(number),
        _ => None,
    })
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, error.into())
    })
}
