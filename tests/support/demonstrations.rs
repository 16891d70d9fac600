//! Reads a folder of demonstrations, and sends its actions to the agent API as a trainer would.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Served, text};

pub fn pairs_in(folder: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(folder.join("demonstrations.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Gives the verdict. `compare` gets each pair, and what the agent sees before that action.
pub fn replay(served: &Served, pairs: &[Value], compare: impl Fn(&Value, &Value)) -> Value {
    let mut attempt = served.begin(json!({"task": pairs[0]["task"], "actor": "replayer"}));
    assert_eq!(attempt.reply["intent"], pairs[0]["intent"]);
    for pair in pairs {
        compare(pair, &attempt.reply["observation"]);
        assert_eq!(attempt.step(&text(&pair["action"]))["error"], pair["error"], "{pair}");
    }
    if attempt.reply["done"] == false {
        attempt.step(&format!("stop [{}]", text(&pairs[0]["answer"])));
    }
    attempt.reply["verdict"].clone()
}
