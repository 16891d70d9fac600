//! What a reviewer cannot learn from the queue.

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Desk,
    seed::{Seed, judged, scored},
};
use crate::support::text;

#[test]
fn a_persons_case_and_an_agents_are_the_same() {
    let seed = |task| Seed::new(task, "undecided", &[scored("fair", "undecided")]);
    let pairs = [
        (seed("words"), seed("words")),
        (
            Seed { answer: "N/A", reason: Some("no path"), ending: "infeasible", ..seed("can't") },
            Seed { answer: "N/A: no path", ..seed("can't") },
        ),
        (
            Seed { answer: r#"{"data":[15],"error_details":null,"status":"OK"}"#, ..seed("form") },
            Seed { answer: "{\"status\": \"OK\",\n \"data\": [15]}", ..seed("form") },
        ),
        (
            Seed { answer: "", ending: "abandoned", ..seed("limit") },
            Seed {
                answer: "Early stop: Reach max steps 30",
                ending: "step_limit",
                ..seed("limit")
            },
        ),
    ];
    let seeds = pairs.into_iter().flat_map(|(person, agent)| [person.by_person(), agent]);
    let desk = Desk::with(&Vec::from_iter(seeds));
    let mut replies = desk.get("/review/queue").to_string();
    let mut cases = desk.cases("");
    for case in &mut cases {
        let path = format!("/review/cases/{}", text(&case["id"]));
        assert_eq!(desk.status(Method::GET, &format!("{path}/screenshot"), Value::Null), 404);
        desk.served.operator(Method::POST, &format!("{path}/rulings"), json!({"verdict": "fail"}));
        replies += &format!("{case}{}", desk.get(&path));
        case["id"].take();
    }
    cases.sort_by_key(|case| text(&case["task"]));
    assert_eq!(cases.len(), 8);
    cases.chunks(2).for_each(|pair| assert_eq!(pair[0], pair[1]));
    assert_eq!(cases[0]["answer"], "N/A: no path");
    assert_eq!(cases[6]["checks"][0]["actual"], "a quarter of an hour");
    assert_eq!(cases[6]["url"], "http://map.test/route");

    let telling = ["robot-7", "participant-3", "agent", "human", "chromium", "webkit", "Early"];
    let ids = desk.attempts.iter().map(|id| id.to_string());
    let ends_of_ids = ids.flat_map(|id| [id[..8].to_owned(), id[24..].to_owned()]);
    for part in ends_of_ids.chain(telling.map(String::from)).chain(["1800000000000".into()]) {
        assert!(!replies.contains(&part), "`{part}` is in: {replies}");
    }
}

#[test]
fn the_order_is_not_that_of_time_and_stays_the_same() {
    let seed = |at| Seed::new(&format!("{at:02}"), "undecided", &[scored("fair", "fail")]);
    let desk = Desk::with(&Vec::from_iter((0..14).map(seed)));
    let tasks = |query| Vec::from_iter(desk.cases(query).iter().map(|case| text(&case["task"])));
    let order = tasks("");
    assert!(!order.is_sorted() && !order.iter().rev().is_sorted(), "{order:?}");
    assert_eq!(tasks("reviewer=other"), order);
}

#[test]
fn verdicts_votes_and_other_rulings_show_only_to_one_who_has_ruled() {
    let mut fair = judged("small-model", [true, false, true]);
    fair["basis"]["errata"] = json!(["The reference has the wrong unit."]);
    let desk = Desk::with(&[Seed::new("split", "fail", &[fair])]);
    let path = format!("/review/cases/{}?reviewer=two", text(&desk.cases("")[0]["id"]));
    desk.rule(0, "one", "pass");
    let blind = desk.get(&path);
    assert_eq!(blind["errata"], json!(["The reference has the wrong unit."]));
    for word in ["pass", "fail", "undecided", "small-model", "accepted", "What the rules made"] {
        assert!(!blind.to_string().contains(word), "`{word}` is in: {blind}");
    }

    desk.rule(0, "two", "fail");
    let shown = desk.get(&path)["disclosed"].take();
    assert_eq!([&shown["own"]["verdict"], &shown["others"][0]["verdict"]], ["fail", "pass"]);
    let [official, fair] = shown["verdicts"].as_array().unwrap().clone().try_into().unwrap();
    assert_eq!([&official["verdict"], &fair["verdict"]], ["fail", "undecided"]);
    assert_eq!(fair["judgements"][0]["votes"][1], json!({"prompt": "strict", "accepted": false}));
    desk.rule(0, "two", "undecided");
    assert_eq!(desk.get(&path), blind);
}

#[test]
fn a_screenshot_shows_only_where_every_attempt_has_its_like() {
    let pictured = |task, suite| Seed {
        suite,
        has_screenshot: true,
        browser: "webkit 2.50",
        ..Seed::new(task, "undecided", &[])
    };
    let desk = Desk::with(&[
        pictured("alike", "first").by_person(),
        pictured("alike", "first"),
        pictured("beside another browser", "second").by_person(),
        Seed { browser: "chromium 140", verdict: "pass", ..pictured("decided", "second") },
        pictured("beside one with none", "third").by_person(),
        Seed { has_screenshot: false, verdict: "pass", ..pictured("decided", "third") },
    ]);
    let cases = desk.cases("");
    assert_eq!(cases.len(), 4);
    for case in cases {
        let path = format!("/review/cases/{}/screenshot", text(&case["id"]));
        let reply = desk.served.as_operator(Method::GET, &path).send().unwrap().text().unwrap();
        assert_eq!(case["has_screenshot"], case["task"] == "alike", "{case}");
        assert_eq!(reply == format!("picture {}", text(&case["task"])), case["task"] == "alike");
    }
}
