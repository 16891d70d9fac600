//! A disk that fills up under a server, a run and an export.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::{assert_sound, files_in};
use crate::{
    small_disk::{SmallDisk, has_own_mounts},
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, text},
};

const FULL: &str = "the disk is full";

#[test]
fn a_server_acknowledges_only_what_it_stored_and_goes_on_once_there_is_room() {
    if !has_own_mounts() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let disk = SmallDisk::mount(&tiltyard.data());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut stored_before_it_failed = Vec::new();
    // The room runs out a little later each time: in a step, in the answer, and in the verdict.
    for room_kb in (0..).step_by(if is_full_test() { 4 } else { 24 }) {
        let attempt = served.begin(json!({"task": 0}));
        disk.fill(room_kb);
        let (mut acknowledged, mut last) = (Vec::new(), Value::Null);
        for action in ["scroll [down]", "stop [42]"] {
            last =
                served.agent(Method::POST, &attempt.path("/steps"), json!({ "action": action })).1;
            if !last["error"].is_null() {
                break;
            }
            acknowledged.push(action.to_owned());
        }
        if room_kb == 0 {
            let (status, refusal) = served.agent(Method::POST, "/v1/attempts", json!({"task": 0}));
            assert!(status == 500 && refusal.to_string().contains(FULL), "{refusal}");
        }
        disk.make_room();

        let (stored, detail) = (tiltyard.actions(&attempt.id), served.detail(&attempt.id));
        assert!(stored.starts_with(&acknowledged), "{room_kb} kB: {stored:?}");
        if last["error"].is_null() {
            assert_eq!([&last["verdict"], &detail["summary"]["verdict"]], ["pass"; 2]);
            break;
        }
        assert!(last["error"].to_string().contains(FULL), "{room_kb} kB: {last}");
        assert_eq!(detail["summary"]["verdict"], "undecided", "{room_kb} kB");
        assert!(text(&detail["score"]["cause"]).contains(FULL), "{detail}");
        stored_before_it_failed.push(stored.len());
    }
    stored_before_it_failed.dedup();
    assert_eq!(stored_before_it_failed, [0, 1, 2]);
    assert_sound(&tiltyard);
    let actor = &tiltyard.lines(&["report"])[0]["actors"][0];
    assert_eq!([&actor["n"], &actor["passed"]], [1, 1], "what the disk spoiled keeps no slot");
}

#[test]
fn a_run_stops_with_the_cause_and_is_resumed_once_there_is_room() {
    if !has_own_mounts() {
        return;
    }
    let tiltyard = Tiltyard::new();
    let disk = SmallDisk::mount(&tiltyard.data());
    let run = ["run", FEW_TASKS, "--agent=solution", "--only=*/open-orders", "--jobs=2"];
    disk.fill(0);
    tiltyard.run(&run).refused(1, &[FULL]);
    disk.make_room();

    let planned = tiltyard.lines(&[&run[..], &["--plan", "--repeats=6"]].concat()).remove(0);
    let resume = format!("--resume={}", text(&planned["run"]));
    let resume = [&run[..], &[&resume]].concat();
    disk.fill(0);
    tiltyard.run(&resume).refused(1, &[FULL]);
    disk.fill(700);
    let ran = tiltyard.run(&resume);
    assert!(
        ran.code == 1 && ran.stderr.contains(FULL) && ran.stderr.contains("--resume"),
        "{ran:#?}"
    );
    disk.make_room();
    assert_sound(&tiltyard);

    tiltyard.lines(&resume);
    let counted = "SELECT repeat || verdict FROM attempts
        WHERE ending NOT IN ('fault', 'interrupted') ORDER BY repeat";
    assert_eq!(tiltyard.column(counted), ["0pass", "1pass", "2pass", "3pass", "4pass", "5pass"]);
}

#[test]
fn an_export_or_a_merge_that_does_not_fit_says_so_and_leaves_nothing() {
    if !has_own_mounts() {
        return;
    }
    let (tiltyard, other) = (Tiltyard::new(), Tiltyard::new());
    let ran = tiltyard.lines(&["run", FEW_TASKS, "--agent=solution", "--only=*/open-orders"]);
    let (run, disk) = (text(&ran[0]["run"]), SmallDisk::mount(&other.data()));
    let exports: [(&[&str], &str); 5] = [
        (&["export", "results"], "results.zip"),
        (&["export", "submission", &run, FEW_TASKS], "submission.zip"),
        (&["export", "tables"], "tables"),
        (&["report"], "report.html"),
        (&["tasks", "export", FEW_TASKS, "--format=webarena"], "tasks.json"),
    ];
    let folder = disk.0.join("out");
    fs::create_dir(&folder).unwrap();
    for (command, name) in exports {
        let (out, before) = (format!("--out={}", folder.join(name).display()), files_in(&folder));
        let export = [command, &[&out]].concat();
        disk.fill(0);
        tiltyard.run(&export).refused(1, &["No space left", name]);
        assert!(files_in(&folder) == before, "{name} left a part of itself");
        disk.make_room();
        tiltyard.lines(&export);
    }

    let whole = files_in(&folder);
    disk.fill(0);
    let again = ["export", "results", &format!("--out={}", folder.join("results.zip").display())];
    tiltyard.run(&again).refused(1, &["No space left"]);
    assert!(files_in(&folder) == whole, "the earlier file was not kept");
    disk.make_room();

    let results = folder.join("results.zip").display().to_string();
    for room_kb in (0..).step_by(150) {
        disk.fill(room_kb);
        let merged = other.run(&["merge", &results]);
        disk.make_room();
        assert_sound(&other);
        if merged.code == 0 {
            assert_eq!(merged.lines[0]["sources"][0]["attempts"], 1, "a failed merge added it");
            break;
        }
        let names_cause = [FULL, "No space left"].iter().any(|it| merged.stderr.contains(it));
        assert!(names_cause, "{room_kb} kB: {merged:#?}");
    }
}
