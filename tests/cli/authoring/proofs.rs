//! Proving a draft with the button.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::{Author, Draft};
use crate::{
    chat_mock::Mock,
    docker::Guestbook,
    stand_in::StandIn,
    support::{FEW_TASKS, Tiltyard, text, wait_until},
};

/// Its check also accepts the page before the last.
const TOO_LOOSE: &str = r#"sites = ["shop"]
kind = "navigate"
intent = "Open the contact form."
[[check]]
url = ["/brands", "/contact"]
[solution]
steps = [{ goto = "/brands" }, { goto = "/contact" }]
"#;

const VERIFIED: &str = r#"sites = ["shop"]
kind = "find"
intent = "Which brand is listed first?"
[[check]]
verified = '''{"evaluator":"AgentResponseEvaluator","results_schema":{"type":"array","items":{"type":"string"}},"expected":{"task_type":"retrieve","status":"SUCCESS","retrieved_data":["Aldermoor"]}}'''
[solution]
steps = [{ answer = '{"task_type":"retrieve","status":"SUCCESS","retrieved_data":["Aldermoor"]}' }]
"#;

#[track_caller]
fn prove(draft: &Draft) -> Value {
    let mut proof = draft.post("/proof", Value::Null);
    wait_until("the proof has ended", || {
        proof = draft.get("/proof");
        proof["state"] != "running"
    });
    proof
}

fn trials(proof: &Value) -> &[Value] {
    proof["tasks"][0]["trials"].as_array().map_or(&[], Vec::as_slice)
}

/// Each trial's kind and finding.
fn findings(proof: &Value) -> Vec<String> {
    trials(proof)
        .iter()
        .map(|it| format!("{} {}", text(&it["kind"]), text(&it["finding"])))
        .collect()
}

fn scratch_folders(tiltyard: &Tiltyard) -> usize {
    let entries = fs::read_dir(tiltyard.data().join("proofs/scratch")).unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
}

#[track_caller]
fn is_unknown(proof: &Value, cause: &str) {
    assert_eq!(proof["state"], "unknown", "{proof:#}");
    assert!(text(&proof["cause"]).contains(cause), "{proof:#}");
}

#[test]
fn a_loose_check_is_caught_with_its_replay_and_a_mended_one_stays_proven() {
    let author = Author::new();
    let draft = author.written(TOO_LOOSE);
    assert_eq!(draft.get("/proof")["state"], "none");
    let proof = prove(&draft);
    assert_eq!(proof["state"], "failed");
    let right = ["solution", "nothing", "intent", "cannot_be_done", "side_effects"];
    assert_eq!(findings(&proof)[..5], right.map(|kind| format!("{kind} right")));
    assert_eq!(findings(&proof)[5..], ["cut wrong"]);
    let cut = &trials(&proof)[5];
    assert_eq!((&cut["should"], &cut["happened"]), (&json!("fail"), &json!("It passes")));
    assert!(text(&cut["checks"][0]["actual"]).ends_with("/brands"), "{cut:#}");
    assert_eq!((&cut["step"], &cut["footage"]["steps"]), (&json!(1), &json!(2)));

    let attempt = text(&cut["footage"]["attempt"]);
    let replay = draft.get(&format!("/proof/replays/{attempt}"));
    assert!(text(&replay["steps"][1]["step"]["url"]).ends_with("/brands"));
    let get = |path: &str| author.served.as_operator(Method::GET, path).send().unwrap();
    let step = format!("/attempts/{attempt}/steps/1");
    assert!(get(&format!("{step}/screenshot")).bytes().unwrap().starts_with(b"\x89PNG"));
    assert!(get(&format!("{step}/requests")).text().unwrap().contains("/brands"));
    assert!(author.tiltyard.column("SELECT id FROM attempts").is_empty(), "proofs are not history");

    draft.set_text(&format!("# A comment.\n{TOO_LOOSE}"));
    assert_eq!(draft.get("/proof")["state"], "failed");
    draft.edit(json!([{ "op": "set", "path": ["check", 0, "url"], "value": "/contact" }]));
    assert_eq!(draft.get("/proof")["state"], "stale");
    assert_eq!(prove(&draft)["state"], "proven");
    assert_eq!(get(&format!("{step}/screenshot")).status(), 404, "the last proof's files are gone");
    draft.edit(json!([{ "op": "set", "path": ["check", 0, "label"], "value": "At the form" }]));
    assert_eq!(draft.get("/proof")["state"], "proven");

    let rows = || author.call(Method::GET, "/suite", Value::Null)["rows"].clone();
    assert_eq!((&rows()[0]["standing"], &rows()[0]["draft"]), (&json!("draft"), &json!(draft.id)));
    let file = text(&draft.post("/save", json!({ "save_as": "renamed" }))["path"]);
    let [row] = &rows().as_array().unwrap().clone()[..] else { panic!("{:#}", rows()) };
    assert_eq!((&row["id"], &row["standing"]), (&json!("shop/renamed.0"), &json!("proven")));

    assert_eq!(scratch_folders(&author.tiltyard), 1);
    let Author { served, tiltyard } = author;
    served.stop();
    assert_eq!(scratch_folders(&tiltyard), 0);
    let status = tiltyard.lines(&["tasks", "status", "--tasks", &file]);
    assert_eq!(status[0]["authors"], json!(["person"]));
}

#[test]
fn a_stuck_step_is_pointed_at_and_a_proof_can_be_cancelled() {
    let author = Author::new();
    let lost = "{ if = 'true', do = [{ click = 'link', name = 'No such link' }] }";
    let draft = author
        .written(&TOO_LOOSE.replace("\"/brands\", ", "").replace("{ goto = \"/contact\" }", lost));
    let proof = prove(&draft);
    let solution = &trials(&proof)[0];
    assert_eq!((&proof["state"], &solution["step"]), (&json!("failed"), &json!(1)));
    assert!(text(&solution["happened"]).contains("No such link"), "{solution:#}");

    let waits = json!({ "for": "n", "of": "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]", "do": [{ "wait": 2000 }, { "goto": "/?n={{n}}" }] });
    draft.edit(json!([{ "op": "set", "path": ["solution", "steps"], "value": [waits] }]));
    draft.post("/proof", Value::Null);
    let doing = || text(&draft.get("/proof")["progress"]["doing"]);
    wait_until("the solution plays", || doing().starts_with("Playing the solution"));
    let cancelled = author.call(Method::DELETE, &draft.path("/proof"), Value::Null);
    assert_eq!(cancelled["state"], "none");
    assert!(text(&cancelled["cause"]).contains("cancelled"));
    assert_eq!(scratch_folders(&author.tiltyard), 0);
}

#[test]
fn a_draft_must_not_pass_by_the_solution_of_its_folders_other_task() {
    let author = Author::new();
    let brands = TOO_LOOSE.replace(", \"/contact\"", "").replace(", { goto = \"/contact\" }", "");
    author.written(&brands).post("/save", json!({ "save_as": "brands" }));
    let proof = prove(&author.written(&TOO_LOOSE.replace("{ goto = \"/brands\" }, ", "")));
    assert_eq!(findings(&proof)[5..], ["cut right", "sibling wrong"]);
    assert_eq!(trials(&proof)[6]["title"], "Doing `shop/brands.0` instead");
}

#[test]
fn a_missing_browser_or_site_is_neither_a_proof_nor_a_wrong_task() {
    let tiltyard = Tiltyard::new();
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    let absent = tiltyard.data().join("absent").display().to_string();
    let mut serve = tiltyard.command(&["serve", FEW_TASKS, "--chromium", &absent]);
    serve.env("DOCKER_HOST", format!("unix://{absent}"));
    let author = Author { served: Tiltyard::start_as(serve), tiltyard };
    is_unknown(&prove(&author.written(TOO_LOOSE)), &absent);
    let signing = fs::read_to_string(book.folder.join("tasks/sign.toml")).unwrap();
    is_unknown(&prove(&author.written(&signing)), "sites up guestbook");
    assert!(!author.tiltyard.data().join("proofs/tasks").exists(), "nothing is on record");

    let (status, why) = author.blank(&["shop"]).refused(Method::POST, "/proof", Value::Null);
    assert!(status == 400 && why.contains("intent"), "{why}");
}

#[test]
fn an_official_evaluator_is_proven_with_a_judge_and_unknown_without() {
    if !is_full_test() {
        return;
    }
    let fuzzy = r#"sites = ["shop"]
kind = "find"
intent = "What do reviewers dislike?"
check = { webarena = { fuzzy_match = ["the strap wears out quickly"] } }
solution = { steps = [{ answer = "Its band does not last" }] }
"#;
    let unjudged = Author::new();
    let proof = prove(&unjudged.written(VERIFIED));
    assert_eq!(proof["state"], "proven", "{proof:#}");
    let proof = prove(&unjudged.written(fuzzy));
    assert_eq!(proof["state"], "unknown", "{proof:#}");
    assert!(text(&trials(&proof)[0]["hint"]).contains("judge"), "{proof:#}");

    let judge = Mock::start(|request| request.rule(request.prompt().contains("does not last")));
    let flags = ["--judge-model", "small", "--judge-url", &judge.url];
    let author = Author::on(Tiltyard::new(), &[&["serve", FEW_TASKS], &flags[..]].concat());
    let proof = prove(&author.written(fuzzy));
    assert_eq!(proof["state"], "proven", "{proof:#}");
    let file = author.tiltyard.file("fuzzy.toml", fuzzy);
    author.tiltyard.lines(&[&["tasks", "validate", "--tasks", &file], &flags[..]].concat());
}

#[test]
fn an_attached_site_that_is_held_or_broken_proves_nothing() {
    if !is_full_test() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let task = r#"sites = ["shopping"]
kind = "navigate"
intent = "Open the note."
check = { url = "/note" }
solution = { steps = [{ goto = "/note" }] }
"#;
    let file = tiltyard.file("note.toml", task);
    let flags = ["serve", "--tasks", &file, &site.attach(), "--reset=shopping=true"];
    let author = Author::on(tiltyard, &flags);
    let draft = author.written(task);
    let mut holder = author.served.begin(json!({ "task": "shopping/note.0" }));
    is_unknown(&prove(&draft), "holds its attached site");
    holder.step("stop []");
    assert_eq!(prove(&draft)["state"], "proven");
    drop(site);
    is_unknown(&prove(&draft), "shopping");
}
