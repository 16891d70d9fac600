//! Drafts: their edits, their problems, and that nothing of them is lost.

mod saving;

use std::{collections::BTreeSet, fs, thread};

use reqwest::Method;
use serde_json::{Value, json};

use super::{Author, Draft};
use crate::support::{FEW_TASKS, Tiltyard, has_webview, text};

fn step(number: usize) -> Value {
    json!([{ "op": "push", "path": ["solution", "steps"], "value": { "goto": format!("/{number}") } }])
}

fn problems(view: &Value) -> Vec<String> {
    let each = view["problems"].as_array().unwrap().iter();
    each.map(|it| format!("{} {} {}: {}", it["severity"], it["line"], it["field"], it["message"]))
        .collect()
}

#[test]
fn a_draft_grows_from_its_sites_and_tells_its_problems() {
    let author = Author::new();
    let choices = author.call(Method::GET, "/choices", Value::Null);
    let site = |name: &str| {
        choices["sites"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
    };
    assert_eq!(
        (&site("shop")["kind"], &site("shop")["has_database"]),
        (&json!("builtin"), &json!(true))
    );
    assert_eq!(
        (&site("mediawiki")["kind"], &site("mediawiki")["ready"]),
        (&json!("container"), &json!(false))
    );

    let draft = author.blank(&["shop"]);
    assert_eq!(draft.get("/accounts")["shop"][0], site("shop")["accounts"][0]);
    assert!(problems(&draft.view()).contains(&r#""error" 1 "intent": "is missing""#.into()));
    let view = draft.edit(json!([
        { "op": "push", "path": ["check"], "value": { "url": "/{{page}}" } },
        { "op": "set", "path": ["intent"], "value": "Open my {{page}} page, {page}." },
        { "op": "set", "path": ["kind"], "value": "navigate" },
        { "op": "set", "path": ["instances"], "value": 2 },
        { "op": "push", "path": ["draw"], "value": { "name": "page", "values": ["cart", "wishlist", "account"] } },
    ]));
    assert_eq!((&view["name"], &view["instances"]), (&json!("open-page-page"), &json!(2)));
    let [warning] = &problems(&view)[..] else { panic!("{view}") };
    assert!(warning.starts_with(r#""warning" 3 "intent": "has `page` in single"#), "{warning}");
    assert_ne!(draft.put("/settings", json!({ "instance": 1 }))["intent"], view["intent"]);
    for page in ["cart", "wishlist", "account"] {
        let pinned = draft.put("/settings", json!({ "pinned": { "page": page } }));
        assert_eq!(pinned["intent"], format!("Open my {page} page, {{page}}."));
    }

    let stranger = draft.edit(json!([{ "op": "set", "path": ["login"], "value": "nobody" }]));
    assert!(problems(&stranger)[0].contains("unknown account `nobody`"), "{stranger}");
    assert_eq!(draft.post("/undo", Value::Null)["toml"], view["toml"]);
    assert_eq!(draft.post("/redo", Value::Null)["toml"], stranger["toml"]);
    assert_eq!(draft.refused(Method::POST, "/redo", Value::Null).0, 409);
    let stale = json!({ "toml": "# mine", "revision": view["revision"] });
    assert_eq!(draft.refused(Method::PUT, "/text", stale).0, 409);
    let stale = json!({ "edits": step(0), "revision": view["revision"] });
    assert_eq!(draft.refused(Method::POST, "/edits", stale).0, 409);
    assert_eq!(draft.refused(Method::PUT, "/settings", json!({ "name": "../x" })).0, 400);
    assert_eq!(
        draft.refused(Method::PUT, "/text", json!({ "toml": "#".repeat(1_100_000) })).0,
        400
    );

    let broken = draft.set_text("sites = ['shop']\nintent = oops\n");
    assert_eq!((&broken["template"], &broken["problems"][0]["line"]), (&Value::Null, &json!(2)));
    let (status, why) = draft.refused(Method::POST, "/edits", json!({ "edits": step(0) }));
    assert!(status == 409 && why.contains("line 2"), "{why}");
    assert_eq!(draft.view()["toml"], "sites = ['shop']\nintent = oops\n");
}

#[test]
fn the_tried_draw_outlasts_a_new_name_until_another_is_asked_for() {
    let author = Author::new();
    let draft = author.written(&format!(
        "sites = ['shop']\nkind = 'navigate'\nintent = 'Open {{{{n}}}}'\ninstances = 2\n\
         draw = {{ name = 'n', values = {} }}\ncheck = {{ url = '/{{{{n}}}}' }}\n",
        json!(Vec::from_iter(0..50))
    ));
    let tried = text(&draft.view()["intent"]).replace("Open ", "");
    let reworded = json!([{ "op": "set", "path": ["intent"], "value": "Show {{n}}" }]);
    let view = draft.edit(reworded);
    assert_eq!((&view["name"], text(&view["intent"])), (&json!("show"), format!("Show {tried}")));
    assert_eq!(draft.put("/settings", json!({ "name": "mine" }))["intent"], view["intent"]);

    let saved = draft.post("/save", json!({ "despite_flags": true }));
    let suite = json!({ "source": saved["path"], "seed": "0" });
    author.served.operator(Method::PUT, "/suite", suite);
    for task in author.served.operator(Method::GET, "/tasks", Value::Null).as_array().unwrap() {
        let opened = author.begin(json!({ "from": "task", "task": task["id"] })).view();
        assert_eq!((&opened["id"], &opened["intent"]), (&saved["id"], &task["intent"]));
    }
}

#[test]
fn no_acknowledged_edit_is_lost_to_a_second_process_a_kill_or_a_damaged_neighbour() {
    let author = Author::new();
    let second = author.tiltyard.start(&["serve", FEW_TASKS]);
    let (draft, neighbour) = (author.blank(&["mediawiki"]), author.blank(&["mediawiki"]).id);
    let edits = format!("/author{}", draft.path("/edits"));
    let acknowledged = thread::scope(|scope| {
        let writers = [&author.served, &author.served, &second].into_iter().enumerate();
        let writers = Vec::from_iter(writers.map(|(writer, served)| {
            let edits = &edits;
            scope.spawn(move || {
                let numbers = (0..20).map(|turn| writer * 100 + turn);
                Vec::from_iter(numbers.take_while(|number| {
                    let request = served.as_operator(Method::POST, edits);
                    let sent = request.json(&json!({ "edits": step(*number) })).send();
                    if *number == 10 {
                        served.process.signal("KILL");
                    }
                    sent.is_ok_and(|reply| reply.error_for_status().is_ok())
                }))
            })
        }));
        Vec::from_iter(writers.into_iter().flat_map(|writer| writer.join().unwrap()))
    });
    assert!(acknowledged.contains(&10) && acknowledged.contains(&219), "{acknowledged:?}");

    let id = draft.id.clone();
    let author = Author { served: second, tiltyard: author.tiltyard };
    let damaged = author.tiltyard.data().join(format!("drafts/{neighbour}.json"));
    fs::write(&damaged, &fs::read(&damaged).unwrap()[..40]).unwrap();
    let list = author.call(Method::GET, "/drafts", Value::Null);
    assert_eq!(
        (&list["drafts"][0]["id"], &list["damaged"][0]["id"]),
        (&json!(id), &json!(neighbour))
    );
    let draft = Draft { author: &author, id };
    let steps = draft.view()["template"]["solution"]["steps"].take();
    let kept =
        BTreeSet::from_iter(steps.as_array().unwrap().iter().map(|step| text(&step["goto"])));
    assert!(acknowledged.iter().all(|number| kept.contains(&format!("/{number}"))), "{kept:?}");
    let undone = draft.post("/undo", Value::Null);
    assert_eq!(undone["template"]["solution"]["steps"].as_array().unwrap().len(), kept.len() - 1);

    author.call(Method::DELETE, &format!("/drafts/{neighbour}"), Value::Null);
    assert!(!damaged.exists());
    assert_eq!(author.attempt(Method::DELETE, "/drafts/..%2Fsettings", Value::Null).0, 404);
}

#[test]
fn drafts_stay_closed_while_a_person_is_measured() {
    if !has_webview() {
        return;
    }
    let author = Author::on(Tiltyard::new(), &[FEW_TASKS]);
    let (draft, task) = (author.blank(&["mediawiki"]), "shop/open-orders.0");
    author.served.operator(Method::POST, "/stage", json!({ "task": task, "mode": "measured" }));
    for (method, rest) in [(Method::GET, ""), (Method::GET, "/values"), (Method::POST, "/undo")] {
        let (_, why) = draft.refused(method, rest, Value::Null);
        assert!(why.contains("stay closed"), "{rest}: {why}");
    }
    let copy = json!({ "from": "task", "task": task });
    assert_eq!(author.attempt(Method::POST, "/drafts", copy).0, 409);
}
