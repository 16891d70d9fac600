use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tiltyard_export::{Candidate, Export, Origin, translate, unchanged};
use tiltyard_model::{Evidence, Reading, Rows, SuiteId, Task};

fn task(checks: Value) -> Value {
    json!({
        "id": "shop/a.0", "template": "shop/a", "sites": ["shop"], "kind": "find", "covers": [],
        "intent": "Is Mist or Red the color of order 12?",
        "start_urls": ["http://shop.test/orders/120?tab=all"],
        "logins": [{"site": "shop"}], "checks": checks,
    })
}

fn check(from: &str, expect: Value) -> Value {
    json!({"label": "It", "source": {"from": from, "site": "shop", "sql": "SELECT 1"}, "expect": expect})
}

fn answer(expected: Value) -> Value {
    check("answer", json!({ "answer": expected }))
}

fn address(urls: &[&str]) -> Value {
    let urls = Vec::from_iter(urls.iter().map(|path| format!("http://shop.test{path}")));
    check("url", json!({"address": {"urls": urls}}))
}

/// Every query gives 1 at the start.
fn query(expected: u8) -> Value {
    check("query", json!({"rows": {"rows": [[expected]], "ordered": false}}))
}

fn page() -> Value {
    json!({
        "label": "It",
        "source": {"from": "page", "page": "last", "prepare": [], "locator": {"script": "a"}},
        "expect": {"text": {"equals": "b", "contains": [], "lacks": []}},
    })
}

fn export(task: Value, partial: bool) -> (Export, Value) {
    let task: Task = serde_json::from_value(task).unwrap();
    let one = Reading::Rows(Rows { columns: vec!["a".into()], rows: vec![vec![json!(1)]] });
    let untouched = Evidence {
        url: task.start_urls.first().cloned(),
        readings: (0..task.checks.len()).map(|at| (at, one.clone())).collect(),
        ..Evidence::default()
    };
    let addresses = [("shop", "http://shop.test"), ("gitlab", "http://git.example:81/")];
    let origin = Origin {
        suite: &SuiteId { name: "mine".into(), hash: "0".into(), seed: Some(7) },
        addresses: &BTreeMap::from(addresses.map(|(name, url)| (name.into(), url.into()))),
        built_in: &BTreeSet::from(["shop".into()]),
    };
    let candidate = Candidate { task: &task, untouched: &untouched, continues_a_chain: false };
    let export = translate(&[candidate], &origin, partial);
    let entry = serde_json::from_str::<Value>(&export.text).unwrap()[0].clone();
    (export, entry)
}

/// Such as `1 looser, 2 dropped`.
fn differences(export: &Export) -> String {
    let each = export.tasks[0].differences.iter();
    Vec::from_iter(each.map(|it| format!("{} {:?}", it.check, it.how).to_lowercase())).join(", ")
}

#[test]
fn an_answer_gets_the_test_that_suits_it() {
    let cases = json!([
        [{"values": ["Blue"], "rivals": ["Green"]}, {"must_include": ["Blue"]}, "1 looser"],
        [{"values": ["Blue"], "also": ["Azure"]}, {"must_include": ["Blue"]}, "1 looser, 1 stricter"],
        [{"values": ["Blue"], "rivals": ["Dark blue"]}, {"must_include": ["Blue"], "fuzzy_match": ["Blue"]}, "1 judged"],
        [{"values": ["Mist"]}, {"must_include": ["Mist"], "fuzzy_match": ["Mist"]}, "1 judged"],
        [{"kind": "number", "values": ["17"]}, {"must_include": ["17"]}, "1 looser, 1 stricter"],
        [{"kind": "number", "values": ["12"]}, {"exact_match": "12"}, "1 stricter"],
        [{"kind": "number", "values": ["30"]}, {"exact_match": "30"}, "1 stricter"],
        [{"kind": "number", "values": ["3"]}, {"exact_match": "3"}, "1 stricter"],
        [{"kind": "yes_no", "values": ["no"]}, {"exact_match": "no"}, "1 stricter"],
        [{"kind": "money", "values": ["1299.50"]}, {"fuzzy_match": ["$1299.50"]}, "1 judged"],
        [{"kind": "date", "values": ["2024-03-09"]}, {"fuzzy_match": ["March 9, 2024"]}, "1 judged"],
        [
            {"kind": "number", "values": ["4.5"], "tolerance": "0.1"},
            {"fuzzy_match": ["4.5 (a difference of up to 0.1 is correct)"]}, "1 judged"
        ],
        [{"shape": "set", "values": ["Ann", "Lee"]}, {"must_include": ["Ann", "Lee"]}, "1 looser"],
        [
            {"shape": "set", "values": ["Mist", "Red"]},
            {"must_include": ["Mist", "Red"], "fuzzy_match": ["Mist, Red"]}, "1 judged"
        ],
        [
            {"shape": "list", "values": ["Lee", "Ann"]},
            {"must_include": ["Lee", "Ann"], "fuzzy_match": ["Lee, Ann (in this order)"]}, "1 judged"
        ],
    ]);
    for case in cases.as_array().unwrap() {
        let (export, entry) = export(task(json!([answer(case[0].clone())])), false);
        assert_eq!(entry["eval"]["reference_answers"], case[1], "{case}");
        assert_eq!(differences(&export), case[2], "{case}");
    }
    let both = [json!({"values": ["Blue"]}), json!({"kind": "money", "values": ["9.50"]})];
    let (_, entry) = export(task(json!(both.map(answer))), false);
    assert_eq!(entry["eval"]["reference_answers"], json!({"must_include": ["Blue", "9.50"]}));
}

#[test]
fn no_task_is_written_that_doing_nothing_could_pass() {
    let blue = || answer(json!({"values": ["Blue"]}));
    // The checks, whether the task is written without and with `partial`, and its differences.
    for (checks, written, named) in [
        (json!([query(2)]), [false, false], "1 dropped"),
        (json!([query(2), query(1)]), [false, false], "1 dropped, 2 dropped"),
        (json!([query(2), page()]), [false, false], "1 dropped, 2 stricter"),
        (json!([query(2), blue()]), [false, true], "1 dropped, 2 looser"),
        (json!([query(2), address(&["/cart"])]), [false, true], "1 dropped, 2 looser"),
        (json!([query(1), blue()]), [true, true], "1 dropped, 2 looser"),
        (json!([query(1), page()]), [true, true], "1 dropped, 2 stricter"),
        (json!([address(&["/orders/12"])]), [false, false], "1 dropped"),
        (json!([address(&["/orders/120"]), page()]), [false, false], "1 dropped, 2 stricter"),
        (json!([address(&["/a"]), address(&["/a"])]), [false, true], "1 looser, 2 dropped"),
        (
            json!([query(1), address(&["/orders/120?tab=all"])]),
            [false, false],
            "1 dropped, 2 looser, 2 stricter",
        ),
    ] {
        for (partial, is_written) in [false, true].into_iter().zip(written) {
            let (export, entry) = export(task(checks.clone()), partial);
            let told = export.tasks[0].left_out.is_none();
            assert_eq!([told, entry.is_object()], [is_written; 2], "{partial} {checks}");
            assert_eq!(differences(&export), named);
        }
    }
}

#[test]
fn alternatives_that_would_spoil_each_other_are_left_out() {
    let checks = json!([page(), address(&["/a%28b%29?x=1", "/c?y=2", "/d?x=3"])]);
    let (export, entry) = export(task(checks), false);
    assert_eq!(
        entry["eval"]["reference_url"],
        "http://shop.test/a%28b%29?x=1 |OR| http://shop.test/a(b)?x=1 |OR| http://shop.test/d?x=3"
    );
    assert_eq!(entry["eval"]["eval_types"], json!(["url_match", "program_html"]));
    assert!(export.tasks[0].differences[2].detail.ends_with("left out: http://shop.test/c?y=2"));
}

#[test]
fn only_webarenas_own_sites_get_placeholders() {
    let mut task =
        task(json!([check("url", json!({"address": {"urls": ["http://git.example:81/a"]}}))]));
    task["sites"] = json!(["shop", "gitlab"]);
    task["start_urls"] = json!(["http://shop.test/a |AND| b", "http://git.example:81/b"]);
    task["logins"] = json!([{"site": "shop", "account": "ada@a.test"}, {"site": "gitlab"}]);
    let (export, entry) = export(task, false);
    assert_eq!(entry["start_url"], "http://shop.test/a%20|AND|%20b |AND| __GITLAB__/b");
    assert_eq!(entry["eval"]["reference_url"], "__GITLAB__/a");
    assert_eq!(entry["tiltyard"]["addresses"], json!({"shop": "http://shop.test"}));
    assert_eq!(entry["storage_state"], "./.auth/gitlab.shop@ada-a-test_state.json");
    let [sites, logins] = &export.advice[..] else { panic!("{:?}", export.advice) };
    assert!(sites.contains("`shop` at http://shop.test,") && sites.contains("`--seed 7`"));
    assert!(logins.contains("a login for `shop@ada-a-test` to"), "{logins}");
}

#[test]
fn an_official_task_keeps_its_text_in_any_encoding() {
    let export = unchanged([("4", r#"{"z": 1.50, "a": "é😀", "n": 123456789012345678901}"#)]);
    let kept = r#"{"z": 1.50, "a": "\u00e9\ud83d\ude00", "n": 123456789012345678901}"#;
    assert_eq!(export.text, format!("[\n  {kept}\n]\n"));
}

#[test]
fn checks_taken_over_from_webarena_go_back_as_they_came() {
    let mut corrected = task(json!([
        check("answer", json!({"string_match": [{"must_include": ["http://git.example:81/a"]}]})),
        check("url", json!({"url_match": "http://git.example:81/b"})),
        {
            "label": "It",
            "source": {"from": "page", "page": "last", "prepare": [], "locator": "document"},
            "expect": {"exact_match": "c"},
        },
    ]));
    corrected["sites"] = json!(["gitlab"]);
    corrected["start_urls"] = json!(["http://git.example:81"]);
    let (written, entry) = export(corrected, false);
    assert_eq!((differences(&written).as_str(), &entry["start_url"]), ("", &json!("__GITLAB__")));
    let eval = json!({
        "eval_types": ["string_match", "url_match", "program_html"],
        "reference_answers": {"must_include": ["__GITLAB__/a"]},
        "reference_url": "__GITLAB__/b",
        "url_note": "GOLD in PRED",
        "program_html": [{"url": "last", "locator": "", "required_contents": {"exact_match": "c"}}],
        "string_note": "",
    });
    assert_eq!(entry["eval"], eval);

    let verified = task(json!([check("answer", json!({"verified": {}}))]));
    let (written, entry) = export(verified, true);
    assert_eq!((differences(&written).as_str(), entry), ("1 dropped", Value::Null));
}
