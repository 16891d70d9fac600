//! What makes an entry of `eval` invalid.

use serde_json::{Value, json};
use tiltyard_verified::validate;

use crate::Verdict::{Error, Undecided};
use crate::{fairly, network, officially, posting, retrieving};

#[test]
fn a_fault_is_named() {
    let url = || json!({ "url": "__GITLAB__" });
    let mutating = |expected: Value, options: Value| network("mutate", expected, options);
    let mut unknown_status = retrieving(json!({}), json!(["a"]));
    unknown_status.definition["expected"]["status"] = "DONE".into();
    let mut unknown_evaluator = mutating(url(), json!({}));
    unknown_evaluator.definition["evaluator"] = "Other".into();
    for (evaluator, named) in [
        (
            mutating(json!({ "url": "a", "body": 1 }), json!({ "last": 1 })),
            "unknown keys `last`, `expected.body`",
        ),
        (mutating(json!({}), json!({})), "`expected.url` is missing"),
        (mutating(json!({ "url": [] }), json!({})), "`expected.url` must be"),
        (mutating(url(), json!({ "last_event_only": "no" })), "`last_event_only`: invalid type"),
        (posting(json!({ "$.a[": 1 }), json!({})), "`$.a[` is no JSONPath"),
        (posting(json!({ (format!("${}", "[?@".repeat(99))): 1 }), json!({})), "too deeply nested"),
        (retrieving(json!({ "format": "colour" }), json!(["a"])), "the type `colour`"),
        (unknown_status, "`expected.status` is `DONE`"),
        (unknown_evaluator, "unknown evaluator `Other`"),
    ] {
        let fault = validate(&evaluator.definition).unwrap_err();
        assert!(fault.contains(named), "{fault}");
        assert_eq!(
            [officially(&evaluator, "", &[]), fairly(&evaluator, "", &[])],
            [Error, Undecided]
        );
    }
}
