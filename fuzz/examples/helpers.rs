//! A helper expression that is read is written back as one that reads the same.

#![no_main]

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tiltyard_fuzz::{assert_explained, official_tasks};
use tiltyard_model::Check;
use tiltyard_task::{Problems, written::webarena_form};

fn read(page_check: Value) -> Result<Check, Problems> {
    let task = json!({
        "task_id": 0,
        "sites": ["gitlab"],
        "start_url": "__GITLAB__",
        "intent": "Look",
        "eval": {"eval_types": ["program_html"], "program_html": [page_check]},
    });
    Ok(official_tasks(&task)?.remove(0).checks.remove(0))
}

libfuzzer_sys::fuzz_target!(|call: &str| {
    let call = format!("func:{call}");
    match read(json!({"url": call, "locator": call, "required_contents": {"exact_match": "a"}})) {
        Ok(check) => assert_eq!(read(webarena_form(&check, &BTreeMap::new()).unwrap()), Ok(check)),
        Err(problems) => assert_explained(&problems),
    }
});
