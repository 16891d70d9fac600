//! Runs each candidate's checks, and keeps those that tell the present state from the fresh one.

use serde_json::{Map, Value};
use tiltyard_model::{
    Check, Evidence, Expect, Reading, Rows, Rules, Source, Task, TaskKind, Verdict, WorldQuery,
};

use super::{
    Readings, Scene,
    candidate::{Candidate, Expected, Proposed, Question},
    columns::text,
};

type Table = Vec<Vec<Value>>;

/// What questions gave on the fresh and on the present state.
#[derive(Default)]
pub(super) struct Answers(Vec<(Question, Readings)>);

impl Answers {
    /// Each call may take a clean copy of a container site, so ask as much as is known at once.
    pub fn ask(
        &mut self,
        scene: &Scene,
        questions: impl Iterator<Item = Question>,
    ) -> Result<(), String> {
        let mut new = Vec::new();
        for question in questions.filter(|it| self.0.iter().all(|(known, _)| known != it)) {
            if !new.contains(&question) {
                new.push(question);
            }
        }
        let sources = Vec::from_iter(new.iter().map(|question| question.source(scene)));
        let on = |world: &dyn WorldQuery, source: &Source| match source {
            Source::Query { sql, .. } => world.query(sql, &Map::new()).ok(),
            _ => None,
        };
        let on_world = |source| Readings {
            fresh: on(&*scene.changes.before, source),
            present: on(&*scene.changes.after, source),
        };
        let read = match scene.reader.filter(|_| !sources.is_empty()) {
            Some(reader) => reader.read(&sources)?,
            None => sources.iter().map(on_world).collect(),
        };
        self.0.extend(new.into_iter().zip(read));
        Ok(())
    }

    /// The fresh rows, and the present ones.
    pub fn of(&self, question: &Question) -> Option<(&Rows, &Rows)> {
        let (_, read) = self.0.iter().find(|(asked, _)| asked == question)?;
        read.fresh.as_ref().zip(read.present.as_ref())
    }
}

/// All that must be asked to try them.
pub(super) fn questions(candidates: &[Candidate]) -> impl Iterator<Item = Question> {
    candidates.iter().flat_map(|candidate| &candidate.checks).flat_map(|check| {
        let expected = match &check.expected {
            Expected::Fresh(sql) => Some(Question::Sql(sql.clone())),
            _ => None,
        };
        expected.into_iter().chain([check.question.clone()])
    })
}

pub(super) fn keep_sound(scene: &Scene, candidates: &mut Vec<Candidate>, answers: &Answers) {
    candidates.retain_mut(|candidate| {
        let mut is_sound = true;
        candidate.checks.retain_mut(|check| {
            let holds = holds(scene, check, answers).unwrap_or(false);
            is_sound &= holds || check.is_guard;
            holds
        });
        is_sound && candidate.checks.iter().any(|check| !check.is_guard)
    });
}

/// Absent if it cannot be read.
fn holds(scene: &Scene, check: &mut Proposed, answers: &Answers) -> Option<bool> {
    let (before, now) = answers.of(&check.question)?;
    let printed = |rows: &Table| {
        rows.iter().map(|row| row.iter().map(|it| text(it).into()).collect()).collect()
    };
    let expected: Table = match &check.expected {
        Expected::Rows(rows) if scene.is_builtin() => rows.clone(),
        Expected::Rows(rows) => printed(rows),
        Expected::Fresh(sql) => answers.of(&Question::Sql(sql.clone()))?.0.rows.clone(),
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
