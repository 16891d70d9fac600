//! Databases of a newer and of an older Tiltyard.

use std::{fs, path::Path};

use rusqlite::{Connection, config::DbConfig};

use super::{files_in, read};
use crate::{
    small_disk::{SmallDisk, has_own_mounts},
    support::{FEW_TASKS, Tiltyard, text},
};

const VERSION_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/store/tests/version-2");

#[test]
fn every_command_refuses_a_newer_database_and_leaves_it_as_it_is() {
    let (tiltyard, other) = (Tiltyard::new(), Tiltyard::new());
    let plan = ["run", FEW_TASKS, "--agent=noop", "--plan"];
    let run = text(&tiltyard.lines(&plan)[0]["run"]);
    other.lines(&plan);
    // The newer one was killed, so its last writes are only in its journal.
    let newer = Connection::open(tiltyard.data().join("tiltyard.db")).unwrap();
    newer.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    newer.execute_batch("CREATE TABLE later (x); PRAGMA user_version = 99").unwrap();
    drop(newer);
    let stored = || {
        let mut files = files_in(&tiltyard.data());
        // It is SQLite's index of the journal, which every reader builds anew.
        files.retain(|path, _| !path.ends_with("tiltyard.db-shm"));
        files
    };
    let before = stored();

    let out = format!("--out={}", tiltyard.data().with_file_name("out").display());
    let table = tiltyard.file("table.csv", "actor,kind,task,passed\nsomeone,agent,1,true\n");
    let source = other.data().display().to_string();
    let study = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/study/study.toml");
    let commands: [&[&str]; 21] = [
        &["serve", FEW_TASKS],
        &["run", FEW_TASKS, "--agent=noop"],
        &plan,
        &["tasks", "validate", FEW_TASKS],
        &["tasks", "status", FEW_TASKS],
        &["sites", "list"],
        &["score", "--run", &run],
        &["report"],
        &["compare", "noop", "humans"],
        &["merge", &source],
        &["import", "results", &table],
        &["import", "list"],
        &["study", "add", study],
        &["study", "list"],
        &["study", "progress", "any"],
        &["study", "withdraw", "any", "P01", "--yes"],
        &["export", "results", &out],
        &["export", "tables", &out],
        &["export", "submission", &run, &out],
        &["export", "verified", &run, &out],
        &["export", "demonstrations", &out],
    ];
    for command in commands {
        tiltyard.run(command).refused(1, &["newer Tiltyard (format 99", "left as it is"]);
        assert!(stored() == before, "{command:?} changed the folder");
    }
    let doctor = tiltyard.run(&["doctor"]);
    assert!(doctor.code == 1 && format!("{doctor:?}").contains("newer Tiltyard"), "{doctor:#?}");
    // Its host shows no standard error, so it stays to tell the model.
    tiltyard.run(&["mcp", FEW_TASKS]);
    other.run(&["merge", &tiltyard.data().display().to_string()]).refused(2, &["newer Tiltyard"]);
    assert!(stored() == before);
}

fn put_version_2(data: &Path) {
    for (path, bytes) in files_in(&Path::new(VERSION_2).join("files")) {
        let copy = data.join(path.strip_prefix(VERSION_2).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, bytes).unwrap();
    }
    let dump = fs::read_to_string(format!("{VERSION_2}/dump.sql")).unwrap();
    let database = Connection::open(data.join("tiltyard.db")).unwrap();
    database.execute_batch(&format!("{dump}; PRAGMA journal_mode = WAL")).unwrap();
}

/// Something keeps the backup from being made, at first.
fn upgrade_only_after_a_backup(tiltyard: &Tiltyard, cause: &str, remove_obstacle: impl FnOnce()) {
    let (database, backups) =
        (tiltyard.data().join("tiltyard.db"), tiltyard.data().join("backups"));
    let format = || read(tiltyard, "SELECT '' || user_version FROM pragma_user_version");
    let before = fs::read(&database).unwrap();
    tiltyard.run(&["report"]).refused(1, &["only after a backup", cause]);
    assert!(fs::read(&database).unwrap() == before && files_in(&backups).is_empty());
    remove_obstacle();
    assert_eq!(format(), ["2"]);

    let report = tiltyard.lines(&["report"]);
    assert_eq!((format(), report[0]["runs"].as_array().unwrap().len()), (vec!["5".into()], 2));
    let [(_, backup)] = Vec::from_iter(files_in(&backups)).try_into().unwrap();
    fs::write(&database, backup).unwrap();
    assert_eq!(format(), ["2"]);
    assert_eq!(tiltyard.lines(&["report"]), report);
}

#[test]
fn an_upgrade_needs_a_backup_and_the_backup_can_be_restored() {
    let tiltyard = Tiltyard::new();
    put_version_2(&tiltyard.data());
    let in_the_way = tiltyard.data().join("backups");
    fs::write(&in_the_way, "").unwrap();
    upgrade_only_after_a_backup(&tiltyard, "exists", || fs::remove_file(&in_the_way).unwrap());
}

#[test]
fn a_backup_that_does_not_fit_is_not_kept() {
    if !has_own_mounts() {
        return;
    }
    let tiltyard = Tiltyard::new();
    let disk = SmallDisk::mount(&tiltyard.data());
    put_version_2(&tiltyard.data());
    disk.fill(64);
    upgrade_only_after_a_backup(&tiltyard, "the disk is full", || disk.make_room());
}
