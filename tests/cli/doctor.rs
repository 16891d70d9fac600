//! `doctor` and `completions`.

use std::{fs, process::Command};

use crate::support::{FEW_TASKS, Ran, Tiltyard, text};

fn doctor(tiltyard: &Tiltyard, flags: &[&str]) -> Ran {
    let mut command = tiltyard.command(&[&["doctor"], flags].concat());
    let no_engine = format!("unix://{}/absent.sock", tiltyard.data().display());
    Ran::of(command.env("DOCKER_HOST", no_engine).env_remove("DISPLAY"))
}

#[track_caller]
fn finding(ran: &Ran, check: &str) -> String {
    let line = ran.lines.iter().find(|line| line["check"] == check).unwrap();
    format!("{}: {}", text(&line["state"]), text(&line["detail"]))
}

#[test]
fn a_new_machine_is_fine_without_docker_or_a_display_and_nothing_is_written() {
    let tiltyard = Tiltyard::new();
    let ran = doctor(&tiltyard, &[]);
    assert_eq!(ran.code, 0, "{:?}", ran.lines);
    assert!(finding(&ran, "chromium").starts_with("ok: chromium 1"));
    assert!(finding(&ran, "docker").starts_with("warning: container sites cannot run"));
    assert!(finding(&ran, "window").starts_with("warning: "));
    assert!(!tiltyard.data().exists());
}

#[test]
fn each_broken_part_is_named() {
    let tiltyard = Tiltyard::new();
    tiltyard.lines(&["run", FEW_TASKS, "--agent=noop", "--plan"]);
    assert!(finding(&doctor(&tiltyard, &[]), "database").ends_with("and sound"));

    let data = tiltyard.data();
    let database = rusqlite::Connection::open(data.join("tiltyard.db")).unwrap();
    database.execute_batch("PRAGMA foreign_keys = OFF; DELETE FROM runs").unwrap();
    fs::write(data.join("settings.toml"), "persn = 'a'").unwrap();
    fs::create_dir(data.join("packs")).unwrap();
    fs::write(data.join("packs/mine.toml"), "adress = 1").unwrap();
    let ran = doctor(&tiltyard, &["--chromium=/bin/false"]);
    assert_eq!(ran.code, 1);
    for (check, cause) in [
        ("database", "a row of slots refers to one of runs"),
        ("settings", "persn"),
        ("packs", "mine.toml"),
        ("chromium", "/bin/false"),
    ] {
        let found = finding(&ran, check);
        assert!(found.starts_with("problem: ") && found.contains(cause), "{found}");
    }
}

/// What bash offers for the last of the words, which may be empty.
fn offered(words: &[&str]) -> Vec<String> {
    let script = r#"source <("$0" completions bash); COMP_WORDS=(tiltyard "$@"); COMP_CWORD=$#
        _tiltyard tiltyard "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    let mut bash = Command::new("bash");
    let output = bash.args(["-c", script, env!("CARGO_BIN_EXE_tiltyard")]).args(words).output();
    String::from_utf8_lossy(&output.unwrap().stdout).split_whitespace().map(Into::into).collect()
}

#[test]
fn bash_completes_commands() {
    assert_eq!(offered(&["tasks", "va"]), ["validate"]);
}

#[test]
fn bash_offers_the_words_that_a_flag_takes() {
    for [command, flag] in [["run", "--agent"], ["run", "--kind"], ["score", "--rules"]] {
        let refusal = Ran::of(&mut Tiltyard::new().command(&[command, flag, "other"])).stderr;
        let taken = Vec::from_iter(refusal.split('`').skip(1).step_by(2));
        assert!(taken.len() > 2, "{refusal}");
        assert_eq!(offered(&[command, flag, ""]), taken);
    }
}
