//! The forms of WebArena's page checks and starts, in both browsers.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, browsers, page_task},
    support::{Served, Tiltyard, text, wait_until, webarena_file},
};

const HEADING: &str = "document.querySelector('h1').outerText";
const PARAGRAPH: &str = "document.querySelector('p').outerText";

#[track_caller]
fn assert_passes(served: &Served, attempt: &Value) {
    let score = &served.detail(attempt)["score"];
    let checks = score["checks"].as_array().unwrap().iter().enumerate();
    let others: Vec<_> = checks.filter(|(_, check)| check["verdict"] != "pass").collect();
    assert_eq!(score["verdict"], "pass", "{others:#?}");
}

#[test]
fn the_forum_and_gitlab_helpers_find_their_pages_and_rows() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let members = "__SHOPPING__/ann/notes/-/project_members";
    let mut task = page_task(&[
        ("last", HEADING, "a comment"),
        ("func:reddit_get_post_url('__last_url__')", HEADING, "a post"),
        (members, "func:gitlab_get_project_memeber_role(__page__, 'ann')", "guest"),
        ("last", "func:gitlab_get_project_memeber_role(__page__, 'zed')", ""),
        ("last", "func:shopping_get_sku_latest_review_author('B08-NEW')", ""),
        ("last", "func:shopping_get_sku_latest_review_rating('B08-NEW')", ""),
        ("last", "", ""),
    ]);
    task["eval"]["program_html"][6]["required_contents"] =
        json!({"must_include": ["absent |OR| <td class=\"col-max-role\">"]});
    for browser in browsers() {
        let served = site.serve(&tiltyard, task.clone(), &["--browser", browser]);
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("goto [/f/books/12/a-post/comment/3]");
        attempt.step("stop []");
        assert_passes(&served, &attempt.id);
    }
}

#[test]
fn a_task_starts_in_several_tabs_and_at_its_place_on_earth() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = page_task(&[
        ("last", PARAGRAPH, "40.5,-79.25"),
        ("__SHOPPING__/where", PARAGRAPH, "40.5,-79.25"),
    ]);
    task["start_url"] = json!("__SHOPPING__/note |AND| __SHOPPING__/where");
    task["geolocation"] = json!({"latitude": 40.5, "longitude": -79.25});
    for browser in browsers() {
        let served =
            site.serve(&tiltyard, task.clone(), &["--browser", browser, "--limits", "none"]);
        let mut attempt = served.begin(json!({"task": 0}));
        let first = &attempt.reply["observation"];
        assert_eq!(first["url"], format!("{}/note", site.url));
        assert_eq!(first["tabs"].as_array().unwrap().len(), 2);
        attempt.step("tab_focus [1]");
        wait_until("the page has its place", || {
            attempt.step("scroll [down]");
            attempt.tree().contains("40.5")
        });
        attempt.step("stop []");
        assert_passes(&served, &attempt.id);
    }
}

#[test]
fn a_value_that_passes_only_until_the_page_is_complete_fails() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let task = page_task(&[("__SHOPPING__/changing", PARAGRAPH, "sold out")]);
    for browser in browsers() {
        let served = site.serve(&tiltyard, task.clone(), &["--browser", browser]);
        let mut attempt = served.begin(json!({"task": 0}));
        assert_eq!(attempt.step("stop []")["verdict"], "fail");
        let actual = text(&served.detail(&attempt.id)["score"]["checks"][0]["actual"]);
        assert!(actual.contains("more is coming"), "{actual}");
    }
}

#[test]
fn every_script_locator_of_the_official_file_runs() {
    let Some(file) = webarena_file("data/test.raw.json") else { return };
    let tasks: Vec<Value> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let checks = tasks.iter().filter_map(|task| task["eval"]["program_html"].as_array()).flatten();
    let scripts = checks.flat_map(|check| {
        check["prep_actions"].as_array().into_iter().flatten().chain([&check["locator"]]).map(text)
    });
    let scripts: BTreeSet<_> = scripts.filter(|script| script.contains("document.")).collect();
    assert!(scripts.len() > 50);

    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = page_task(&[]);
    task["start_url"] = json!("__SHOPPING__/anything");
    task["eval"]["program_html"] = Value::from_iter(scripts.iter().map(|script| {
        json!({"url": "last", "locator": script, "required_contents": {"must_include": ["found"]}})
    }));
    for browser in browsers() {
        let served = site.serve(&tiltyard, task.clone(), &["--browser", browser]);
        let mut attempt = served.begin(json!({"task": 0}));
        attempt.step("stop []");
        assert_passes(&served, &attempt.id);
    }
}
