//! Folders laid out as BrowserGym and AgentLab write them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tiltyard_import::read_path;

use crate::lines;

const STAMP: &str = "2025-03-01_10-20-52";

fn done(reward: f64) -> Value {
    json!({
        "n_steps": 4, "cum_reward": reward, "err_msg": null, "terminated": true, "truncated": false,
        "stats.cum_step_elapsed": 2.5, "stats.cum_agent_elapsed": 1.0, "stats.cum_cost": 0.25,
    })
}

/// `@` in a name stands for the time. A null summary is not written.
fn study(experiments: &[(&str, Value)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, summary) in experiments {
        let folder = root.path().join("study").join(name.replace('@', STAMP));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("exp_args.pkl"), "not a pickle").unwrap();
        if !summary.is_null() {
            let text = summary.as_str().map_or(summary.to_string(), str::to_owned);
            fs::write(folder.join("summary_info.json"), text).unwrap();
        }
    }
    root
}

#[test]
fn names_and_summaries_give_the_results() {
    let out_of_steps = json!({ "cum_reward": 0, "terminated": false, "truncated": true });
    let root = study(&[
        ("@_Agent_on_call-4_on_webarena.1_0", done(1.0)),
        ("@_Agent_on_call-4_on_webarena.2_27_1", done(0.0)),
        ("@_Agent_on_call-4_on_webarena.3_27_e6d2d5", out_of_steps),
        ("_@_Agent_on_call-4_on_webarena.1_0", done(0.0)),
    ]);
    let batch = read_path(root.path()).unwrap().remove(0);
    let expected = ["1|Pass||3500", "2|Fail||3500", "3|Fail||"];
    assert_eq!(lines(&batch), expected.map(|rest| format!("Agent_on_call-4|Agent|{rest}")));
    assert_eq!((batch.results[0].steps, batch.results[0].cost_usd), (Some(4), Some(0.25)));
    assert!(batch.notes[0].contains("were skipped: 1"), "{:?}", batch.notes);
}

#[test]
fn an_experiment_that_broke_is_undecided() {
    let root = study(&[
        (
            "@_A_on_webarena.1_0",
            json!({ "cum_reward": 0, "err_msg": "Timeout", "truncated": true }),
        ),
        ("@_A_on_webarena.2_0", json!({ "cum_reward": 0, "terminated": null })),
        ("@_A_on_webarena.3_0", json!(r#"{"n_steps": 4, "cum_rew"#)),
        ("@_A_on_webarena.4_0", Value::Null),
    ]);
    let batch = read_path(root.path()).unwrap().remove(0);
    assert_eq!(lines(&batch), [1, 2, 3, 4].map(|task| format!("A|Agent|{task}|Undecided||")));
}

#[test]
fn benchmarks_stay_apart_and_verified_wants_every_check() {
    let root = study(&[
        ("@_A_on_miniwob.click-test_3", done(1.0)),
        ("@_A_on_webarena.7_0", done(1.0)),
        ("@_A_on_webarena_verified.79.7.2_0", done(0.5)),
    ]);
    let batches = read_path(root.path()).unwrap();
    assert_eq!(
        Vec::from_iter(batches.iter().map(|it| format!("{}: {}", it.suite, lines(it).concat()))),
        [
            "miniwob: A|Agent|miniwob.click-test|Pass||3500",
            "imported: A|Agent|7|Pass||3500",
            "webarena-verified: A|Agent|7|Fail|79|3500",
        ]
    );
}

#[test]
fn what_cannot_be_told_is_refused() {
    let refusal = |experiments: &[(&str, Value)]| {
        read_path(study(experiments).path()).unwrap_err().to_string()
    };
    assert!(refusal(&[]).contains("holds no BrowserGym experiment"));
    assert!(refusal(&[("@_custom", done(1.0))]).contains("which agent ran which task"));
    assert!(refusal(&[("@_A_on_webarena.1_0", done(0.5))]).contains("`cum_reward` is 0.5"));
}
