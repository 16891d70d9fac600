//! The HTML report, the exported tables, and the same over HTTP.

use std::{fs, path::Path};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    comparing::{import, stock_study},
    support::{FEW_TASKS, Tiltyard, send, text},
};

/// Each is in the report of `stock_study`, in a file and in the app.
const PARTS: [&str; 22] = [
    "21 of 30",
    "Clustered 95%",
    "Wilson 95%",
    "the clustered interval errs wide",
    "−30.0",
    "57.1%",
    "Not like for like in browser: chromium 140 for A, but webview for B.",
    "Tasks whose verdict differs",
    "Success by site",
    "Success by kind of task",
    "too small to use",
    "pass^k: all of k attempts pass",
    "Success against time allowed",
    "Time, steps, cost and progress",
    "Accuracy on impossible tasks",
    "False give-ups",
    "Suspect tasks",
    "miscounting",
    "not human data",
    "3 people took part",
    "Rushed",
    "What the score does not measure",
];

fn beside_data(tiltyard: &Tiltyard, name: &str) -> String {
    tiltyard.data().with_file_name(name).display().to_string()
}

fn read(folder: &str, name: &str) -> String {
    fs::read_to_string(Path::new(folder).join(name)).unwrap()
}

fn json_lines(folder: &str, name: &str) -> Vec<Value> {
    read(folder, name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_whole(html: &str) {
    for part in PARTS {
        assert!(html.contains(part), "the report lacks `{part}`");
    }
}

#[test]
fn a_report_is_one_file_that_loads_nothing() {
    let tiltyard = Tiltyard::new();
    let [first, second] = stock_study(&tiltyard);
    let out = beside_data(&tiltyard, "new/report.html");
    tiltyard.lines(&["report", "--study=Errands", "--out", &out]);
    let html = fs::read_to_string(&out).unwrap();
    assert_whole(&html);
    for outward in ["<script", "src=", "url(", "@import", "href=\"http", "href=\"#/"] {
        assert!(!html.contains(outward), "{outward}");
    }

    tiltyard.lines(&["compare", &first, &second, "--out", &out]);
    let html = fs::read_to_string(&out).unwrap();
    assert!(html.contains(&format!("bot, run {first} against bot, run {second}")));
    assert_whole(&html);
}

#[test]
fn names_stay_text_in_every_format() {
    let tiltyard = Tiltyard::new();
    let name = r"=1+1 <b>R&D</b> \emph{50%}";
    import(&tiltyard, &format!("actor,kind,task,passed\n{name},agent,007,no\nAda,human,007,yes"));
    let (page, out) = (beside_data(&tiltyard, "report.html"), beside_data(&tiltyard, "tables"));
    tiltyard.lines(&["report", "--out", &page]);
    tiltyard.lines(&["export", "tables", "--out", &out]);

    let html = fs::read_to_string(page).unwrap();
    assert!(html.contains("=1+1 &#60;b&#62;R&#38;D") && !html.contains("<b>"));
    assert_eq!(json_lines(&out, "comparisons.jsonl")[0]["a"], name);
    let csv = read(&out, "attempts.csv");
    assert!(csv.contains(&format!("\"'{name}\"")) && csv.contains("\"'007\""), "{csv}");
    assert!(
        read(&out, "rates.tex")
            .contains(r"R\&D\textless{}/b\textgreater{} \textbackslash{}emph\{50\%\}")
    );

    for file in ["attempts.csv", "attempts.jsonl"] {
        let elsewhere = Tiltyard::new();
        elsewhere.lines(&["import", "results", &format!("{out}/{file}")]);
        let compared = elsewhere.lines(&["compare", name, "humans"]).remove(0);
        assert_eq!(compared["flipped"][0]["task"], "007");
    }
}

#[test]
fn tables_hold_the_reports_figures_and_keep_scripted_participants_apart() {
    let tiltyard = Tiltyard::new();
    let [first, second] = stock_study(&tiltyard);
    let out = beside_data(&tiltyard, "tables");
    tiltyard.lines(&["export", "tables", "--out", &out]);
    let rates = json_lines(&out, "rates.jsonl");
    let rates = rates.iter().map(|it| json!([it["actor"], it["passed"], it["n"]]));
    assert_eq!(
        Value::from_iter(rates),
        json!([["humans", 21, 30], ["scripted", 10, 10], ["bot", 8, 20]])
    );
    let attempts = json_lines(&out, "attempts.jsonl");
    assert_eq!(
        [attempts.len(), attempts.iter().filter(|it| it["kind"] == "human").count()],
        [60, 30]
    );
    assert!(read(&out, "rates.tex").contains("Scripted participants (not human data)"));

    let again = ["export", "tables", "--out", &out, "--format=jsonl", "--compare", &first, &second];
    tiltyard.run(&again).refused(2, &["rates.jsonl exists", "--replace"]);
    tiltyard.lines(&[&again[..], &["--replace"]].concat());
    let flipped = json_lines(&out, "flipped_tasks.jsonl");
    assert_eq!(Vec::from_iter(flipped.iter().map(|it| &it["task"])), ["t0-0", "t4-0"]);
}

#[test]
fn nothing_is_a_report_too_and_other_files_are_left_alone() {
    let tiltyard = Tiltyard::new();
    let (page, out) = (beside_data(&tiltyard, "report.html"), beside_data(&tiltyard, "tables"));
    tiltyard.lines(&["report", "--out", &page]);
    assert!(fs::read_to_string(&page).unwrap().contains("No attempt has ended yet."));
    tiltyard.lines(&["export", "tables", "--out", &out]);
    assert_eq!(read(&out, "rates.csv").lines().count(), 1);

    let own = tiltyard.file("results.csv", "mine");
    tiltyard.run(&["report", "--out", &own]).refused(2, &["results.csv", "left alone"]);
    tiltyard.run(&["report", "--out", &out]).refused(2, &["is a folder"]);
    tiltyard.run(&["export", "tables", "--out", &own]).refused(2, &["is a file"]);
    assert_eq!(fs::read_to_string(own).unwrap(), "mine");
}

#[test]
fn the_app_has_the_same_report_and_saves_it() {
    let tiltyard = Tiltyard::new();
    stock_study(&tiltyard);
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let html = |path| text(&served.operator(Method::GET, path, Value::Null)["html"]);
    assert_whole(&html("/report?study=Errands"));
    let compared = html("/report/comparison?a=agent:bot&b=humans");
    assert!(compared.contains(">bot against People<") && compared.contains("−30.0 points"));
    let listed = html("/report/attempts?role=person&site=shop");
    assert_eq!(listed.matches("href=\"#/attempts/").count(), 6);
    assert_eq!(served.agent(Method::GET, "/v1/operator/report", Value::Null).0, 403);

    for (what, name) in [("file", "report.html"), ("tables", "tables")] {
        let save = |path: &str, replace| {
            let request = served.as_operator(Method::POST, &format!("/report/{what}"));
            send(request, json!({"path": path, "replace": replace})).0
        };
        let out = beside_data(&tiltyard, name);
        assert_eq!([save(&out, false), save(&out, false), save(&out, true)], [200, 409, 200]);
        assert_eq!(save(name, false), 400);
    }
    assert_whole(&fs::read_to_string(beside_data(&tiltyard, "report.html")).unwrap());
}
