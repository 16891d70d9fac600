//! Stores ended attempts with chosen verdicts, as runs and rescoring would have left them.
#![allow(dead_code, reason = "the window's tests need only a part")]

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiltyard_model::{AttemptEnd, AttemptId, AttemptStart, Step, StepDetail, SuiteId};
use tiltyard_store::{Store, VerdictSource};
use tokio::runtime::Runtime;

use crate::support::Tiltyard;

pub const PROMPTS: [&str; 3] = ["plain", "strict", "examiner"];

/// An attempt at a task that asks for a walking time. Its task's id tells it from others.
#[derive(Clone)]
pub struct Seed {
    pub task: String,
    pub suite: &'static str,
    pub actor: Value,
    pub browser: &'static str,
    pub has_screenshot: bool,
    pub ending: &'static str,
    pub answer: &'static str,
    pub reason: Option<&'static str>,
    /// Under `webarena` rules, as it ended.
    pub verdict: &'static str,
    /// Those that followed, each a `Scored`.
    pub later: Vec<Value>,
}

impl Seed {
    pub fn new(task: &str, verdict: &'static str, later: &[Value]) -> Self {
        Self {
            task: task.to_owned(),
            suite: "first",
            actor: json!({"name": "robot-7", "kind": "agent"}),
            browser: "chromium 140",
            has_screenshot: false,
            ending: "answered",
            answer: "a quarter of an hour",
            reason: None,
            verdict,
            later: later.to_vec(),
        }
    }

    pub fn by_person(self) -> Self {
        let actor = json!({"name": "participant-3", "kind": "human"});
        Self { actor, browser: "webkit 2.50", has_screenshot: true, ..self }
    }
}

pub fn scored(rules: &str, verdict: &str) -> Value {
    let check = json!({
        "label": "Answer", "verdict": verdict, "expected": "Means “15 minutes”",
        "actual": "cut short…", "note": "What the rules made of it.",
    });
    json!({"score": {"rules": rules, "verdict": verdict, "checks": [check]}, "basis": {}})
}

/// Under `fair` rules, with a vote from each of [`PROMPTS`].
pub fn judged(model: &str, votes: [bool; 3]) -> Value {
    let verdict = match votes {
        [true, true, true] => "pass",
        [false, false, false] => "fail",
        _ => "undecided",
    };
    let votes = PROMPTS.iter().zip(votes);
    let votes = votes.map(|(prompt, accepted)| json!({"prompt": prompt, "accepted": accepted}));
    let mut scored = scored("fair", verdict);
    scored["basis"] = json!({
        "judge": {"api": "openai", "model": model, "prompts_hash": "5e1f"},
        "judgements": [{"check": 0, "reference": "15 minutes", "votes": Vec::from_iter(votes)}],
    });
    scored
}

pub fn store_all(tiltyard: &Tiltyard, seeds: &[Seed]) -> Vec<AttemptId> {
    let (store, runtime) = (Store::open(&tiltyard.data()).unwrap(), Runtime::new().unwrap());
    seeds.iter().map(|seed| runtime.block_on(store_one(&store, seed))).collect()
}

async fn store_one(store: &Store, seed: &Seed) -> AttemptId {
    let id = AttemptId::generate();
    let expect = json!({"string_match": [{"fuzzy_match": ["15 minutes"]}]});
    let start = AttemptStart {
        id,
        slot: None,
        actor: made(seed.actor.clone()),
        suite: SuiteId { name: seed.suite.into(), hash: seed.suite.into(), seed: None },
        task: made(json!({
            "id": seed.task, "template": "walk", "sites": ["map"], "kind": "find", "covers": [],
            "intent": "How long is the <b>walk</b> to the harbour?", "logins": [],
            "start_urls": ["http://map.test/"],
            "checks": [{"label": "Answer", "source": {"from": "answer"}, "expect": expect}],
        })),
        conditions: made(json!({
            "mode": "measured", "rules": "webarena", "limits": {"webarena_repeats": false},
            "viewport": {"width": 1280, "height": 720}, "browser": seed.browser,
            "harness": "0.1.0", "sites": [],
        })),
        started_at_ms: 1_800_000_000_000,
    };
    let step: Step = made(json!({
        "index": 0, "by": seed.actor["kind"], "action": "", "elapsed_ms": 0, "took_ms": 40,
        "url": "http://map.test/", "settled": true, "checks": [],
    }));
    let screenshot = seed.has_screenshot.then(|| format!("picture {}", seed.task).into_bytes());
    let evidence = json!({
        "answer": seed.answer, "reason": seed.reason, "url": "http://map.test/route", "readings": {},
    });
    let end = AttemptEnd {
        ending: made(json!(seed.ending)),
        detail: None,
        elapsed_ms: 9000,
        evidence: made(evidence),
        score: made(scored("webarena", seed.verdict)["score"].take()),
    };
    store.begin_attempt(&start).await.unwrap();
    store.add_step(id, step, StepDetail { screenshot, ..StepDetail::default() }).await.unwrap();
    store.end_attempt(id, &end, StepDetail::default()).await.unwrap();
    for scored in &seed.later {
        store.add_verdict(id, VerdictSource::Assessment, &made(scored.clone())).await.unwrap();
    }
    id
}

fn made<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}
