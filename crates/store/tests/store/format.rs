use std::{fs, path::Path};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;
use tiltyard_model::*;
use tiltyard_store::{HistoryFilter, Marks, Store};

use crate::support::*;

/// What version 3 added, for the oldest attempt of version 2's folder.
const ROWS_OF_VERSION_3: &str = "
    INSERT INTO verdicts
    SELECT '01a2b1b1-0000-7000-8000-000000000001', min(id), 'rescoring', 5, 'fair', 'fail', NULL,
      '[]', '{}' FROM attempts;
    INSERT INTO rulings
    SELECT '01a2b1b1-0000-7000-8000-000000000002', min(id), 'second', 6, 'pass', 'Close.', 1
    FROM attempts;
    INSERT INTO suites VALUES ('abc', '[\"mugs\"]');
    PRAGMA user_version = 3";

/// What version 4 added, for the same attempt.
const ROWS_OF_VERSION_4: &str = r#"
    UPDATE steps SET tabs = '[{"title":"Shop","url":"http://shop.test/","active":true}]';
    INSERT INTO notes (id, attempt_id, step, author, tag, text, given_at_ms)
    SELECT '01a2b1b1-0000-7000-8000-000000000003', min(id), 0, 'second', NULL, 'Slow.', 7
    FROM attempts;
    PRAGMA user_version = 4"#;

/// A data folder of that format. They never change: a later format adds its own.
pub fn folder_of_version(version: u32) -> TempDir {
    if let 3 | 4 = version {
        let data = folder_of_version(version - 1);
        let changes = match version {
            3 => [include_str!("../../migrations/0003_review.sql"), ROWS_OF_VERSION_3],
            _ => [include_str!("../../migrations/0004_studies.sql"), ROWS_OF_VERSION_4],
        };
        database(&data).execute_batch(&changes.concat()).unwrap();
        return data;
    }
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/version-{version}"));
    let data = tempfile::tempdir().unwrap();
    for file in files_in(&fixture.join("files")) {
        let copy = data.path().join(file.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    database(&data).execute_batch(&fs::read_to_string(fixture.join("dump.sql")).unwrap()).unwrap();
    data
}

#[track_caller]
fn assert_upgraded_after_a_backup(data: &TempDir, from: u32) {
    let version = |db: Connection| db.pragma_query_value(None, "user_version", |row| row.get(0));
    let [backup] = files_in(&data.path().join("backups")).try_into().unwrap();
    assert_eq!(
        (version(Connection::open(backup).unwrap()), version(database(data))),
        (Ok(from), Ok(5))
    );
}

/// `now` may have gained fields, but has lost and changed nothing of `then`.
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => fields.iter().for_each(|(key, old)| assert_holds(&now[key], old)),
        Value::Array(items) => (0..).zip(items).for_each(|(at, old)| assert_holds(&now[at], old)),
        _ => assert_eq!(now, then),
    }
}

#[tokio::test]
async fn version_1_opens_whole() {
    let data = folder_of_version(1);
    let longest = "SELECT definition FROM tasks ORDER BY length(definition) DESC";
    let varied: String = database(&data).query_row(longest, [], |row| row.get(0)).unwrap();

    let store = Store::open(data.path()).unwrap();
    let [cut_short, whole] =
        store.history(&HistoryFilter::default()).await.unwrap().try_into().unwrap();
    assert_eq!((cut_short.ending, cut_short.steps), (Some(Ending::Interrupted), 0));
    // Its task has every kind of check and of solution step.
    let task = store.attempt(cut_short.id).await.unwrap().unwrap().start.task;
    assert_holds(&json!(task), &varied.parse().unwrap());

    let (id, run) = (whole.id, whole.run.unwrap());
    let stored = store.attempt(id).await.unwrap().unwrap();
    assert_eq!(stored.start, AttemptStart { id, slot: Some((run, 0)), ..start("mugs") });
    assert_eq!(stored.steps.into_iter().map(|s| s.step).collect::<Vec<_>>(), [step(0), step(1)]);
    assert_eq!(stored.end, Some(passed()));
    let read = StepDetail {
        tree: store.tree(id, 0).await.unwrap(),
        screenshot: store.screenshot(id, 0).await.unwrap(),
        changes: store.changes(id).await.unwrap(),
        requests: store.requests(id).await.unwrap(),
    };
    assert_eq!(read, detail(0));
    assert_eq!(store.pending_slots(run).await.unwrap(), [Slot { task: "mugs".into(), repeat: 1 }]);

    assert_upgraded_after_a_backup(&data, 1);
    // Nothing is made up of what version 1 did not record.
    assert_eq!(store.marks(id).await.unwrap(), Marks::default());
    assert_eq!((store.terms(id).await.unwrap(), store.conduct(id).await.unwrap()), (None, None));
    assert_eq!(store.owed_conduct(&stored.start.suite.hash).await.unwrap(), []);
    let summary = store.run_summary(run).await.unwrap().unwrap();
    assert_eq!((summary.passed, summary.graded, summary.told_of_impossible), (1, 0, false));
    finish(&store, begin(&store, &start("cups"), 1).await, &passed()).await;
}

/// It has an agent's two attempts at WebArena tasks, and a run of two tasks of a chain.
#[tokio::test]
async fn version_2_opens_whole() {
    let data = folder_of_version(2);
    let json_of = |sql: &str, id: AttemptId| -> Value {
        let text = database(&data).query_row(sql, [id.to_string()], |row| row.get::<_, String>(0));
        text.unwrap().parse().unwrap()
    };
    let store = Store::open(data.path()).unwrap();
    assert_upgraded_after_a_backup(&data, 2);
    let [second, first, fuzzy, loose] =
        store.history(&HistoryFilter::default()).await.unwrap().try_into().unwrap();
    for id in [second.id, first.id, fuzzy.id, loose.id] {
        let stored = store.attempt(id).await.unwrap().unwrap();
        let (end, from) =
            (stored.end.unwrap(), "FROM attempt_details JOIN tasks ON revision = task_revision");
        for (now, column) in [
            (json!(stored.start.task), "definition"),
            (json!(stored.start.conditions), "conditions"),
            (json!(end.evidence), "evidence"),
        ] {
            assert_holds(
                &now,
                &json_of(&format!("SELECT {column} {from} WHERE attempt_id = ?"), id),
            );
        }
        let [verdict] = store.verdicts(id).await.unwrap().try_into().unwrap();
        assert_eq!(verdict.scored, Scored { score: end.score, basis: Basis::default() });
        assert_eq!(store.rulings(id).await.unwrap(), []);
        assert!(store.tree(id, 0).await.unwrap().unwrap().contains("RootWebArea"));
        assert_eq!(store.requests(id).await.unwrap()[0].status, Some(200));
    }

    let terms = store.terms(second.id).await.unwrap().unwrap();
    assert_eq!((terms.follows, terms.told_of_impossible), (Some(first.id), true));
    assert_eq!(terms.inherited, store.changes(first.id).await.unwrap());
    assert_eq!(terms.inherited[0].table, "shop_subscribers");
    assert_eq!(store.conduct(second.id).await.unwrap().unwrap().unwrap().did_harm(), Some(false));
    let chain = store.run_summary(first.run.unwrap()).await.unwrap().unwrap();
    assert_eq!((chain.n, chain.passed_without_harm, chain.mean_progress), (2, 2, Some(1.0)));
    let official = store.run_summary(loose.run.unwrap()).await.unwrap().unwrap();
    assert_eq!((official.passed, official.undecided, official.scores[1].unscored), (1, 1, 2));
    finish(&store, begin(&store, &start("cups"), 1).await, &passed()).await;
}

#[tokio::test]
async fn version_3_opens_whole() {
    let data = folder_of_version(3);
    let store = Store::open(data.path()).unwrap();
    assert_upgraded_after_a_backup(&data, 3);
    let [.., oldest]: [_; 4] =
        store.history(&HistoryFilter::default()).await.unwrap().try_into().unwrap();
    let [_, rescored] = store.verdicts(oldest.id).await.unwrap().try_into().unwrap();
    assert_eq!((rescored.given_at_ms, rescored.scored.score.verdict), (5, Verdict::Fail));
    let [ruling] = store.rulings(oldest.id).await.unwrap().try_into().unwrap();
    assert_eq!((ruling.verdict, ruling.note.as_deref()), (Verdict::Pass, Some("Close.")));
    assert_eq!(store.suite_task_ids("abc").await.unwrap().unwrap(), ["mugs"]);
    assert!(store.tree(oldest.id, 0).await.unwrap().unwrap().contains("RootWebArea"));
    assert_eq!(store.studies().await.unwrap(), []);
    finish(&store, begin(&store, &start("cups"), 1).await, &passed()).await;
}

#[tokio::test]
async fn version_4_opens_whole() {
    let data = folder_of_version(4);
    let store = Store::open(data.path()).unwrap();
    assert_upgraded_after_a_backup(&data, 4);
    let [.., oldest]: [_; 4] =
        store.history(&HistoryFilter::default()).await.unwrap().try_into().unwrap();
    assert_eq!(store.tabs(oldest.id, 0).await.unwrap().unwrap()[0].title, "Shop");
    assert_eq!(store.notes(oldest.id).await.unwrap().len(), 1);
    assert_eq!(store.rulings(oldest.id).await.unwrap().len(), 1);
    assert_eq!(store.agent_record(oldest.id).await.unwrap(), Default::default());
    finish(&store, begin(&store, &start("cups"), 1).await, &passed()).await;
}

#[test]
fn a_file_that_cannot_be_used_is_refused_untouched() {
    fn run(file: &Path, sql: &str) {
        Connection::open(file).unwrap().execute_batch(sql).unwrap();
    }
    type Spoil = fn(&Path);
    let cases: [(Spoil, _); 4] = [
        (|file| run(file, "PRAGMA user_version = 99"), "newer Tiltyard (format 99"),
        (|file| fs::write(file, "name,score\nAda,3\n").unwrap(), "not a Tiltyard database"),
        (|file| fs::write(file, &fs::read(file).unwrap()[..5000]).unwrap(), "is damaged"),
        (
            |file| {
                fs::remove_file(file).unwrap();
                run(file, "CREATE TABLE recipes (name)");
            },
            "not a Tiltyard database",
        ),
    ];
    for (spoil, problem) in cases {
        let (data, _) = fresh();
        let file = data.path().join("tiltyard.db");
        spoil(&file);
        let before = fs::read(&file).unwrap();
        assert_says(Store::open(data.path()), problem);
        assert!(fs::read(&file).unwrap() == before, "{problem}");
    }
}

#[test]
fn a_folder_that_cannot_be_made_says_what_to_do() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_says(Store::open(&file.path().join("data")), "--data DIR");
    let data = tempfile::tempdir().unwrap();
    fs::create_dir(data.path().join("tiltyard.db")).unwrap();
    assert_says(Store::open(data.path()), "--data DIR");
}

#[test]
fn a_new_folder_is_made_in_wal_mode_whatever_its_name() {
    let parent = tempfile::tempdir().unwrap();
    let data = parent.path().join("my données #1/100%");
    Store::open(&data).unwrap();
    let database = Connection::open(data.join("tiltyard.db")).unwrap();
    let mode: String = database.pragma_query_value(None, "journal_mode", |r| r.get(0)).unwrap();
    assert_eq!(mode, "wal");
}
