//! The same questions, put to each real database through its real client.

mod comparing;
mod sites;

use std::time::Duration;

use serde_json::{Value, json};
use tiltyard_model::{QueryError, Rows};
use tiltyard_pack::{Command, Database, DatabaseKind, Query, QuerySource};

use self::{
    comparing::Examiner,
    sites::{Mariadb, Postgresql, ThisMachine, command},
};
use super::{Exec, answer};
use crate::image::tests::{plain_pack, skipped};

const AWKWARD: [&str; 16] = [
    "",
    "007",
    "NULL",
    "0x41",
    " two  spaces ",
    "a\tb,c|d",
    "one\r\ntwo\n\n",
    "O'Brien's \"quote\" `x`",
    "back\\slash \\n \\u0041 \\",
    "'; DELETE FROM note; -- ",
    "\n.quit\n\\q\n\\g\ngo\n/\n",
    ":text $HOME $(false) %s",
    "<field name=\"a\">&amp;</field>",
    "Zoë 東京 🎉",
    "\u{1}\u{1a}\u{1b}\u{7f}\u{85}",
    "\u{feff}marked",
];

struct Asker<'a, S> {
    site: &'a S,
    database: Option<Database>,
}

impl<S: Exec> Asker<'_, S> {
    async fn compared(&self) -> Examiner<'_, S> {
        let database = self.database.as_ref().unwrap();
        let mut examiner = Examiner { site: self.site, database, wanted: Default::default() };
        examiner.examine().await;
        examiner
    }

    async fn ask(&self, source: QuerySource, with: Value) -> Result<Rows, QueryError> {
        let with = with.as_object().unwrap();
        let mut pack = plain_pack();
        pack.database = self.database.clone();
        pack.queries
            .insert("q".into(), Query { parameters: with.keys().cloned().collect(), source });
        answer(self.site, &pack, "q", with).await
    }

    async fn rows(&self, sql: &str, with: Value) -> Value {
        json!(self.ask(QuerySource::Sql(sql.into()), with).await.unwrap().rows)
    }

    async fn refuses(&self, sql: &str, says: &str) {
        assert_says(self.ask(QuerySource::Sql(sql.into()), json!({})).await, says);
    }
}

#[track_caller]
fn assert_says(result: Result<Rows, QueryError>, part: &str) {
    let QueryError(message) = result.map(|rows| rows.rows.len()).unwrap_err();
    assert!(message.contains(part), "`{part}` is not in: {message}");
}

/// Makes the table `note`, and asks what every database must answer alike.
async fn examine<S: Exec>(site: &S, kind: DatabaseKind, client: Command) -> Asker<'_, S> {
    let stored = |text: &str| match kind {
        DatabaseKind::Mysql => format!("X'{}'", hex::encode(text)),
        DatabaseKind::Postgresql => format!("convert_from('\\x{}', 'UTF8')", hex::encode(text)),
        DatabaseKind::Sqlite => format!("CAST(X'{}' AS TEXT)", hex::encode(text)),
    };
    let body = if kind == DatabaseKind::Mysql { "BLOB" } else { "TEXT" };
    let mut script = format!("CREATE TABLE note (id INTEGER, body {body});");
    for (id, text) in AWKWARD.iter().enumerate() {
        script += &format!("INSERT INTO note VALUES ({id}, {});", stored(text));
    }
    assert_eq!(site.exec(&client, &[], Some(script.as_bytes())).await.unwrap().code, 0);
    let database = Database { kind, client };
    let asker = Asker { site, database: Some(database.clone()) };

    for (id, text) in AWKWARD.iter().enumerate() {
        let sql = "SELECT id, body, :text AS same FROM note WHERE body = :text";
        let rows = asker.rows(sql, json!({ "text": text })).await;
        assert_eq!(rows, json!([[id.to_string(), text, text]]));
    }
    let all = asker.ask(QuerySource::Sql("SELECT body FROM note ORDER BY id".into()), json!({}));
    let rows = AWKWARD.map(|text| vec![json!(text)]).into();
    assert_eq!(all.await.unwrap(), Rows { columns: vec!["body".into()], rows });
    for (sql, rows) in [
        (
            "SELECT NULL, '', 'NULL', 1.5, 0.1, ':x'",
            json!([[null, "", "NULL", "1.5", "0.1", ":x"]]),
        ),
        ("SELECT 9007199254740993", json!([["9007199254740993"]])),
        ("SELECT ''", json!([[""]])),
        ("SELECT NULL", json!([[null]])),
        ("SELECT id, id FROM note WHERE id < 0", json!([])),
        ("WITH n AS (SELECT id FROM note) SELECT id, id FROM n WHERE id = 2", json!([["2", "2"]])),
    ] {
        assert_eq!(asker.rows(sql, json!({})).await, rows, "{sql}");
    }
    let sql = "SELECT id-:less FROM note WHERE :yes ORDER BY id DESC LIMIT :most";
    let rows = asker.rows(sql, json!({ "less": -5, "yes": true, "most": 2 })).await;
    assert_eq!(rows, json!([["20"], ["19"]]));

    let many = "SELECT a.id FROM note a, note b, note c, note d";
    asker.refuses(many, "more than 10000 rows").await;
    let most = asker.rows(&format!("{many} LIMIT 10000"), json!({})).await;
    assert_eq!(most.as_array().unwrap().len(), 10_000);
    asker.refuses("SELECT * FROM absent", "absent").await;
    asker.refuses("DELETE FROM note", "failed").await;
    asker.refuses("DROP TABLE note", "failed").await;
    assert_eq!(asker.rows("SELECT count(*) FROM note", json!({})).await, json!([["16"]]));

    let through = |client| Asker { site, database: Some(Database { kind, client }) };
    let hasty = through(Command { deadline: Duration::from_secs(1), ..database.client.clone() });
    let tables: Vec<_> = (0..10).map(|at| format!("note n{at}")).collect();
    let endless = format!("SELECT sum(n0.id + n9.id) FROM {}", tables.join(", "));
    hasty.refuses(&endless, if kind == DatabaseKind::Sqlite { "within 1 s" } else { "time" }).await;
    through(command(&["true"])).refuses("SELECT 1", "no whole result").await;
    let in_shell = through(command(&["sh", "-c", &database.client.arguments.join(" ")]));
    assert_eq!(in_shell.rows("SELECT 1", json!({})).await, json!([["1"]]));
    asker
}

#[tokio::test]
async fn mariadb_answers() {
    let Some(site) = Mariadb::start().await else { return };
    let asker = examine(&site, DatabaseKind::Mysql, command(&["mariadb", "site"])).await;
    let sql = "SELECT :text, CAST(1.5 AS DECIMAL(4, 2)), DATE('2024-03-09')";
    let rows = asker.rows(sql, json!({ "text": "a\0b" })).await;
    assert_eq!(rows, json!([["a\0b", "1.50", "2024-03-09"]]));
    let sql = "SELECT CONVERT(:text USING latin1), '0x41', NULL";
    let rows = asker.rows(sql, json!({ "text": "<Zoë>\r\n" })).await;
    assert_eq!(rows, json!([["<Zoë>\r\n", "0x41", null]]));
    let sql = "SELECT length(group_concat(repeat('x', 100000) SEPARATOR '')) FROM note";
    assert_eq!(asker.rows(sql, json!({})).await, json!([["1600000"]]));
    assert_eq!(asker.rows("CHECKSUM TABLE note", json!({})).await[0][0], "site.note");
    asker.refuses("SELECT 1, X'ff00'", "not UTF-8 text in column 2").await;
    asker.refuses("DO 1", "no whole result").await;

    let mut examiner = asker.compared().await;
    let script = "CREATE DATABASE other;
                  CREATE TABLE other.note (raw VARBINARY(9), old VARCHAR(9) CHARACTER SET latin1);";
    examiner.run(script).await;
    examiner.wanted.schemas = vec!["site".into(), "other".into()];
    let script = "INSERT INTO other.note VALUES (X'ff00', 'Zoë');";
    let (rows, _) = examiner.changes(&examiner.read(None).await, script).await;
    assert_eq!(rows, json!([["other.note", null, {"raw": "⟦bytes ff00⟧", "old": "Zoë"}]]));
}

#[tokio::test]
async fn postgresql_answers() {
    let Some(server) = Postgresql::start().await else { return };
    let asker = examine(&ThisMachine, DatabaseKind::Postgresql, server.client()).await;
    let sql = "SELECT true, :n::text, (SELECT body FROM note WHERE id = :id)";
    assert_eq!(asker.rows(sql, json!({ "n": -5, "id": "1" })).await, json!([["t", "-5", "007"]]));
    asker.refuses("SELECT id FROM note FOR UPDATE", "read-only").await;
    let nul = asker.ask(QuerySource::Sql("SELECT :text".into()), json!({ "text": "a\0" }));
    assert_says(nul.await, "U+0000");

    let examiner = asker.compared().await;
    examiner.run("CREATE SCHEMA other; CREATE TABLE other.note (raw BYTEA, tags TEXT[]);").await;
    let script = r"INSERT INTO other.note VALUES ('\xff00', '{a,b}');";
    let (rows, _) = examiner.changes(&examiner.read(None).await, script).await;
    assert_eq!(rows, json!([["other.note", null, {"raw": r"\xff00", "tags": "{a,b}"}]]));
}

#[tokio::test]
async fn sqlite_answers() {
    if ThisMachine.exec(&command(&["sqlite3", "-version"]), &[], None).await.is_err() {
        return skipped("there is no sqlite3").unwrap_or_default();
    }
    let folder = tempfile::tempdir().unwrap();
    let client = command(&["sqlite3", folder.path().join("site.db").to_str().unwrap()]);
    let asker = examine(&ThisMachine, DatabaseKind::Sqlite, client).await;
    let rows = asker.rows("SELECT X'610062', X'', 2.0, 0.1 + 0.2", json!({})).await;
    assert_eq!(rows, json!([["a\0b", "", "2.0", "0.3"]]));
    asker.refuses("SELECT X'ff'", "not UTF-8").await;

    let examiner = asker.compared().await;
    examiner.run("CREATE VIRTUAL TABLE words USING fts5 (word);").await;
    let script = "INSERT INTO words VALUES ('indexed');";
    assert_eq!(examiner.changes(&examiner.read(None).await, script).await.0, json!([]));
    std::fs::remove_file(folder.path().join("site.db")).unwrap();
    asker.refuses("SELECT 1", "unable to open").await;
}

#[tokio::test]
async fn a_program_answers() {
    let asker = Asker { site: &ThisMachine, database: None };
    let run = async |script: &str, with| {
        asker.ask(QuerySource::Run(command(&["sh", "-c", script])), with).await
    };
    let script = r#"printf '%s\t%s\t\r\n\nlast' "$TILTYARD_PAGE_NAME" "$TILTYARD_N""#;
    let rows = run(script, json!({ "page_name": "$(false) 'é' \\", "n": 7 })).await.unwrap().rows;
    assert_eq!(json!(rows), json!([["$(false) 'é' \\", "7", ""], [""], ["last"]]));
    assert_eq!(run("true", json!({})).await.unwrap().rows.len(), 0);
    assert_says(
        run("echo half; echo broken >&2; exit 4", json!({})).await,
        "code 4\nIt says:\n  broken",
    );
    assert_says(run("cat /no/such/file | sort", json!({})).await, "/no/such/file");
    assert_says(run("seq 10001", json!({})).await, "more than 10000 rows");
    assert_says(
        run("true", json!({ "n": [1] })).await,
        "a text, a number or a truth value for `n`",
    );
}

#[tokio::test]
async fn a_wrong_name_or_argument_is_named() {
    let mut pack = plain_pack();
    let source = QuerySource::Run(command(&["true"]));
    pack.queries.insert("page".into(), Query { parameters: vec!["title".into()], source });
    for (name, with, says) in [
        ("pages", json!({}), "`plain` has no query `pages`; it has `page`"),
        ("page", json!({}), "needs a value for `title`"),
        ("page", json!({ "titel": "x" }), "has no parameter `titel`; it has `title`"),
    ] {
        assert_says(answer(&ThisMachine, &pack, name, with.as_object().unwrap()).await, says);
    }
}
