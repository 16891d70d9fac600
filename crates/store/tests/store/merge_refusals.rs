//! Sources that must not be merged. Each comes after a sound one, of which nothing may stay.

use std::{fs, path::Path};

use tiltyard_store::merge::Source;

use crate::{laptop::*, support::*};

struct Bench {
    here: Laptop,
    sound: Laptop,
    /// `here` has its first participant already.
    other: Laptop,
}

impl Bench {
    async fn new() -> Self {
        let study = study(600);
        let (here, sound) = (Laptop::with(&study).await, Laptop::with(&study).await);
        let other = Laptop::with(&study).await;
        sound.sit(0, "sound").await;
        other.sit(1, "known").await;
        merge(&here, &[other.path()]).await;
        other.sit(2, "fresh").await;
        Self { here, sound, other }
    }

    async fn assert_refuses(&self, source: &Path, problem: &str) {
        let before = contents(self.here.path());
        let merged = try_merge(&self.here, &[self.sound.path(), source], false).await;
        let message = merged.expect_err(problem).to_string();
        for part in [problem, &format!("cannot merge {}", source.display()), "Nothing was merged"] {
            assert!(message.contains(part), "`{part}` is not in: {message}");
        }
        assert_same(&contents(self.here.path()), &before, problem);
    }
}

#[tokio::test]
async fn a_different_protocol_is_refused_by_name_with_what_differs() {
    let bench = Bench::new().await;
    let mut edited = study(60);
    for id in [edited.id.clone(), bench.here.study.id.clone()] {
        edited.id = id;
        let there = Laptop::with(&edited).await;
        bench.assert_refuses(there.path(), "study `Mugs` has a different protocol").await;
        bench.assert_refuses(there.path(), "`time_limit_seconds`: 60 there, 600 here").await;
    }
    let source = [Source::new(bench.sound.path())];
    let merged = bench.here.merge(&source, |_| Err("no tasks".into()), false).await;
    assert_says(merged, "the protocol of `Mugs` cannot be read: no tasks");
}

#[tokio::test]
async fn a_database_that_was_edited_is_refused() {
    let bench = Bench::new().await;
    let edits = [
        ("PRAGMA user_version = 99", "newer Tiltyard (format 99"),
        ("PRAGMA application_id = 7", "not a Tiltyard database"),
        ("UPDATE steps SET action = 'stop'", "in its `action`"),
        ("DELETE FROM steps WHERE step = 1", "its number of rows"),
        (
            "DROP TRIGGER verdicts_are_never_edited; UPDATE verdicts SET verdict = 'fail'",
            "in its `verdict`",
        ),
        (
            "DROP TRIGGER verdicts_are_never_edited; UPDATE verdicts SET id = id || '0'",
            "ended with",
        ),
        (
            "DROP TRIGGER frozen_protocols_never_change; UPDATE studies SET protocol = '{}'",
            "does not match its hash",
        ),
        ("UPDATE tasks SET definition = definition || ' '", "a task does not match its hash"),
        ("UPDATE attempts SET ending = 'vanished'", "is damaged"),
        ("UPDATE attempts SET ending = 'fault'", "cut short has a verdict"),
        ("UPDATE participants SET seat = -1", "is damaged"),
        ("UPDATE trials SET confidence = 9", "a rating is not from 1 to 5"),
        ("UPDATE step_files SET file = '../../settings.toml'", "a file that is not Tiltyard's"),
        ("PRAGMA foreign_keys = OFF; DELETE FROM participants", "refers to one that is missing"),
        ("ALTER TABLE runs ADD COLUMN extra TEXT", "`runs` is not the table"),
        (
            "ALTER TABLE suites RENAME TO old; CREATE VIEW suites AS SELECT * FROM old",
            "`suites` is not the table",
        ),
    ];
    for (sql, problem) in edits {
        let source = copy_of(bench.other.path());
        database(&source).execute_batch(sql).unwrap();
        bench.assert_refuses(source.path(), problem).await;
    }
}

#[tokio::test]
async fn a_folder_that_is_not_whole_is_refused() {
    let bench = Bench::new().await;
    fn picture(folder: &Path) -> std::path::PathBuf {
        folder.join(&traces(folder, "picture 1 of fresh")[0])
    }
    type Spoil = fn(&Path);
    let cases: [(Spoil, _); 5] = [
        (|folder| fs::remove_file(picture(folder)).unwrap(), "is missing or damaged"),
        (|folder| fs::write(picture(folder), "another").unwrap(), "does not match its hash"),
        (|folder| fs::remove_file(folder.join("tiltyard.db")).unwrap(), "has no tiltyard.db"),
        (|folder| fs::write(folder.join("tiltyard.db"), "a,b\n1,2\n").unwrap(), "not a Tiltyard"),
        (
            |folder| {
                let file = fs::File::options().write(true).open(folder.join("tiltyard.db"));
                file.unwrap().set_len(20_000).unwrap();
            },
            "is damaged",
        ),
    ];
    for (spoil, problem) in cases {
        let source = copy_of(bench.other.path());
        database(&source).execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        spoil(source.path());
        bench.assert_refuses(source.path(), problem).await;
    }
    bench.assert_refuses(bench.here.path(), "is being merged into").await;
    bench.assert_refuses(&bench.here.path().join("absent"), "No such file").await;
}

#[tokio::test]
async fn a_sources_own_triggers_and_tables_stay_behind() {
    let bench = Bench::new().await;
    let source = copy_of(bench.other.path());
    let extras = "CREATE TABLE stowaway (x);
        CREATE TRIGGER stowaway_too AFTER INSERT ON notes BEGIN DELETE FROM steps; END";
    database(&source).execute_batch(extras).unwrap();
    merge(&bench.here, &[source.path()]).await;
    assert_eq!(traces(bench.here.path(), "stowaway"), NOWHERE);
    assert_eq!(bench.here.roster(&bench.here.study.id).await.unwrap().participants.len(), 2);
}
