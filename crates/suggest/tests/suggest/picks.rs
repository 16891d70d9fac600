//! Selections, elements and addresses as checks.

use serde_json::{Value, json};
use tiltyard_browser::{PassageLine, Picked, PickedSort};
use tiltyard_suggest::{Addition, address, answer, page::PageCheck, steps::target_offer};

use crate::trees::*;

/// Each is a node, or `node => the part of its name`.
fn answer_of(tree: &str, intent: &str, selected: &[&str]) -> Result<Addition, String> {
    let page = page(tree);
    let line = |wanted: &&str| {
        let (wanted, part) =
            wanted.split_once(" => ").map_or((*wanted, None), |(a, b)| (a, Some(b)));
        let node = node(&page, wanted);
        PassageLine { text: part.unwrap_or(&node.name).into(), nodes: vec![node.id] }
    };
    let lines: Vec<_> = selected.iter().map(line).collect();
    asked(intent, |it| answer::offers(&lines, &page.nodes, it)).map(|all| all[0].addition.clone())
}

#[test]
fn a_selection_gets_its_type() {
    #[rustfmt::skip]
    let cases = [
        ("$1,299.50", json!({ "answer": "money", "value": "1299.50" })),
        ("1,741", json!({ "answer": "number", "value": 1741 })),
        ("12 reviews", json!({ "answer": "number", "value": 12 })),
        ("4.5", json!({ "answer": "number", "value": 4.5, "tolerance": 0.05 })),
        ("000123", json!({ "answer": "text", "value": "000123" })),
        ("Mar 17, 2026 5:42 PM", json!({ "answer": "date", "value": "2026-03-17" })),
        ("5 March 2024", json!({ "answer": "date", "value": "2024-03-05" })),
        ("March 2024", json!({ "answer": "text", "value": "March 2024" })),
        ("No", json!({ "answer": "yes_no", "value": "no" })),
        ("20 oz Mug,", json!({ "answer": "text", "value": "20 oz Mug" })),
    ];
    for (text, wanted) in cases {
        let tree = format!("RootWebArea ''\n\tStaticText '{text}'");
        let found = answer_of(&tree, "What is it?", &[&format!("StaticText {text}")]);
        let Ok(Addition::Answer { check, .. }) = found else { panic!("{text}: {found:?}") };
        assert_eq!(check, wanted);
    }
    for (intent, text, kind) in [
        ("Which order is it?", "12345", "text"),
        ("How many orders are there?", "12345", "number"),
        ("What is the latest version?", "3.10", "text"),
    ] {
        let tree = format!("RootWebArea ''\n\tStaticText '{text}'");
        let found = answer_of(&tree, intent, &[&format!("StaticText {text}")]);
        let Ok(Addition::Answer { check, .. }) = found else { panic!("{text}: {found:?}") };
        assert_eq!(check["answer"], kind, "{intent}");
    }
    for (text, why) in
        [("—", "Select"), ("is open sesame", "password"), (&"a ".repeat(200), "too much")]
    {
        let tree = format!("RootWebArea ''\n\tStaticText '{text}'");
        let found = answer_of(&tree, "", &[format!("StaticText {text}").trim()]);
        assert!(found.as_ref().is_err_and(|it| it.contains(why)), "{found:?}");
    }
}

#[test]
fn a_selection_is_read_by_its_place_and_never_by_its_value() {
    let number = r"-?\d(?:[\d,.]*\d)?";
    let orders = json!({ "role": "table", "name": "Orders" });
    let project = json!({ "role": "article", "has": "wicket-auth" });
    #[rustfmt::skip]
    let cases = [
        (ORDERS, "What did order {{order}} cost?", "cell $144.95",
            json!({ "read": "cell", "in": { "role": "row", "has": "{{order}}" }, "nth": 5 })),
        (ORDERS, "What did my latest order cost?", "cell $190.78",
            json!({ "read": "cell", "in": { "role": "row", "in": orders, "nth": 2 }, "nth": 5 })),
        (ORDER, "What did it cost?", "cell $144.95",
            json!({ "read": "cell", "in": { "role": "row", "has": "Total" } })),
        (ORDER, "When is it due?", "StaticText Expected on March 21, 2026 => March 21, 2026",
            json!({ "read": "StaticText", "regex": r"\bExpected on ([A-Z][a-z]+\.? \d{1,2}, \d{4})$" })),
        (ADMIN, "How many orders came lately?", "StaticText 112",
            json!({ "read": "StaticText", "matches": format!("^{number}$"), "after": { "role": "StaticText", "name": "Orders, last 30 days" }, "nth": 1 })),
        (CODE, "How many issues has wicket-auth?", "StaticText Python · 0 forks · 32 issues => 32",
            json!({ "read": "StaticText", "in": project, "regex": format!(r"\bforks · ({number}) issues") })),
    ];
    for (tree, intent, selected, mut read) in cases {
        read["into"] = "answer".into();
        let Ok(Addition::Answer { steps, .. }) = answer_of(tree, intent, &[selected]) else {
            panic!("{selected}")
        };
        assert_eq!(steps, [read, json!({ "answer": "{{ answer }}" })]);
    }
}

#[test]
fn a_drag_down_a_column_means_that_column_and_the_rest_of_it_are_rivals() {
    let selected = ["link 456376", "cell March 17, 2026", "cell $190.78", "link 456372"];
    let Ok(Addition::Answer { check, steps }) = answer_of(ORDERS, "Which?", &selected) else {
        panic!()
    };
    assert_eq!((&check["value"], &check["many"]), (&json!(["456376", "456372"]), &json!("set")));
    assert_eq!(check["rivals"].as_array().unwrap().len(), 8, "{check}");
    assert_eq!(steps[0]["regex"], r"^(?:[^|]*\| ){0}([^|]*[^| ])");
    assert_eq!(steps[1], json!({ "answer": "{{ answer[:2] | join(', ') }}" }));
}

#[test]
fn a_second_answer_replaces_the_first() {
    let before = json!({
        "kind": "impossible",
        "reason": "None",
        "check": [{ "url": "/" }, { "webarena": { "exact_match": "x" }, "label": "Mine" }],
        "solution": { "steps": [{ "goto": "/" }, { "impossible": "None" }] },
    });
    let answer = |cell| answer_of(ORDER, "How much?", &[cell]).unwrap();
    let once = edited(&before, &answer("cell $9.48").edits(&before));
    let twice = edited(&once, &answer("cell $144.95").edits(&once));
    let read = json!({ "read": "cell", "in": { "role": "row", "has": "Total" }, "into": "answer" });
    let wanted = json!({
        "kind": "find",
        "check": [{ "url": "/" }, { "answer": "money", "value": 144.95, "label": "Mine" }],
        "solution": { "steps": [{ "goto": "/" }, read, { "answer": "{{ answer }}" }] },
    });
    assert_eq!(twice, wanted);
    assert_eq!(answer("cell $144.95").edits(&twice), []);
}

#[test]
fn an_address_leaves_out_what_differs_between_visits() {
    for (url, wanted) in [
        ("http://shop.test", json!({ "url": "/" })),
        ("http://shop.test/orders/456356#top", json!({ "url": "/orders/{{order}}" })),
        ("http://shop.test/log?ref=dev&sid=7", json!({ "url": "/log?ref=dev&sid=7" })),
        ("http://shop.test/log?sid=5f2c9a1be7d04c33", json!({ "url": "/log", "ignore": ["sid"] })),
        (
            "http://forum.test/s?q=a+b&min=&page=1&csrf_token=9f&sort=top",
            json!({ "url": "forum:/s?q=a+b&sort=top", "ignore": ["page=1", "csrf_token"] }),
        ),
    ] {
        let offers = asked("Open {{order}}", |it| address::offers(url, it)).unwrap();
        assert_eq!(offers[0].addition, Addition::Url(wanted.clone()));
        let Addition::Checkpoint(checkpoint) = &offers[1].addition else { panic!() };
        assert_eq!(checkpoint["visited"], wanted["url"]);
    }
    assert!(asked("", |it| address::offers("http://shop.test:81/", it)).is_err());
}

#[test]
fn a_page_check_cannot_pass_for_a_missing_element_and_last_stays_the_actors_page() {
    let check = |value: &str, address: Option<&str>| {
        let picked = Picked {
            node: None,
            sort: PickedSort::Value,
            secret: false,
            unsaved: false,
            locator: Some("field.value".into()),
            whole: true,
            value: value.into(),
            lines: Vec::new(),
        };
        let check = PageCheck::of(&picked).unwrap();
        asked("", |it| check.offer(address.map(str::to_owned), it)).addition
    };
    let mut template = json!({});
    for addition in [check("Ada", Some("/me")), check("", None)] {
        template = edited(&template, &addition.edits(&template));
    }
    let wanted = json!([
        { "page": "last", "locator": r#"String(field.value.trim() === "")"#, "equals": "true" },
        { "page": "/me", "locator": "field.value", "equals": "Ada" },
    ]);
    assert_eq!(template["check"], wanted);
}

#[test]
fn a_step_is_aimed_anew_and_keeps_the_rest() {
    let page = page(ORDERS);
    let aimed = |step: Value| {
        let picked = (&page.nodes[..], Some(node(&page, "combobox Status").id));
        let offer = asked("", |it| target_offer((0, &step), picked, it))?;
        let template = json!({ "solution": { "steps": [step] } });
        Ok::<_, String>(
            edited(&template, &offer.addition.edits(&template))["solution"]["steps"][0].take(),
        )
    };
    assert_eq!(
        aimed(json!({ "select": "listbox", "contains": "x", "nth": 2, "option": "All" })),
        Ok(json!({ "select": "combobox", "name": "Status", "option": "All" }))
    );
    assert_eq!(aimed(json!({ "goto": "/" })), Err("Step 1 acts on no element.".into()));
}
