//! Who can reach the API, and what an agent's token can read.

use reqwest::{Method, header};
use serde_json::{Value, json};
use tiltyard_model::ExchangeOutcome;

use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, has_webview, send, text, wait_until},
};

#[test]
fn every_route_needs_its_own_credential() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let (_, description) = served.agent(Method::GET, "/openapi.json", Value::Null);
    let mut seen = Vec::new();
    for (route, methods) in description["paths"].as_object().unwrap() {
        let path =
            route.replace("{id}", "01900000-0000-7000-8000-000000000000").replace("{index}", "0");
        for method in methods.as_object().unwrap().keys() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let request = || served.client.request(method.clone(), format!("{}{path}", served.url));
            assert_eq!(send(request(), Value::Null).0, 401, "{method} {route}");
            assert_eq!(
                send(request().bearer_auth("wrong"), Value::Null).0,
                401,
                "{method} {route}"
            );
            if route.starts_with("/v1/operator/") {
                assert_eq!(
                    served.agent(method.clone(), &path, Value::Null).0,
                    403,
                    "{method} {route}"
                );
            } else {
                seen.push(format!("{method} {route}"));
            }
        }
    }
    seen.sort();
    let for_agents = [
        "DELETE /v1/attempts/{id}",
        "GET /v1/attempts/{id}/observation",
        "GET /v1/tasks",
        "POST /v1/attempts",
        "POST /v1/attempts/{id}/lookups",
        "POST /v1/attempts/{id}/reasoning",
        "POST /v1/attempts/{id}/steps",
        "POST /v1/runs",
    ];
    assert_eq!(seen, for_agents);

    let again = served.client.get(&served.link).send().unwrap();
    assert!(!again.headers().contains_key(header::SET_COOKIE), "the link worked twice");
}

#[test]
fn sites_are_the_operators_alone_and_a_wrong_request_begins_no_job() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let stop = json!({"action": "down"});
    for (method, path, body, status) in [
        (Method::GET, "/sites", Value::Null, 200),
        (Method::DELETE, "/sites/mediawiki/job", Value::Null, 204),
        (Method::POST, "/sites/mediawiki/job", json!({"action": "launch"}), 400),
        (Method::POST, "/sites/mediawik/job", stop.clone(), 400),
        (Method::GET, "/sites/mediawiki/logs?lines=-1", Value::Null, 400),
        (Method::POST, "/sites/mediawik/open", Value::Null, 400),
    ] {
        let by_agent = served.agent(method.clone(), &format!("/v1/operator{path}"), body.clone());
        assert_eq!(by_agent.0, 403, "{path}");
        let (found, reply) = send(served.as_operator(method, path), body);
        assert_eq!(found, status, "{path}: {reply}");
    }
    assert_eq!(served.agent(Method::POST, "/v1/operator/sites/mediawiki/job", stop).0, 403);
    let view = served.operator(Method::GET, "/sites", Value::Null);
    let sites = view["sites"].as_array().unwrap();
    assert!(sites.iter().any(|site| site["name"] == "mediawiki"), "{view}");
    assert!(sites.iter().all(|site| site["job"].is_null() && site["problem"].is_null()), "{view}");
}

#[test]
fn another_host_name_or_origin_is_refused() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let status = |name, value: &str| {
        send(served.as_operator(Method::GET, "/status").header(name, value), Value::Null).0
    };
    assert_eq!(status(header::ORIGIN, &served.url), 200);
    assert_eq!(status(header::ORIGIN, "http://shop.test"), 403);
    assert_eq!(status(header::ORIGIN, "null"), 403);
    assert_eq!(status(header::HOST, "rebound.test"), 403);
}

#[test]
fn a_measured_attempts_checks_are_hidden_until_it_ends() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    let running = served.detail(&attempt.id);
    assert_eq!(
        (&running["steps"][0]["step"]["checks"], &running["score"]),
        (&json!([]), &Value::Null)
    );
    attempt.step("stop []");
    assert_eq!(served.detail(&attempt.id)["steps"][0]["step"]["checks"], json!(["fail"]));
}

#[test]
fn a_measured_person_cannot_look_up_the_answer_and_keeps_their_draft_at_the_time_limit() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let file = tiltyard.file("tasks.json", question().to_string());
    let on_site = ["--tasks", &file, &site.attach()];
    let earlier = tiltyard.lines(&[&on_site[..], &["run", "--agent", "noop"]].concat());
    let served = tiltyard.start(&[&on_site[..], &["--max-seconds", "10"]].concat());
    let look_up = || {
        let path = format!("/attempts/{}", text(&earlier[0]["attempt"]));
        send(served.as_operator(Method::GET, &path), Value::Null).0
    };

    let id =
        &served.operator(Method::POST, "/stage", json!({"task": "0", "mode": "measured"}))["id"];
    served.operator(Method::PUT, &format!("/attempts/{}/draft", text(id)), json!({"answer": "42"}));
    assert_eq!(look_up(), 409);
    wait_until("the attempt has left the stage", || look_up() == 200);
    let summary = &served.detail(id)["summary"];
    assert_eq!([&summary["ending"], &summary["verdict"]], ["time_limit", "pass"]);
}

fn a_site_page_cannot_reach_the_api(browser: &str) {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &["--browser", browser]);
    let mut attempt = served.begin(json!({"task": 0}));
    let error = text(&attempt.step(&format!("goto [{}/openapi.json]", served.url))["error"]);
    assert!(error.contains("task"), "{error}");
    attempt.step(&format!("goto [{}/reach?url={}&token={}]", site.url, served.url, served.token));
    assert!(attempt.tree().contains("Tried, with 0 bridges"), "{}", attempt.tree());
    attempt.step("stop []");

    let log = tiltyard.requests(&attempt.id);
    let to_api: Vec<_> =
        log.iter().filter(|exchange| exchange.url.starts_with(&served.url)).collect();
    assert!(
        !to_api.is_empty()
            && to_api.iter().all(|exchange| exchange.outcome == ExchangeOutcome::Refused),
        "{log:#?}"
    );
    assert_eq!(tiltyard.column("SELECT id FROM attempts").len(), 1);
}

#[test]
fn a_site_page_cannot_reach_the_api_from_chromium() {
    a_site_page_cannot_reach_the_api("chromium");
}

#[test]
fn a_site_page_cannot_reach_the_api_from_the_webview() {
    if has_webview() {
        a_site_page_cannot_reach_the_api("webview");
    }
}
