use serde_json::{Value, json};
use tiltyard_host::{World, WorldCopy};
use tiltyard_model::{RowChange, WorldQuery};

use crate::{notes::notes, support::assert_has};

fn world(extra: &'static str) -> World {
    World::generate(&notes(extra), 7).unwrap()
}

fn change(copy: &WorldCopy, sql: &str) -> Vec<RowChange> {
    copy.db().lock().execute_batch(sql).unwrap();
    copy.take_changes().unwrap()
}

fn query(copy: &WorldCopy, sql: &str) -> Result<Value, String> {
    let parameters = json!({"text": "two", "ids": [2, 5], "unused": 1, "half": 0.5});
    let rows = copy.query(sql, parameters.as_object().unwrap());
    rows.map(|found| json!(found.rows)).map_err(|error| error.0)
}

fn contents(copy: &WorldCopy) -> [Value; 2] {
    ["notes", "notes_tags"].map(|t| query(copy, &format!("SELECT rowid, * FROM {t}")).unwrap())
}

#[test]
fn changes_are_net_and_rebuild_the_world() {
    let world = world("");
    for (sql, expected) in [
        ("INSERT INTO notes VALUES (3, json('{\"é\":1}'), 0.1 + 0.2)", "+notes3"),
        (
            "UPDATE notes SET text = 'a' WHERE id = 1; UPDATE notes SET text = 'b' WHERE id = 1",
            "~notes1",
        ),
        ("UPDATE notes SET text = text", ""),
        ("UPDATE notes_tags SET tag = 1; UPDATE notes_tags SET tag = 'even'", ""),
        ("INSERT INTO notes (id) VALUES (3); DELETE FROM notes WHERE id = 3", ""),
        ("BEGIN; DELETE FROM notes; ROLLBACK", ""),
        ("INSERT INTO _sessions DEFAULT VALUES", ""),
        ("DELETE FROM notes_tags", "-notes_tags1"),
        ("DELETE FROM notes WHERE id = 2", "-notes_tags1 -notes2"),
        ("REPLACE INTO notes VALUES (1, 'other', 2)", "~notes1"),
        ("REPLACE INTO notes VALUES (9, 'seed 7', 2)", "-notes1 +notes9"),
        ("UPDATE notes SET id = 9 WHERE id = 1", "-notes1 +notes9"),
        (
            "UPDATE notes SET text = id; UPDATE notes SET text = iif(id = 1, 'two', 'seed 7')",
            "~notes1 ~notes2",
        ),
    ] {
        let (copy, rebuilt) = (world.copy().unwrap(), world.copy().unwrap());
        let changes = change(&copy, sql);
        let brief = changes.iter().map(|change| match (&change.before, &change.after) {
            (None, _) => format!("+{}{}", change.table, change.rowid),
            (_, None) => format!("-{}{}", change.table, change.rowid),
            _ => format!("~{}{}", change.table, change.rowid),
        });
        assert_eq!(brief.collect::<Vec<_>>().join(" "), expected, "{sql}");
        assert_eq!(copy.take_changes().unwrap(), []);

        rebuilt.apply(&changes).unwrap();
        assert_eq!(contents(&rebuilt), contents(&copy), "{sql}");
        assert_eq!(rebuilt.take_changes().unwrap(), []);
    }
}

#[test]
fn a_change_holds_whole_rows_even_where_the_site_has_triggers() {
    let world = world(
        "CREATE TRIGGER stamp AFTER UPDATE OF text ON notes
         BEGIN UPDATE notes SET \"order\" = \"order\" + 1 WHERE id = NEW.id; END;
         CREATE VIRTUAL TABLE notes_search USING fts5(text);
         INSERT INTO notes_search VALUES ('red mug')",
    );
    let copy = world.copy().unwrap();
    let changes = change(&copy, "UPDATE notes SET text = 'new' WHERE id = 1");
    let before = json!({"id": 1, "text": "seed 7", "order": 1.5});
    let after = json!({"id": 1, "text": "new", "order": 2.5});
    assert_eq!(
        json!(changes),
        json!([{"table": "notes", "rowid": 1, "before": before, "after": after}])
    );
    assert_eq!(query(&copy, "SELECT * FROM notes_search('mug')"), Ok(json!([["red mug"]])));
}

#[test]
fn changes_that_do_not_fit_are_not_applied_at_all() {
    let copy = world("").copy().unwrap();
    let fresh = contents(&copy);
    for (table, after) in [("_journal", json!({})), ("notes", json!({"x\") --": 1}))] {
        let changes = json!([
            {"table": "notes", "rowid": 1},
            {"table": table, "rowid": 1, "after": after},
        ]);
        copy.apply(&serde_json::from_value::<Vec<_>>(changes).unwrap()).unwrap_err();
        assert_eq!(contents(&copy), fresh);
    }
    assert_eq!(change(&copy, "DELETE FROM notes WHERE id = 2").len(), 2);
}

#[test]
fn a_copy_outlives_its_world_and_grows_only_so_far() {
    let db = world("").copy().unwrap().db();
    let db = db.lock();
    let grow = || db.execute("INSERT INTO notes_tags VALUES (1, hex(zeroblob(5000000)))", []);
    assert_eq!((0..10).take_while(|_| grow().is_ok()).count(), 6);
    assert_has(&grow().unwrap_err().to_string(), "full");
    let health: String = db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(health, "ok");
    // Closing now rolls back, which writes to the copy's memory for the last time.
    db.execute_batch("PRAGMA cache_size = 2; BEGIN; DELETE FROM notes").unwrap();
}

#[test]
fn a_table_that_cannot_be_journalled_is_refused() {
    for table in ["CREATE TABLE odd (a PRIMARY KEY) WITHOUT ROWID", "CREATE TABLE odd (a BLOB)"] {
        assert_has(&World::generate(&notes(table), 0).err().unwrap().to_string(), "`odd`");
    }
}

#[test]
fn queries_read() {
    let copy = world("").copy().unwrap();
    for (sql, expected) in [
        ("SELECT * FROM notes; -- all", json!([[1, "seed 7", 1.5], [2, "two", null]])),
        ("SELECT id * :half FROM notes WHERE text = :text", json!([[1.0]])),
        (
            "SELECT text FROM notes WHERE id IN (SELECT value FROM json_each(:ids))",
            json!([["two"]]),
        ),
        (
            "WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT 2 FROM n) SELECT sum(i) FROM n",
            json!([[3]]),
        ),
    ] {
        assert_eq!(query(&copy, sql), Ok(expected));
    }
}

#[test]
fn queries_do_nothing_else_and_say_why() {
    let copy = world("").copy().unwrap();
    let endless = "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n)";
    for (sql, problem) in [
        ("DELETE FROM notes RETURNING id", "only read"),
        ("CREATE TEMP TABLE t (a)", "only read"),
        ("ATTACH ':memory:' AS other", "only read"),
        ("PRAGMA foreign_keys = OFF", "only read"),
        ("VACUUM", "only read"),
        ("BEGIN", "only read"),
        (" -- nothing", "empty"),
        ("SELECT 1; DELETE FROM notes", "single SELECT"),
        ("SELECT 1; SELECT 2", "several statements"),
        ("SELECT load_extension('none')", "not authorized"),
        ("SELECT \"txet\" FROM notes", "no such column"),
        ("SELECT :absent", "`:absent`"),
        ("SELECT x'00'", "hex()"),
        ("SELECT zeroblob(500000000)", "more than 1 MB"),
        (&format!("{endless} SELECT i FROM n"), "more than 10000 rows"),
        (&format!("{endless} SELECT count(*) FROM n"), "more than 3 s"),
    ] {
        let error = query(&copy, sql).unwrap_err();
        assert!(error.contains(problem), "{sql}: {error}");
    }
    // The site is held to none of those limits afterwards.
    let large = "INSERT INTO notes (text) VALUES (hex(zeroblob(1000000)))";
    assert_eq!(change(&copy, &format!("{large}; DELETE FROM notes WHERE id = 2")).len(), 3);
}
