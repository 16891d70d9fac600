//! Responses that are huge, deep or costly get a verdict, or are undecided past a limit.

use serde_json::{Value, json};

use crate::Verdict::{Fail, Pass, Undecided};
use crate::{fairly, officially, retrieved, retrieving};

#[test]
fn costly_patterns_are_stopped() {
    let task = retrieving(json!({}), json!(["a".repeat(60)]));
    let verdicts =
        |data: Value| [officially, fairly].map(|rules| rules(&task, &retrieved(data.clone()), &[]));
    let many: Value = (0..200).map(|count| format!("^b{count}$")).collect();
    for costly in [
        json!(r"^(a|a|aa)+(?=a)\1b$"),
        json!("^((a{1000}){1000}){99999999999}$"),
        json!(format!("^{}$", "a?".repeat(6000))),
        many,
    ] {
        let [official, fair] = verdicts(json!([costly]));
        assert!(official != Pass && fair != Pass, "{costly}");
    }
    assert_eq!(verdicts(json!(["^(a*)*b$"])), [Fail, Fail]);
    assert_eq!(
        verdicts(json!([format!("^{}b{}$", "(".repeat(4000), ")".repeat(4000))])),
        [Fail, Fail]
    );
}

#[test]
fn deep_and_huge_responses() {
    let task = retrieving(json!({ "format": "location-name" }), json!(["Mist"]));
    let deep = retrieved(json!("_")).replace("\"_\"", &("[".repeat(50_000) + &"]".repeat(50_000)));
    assert_eq!(officially(&task, &deep, &[]), Fail);
    assert_ne!(fairly(&task, &deep, &[]), Pass);
    for (data, wanted) in [
        (json!(["m".repeat(100_000)]), Fail),
        (json!(vec!["Mist"; 50_000]), Fail),
        (json!([vec!["Mist"; 1001]]), Undecided),
        (json!(["m".repeat(1 << 21)]), Undecided),
        (json!(["Mist", " ".repeat(1 << 22)]), Undecided),
    ] {
        let response = retrieved(data);
        assert_eq!(officially(&task, &response, &[]), wanted);
        assert_ne!(fairly(&task, &response, &[]), Pass);
    }
}

#[test]
fn numbers_beyond_any_range() {
    let huge = "9".repeat(400);
    for (kind, expected) in [
        ("currency", "5"),
        ("distance", "5 m"),
        ("duration", "5h"),
        ("date", "1/2/23"),
        ("month", "May"),
    ] {
        let task = retrieving(json!({ "format": kind }), json!([expected]));
        for text in [
            huge.clone(),
            format!("{huge} m"),
            format!("-{}", &huge[..29]),
            "1e308 mi".into(),
            "nan".into(),
        ] {
            let response = retrieved(json!([text]));
            assert_eq!(officially(&task, &response, &[]), Fail, "{kind} {text}");
            assert_ne!(fairly(&task, &response, &[]), Pass, "{kind} {text}");
        }
    }
}
