//! What edits do to the text. The cases are in `edits.txt`.

use serde_json::{Value, json};
use tiltyard_draft::Document;

use crate::apply;

/// Each case has a title, a text, its edits and the text afterwards, between rules.
#[test]
fn edits_write_what_a_person_would_and_leave_the_rest() {
    let cases = include_str!("edits.txt").replace("\r\n", "\n");
    for case in cases.split("==== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let [before, edits, after] = Vec::from_iter(rest.split("----\n"))[..] else {
            panic!("`{title}` needs three parts");
        };
        let edits = Value::from_iter(edits.lines().map(|edit| edit.parse::<Value>().expect(edit)));
        for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let saved = |text: &str| format!("{mark}{}", text.replace('\n', ending));
            if before.is_empty() && ending != "\n" {
                continue;
            }
            let mut document = Document::parse(&saved(before)).expect(title);
            apply(&mut document, edits.clone()).expect(title);
            assert!(document.text() == saved(after), "{title} gave:\n{}", document.text());
        }
    }
}

#[test]
fn a_lone_value_reads_as_a_list_of_one() {
    let text = "sites = 'shop'\nstart = '/'\nasks = 'shop/x'\ncheck.url = '/a'\nsolution.steps = { goto = '/' }";
    assert_eq!(
        *Document::parse(text).unwrap().json(),
        json!({
            "sites": ["shop"], "start": "/", "asks": ["shop/x"], "check": [{ "url": "/a" }],
            "solution": { "steps": [{ "goto": "/" }] },
        })
    );
}

#[test]
fn a_refused_edit_names_its_place_and_takes_the_others_back() {
    let text = "intent = \"Go.\"\n\n[[check]]\nurl = \"/\"\n";
    let deep = (0..100).fold(json!(1), |inner, _| json!([inner]));
    for (edit, words) in [
        (json!({ "op": "set", "path": ["check", 1, "url"], "value": "/" }), "`check[1]` is not in"),
        (json!({ "op": "remove", "path": ["draw", 0] }), "`draw[0]` is not in"),
        (json!({ "op": "set", "path": ["intent", "x"], "value": 1 }), "`intent` has no keys"),
        (json!({ "op": "insert", "path": ["check"], "index": 2, "value": {} }), "none can go at 2"),
        (json!({ "op": "move", "path": ["check", 0], "to": 1 }), "`check[1]` is not in"),
        (json!({ "op": "move", "path": ["intent"], "to": 0 }), "not an item of a list"),
        (json!({ "op": "set", "path": ["covers"], "value": [null] }), "`covers[0]` cannot be null"),
        (json!({ "op": "set", "path": ["instances"], "value": u64::MAX }), "too large a number"),
        (json!({ "op": "set", "path": [], "value": 1 }), "must be keys and values"),
        (json!({ "op": "push", "path": [], "value": 1 }), "is not a list"),
        (json!({ "op": "remove", "path": [] }), "cannot be removed"),
        (json!({ "op": "set", "path": ["intent"], "value": "x".repeat(1 << 20) }), "1 MB"),
        (json!({ "op": "set", "path": ["covers"], "value": deep }), "would not read back"),
    ] {
        let mut document = Document::parse(text).unwrap();
        let first = json!({ "op": "set", "path": ["kind"], "value": "find" });
        let error = apply(&mut document, json!([first, edit])).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!((document.text(), document.json().get("kind")), (text, None));
    }
}
