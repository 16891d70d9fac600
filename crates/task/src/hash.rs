//! A suite's identity.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiltyard_model::{Rubrics, Task};

/// `tasks` must not have their sites' addresses yet. `world` is a version and a seed.
pub(crate) fn suite_hash(tasks: &[Task], world: Option<(&str, u64)>) -> String {
    suite_hash_with(tasks, world, &BTreeSet::new(), &Rubrics::new())
}

/// `packs` is what the tasks' container sites contribute: their content and their queries.
pub(crate) fn suite_hash_with(
    tasks: &[Task],
    world: Option<(&str, u64)>,
    packs: &BTreeSet<[&str; 3]>,
    rubrics: &Rubrics,
) -> String {
    let mut tasks = tasks.to_vec();
    tasks.sort_by(|a, b| a.id.cmp(&b.id));
    tasks.iter_mut().flat_map(|task| &mut task.checks).for_each(|check| check.label.clear());
    let mut rubrics = rubrics.clone();
    // A task has an empty rubric without its template saying anything.
    rubrics.retain(|_, rubric| {
        rubric.checkpoints.iter_mut().for_each(|checkpoint| checkpoint.label.clear());
        rubric.asks.iter().flatten().count() + rubric.checkpoints.len() + rubric.follows.len() > 0
    });
    let rubrics = Vec::from_iter(rubrics);
    let mut content = json!({ "tasks": tasks, "world": world, "packs": packs, "rubrics": rubrics });
    drop_unset_fields(&mut content);
    content.sort_all_objects();
    hex::encode(Sha256::digest(content.to_string()))
}

/// So that a field added to the format leaves the hash of suites that do not use it.
fn drop_unset_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_unset_fields),
        Value::Object(fields) => {
            fields.values_mut().for_each(drop_unset_fields);
            fields.retain(|_, value| match value {
                Value::Null | Value::Bool(false) => false,
                Value::Array(items) => !items.is_empty(),
                _ => true,
            });
        }
        _ => {}
    }
}
