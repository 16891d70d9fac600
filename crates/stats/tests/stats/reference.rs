//! Values from SciPy, NumPy and statsmodels, which `tests/reference.py` made; and edge cases.

use serde_json::Value;
use tiltyard_stats::{
    Clustered, Count, Observation, Paired, Sorted, mcnemar, pass_all_k, pass_at_k,
    planned_interval, sign_flip, wilson,
};

fn cases(name: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("../reference.json")).unwrap();
    let cases = all[name].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn whole(value: &Value) -> u32 {
    value.as_u64().unwrap() as u32
}

#[track_caller]
fn assert_matches(ours: &[f64], theirs: &Value) {
    let close = |(a, b): (&f64, f64)| (a - b).abs() <= 1e-7 * b.abs() || *a == 0.0 && b < 1e-15;
    assert_eq!(ours.len(), numbers(theirs).len());
    assert!(ours.iter().zip(numbers(theirs)).all(close), "{ours:?} is not {theirs}");
}

/// One attempt at each template, by one actor.
fn unclustered(passes: impl IntoIterator<Item = bool>) -> Clustered {
    let observe =
        |(template, passed)| Observation { template, participant: 0, passed, weight: 1.0 };
    Clustered::of(&Vec::from_iter(passes.into_iter().enumerate().map(observe))).unwrap()
}

#[test]
fn wilson_intervals_match() {
    for case in cases("wilson") {
        let (passed, n) = (whole(&case["passed"]), whole(&case["n"]));
        assert_matches(&wilson(f64::from(passed) / f64::from(n), n.into()), &case["interval"]);
        assert_matches(&unclustered((0..n).map(|at| at < passed)).interval, &case["interval"]);
    }
    assert_eq!(wilson(0.0, 0.0), [0.0, 1.0]);
}

#[test]
fn mcnemar_tests_match() {
    for case in cases("mcnemar") {
        let (only_a, only_b) = (whole(&case["only_a"]), whole(&case["only_b"]));
        assert_matches(&[mcnemar(only_a, only_b)], &case["p"]);
        let tasks = [([1, 0], only_a), ([0, 1], only_b), ([1, 1], 7), ([0, 0], 4)];
        let tasks = tasks
            .map(|(sides, count)| vec![sides.map(|passed| Count { n: 1, passed }); count as usize]);
        assert_matches(&[sign_flip(&tasks.concat())], &case["p"]);
    }
}

#[test]
fn sign_flip_tests_match() {
    for case in cases("sign_flip") {
        let counts = numbers(&case["n"]).into_iter().zip(numbers(&case["passed"]));
        let counts = counts.map(|(n, passed)| Count { n: n as u32, passed: passed as u32 });
        assert_matches(&[sign_flip(Vec::from_iter(counts).as_chunks().0)], &case["p"]);
    }
}

#[test]
fn the_sign_flip_test_holds_for_many_tasks() {
    for case in cases("many_tasks") {
        let counts = [numbers(&case["ahead"]), numbers(&case["behind"])].concat();
        let tasks =
            [[1, 0], [2, 0], [0, 1], [0, 2]].iter().zip(counts).flat_map(|(sides, count)| {
                vec![sides.map(|passed| Count { n: 2, passed }); count as usize]
            });
        let (ours, theirs) = (sign_flip(&Vec::from_iter(tasks)), numbers(&case["p"])[0]);
        assert!((ours / theirs - 1.0).abs() < 1e-3, "{ours} is not {theirs}");
    }
}

#[test]
fn chances_over_repeats_match() {
    for case in cases("repeats") {
        let count = Count { n: whole(&case["n"]), passed: whole(&case["passed"]) };
        assert_matches(&[pass_at_k(count, whole(&case["k"])).unwrap()], &case["any"]);
        assert_matches(&[pass_all_k(count, whole(&case["k"])).unwrap()], &case["all"]);
        assert_eq!(pass_at_k(count, count.n + 1), None);
    }
}

#[test]
fn quantiles_match() {
    for case in cases("quantiles") {
        let sorted = Sorted::new(numbers(&case["values"])).unwrap();
        let ours = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| sorted.quantile(share));
        assert_matches(&ours, &case["quantiles"]);
    }
    assert_eq!(Sorted::new(vec![f64::NAN]), None);
}

#[test]
fn clustered_variances_and_intervals_match() {
    for case in cases("clustered") {
        let [template, participant, passed, weight] =
            ["template", "participant", "passed", "weight"].map(|name| numbers(&case[name]));
        let observe = |at: usize| Observation {
            template: template[at] as usize,
            participant: participant[at] as usize,
            passed: passed[at] == 1.0,
            weight: weight[at],
        };
        let ours = Clustered::of(&Vec::from_iter((0..passed.len()).map(observe))).unwrap();
        assert_matches(&[ours.rate], &case["rate"]);
        assert_matches(&[ours.variance], &case["variance"]);
        assert_matches(&ours.interval, &case["interval"]);
    }
}

#[test]
fn paired_intervals_match() {
    for case in cases("paired") {
        let cells = [[true, true], [true, false], [false, true], [false, false]];
        let tasks = cells.iter().zip(numbers(&case["cells"]));
        let tasks: Vec<_> = tasks.flat_map(|(cell, count)| vec![cell; count as usize]).collect();
        let [a, b] = [0, 1].map(|side| unclustered(tasks.iter().map(|task| task[side])));
        let paired = Paired::of(&a, &b, tasks.len());
        assert_matches(&paired.interval, &case["interval"]);
        assert_matches(&paired.ratio.unwrap().1, &case["ratios"]);
    }
}

/// Every outcome of two people at three templates, against every one of an agent.
#[test]
fn tiny_studies_have_sound_intervals() {
    for (bits, templates) in (0..512).flat_map(|bits| [1, 2, 3].map(|templates| (bits, templates)))
    {
        let side = |first: usize, people: usize| {
            let observe = |at: usize| Observation {
                template: (at / people).min(templates - 1),
                participant: at % people,
                passed: bits >> (first + at) & 1 == 1,
                weight: 1.0 / people as f64,
            };
            Clustered::of(&Vec::from_iter((0..3 * people).map(observe))).unwrap()
        };
        let (agent, people) = (side(0, 1), side(3, 2));
        let paired = Paired::of(&agent, &people, 3);
        let estimates = [(people.rate, people.interval), (paired.difference, paired.interval)];
        for (value, [low, high]) in estimates.into_iter().chain(paired.ratio) {
            assert!(low <= value && value <= high && high.is_finite(), "{bits}: {paired:?}");
            assert!(high - low > 0.3, "{bits}: {value} is within {low} to {high}");
        }
        assert_eq!(paired.ratio.is_none(), people.rate == 0.0);
    }
}

#[test]
fn a_plan_narrows_with_more_of_anything() {
    let width = |attempts, templates, participants| {
        let [low, high] = planned_interval(0.78, attempts, templates, participants);
        high - low
    };
    let [low, high] = wilson(0.78, 300.0);
    assert!(width(300, 100, 20) > high - low);
    for larger in [width(600, 100, 20), width(300, 150, 20), width(300, 100, 30)] {
        assert!(larger < width(300, 100, 20));
    }
}
