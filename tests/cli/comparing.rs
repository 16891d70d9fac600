//! The figures of `report` and `compare`, on imported results and on a made-up study.

use serde_json::{Value, json};

use crate::{
    stock::{Made, SUITE, Stock, Suite, Who},
    support::{Tiltyard, text},
};

pub fn import(tiltyard: &Tiltyard, table: &str) {
    tiltyard.lines(&["import", "results", &tiltyard.file("results.csv", table)]);
}

/// The study `Errands`, of the tasks `t0-0` to `t9-0`, of which `t4-0` and `t9-0` are impossible.
///
/// | Who | Passes | Of the tasks |
/// |---|---|---|
/// | `P0`, `P1`, `P2` | Those up to 7, 6 and 5 | All |
/// | `S0`, scripted, and `X0`, a pilot | All | All |
/// | `bot`, in one run and in another | Those up to 3; those from 1 to 4 | All |
///
/// `P0` also has attempts that must not count. Gives the two runs.
pub fn stock_study(tiltyard: &Tiltyard) -> [String; 2] {
    let mut stock = Stock::open(&tiltyard.data());
    let study = stock.study("Errands", SUITE);
    for (code, last) in [("P0", 7), ("P1", 6), ("P2", 5), ("S0", 9), ("X0", 9)] {
        let who = stock.participant(&study, code);
        if code == "P0" {
            stock.attempt(&who, Made { mode: "practice", ..Made::at(10, true) });
            for ending in ["interrupted", "fault"] {
                stock.attempt(&who, Made { ending, verdict: "undecided", ..Made::at(11, false) });
            }
            let rushed = stock.attempt(&who, Made::at(12, true));
            stock.exclude(&who, Some(&rushed), true);
        }
        for task in 0..10 {
            let seconds = 30 * (task as u32 + 1);
            stock.attempt(&who, Made { seconds, ..Made::at(task, task <= last) });
        }
    }
    stock.sql("UPDATE participants SET scripted = code = 'S0', pilot = code = 'X0'", []);
    [0..=3, 1..=4].map(|passes| {
        let who = stock.run("bot", SUITE, Some(&study));
        for task in 0..10 {
            let answer = if task == 7 { "N/A" } else { "Seven" };
            let id = stock.attempt(&who, Made { answer, ..Made::at(task, passes.contains(&task)) });
            if task == 8 {
                let tag = "INSERT INTO notes (id, attempt_id, author, tag, given_at_ms)
                           VALUES (?1, ?1, 'Ada', 'miscounting', 0)";
                stock.sql(tag, [id]);
            }
        }
        who.run.unwrap()
    })
}

fn one(tiltyard: &Tiltyard, args: &[&str]) -> Value {
    tiltyard.lines(args).remove(0)
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it["name"] == name).expect(name)
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[track_caller]
fn assert_near<const N: usize>(found: [&Value; N], wanted: [f64; N]) {
    let is_near = |(a, b): (&&Value, f64)| (a.as_f64().unwrap() - b).abs() < 1e-4;
    assert!(found.iter().zip(wanted).all(is_near), "{found:?} is not {wanted:?}");
}

/// The figures are those of the cells 20, 12, 2 and 16 in `crates/stats/tests/reference.json`.
#[test]
fn imported_results_have_the_reference_figures() {
    let tiltyard = Tiltyard::new();
    let rows = (0..50).map(|task| {
        let (ada, bot) = (task < 32, !(20..32).contains(&task) && task < 34);
        format!("Ada,human,{task},{ada}\nbot,agent,{task},{bot}\n")
    });
    import(
        &tiltyard,
        &format!("actor,kind,task,passed\n{}bot,agent,50,1", String::from_iter(rows)),
    );

    let report = one(&tiltyard, &["report"]);
    let ada = named(&report["actors"], "Ada");
    let counts = ["kind", "n", "passed", "undecided", "rules"].map(|key| &ada[key]);
    assert_eq!(json!(counts), json!(["human", 50, 32, 0, null]));
    assert_near([&ada["rate"], &ada["wilson"][0], &ada["wilson"][1]], [0.64, 0.5014, 0.7586]);

    for (sides, [difference, low, high]) in
        [(["humans", "bot"], [0.2, 0.0562, 0.3292]), (["bot", "Ada"], [-0.2, -0.3292, -0.0562])]
    {
        let it = one(&tiltyard, &["compare", sides[0], sides[1]]);
        assert_near([&it["n"], &it["difference"], &it["mcnemar_p"]], [50.0, difference, 0.01294]);
        assert_near([&it["interval"][0], &it["interval"][1]], [low, high]);
        assert_eq!(it["flipped"].as_array().unwrap().len(), 14);
    }
}

#[test]
fn a_study_counts_only_its_peoples_own_measured_results() {
    let tiltyard = Tiltyard::new();
    stock_study(&tiltyard);
    Stock::open(&tiltyard.data()).attempt(&Who::person("Operator"), Made::at(9, true));

    let report = one(&tiltyard, &["report", "--study=Errands"]);
    let (suite, study) = (&report["analysis"]["suites"][0], &report["analysis"]["studies"][0]);
    let people = named(&suite["cohorts"], "humans");
    let estimate = &people["estimate"];
    assert_eq!([&estimate["passed"], &estimate["n"], &estimate["actors"]], [21, 30, 3]);
    assert!(text(&estimate["caveat"]).contains("errs wide"));
    assert!(estimate["clustered"][0].as_f64() < estimate["wilson"][0].as_f64());
    assert_eq!(
        people["apart"],
        json!({"pilot": 10, "practice": 1, "excluded": 1, "interrupted": 1, "broken": 1, "assisted": 0})
    );
    assert_eq!(each(&suite["suspect_tasks"], "task"), json!(["t8-0", "t9-0"]));
    assert_eq!([&study["people"], &study["pilots"], &study["scripted"]], [3, 1, 1]);
    assert_eq!(
        study["exclusions"],
        json!([{"participant": "P0", "task": "t12-0", "reason": "Rushed"}])
    );
    assert_eq!(people["by_time"][1], json!({"seconds": 60.0, "rate": 0.2}));
    assert_eq!(people["effort"]["seconds"]["median"], 165.0);

    let scripted = named(&report["actors"], "S0");
    assert_eq!(json!([scripted["kind"], scripted["scripted"]]), json!(["agent", true]));
    let against = one(&tiltyard, &["compare", "bot", "scripted"]);
    assert!(text(&against["caveats"][0]).contains("not human data"), "{against}");

    let all = one(&tiltyard, &["compare", "bot", "humans"]);
    assert_eq!(all["b"]["attempts"]["n"], 31);
    assert!(all["caveats"].to_string().contains("outside any study"), "{all}");
}

#[test]
fn an_agent_is_set_beside_people_and_beside_itself() {
    let tiltyard = Tiltyard::new();
    let [first, second] = stock_study(&tiltyard);

    let it = one(&tiltyard, &["compare", "bot", "humans", "--study=Errands"]);
    assert_near([&it["n"], &it["difference"], &it["share"]], [10.0, -0.3, 4.0 / 7.0]);
    // Five tasks differ, all one way.
    assert_near([&it["mcnemar_p"]], [2.0 / 32.0]);
    assert_eq!(each(&it["differences"], "what"), json!(["limits", "browser"]));
    let bot = &it["a"]["figures"];
    assert_eq!(
        bot["repeats"][1],
        json!({"k": 2, "tasks": 10, "pass_at_k": 0.5, "pass_all_k": 0.3})
    );
    let (right, wrong) = (&bot["giving_up"]["impossible"], &bot["giving_up"]["false_give_ups"]);
    assert_eq!([&right["passed"], &right["n"], &wrong["passed"], &wrong["n"]], [1, 4, 2, 16]);
    let shop = named(&bot["by_site"], "shop");
    assert_eq!([&shop["estimate"]["passed"], &shop["estimate"]["n"]], [1, 4]);
    assert_eq!(shop["too_small"], true);
    assert_eq!(bot["tags"], json!([{"tag": "miscounting", "attempts": 2}]));
    assert_eq!(bot["effort"]["cost_usd"]["total"], 5.0);

    let runs = one(&tiltyard, &["compare", &first, &second]);
    assert_eq!(each(&runs["flipped"], "task"), json!(["t0-0", "t4-0"]));
    assert_eq!(each(&runs["flipped"], "a"), json!(["pass", "fail"]));
    assert_eq!(runs["differences"], json!([]));
}

#[test]
fn what_a_figure_leaves_out_is_said_beside_it() {
    let tiltyard = Tiltyard::new();
    let [run, _] = stock_study(&tiltyard);
    let slot = "INSERT INTO slots (run_id, task_id, repeat, position) VALUES (?, 't10-0', 0, 99)";
    Stock::open(&tiltyard.data()).sql(slot, [run]);
    let hash = &tiltyard.column("SELECT suite_hash FROM studies")[0];
    let rows = format!("guest,agent,t0-0,no,{hash}\nguest,agent,new,yes,{hash}");
    import(&tiltyard, &format!("actor,kind,task,passed,suite_hash\n{rows}"));

    let cohorts = &one(&tiltyard, &["report"])["analysis"]["suites"][0]["cohorts"];
    let unfinished = "and that are in no figure: 1.";
    assert!(named(cohorts, "bot")["estimate"]["caveat"].to_string().contains(unfinished));
    let unknown = named(&named(cohorts, "guest")["by_site"], "not known");
    assert_eq!(unknown["estimate"]["passed"], 1);
    let caveats = |agent| {
        one(&tiltyard, &["compare", agent, "humans", "--study=Errands"])["caveats"].to_string()
    };
    let outside = "is part of the study";
    assert!(caveats("bot").contains(unfinished) && !caveats("bot").contains(outside));
    assert!(caveats("guest").contains(outside));
}

#[test]
fn suites_are_never_pooled_and_a_comparison_across_them_says_so() {
    let tiltyard = Tiltyard::new();
    let mut stock = Stock::open(&tiltyard.data());
    let other = Suite { name: "other", rules: "webarena" };
    for (agent, suite) in [("one", SUITE), ("one", other), ("two", other), ("three", SUITE)] {
        let who = stock.run(agent, suite, None);
        stock.attempt(
            &who,
            Made { suite, ending: "fault", verdict: "undecided", ..Made::at(0, false) },
        );
        stock.attempt(&who, Made { suite, ..Made::at(0, suite.name == "other") });
    }
    drop(stock);

    let actors = one(&tiltyard, &["report"])["actors"].clone();
    assert_eq!(
        [each(&actors, "n"), each(&actors, "passed")],
        [json!([1, 1, 1, 1]), json!([0, 1, 1, 0])]
    );
    assert_eq!(one(&tiltyard, &["compare", "one", "two"])["difference"], 0.0);
    let across = one(&tiltyard, &["compare", "two", "three"]);
    assert_eq!(each(&across["differences"], "what"), json!(["suite", "rules"]));
}

#[test]
fn later_verdicts_stand_and_rulings_are_counted_beside_them() {
    let tiltyard = Tiltyard::new();
    let mut stock = Stock::open(&tiltyard.data());
    let who = stock.run("bot", SUITE, None);
    let [rescored, ruled] = [0, 1].map(|task| stock.attempt(&who, Made::at(task, false)));
    stock.verdict(&rescored, "assessment", "fair", "pass", None);
    stock.sql("INSERT INTO rulings VALUES (?1, ?1, 'Ada', 0, 'pass', NULL, 1)", [ruled]);
    drop(stock);

    let bot = one(&tiltyard, &["report"])["actors"][0].clone();
    assert_eq!([&bot["passed"], &bot["reviewed"]["passed"], &bot["reviewed"]["ruled"]], [1, 2, 1]);
}

#[test]
fn sides_that_cannot_be_compared_are_refused_with_the_cause() {
    let tiltyard = Tiltyard::new();
    tiltyard.run(&["compare", "a", "b"]).refused(2, &["no results"]);
    import(&tiltyard, "actor,kind,task,passed\none,agent,1,yes\ntwo,agent,2,yes");
    tiltyard.run(&["compare", "one", "two"]).refused(2, &["no task in common"]);
    tiltyard.run(&["compare", "one", "tow"]).refused(2, &["`tow`", "`two`"]);
    tiltyard.run(&["compare", "one", "humans"]).refused(2, &["no person has a result"]);
}
