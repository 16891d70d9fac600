//! `export submission`, and `score --submission`. Python's `zipfile` stands for a reader's tools.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use crate::{
    chat_mock::Mock,
    rescoring::{
        ERRATA, ROBOTS_RUN, SOLUTIONS_RUN, assert_has, judged_by, mug_tasks, old_folder, picked,
    },
    stand_in::StandIn,
    support::{FEW_TASKS, Ran, Tiltyard, skip_unless, text},
};

const SEAL: &str = "find . -type f ! -name SHA256SUMS | cut -c3- | xargs sha256sum > SHA256SUMS";

/// Gives its path, and the line that the export printed.
#[track_caller]
fn export(tiltyard: &Tiltyard, run: &str, flags: &[&str]) -> (String, Value) {
    let out = tiltyard.data().with_file_name("run.zip").display().to_string();
    let line = tiltyard.lines(&[&["export", "submission", run, "--out", &out], flags].concat());
    (out, line[0].clone())
}

/// As a reader who has no data folder, and is left with none.
fn recheck(bundle: &str, flags: &[&str]) -> Ran {
    let reader = Tiltyard::new();
    let ran = reader.run(&[&["score", "--submission", bundle], flags].concat());
    assert!(!reader.data().join("tiltyard.db").exists());
    ran
}

#[track_caller]
fn assert_checks_out(ran: &Ran) {
    assert_eq!((ran.code, picked(&ran.lines, &["/ok"])), (0, json!([[true]])), "{ran:#?}");
}

#[track_caller]
fn assert_differs(ran: &Ran, part: &str) {
    assert_eq!(ran.code, 1, "{part}: {ran:#?}");
    assert_has(&ran.lines[0]["differences"].to_string(), &[part]);
}

#[track_caller]
fn shell(folder: &Path, script: &str) -> String {
    let output = Command::new("sh").args(["-ec", script]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

fn has_tools() -> bool {
    let has = |program| which::which(program).is_ok();
    skip_unless(has("python3") && has("sha256sum"), "it needs python3 and sha256sum")
}

fn unpack(bundle: &str) -> PathBuf {
    let parent = Path::new(bundle).parent().unwrap();
    shell(parent, "rm -rf unpacked; python3 -m zipfile -e run.zip unpacked");
    parent.join("unpacked")
}

/// Unpacks it, runs the script there, and zips the folder.
fn altered(bundle: &str, script: &str) -> String {
    let folder = unpack(bundle);
    shell(&folder, &format!("{script}; cd ..; python3 -m zipfile -c altered.zip unpacked"));
    folder.with_file_name("altered.zip").display().to_string()
}

fn topics(line: &Value) -> Vec<String> {
    line["departures"].as_array().unwrap().iter().map(|it| text(&it["topic"])).collect()
}

/// `robot`'s run of format 2, judged and exported, with its task file.
fn robots_bundle() -> (Tiltyard, String, String) {
    let (tiltyard, mock) = (old_folder(2), Mock::start(|request| request.rule(true)));
    tiltyard.lines(&[&["score", "--run", ROBOTS_RUN][..], &judged_by(&mock)].concat());
    let tasks = tiltyard.file("mugs.json", mug_tasks().to_string());
    let (bundle, _) =
        export(&tiltyard, ROBOTS_RUN, &["--tasks", &tasks, "--agent-version", "v1.2"]);
    (tiltyard, bundle, tasks)
}

#[test]
fn a_judged_run_is_rechecked_with_no_judge() {
    let (tiltyard, bundle, tasks) = robots_bundle();
    let ran = recheck(&bundle, &["--tasks", &tasks]);
    assert_checks_out(&ran);
    let facts = [
        "/agent/version",
        "/missing",
        "/scores/0/passed",
        "/scores/1/passed",
        "/scores/0/judges/0/model",
    ];
    assert_eq!(picked(&ran.lines, &facts), json!([["v1.2", ["2"], 2, 1, "small"]]));
    let departures = [
        "suite",
        "rules",
        "judge_model",
        "judge_prompts",
        "subset",
        "limits",
        "browser",
        "observations",
    ];
    assert_eq!(topics(&ran.lines[0]), departures);

    let other = tiltyard.file("other.json", mug_tasks().to_string().replace("17", "18"));
    assert_differs(&recheck(&bundle, &["--tasks", &other]), "its suite has the hash");
    let again = ["export", "submission", ROBOTS_RUN, "--out", &bundle, "--tasks", &other];
    tiltyard.run(&again).refused(2, &["name `mugs.json` with `--tasks`"]);
}

#[test]
fn every_alteration_is_named() {
    if !has_tools() {
        return;
    }
    let (_tiltyard, bundle, tasks) = robots_bundle();
    let readme = shell(&unpack(&bundle), "sha256sum --check --quiet SHA256SUMS; cat README.md");
    assert_has(
        &readme,
        &["| webarena | 2 | 2 | 0 | 100.0% |", "Missing (1): 2", "not the official ones"],
    );
    assert_checks_out(&recheck(&altered(&bundle, "true"), &[]));
    let sealed = |edit: &str, file: &str| format!("sed -i '{edit}' {file}; {SEAL}");
    let cases = [
        ("echo >> attempts/00001-0/steps/000.txt".into(), "000.txt has another SHA-256"),
        ("rm attempts/00001-0/steps/000.txt".into(), "000.txt is missing"),
        ("touch extra.txt".into(), "extra.txt is not listed"),
        (
            sealed(r#"s/"answer": "170"/"answer": "5"/"#, "attempts/00001-0/attempt.json"),
            "is given as pass, and its evidence gives fail",
        ),
        (
            sealed(r#"s/"accepted": true/"accepted": false/"#, "attempts/00002-1/attempt.json"),
            "task 1: the `webarena` verdict",
        ),
        (sealed(r#"s/"passed": 1/"passed": 2/"#, "manifest.json"), "results.scores[1].passed is 2"),
        (
            sealed("s/| fair | 2 | 1/| fair | 2 | 2/", "README.md"),
            "README.md does not give the scores",
        ),
        (sealed("$d", "attempts/00001-0/trajectory.jsonl"), "trajectory.jsonl does not fit"),
        (
            sealed(r#"s/"assisted": false/"assisted": true/"#, "attempts/00001-0/attempt.json"),
            "who took them",
        ),
        (
            sealed(r#"s/"ending": "answered"/"ending": "fault"/"#, "attempts/00001-0/attempt.json"),
            "its evidence gives undecided",
        ),
        (format!("rm -r attempts/00001-0; {SEAL}"), "results.missing is a list of 1"),
        (
            sealed("s/How many mugs/How many jugs/", "attempts/00001-0/task.json"),
            "task 0 is not as `mugs.json` has it",
        ),
    ];
    for (script, difference) in cases {
        assert_differs(&recheck(&altered(&bundle, &script), &["--tasks", &tasks]), difference);
    }
    for (script, cause) in [
        (r#"sed -i 's/"format": 1/"format": 9/' manifest.json"#, "upgrade Tiltyard"),
        ("echo > manifest.json", "`manifest.json` is damaged"),
        ("rm SHA256SUMS", "it has no `SHA256SUMS`"),
        ("truncate -s 129M zeros", "too large"),
    ] {
        recheck(&altered(&bundle, script), &[]).refused(2, &[cause]);
    }
}

#[test]
fn a_damaged_file_is_refused_and_no_other_is_overwritten() {
    let tiltyard = old_folder(2);
    let (bundle, line) = export(&tiltyard, SOLUTIONS_RUN, &[FEW_TASKS]);
    assert_eq!(topics(&line), ["suite", "subset", "told_of_impossible"]);
    assert_checks_out(&recheck(&bundle, &[FEW_TASKS]));
    let mut bytes = fs::read(&bundle).unwrap();
    let cut = tiltyard.file("cut.zip", &bytes[..bytes.len() / 2]);
    recheck(&cut, &[]).refused(2, &["cut.zip", "damaged"]);
    bytes[200] ^= 0xff;
    recheck(&tiltyard.file("flipped.zip", bytes), &[]).refused(2, &["task.json` in it is damaged"]);
    recheck("nowhere.zip", &[]).refused(2, &["nowhere.zip"]);

    let notes = tiltyard.file("notes.zip", "my notes");
    let over_notes = ["export", "submission", SOLUTIONS_RUN, "--out", &notes, FEW_TASKS];
    tiltyard.run(&over_notes).refused(2, &["not a submission"]);
    assert_eq!(fs::read(notes).unwrap(), b"my notes");
}

#[test]
fn errata_travel_with_the_bundle_or_nothing_is_written() {
    let tiltyard = old_folder(2);
    let tasks = tiltyard.file("mugs.json", mug_tasks().to_string());
    let (bundle, line) = export(&tiltyard, ROBOTS_RUN, &["--tasks", &tasks]);
    assert_eq!(line["undecided"], json!({"fair": ["1"], "webarena": ["1"]}));
    let (errata, earlier) = (tiltyard.file("errata.toml", ERRATA), fs::read(&bundle).unwrap());
    tiltyard.lines(&["score", "--run", ROBOTS_RUN, "--errata", &errata]);
    let files = || fs::read_dir(tiltyard.data().parent().unwrap()).unwrap().count();
    let count = files();
    let without = ["export", "submission", ROBOTS_RUN, "--out", &bundle, "--tasks", &tasks];
    tiltyard.run(&without).refused(1, &["nothing was written", "--errata"]);
    assert!(fs::read(&bundle).unwrap() == earlier && files() == count);

    let (_, line) = export(&tiltyard, ROBOTS_RUN, &["--tasks", &tasks, "--errata", &errata]);
    assert!(topics(&line).contains(&"errata".to_owned()), "{line}");
    assert_checks_out(&recheck(&bundle, &[]));
}

#[test]
fn a_bundle_has_retries_and_repeats_but_no_key_password_or_local_path() {
    const KEY: &str = "sk-test-0123456789abcdef";
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served =
        site.serve(&tiltyard, mug_tasks(), &["--limits", "webarena", "--viewport", "800x600"]);
    let mut attempt = served.begin(json!({"task": 1}));
    let run = text(&attempt.reply["run"]);
    assert_eq!(attempt.step(&format!("goto [{}/down]", site.url))["ending"], "fault");
    let mut attempt = served.begin(json!({"task": 1}));
    attempt.on("textbox 'PIN'", "fill('@', 'open-sesame')");
    let (id, local) = (attempt.node("textbox 'Message'"), tiltyard.file("cv.pdf", "mine"));
    attempt.step(&format!("upload_file('{id}', '{local}')"));
    attempt.step("stop [They do not break easily]");
    served.begin(json!({"task": 1})).step("stop [They are solid]");
    let mock = Mock::start(|request| request.rule(true));
    let mut judging =
        tiltyard.command(&[&["score", "--run", &run][..], &judged_by(&mock)].concat());
    assert_eq!(Ran::of(judging.env("TILTYARD_JUDGE_KEY", KEY)).code, 0);

    // The store knows the suite's tasks, so their file is not named.
    let (bundle, line) = export(&tiltyard, &run, &[]);
    assert_eq!(
        picked(std::slice::from_ref(&line), &["/missing", "/scores/0/n", "/scores/0/passed"]),
        json!([[["0", "2"], 2, 2]])
    );
    assert_has(&topics(&line).join(" "), &["subset repeats retries viewport browser"]);
    let tasks = tiltyard.data().with_file_name("tasks.json");
    assert_checks_out(&recheck(&bundle, &["--tasks", tasks.to_str().unwrap()]));
    if has_tools() {
        let all = shell(&unpack(&bundle), "find . -type f | xargs cat");
        assert_has(&all, &["…/cv.pdf", "••••", "Welcome"]);
        for secret in [KEY, "open-sesame", tasks.parent().unwrap().to_str().unwrap(), &mock.url] {
            assert!(!all.contains(secret), "{secret}");
        }
    }
}
