//! Tables, changed rows and anyone's SQL, on each real database.

use serde_json::{Value, json};
use tiltyard_data::{ColumnKind, DatabaseKind, ForeignKey, is_stand_in};
use tiltyard_pack::{Comparison, Database, Patterns};

use super::AWKWARD;
use crate::query::{Contents, Exec, answer_sql, contents};
use DatabaseKind::{Mysql, Postgresql, Sqlite};

const ODD: &str = "it's \"o`d\\d\"; :x é";

pub struct Examiner<'a, S> {
    pub site: &'a S,
    pub database: &'a Database,
    pub wanted: Comparison,
}

impl<S: Exec> Examiner<'_, S> {
    pub async fn run(&self, script: &str) {
        let mut client = self.database.client.clone();
        if self.database.kind == Mysql {
            client.arguments.push("--default-character-set=utf8mb4".into());
        }
        let output = self.site.exec(&client, &[], Some(script.as_bytes())).await.unwrap();
        assert_eq!((output.code, &*String::from_utf8_lossy(&output.stderr)), (0, ""), "{script}");
    }

    pub async fn read(&self, like: Option<&Contents>) -> Contents {
        contents::read(self.site, self.database, &self.wanted, like).await.unwrap()
    }

    /// Each changed row as its table and its two states, and the tables that were too large.
    pub async fn changes(&self, before: &Contents, script: &str) -> (Value, Vec<String>) {
        self.run(script).await;
        let found = self.read(Some(before)).await.since(before);
        let rows = found.rows.iter().map(|row| json!([row.table, row.before, row.after]));
        (rows.collect(), found.uncompared)
    }

    pub async fn sql(&self, sql: &str, with: Value) -> Result<Value, String> {
        let rows = answer_sql(self.site, self.database, sql, with.as_object().unwrap()).await;
        rows.map(|found| json!(found.rows))
    }

    /// The database has the table `note`, with [`AWKWARD`] in it.
    pub async fn examine(&mut self) {
        let kind = self.database.kind;
        let (id, bytes) = match kind {
            Mysql => ("INTEGER PRIMARY KEY AUTO_INCREMENT", "LONGBLOB"),
            Postgresql => ("SERIAL PRIMARY KEY", "TEXT"),
            Sqlite => ("INTEGER PRIMARY KEY", "BLOB"),
        };
        let odd = kind.quote(ODD);
        self.run(&format!(
            "CREATE TABLE person (id {id}, name VARCHAR(40) UNIQUE, password_hash VARCHAR(99),
                 last_login VARCHAR(9), price DECIMAL(6, 2), is_in BOOLEAN);
             CREATE TABLE pet (id {id}, owner INTEGER, story {bytes},
                 FOREIGN KEY (owner) REFERENCES person (id));
             CREATE TABLE setting (name VARCHAR(40), value VARCHAR(40), PRIMARY KEY (name));
             CREATE TABLE user_sessions (id INTEGER);
             CREATE TABLE {odd} ({odd} VARCHAR(9));
             CREATE VIEW names AS SELECT id, upper(name) AS loud FROM person;
             INSERT INTO person (name, password_hash, price) VALUES ('ada', 'hunter2', 1.25);
             INSERT INTO pet (owner, story) VALUES (1, 'Zoë'), (1, 'gone'), (NULL, 'back');
             INSERT INTO {odd} VALUES ('twin'), ('twin');"
        ))
        .await;
        self.wanted.views.insert("names".into(), vec!["id".into()]);
        let first = self.read(None).await;
        self.describes(&first);
        self.compares(&first).await;
        self.follows_new_and_dropped_tables().await;
        self.names_what_is_too_large().await;
        self.runs_only_what_reads().await;
    }

    fn describes(&self, first: &Contents) {
        let table = |name: &str| first.tables().iter().find(|table| table.name == name).unwrap();
        let (person, id) = (table("person"), vec!["id".to_owned()]);
        let columns = person.columns.iter();
        let marks = columns.map(|it| (&*it.name, it.is_auto_increment, it.is_noise, it.is_secret));
        assert_eq!(
            Vec::from_iter(marks)[..4],
            [
                ("id", true, false, false),
                ("name", false, false, false),
                ("password_hash", false, false, true),
                ("last_login", false, true, false)
            ]
        );
        assert_eq!((&person.primary_key, json!(person.unique_keys)), (&id, json!([["name"]])));
        assert_eq!(person.column("price").unwrap().kind, ColumnKind::Decimal);
        let link =
            ForeignKey { columns: vec!["owner".into()], table: "person".into(), references: id };
        assert_eq!(table("pet").foreign_keys, [link]);
        assert!(table("user_sessions").is_noise && table("names").is_view);
        assert!(!table("setting").columns[0].is_auto_increment);
        let bodies = Vec::from_iter(first.rows("note").into_iter().map(|row| row["body"].clone()));
        assert_eq!(bodies, AWKWARD);
    }

    async fn compares(&self, first: &Contents) {
        let noise = "UPDATE person SET last_login = 'now'; INSERT INTO user_sessions VALUES (1);
                     DELETE FROM pet WHERE id = 3; INSERT INTO pet VALUES (7, NULL, 'back');";
        assert_eq!(self.changes(first, noise).await, (json!([]), Vec::new()));

        let odd = self.database.kind.quote(ODD);
        let script = format!(
            "UPDATE person SET name = 'eve', password_hash = 'swordfish', is_in = true;
             DELETE FROM pet WHERE id = 2; INSERT INTO pet VALUES (8, 1, '東京');
             INSERT INTO setting VALUES ('api_key', 'sesame'); INSERT INTO {odd} VALUES ('twin');"
        );
        let (rows, _) = self.changes(first, &script).await;
        let printed = self.sql("SELECT price, is_in FROM person", json!({})).await.unwrap();
        let [price, is_in] = [0, 1].map(|at| printed[0][at].clone());
        let is_in = if self.database.kind == Mysql { json!(1) } else { is_in };
        let person = |name, hash, is_in| json!({"id": 1, "name": name, "password_hash": hash, "price": price, "is_in": is_in});
        let expected = json!([
            [ODD, null, {ODD: "twin"}],
            ["names", {"id": 1, "loud": "ADA"}, {"id": 1, "loud": "EVE"}],
            ["person", person("ada", "••••••••", Value::Null), person("eve", "•••••••• (new)", is_in)],
            ["pet", {"id": 2, "owner": 1, "story": "gone"}, null],
            ["pet", null, {"id": 8, "owner": 1, "story": "東京"}],
            ["setting", null, {"name": "api_key", "value": "••••••••"}],
        ]);
        assert_eq!(rows, expected);

        let story =
            |end| format!("UPDATE pet SET story = '{}{end}' WHERE id = 1;", "é".repeat(40_000));
        self.run(&story("a")).await;
        let (rows, _) = self.changes(&self.read(Some(first)).await, &story("b")).await;
        let [old, new] = [1, 2].map(|at| &rows[0][at]["story"]);
        assert!(
            old != new && is_stand_in(new) && new.as_str().unwrap().starts_with("ééé"),
            "{rows}"
        );
    }

    async fn follows_new_and_dropped_tables(&self) {
        let script = "CREATE TABLE extra (n INTEGER); INSERT INTO extra VALUES (5);";
        let (rows, _) = self.changes(&self.read(None).await, script).await;
        assert_eq!(rows, json!([["extra", null, {"n": 5}]]));
        let (rows, _) = self.changes(&self.read(None).await, "DROP TABLE extra;").await;
        assert_eq!(rows, json!([["extra", {"n": 5}, null]]));
    }

    async fn names_what_is_too_large(&mut self) {
        let numbers = "SELECT a.id * 4096 + b.id * 256 + c.id * 16 + d.id FROM note a, note b, note c, note d";
        self.run(&format!(
            "CREATE TABLE big (id INTEGER PRIMARY KEY); INSERT INTO big {numbers};
             CREATE TABLE heap (n INTEGER); INSERT INTO heap {numbers};"
        ))
        .await;
        let script = "INSERT INTO big VALUES (70000); DELETE FROM heap WHERE n = 1;";
        let found = self.changes(&self.read(None).await, script).await;
        assert_eq!(
            found,
            (json!([["big", null, {"id": 70000}]]), vec!["big".into(), "heap".into()])
        );
        self.wanted.newest = Patterns(vec!["b*".into()]);
        self.wanted.ignore = Patterns(vec!["heap".into()]);
        let found = self.changes(&self.read(None).await, "DELETE FROM big WHERE id = 70000;").await;
        assert_eq!(found, (json!([["big", {"id": 70000}, null]]), Vec::new()));
    }

    async fn runs_only_what_reads(&self) {
        let sql = "-- Why.\nSELECT count(*) FROM person WHERE name = :name OR 1.5e3 < 0;";
        assert_eq!(self.sql(sql, json!({"name": "eve", "unused": []})).await, Ok(json!([["1"]])));
        for (sql, says) in [
            ("DELETE FROM person", "not a statement that reads"),
            ("SELECT 1; DROP TABLE pet", "several statements"),
            ("SELECT :absent", "needs a value for `absent`"),
        ] {
            let refusal = self.sql(sql, json!({})).await.unwrap_err();
            assert!(refusal.contains(says), "{refusal}");
        }
    }
}
