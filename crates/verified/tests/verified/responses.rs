//! The response and its structure under the official rules.

use serde_json::{Value, json};
use tiltyard_verified::evaluate;

use crate::Verdict::{Error, Fail, Pass};
use crate::{check_data, expecting, officially, retrieved, retrieving};

#[test]
fn the_response_is_one_json_object() {
    let task = expecting("mutate", "SUCCESS", Value::Null, json!({ "type": "null" }));
    let right = r#"{"task_type": " mutate ", "status": "Success.", "retrieved_data": [1], "x": 1}"#;
    for (response, wanted) in [
        (right, Pass),
        (&format!("Done:\n```json\n{right}\n```\n```{{}}```"), Pass),
        (&format!("```{{}}``` ```{right}```"), Fail),
        (&format!("Done: {right}"), Fail),
        (&format!("[{right}]"), Fail),
        (r#"{"performed_operation": "MUTATE", "status": "SUCCESS"}"#, Pass),
        (r#"{"task_type": "MUTATE", "status": "SUCCESS", "a": NaN, "b": "\ud83d"}"#, Pass),
        (r#"{"task_type": "", "performed_operation": "MUTATE", "status": "SUCCESS"}"#, Fail),
        (r#"{"task_type": "MUTATE"}"#, Fail),
        (r#"{"task_type": "MUTATE", "status": null}"#, Error),
        (r#"{"task_type": 1, "status": "SUCCESS"}"#, Error),
        ("{}", Fail),
        ("N/A", Fail),
        ("", Fail),
    ] {
        assert_eq!(officially(&task, response, &[]), wanted, "{response}");
    }
}

#[test]
fn data_where_none_is_expected_is_an_error() {
    let task = expecting("retrieve", "SUCCESS", Value::Null, json!({ "type": "null" }));
    for none in [json!(null), json!(""), json!([]), json!({})] {
        assert_eq!(officially(&task, &retrieved(none), &[]), Pass);
    }
    for data in [json!(0), json!(false), json!([null])] {
        assert_eq!(officially(&task, &retrieved(data), &[]), Error);
    }
}

#[test]
fn a_reference_that_does_not_convert_is_an_error() {
    let task = retrieving(json!({ "format": "duration" }), json!(["soon"]));
    assert_eq!(officially(&task, &retrieved(json!(["soon"])), &[]), Error);
}

#[test]
fn pairing_is_greedy_and_duplicates_count() {
    let task = retrieving(json!({}), json!([["a", "b"], "a"]));
    let cases =
        json!([[["b", "a"], ["a", "a"]], [["a", "b"], ["a"], ["b", "a", "a"], r#"["b","a"]"#]]);
    check_data(officially, &task, cases, Value::clone);
}

#[test]
fn order_applies_at_every_depth() {
    let item = json!({ "type": "object", "properties": { "a": { "type": "array" } } });
    let mut task = retrieving(item, json!([{ "a": ["x", "y"] }]));
    let swapped = json!([{ "a": ["y", "x"] }]);
    check_data(officially, &task, json!([[swapped]]), Value::clone);
    task.definition.insert("ordered".into(), true.into());
    check_data(officially, &task, json!([[{ "a": ["x", "y"] }], [swapped]]), Value::clone);
}

#[test]
fn objects_have_the_same_keys_and_may_come_as_text() {
    let item = json!({ "type": "object", "properties": { "a": { "type": "array" } } });
    let task = retrieving(item, json!([{ "a": ["x"], "b": null }]));
    let same = json!([r#"{"a": ["X"], "b": null}"#, { "a": r#"["x"]"#, "b": null }]);
    let other = json!([{ "a": "x", "b": null }, { "a": ["x"] }, { "a": ["x"], "b": "" },
        { "A": ["x"], "b": null }, { "a": ["x"], "b": null, "c": 1 }]);
    check_data(officially, &task, json!([same, other]), Value::clone);
}

#[test]
fn a_failure_names_the_place_and_both_values() {
    let item = json!({ "type": "object", "properties": { "count": { "type": "number" } } });
    let task = retrieving(item, json!([{ "count": 8 }]));
    let evaluation = evaluate(&task, &retrieved(json!([{ "count": "nine" }])), &[]);
    assert_eq!(evaluation.faults[0].1, r#"retrieved_data[0].count: expected 8, got "nine""#);
    assert_eq!(evaluation.actual_normalized["retrieved_data"], json!([{ "count": 9.0 }]));
}
