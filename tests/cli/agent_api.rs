//! The agent's HTTP API: replies, errors and limits.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, send, text, wait_until},
};

#[test]
fn an_attempt_from_its_first_observation_to_its_verdict() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let (_, tasks) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    assert_eq!(
        tasks,
        json!([{"id": "0", "intent": "How many are there?", "sites": ["shopping"], "available": true}])
    );

    let mut attempt = served
        .begin(json!({"task": "0", "actor": "tester", "observe": ["tree", "screenshot", "html"]}));
    let seen = attempt.reply["observation"].clone();
    assert_eq!(
        seen["tabs"],
        json!([{"title": "Home", "url": format!("{}/", site.url), "active": true}])
    );
    assert_eq!(seen["settled"], true);
    assert!(text(&seen["screenshot"]).starts_with("iVBORw0KGgo"), "a PNG in Base64");
    assert!(text(&seen["html"]).contains("<h1>Welcome</h1>"));

    attempt.on("textbox 'Message'", "type [@] [hello] [0]");
    let (_, again) = served.agent(Method::GET, &attempt.path("/observation"), Value::Null);
    assert!(text(&again["tree"]).contains("'hello'"), "{again}");
    assert_eq!((&attempt.reply["done"], attempt.reply.get("verdict")), (&json!(false), None));

    let turn = json!({"action": "send_msg_to_user('42')", "reasoning": "I counted.", "tokens": 7, "cost": 0.5});
    let (_, last) = served.agent(Method::POST, &attempt.path("/steps"), turn.clone());
    assert_eq!((&last["done"], &last["verdict"]), (&json!(true), &json!("pass")));
    assert_eq!(served.agent(Method::POST, &attempt.path("/steps"), turn).0, 409);

    let detail = served.detail(&attempt.id);
    assert_eq!(detail["summary"]["actor"], json!({"name": "tester", "kind": "agent"}));
    assert_eq!(detail["steps"][1]["step"]["target"], "textbox 'Message'");
    assert_eq!(detail["steps"][2]["step"]["reasoning"], "I counted.");
    assert_eq!(detail["steps"][2]["has_screenshot"], true);
}

#[test]
fn a_bad_action_is_a_recorded_step_that_says_what_to_do() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    assert_eq!(attempt.reply["observation"].get("screenshot"), None);
    let (link, pay) = (attempt.node("link 'Note'"), attempt.node("button 'Pay'"));
    let cases = [
        ("dance".to_owned(), "send one such as `click [12]`"),
        ("click [987654]".into(), "987654"),
        (format!("click [{pay}]"), "disabled"),
        (format!("click [{link}]"), ""),
        (format!("click [{link}]"), "stale"),
    ];
    for (action, cause) in &cases {
        let error = attempt.step(action)["error"].as_str().unwrap_or_default().to_owned();
        assert!(error.contains(cause) && error.is_empty() == cause.is_empty(), "{action}: {error}");
        assert!(attempt.tree().contains("RootWebArea"));
    }
    assert_eq!(tiltyard.actions(&attempt.id), cases.map(|(action, _)| action));

    let (status, end) = served.agent(Method::DELETE, &attempt.path(""), Value::Null);
    assert_eq!((status, end), (200, json!({"verdict": "fail", "ending": "abandoned"})));
}

#[test]
fn with_nobody_watching_a_question_is_answered_at_once_and_cannot_go_on_for_ever() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    let steer = served.as_operator(Method::POST, &format!("/attempts/{}/steer", text(&attempt.id)));
    assert_eq!(send(steer, json!({"command": "take_over"})).0, 404);
    for _ in 0..3 {
        let told = &attempt.step("ask_for_help [Where?]")["error"];
        assert_eq!(told, "help: nobody helped; go on by yourself");
    }
    assert!(tiltyard.actions(&attempt.id).is_empty());
    assert!(text(&attempt.step("ask_for_help [Where?]")["error"]).contains("take an action"));
    assert_eq!(tiltyard.actions(&attempt.id), ["ask_for_help [Where?]"]);
    assert_eq!(tiltyard.column("SELECT kind FROM handoffs"), ["asked_for_help"; 3]);
    assert_eq!(attempt.step("stop [no]").get("assisted"), None);
    assert!(tiltyard.column("SELECT id FROM attempts WHERE assisted").is_empty());
}

#[test]
fn a_bad_request_names_its_cause() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let task = &served.agent(Method::GET, "/v1/tasks", Value::Null).1[0]["id"];
    let no_such_id = "01900000-0000-7000-8000-000000000000";
    for (path, body, status, cause) in [
        ("/v1/attempts", json!({"task": "nope"}), 404, "has no task `nope`"),
        ("/v1/attempts", json!({}), 400, "missing field `task`"),
        ("/v1/attempts", json!({"task": task, "observe": ["dom"]}), 400, "observe[0]"),
        ("/v1/attempts", json!({"task": task, "actor": " "}), 400, "a name must be"),
        ("/v1/attempts", json!({"task": task, "run": no_such_id}), 404, "no open run"),
        ("/v1/attempts", json!({"task": task, "watch": true}), 409, "window"),
        ("/v1/attempts/7/steps", json!({"action": "go_back"}), 404, "names no attempt"),
        (
            &format!("/v1/attempts/{no_such_id}/steps"),
            json!({"action": "go_back"}),
            404,
            "no attempt",
        ),
        ("/v1/tasks", json!({}), 405, "does not take POST"),
        ("/v2/tasks", json!({}), 404, "/openapi.json"),
    ] {
        let reply = served.agent(Method::POST, path, body);
        assert!(
            reply.0 == status && text(&reply.1["error"]["message"]).contains(cause),
            "{path}: {reply:?}"
        );
    }
}

#[test]
fn attempts_join_their_actors_open_run_or_the_one_they_name() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let run_of = |request| {
        let mut attempt = served.begin(request);
        let run = attempt.reply["run"].clone();
        attempt.step("stop [42]");
        run
    };
    let first = run_of(json!({"task": 0, "actor": "a"}));
    assert_eq!(run_of(json!({"task": 0, "actor": "a"})), first);
    assert_ne!(run_of(json!({"task": 0, "actor": "b"})), first);
    let (_, new) = served.agent(Method::POST, "/v1/runs", json!({"actor": "a"}));
    assert_eq!(run_of(json!({"task": 0, "run": new["id"]})), new["id"]);
    assert_eq!(
        tiltyard.column("SELECT actor || repeat FROM attempts ORDER BY id"),
        ["a0", "a1", "b0", "a0"]
    );
}

#[test]
fn limits_end_an_attempt_and_its_state_is_still_scored() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &["--limits", "webarena", "--max-steps", "4"]);
    for (actions, ending, answer) in [
        (
            &["scroll [down]", "scroll [up]", "x", "scroll [up]"][..],
            "step_limit",
            "Reach max steps 4",
        ),
        (&["x", "y", "z"], "parse_failures", "Failed to parse actions for 3 times"),
        (&["scroll [down]"; 3], "repeat_limit", "Same action for 3 times"),
    ] {
        let mut attempt = served.begin(json!({"task": 0}));
        let done: Vec<bool> =
            actions.iter().map(|action| attempt.step(action)["done"] == true).collect();
        assert_eq!(done.iter().position(|&done| done), Some(actions.len() - 1));
        assert_eq!(
            (&attempt.reply["ending"], &attempt.reply["verdict"]),
            (&json!(ending), &json!("fail"))
        );
        assert_eq!(served.detail(&attempt.id)["answer"], format!("Early stop: {answer}"));
    }
}

#[test]
fn an_answer_after_the_time_limit_does_not_count() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &["--max-seconds", "1"]);
    let mut attempt = served.begin(json!({"task": 0}));
    wait_until("the time is up", || {
        served.detail(&attempt.id)["summary"]["ending"] == "time_limit"
    });
    let late = attempt.step("stop [42]");
    assert_eq!((&late["done"], &late["verdict"]), (&json!(true), &json!("fail")));
    assert!(text(&late["error"]).contains("already ended"));
}

#[test]
fn a_typed_password_is_stored_nowhere() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    let password = "sw0rdfish-77";
    attempt.step(&format!("goto [{}/customer/account/login/]", site.url));
    attempt.step(&format!("fill('987654', '{password}')"));
    let action = format!("type [{}] [{password}]", attempt.node("textbox 'Password'"));
    served.agent(
        Method::POST,
        &attempt.path("/steps"),
        json!({"action": action, "reasoning": format!("It is {password}")}),
    );
    attempt.step(&format!("goto [{}/?f3={password}]", site.url));
    attempt.step(&format!("report_infeasible('{password} was refused')"));

    let log = tiltyard.requests(&attempt.id);
    assert!(log.iter().any(|exchange| exchange.method == "POST"), "the form was not sent");
    let mut stored = vec![format!("{log:?}"), served.detail(&attempt.id).to_string()];
    stored.extend(tiltyard.column("SELECT evidence FROM attempt_details"));
    for step in 0..=5 {
        let path = format!("/attempts/{}/steps/{step}/tree", text(&attempt.id));
        stored.push(
            served
                .as_operator(Method::GET, &path)
                .send()
                .unwrap()
                .error_for_status()
                .unwrap()
                .text()
                .unwrap(),
        );
    }
    assert_eq!(stored.iter().find(|text| text.contains(password)), None);
}
