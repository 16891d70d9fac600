//! Pages and browsers that crash, hang or only seem to.

use std::{fs, thread, time::Duration};

use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::{command_line, descendants};
use crate::{
    stand_in::{StandIn, browsers, page_task, question},
    support::{PATIENCE, Served, Tiltyard, send, text, try_signal, wait_until},
};

fn is_page(line: &str) -> bool {
    line.contains("--type=renderer") || program(line).ends_with("WebKitWebProcess")
}

/// The webview has none but Tiltyard's own.
fn is_browser(line: &str) -> bool {
    let is_chromium = line.contains("--remote-debugging-pipe") && !line.contains("--type=");
    is_chromium && program(line) != "/bin/sh"
}

fn is_network(line: &str) -> bool {
    line.contains("network.mojom") || program(line).ends_with("WebKitNetworkProcess")
}

fn program(line: &str) -> &str {
    line.split('\0').next().unwrap_or_default()
}

/// Signals those of this server's own browser processes that `pick` accepts.
fn signal_each(served: &Served, pick: fn(&str) -> bool, name: &str) -> Vec<u32> {
    let mut processes = descendants(served.process.0.id());
    // WebKit aborts the whole program if one dies before it has said hello, as a spare one might.
    let has_started =
        |process| fs::read_dir(format!("/proc/{process}/task")).is_ok_and(|it| it.count() > 2);
    processes.retain(|&process| pick(&command_line(process)) && has_started(process));
    // Those of an attempt that has just ended may go at any moment.
    processes.retain(|&process| try_signal(process, name));
    assert!(!processes.is_empty());
    processes
}

fn end(reply: &Value) -> Value {
    json!([reply["verdict"], reply["ending"]])
}

#[test]
fn a_crashed_page_or_browser_is_undecided_and_the_next_attempt_works() {
    for browser in browsers() {
        let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
        let served = site.serve(&tiltyard, question(), &["--browser", browser]);
        let mut crashes = vec![(is_page as fn(&str) -> bool, "page crashed")];
        if browser == "chromium" {
            crashes.push((is_browser, "browser has quit"));
        }
        for (process, cause) in crashes {
            let mut attempt = served.begin(json!({"task": 0}));
            attempt.step("scroll [down]");
            signal_each(&served, process, "KILL");
            let reply = attempt.step("scroll [up]");
            assert_eq!(end(reply), json!(["undecided", "fault"]), "{browser}, {cause}: {reply}");
            // WebKit may fail the script call before it tells of the crash.
            let is_early = browser == "webview" && text(&reply["error"]).contains("browser failed");
            assert!(text(&reply["error"]).contains(cause) || is_early, "{reply}");
            assert_eq!(tiltyard.actions(&attempt.id), ["scroll [down]", "scroll [up]"]);
        }
        assert_eq!(served.begin(json!({"task": 0})).step("stop [41]")["verdict"], "fail");

        // No step shows this one, but the actor has been logged out of every site.
        let mut attempt = served.begin(json!({"task": 0}));
        let killed = signal_each(&served, is_network, "KILL");
        wait_until("they have gone", || killed.iter().all(|&it| command_line(it).is_empty()));
        assert_eq!(end(attempt.step("stop [41]")), json!(["undecided", "fault"]), "{browser}");
        assert_eq!(served.begin(json!({"task": 0})).step("stop [42]")["verdict"], "pass");
    }
}

#[test]
fn hanging_the_page_is_the_actors_own_failure_and_spares_other_attempts() {
    let hang = |browser| {
        let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
        let mut other = question();
        other["task_id"] = json!(1);
        let tasks = json!([page_task(&[("last", "document.title", "done")]), other]);
        let served = site.serve(&tiltyard, tasks, &["--browser", browser]);
        let mut attempt = served.begin(json!({"task": 0}));
        let reply = attempt.step(&format!("click [{}]", attempt.node("button 'Hang'")));
        assert_eq!(end(reply), json!(["fail", "page_hung"]), "{browser}: {reply}");
        assert_eq!(served.begin(json!({"task": 1})).step("stop [42]")["verdict"], "pass");
    };
    // Side by side, since each is mostly a wait.
    thread::scope(|scope| browsers().for_each(|browser| drop(scope.spawn(move || hang(browser)))));
}

/// Longer than a page may be silent.
const SUSPENSION: Duration = Duration::from_secs(17);

#[test]
fn a_suspended_job_or_a_frozen_browser_is_not_the_actors_failure() {
    if !is_full_test() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    signal_each(&served, is_page, "STOP");
    let reply = thread::scope(|scope| {
        let step = scope.spawn(|| attempt.step("scroll [down]").clone());
        thread::sleep(Duration::from_secs(2));
        served.process.signal("STOP");
        thread::sleep(SUSPENSION);
        served.process.signal("CONT");
        // Tiltyard wakes first, and finds the page silent.
        wait_until("the step is stored", || {
            !tiltyard.column("SELECT action FROM steps WHERE step = 1").is_empty()
        });
        signal_each(&served, is_page, "CONT");
        step.join().unwrap()
    });
    assert_eq!(end(&reply), json!(["undecided", "fault"]), "{reply}");

    let attempt = served.begin(json!({"task": 0}));
    let frozen = signal_each(&served, is_browser, "STOP");
    // Several deadlines pass in turn, which is longer than other requests may take.
    let step = served.client.post(format!("{}{}", served.url, attempt.path("/steps")));
    let step = step.bearer_auth(&served.token).timeout(3 * PATIENCE);
    assert_eq!(
        end(&send(step, json!({"action": "scroll [down]"})).1),
        json!(["undecided", "fault"])
    );
    assert_eq!(served.begin(json!({"task": 0})).step("stop [42]")["verdict"], "pass");
    wait_until("it is ended", || frozen.iter().all(|&it| command_line(it).is_empty()));
}
