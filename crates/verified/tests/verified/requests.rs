//! Network checks under the official rules.

use serde_json::{Value, json};
use tiltyard_model::TraceEntry;
use tiltyard_verified::evaluate;

use crate::Verdict::{self, Error, Fail, Pass, Undecided};
use crate::{FORM, GITLAB, JSON, answered, body, get, network, officially, page, post, posting};

fn posted(post_data: Value, mime_type: &str, text: &str) -> Verdict {
    officially(&posting(post_data, json!({})), "", &[post("/save", mime_type, text)])
}

#[test]
fn a_navigate_task_sees_only_the_last_navigation() {
    let check = network("navigate", json!({ "url": "__GITLAB__/a" }), json!({}));
    let after = |entry| officially(&check, "", &[page("/a"), entry]);
    let by_user = |dest| {
        let fetch =
            [("Sec-Fetch-User", "?1"), ("sec-fetch-mode", "Navigate"), ("Sec-Fetch-Dest", dest)];
        get("/b", &[&fetch[..], &[("Accept", "*/*,text/html")]].concat())
    };
    assert_eq!(after(page("/b")), Fail);
    assert_eq!(after(page("/b.PNG")), Fail);
    assert_eq!(after(page("/b.png?v=1")), Pass);
    assert_eq!(after(get("/b", &[("Accept", "text/html"), ("accept", "*/*")])), Pass);
    assert_eq!([after(by_user("document")), after(by_user("iframe"))], [Fail, Pass]);
    assert_eq!(officially(&check, "", &[]), Fail);
}

#[test]
fn the_last_request_counts_unless_any_may() {
    let trace = [post("/save", FORM, "a=1"), post("/save?x=1", FORM, "a=2")];
    let verdict = |options| officially(&posting(json!({ "a": "1" }), options), "", &trace);
    assert_eq!([verdict(json!({})), verdict(json!({ "last_event_only": false }))], [Fail, Pass]);
    assert_eq!(verdict(json!({ "should_not_exist": true })), Fail);
}

#[test]
fn a_method_is_picked_in_any_case_and_compared_exactly() {
    let lower = TraceEntry { method: "post".into(), ..post("/save", FORM, "a=1") };
    let trace = [post("/save", FORM, "a=1"), lower];
    assert_eq!(officially(&posting(json!({ "a": "1" }), json!({})), "", &trace), Fail);
}

#[test]
fn a_referer_picks_candidates_and_is_compared_as_a_url() {
    let expected = json!({ "url": "__GITLAB__/a", "headers": { "referer": "__GITLAB__/b?x=1" } });
    let check = network("mutate", expected, json!({ "ignored_query_params_patterns": ["PAG"] }));
    let from = |path: &str| get("/a", &[("Referer", &format!("{GITLAB}{path}"))]);
    let after = |entry| officially(&check, "", &[from("/b?x=1&page=2"), entry]);
    assert_eq!(
        [after(from("/c")), after(from("/b?x=2")), after(get("/a", &[]))],
        [Pass, Fail, Fail]
    );
}

#[test]
fn a_url_pattern_minds_case_and_a_url_off_the_sites_is_an_error() {
    let verdict = |url: &str, path| {
        officially(&network("mutate", json!({ "url": url }), json!({})), "", &[page(path)])
    };
    assert_eq!(verdict(r"^__GITLAB__/a/\d+$", "/a/12/"), Pass);
    assert_eq!(verdict(r"^__GITLAB__/a/\d+$", "/A/12"), Fail);
    assert_eq!(verdict("__MAP__/a", "/a"), Error);
    assert_eq!(verdict("http://localhost:1/a", "/a"), Error);
}

#[test]
fn a_sites_url_may_be_written_in_any_way() {
    let mut check = network("navigate", json!({ "url": "__GITLAB__/a" }), json!({}));
    check.sites[0].1 = "http://Git.test:80/".into();
    let visit = TraceEntry { url: "http://git.test/a".into(), ..page("") };
    assert_eq!(officially(&check, "", &[visit]), Pass);
}

#[test]
fn a_query_may_be_in_the_path_in_base64_and_have_types() {
    let expected = json!({ "url": "__GITLAB__/r", "query_params": { "to": ["02/1/2023"] } });
    let schema = json!({ "type": "object", "properties": { "to": { "type": "array", "items": { "format": "date" } } } });
    let check = network(
        "mutate",
        expected,
        json!({ "decode_base64_query": true, "query_params_schema": schema }),
    );
    // The segments are `to=2%2F01%2F23` and `to=2%2F02%2F23`.
    let verdicts = ["/r/dG89MiUyRjAxJTJGMjM=/", "/r/dG89MiUyRjAyJTJGMjM", "/r"];
    assert_eq!(verdicts.map(|path| officially(&check, "", &[page(path)])), [Pass, Fail, Fail]);
}

#[test]
fn bodies_are_parsed_by_their_type() {
    let a_is_1 = || json!({ "a": "1", "b": null });
    let multipart = |fields: &[(&str, &str)]| {
        let part = |(name, value): &(&str, &str)| {
            format!("--B\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let text = fields.iter().map(part).collect::<String>() + "--B--\r\n";
        posted(a_is_1(), "multipart/form-data; boundary=B", &text)
    };
    assert_eq!(posted(a_is_1(), FORM, "a=1&a=2"), Pass);
    assert_eq!(posted(a_is_1(), FORM, "a=1&b="), Fail);
    assert_eq!(multipart(&[("a", "2"), ("a", "1"), ("b", "")]), Pass);
    assert_eq!(multipart(&[("a", "1"), ("a", "2")]), Fail);
    assert_eq!(posted(a_is_1(), "application/json; charset=utf-8", r#"{"a":1,"b":null}"#), Pass);
    assert_eq!(posted(a_is_1(), "text/plain", "a=1"), Fail);
    assert_eq!(posted(json!({ "b": null }), JSON, "{}"), Fail);
    assert_eq!(posted(json!({ "a": [1] }), JSON, r#"{"a":[1]}"#), Error);
}

#[test]
fn keys_select_by_pattern_or_path() {
    assert_eq!(posted(json!({ r"$.^a\d$": "x" }), FORM, "a1=x&b1=y"), Pass);
    assert_eq!(posted(json!({ r"^a\d$": "x" }), FORM, "a1=y&a2=x"), Pass);
    assert_eq!(posted(json!({ r"^a\d$": "x" }), FORM, "ba1=x"), Fail);
    assert_eq!(posted(json!({ "$.a[0].b": "x" }), FORM, r#"a=[{"b":"x"}]"#), Pass);
    let key = "$['m-n'][?(@.new == 1)].b";
    let schema = json!({ "type": "object", "properties": { key: { "type": "array" } } });
    let filter = posting(json!({ key: ["x"] }), json!({ "post_data_schema": schema }));
    let sent = |text| officially(&filter, "", &[post("/save", FORM, text)]);
    assert_eq!(sent(r#"m-n=[{"new":0,"b":"y"},{"new":"1","b":"x"}]"#), Pass);
    assert_eq!(sent(r#"m-n=[{"new":1,"b":"y"},{"new":1,"b":"x"}]"#), Fail);
}

#[test]
fn ignored_fields_are_not_compared() {
    let check = posting(
        json!({ "a": "1", "key": "2" }),
        json!({ "ignored_post_data_params_patterns": ["^ke"] }),
    );
    assert_eq!(officially(&check, "", &[post("/save", FORM, "a=1&key=3")]), Pass);
}

#[test]
fn a_reply_is_raw_json_and_its_cookies_are_texts() {
    let content = json!({ "n": 1, "$.items[0]": "Mug" });
    let expected = json!({ "url": "__GITLAB__/a", "response_content": content, "response_cookies": { "c": "a b" } });
    let check = network("mutate", expected, json!({}));
    let replied = |text: &str, cookie: &str| {
        let response_cookies = vec![("c".into(), cookie.into())];
        officially(
            &check,
            "",
            &[TraceEntry { response_body: body(JSON, text), response_cookies, ..page("/a") }],
        )
    };
    assert_eq!(replied(r#"{"n":true,"items":["Mug"]}"#, "A%20B"), Pass);
    assert_eq!(replied(r#"{"n":1.0,"items":["Mug"]}"#, "a+b"), Fail);
    assert_eq!(replied(r#"{"n":"1","items":["Mug"]}"#, "a b"), Fail);
    assert_eq!(replied(r#"{"n":1,"items":["mug"]}"#, "a b"), Fail);
}

#[test]
fn what_the_log_cut_or_masked_is_undecided_unless_the_rest_fails() {
    let check = posting(json!({ "a": "1" }), json!({}));
    let mut cut = post("/save", FORM, "a=1");
    cut.request_body.as_mut().unwrap().truncated = true;
    assert_eq!(officially(&check, "", &[cut.clone()]), Undecided);
    assert_eq!(officially(&check, "", &[answered(500, cut.clone())]), Fail);
    assert_eq!(officially(&posting(json!({}), json!({})), "", &[cut]), Pass);
    assert_eq!(posted(json!({ "a": "1" }), FORM, "a=REDACTED"), Undecided);
    assert_eq!(posted(json!({ "a": "1" }), FORM, "a=[REDACTED]"), Fail);

    let expected =
        json!({ "url": "__GITLAB__/a", "headers": { "Cookie": "^(?!.*engine=foot).*$" } });
    let check = network("mutate", expected, json!({}));
    let with = |cookies| officially(&check, "", &[get("/a", &[("cookie", cookies)])]);
    let cookies = ["id=REDACTED; engine=car", "id=REDACTED; engine=foot", "engine=REDACTED"];
    assert_eq!(cookies.map(with), [Pass, Fail, Undecided]);
}

#[test]
fn a_failure_names_the_request_and_the_key() {
    let check = posting(json!({ "title": "Bug" }), json!({}));
    let line = |trace: &[TraceEntry]| evaluate(&check, "", trace).faults.remove(0).1;
    assert_eq!(
        line(&[post("/save", FORM, "title=Bag")]),
        r#"In POST http://localhost:8023/save, post_data `title`: expected "Bug", got "Bag""#
    );
    assert_eq!(line(&[]), r#"Expected POST "__GITLAB__/save", got no such request"#);
}
