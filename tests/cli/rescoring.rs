//! Scores after the first: the judge, the fair verdict, `score --run` and `report`.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    chat_mock::{Canned, Mock},
    stand_in::{NOTE, StandIn, page_task, question},
    support::{FEW_TASKS, Process, Tiltyard, text, wait_until},
};

/// The runs in the folder of format 2. `robot` answered 170 for 17, and a fuzzy check.
pub const ROBOTS_RUN: &str = "01a2b1b0-62b8";
pub const SOLUTIONS_RUN: &str = "01a2b1b0-e149";

/// With its answer of 170, `robot` is right under these errata.
pub const ERRATA: &str = "[[webarena]]\ntasks = [0]\nintent = 'mugs'\nreason = 'A digit is lost.'\n\
                          source = 'A count.'\nchange = [{ old = '17', new = '170' }]\n";

/// A data folder as an earlier format left it.
pub fn old_folder(format: u32) -> Tiltyard {
    let tiltyard = Tiltyard::new();
    let fixture = format!("{}/../crates/store/tests/version-{format}", env!("CARGO_MANIFEST_DIR"));
    assert!(
        Command::new("cp").args(["-R", &fixture]).arg(tiltyard.data()).status().unwrap().success()
    );
    let dump = fs::read_to_string(Path::new(&fixture).join("dump.sql")).unwrap();
    let database = rusqlite::Connection::open(tiltyard.data().join("tiltyard.db")).unwrap();
    database.execute_batch(&dump).unwrap();
    tiltyard
}

/// The tasks of `robot`'s run.
pub fn mug_tasks() -> Value {
    let tasks = [
        ("How many mugs are there?", json!({"must_include": ["17"]})),
        ("What are the mugs like?", json!({"fuzzy_match": ["sturdy"]})),
        ("Are there mugs?", json!({"exact_match": "Yes"})),
    ];
    let task = |(id, (intent, reference))| {
        let mut task = question();
        (task["task_id"], task["intent"]) = (json!(id), json!(intent));
        task["eval"]["reference_answers"] = reference;
        task
    };
    tasks.into_iter().enumerate().map(task).collect()
}

pub fn judged_by(mock: &Mock) -> [&str; 4] {
    ["--judge-model", "small", "--judge-url", &mock.url]
}

/// Standard output and then standard error, without `--json`.
#[track_caller]
pub fn in_words(tiltyard: &Tiltyard, args: &[&str]) -> String {
    let json = tiltyard.command(args);
    let mut command = Command::new(json.get_program());
    command.args(json.get_args().filter(|arg| *arg != "--json"));
    for (name, value) in json.get_envs() {
        command.env(name, value.unwrap_or_default());
    }
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// The values at these pointers, for each line.
pub fn picked(lines: &[Value], pointers: &[&str]) -> Value {
    let pick = |line: &Value| Value::from_iter(pointers.iter().map(|at| json!(line.pointer(at))));
    lines.iter().map(pick).collect()
}

fn rescored(tiltyard: &Tiltyard, run: &str, flags: &[&str]) -> Vec<Value> {
    tiltyard.lines(&[&["score", "--run", run], flags].concat())
}

fn both_verdicts(lines: &[Value]) -> Value {
    picked(lines, &["/verdict", "/other/verdict"])
}

fn stored_verdicts(tiltyard: &Tiltyard) -> Vec<String> {
    tiltyard.column("SELECT concat_ws(' ', source, rules, verdict) FROM verdicts ORDER BY rowid")
}

#[test]
fn answers_get_the_official_and_the_fair_verdict_with_what_they_rest_on() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("mugs.json", mug_tasks().to_string());
    let answers = [(0, "170"), (1, "They do not break easily"), (2, "No")];
    let answers = answers.map(|(id, answer)| json!({"task_id": id, "answer": answer}).to_string());
    let answers = tiltyard.file("answers.jsonl", answers.join("\n"));
    let score = ["score", "--tasks", &tasks, "--answers", &answers];
    let expected = json!([["pass", "fail"], ["undecided", "undecided"], ["fail", "fail"]]);
    assert_eq!(both_verdicts(&tiltyard.lines(&score)), expected);
    assert_has(
        &in_words(&tiltyard, &score),
        &[
            "under fair rules: fail",
            "fail: Answer | expected: 17 | actual: 170",
            "webarena   1 of 3 pass (33.3%, 95% interval 6.1% to 79.2%); 1 fail, 1 undecided, which leaves 33.3% to 66.7%",
            "fair       0 of 3 pass",
        ],
    );

    // It accepts under WebArena's rules, and then only with the first of the fair prompts.
    let mock = Mock::start(|request| request.rule(request.index < 2));
    let errata = tiltyard.file("errata.toml", ERRATA);
    let score = [&score[..], &judged_by(&mock), &["--errata", &errata, "--rules", "fair"]].concat();
    let lines = tiltyard.lines(&score);
    let expected = json!([["pass", "pass"], ["undecided", "pass"], ["fail", "fail"]]);
    assert_eq!(both_verdicts(&lines), expected);
    assert_eq!(
        picked(&lines[..1], &["/errata", "/other/errata"]),
        json!([[["A digit is lost."], []]])
    );
    let poll = &lines[1]["judgements"][0];
    let prompts = poll["votes"].as_array().unwrap().len() as f64;
    assert!(
        prompts > 1.0 && (poll["mean"].as_f64().unwrap() - 1.0 / prompts).abs() < 1e-9,
        "{poll}"
    );
    assert!(poll["spread"].as_f64().unwrap() > 0.3, "{poll}");
    assert_has(
        &in_words(&tiltyard, &score),
        &[
            "1 judged with Tiltyard's prompts, not the official ones",
            "split on 1",
            "1 corrected by errata",
        ],
    );
    let unfit = tiltyard.file("unfit.toml", ERRATA.replace("mugs", "jugs"));
    let ran = tiltyard.run(&[&score[..5], &["--errata", &unfit]].concat());
    assert_has(&ran.stderr, &["is not applied", "does not fit task 0"]);
    let broken = tiltyard.file("broken.toml", "[[webarena]]\ntasks = 7");
    tiltyard.run(&[&score[..5], &["--errata", &broken]].concat()).refused(2, &["broken.toml"]);
}

#[test]
fn a_run_of_format_2_is_scored_again_and_nothing_is_wiped() {
    let tiltyard = old_folder(2);
    assert_has(&in_words(&tiltyard, &["report"]), &["2 not scored yet"]);
    let first = stored_verdicts(&tiltyard);
    let unjudged = json!([["pass", "fail"], ["undecided", "undecided"]]);
    assert_eq!(both_verdicts(&rescored(&tiltyard, ROBOTS_RUN, &["--dry-run"])), unjudged);
    assert_eq!(stored_verdicts(&tiltyard), first);
    let said = in_words(&tiltyard, &["score", "--run", ROBOTS_RUN, "--rules", "fair"]);
    assert_has(&said, &["0  webarena: pass, but fair: fail", "expected: 17 | actual: 170"]);
    assert_eq!(stored_verdicts(&tiltyard).len(), first.len() + 2);

    let mock = Mock::start(|request| request.rule(true));
    let lines = rescored(&tiltyard, ROBOTS_RUN, &judged_by(&mock));
    let changes = picked(&lines, &["/before", "/verdict", "/changed"]);
    assert_eq!(changes, json!([["pass", "pass", false], ["undecided", "pass", true]]));
    assert_has(&text(&lines[1]["why"]), &["pass: Answer", "Judged"]);
    let judged = stored_verdicts(&tiltyard);
    assert_eq!(judged[..first.len()], first);

    let refusing = Mock::start(|_| Canned::error(401, "no such key"));
    let other = ["--judge-model", "other", "--judge-url", &refusing.url];
    for flags in [&judged_by(&mock)[..], &[], &other] {
        let lines = rescored(&tiltyard, ROBOTS_RUN, flags);
        assert_eq!(both_verdicts(&lines), json!([["pass", "fail"], ["pass", "pass"]]));
        assert_eq!(lines[1]["kept"].is_string(), flags == other, "{:#}", lines[1]);
        assert_eq!(stored_verdicts(&tiltyard), judged);
    }

    let errata = tiltyard.file("errata.toml", ERRATA);
    let said = in_words(&tiltyard, &["score", "--run", ROBOTS_RUN, "--errata", &errata]);
    assert_has(&said, &["fair: was fail, now pass", "A digit is lost.", "verdicts changed: 1"]);
    let changed = picked(&rescored(&tiltyard, SOLUTIONS_RUN, &[]), &["/verdict", "/changed"]);
    assert_eq!(changed, json!([["pass", false], ["pass", false]]));

    let report = tiltyard.lines(&["report"]).remove(0);
    let fields = ["/name", "/kind", "/n", "/passed", "/undecided", "/rate", "/scores/0/judged"];
    assert_eq!(
        picked(report["actors"].as_array().unwrap(), &fields),
        json!([["robot", "agent", 2, 2, 0, 1.0, 1], ["solution", "agent", 2, 2, 0, 1.0, 0]])
    );
    assert!((report["actors"][0]["wilson"][0].as_f64().unwrap() - 0.342_380).abs() < 1e-6);
    assert!(text(&report["runs"][0]["id"]).starts_with(ROBOTS_RUN));
    let one = tiltyard.lines(&["report", "--run", SOLUTIONS_RUN]);
    assert_eq!(picked(&one, &["/actors/0/name", "/actors/1"]), json!([["solution", null]]));
}

#[test]
fn a_run_of_format_1_is_scored_again_and_its_interrupted_attempt_stays_undecided() {
    let tiltyard = old_folder(1);
    // It holds a pass for `seven`, though its check wants the very text `7`.
    let lines = rescored(&tiltyard, "01a2abdf", &[]);
    let expected = json!([["fail", true], ["undecided", false]]);
    assert_eq!(picked(&lines, &["/verdict", "/changed"]), expected);
    let verdicts = ["ending fair pass", "ending fair undecided", "rescoring fair fail"];
    assert_eq!(stored_verdicts(&tiltyard), verdicts);
}

#[test]
fn a_wrong_run_or_rules_is_refused_by_name() {
    let empty = Tiltyard::new();
    empty.run(&["score", "--run", "01a"]).refused(2, &["no run `01a`", "tiltyard report"]);
    assert_eq!(empty.lines(&["report"]), [json!({"actors": [], "runs": []})]);
    assert!(!empty.data().exists());
    empty.run(&["score"]).refused(2, &["--answers", "--run", "--submission"]);
    let tiltyard = old_folder(2);
    tiltyard.run(&["score", "--run", "01a"]).refused(2, &["2 runs begin with `01a`"]);
    tiltyard.run(&["report", "--run", ""]).refused(2, &["no run"]);
    let wrong = ["score", "--run", ROBOTS_RUN, "--rules", "verified"];
    tiltyard.run(&wrong).refused(2, &["`verified` rules cannot score"]);
}

#[test]
fn the_agent_the_history_and_the_summary_agree_on_a_judged_verdict() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mock = Mock::start(|request| request.rule(true));
    let served = site.serve(&tiltyard, mug_tasks(), &judged_by(&mock));
    assert_eq!(served.begin(json!({"task": 0})).step("stop [170]")["verdict"], "pass");
    let mut attempt = served.begin(json!({"task": 1}));
    let run = text(&attempt.reply["run"]);
    assert_eq!(attempt.step("stop [They do not break easily]")["verdict"], "pass");
    let detail = [served.detail(&attempt.id)];
    assert_eq!(picked(&detail, &["/summary/verdict", "/score/verdict"]), json!([["pass", "pass"]]));
    let summary = [served.operator(Method::GET, &format!("/runs/{run}"), Value::Null)];
    let counts = ["/passed", "/scores/0/passed", "/scores/0/judged", "/scores/1/passed"];
    assert_eq!(picked(&summary, &counts), json!([[2, 2, 1, 1]]));
    let verdicts = [
        "ending webarena pass",
        "assessment fair fail",
        "ending webarena undecided",
        "assessment webarena pass",
        "assessment fair pass",
    ];
    assert_eq!(stored_verdicts(&tiltyard), verdicts);
    rescored(&tiltyard, &run, &[]);
    assert_eq!(stored_verdicts(&tiltyard), verdicts);
}

#[test]
fn later_verdicts_respect_how_an_attempt_ended() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut counted = page_task(&[NOTE]);
    counted["eval"]["eval_types"] = json!(["string_match", "program_html"]);
    counted["eval"]["reference_answers"] = question()["eval"]["reference_answers"].clone();
    let mut titled = page_task(&[("last", "document.title", "home")]);
    titled["task_id"] = json!(1);
    let served = site.serve(&tiltyard, json!([counted, titled]), &[]);

    // It passes officially, so the engine overlooks the form that it lost.
    let mut attempt = served.begin(json!({"task": 0}));
    let run = text(&attempt.reply["run"]);
    attempt.on("link 'Note'", "click [@]");
    site.expire_sessions();
    attempt.step(&format!("type [{}] [Milk]", attempt.node("textbox 'New note'")));
    attempt.on("textbox 'New note'", "type [@] [Milk]");
    assert_eq!(attempt.step("stop [420]")["verdict"], "pass");
    assert_eq!(served.begin(json!({"task": 0})).step("stop [420]")["verdict"], "pass");
    let mut attempt = served.begin(json!({"task": 1}));
    let hang = format!("click [{}]", attempt.node("button 'Hang'"));
    assert_eq!(attempt.step(&hang)["ending"], "page_hung");
    // Its checks would pass, but its site breaks.
    let mut attempt = served.begin(json!({"task": 1}));
    assert_eq!(attempt.step(&format!("goto [{}/down]", site.url))["ending"], "fault");

    let lines = rescored(&tiltyard, &run, &[]);
    let expected = json!([
        ["pass", "undecided"],
        ["pass", "fail"],
        ["fail", "fail"],
        ["undecided", "undecided"]
    ]);
    assert_eq!(both_verdicts(&lines), expected);
    assert_has(&text(&lines[0]["other"]["cause"]), &["login"]);
    assert!(lines.iter().all(|line| line["changed"] == false && line["other"]["changed"] == false));
}

#[test]
fn a_judged_verdict_lets_a_chain_go_on() {
    let (tiltyard, mock) = (Tiltyard::new(), Mock::start(|request| request.rule(true)));
    let task = "[[task]]\nsites = ['shop']\nkind = 'impossible'\nintent = 'Pay in {{coin}}.'\n\
                reason = 'The store takes only money.'\n\
                solution = { steps = [{ impossible = 'It takes only money.' }] }\n";
    let chain = format!(
        "[[draw]]\nsql = \"SELECT 'shells' AS coin\"\n{task}{}",
        task.replace("Pay", "Tip")
    );
    let folder = tiltyard.data().with_file_name("tasks");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("pay.toml"), chain).unwrap();
    let tasks = format!("--tasks={}", folder.display());
    let served = tiltyard.start(&[&["serve", &tasks][..], &judged_by(&mock)].concat());
    let mut attempt = served.begin(json!({"task": "chain/pay.0"}));
    let reply = attempt.step("stop [The checkout offers cards and nothing else]");
    assert_eq!((&reply["verdict"], &reply["progress"]), (&json!("pass"), &json!(1.0)), "{reply}");
    assert_eq!(stored_verdicts(&tiltyard), ["ending fair undecided", "assessment fair pass"]);
    assert_eq!(served.detail(&attempt.id)["marks"]["progress"], 1.0);
    served.begin(json!({"task": "chain/pay.1"}));
}

#[test]
fn a_stopped_run_does_not_wait_for_the_judge() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mock = Mock::start(|request| request.rule(false));
    mock.hold(true);
    fs::create_dir(tiltyard.data()).unwrap();
    fs::write(tiltyard.data().join("settings.toml"), "[judge]\ntimeout_s = 3600").unwrap();
    let tasks = tiltyard.file("mugs.json", mug_tasks().to_string());
    let run = ["run", "--agent", "noop", "--tasks", &tasks, "--ids", "1", &site.attach()];
    let mut command = tiltyard.command(&[&run[..], &judged_by(&mock)].concat());
    let mut process = Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until("the judge is asked", || mock.count() > 0);
    process.signal("INT");
    wait_until("the run has stopped", || process.0.try_wait().unwrap().is_some());
    assert_eq!(stored_verdicts(&tiltyard), ["ending webarena undecided", "assessment fair fail"]);

    mock.hold(false);
    let ran = tiltyard.run(&[&run[..], &judged_by(&mock)].concat());
    assert_eq!(picked(&ran.lines, &["/verdict", "/fair"]), json!([["fail", "fail"]]));
    assert_has(&ran.stderr, &["webarena   0 of 1 pass", "1 judged with", "fair       0 of 1 pass"]);
    tiltyard.lines(&["run", "--agent", "noop", FEW_TASKS, "--only", "shop/open-orders.0"]);
    let report = tiltyard.lines(&["report"]).remove(0);
    let entries =
        picked(report["actors"].as_array().unwrap(), &["/name", "/rules", "/n", "/undecided"]);
    assert_eq!(entries, json!([["noop", "webarena", 2, 1], ["noop", "fair", 1, 0]]));
}
