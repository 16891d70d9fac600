//! Agreement between judges, rules and reviewers.

use serde_json::{Value, json};

use super::{
    Desk,
    seed::{Seed, judged, scored},
};

/// The two-by-two table of the row with this value, and then what its first rater left undecided.
#[track_caller]
fn cells(rows: &Value, pointer: &str, value: &str) -> [u64; 5] {
    let agreement = &row(rows, pointer, value)["agreement"];
    ["both_pass", "only_first_passes", "only_second_passes", "both_fail", "undecided"]
        .map(|cell| agreement[cell].as_u64().unwrap())
}

#[track_caller]
fn row<'a>(rows: &'a Value, pointer: &str, value: &str) -> &'a Value {
    let found = rows.as_array().unwrap().iter().find(|row| row.pointer(pointer).unwrap() == value);
    found.unwrap_or_else(|| panic!("no `{value}` in {rows}"))
}

#[test]
fn each_judge_prompt_rules_and_pair_of_reviewers_is_counted_apart() {
    let (yes, no) = (judged("large", [true; 3]), judged("large", [false; 3]));
    let mut failed_anyway = yes.clone();
    failed_anyway["score"]["verdict"] = json!("fail");
    let other_check = scored("fair", "fail")["score"]["checks"][0].take();
    failed_anyway["score"]["checks"].as_array_mut().unwrap().push(other_check);
    // The official verdict, those that followed, and the first reviewer's ruling.
    let attempts = [
        ("pass", vec![yes.clone()], "pass"),
        ("pass", vec![no.clone(), yes.clone()], "pass"),
        ("fail", vec![yes.clone(), judged("small", [false; 3])], "pass"),
        ("pass", vec![yes.clone()], "fail"),
        ("fail", vec![no.clone()], "pass"),
        ("fail", vec![no.clone()], "fail"),
        ("undecided", vec![no], "fail"),
        ("fail", vec![judged("large", [true, false, true])], "fail"),
        ("fail", vec![failed_anyway], "fail"),
        ("pass", vec![yes], "pass"),
    ];
    let seeds = attempts.iter().map(|(verdict, later, _)| Seed::new("walk", verdict, later));
    let desk = Desk::with(&Vec::from_iter(seeds));
    assert_eq!(desk.get("/review/agreement")["judges"], json!([]));
    for (at, (.., ruling)) in attempts.iter().enumerate() {
        desk.rule(at, "one", ruling);
    }
    for (at, ruling) in [(0, "pass"), (5, "fail"), (9, "fail"), (1, "fail"), (1, "undecided")] {
        desk.rule(at, "two", ruling);
    }

    let report = desk.get("/review/agreement");
    assert_eq!([&report["settled"], &report["contested"]], [9, 1]);
    assert_eq!(cells(&report["judges"], "/judge/model", "large"), [3, 1, 1, 2, 1]);
    assert_eq!(cells(&report["judges"], "/judge/model", "small"), [0, 0, 1, 0, 0]);
    let large = row(&report["judges"], "/judge/model", "large");
    let figure = |name: &str| large["agreement"][name].as_f64().unwrap();
    assert_eq!(figure("n"), 7.0);
    assert!((figure("share") - 5.0 / 7.0).abs() < 1e-9, "{large}");
    // As scikit-learn's `cohen_kappa_score` gives it.
    assert!((figure("kappa") - 0.416_666_666_7).abs() < 1e-9, "{large}");
    assert_eq!(cells(&large["prompts"], "/prompt", "plain"), [3, 2, 1, 2, 0]);
    assert_eq!(cells(&large["prompts"], "/prompt", "strict"), [3, 1, 1, 3, 0]);
    assert_eq!(cells(&report["rules"], "/rules", "webarena"), [2, 1, 2, 3, 1]);
    assert_eq!(cells(&report["rules"], "/rules", "fair"), [0, 0, 0, 1, 8]);
    assert_eq!(cells(&report["reviewers"], "/second", "two"), [1, 1, 0, 1, 0]);
    assert_eq!(desk.get("/review/agreement?suite=first"), report);
    assert_eq!(desk.get("/review/agreement?suite=second")["settled"], 0);
}
