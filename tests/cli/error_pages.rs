//! A site that is broken spoils an attempt. An error page of one that works is the actor's own.

use reqwest::Method;
use serde_json::json;

use crate::{
    stand_in::{StandIn, page_task, question},
    support::{Tiltyard, text},
};

const HEADING: &str = "document.querySelector('h1').outerText";

#[test]
fn an_error_page_on_a_working_site_is_the_actors_own_result() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, page_task(&[("last", HEADING, "welcome")]), &[]);
    let provoke = || {
        let mut attempt = served.begin(json!({"task": 0}));
        assert_eq!(attempt.step("goto [/error]")["done"], false);
        attempt
    };
    let mut goes_on = provoke();
    goes_on.step("go_back");
    assert_eq!(goes_on.step("stop []")["verdict"], "pass");
    let mut stays = provoke();
    assert_eq!(stays.step("stop []")["verdict"], "fail");
    let detail = served.detail(&stays.id).to_string();
    assert!(detail.contains("The last page answered 500"), "{detail}");
}

#[test]
fn an_error_page_is_no_evidence() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    for (page, expected) in
        [("last", "oops"), ("__SHOPPING__/error", "oops"), ("__SHOPPING__/error", "welcome")]
    {
        let served = site.serve(&tiltyard, page_task(&[(page, HEADING, expected)]), &[]);
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("goto [/error#top]");
        assert_eq!(attempt.step("stop []")["verdict"], "undecided", "{page} {expected}");
        let cause = text(&served.detail(&attempt.id)["score"]["cause"]);
        assert!(cause.contains("500"), "{cause}");
    }
}

#[test]
fn ending_on_an_error_page_earns_a_failure_no_retry() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let beside_a_pass = [("last", HEADING, "oops"), ("last", HEADING, "welcome")];
    let by_way_of_a_helper = [("func:reddit_get_post_url('__last_url__')", HEADING, "a post")];
    for checks in [&beside_a_pass[..], &by_way_of_a_helper] {
        let served = site.serve(&tiltyard, page_task(checks), &[]);
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("goto [/error]");
        let reply = attempt.step("stop []");
        assert_eq!([&reply["verdict"], &reply["ending"]], ["fail", "answered"], "{checks:?}");
    }
}

#[test]
fn an_error_in_a_frame_does_not_stop_the_start() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = question();
    task["start_url"] = json!("__SHOPPING__/framed");
    let served = site.serve(&tiltyard, task, &[]);
    assert_eq!(served.begin(json!({"task": 0})).step("stop [42]")["verdict"], "pass");
}

#[test]
fn a_site_that_answers_only_500_spoils_attempts_and_starts_none() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    site.break_down();
    let reply = attempt.step("goto [/note]");
    assert_eq!([&reply["verdict"], &reply["ending"]], ["undecided", "fault"], "{reply}");
    assert!(text(&reply["error"]).contains("`shopping` answers 500"), "{reply}");

    let (status, reply) = served.agent(Method::POST, "/v1/attempts", json!({"task": 0}));
    assert_eq!(status, 503);
    assert!(text(&reply["error"]["message"]).contains("answered 500"), "{reply}");
}
