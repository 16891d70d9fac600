//! What a replay reads and writes, and demonstrations. `tests/window/replay.rs` has a person's input.

mod demonstrations;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Attempt, FEW_TASKS, Served, Tiltyard, send, text};

const ORDERS: &str = "shop/open-orders";

/// The first task whose id begins so, and the address in its intent if it has one.
fn task(served: &Served, start: &str) -> (String, String) {
    let (_, tasks) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    let task = tasks.as_array().unwrap().iter().find(|it| text(&it["id"]).starts_with(start));
    let (id, intent) = task.map(|it| (text(&it["id"]), text(&it["intent"]))).unwrap();
    (id, intent.split(' ').find(|word| word.contains('@')).unwrap_or_default().into())
}

fn open_orders(served: &Served) -> Attempt<'_> {
    let mut attempt = served.begin(json!({"task": task(served, ORDERS).0}));
    attempt.on("link 'My orders'", "click [@]");
    attempt
}

pub fn execute(tiltyard: &Tiltyard, sql: &str) {
    let database = rusqlite::Connection::open(tiltyard.data().join("tiltyard.db")).unwrap();
    database.execute_batch(sql).unwrap();
}

/// Only the window takes a person's input, so here an agent's attempt is made into theirs.
pub fn as_person(tiltyard: &Tiltyard, attempt: &str, name: &str) {
    let sql = format!(
        "UPDATE attempts SET actor_kind = 'human', actor = '{name}', run_id = NULL, repeat = NULL
         WHERE id = '{attempt}'"
    );
    execute(tiltyard, &sql);
}

/// The same, as the one attempt of the participant `code`.
pub fn as_participant(tiltyard: &Tiltyard, attempt: &str, code: &str) {
    as_person(tiltyard, attempt, code);
    let sql = format!(
        "INSERT INTO studies (id, name, protocol, hash, suite, suite_hash, created_at_ms)
         SELECT 'study', 'baseline', '{{}}', '', '', '', 0 WHERE NOT EXISTS (SELECT 1 FROM studies);
         INSERT INTO participants (id, study_id, code, seat, pilot, scripted, known_templates, started_at_ms)
         SELECT '{code}', id, '{code}', 0, 0, 0, '[]', 0 FROM studies ORDER BY id LIMIT 1;
         INSERT INTO trials (attempt_id, participant_id, practice, position, outcome, active_ms, confidence)
         VALUES ('{attempt}', '{code}', 0, 2, 'answered', 4000, 4)"
    );
    execute(tiltyard, &sql);
}

#[test]
fn an_attempt_is_replayed_noted_and_set_beside_another() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let (newsletter, email) = task(&served, "shop/join-newsletter");

    let mut direct = served.begin(json!({"task": newsletter}));
    direct.subscribe(&email);
    assert_eq!(served.detail(&direct.id)["check_labels"], json!([]), "it is being measured");
    direct.step("stop []");
    let mut roundabout = served.begin(json!({"task": newsletter}));
    roundabout.on("link 'My orders'", "click [@]");
    roundabout.step("stop []");
    let mut elsewhere = open_orders(&served);
    elsewhere.step("stop []");
    let [direct, roundabout, elsewhere] = [direct, roundabout, elsewhere].map(|it| text(&it.id));
    as_participant(&tiltyard, &direct, "P1");

    each_step_has_its_requests_and_checks(&served, &direct, &email);
    a_participants_attempt_says_whose_it_is(&tiltyard, &served, &direct);
    notes_are_added_and_taken_back(&tiltyard, &served, &roundabout, &direct);
    bad_notes_are_refused(&served, &elsewhere);

    let beside = get(&served, &format!("/attempts/{roundabout}/beside"));
    assert_eq!(fields(&beside, "id"), [json!(direct)]);
    assert_eq!(beside[0]["participation"]["scripted"], true);
    let pairing = get(&served, &format!("/attempts/{direct}/beside/{roundabout}"));
    let steps =
        |side| Vec::from_iter(fields(&pairing["rows"], side).iter().flat_map(Value::as_u64));
    assert_eq!((steps("a"), steps("b")), (vec![0, 1, 2, 3], vec![0, 1, 2]));
    let parting = &pairing["rows"][pairing["parts_at"].as_u64().unwrap() as usize];
    assert_eq!((&parting["b"], &parting["likeness"]), (&json!(1), &json!("apart")));
    for (other, why) in [(&elsewhere, "different tasks"), (&direct, "beside itself")] {
        let path = format!("/attempts/{direct}/beside/{other}");
        refused(&served, Method::GET, &path, Value::Null, (400, why));
    }
}

fn each_step_has_its_requests_and_checks(served: &Served, id: &str, email: &str) {
    let detail = served.detail(&json!(id));
    assert_eq!(detail["check_labels"], json!([format!("{email} is a subscriber")]));
    let checks = fields(&json!(fields(&detail["steps"], "step")), "checks");
    assert_eq!(json!(checks), json!([["fail"], ["fail"], ["pass"], ["pass"]]));

    let path = |step: u32| format!("/attempts/{id}/steps/{step}/requests");
    let posts = |step| {
        let lines = get(served, &path(step));
        Vec::from_iter(
            lines.as_array().unwrap().iter().filter(|it| it["method"] == "POST").cloned(),
        )
    };
    assert_eq!([0, 1, 2, 3].map(|step| posts(step).len()), [0, 0, 1, 0]);
    let serial = &posts(2)[0]["serial"];
    let sent = get(served, &format!("{}/{serial}", path(2)));
    assert!(text(&sent["request"]["body"]).contains(&email.replace('@', "%40")), "{sent}");
    refused(
        served,
        Method::GET,
        &format!("{}/{serial}", path(1)),
        Value::Null,
        (404, "no request"),
    );
    refused(served, Method::GET, &path(4), Value::Null, (404, "no step 4"));
    assert_eq!(served.agent(Method::GET, &format!("/v1/operator{}", path(2)), Value::Null).0, 403);
}

fn a_participants_attempt_says_whose_it_is(tiltyard: &Tiltyard, served: &Served, id: &str) {
    let part = || served.detail(&json!(id))["participation"].clone();
    let shown =
        ["study_name", "code", "outcome", "active_ms", "confidence", "scripted", "exclusion"];
    let first = part();
    assert_eq!(
        json!(shown.map(|field| &first[field])),
        json!(["baseline", "P1", "answered", 4000, 4, false, null])
    );
    let exclude = |at: u32, excluded: bool| {
        let row = format!("('{at}', 'P1', '{id}', {excluded}, 'Rushed', {at})");
        execute(tiltyard, &format!("INSERT INTO exclusions VALUES {row}"));
        part()["exclusion"]["reason"].clone()
    };
    assert_eq!([exclude(1, true), exclude(2, false)], [json!("Rushed"), Value::Null]);

    execute(tiltyard, "UPDATE participants SET scripted = 1");
    let history = fields(&get(served, "/attempts"), "participation");
    assert_eq!(json!(fields(&json!(history), "scripted")), json!([null, null, true]));
}

fn notes_are_added_and_taken_back(tiltyard: &Tiltyard, served: &Served, id: &str, other: &str) {
    let path = format!("/attempts/{id}/notes");
    let add = |note: Value| served.operator(Method::POST, &path, note);
    add(json!({"step": 1, "tag": " Inefficient  PATH", "author": "A"}));
    add(json!({"step": 1, "tag": "inefficient path", "author": "A"}));
    add(json!({"step": 1, "tag": "Wrong Page", "text": " <b>'Orders'</b> ", "author": "B"}));
    let book = add(json!({"tag": "wrongpage", "author": "A"}));
    let said = ["step", "tag", "text"].map(|field| fields(&book["notes"], field));
    assert_eq!(
        json!(said),
        json!([
            [null, 1, 1],
            ["wrong page", "inefficient path", "wrong page"],
            [null, null, "<b>'Orders'</b>"]
        ])
    );
    let offered = "inefficient path, hidden content, map handling, miscounting, ignored preference, wrong page";
    assert_eq!(book["tags"], json!(Vec::from_iter(offered.split(", "))));

    let note = text(&book["notes"][1]["id"]);
    let misplaced = format!("/attempts/{other}/notes/{note}");
    refused(served, Method::DELETE, &misplaced, Value::Null, (404, "has no note"));
    for _ in 0..2 {
        let book = served.operator(Method::DELETE, &format!("{path}/{note}"), Value::Null);
        assert_eq!(fields(&book["notes"], "tag"), ["wrong page", "wrong page"]);
    }
    let kept = tiltyard.column("SELECT tag FROM notes WHERE removed_at_ms NOT NULL");
    assert_eq!(kept, ["inefficient path"], "its row stays, so that no merge brings it back");
}

fn bad_notes_are_refused(served: &Served, id: &str) {
    let path = format!("/attempts/{id}/notes");
    for (note, refusal) in [
        (json!({"tag": " ", "text": "\n"}), (400, "a tag, a text or both")),
        (json!({"tag": "x".repeat(61)}), (400, "at most 60")),
        (json!({"text": "x".repeat(2001)}), (400, "at most 2000")),
        (json!({"text": "x", "author": " "}), (400, "`author`")),
        (json!({"tags": ["x"]}), (400, "tags")),
        (json!({"text": "x", "step": 9}), (404, "no step 9")),
    ] {
        refused(served, Method::POST, &path, note, refusal);
    }
    assert_eq!(get(served, &path)["notes"], json!([]));
}

#[track_caller]
fn get(served: &Served, path: &str) -> Value {
    served.operator(Method::GET, path, Value::Null)
}

fn fields(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn refused(served: &Served, method: Method, path: &str, body: Value, (code, why): (u16, &str)) {
    let (status, reply) = send(served.as_operator(method, path), body);
    assert!(status == code && text(&reply["error"]["message"]).contains(why), "{status} {reply}");
}
