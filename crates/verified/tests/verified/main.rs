//! The evaluators, through the crate's public functions.

mod vectors;

use serde_json::Value;
use tiltyard_model::VerifiedEvaluator;

const SITES: [(&str, &str); 6] = [
    ("shopping", "http://localhost:7770"),
    ("shopping_admin", "http://localhost:7780/admin"),
    ("reddit", "http://localhost:9999"),
    ("gitlab", "http://localhost:8023"),
    ("map", "http://localhost:3000"),
    (
        "wikipedia",
        "http://localhost:8888/wikipedia_en_all_maxi_2022-05/A/User:The_other_Kiwix_guy/Landing",
    ),
];

/// `task` is as the task file has it.
fn evaluators(task: &Value) -> Vec<VerifiedEvaluator> {
    let site = |name: &Value| {
        let (name, url) = SITES.iter().find(|(known, _)| name == known).unwrap();
        (format!("__{}__", name.to_uppercase()), url.to_string())
    };
    let evaluator = |definition: &Value| VerifiedEvaluator {
        definition: definition.as_object().unwrap().clone(),
        task_type: task["eval"][0]["expected"]["task_type"].as_str().unwrap().into(),
        task_revision: 1,
        sites: task["sites"].as_array().unwrap().iter().map(site).collect(),
    };
    task["eval"].as_array().unwrap().iter().map(evaluator).collect()
}
