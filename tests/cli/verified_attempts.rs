//! Agents attempt WebArena-Verified tasks, and the gateway's log serves as the HAR.

pub mod bench;

use std::sync::{Arc, atomic::Ordering};

use serde_json::{Value, json};

use self::bench::{Bench, pages, task};
use crate::{
    stand_in::StandIn,
    support::{Attempt, Tiltyard, has_webview, text, wait_until},
};

const TYPED_PASSWORD: &str = "open \"sesame\" 77";

fn await_text(attempt: &mut Attempt, words: &str) {
    wait_until(words, || {
        attempt.tree().contains(words) || {
            attempt.step("noop(100)");
            false
        }
    });
}

fn checks_of_every_kind() -> Value {
    json!([
        {"expected": {
            "url": "__SHOPPING__/wishlist/add/", "http_method": "POST", "response_status": 302,
            "headers": {"referer": "__SHOPPING__/desk?from=mail"},
            "post_data": {"product": "Tea & milk", "token_color": "gold", "qty": null},
            "response_cookies": {"mage-messages": "^.*tea has been added.*$"},
        }},
        {"ignored_query_params_patterns": ["isAjax"], "expected": {
            "url": "__SHOPPING__/save", "http_method": "POST", "response_status": 201,
            "post_data": {"product[price]": "27.50"},
        }},
        {"expected": {
            "url": "__SHOPPING__/issue.json", "http_method": "PUT",
            "post_data": {"$.issue.assignee_ids[0]": "7"},
        }},
        {"expected": {
            "url": "^.*/totals$", "headers": {"Cookie": "^.*_engine=bicycle.*$"},
            "response_content": {"$.items[0].name": "Tea"},
        }},
        {"expected": {"url": "__SHOPPING__/never", "response_status": -1}},
        {"should_not_exist": true, "expected": {
            "url": "__SHOPPING__/customer/account/login/", "http_method": "POST",
        }},
    ])
}

fn checks_of_an_unsent_form() -> Value {
    json!([
        {"expected": {
            "url": "^http://.*/dummy_bin$", "http_method": "POST", "response_status": -1,
            "post_data": {"form_id": "contact-form", "name": "Emma Lopez", "comment": "A refund, please"},
        }},
        {"should_not_exist": true, "expected": {"url": "__SHOPPING__/contact/post", "http_method": "POST"}},
    ])
}

fn all_that_checks_read_is_traced(bench: &Bench) {
    let mut attempt = bench.begin(0);
    assert_eq!(bench.live_checks(&attempt)[1..], ["fail", "fail", "fail", "fail", "fail", "pass"]);
    attempt.on("textbox 'Code'", &format!("fill('@', '{TYPED_PASSWORD}')"));
    attempt.on("button 'Run'", "click [@]");
    await_text(&mut attempt, "Ran");
    attempt.on("textbox 'Product'", "type [@] [Tea & milk]");
    assert_eq!(bench.live_checks(&attempt)[1..], ["pass"; 6]);
    bench.end(&mut attempt, "MUTATE", "pass");

    let trace = bench.trace(&attempt);
    let paths = trace.iter().map(|entry| entry.url.strip_prefix(&bench.url).unwrap());
    // Those two begin at the same moment.
    let paths: Vec<_> = paths.filter(|path| !["/never", "/pause"].contains(path)).collect();
    let asked = ["/save?isAjax=true", "/issue.json", "/totals", "/wishlist/add/", "/first"];
    assert_eq!((paths[0], &paths[1..]), ("/desk?from=mail", &asked[..]));
    bench.assert_not_stored(&attempt, &["sesame", "c5rf-s3cret", "session=1", "Password.123"]);
}

fn the_last_page_counts_however_it_was_reached(bench: &Bench) {
    let tries: [(&[&str], _); 3] =
        [(&[], "pass"), (&["goto [/second]"], "fail"), (&["goto [/second]", "go_back"], "pass")];
    for (actions, verdict) in tries {
        let mut attempt = bench.begin(1);
        for action in actions {
            assert_eq!(attempt.step(action)["error"], Value::Null);
        }
        bench.end(&mut attempt, "NAVIGATE", verdict);
    }
}

fn an_unsent_form_is_supplied(bench: &Bench) {
    let fill_in = |comment: &str| {
        let mut attempt = bench.begin(2);
        attempt.on("textbox 'Search'", "fill('@', 'mugs')");
        attempt.on("textbox 'Comment'", &format!("fill('@', '{comment}')"));
        attempt.on("textbox 'PIN'", "fill('@', '912')");
        attempt
    };
    let mut attempt = fill_in("A refund,\\nplease");
    assert_eq!(bench.live_checks(&attempt)[1..], ["undecided", "pass"]);
    // The scorer reads a line's end as a space.
    bench.end(&mut attempt, "MUTATE", "pass");
    let form = bench.trace(&attempt).pop().unwrap();
    assert_eq!((form.url, form.status), (format!("{}/dummy_bin", bench.url), -1));
    let fields = "form_id=contact-form&id=5&name=Emma+Lopez&comment=A+refund%2C%0D%0Aplease";
    assert_eq!(form.request_body.unwrap().text, fields);
    assert_eq!(bench.contacts_sent.load(Ordering::SeqCst), 0);

    let mut attempt = fill_in("A refund, please");
    attempt.on("button 'Submit'", "click [@]");
    let score = bench.end(&mut attempt, "MUTATE", "fail");
    assert_eq!([1, 2].map(|at| text(&score["checks"][at]["verdict"])), ["fail", "fail"]);
}

fn the_log_serves_as_the_har(browser: &str) {
    let bench = Bench::start(
        browser,
        &[
            ("mutate", "/desk?from=mail", checks_of_every_kind()),
            ("navigate", "/first", json!([{"expected": {"url": "__SHOPPING__/first"}}])),
            ("mutate", "/contact", checks_of_an_unsent_form()),
        ],
    );
    all_that_checks_read_is_traced(&bench);
    the_last_page_counts_however_it_was_reached(&bench);
    an_unsent_form_is_supplied(&bench);
}

#[test]
fn the_log_serves_as_the_har_on_chromium() {
    the_log_serves_as_the_har("chromium");
}

#[test]
fn the_log_serves_as_the_har_on_the_webview() {
    if has_webview() {
        the_log_serves_as_the_har("webview");
    }
}

#[test]
fn what_the_log_cannot_tell_is_undecided() {
    let code = json!({"url": "__SHOPPING__/issue.json", "http_method": "PUT", "post_data": {"code": "^open.*$"}});
    let tasks = [
        ("mutate", "/desk", json!([{"expected": code}])),
        (
            "mutate",
            "/desk",
            json!([{"ignored_query_params_patterns": [".*"], "expected": {"url": "^.*/second$"}}]),
        ),
    ];
    let bench = Bench::start("chromium", &tasks);
    for (typed, verdict) in [(TYPED_PASSWORD, "undecided"), ("wrong sesame", "fail")] {
        let mut attempt = bench.begin(0);
        attempt.on("textbox 'Code'", &format!("fill('@', '{typed}')"));
        attempt.on("button 'Unlock'", "click [@]");
        let score = bench.end(&mut attempt, "MUTATE", verdict);
        let blames_password = score["cause"].to_string().contains("typed password");
        assert_eq!(blames_password, verdict == "undecided", "{score:#}");
        bench.assert_not_stored(&attempt, &["sesame"]);
    }

    // A server of the test's own, which is not one of the task's sites.
    let outside = StandIn::start();
    let mut attempt = bench.begin(1);
    attempt.step(&format!("goto [/away?to={}/second]", outside.url));
    await_text(&mut attempt, "Asked");
    let score = bench.end(&mut attempt, "MUTATE", "undecided");
    assert!(text(&score["cause"]).contains("refused"), "{score:#}");
}

#[test]
fn a_site_behind_https_leaves_its_checks_undecided() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start_with(pages(Arc::default())));
    // The handshake fails, but the gateway cannot know that.
    let wiki = StandIn::start();
    let secure = wiki.url.replace("http:", "https:");
    let tasks = ["__WIKIPEDIA__/first", "__SHOPPING__/first"].map(|url| {
        ("mutate", "/desk", json!([{"should_not_exist": true, "expected": {"url": url}}]))
    });
    let mut tasks: Vec<_> = tasks.iter().enumerate().map(task).collect();
    for task in &mut tasks {
        task["sites"] = json!(["shopping", "wikipedia"]);
    }
    let attach = format!("--site=wikipedia={secure}");
    let served =
        site.serve(&tiltyard, tasks.into(), &[&attach, "--browser=chromium", "--limits=none"]);
    for (id, verdict) in [(0, "undecided"), (1, "pass")] {
        let mut attempt = served.begin(json!({ "task": id }));
        attempt.step(&format!("goto [/away?to={secure}/first]"));
        await_text(&mut attempt, "Asked");
        let end = attempt.step(r#"stop [{"task_type": "MUTATE", "status": "SUCCESS"}]"#);
        assert_eq!([&end["verdict"], &end["ending"]], [verdict, "answered"]);
    }
}

#[test]
fn an_agent_is_told_the_format_and_may_respond_in_several_lines() {
    let bench = Bench::start("chromium", &[("retrieve", "/first", json!([]))]);
    let found =
        json!({"task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": ["c", "a [b]"]});
    let lines = format!("{found:#}");
    for action in [format!("stop [{lines}]"), format!("send_msg_to_user('{lines}')")] {
        let mut attempt = bench.begin(0);
        assert!(text(&attempt.reply["response_format"]).contains("PERMISSION_DENIED_ERROR"));
        let intent = text(&attempt.reply["intent"]);
        assert!(intent.contains("error status") && !intent.contains("N/A"), "{intent}");
        assert_eq!(attempt.step(&action)["verdict"], "pass", "{action}");
        let evidence = bench.evidence(&attempt);
        assert_eq!((evidence.trace(), evidence.answer.as_ref()), (None, Some(&lines)));
    }
}
