//! `tasks audit`.

use std::fs;

use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use crate::{
    rescoring::{assert_has, mug_tasks, picked},
    stand_in::{NOTE, page_task, question},
    support::{FEW_TASKS, Ran, Tiltyard, skip_unless, webarena_file},
};

fn audit(tiltyard: &Tiltyard, flags: &[&str]) -> Ran {
    let ran = tiltyard.run(&[&["tasks", "audit"], flags].concat());
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran
}

fn findings(ran: &Ran) -> Value {
    picked(&ran.lines, &["/rules", "/id", "/cause", "/answers/0/answer"])
}

#[test]
fn a_loose_check_is_told_from_a_common_answer() {
    let tiltyard = Tiltyard::new();
    let [mut home, mut inside] = [question(), question()];
    home["eval"] = json!({"eval_types": ["url_match"], "reference_url": "__SHOPPING__"});
    inside["eval"]["reference_answers"] = json!({"must_include": ["es"]});
    let mut tasks = mug_tasks().as_array().unwrap().clone();
    tasks.extend([home, page_task(&[NOTE]), inside]);
    (0..).zip(&mut tasks).for_each(|(id, task)| task["task_id"] = json!(id));
    let tasks = tiltyard.file("tasks.json", json!(tasks).to_string());
    let ran = audit(&tiltyard, &["--tasks", &tasks]);
    let expected = json!([
        ["webarena", "0", "loose_check", "the numbers 0 to 1000"],
        ["webarena", "2", "common_answer", "yes"],
        ["webarena", "3", "loose_check", "staying on the start page"],
        ["webarena", "5", "loose_check", "yes"],
        ["fair", "2", "common_answer", "yes"],
        ["fair", "3", "loose_check", "staying on the start page"],
    ]);
    assert_eq!(findings(&ran), expected);
    assert_has(&ran.stderr, &["passes 4 of 6 tasks", "1 cannot be audited without a browser"]);
    assert_eq!(audit(&tiltyard, &["--tasks", &tasks, "--rules", "fair"]).lines, ran.lines[4..]);
    let wrong = ["tasks", "audit", "--tasks", &tasks, "--rules", "verified"];
    tiltyard.run(&wrong).refused(2, &["`verified` rules cannot score"]);
}

#[test]
fn templates_are_audited_on_their_fresh_world() {
    let tiltyard = Tiltyard::new();
    let ran = audit(&tiltyard, &[FEW_TASKS]);
    assert_eq!(findings(&ran), json!([["fair", "shop/pay-in-shells.0", "common_answer", "N/A"]]));
    // The two later tasks of the chain begin on a world that only an attempt can make.
    assert_has(&ran.stderr, &["2 cannot be audited without a browser"]);

    let folder = tiltyard.data().with_file_name("tasks");
    fs::create_dir(&folder).unwrap();
    // Its query holds from the start, so the answer alone passes it.
    let done = "sites = ['shop']\nkind = 'find'\nintent = 'Open a shop. Is it open?'\n\
                [[check]]\nquery = 'SELECT count(*) > 0 FROM shop_customers'\nrows = [[1]]\n\
                [[check]]\nanswer = 'yes_no'\nsql = 'SELECT 1'\n\
                [solution]\nsteps = [{ answer = 'yes' }]";
    fs::write(folder.join("done.toml"), done).unwrap();
    let ran = audit(&tiltyard, &["--tasks", folder.to_str().unwrap()]);
    assert_eq!(
        picked(&ran.lines, &["/cause", "/answers/0/answer"]),
        json!([["common_answer", "yes"]])
    );
}

#[test]
fn verified_tasks_that_a_bare_status_or_a_pattern_passes() {
    let Some(tasks) = webarena_file("data/webarena-verified.json") else { return };
    let ran =
        audit(&Tiltyard::new(), &["--tasks", &tasks, "--rules", "verified", "--ids", "0,22,356"]);
    let expected = json!([
        ["verified", "0", "loose_check", "^.*$"],
        ["verified", "22", "common_answer", "NOT_FOUND_ERROR"],
        ["verified", "356", "loose_check", "staying on the start page"],
    ]);
    assert_eq!(findings(&ran), expected);
}

/// The figures were found by running the official evaluators.
#[test]
fn the_official_files_give_the_known_figures() {
    if !skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let classic =
        [" 5 passed by yes", "15 passed by 0", "36 passed by N/A", "47 passed by the numbers"];
    for (file, rules, figures) in [
        ("data/test.raw.json", "webarena", &classic[..]),
        ("data/webarena-verified.json", "verified", &["49 passed by ^.*$"]),
    ] {
        let Some(tasks) = webarena_file(file) else { return };
        assert_has(
            &audit(&Tiltyard::new(), &["--tasks", &tasks, "--rules", rules]).stderr,
            figures,
        );
    }
}
