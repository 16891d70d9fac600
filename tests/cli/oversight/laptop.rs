//! A data folder with a study in it. Only the window takes a participant's input, so their attempts
//! are written through the store.

use std::{fs, ops::Deref, path::Path};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiltyard_model::{
    ActorKind, ActorName, AttemptEnd, AttemptId, AttemptStart, StepDetail, SuiteId,
};
use tiltyard_store::{
    Store, Terms,
    sessions::{Enrolment, TrialStart, TrialTimes},
    studies::StoredStudy,
};
use tiltyard_study::{Design, Protocol, Role, codes};

use crate::support::Tiltyard;

pub const STUDY: &str = "Baseline";
const SEATS: u32 = 4;
const TASKS: [&str; 2] = ["mugs", "cups"];

/// Whether it passed, and its active and idle seconds.
pub type Trial = (bool, u64, u64);

pub struct Laptop {
    tiltyard: Tiltyard,
    study: StoredStudy,
}

impl Deref for Laptop {
    type Target = Tiltyard;

    fn deref(&self) -> &Tiltyard {
        &self.tiltyard
    }
}

/// Seats 0 to 3 are participants', and 4 to 7 their spares.
pub fn code(seat: u32) -> String {
    let mut codes = codes(STUDY, SEATS).into_iter();
    codes.find(|code| code.seat == seat && code.role != Role::Pilot).unwrap().code
}

impl Laptop {
    /// Everyone is to take both tasks.
    pub fn new(time_limit_seconds: u32) -> Self {
        let mut design = Design::default();
        (design.name, design.time_limit_seconds) = (STUDY.into(), time_limit_seconds);
        (design.participants, design.attempts_per_task) = (SEATS, SEATS);
        let tasks =
            TASKS.map(|id| json!({"id": id, "template": id, "sites": ["shop"], "kind": "find"}));
        let protocol: Protocol = made(json!({
            "design": design, "suite_hash": "abc", "rules": "fair", "tasks": tasks,
            "practice": [], "left_out": [],
        }));
        let suite = SuiteId { name: "builtin".into(), hash: "abc".into(), seed: Some(0) };
        let study = StoredStudy::new(STUDY.into(), protocol.to_json(), protocol.hash(), suite);
        let laptop = Self { tiltyard: Tiltyard::new(), study };
        laptop.with_store(async |store| store.save_study(&laptop.study).await.unwrap());
        laptop
    }

    pub fn folder(&self) -> String {
        self.data().display().to_string()
    }

    /// A whole session, with [`mark`] in its rows and its screenshots.
    pub fn sit(&self, seat: u32, scripted: bool, trials: [Trial; 2]) {
        let (study, code, known_templates) = (self.study.id.clone(), code(seat), Vec::new());
        let enrolment = Enrolment { study, code, seat, pilot: false, scripted, known_templates };
        self.with_store(async |store| {
            let participant = store.enrol(&enrolment, &self.study.hash).await.unwrap();
            for (position, trial) in (0..).zip(trials) {
                let participant = participant.clone();
                let start = TrialStart { participant, practice: false, position, replaces: None };
                self.attempt(store, seat, start, trial).await;
            }
            store.finish_session(&participant).await.unwrap();
        });
    }

    async fn attempt(&self, store: &Store, seat: u32, place: TrialStart, trial: Trial) {
        let (task, mark) = (TASKS[place.position as usize], mark(seat));
        let (passed, active_ms, idle_ms) = (trial.0, trial.1 * 1000, trial.2 * 1000);
        let start = AttemptStart {
            id: AttemptId::generate(),
            slot: None,
            actor: ActorName { name: code(seat), kind: ActorKind::Human },
            suite: self.study.suite.clone(),
            task: made(json!({
                "id": task, "template": task, "sites": ["shop"], "intent": "Count them.",
                "kind": "find", "covers": [], "start_urls": [], "logins": [], "checks": [],
            })),
            conditions: made(json!({
                "mode": "measured", "rules": "fair", "limits": {"webarena_repeats": false},
                "viewport": {"width": 1280, "height": 720}, "browser": "", "harness": "", "sites": [],
            })),
            started_at_ms: 0,
        };
        let mut terms = Terms::default();
        terms.trial = Some(place);
        store.begin_attempt_with(&start, &terms, false).await.unwrap();
        let step = made(json!({
            "index": 0, "by": "human", "action": mark, "elapsed_ms": 0, "took_ms": 0, "url": "",
            "settled": true, "checks": [],
        }));
        let detail = StepDetail { screenshot: Some(mark.into_bytes()), ..StepDetail::default() };
        store.add_step(start.id, step, detail).await.unwrap();
        let times = TrialTimes { active_ms, idle_ms, ..TrialTimes::default() };
        store.save_trial_times(start.id, times).await.unwrap();
        let verdict = if passed { "pass" } else { "fail" };
        let end = AttemptEnd {
            ending: made(json!("answered")),
            detail: None,
            elapsed_ms: active_ms + idle_ms,
            evidence: Default::default(),
            score: made(json!({"rules": "fair", "verdict": verdict, "checks": []})),
        };
        store.end_attempt(start.id, &end, StepDetail::default()).await.unwrap();
    }

    fn with_store(&self, work: impl AsyncFnOnce(&Store)) {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(work(&Store::open(&self.data()).unwrap()));
    }
}

pub fn mark(seat: u32) -> String {
    format!("typed-in-seat-{seat}")
}

/// Whether any file under `path` has these bytes.
pub fn holds(path: &Path, text: &str) -> bool {
    match fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
    }
}

fn made<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}
