//! Runs each candidate's checks, and keeps those that tell the present state from the fresh one.

use serde_json::{Map, Value};
use tiltyard_model::{
    Check, Evidence, Expect, Reading, Rows, Rules, Source, Task, TaskKind, Verdict,
};

use super::{
    Moment, Scene,
    candidate::{Candidate, Expected, Proposed, Question},
    columns::text,
};

type Table = Vec<Vec<Value>>;

/// What some questions gave at one moment.
pub(super) struct Answers(Vec<(Question, Result<Rows, String>)>);

impl Answers {
    pub fn to(
        scene: &Scene,
        moment: Moment,
        questions: impl Iterator<Item = Question>,
    ) -> Result<Self, String> {
        let mut distinct = Vec::new();
        for question in questions {
            if !distinct.contains(&question) {
                distinct.push(question);
            }
        }
        let sources = Vec::from_iter(distinct.iter().map(|question| question.source(scene)));
        let world =
            if moment == Moment::Fresh { &scene.changes.before } else { &scene.changes.after };
        let on_world = |source: &Source| match source {
            Source::Query { sql, .. } => world.query(sql, &Map::new()).map_err(|error| error.0),
            _ => Err("the site is not running".to_owned()),
        };
        let read = match scene.reader.filter(|_| !sources.is_empty()) {
            Some(reader) => reader.read(moment, &sources)?,
            None => sources.iter().map(on_world).collect(),
        };
        Ok(Self(distinct.into_iter().zip(read).collect()))
    }

    pub fn of(&self, question: &Question) -> Option<&Rows> {
        self.0.iter().find(|(asked, _)| asked == question)?.1.as_ref().ok()
    }
}

pub(super) fn sound(
    scene: &Scene,
    mut candidates: Vec<Candidate>,
) -> Result<Vec<Candidate>, String> {
    let checks = || candidates.iter().flat_map(|candidate| &candidate.checks);
    let asked = || checks().map(|check| check.question.clone());
    let sums = checks().filter_map(|check| match &check.expected {
        Expected::Fresh(sql) => Some(Question::Sql(sql.clone())),
        _ => None,
    });
    let present = Answers::to(scene, Moment::Present, asked())?;
    let fresh = Answers::to(scene, Moment::Fresh, asked().chain(sums))?;
    candidates.retain_mut(|candidate| {
        let mut is_sound = true;
        candidate.checks.retain_mut(|check| {
            let holds = holds(scene, check, &present, &fresh).unwrap_or(false);
            is_sound &= holds || check.is_guard;
            holds
        });
        is_sound && candidate.checks.iter().any(|check| !check.is_guard)
    });
    Ok(candidates)
}

/// Absent if it cannot be read.
fn holds(scene: &Scene, check: &mut Proposed, present: &Answers, fresh: &Answers) -> Option<bool> {
    let (now, before) = (present.of(&check.question)?, fresh.of(&check.question)?);
    let printed = |rows: &Table| {
        rows.iter().map(|row| row.iter().map(|it| text(it).into()).collect()).collect()
    };
    let expected: Table = match &check.expected {
        Expected::Rows(rows) if scene.is_builtin() => rows.clone(),
        Expected::Rows(rows) => printed(rows),
        Expected::Fresh(sql) => fresh.of(&Question::Sql(sql.clone()))?.rows.clone(),
        Expected::Unchanged if scene.is_builtin() => before.rows.clone(),
        Expected::Unchanged => {
            check.expected = Expected::Rows(before.rows.clone());
            printed(&before.rows)
        }
    };
    let passes = |rows: &Rows| is_met(scene, check, &expected, rows);
    Some(passes(now) && (check.is_guard || !passes(before)))
}

/// By the rules that will judge it.
fn is_met(scene: &Scene, check: &Proposed, expected: &Table, rows: &Rows) -> bool {
    let expect = Expect::Rows { rows: expected.clone(), ordered: false };
    let task = Task {
        id: String::new(),
        template: String::new(),
        sites: Vec::new(),
        intent: String::new(),
        kind: TaskKind::Change,
        covers: Vec::new(),
        start_urls: Vec::new(),
        logins: Vec::new(),
        geolocation: None,
        checks: vec![Check { label: String::new(), source: check.question.source(scene), expect }],
        solution: None,
    };
    let evidence =
        Evidence { readings: [(0, Reading::Rows(rows.clone()))].into(), ..Evidence::default() };
    tiltyard_score::check(&task, 0, &evidence, Rules::Fair).verdict == Verdict::Pass
}
