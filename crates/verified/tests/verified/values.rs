//! Each type under the official rules.

use serde_json::{Value, json};

use crate::{check_values, officially};

#[track_caller]
fn check(kind: &str, expected: Value, cases: Value) {
    check_values(officially, kind, expected, cases);
}

#[test]
fn texts_are_folded() {
    let same = ["v tee 5", "V–Tee™ ⑤", "V\u{ad}Tee\t5", "\"V Te\u{200b}é 5\".", "V Tee 5 😀 ✓ ≈"];
    check("string", json!("V-Tee 5"), json!([same, ["V Tee 5 .", "VTee 5", "V Tee 5 ♥", ""]]));
    check("string", json!("0-25"), json!([["0–25"], ["0 25"]]));
    check("string", json!("EUR 5 \"a\""), json!([["€ 5 “a”"], []]));
    check("string", json!("__REDDIT__/f/a"), json!([["http://localhost:9999/f/a"], ["/f/a"]]));
}

#[test]
fn other_values_become_python_text() {
    check("string", json!("5"), json!([[5], [5.0]]));
    check("string", json!("true"), json!([[true], [1]]));
    check("string", json!(""), json!([[0, false, null, {}], ["0"]]));
}

#[test]
fn patterns_have_pythons_syntax_and_work_on_either_side() {
    check("string", json!(r"^(?=.*b)a\!\_(b|)c{,2}{$"), json!([["A!_b{", "a!_bcc{"], ["a!_{"]]));
    check("string", json!("^a|b$"), json!([["a", "b"], ["ab"]]));
    let matching = ["^.*$", "^[]v]+ [^&&]ee$", r"^v\ t(e)\1\Z$", r"^\x76\040t[\w-]+$"];
    let invalid = ["^a)|(.*$", r"^\p{L} tee$", "^(?i)v tee$", "^*v tee$", "^[z-a]$", r"^(v)\5$"];
    check("string", json!("v tee"), json!([matching, invalid]));
    check("string", json!("^(a$"), json!([["^(a$"], ["a"]]));
}

#[test]
fn alternatives_need_two_items_that_all_convert() {
    check("number", json!([6, 7]), json!([[7, [1, 6]], [[6], [6, "x"], 8]]));
    check("currency", json!([5, 9]), json!([[5, [5, 1]], [9, [1, 5]]]));
}

#[test]
fn numbers() {
    let six = json!(["+6", "06", "6.", "6e0", "0_6", "six reviews", "one five", "six point zero"]);
    check("number", json!(6), json!([six, ["6 reviews", "six.", "_6", "-6", null, ""]]));
    let spelled = ["1,121", "1 121", "one thousand one hundred and twenty-one"];
    check("integer", json!(1121), json!([spelled, ["thousand one hundred twenty one"]]));
    check("number", json!(1), json!([[true], ["true"]]));
}

#[test]
fn booleans() {
    check("boolean", json!(true), json!([["Y", "t", "ON", 2, "1"], ["yes.", "1.0", 0, null]]));
    check("boolean", json!(false), json!([["n", "F", "off", 0], [""]]));
}

#[test]
fn prices() {
    let same = ["1.234,50", "1 234,50 €", "1'234.50", "$-1234.5", "10% off 1234.50", "1234.6"];
    check(
        "currency",
        json!(1234.5),
        json!([same, ["-$1234.5", "1234.61", "total: 1234.50, paid"]]),
    );
    check("currency", json!(1.234), json!([["$1,234"], ["$1,234.00"]]));
    check("currency", json!(0), json!([["Free shipping", "$.1"], ["none", false]]));
}

#[test]
fn dates() {
    let same = "2022/03/02|20220302|3.2.2022|3/2/22|March 2nd,2022|02-Mar-2022|2 of March 2022|\
                Wed Mar 2 2022 10:00:00|2022-03-02T23:00:00-08:00|Mar 2, 2022, 5pm|030222";
    let other =
        "2/3/2022|\"3/2/2022\"|(3/2/22)|the 2nd of March 2022|2022-03-02 10:00 EST|3/2/2022 25:00";
    let [same, other] = [same, other].map(|list| list.split('|').collect::<Value>());
    check("date", json!("March 2, 2022"), json!([same, other]));
    check(
        "date",
        json!("2023-02-13"),
        json!([["13/2/2023", "13-02-23"], ["2023-13-02", 20230213]]),
    );
}

#[test]
fn a_date_never_depends_on_today() {
    check("date", json!("2022-03-01"), json!([[], ["March 1", "March 2022", "2022", "10:00"]]));
    check("date", json!("March 1"), json!([["3/1"], ["3/1/2022"]]));
    check("date", json!("2075-01-01"), json!([["1/1/75"], []]));
    check("date", json!("1976-01-01"), json!([["1/1/76"], []]));
}

#[test]
fn months() {
    check(
        "month",
        json!("May"),
        json!([[5, 5.0, "05", "may.", "May 2022", "2022-05"], [5.5, "13"]]),
    );
    check("month", json!(1), json!([["jan.", "monday"], ["0", "Sept", "", "x"]]));
}

#[test]
fn durations() {
    let same = ["1:30:00", "1:30 hours", "1 hr/30 mins", "+1.5h", "0:01:30:00", "90:00", "100min"];
    let other = ["1:30", "90 min.", "1h30", "30min 1h", "PT90M", "5400", "101min", "-90m"];
    check("duration", json!("1h 30min"), json!([same, other]));
    check("duration", json!("90s"), json!([["1:30", ":00", "270000 ms"], ["271 s"]]));
    check("duration", json!("1y"), json!([["12 mths", "52 wks, 1 dy"], ["1m"]]));
}

#[test]
fn distances() {
    let same =
        ["1,200 m", "1.2k", "0.75 miles", "3937 ft", "1312 yd", "1km + 200m", "~1.2km", "1176m"];
    let other = ["1200", "1.2 kms", "1 km 200 m", "about 1.2 km", "1175m", "01200 m", "\"1.2km\""];
    check("distance", json!("1.2km"), json!([same, other]));
    check("distance", json!("100 m"), json!([["110 metres", "9000cm"], ["111m"]]));
}

#[test]
fn coordinates() {
    let same = json!([{ "LA": "40.1", "lng": -79.2 }, [40.1, "-79.2"], "at: 40.1;-79.2", [[40.1, -79.2], [1, 2]]]);
    let other = json!([{ "l": 40.1, "lo": -79.2 }, "(40.1, -79.2)", "40.1 N, 79.2 W", [[1, 2], [40.1, -79.2]], [130.1, -79.2]]);
    check("coordinates", json!({ "latitude": 40.1, "longitude": -79.2 }), json!([same, other]));
}

#[test]
fn place_names() {
    let same = ["Pittsburgh: Hyatt-Regency", "Hilton Regency Pittsburgh"];
    check(
        "location-name",
        json!("Hyatt Regency Pittsburgh"),
        json!([same, ["Hyatt Regency", "", null, "^.*$"]]),
    );
    check("location-name", json!(""), json!([[""], ["a", null]]));
}

#[test]
fn comma_lists_json_and_markdown() {
    check("string_list", json!("5,1842"), json!([["1842, 5,"], ["5,5,1842", ",", 5]]));
    let other = json!([r#"{"a":[1,"x y"],"b":2}"#, { "a": ["x y", 1], "b": 2 }]);
    check(
        "json",
        json!(r#"{"a":["X-y",1],"b":2}"#),
        json!([[r#"{ "b":2, "A": ["x y", 1] }"#], other]),
    );
    let same = ["#   T\r\n\r\n\r\n* [ a\n b ]( u )\n\t+ c  "];
    let other = ["# t\n\n- [a b](u)\n  - c", "# T\n- [a b](u)\n  - c", ""];
    check("markdown", json!("# T\n\n- [a b](u)\n  - c"), json!([same, other]));
    check("markdown", json!("__REDDIT__"), json!([[], ["http://localhost:9999"]]));
}

#[test]
fn urls() {
    let same = ["ssh://git@localhost:2222/a/b.git", "git@h:/A/B.git/", "ssh://h/a/b.git", "^.*$"];
    check("url", json!("git@__SSH_HOST__:a/b.git"), json!([same, ["ssh://me@h/a/b.git"]]));
    let at = |ends: &[&str]| {
        ends.iter().map(|end| format!("http://LOCALHOST:8023{end}")).collect::<Value>()
    };
    let same =
        at(&["/A//./c/../b/?x=1%202&y=", "/a%2Fb?x=1%2B2&", "/a/b?x=1%25202", "/a/b?x=3&x=1+2"]);
    let other =
        at(&["/a/b?x=1+2#f", "/a/b?X=1+2", "/a/b?x=1+2&x=0", "/a/b?x=1+2&y=1", "/a/b#!x=1+2"]);
    check("url", json!("__GITLAB__/a/b?x=1+2"), json!([same, other]));
}
