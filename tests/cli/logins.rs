//! Logins that expire in mid-attempt, on an attached site.

use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{NOTE, StandIn, page_task},
    support::{Attempt, Tiltyard, has_webview, text, wait_until},
};

fn write_note(attempt: &mut Attempt) {
    attempt.on("link 'Note'", "click [@]");
    attempt.on("textbox 'New note'", "type [@] [Milk]");
}

fn url(attempt: &Attempt) -> String {
    text(&attempt.reply["observation"]["url"])
}

fn expired_login_is_renewed(browser: &str) {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served =
        site.serve(&tiltyard, page_task(&[NOTE]), &["--browser", browser, "--limits", "none"]);
    let mut attempt = served.begin(json!({"task": 0}));
    let live_check_becomes = |attempt: &mut Attempt, verdict: &str| {
        wait_until("the live check has read the note", || {
            attempt.step("scroll [down]");
            let latest = &tiltyard.column("SELECT checks FROM steps ORDER BY step DESC")[0];
            latest.contains(verdict)
        });
    };
    live_check_becomes(&mut attempt, "fail");

    site.expire_sessions();
    attempt.on("link 'Note'", "click [@]");
    assert_eq!(url(&attempt), format!("{}/note", site.url), "it gets the page that it asked for");
    attempt.on("textbox 'New note'", "type [@] [Milk]");
    live_check_becomes(&mut attempt, "pass");

    site.expire_sessions();
    assert_eq!(attempt.step("stop []")["verdict"], "pass", "the last reading logs in again too");
    let log = format!("{:?}", tiltyard.requests(&attempt.id));
    assert!(!log.contains("emma.lopez") && !log.contains("Password.123"), "{log}");
}

#[test]
fn an_expired_login_is_renewed_on_chromium() {
    expired_login_is_renewed("chromium");
}

#[test]
fn an_expired_login_is_renewed_on_the_webview() {
    if has_webview() {
        expired_login_is_renewed("webview");
    }
}

#[test]
fn a_form_that_met_an_expired_login_is_no_silent_failure() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    for (sends_again, verdict) in [(false, "undecided"), (true, "pass")] {
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.on("link 'Note'", "click [@]");
        site.expire_sessions();
        let reply = attempt.step(&format!("type [{}] [Milk]", attempt.node("textbox 'New note'")));
        assert!(text(&reply["error"]).contains("the login had expired"), "{reply}");
        if sends_again {
            attempt.on("textbox 'New note'", "type [@] [Milk]");
        }
        assert_eq!(attempt.step("stop []")["verdict"], verdict);
    }
}

#[test]
fn a_change_lost_without_a_sign_is_found_at_the_end() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    for (saves, verdict) in [(false, "fail"), (true, "undecided")] {
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("goto [/quick]");
        site.expire_sessions();
        if saves {
            attempt.on("button 'Save'", "click [@]");
        }
        assert_eq!(attempt.step("stop []")["verdict"], verdict);
    }
}

#[test]
fn what_a_page_sends_by_itself_is_not_the_actors_lost_change() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[("last", NOTE.1, NOTE.2)]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    site.expire_sessions();
    assert_eq!(attempt.step("goto [/news]")["error"], Value::Null);
    assert!(attempt.tree().contains("Hello, Emma"), "{}", attempt.tree());
    assert_eq!(attempt.step("stop []")["verdict"], "fail");
}

#[test]
fn a_persons_login_is_renewed_off_their_clock_and_in_no_step_of_theirs() {
    const LOGIN: Duration = Duration::from_secs(2);
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    site.slow_down_logins(LOGIN);
    let task = page_task(&[("last", "document.querySelector('label').outerText", "new note")]);
    let file = tiltyard.file("tasks.json", task.to_string());
    let window = tiltyard.start(&["--tasks", &file, &site.attach()]);
    let stage = window.operator(Method::POST, "/stage", json!({"task": "0", "mode": "measured"}));
    let (id, began) = (&stage["id"], Instant::now());
    let post =
        |what, body| window.operator(Method::POST, &format!("/attempts/{}/{what}", text(id)), body);

    site.expire_sessions();
    let browsed = post("browse", json!({"command": "goto", "address": "/note"}));
    assert_eq!(browsed["error"], Value::Null);
    let ended = post("finish", json!({"how": "answer", "answer": ""}));
    assert_eq!((&ended["score"]["verdict"], site.logins()), (&json!("pass"), 2), "{ended}");
    assert_eq!(tiltyard.actions(id), [format!("goto [{}/note]", site.url), "stop []".into()]);
    let counted = Duration::from_millis(ended["summary"]["elapsed_ms"].as_u64().unwrap());
    assert!(counted + LOGIN < began.elapsed(), "{counted:?} of {:?}", began.elapsed());
    let log = format!("{:?}", tiltyard.requests(id));
    assert!(!log.contains("emma.lopez") && !log.contains("/wishlist/"), "{log}");
}

#[test]
fn logging_in_is_not_the_actors_time() {
    const LOGIN: Duration = Duration::from_secs(2);
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    site.slow_down_logins(LOGIN);
    let served = site.serve(&tiltyard, page_task(&[("last", NOTE.1, "")]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    let began = Instant::now();
    site.expire_sessions();
    attempt.on("link 'Note'", "click [@]");
    attempt.step("stop []");
    let counted = &tiltyard.column("SELECT CAST(elapsed_ms AS TEXT) FROM attempts")[0];
    let counted = Duration::from_millis(counted.parse().unwrap());
    assert_eq!(site.logins(), 2);
    assert!(counted + LOGIN < began.elapsed(), "{counted:?} of {:?}", began.elapsed());
}

#[test]
fn an_actor_who_logs_out_stays_logged_out() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    write_note(&mut attempt);
    attempt.step("goto [/]");
    attempt.on("link 'Sign Out'", "click [@]");
    attempt.step("goto [/note]");
    assert!(url(&attempt).ends_with("/login/"), "{}", attempt.reply);
    assert_eq!(attempt.step("stop []")["verdict"], "fail", "WebArena's checks see what it sees");
    assert_eq!(site.logins(), 2);
}

#[test]
fn a_login_that_cannot_be_renewed_is_undecided() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[("last", NOTE.1, NOTE.2)]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    site.change_password();
    site.expire_sessions();
    attempt.on("link 'Note'", "click [@]");
    assert_eq!(attempt.step("stop []")["verdict"], "undecided");
    let cause = text(&served.detail(&attempt.id)["score"]["cause"]);
    assert!(cause.contains("`shopping` expired and was not renewed"), "{cause}");
}

#[test]
fn live_checks_leave_the_only_session_to_the_actor() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    site.allow_one_session();
    let served = site.serve(&tiltyard, page_task(&[NOTE]), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    write_note(&mut attempt);
    let reply = attempt.step("stop []");
    assert_eq!((&reply["verdict"], &reply["error"]), (&json!("pass"), &Value::Null));
    assert_eq!(site.logins(), 2);
}
