//! `study check`, and studies on sites that are not built in.

use serde_json::json;

use super::add;
use crate::{
    stand_in::{NOTE, StandIn, page_task, question},
    support::{Ran, Tiltyard, text},
};

#[test]
fn a_check_confirms_logins_and_checks_and_times_resets() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut elsewhere = question();
    (elsewhere["sites"], elsewhere["start_url"]) =
        (json!(["homepage", "wikipedia"]), json!("__WIKIPEDIA__"));
    let free = page_task(&[("__SHOPPING__/", "document.querySelector('h1').outerText", "Welcome")]);
    let tasks = [page_task(&[NOTE]), free, elsewhere];
    // With no engine, no container can stand in for the missing site.
    let no_engine = format!("unix://{}", tiltyard.data().join("none.sock").display());
    let run = |args: &[&str]| {
        Ran::of(tiltyard.command(args).arg(site.attach()).env("DOCKER_HOST", &no_engine))
    };
    let check = |flags: &[&str]| {
        let mut ran = run(&[&["study", "check", "Mugs"], flags].concat());
        (ran.code, ran.lines.remove(0))
    };

    add(&tiltyard, &tasks, "");
    let (code, found) = check(&[]);
    assert_eq!((code, &found["tasks"][0]["problems"]), (1, &json!([])));
    assert_eq!(found["tasks"][0]["logins"], json!(["shopping"]));
    assert_eq!(found["tasks"][1]["problems"], json!(["doing nothing passes"]));
    assert!(text(&found["tasks"][2]["problems"][0]).contains("wikipedia"), "{found}");
    assert!(text(&found["warnings"][0]).starts_with("Nothing resets `shopping`"));
    run(&["run", "--agent=noop", "--study=Mugs"]).refused(2, &["wikipedia"]);

    add(&tiltyard, &tasks, "[sampling]\nskip = [1, 2]");
    let (code, found) = check(&["--reset=shopping=sleep 0.2"]);
    assert_eq!((code, &found["warnings"]), (0, &json!([])));
    let seconds = |name: &str| found["sites"][0][name].as_f64().unwrap();
    // The one task that changes the site falls to one of two participants.
    assert!(seconds("reset_seconds") >= 0.2);
    assert!((seconds("session_wait_seconds") - seconds("reset_seconds") / 2.0).abs() < 1e-9);

    site.change_password();
    let (code, found) = check(&[]);
    assert_eq!((code, &found["tasks"][0]["logins"]), (1, &json!([])));
    assert!(text(&found["tasks"][0]["problems"][0]).contains("log in"), "{found}");
    assert_eq!(tiltyard.column("SELECT id FROM attempts"), [""; 0]);
}

#[test]
fn a_study_can_put_official_tasks_under_fair_rules_with_own_errata() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add(&tiltyard, &[question()], "rules = 'fair'");
    let errata = "[[webarena]]\ntasks = [0]\nchange = [{ old = '42', new = '43' }]\n\
                  reason = 'A slip.'\nsource = 'The site.'";
    let errata = tiltyard.file("errata.toml", errata);
    let served = tiltyard.start(&["serve", "--study=Mugs", "--errata", &errata, &site.attach()]);
    let mut attempt = served.begin(json!({"task": 0}));
    assert_eq!(attempt.step("stop [43]")["verdict"], "pass");
    assert_eq!(served.detail(&attempt.id)["conditions"]["rules"], "fair");
}
