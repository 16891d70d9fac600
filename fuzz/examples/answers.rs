//! Any answer gets a verdict, with a reason unless it passes. The first byte picks the task.

#![no_main]

use std::sync::LazyLock;

use serde_json::{Value, json};
use tiltyard_fuzz::official_tasks;
use tiltyard_model::{Evidence, Expect, Rules, Task, Verdict};

static TASKS: LazyLock<Vec<Task>> = LazyLock::new(|| {
    let classic = [
        ("How many reviews are there?", json!({"must_include": ["6"]})),
        ("How much did I spend?", json!({"must_include": ["47.41"]})),
        ("When did I last order it?", json!({"fuzzy_match": ["March 2nd 2023"]})),
        ("How long is the drive?", json!({"fuzzy_match": ["driving: 2min", "walking: 1h 35min"]})),
        ("How far is it, in kilometers?", json!({"exact_match": "1.4km"})),
        ("Give the coordinates", json!({"must_include": ["40.446", "-79.942"]})),
        ("What is the address?", json!({"must_include": ["Mifflin Road", "Pittsburgh", "15207"]})),
        ("What is her phone number?", json!({"exact_match": "4122683259"})),
        ("Is it open?", json!({"exact_match": "Yes"})),
        ("Who cancelled it?", json!({"fuzzy_match": "N/A"})),
    ];
    let templated = [
        json!({"kind": "text", "shape": "set", "values": ["Impulse Duffle", "Zoë"], "rivals": ["Dash"]}),
        json!({"kind": "number", "shape": "list", "values": ["6", "0.5"], "tolerance": "0.1"}),
        json!({"kind": "money", "values": ["1299.50"]}),
        json!({"kind": "date", "values": ["2024-03-09"]}),
        json!({"kind": "yes_no", "values": ["no"]}),
    ];
    let verified = [
        ("string", "Sprite"),
        ("number", "5"),
        ("currency", "5.20"),
        ("date", "1/2/23"),
        ("month", "May"),
        ("duration", "5h"),
        ("distance", "5m"),
        ("coordinates", "1, 2"),
        ("markdown", "a"),
        ("url", "__GITLAB__/a"),
    ];
    let classic = classic.map(|(intent, references)| classic_task(intent, references));
    let templated = templated.map(|expected| {
        let mut task = classic[0].clone();
        task.checks[0].expect = Expect::Answer(serde_json::from_value(expected).unwrap());
        task
    });
    let verified = verified.map(|(format, expected)| verified_task(format, expected));
    [&classic[..], &templated, &verified].concat()
});

fn classic_task(intent: &str, references: Value) -> Task {
    let task = json!({
        "task_id": 9000,
        "sites": ["gitlab"],
        "start_url": "__GITLAB__",
        "intent": intent,
        "eval": {"eval_types": ["string_match"], "reference_answers": references},
    });
    official_tasks(&task).unwrap().remove(0)
}

fn verified_task(format: &str, expected: &str) -> Task {
    let task = json!({
        "task_id": 9000,
        "sites": ["gitlab"],
        "start_urls": ["__GITLAB__"],
        "intent": "Find it",
        "eval": [{
            "evaluator": "AgentResponseEvaluator",
            "results_schema": {"type": "array", "items": {"type": "string", "format": format}},
            "expected": {"task_type": "retrieve", "status": "SUCCESS", "retrieved_data": [expected]},
        }],
    });
    official_tasks(&task).unwrap().remove(0)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((pick, text)) = input.split_first() else { return };
    let Ok(text) = str::from_utf8(text) else { return };
    let task = &TASKS[usize::from(*pick) % TASKS.len()];
    let mut answers = vec![text.to_owned()];
    if matches!(task.checks[0].expect, Expect::Verified(_)) {
        let response =
            json!({"task_type": "retrieve", "status": "SUCCESS", "retrieved_data": [text]});
        answers.push(response.to_string());
    }
    for answer in answers {
        let evidence = Evidence { answer: Some(answer), ..Evidence::default() };
        for rules in [Rules::Fair, Rules::Webarena, Rules::Verified] {
            if tiltyard_score::supports(task, rules).is_ok() {
                let result = tiltyard_score::check(task, 0, &evidence, rules);
                assert!(result.verdict == Verdict::Pass || result.note.is_some(), "{result:?}");
            }
        }
    }
});
