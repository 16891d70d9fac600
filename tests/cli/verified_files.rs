//! WebArena-Verified's files: scoring saved responses, and reading and writing output folders.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::{
    docker::Scope,
    stand_in::{StandIn, question},
    support::{Tiltyard, text, webarena_file},
};

const SHOP: &str = "http://localhost:7770";
const ELSEWHERE: &str = "http://shop.test:81";

fn task(id: u32, expected: Value, schema: Value, request: Option<Value>) -> Value {
    let response = json!({
        "evaluator": "AgentResponseEvaluator", "results_schema": schema, "expected": expected,
    });
    let network = request.map(|it| json!({"evaluator": "NetworkEventEvaluator", "expected": it}));
    json!({
        "task_id": id,
        "intent_template_id": 40 + id,
        "revision": 2,
        "sites": ["shopping"],
        "start_urls": ["__SHOPPING__/note"],
        "intent": "See to the note",
        "intent_template": "See to the note",
        "instantiation_dict": {},
        "eval": Vec::from_iter([response].into_iter().chain(network)),
    })
}

fn found(data: Value) -> Value {
    json!({"task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": [data]})
}

fn done() -> Value {
    json!({"task_type": "MUTATE", "status": "SUCCESS", "retrieved_data": null})
}

/// Task 1 asks for the text `5`, 2 for a saved note, and 3 for a note that is typed but not sent.
fn task_file(tiltyard: &Tiltyard) -> String {
    let texts = json!({"type": "array", "items": {"type": "string"}});
    let post = |id, url, status| {
        let request = json!({
            "url": url, "http_method": "POST", "post_data": {"note": "milk"}, "response_status": status,
        });
        task(id, done(), json!({"type": "null"}), Some(request))
    };
    let tasks = json!([
        task(1, found(json!("5")), texts, None),
        post(2, "__SHOPPING__/note", 303),
        post(3, "^http://.*/dummy_bin$", -1),
    ]);
    format!("--tasks={}", tiltyard.file("verified.json", tasks.to_string()))
}

fn har(site: &str, note: &str) -> Value {
    let form =
        json!({"mimeType": "application/x-www-form-urlencoded", "text": format!("note={note}")});
    let request =
        json!({"method": "POST", "url": format!("{site}/note"), "headers": [], "postData": form});
    json!({"log": {"entries": [{"request": request, "response": {"status": 303}}]}})
}

/// An output folder with these inputs.
fn folder(tiltyard: &Tiltyard, tasks: &[(u32, Value, Value)]) -> PathBuf {
    let out = tiltyard.data().with_file_name("out");
    for (id, response, har) in tasks {
        fs::create_dir_all(out.join(id.to_string())).unwrap();
        tiltyard.file(&format!("out/{id}/agent_response.json"), response.to_string());
        tiltyard.file(&format!("out/{id}/network.har"), har.to_string());
    }
    out
}

fn path(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn read(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Such as `1 pass, 2 fail`.
fn brief(lines: &[Value], key: &str) -> String {
    let one = |line: &Value| format!("{} {}", text(&line["task"]), text(&line[key]));
    lines.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn score(tiltyard: &Tiltyard, flags: &[&str]) -> String {
    brief(
        &tiltyard.lines(&[&["score", &task_file(tiltyard), "--answers"], flags].concat()),
        "verdict",
    )
}

#[test]
fn score_agrees_with_every_verified_vector() {
    let (Some(tasks), Some(vectors)) =
        (webarena_file("data/webarena-verified.json"), webarena_file("vectors/verified.jsonl"))
    else {
        return;
    };
    let args = ["score", "--tasks", &tasks, "--answers", &vectors, "--rules", "verified"];
    let scored = Tiltyard::new().lines(&args);
    let vectors = fs::read_to_string(vectors).unwrap();
    assert_eq!(scored.len(), vectors.lines().count());
    let differs = |(line, scored): &(&str, &Value)| {
        let vector: Value = serde_json::from_str(line).unwrap();
        assert_eq!(scored["task"], vector["task_id"].to_string());
        scored["verdict"] != if vector["score"] == 1 { "pass" } else { "fail" }
    };
    let wrong: Vec<_> = vectors.lines().zip(&scored).filter(differs).collect();
    assert!(wrong.is_empty(), "{} differ, such as {:#?}", wrong.len(), wrong[0]);
}

#[test]
fn saved_responses_are_scored_as_they_were_written() {
    let tiltyard = Tiltyard::new();
    tiltyard.file("2.har", har(SHOP, "Milk").to_string());
    let lines = [
        json!({"task_id": 1, "response": found(json!(5))}),
        json!({"task_id": 1, "response": found(json!(5.0))}),
        json!({"task_id": 1, "response": format!("```json\n{}\n```", found(json!("5")))}),
        json!({"task_id": 2, "response": done(), "har": "2.har"}),
        json!({"task_id": 2, "response": done(), "har": har(SHOP, "Tea")}),
        json!({"task_id": 2, "response": done()}),
    ];
    let answers = tiltyard.file("answers.jsonl", lines.map(|line| line.to_string()).join("\n"));
    assert_eq!(
        score(&tiltyard, &[&answers]),
        "1 pass, 1 fail, 1 pass, 2 pass, 2 fail, 2 undecided"
    );
}

#[test]
fn a_response_is_no_answer_to_a_classic_task() {
    let tiltyard = Tiltyard::new();
    let classic = tiltyard.file("classic.json", question().to_string());
    let line = json!({"task_id": 0, "response": found(json!("42"))});
    let answers = tiltyard.file("answers.jsonl", line.to_string());
    let ran = tiltyard.run(&["score", "--tasks", &classic, "--answers", &answers]);
    ran.refused(2, &["line 1", "is not WebArena-Verified's"]);
}

#[test]
fn a_folder_is_scored_and_what_is_skipped_is_named() {
    let tiltyard = Tiltyard::new();
    let log = || har(SHOP, "Milk");
    let out = folder(
        &tiltyard,
        &[(1, found(json!(5)), json!({})), (2, done(), log()), (3, done(), log())],
    );
    fs::remove_file(out.join("3/network.har")).unwrap();
    let ran = tiltyard.run(&["score", &task_file(&tiltyard), "--answers", path(&out)]);
    assert_eq!(brief(&ran.lines, "verdict"), "1 undecided, 2 pass");
    for part in ["3 (no `network.har`)", "1/network.har: is not a HAR"] {
        assert!(ran.stderr.contains(part), "{ran:#?}");
    }
}

#[test]
fn a_folder_is_scored_on_a_subset() {
    let tiltyard = Tiltyard::new();
    let log = || har(SHOP, "Milk");
    let out = folder(&tiltyard, &[(1, found(json!(5)), json!({})), (2, done(), log())]);
    let tasks = task_file(&tiltyard);
    fs::copy(&tasks["--tasks=".len()..], out.with_file_name("webarena-verified.json")).unwrap();
    let subset = tiltyard.file("subset.json", json!({"task_ids": [2]}).to_string());
    let ran = tiltyard.run(&["score", "--tasks", &subset, "--answers", path(&out)]);
    assert_eq!(brief(&ran.lines, "verdict"), "2 pass");
    assert!(ran.stderr.contains("not scored: 1.") && !ran.stderr.contains("HAR"), "{ran:#?}");
    let ran = tiltyard.run(&["score", &tasks, "--ids=3", "--answers", path(&out)]);
    ran.refused(2, &["none of the chosen tasks", "1, 2"]);
}

#[test]
fn sites_at_other_addresses_are_told_by_a_flag_or_a_run_config() {
    let tiltyard = Tiltyard::new();
    let out = folder(&tiltyard, &[(2, done(), har(ELSEWHERE, "Milk"))]);
    let ran = tiltyard.run(&["score", &task_file(&tiltyard), "--answers", path(&out)]);
    assert_eq!(brief(&ran.lines, "verdict"), "2 fail");
    assert!(
        ran.stderr.contains(ELSEWHERE) && ran.stderr.contains("--site shopping=URL"),
        "{ran:#?}"
    );
    assert_eq!(score(&tiltyard, &[path(&out), &format!("--site=shopping={ELSEWHERE}")]), "2 pass");

    let config = json!({"environments": {"__SHOPPING__": {"urls": [ELSEWHERE]}}});
    tiltyard.file("out/2/run_config.json", config.to_string());
    assert_eq!(score(&tiltyard, &[path(&out)]), "2 pass");
    assert_eq!(score(&tiltyard, &[path(&out), "--site=shopping=http://today.test"]), "2 pass");
}

#[test]
fn results_are_written_into_a_folder_of_inputs() {
    let tiltyard = Tiltyard::new();
    let log = || har(SHOP, "Milk");
    let inputs = [
        (1, found(json!(6)), log()),
        (2, done(), log()),
        (3, done(), json!([])),
        (9, done(), log()),
    ];
    let out = folder(&tiltyard, &inputs);
    let export = ["export", "verified", path(&out), &task_file(&tiltyard)];
    let ran = tiltyard.run(&export);
    assert_eq!(brief(&ran.lines, "status"), "1 failure, 2 success, 3 error");
    assert!(ran.stderr.contains("not scored: 9"), "{ran:#?}");

    let result = read(out.join("1/eval_result.json"));
    let keys = ["task_id", "intent_template_id", "sites", "task_revision", "status", "score"];
    assert_eq!(
        json!(keys.map(|key| &result[key])),
        json!([1, 41, ["shopping"], 2, "failure", 0.0])
    );
    assert_eq!(result["evaluators_results"][0]["assertions"][0]["status"], "failure");
    assert!(text(&result["webarena_verified_version"]).starts_with("tiltyard-"));
    let summary = read(out.join("eval_results.json"))["summary"].take();
    let overall = json!({
        "total": 3, "success_count": 1, "failure_count": 1, "error_count": 1, "failed_or_error_count": 2,
    });
    assert_eq!(summary["overall"], overall);
    assert_eq!(summary["per_site"]["shopping"]["success_task_ids"], json!([2]));
    assert!(fs::read_to_string(out.join("eval_log.txt")).unwrap().contains("Task 3: error"));

    assert!(tiltyard.run(&export).stderr.contains("result files replaced: 5"));
    let theirs = json!({"webarena_verified_version": "1.2.3"});
    tiltyard.file("out/2/eval_result.json", theirs.to_string());
    tiltyard.run(&export).refused(2, &["2/eval_result.json", "--replace"]);
    assert_eq!(read(out.join("2/eval_result.json")), theirs);
    tiltyard.lines(&[&export[..], &["--replace"]].concat());
    assert_eq!(read(out.join("2/eval_result.json"))["score"], 1.0);
}

#[test]
fn an_exported_run_scores_as_it_did() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let tasks = task_file(&tiltyard);
    let served = tiltyard.start(&["serve", &tasks, &site.attach()]);
    let begin = |task: &str| served.begin(json!({"task": task, "actor": "ann"}));
    served.agent(reqwest::Method::DELETE, &begin("1").path(""), Value::Null);
    for (task, enter) in [("2", 1), ("3", 0)] {
        let mut attempt = begin(task);
        attempt.on("textbox 'New note'", &format!("type [@] [Milk] [{enter}]"));
        assert_eq!(attempt.step(&format!("stop [{}]", done()))["verdict"], "pass", "{task}");
    }
    assert_eq!(begin("1").step(&format!("stop [{}]", found(json!(5))))["verdict"], "pass");
    begin("2");
    served.stop();

    let run = tiltyard.column("SELECT id FROM runs").remove(0);
    let [out, second] = ["out", "second"].map(|name| tiltyard.data().with_file_name(name));
    let export = ["export", "verified", &run, &tasks, "--out", path(&out)];
    let ran = tiltyard.run(&export);
    assert_eq!(brief(&ran.lines, "status"), "1 failure, 2 success, 3 success", "{ran:#?}");
    assert!(
        ran.stderr.contains("repeat 0 of 0 to 1") && !ran.stderr.contains("stored"),
        "{ran:#?}"
    );
    let checksum = &read(out.join("eval_results.json"))["webarena_verified_data_checksum"];
    assert_eq!(text(checksum).len(), 64);
    let entries = read(out.join("3/network.har"))["log"]["entries"].take();
    let (first, last) = (&entries[0], entries.as_array().unwrap().last().unwrap());
    assert!(first["request"]["headers"].to_string().contains("user-agent"), "{first}");
    assert!(text(&last["request"]["url"]).ends_with("/dummy_bin"), "{last}");
    tiltyard.run(&export).refused(2, &["is there already"]);

    let ran = tiltyard.run(&["export", "verified", &run, "--repeat=1", "--out", path(&second)]);
    assert_eq!(brief(&ran.lines, "status"), "1 success, 2 left_out");
    assert!(ran.stderr.contains("it is 1 of 2") && ran.stderr.contains("unknown"), "{ran:#?}");
    assert_eq!(score(&tiltyard, &[path(&second)]), "1 pass");
    assert_eq!(score(&tiltyard, &[path(&out)]), "1 fail, 2 pass, 3 pass");
}

#[test]
fn only_a_verified_run_is_exported() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let classic = tiltyard.file("classic.json", question().to_string());
    let out = tiltyard.data().with_file_name("out");
    let export = |run: &str| tiltyard.run(&["export", "verified", run, "--out", path(&out)]);
    export("019b0000-0000-7000-8000-000000000000").refused(2, &["there is no run"]);
    export("latest").refused(2, &["neither a run's id nor a folder"]);
    let ran = tiltyard.lines(&["run", "--agent=noop", "--tasks", &classic, &site.attach()]);
    export(&text(&ran[0]["run"])).refused(2, &["classic.json", "not WebArena-Verified's"]);
    assert!(!out.exists());
}

#[test]
fn verified_tasks_ask_for_the_verified_pack() {
    let Some(scope) = Scope::new() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let run = ["run", "--agent=noop", &task_file(&tiltyard)];
    tiltyard.run(&run).refused(2, &["`tiltyard sites up verified-shopping`"]);
    let chosen = [&run[..], &["--pack=shopping"]].concat();
    tiltyard.run(&chosen).refused(2, &["`tiltyard sites up shopping`"]);
}
