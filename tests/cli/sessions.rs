//! A participant's session, through the routes that the kiosk's page uses.

mod full_disk;
mod kiosk;
mod rights;
mod who;

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::json;

use self::kiosk::{ANSWER, Kiosk, add_study, answer, rating};
use crate::{
    docker::{Guestbook, Scope},
    stand_in::StandIn,
    support::{FEW_TASKS, Tiltyard, has_webview, skip_unless, text, wait_until},
};

#[test]
fn each_way_to_end_is_its_own_outcome_and_only_a_broken_task_is_replaced() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "");
    let (flag, resets) = counted_resets(&tiltyard);
    let kiosk = Kiosk::open(&tiltyard, &site, &[&flag]);
    kiosk.arrive();
    check_times_and_rating(&tiltyard, &kiosk);

    kiosk.press("start");
    assert_eq!(kiosk.finish(json!({"how": "infeasible", "reason": ""}))["ending"], "impossible");
    kiosk.rate();
    let broken = kiosk.press("start")["stage"]["id"].take();
    let before = resets();
    let ready = kiosk.command(json!({"command": "broken", "what": "No pictures"}));
    assert_eq!((&ready["lost"], &ready["replacement"]), (&json!("broken"), &json!(true)));
    assert_eq!(ready["place"], json!({"practice": false, "number": 3, "of": 4}));
    wait_until("the broken site is reset for the next task", || resets() > before);

    // Whoever comes to a paused kiosk cannot go on in this one's name.
    assert_eq!(kiosk.press("pause"), json!({"screen": "closed", "why": "paused"}));
    kiosk.refuses("/kiosk", json!({"command": "start"}), 409, "at this point");
    kiosk.unlock();
    let handover = kiosk.handover();
    kiosk.post("/handover", handover.clone());
    assert_eq!(kiosk.screen()["measured_tasks"], 2);
    assert_eq!(kiosk.press("proceed"), ready);

    kiosk.press("start");
    assert_eq!(resets(), before + 1, "the participant waited for another reset");
    assert_eq!(kiosk.finish(json!({"how": "abandon"}))["ending"], "gave_up");
    kiosk.rate();
    kiosk.press("start");
    kiosk.finish(answer("leeks"));
    assert_eq!(kiosk.rate()["screen"], "finished");
    kiosk.unlock();
    kiosk.refuses("/handover", handover, 409, "has finished this study");

    let trials = tiltyard.column(
        "SELECT concat_ws(' ', outcome, verdict, confidence, difficulty, comment, replaces)
         FROM trials JOIN attempts ON id = attempt_id ORDER BY position",
    );
    let wanted = [
        "answered pass 4 2 Fine",
        "impossible fail 4 2 Fine",
        "broken undecided",
        &format!("gave_up fail 4 2 Fine {}", text(&broken)),
        "answered fail 4 2 Fine",
    ];
    assert_eq!(trials, wanted);
    assert_eq!(tiltyard.column("SELECT DISTINCT template FROM attempts").len(), 5);
    assert!(kiosk.0.detail(&broken).to_string().contains("something is broken: No pictures"));
}

/// Every bound holds however slow the machine is.
fn check_times_and_rating(tiltyard: &Tiltyard, kiosk: &Kiosk) {
    let began = Instant::now();
    let id = kiosk.press("start")["stage"]["id"].take();
    sleep(Duration::from_millis(100));
    // The window's own page reports once as a task begins, which may cut one absence short.
    for _ in 0..2 {
        kiosk.post("/kiosk/attention", json!({"focused": false, "input": false}));
        sleep(Duration::from_millis(310));
    }
    kiosk.post("/kiosk/attention", json!({"focused": true, "input": true}));

    assert_eq!(kiosk.press("break"), json!({"screen": "break"}));
    let browse = format!("/attempts/{}/browse", text(&id));
    kiosk.refuses(&browse, json!({"command": "reload"}), 409, "during a break");
    let finish = json!({"command": "finish", "finish": answer(ANSWER)});
    kiosk.refuses("/kiosk", finish.clone(), 409, "at this point");
    sleep(Duration::from_secs(1));
    assert_eq!(kiosk.press("resume")["stage"]["id"], id);
    assert_eq!(kiosk.command(finish)["screen"], "rating");
    let in_all = began.elapsed().as_millis() as u64;

    let number = |column: &str| -> u64 {
        let select = format!("SELECT {column} || '' FROM trials JOIN attempts ON id = attempt_id");
        tiltyard.column(&select)[0].parse().unwrap()
    };
    wait_until("the times are stored", || number("break_ms") >= 1000);
    let [clock, active, idle, away, rest] =
        ["elapsed_ms", "active_ms", "idle_ms", "unfocused_ms", "break_ms"].map(number);
    assert_eq!(active + idle + away, clock);
    assert!(active > 0 && away >= 300 && clock + rest <= in_all, "{active} {away} {clock} {rest}");

    kiosk.refuses("/kiosk", json!({"command": "start"}), 409, "at this point");
    kiosk.refuses("/kiosk", rating(&id, 6), 400, "from 1 to 5");
    kiosk.rate();
    kiosk.refuses("/kiosk", rating(&id, 1), 409, "at this point");
}

#[test]
fn a_participant_is_told_if_a_backup_may_still_hold_them() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "");
    fs::create_dir_all(tiltyard.data().join("backups")).unwrap();
    fs::write(tiltyard.data().join("backups/all.zip"), "an archive that cannot be opened").unwrap();
    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    kiosk.arrive();
    assert_eq!(kiosk.press("withdraw")["why"], "withdrawn_with_traces");
}

#[test]
fn a_site_is_reset_before_start_is_pressed_and_the_limit_ends_a_task() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "time_limit_seconds = 1");
    let (flag, resets) = counted_resets(&tiltyard);
    let kiosk = Kiosk::open(&tiltyard, &site, &[&flag]);
    kiosk.arrive();
    wait_until("the site is reset", || resets() == 1);

    kiosk.press("start");
    wait_until("the time is up", || kiosk.screen()["ending"] == "timed_out");
    let ended = "SELECT concat_ws(' ', ending, verdict, elapsed_ms >= 1000) FROM attempts";
    assert_eq!(tiltyard.column(ended), ["time_limit fail 1"]);
    assert_eq!(kiosk.rate()["replacement"], false);

    kiosk.refuses("/kiosk", json!({"command": "skip"}), 409, "at this point");
    drop(site);
    kiosk.refuses("/kiosk", json!({"command": "start"}), 503, "call the operator");
    assert_eq!(kiosk.screen()["can_skip"], true);
    assert_eq!(tiltyard.column("SELECT outcome FROM trials"), ["timed_out"]);
    let ready = kiosk.press("skip");
    assert_eq!((&ready["lost"], &ready["replacement"]), (&json!("broken"), &json!(true)));

    assert_eq!(kiosk.press("withdraw"), json!({"screen": "closed", "why": "withdrawn"}));
    assert_eq!(
        tiltyard.column("SELECT id FROM attempts UNION SELECT id FROM participants"),
        [""; 0]
    );
}

#[test]
fn a_container_sites_copies_are_started_before_start_is_pressed() {
    if !skip_unless(tiltyard_probe::is_full_test(), "it needs TILTYARD_FULL_TESTS=1")
        || !has_webview()
    {
        return;
    }
    let Some(scope) = Scope::new() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    Guestbook::copy_into(&tiltyard.data().join("packs"));
    tiltyard.lines(&["sites", "up", "guestbook"]);
    let study = "name = 'Crates'\nsuite = 'guestbook'\nparticipants = 1\nattempts_per_task = 1\n\
                 consent = 'May we?'";
    tiltyard.lines(&["study", "add", &tiltyard.file("study.toml", study)]);
    let kiosk = Kiosk(tiltyard.start(&["--scripted", FEW_TASKS]));
    assert_eq!(scope.running("pooled"), [""; 0]);
    kiosk.arrive();
    wait_until("a copy is running", || !scope.running("pooled").is_empty());
    assert_eq!(kiosk.press("start")["screen"], "task");
    kiosk.0.stop();
    assert_eq!(tiltyard.column("SELECT outcome FROM trials"), ["interrupted"]);
    assert_eq!(scope.running("pooled"), [""; 0]);
}

/// The flag that gives the site a reset, and how often that has run.
fn counted_resets(tiltyard: &Tiltyard) -> (String, impl Fn() -> usize) {
    let log = tiltyard.file("resets", "");
    (format!("--reset=shopping=echo >> '{log}'"), move || fs::read(&log).unwrap().len())
}
