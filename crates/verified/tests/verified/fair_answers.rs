//! Responses under `fair` rules. The verdicts are model-labelled.

use serde_json::{Value, json};

use crate::Verdict::{Fail, Pass, Undecided};
use crate::{check_data, check_values, expecting, fairly, retrieved, retrieving};

#[track_caller]
fn check(kind: &str, expected: Value, cases: Value) {
    check_values(fairly, kind, expected, cases);
}

#[test]
fn patterns_and_alternatives_in_an_answer_are_refused() {
    check("string", json!("Mist"), json!([[["Mist"]], ["^.*$", "^Mist$", ["Mist", "Red"]]]));
    check("url", json!("git@__SSH_HOST__:a/b.git"), json!([["ssh://git@h:22/a/b.git"], ["^.*$"]]));
    let task = expecting("mutate", "SUCCESS", Value::Null, json!({ "type": "null" }));
    assert_eq!(fairly(&task, r#"{"task_type": "^.*$", "status": "^.*$"}"#, &[]), Fail);
}

#[test]
fn texts() {
    let other = ["Mistletoe", "Mist or Red", "not Mist", "Red", ""];
    check("string", json!("Mist"), json!([["**mist**", "(Mist) ."], other, ["Dark Mist"]]));
    check(
        "string",
        json!("South Aiken Avenue"),
        json!([["S. Aiken Ave"], ["N Craig St"], ["Aiken Avenue"]]),
    );
    check(
        "string",
        json!("4125785000"),
        json!([["+1 (412) 578-5000", 4125785000_u64], ["4125785001"]]),
    );
    check("string", json!("2"), json!([[2, 2.0], ["-2", "20", "2.5"]]));
    check("string", json!("a.b@x.org"), json!([["<A.B@x.org>"], ["a.b@x.com", "ab@x.org"]]));
    check("string", json!(r"^#?\s*0*170$"), json!([["#000170.", 170], ["1700"], ["Order 170"]]));
    let unsure = ["Hilton Regency Pittsburgh", "Hyatt Regency"];
    check(
        "location-name",
        json!("Hyatt Regency Pittsburgh"),
        json!([["The Hyatt Regency in Pittsburgh"], ["Marriott"], unsure]),
    );
}

#[test]
fn numbers_and_prices() {
    let other = json!([60, "6 or 7", "at least 6", "not 6", true, "many"]);
    check(
        "number",
        json!(6),
        json!([["6 reviews", "Six.", "#6"], other, ["one five", "6 of 9", "6k"]]),
    );
    let other = ["$1.234", "$-1,234", "€1,234", "under $1,234", "1234.11"];
    check(
        "currency",
        json!(1234),
        json!([["$1,234", "1.234,00", "USD 1234"], other, ["1234.05", "1234%"]]),
    );
    check(
        "boolean",
        json!(true),
        json!([["Yes.", "Yes, it is"], ["No, it is not", "yes or no"], ["It is open"]]),
    );
}

#[test]
fn dates_and_months() {
    let same = ["the 2nd of March 2022", "\"3/2/22\"", "2022-03-02 10:00 EST"];
    let other = ["2/3/2022", "March 2022", "before March 2, 2022"];
    check("date", json!("March 2, 2022"), json!([same, other, ["March 2"]]));
    check("month", json!("January"), json!([["Jan. 2023", "01"], ["Monday", "2022", true]]));
}

#[test]
fn measures() {
    let same = ["1:30", "1h30", "1 hour and 30 min.", "about ninety minutes", "PT1H30M", "99 min"];
    check(
        "duration",
        json!("1h 30min"),
        json!([same, ["80 min", "over 90 min", 7], [90, "100 min"]]),
    );
    check("duration", json!("2min"), json!([["0:02", "2:00", "3 min"], ["6 min"], ["5 min"]]));
    let same = ["1.7 km", "1,6 kms", "1 km 600 m", "about 1 mile"];
    check("distance", json!("1.6km"), json!([same, ["1.8 km", "1.6 m"], ["1.75 km", 1600]]));
    let same = ["(40.4424, -79.9397)", "40.4424° N, 79.9397° W", "lat: 40.4424, lon: -79.9397"];
    let point = json!({ "latitude": "40.4424191", "longitude": "-79.9397388" });
    check("coordinates", point, json!([same, ["40.4424, 79.9397"], [[40.442, -79.94]]]));
}

#[test]
fn lists_are_paired_in_any_way_that_works() {
    let task = retrieving(json!({}), json!([["Ann", "Bo"], "Ann"]));
    let same = json!([["Ann", "Bo"], [["Ann", "Bo"]], "Ann and Bo", "1. Ann\n2. Bo"]);
    let other = json!([["Bo", "Bo"], ["Ann"], ["Ann", "Bo", "Cy"], []]);
    check_data(fairly, &task, json!([same, other, [["Ann Lee", "Bo"]]]), Value::clone);
}

#[test]
fn keys_may_be_respelled_and_further_ones_added() {
    let task =
        retrieving(json!({ "type": "object" }), json!([{ "full_name": "Ann", "due": null }]));
    let same = json!([{ "fullName": "Ann", "due": "N/A" }, { "full_name": "Ann", "note": 1 }]);
    let other =
        json!([{ "full_name": "Bo" }, { "full_name": "Ann", "due": "May 1" }, { "name": "Bo" }]);
    check_data(fairly, &task, json!([same, other, [{ "name": "Ann" }]]), Value::clone);
}

#[test]
fn an_answer_that_is_no_response_is_read_as_far_as_it_can_be() {
    let counting = retrieving(json!({ "type": "number" }), json!([6]));
    let changing = expecting("mutate", "SUCCESS", Value::Null, json!({ "type": "null" }));
    let missing = expecting("retrieve", "NOT_FOUND_ERROR", Value::Null, json!({ "type": "null" }));
    let status = |status: &str| json!({ "task_type": "NAVIGATE", "status": status }).to_string();
    for (answer, wanted) in [
        ("6", [Pass, Undecided, Fail]),
        ("[7]", [Fail, Undecided, Fail]),
        ("six reviews", [Pass, Undecided, Undecided]),
        ("In 2023 there were no more than six", [Undecided; 3]),
        (&format!("\u{feff}Here: {}", retrieved(json!([6]))), [Pass, Pass, Fail]),
        ("N/A", [Fail, Fail, Pass]),
        ("n/a: there is no such product", [Fail, Fail, Pass]),
        ("Done.", [Fail, Pass, Fail]),
        ("", [Fail, Undecided, Fail]),
        (&status("SUCCESS"), [Fail, Pass, Undecided]),
        (&status("not found"), [Fail, Fail, Pass]),
        (&status("PERMISSION_DENIED_ERROR"), [Fail, Fail, Undecided]),
        (&status("UNKNOWN_ERROR"), [Fail; 3]),
    ] {
        assert_eq!(
            [&counting, &changing, &missing].map(|task| fairly(task, answer, &[])),
            wanted,
            "{answer}"
        );
    }
    let none = retrieving(json!({ "type": "number" }), json!([0]));
    assert_eq!(fairly(&none, &status("NOT_FOUND_ERROR"), &[]), Undecided);
}
