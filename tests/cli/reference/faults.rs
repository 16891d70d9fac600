//! A model that is down.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use super::{BARE, running, three_questions, verdicts};
use crate::{
    chat_mock::Canned,
    judge::save_settings,
    model::{calls, scripted_model},
    stand_in::StandIn,
    support::{Ran, Tiltyard, text},
};

#[test]
fn an_outage_is_undecided_and_retried_and_one_that_lasts_stops_the_run() {
    let failures = Arc::new(AtomicU32::new(u32::MAX));
    let left = failures.clone();
    let model = scripted_model(move |_| {
        match left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)) {
            Ok(_) => Canned::error(503, "down for repairs"),
            Err(_) => calls("answer(\"42\")"),
        }
    });
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    save_settings(&tiltyard, "[agent]\nretries = 0");
    three_questions(&tiltyard, 3);
    let study = "name = 'Mugs'\nparticipants = 1\nattempts_per_task = 1\nconsent = 'Yes'\nsuite = 'tasks.json'";
    tiltyard.lines(&["study", "add", &tiltyard.file("study.toml", study)]);
    let run = |more: &[&str]| {
        Ran::of(running(&tiltyard, &model, &["--study=Mugs", &site.attach(), BARE]).args(more))
    };
    let tasks = |ran: &Ran| Vec::from_iter(ran.lines.iter().map(|line| text(&line["task"])));

    let stopped = run(&[]);
    assert_eq!(verdicts(&stopped), ["undecided"; 2], "{stopped:#?}");
    assert_eq!((stopped.code, model.count()), (1, 2 * 3), "three tries at each of two tasks");
    assert!(stopped.stderr.contains("twice in a row") && stopped.stderr.contains("for repairs"));

    failures.store(1, Ordering::SeqCst);
    let resumed = run(&["--resume", &text(&stopped.lines[0]["run"])]);
    assert_eq!(verdicts(&resumed), ["pass"; 3], "{resumed:#?}");
    assert_eq!(tasks(&resumed)[1..], tasks(&stopped), "the task that was never tried comes first");
    assert!(resumed.stderr.contains("is tried again") && resumed.stderr.contains("3 of 3 pass"));
    let spoiled = tiltyard.column("SELECT verdict FROM attempts WHERE ending = 'fault'");
    assert_eq!(spoiled, ["undecided"; 7]);
}
