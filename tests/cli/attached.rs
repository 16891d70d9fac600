//! WebArena tasks on a site that is already running.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{NOTE, StandIn, page_task, question},
    support::{Tiltyard, has_webview, send, text, wait_until},
};

fn logged_in_attempt_is_scored_on_its_pages(browser: &str) {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let unsent = ("last", "document.querySelector('#message').value", "not sent yet");
    let served = site.serve(
        &tiltyard,
        page_task(&[unsent, NOTE]),
        &["--browser", browser, "--limits", "none"],
    );
    assert_eq!(served.begin(json!({"task": 0})).step("stop []")["verdict"], "fail");

    let mut attempt = served.begin(json!({"task": "0"}));
    attempt.on("link 'Note'", "click [@]");
    attempt.on("textbox 'New note'", "type [@] [Milk]");
    wait_until("the live check has read the note", || {
        attempt.step(&format!("goto [{}]", site.url));
        let sql = "SELECT checks FROM steps ORDER BY attempt_id DESC, step DESC";
        tiltyard.column(sql)[0] == r#"["undecided","pass"]"#
    });
    attempt.on("textbox 'Message'", "fill('@', 'Not sent yet')");
    attempt.on("button 'Ask'", "click [@]");
    assert_eq!(attempt.step("stop []")["verdict"], "pass");

    assert_eq!(site.logins(), 4, "the actor and the live checks each have a login of their own");
    let log = tiltyard.requests(&attempt.id);
    let asked_for = |path: &str| log.iter().filter(|exchange| exchange.url.ends_with(path)).count();
    assert_eq!(
        (asked_for("/login/"), asked_for("/note")),
        (0, 2),
        "the harness's own traffic is logged"
    );
}

#[test]
fn page_checks_on_chromium() {
    logged_in_attempt_is_scored_on_its_pages("chromium");
}

#[test]
fn page_checks_on_the_webview() {
    if has_webview() {
        logged_in_attempt_is_scored_on_its_pages("webview");
    }
}

#[test]
fn helpers_and_prep_actions_are_carried_out_in_order() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = page_task(&[
        (
            "func:shopping_get_latest_order_url()",
            "document.querySelector('#sku').outerText",
            "b07-mug",
        ),
        ("last", "document.title", "prepared"),
        ("last", "document.querySelector('#absent').outerText", ""),
        ("last", "func:shopping_get_sku_latest_review_author('B07-MUG')", "latest"),
        ("last", "func:shopping_get_sku_latest_review_rating('B07-MUG')", "80"),
    ]);
    task["eval"]["program_html"][1]["prep_actions"] = json!([
        "document.querySelector('#sku').title = document.title = 'prepared'",
        "null.x",
        "document.title = 'too far'"
    ]);
    let served = site.serve(&tiltyard, task, &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    let verdict = attempt.step("stop []")["verdict"].clone();
    assert_eq!(verdict, "pass", "{:#}", served.detail(&attempt.id)["score"]);
}

#[test]
fn a_form_that_a_slow_site_has_not_answered_yet_counts() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = page_task(&[("last", NOTE.1, "slowly"), (NOTE.0, NOTE.1, "slowly")]);
    task["eval"]["eval_types"] = json!(["url_match", "program_html"]);
    task["eval"]["reference_url"] = json!("__SHOPPING__/note?saved=1");
    let served = site.serve(&tiltyard, task, &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    attempt.on("link 'Note'", "click [@]");
    attempt.on("textbox 'New note'", "type [@] [slowly]");
    assert_eq!(attempt.step("stop []")["verdict"], "pass");
}

#[test]
fn content_that_comes_soon_after_a_page_has_settled_is_read() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    for (text, verdict) in [("here", "pass"), ("", "fail")] {
        let check = ("__SHOPPING__/late", "document.querySelector('p').outerText", text);
        let served = site.serve(&tiltyard, page_task(&[check]), &[]);
        assert_eq!(served.begin(json!({"task": 0})).step("stop []")["verdict"], verdict, "{text}");
    }
}

#[test]
fn a_check_on_a_page_that_is_down_is_undecided() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[("__SHOPPING__/down", NOTE.1, "milk")]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    assert_eq!(attempt.step("stop []")["verdict"], "undecided");
    assert_eq!(attempt.reply["ending"], "fault");
    let cause = text(&served.detail(&attempt.id)["score"]["cause"]);
    assert!(cause.contains("answered 502"), "{cause}");
}

#[test]
fn a_login_that_fails_says_so_before_the_clock_starts() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    site.change_password();
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    let (status, reply) = served.agent(Method::POST, "/v1/attempts", json!({"task": 0}));
    assert_eq!(status, 503);
    assert!(
        text(&reply["error"]["message"]).starts_with("could not log in to `shopping`"),
        "{reply}"
    );
    assert_eq!(served.operator(Method::GET, "/attempts", Value::Null), json!([]));
}

#[test]
fn a_run_leaves_out_tasks_whose_site_is_missing_and_says_so() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut elsewhere = question();
    elsewhere["task_id"] = json!(1);
    (elsewhere["sites"], elsewhere["start_url"]) = (json!(["gitlab"]), json!("__GITLAB__"));
    let file = tiltyard.file("tasks.json", json!([question(), elsewhere]).to_string());
    let run = ["run", "--agent", "noop", "--tasks", &file];
    tiltyard.run(&run).refused(2, &["--site shopping=URL"]);

    let ran = crate::support::Ran::of(
        tiltyard.command(&run).env("SHOPPING", &site.url).env("GITLAB", "todo"),
    );
    assert_eq!(ran.lines.iter().map(|line| &line["task"]).collect::<Vec<_>>(), ["0"]);
    assert!(
        ran.stderr.contains("1 of 2 tasks are left out") && ran.stderr.contains("gitlab"),
        "{ran:?}"
    );
}

#[test]
fn a_person_is_told_that_it_is_another_attempts_turn() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    let _holding = served.begin(json!({"task": 0}));
    let request = json!({"task": "0", "mode": "practice"});
    let (status, reply) = send(served.as_operator(Method::POST, "/stage"), request);
    assert_eq!(status, 429, "{reply}");
    assert!(text(&reply["error"]["message"]).contains("another attempt is using"), "{reply}");
}
