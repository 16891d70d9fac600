//! Docker's networks come and go beside attempts, which Chromium takes for a reason to fail requests.

use std::{fs, os::unix::fs::PermissionsExt};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    docker::{Scope, docker},
    stand_in::{StandIn, browsers, question},
    support::{Attempt, Tiltyard, skip_unless, text, wait_until},
};

/// As a Chromium that depends on a setuid helper does, it starts only if it may gain privileges.
const NEEDS_SETUID: &str = r#"#!/bin/sh
grep -q 'NoNewPrivs:.1' /proc/self/status && exit 1
exec "$(command -v chromium-headless-shell || command -v chromium)" "$@"
"#;

fn change_the_network(scope: &Scope) {
    let label = format!("--label=tiltyard.scope={}", scope.name());
    docker(&["network", "create", "--internal", &label, scope.name()]);
    docker(&["network", "rm", scope.name()]);
}

fn answers(attempt: &mut Attempt) -> u32 {
    attempt.step("noop(0)");
    let tree = attempt.tree();
    assert!(!tree.contains("failed"), "{tree}");
    tree.split("Answered ").nth(1).and_then(|it| it.split('\'').next()?.parse().ok()).unwrap_or(0)
}

#[test]
fn no_request_fails_when_the_network_changes() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    for browser in browsers() {
        let served = site.serve(&tiltyard, question(), &["--limits", "none", "--browser", browser]);
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("goto [/asking]");
        wait_until("it is asking", || answers(&mut attempt) > 0);
        for _ in 0..3 {
            change_the_network(&scope);
        }
        let so_far = answers(&mut attempt);
        wait_until("the requests of that time are over", || answers(&mut attempt) > so_far + 100);
    }
}

#[test]
fn where_changes_cannot_be_hidden_a_failed_request_is_undecided() {
    let Some(scope) = Scope::new() else { return };
    let status = fs::read_to_string("/proc/self/status").unwrap();
    if !skip_unless(status.contains("NoNewPrivs:\t0"), "setuid is off here") {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let chromium = tiltyard.file("chromium", NEEDS_SETUID);
    fs::set_permissions(&chromium, fs::Permissions::from_mode(0o755)).unwrap();
    let served = site.serve(&tiltyard, question(), &["--limits", "none", "--chromium", &chromium]);
    let mut id = Value::Null;
    // Other tests change the network too, so the start itself may fail.
    wait_until("an attempt starts", || {
        let (status, reply) = served.agent(Method::POST, "/v1/attempts", json!({"task": 0}));
        id = reply["id"].clone();
        status == 200
    });
    let steps = format!("/v1/attempts/{}/steps", text(&id));
    let step = |action| served.agent(Method::POST, &steps, json!({"action": action})).1;
    let mut reply = step("goto [/asking]");
    wait_until("a request has failed", || {
        if reply["done"] == false {
            change_the_network(&scope);
            reply = step("noop(0)");
        }
        reply["done"] == true
    });
    assert_eq!([&reply["verdict"], &reply["ending"]], ["undecided", "fault"]);
    assert!(text(&reply["error"]).contains("network changed"), "{reply}");
}
