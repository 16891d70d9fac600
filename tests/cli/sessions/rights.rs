//! The kiosk gives nothing away without the passphrase.

use std::{
    io::{BufRead, BufReader},
    thread,
};

use reqwest::Method;
use serde_json::{Value, json};

use super::kiosk::{ANSWER, Kiosk, add_study, answer};
use crate::{
    stand_in::StandIn,
    support::{Tiltyard, has_webview, send, text},
};

/// A new route is locked unless it is added here.
const PARTICIPANTS: [&str; 8] = [
    "GET /events",
    "GET /kiosk",
    "POST /attempts/{id}/browse",
    "POST /attempts/{id}/find",
    "POST /kiosk",
    "POST /kiosk/attention",
    "POST /kiosk/unlock",
    "PUT /attempts/{id}/draft",
];

#[test]
fn no_route_or_event_tells_a_check_or_a_verdict_even_after_a_restart() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "");
    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    kiosk.arrive();
    let stream = kiosk.0.as_operator(Method::GET, "/events").send().unwrap();
    let listening = thread::spawn(|| {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let events =
            lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok());
        events.collect::<Vec<Value>>()
    });

    let (mut seen, mut id) = (Vec::new(), Value::Null);
    let mut after = Vec::new();
    for given in [ANSWER, "leeks"] {
        let task = kiosk.press("start");
        id = task["stage"]["id"].clone();
        let browse = format!("/attempts/{}/browse", text(&id));
        seen.extend([task, kiosk.post(&browse, json!({"command": "reload"})), kiosk.screen()]);
        check_routes(&kiosk, &id);
        let mut rating = kiosk.finish(answer(given));
        rating["attempt"].take();
        after.push(rating);
        seen.push(kiosk.rate());
    }
    assert_eq!(tiltyard.column("SELECT verdict FROM attempts ORDER BY id"), ["pass", "fail"]);
    assert_eq!(after[0], after[1], "a pass looks other than a failure");
    drop(kiosk);

    let events = listening.join().unwrap();
    assert!(events.iter().any(|event| event["stage"]["id"] == id), "{events:#?}");
    for sent in seen.iter().chain(&after).chain(&events) {
        let words = sent.to_string();
        let told =
            [ANSWER, "verdict", "\"pass\"", "\"fail\""].iter().find(|it| words.contains(**it));
        assert_eq!(told, None, "{sent:#}");
        let stage = &sent["stage"];
        assert!(stage.is_null() || stage["task"] == "" && stage["checks"].is_null(), "{stage:#}");
    }

    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    check_routes(&kiosk, &id);
    assert_eq!(kiosk.screen()["place"]["number"], 3);
    let wrong = json!({"passphrase": "owl at dawn"});
    kiosk.refuses("/kiosk/unlock", wrong, 400, "not the passphrase");
    check_routes(&kiosk, &id);
    kiosk.unlock();
    assert_eq!(kiosk.0.detail(&id)["summary"]["verdict"], "fail");
    assert!(!tiltyard.data().join("kiosk.json").exists());
}

/// Goes through all of the operator's routes that the API describes.
fn check_routes(Kiosk(served): &Kiosk, attempt: &Value) {
    let (_, description) = served.agent(Method::GET, "/openapi.json", Value::Null);
    let mut open = Vec::new();
    for (route, methods) in description["paths"].as_object().unwrap() {
        let Some(route) = route.strip_prefix("/v1/operator") else { continue };
        let path = route.replace("{id}", &text(attempt)).replace("{index}", "0");
        for method in methods.as_object().unwrap().keys().map(|it| it.to_uppercase()) {
            let name = format!("{method} {route}");
            let request = served.as_operator(method.parse().unwrap(), &path);
            if PARTICIPANTS.contains(&&*name) {
                assert_ne!(request.send().unwrap().status(), 423, "{name}");
                open.push(name);
            } else {
                let (status, reply) = send(request, Value::Null);
                assert_eq!((status, &reply["error"]["code"]), (423, &json!("kiosk")), "{name}");
            }
        }
    }
    open.sort();
    assert_eq!(open, PARTICIPANTS);
}
