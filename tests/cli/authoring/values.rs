//! Checks' values on the fresh state, their flags, and marking a task as impossible.

use reqwest::Method;
use serde_json::{Value, json};

use super::Author;
use crate::support::text;

const SUBSCRIBE: &str = r#"sites = ["shop"]
kind = "change"
intent = "Subscribe ada@example.test to the newsletter."
asks = ["shop/subscribed"]

# The real one.
[[check]]
label = "Subscribed"
query = "SELECT email FROM shop_subscribers WHERE email = 'ada@example.test'"
rows = [["ada@example.test"]]

[[check]]
label = "The wishes stay"
query = "SELECT count(*) FROM shop_wishes"
unchanged = true

[solution]
steps = [{ goto = "/" }, { answer = "Done" }]
"#;

fn push(list: &str, value: Value) -> Value {
    json!([{ "op": "push", "path": [list], "value": value }])
}

#[test]
fn a_check_that_is_already_true_is_flagged_and_blocks_saving() {
    let author = Author::new();
    let draft = author.written(SUBSCRIBE);
    let values = draft.get("/values");
    let [real, guard] = [&values["checks"][0], &values["checks"][1]];
    assert_eq!((&values["flags"], &values["present"]), (&json!([]), &json!("none")));
    assert_eq!((&real["expected"], &real["now"]), (&json!("ada@example.test"), &Value::Null));
    assert_eq!(
        (&real["fresh"]["verdict"], &real["fresh"]["value"]),
        (&json!("fail"), &json!("(no rows)"))
    );
    assert_eq!((&guard["fresh"]["verdict"], &guard["is_guard"]), (&json!("pass"), &json!(true)));

    draft.edit(push("checkpoint", real["checkpoint"].clone()));
    let free = json!({ "label": "Has an account", "query": "SELECT id FROM shop_customers WHERE id = 1", "rows": [[1]] });
    draft.edit(push("check", free));
    let flag = "Check 3, “Has an account”: It is already true on the fresh state, so doing nothing meets it.";
    assert_eq!(draft.get("/values")["flags"], json!([flag]));
    let (status, message) = draft.refused(Method::POST, "/save", json!({}));
    assert!(status == 409 && message.contains(flag), "{message}");
    assert_eq!(draft.view()["saving"], "unsaved");
    assert_eq!(draft.post("/save", json!({ "despite_flags": true }))["saving"], "saved");

    draft.set_text("sites = ['shop']\nintent = 'Look.'");
    assert_eq!(draft.get("/values")["flags"], json!(["The task has no check."]));
    assert_eq!(
        draft.get("/proposals"),
        json!({ "proposals": [], "notes": [], "has_changes": false })
    );
}

#[test]
fn every_form_is_read_on_the_fresh_state() {
    let author = Author::new();
    let draft = author.written(
        r#"sites = ["shop"]
        kind = "change"
        intent = "Look."
        start = "/cart"
        check = [
          { answer = "number", value = 4 },
          { url = "/cart" },
          { url = "/account" },
          { page = "last", locator = "location.pathname", equals = "/cart" },
          { page = "/account", contains = ["Nora"] },
          { page = "/account", contains = ["Zanzibar"] },
          { query = "SELECT naught FROM shop_wishes", rows = [] },
        ]
        checkpoint = [
          { label = "Began", visited = "/cart" },
          { label = "Went on", visited = "/account" },
          { label = "Has products", holds = "SELECT count(*) > 0 FROM shop_products" },
        ]
        solution = { steps = [{ answer = "4" }] }"#,
    );
    let values = draft.get("/values");
    let told = |list: &str| {
        let one = |it: &Value| {
            format!(
                "{} {}",
                it["fresh"]["verdict"].as_str().unwrap_or("unmade"),
                it["flags"].as_array().unwrap().len()
            )
        };
        Vec::from_iter(values[list].as_array().unwrap().iter().map(one))
    };
    assert_eq!(
        told("checks"),
        ["fail 0", "pass 1", "fail 0", "pass 1", "pass 1", "fail 0", "unmade 1"],
        "{values:#}"
    );
    assert_eq!(told("checkpoints"), ["pass 1", "fail 0", "pass 1"], "{values:#}");
    assert_eq!(values["checks"][0]["now"]["verdict"], "pass");
    assert!(
        text(&values["checks"][6]["flags"][0]).contains("no such column: naught"),
        "{values:#}"
    );
}

#[test]
fn a_fresh_state_that_cannot_be_had_is_flagged() {
    let author = Author::new();
    let draft = author.written(
        "sites = ['reddit']\nkind = 'change'\nintent = 'Say hello.'\n\
         check = { state = 'biography', with = { user = 'Ada' }, rows = [['Hello']] }",
    );
    let (status, message) = draft.refused(Method::POST, "/save", json!({}));
    assert!(status == 409 && message.contains("could not be read on the fresh state"), "{message}");
}

#[test]
fn a_task_is_marked_impossible_and_gets_its_checks_back() {
    let author = Author::new();
    let draft = author.written(SUBSCRIBE);
    let possible = draft.view()["template"].clone();
    let marked = draft.put("/impossible", json!({ "reason": "There is no newsletter" }));
    assert_eq!(
        (&marked["template"]["kind"], &marked["problems"]),
        (&json!("impossible"), &json!([]))
    );
    assert!(marked["template"].get("check").is_none());
    assert_eq!(draft.get("/values")["flags"], json!([]));
    draft.put("/impossible", json!({ "reason": "It has closed" }));
    assert_eq!(draft.put("/impossible", json!({ "reason": null }))["toml"], SUBSCRIBE);

    draft.put("/impossible", json!({ "reason": "" }));
    draft.edit(json!([{ "op": "set", "path": ["intent"], "value": "Subscribe Ada." }]));
    let back = draft.put("/impossible", json!({ "reason": null }))["template"].clone();
    assert_eq!(back["intent"], "Subscribe Ada.");
    for key in ["kind", "check", "solution", "reason"] {
        assert_eq!(back[key], possible[key]);
    }

    draft
        .set_text("sites = ['shop']\nkind = 'navigate'\nintent = 'Go.'\ncheck = { url = '/cart' }");
    draft.put("/impossible", json!({ "reason": "It has closed" }));
    draft.edit(json!([{ "op": "set", "path": ["intent"], "value": "Go there." }]));
    let back = draft.put("/impossible", json!({ "reason": null }));
    assert_eq!(back["template"]["check"], json!([{ "url": "/cart" }]));
}
