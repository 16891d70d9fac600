use std::{io::Write, path::Path};

use serde_json::{Value, json};
use tiltyard_model::{Check, Expect, Source, TaskKind, VerifiedEvaluator};

use super::*;

const OFFICIAL: &str = "../../../shared/webarena/data/webarena-verified.json";

fn task_with(definition: &Value, task_type: &str) -> Arc<Task> {
    let sites = [("__SHOPPING__", "http://shop"), ("__MAP__", "https://map")];
    let evaluator = VerifiedEvaluator {
        definition: definition.as_object().unwrap().clone(),
        task_type: task_type.into(),
        task_revision: 1,
        sites: sites.map(|(name, url)| (name.to_owned(), url.to_owned())).into(),
    };
    let expect = Expect::Verified(evaluator);
    Arc::new(Task {
        id: "0".into(),
        template: String::new(),
        sites: Vec::new(),
        intent: String::new(),
        kind: TaskKind::Change,
        covers: Vec::new(),
        start_urls: Vec::new(),
        logins: Vec::new(),
        geolocation: None,
        checks: vec![Check { label: String::new(), source: Source::Network, expect }],
        solution: None,
    })
}

#[test]
fn a_tunnel_blinds_only_the_checks_that_could_read_its_site() {
    let tunnel = TraceGap::Tunnel("https://map:443/".into());
    for (url, task_type, is_blind) in [
        ("__SHOPPING__/cart", "mutate", false),
        ("^__SHOPPING__/cart/.*$", "retrieve", false),
        ("__SHOPPING__/cart", "navigate", true),
        ("__MAP__/route", "mutate", true),
        ("^.*/route/.*$", "retrieve", true),
    ] {
        let task = task_with(&json!({"expected": {"url": url}}), task_type);
        let check = network_checks(&task).next().unwrap();
        assert_eq!(blindness(&tunnel, check).is_some(), is_blind, "{url} in {task_type}");
    }
}

/// Requests that hold each name that the check reads, once with its expected value and once with
/// another, which the task does not make public.
fn requests_read_by(expected: &Value) -> Vec<TraceEntry> {
    let other = |name: &String| (name.clone(), "another value".to_owned());
    let named = |part: &str| -> Vec<(String, String)> {
        let fields = expected[part].as_object().into_iter().flatten();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        fields.flat_map(|(name, value)| [(name.clone(), text(value)), other(name)]).collect()
    };
    let form = |part| {
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(named(part)).finish()
    };
    let body = |mime_type: &str, text| {
        Some(TraceBody { mime_type: mime_type.into(), text, truncated: false })
    };
    let as_json = |part| {
        let objects = named(part).into_iter().map(|(name, value)| json!({ name: value }));
        body("application/json", Value::from_iter(objects).to_string())
    };
    let urls = expected["url"].as_array().cloned().unwrap_or_else(|| vec![expected["url"].clone()]);
    let pages = urls.iter().map(|url| url.as_str().unwrap().to_owned());
    let pages = pages.map(|url| TraceEntry { url, ..TraceEntry::default() });
    let full = TraceEntry {
        url: format!("http://shop/?{}", form("query_params")),
        request_headers: named("headers").into_iter().filter(|it| it.0 == "referer").collect(),
        request_body: body("application/x-www-form-urlencoded", form("post_data")),
        response_body: as_json("response_content"),
        response_cookies: named("response_cookies"),
        ..TraceEntry::default()
    };
    let scripted = TraceEntry { request_body: as_json("post_data"), ..TraceEntry::default() };
    pages.chain([full, scripted]).collect()
}

#[tokio::test]
async fn redaction_leaves_all_that_the_official_checks_read() {
    let Ok(file) = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(OFFICIAL)) else {
        return drop(writeln!(std::io::stderr(), "skipped: ../shared/webarena is absent"));
    };
    let tasks: Vec<Value> = serde_json::from_slice(&file).unwrap();
    let all = tasks.iter().flat_map(|task| &task["eval"].as_array().unwrap()[1..]);
    let (mut checks, mut forms, mut cookie_headers) = (0, 0, 0);
    for definition in all {
        let (task, expected) = (task_with(definition, "mutate"), &definition["expected"]);
        let plan = needs::plan(&task);
        assert!(plan.request_bodies || expected["post_data"].is_null(), "{definition}");
        assert!(plan.response_bodies || expected["response_content"].is_null(), "{definition}");

        let mut sent = requests_read_by(expected);
        if plan.headers.contains("cookie") {
            let cookie = "_osm_directions_engine=fossgis_osrm_foot";
            sent[0].request_headers.push(("cookie".into(), cookie.into()));
            cookie_headers += 1;
        }
        let mut stored = sent.clone();
        Gateway::start(Vec::new()).await.unwrap().trace(plan).redact(&mut stored);
        assert_eq!(stored, sent);
        checks += 1;
        forms += network_checks(&task).filter(|check| check.wants_unsent_form()).count();
    }
    assert_eq!((checks, forms, cookie_headers), (663, 8, 4));
}
