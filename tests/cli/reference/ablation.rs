//! `tiltyard ablate`, with a model whose results are known beforehand.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use serde_json::{Value, json};

use super::{three_questions, with_model};
use crate::{
    chat_mock::Canned,
    model::{calls, scripted_model},
    stand_in::StandIn,
    support::{Ran, Tiltyard, text},
};

#[test]
fn an_ablation_finds_the_differences_that_the_model_was_given() {
    let has_credit = Arc::new(AtomicBool::new(false));
    let is_paid = has_credit.clone();
    // It needs the planner for task 0, and a screenshot for tasks 1 and 2.
    let model = scripted_model(move |asked| {
        let is_on = |task: &str| asked.user.contains(task);
        let is_right = match asked.role.as_str() {
            _ if is_on("Task 1") && !is_paid.load(Ordering::SeqCst) => {
                return Canned::error(401, "no such key");
            }
            "Planner" if !is_on("Task 0") => return calls("browse(\"Count them\")"),
            "Planner" => true,
            _ => !is_on("Task 0") && asked.images > 0,
        };
        calls(if is_right { "answer(\"42\")" } else { "answer(\"7\")" })
    });
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let tasks = three_questions(&tiltyard, 2);
    let ablate = |more: &[&str]| {
        let flags = ["--tasks", &tasks, &site.attach(), "--without=answer-pass", "--actor=mine"];
        Ran::of(with_model(&tiltyard, &["ablate"], &model, &flags).args(more))
    };
    let each = |report: &Value, field: &str| -> Value {
        report["variants"].as_array().unwrap().iter().map(|it| it.pointer(field).cloned()).collect()
    };

    ablate(&["--variants=no-answer-pass"]).refused(2, &["already lacks"]);
    let stopped = ablate(&["--variants=no-screenshots,no-planner"]);
    assert_eq!((stopped.code, stopped.lines.len()), (1, 1), "{stopped:#?}");
    let (partial, id) = (&stopped.lines[0], text(&stopped.lines[0]["ablation"]));
    assert_eq!(each(partial, "/comparison/n"), json!([1, 1]), "all got equally far");
    assert_eq!((&partial["full"]["n"], &partial["full"]["pending"]), (&json!(1), &json!(2)));

    has_credit.store(true, Ordering::SeqCst);
    let resumed = ablate(&["--resume", &id, "--jobs=2"]);
    assert_eq!(resumed.code, 0, "{resumed:#?}");
    let report = &resumed.lines[0];
    assert_eq!(each(report, "/actor"), json!(["mine/no-screenshots", "mine/no-planner"]));
    assert_eq!((&report["full"]["passed"], each(report, "/passed")), (&json!(3), json!([1, 2])));
    assert_eq!(each(report, "/comparison/mcnemar_p"), json!([0.5, 1.0]));
    for (variant, lost) in report["variants"].as_array().unwrap().iter().zip([2.0, 1.0]) {
        let paired = &variant["comparison"];
        assert!((paired["difference"].as_f64().unwrap() + lost / 3.0).abs() < 1e-9, "{paired}");
        let compared = tiltyard.lines(&["compare", &text(&variant["actor"]), "mine"]).remove(0);
        assert_eq!(paired["interval"], compared["interval"]);
    }

    assert_eq!(&tiltyard.lines(&["ablate", "--report", &id])[0], report);
    let mut in_words = std::process::Command::new(env!("CARGO_BIN_EXE_tiltyard"));
    in_words.arg("--data").arg(tiltyard.data()).args(["ablate", "--report", &id]);
    let table = String::from_utf8(in_words.output().unwrap().stdout).unwrap();
    let row = table.lines().find(|line| line.starts_with("no-screenshots")).expect(&table);
    let cells = Vec::from_iter(row.split_whitespace());
    assert_eq!(cells[1..7], ["1", "of", "3", "33.3%", "3", "-66.7"], "{table}");
    assert!(
        table.contains("p is McNemar's") && table.contains("takes tasks to be independent"),
        "{table}"
    );
}
