//! Network checks under `fair` rules. The verdicts are model-labelled.

use serde_json::{Value, json};
use tiltyard_model::TraceEntry;
use tiltyard_verified::{Attempt, evaluate_fairly};

use crate::Verdict::{self, Fail, Pass, Undecided};
use crate::{FORM, GITLAB, JSON, answered, fairly, get, network, page, post, posting, verdict};

fn posted(post_data: Value, mime_type: &str, text: &str) -> Verdict {
    fairly(&posting(post_data, json!({})), "", &[post("/save", mime_type, text)])
}

#[test]
fn fields_are_read_as_the_site_reads_them() {
    let ids = || json!({ "ids": [1] });
    assert_eq!(posted(ids(), JSON, r#"{"ids":[1]}"#), Pass);
    assert_eq!(posted(ids(), FORM, "ids[0]=1"), Pass);
    assert_eq!(posted(ids(), FORM, "ids[]=1&ids[]=2"), Fail);
    assert_eq!(posted(json!({ "$.note.body": "Hi" }), FORM, "note[body]=Hi"), Pass);
    assert_eq!(posted(json!({ "a": 0, "b": "60", "c": null }), FORM, "a=0&b=60.00&c="), Pass);
    assert_eq!(posted(json!({ "a": "1", "_method": "^(?!delete).*$" }), FORM, "a=1"), Pass);
    let flag = |text| posted(json!({ "on": "1" }), FORM, text);
    assert_eq!(
        ["on=0&on=1", "on=1&on=0", "on=0", "on=^.*$"].map(flag),
        [Pass, Undecided, Fail, Fail]
    );
    assert_eq!(flag("on=[REDACTED]"), Undecided);
    assert_eq!(posted(json!({ "a": "x" }), JSON, r#"{"a":["x","y"]}"#), Undecided);
    assert_eq!(posted(json!({ "title": "Main Street" }), FORM, "title=Main+St"), Fail);
}

#[test]
fn markdown_collapses_site_urls() {
    let schema = json!({ "type": "object", "properties": { "a": { "format": "markdown" } } });
    let check = posting(
        json!({ "a": "# T\n\n- [A](__REDDIT__/1)" }),
        json!({ "post_data_schema": schema }),
    );
    let sent =
        |text: &str| fairly(&check, "", &[post("/save", JSON, &json!({ "a": text }).to_string())]);
    assert_eq!(sent("# T\n* [A](http://localhost:9999/1)"), Pass);
    assert_eq!(sent("## T\n* [A](http://localhost:9999/1)"), Undecided);
    assert_eq!(sent("# T\n* [A](http://localhost:9999/2)"), Fail);
}

#[test]
fn a_later_request_counts_only_if_it_replaces_the_right_one() {
    let after = |path: &str, status: i32, later_status: i32, text: &str| {
        let url = format!("__GITLAB__{path}");
        let post_data = json!({ "user_id": 5, "role": 30 });
        let expected = json!({ "url": url, "http_method": "POST", "post_data": post_data, "response_status": status });
        let right = answered(status, post(path, FORM, "user_id=5&role=30"));
        let trace = [right, answered(later_status, post(path, FORM, text))];
        fairly(&network("mutate", expected, json!({})), "", &trace)
    };
    assert_eq!(after("/p/7/members", 201, 201, "user_id=6&role=30"), Pass);
    assert_eq!(after("/p/7/members", 201, 201, "user_id=5&role=10"), Undecided);
    assert_eq!(after("/save/7", 302, 302, "user_id=6&role=30"), Fail);
    assert_eq!(after("/save/7", 302, 422, "user_id=6&role=30"), Pass);
    assert_eq!(after("/submit", 302, 302, "user_id=6&role=30"), Undecided);
}

#[test]
fn the_same_fields_at_a_neighbouring_endpoint_are_undecided() {
    let expected = json!({ "url": "__GITLAB__/p/7/members", "http_method": "POST", "post_data": { "user_id": 5 } });
    let check = network("mutate", expected, json!({}));
    let sent = |path| fairly(&check, "", &[post(path, FORM, "user_id=5,6")]);
    assert_eq!([sent("/p/7/invitations"), sent("/p/8/invitations")], [Undecided, Fail]);
}

#[test]
fn every_value_of_a_parameter_counts() {
    let check = network("navigate", json!({ "url": "__GITLAB__/i?l=a&l=b" }), json!({}));
    let paths = ["/i?l=b&l=a&page=1#top", "/i?l=a", "/i?l=a&l=b&l=c", "/i?l=a&l=b&page=2"];
    assert_eq!(paths.map(|path| fairly(&check, "", &[page(path)])), [Pass, Fail, Fail, Fail]);
}

#[test]
fn the_last_page_is_the_one_that_was_shown() {
    let check = network("navigate", json!({ "url": "__GITLAB__/a" }), json!({}));
    let ending = |trace: &[TraceEntry], path: Option<&str>| {
        let address = path.map(|path| format!("{GITLAB}{path}"));
        verdict(&evaluate_fairly(
            &check,
            &Attempt { response: "", trace, address: address.as_deref() },
        ))
    };
    let unseen = |header| get("/b", &[("Accept", "text/html"), header]);
    let hidden =
        [page("/a"), unseen(("Sec-Fetch-Dest", "iframe")), unseen(("Sec-Purpose", "prefetch"))];
    assert_eq!(ending(&hidden, None), Pass);
    assert_eq!(ending(&[answered(304, page("/a"))], Some("/a")), Pass);
    assert_eq!(ending(&[page("/a")], Some("/b")), Undecided);
    assert_eq!(ending(&[page("/b")], Some("/a")), Fail);
    let by_script = [page("/b"), get("/a?xhr=1", &[])];
    assert_eq!(
        [Some("/a"), Some("/b"), None].map(|path| ending(&by_script, path)),
        [Pass, Fail, Undecided]
    );
}

#[test]
fn a_background_request_counts_while_its_page_is_the_last() {
    let query = json!({ "grid": ["orders"], "status": ["held"] });
    let expected = json!({ "url": "__GITLAB__/render", "query_params": query, "headers": { "referer": "__GITLAB__/orders" } });
    let check = network("navigate", expected, json!({}));
    let referer = format!("{GITLAB}/orders");
    let render = |query: &str| get(&format!("/render?{query}"), &[("Referer", &referer)]);
    let after =
        |entry| fairly(&check, "", &[page("/orders"), render("grid=orders&status=held"), entry]);
    assert_eq!(after(render("grid=notices")), Pass);
    assert_eq!(after(render("grid=orders")), Fail);
    assert_eq!(after(page("/elsewhere")), Fail);

    let check = network("navigate", json!({ "url": "^.*/route/a;b$" }), json!({}));
    let routes = |last| fairly(&check, "", &[page("/"), get("/route/a;b", &[]), get(last, &[])]);
    assert_eq!([routes("/tiles/1"), routes("/route/a;c")], [Pass, Undecided]);
}
