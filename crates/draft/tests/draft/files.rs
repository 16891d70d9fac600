//! Whole files: their bytes, and their names.

use serde_json::json;
use tiltyard_draft::{Document, check_name, encoded_like, suggested_name};

use crate::{apply, shipped_templates};

#[test]
fn every_shipped_template_is_the_same_after_edits_that_cancel_out() {
    for text in shipped_templates() {
        let mut document = Document::parse(&text).unwrap();
        assert_eq!(document.text(), text);
        let template = document.json().clone();
        let draws = template["draw"].as_array().map_or(0, Vec::len);
        let there = json!([{ "op": "push", "path": ["draw"], "value": { "sql": "SELECT 0" } }]);
        apply(&mut document, there).unwrap();
        assert_eq!(document.json()["draw"][draws]["sql"], "SELECT 0");
        apply(&mut document, json!([{ "op": "set", "path": [], "value": template }])).unwrap();
        assert_eq!(document.text(), text);
    }
}

#[test]
fn each_line_keeps_its_ending_and_the_last_may_have_none() {
    let mut document =
        Document::parse("sites = ['a']\r\nkind = 'b'\nintent = 'c'\r\nstart = '/'").unwrap();
    apply(&mut document, json!([{ "op": "set", "path": ["login"], "value": true }])).unwrap();
    assert_eq!(
        document.text(),
        "sites = ['a']\r\nkind = 'b'\nintent = 'c'\r\nstart = '/'\r\nlogin = true"
    );
}

#[test]
fn a_changed_text_is_encoded_like_its_file() {
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        assert_eq!(
            encoded_like(&form("a = 1\n"), "a = 1\n\nb = '🫖'\n"),
            form("a = 1\n\nb = '🫖'\n")
        );
    }
}

#[test]
fn a_name_is_suggested_from_the_intent() {
    for (intent, name) in [
        ("Add the {{product}} to my wish list.", "add-wish-list"),
        (
            "How much did I spend in {{ month | date('%B') }}, leaving out canceled orders?",
            "much-spend-leaving-out-canceled",
        ),
        ("Öffne ../../die Bestellung", "öffne-die-bestellung"),
        ("{{all}}?", "untitled"),
        ("Nul", "untitled"),
    ] {
        assert_eq!(suggested_name(intent), name);
    }
}

#[test]
fn a_typed_name_must_make_a_file_name_and_a_task_id() {
    assert_eq!(check_name(" my first_task.toml ").as_deref(), Ok("my-first_task"));
    for name in ["", "../x", "a/b", "a\\b", ".hidden", "a.0", "a*", "-a", "COM1", &"x".repeat(101)]
    {
        assert!(check_name(name).is_err(), "{name}");
    }
}
