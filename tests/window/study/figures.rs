//! The report's figures, worked out again from what the scripts did.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};

use super::kiosk::STUDY;
use crate::support::{Tiltyard, text};

/// A measured attempt that was not lost.
#[derive(Debug)]
pub struct Counted {
    pub participant: u8,
    pub intent: String,
    pub passed: bool,
    pub confidence: u8,
    pub difficulty: u8,
}

pub fn check_figures(tiltyard: &Tiltyard, counted: &[Counted]) {
    let report = tiltyard.lines(&["report", "--study", STUDY]).remove(0);
    let suite = &report["analysis"]["suites"][0];
    let count = |holds: &dyn Fn(&Counted) -> bool| counted.iter().filter(|it| holds(it)).count();
    let about = |word| count(&|it| it.intent.contains(word));
    let mean =
        |of: fn(&Counted) -> u8| counted.iter().map(|it| f64::from(of(it))).sum::<f64>() / 6.0;

    let pool = named(&suite["cohorts"], "scripted");
    check_rate(&pool["estimate"], count(&|it| it.passed), 6);
    check_rate(&named(&suite["cohorts"], "solution")["estimate"], 5, 6);
    for (participant, code) in
        (0..).zip(tiltyard.column("SELECT code FROM participants ORDER BY 1"))
    {
        let passed = count(&|it| it.passed && it.participant == participant);
        check_rate(named(&report["actors"], &code), passed, 3);
    }
    assert_eq!([&pool["apart"]["interrupted"], &pool["apart"]["practice"]], [1, 2]);
    assert!(pool["estimate"]["caveat"].is_string(), "nothing is said of so few participants");
    close(&pool["effort"]["confidence"]["mean"], mean(|it| it.confidence));
    close(&pool["effort"]["difficulty"]["mean"], mean(|it| it.difficulty));
    let giving_up = &pool["giving_up"];
    assert_eq!(giving_up["impossible"]["passed"], about("seashells"));
    assert_eq!(giving_up["false_give_ups"]["passed"], about("cart"));
    assert_eq!(giving_up["false_give_ups"]["n"], 6 - about("seashells"));
    assert_eq!(giving_up["abandoned"], about("password"));
    let clocks = "SELECT elapsed_ms || '' FROM attempts JOIN trials ON id = attempt_id
                  WHERE NOT practice AND outcome <> 'interrupted'";
    let total: f64 = tiltyard.column(clocks).iter().map(|ms| ms.parse::<f64>().unwrap()).sum();
    close(&pool["effort"]["seconds"]["total"], total / 1000.0);

    // The replacement is one of the second participant's tasks, and both scripts do it alike.
    let by_task = BTreeMap::from_iter(counted.iter().map(|it| (&it.intent, it.passed)));
    let pairs = Vec::from_iter(by_task.iter().map(|(intent, &it)| (!intent.contains("dozen"), it)));
    let cases = |case| pairs.iter().filter(|&&pair| pair == case).count();
    let (both, agent_alone, script_alone) =
        (cases((true, true)), cases((true, false)), cases((false, true)));
    let (agent, script) = ((both + agent_alone) as f64, (both + script_alone) as f64);
    let compared = tiltyard.lines(&["compare", "solution", "scripted", "--study", STUDY]).remove(0);
    for found in [&suite["comparisons"][0], &compared] {
        assert_eq!(
            [&found["n"], &found["a_better"], &found["b_better"]],
            [5, agent_alone, script_alone]
        );
        assert_eq!([&found["a"]["unshared_tasks"], &found["b"]["unshared_tasks"]], [1, 0]);
        close(&found["difference"], (agent - script) / 5.0);
        close(&found["share"], agent / script);
        close(&found["mcnemar_p"], mcnemar(agent_alone, script_alone));
        let differences = found["differences"].as_array().unwrap();
        assert_eq!(Vec::from_iter(differences.iter().map(|it| text(&it["what"]))), ["browser"]);
    }
}

pub fn check_nothing_is_human(tiltyard: &Tiltyard) {
    let page = tiltyard.file("report.html", "");
    let report = tiltyard.lines(&["report", "--out", &page]).remove(0);
    assert!(
        report["actors"].as_array().unwrap().iter().all(|it| it["kind"] == "agent"),
        "{report:#}"
    );
    let (suite, study) = (&report["analysis"]["suites"][0], &report["analysis"]["studies"][0]);
    let mut roles =
        Vec::from_iter(suite["cohorts"].as_array().unwrap().iter().map(|it| text(&it["role"])));
    roles.sort();
    assert_eq!(roles, ["agent", "scripted", "scripted_participant", "scripted_participant"]);
    assert_eq!([&study["people"], &study["scripted"]], [0, 2]);
    assert_eq!([&study["background"][0]["answers"], &suite["suspect_tasks"]], [&json!([]); 2]);
    assert!(suite["comparisons"][0]["caveats"].to_string().contains("not human data"));
    assert!(fs::read_to_string(page).unwrap().contains("not human data"));

    tiltyard.run(&["compare", "solution", "humans"]).refused(2, &["no person has a result"]);
    let out = tiltyard.data().with_file_name("pairs");
    let exported = tiltyard.run(&["export", "demonstrations", "--out", &out.display().to_string()]);
    assert!(exported.lines.iter().all(|it| it["attempts"] == 0), "{exported:#?}");
    assert!(exported.stderr.contains("scripted"), "{exported:#?}");
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {list:#}"))
}

#[track_caller]
fn check_rate(found: &Value, passed: usize, n: usize) {
    assert_eq!([&found["passed"], &found["n"], &found["undecided"]], [passed, n, 0]);
    let (z, n) = (1.959_963_984_540_054_f64, n as f64);
    let rate = passed as f64 / n;
    let reach = z * (rate * (1.0 - rate) / n + z * z / (4.0 * n * n)).sqrt();
    let end = |sign: f64| (rate + z * z / (2.0 * n) + sign * reach) / (1.0 + z * z / n);
    close(&found["rate"], rate);
    close(&found["wilson"][0], end(-1.0));
    close(&found["wilson"][1], end(1.0));
}

/// By counting the ways that coins can fall.
fn mcnemar(only_a: usize, only_b: usize) -> f64 {
    let ways = 1_u32 << (only_a + only_b);
    let as_uneven = (0..ways).filter(|way| way.count_ones() as usize <= only_a.min(only_b));
    (2.0 * as_uneven.count() as f64 / f64::from(ways)).min(1.0)
}

#[track_caller]
fn close(found: &Value, wanted: f64) {
    assert!(found.as_f64().is_some_and(|it| (it - wanted).abs() < 1e-6), "{found} is not {wanted}");
}
