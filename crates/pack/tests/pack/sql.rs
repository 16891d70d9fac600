use tiltyard_pack::{
    DatabaseKind::{self, Mysql, Postgresql, Sqlite},
    QuerySource, SqlPart, split_sql,
};
use tiltyard_task::Problems;

use crate::{SMALLEST, Shelf, says};

#[track_caller]
fn has_parameters(kind: DatabaseKind, sql: &str, wanted: &[&str]) {
    let (mut joined, mut names) = (String::new(), Vec::new());
    for part in split_sql(sql, kind) {
        match part {
            SqlPart::Text(text) => joined += text,
            SqlPart::Parameter(name) => {
                joined += &format!(":{name}");
                names.push(name);
            }
        }
    }
    assert_eq!((&*joined, &*names), (sql, wanted), "{kind:?}");
}

fn stored(kind: &str, sql: &str) -> Result<String, Problems> {
    let database = format!("[database]\nkind = '{kind}'\nclient = ['client']");
    let quoted = serde_json::Value::from(sql);
    let pack = Shelf::new().read(format!("{SMALLEST}{database}\n[query.q]\nsql = {quoted}"))?;
    let QuerySource::Sql(sql) = &pack.queries["q"].source else { panic!("it is not SQL") };
    Ok(sql.clone())
}

#[test]
fn quotes_and_comments_hide_parameters() {
    for kind in [Mysql, Postgresql, Sqlite] {
        has_parameters(kind, "a=:a_1,':b''é:c',\":d\" /* :e */ -- :f\n+:g", &["a_1", "g"]);
        has_parameters(kind, ":a::text, '12:30', x[1:2], @v := 1, é", &["a"]);
        has_parameters(kind, ":a, 'never closed :b\\", &["a"]);
    }
}

#[test]
fn each_database_has_its_own_quotes() {
    has_parameters(Mysql, r"'\' :a' :b", &["b"]);
    has_parameters(Sqlite, r"'\' :a ':b'", &["a"]);
    has_parameters(Postgresql, r"'\' :a E'\' :b' date'\' :c", &["a", "c"]);
    has_parameters(Mysql, "`:a` 1--:b # :c", &["b"]);
    has_parameters(Sqlite, "`:a` [:b] 1--:c", &[]);
    has_parameters(Postgresql, "$$:a$$ $x$ $$ :b $x$ a$x$ # x[:c]", &["c"]);
    has_parameters(Postgresql, "/* /* */ :a */ :b", &["b"]);
    has_parameters(Sqlite, "/* /* */ :a", &["a"]);
}

#[test]
fn a_statement_is_kept_on_one_line_but_for_its_texts() {
    let written = "-- Why.\n SELECT 'a;\n  b' /* c */\n/\n2,\u{a0}t.update, \"delete\" ; -- end";
    assert_eq!(stored("sqlite", written).unwrap(), "SELECT 'a;\n  b' / 2, t.update, \"delete\"");
    for sql in ["(SELECT 1) UNION (SELECT 2)", "CHECKSUM TABLE a", "select replace(a, '{{', @b)"] {
        assert_eq!(stored("mysql", sql).unwrap(), sql);
    }
}

#[test]
fn only_one_statement_that_reads_is_a_query() {
    for (kind, sql, part) in [
        ("mysql", "SELECT 1; SELECT 2", "several statements"),
        ("mysql", "delete from notes", "not a statement that reads"),
        ("mysql", "-- nothing", "not a statement that reads"),
        ("mysql", "SELECT 1 INTO OUTFILE 'x'", "has `INTO`"),
        ("mysql", "SELECT 1 /*! , 2 */", "a comment that the database would run"),
        ("mysql", r"SELECT 1 \G", "a command for the client"),
        ("mysql", r"SELECT 'it\'", "never ends"),
        ("mysql", "SELECT {{title}}", "`:name`"),
        ("postgresql", r"SELECT 1 \gexec", "a command for the client"),
        ("postgresql", "WITH a AS (DELETE FROM notes RETURNING *) TABLE a", "has `DELETE`"),
        ("sqlite", ".tables", "not a statement that reads"),
        ("sqlite", "SELECT ?", "`:name`"),
        ("sqlite", "SELECT $title", "`:name`"),
    ] {
        says(stored(kind, sql), &["line 14", "query.q.sql", part]);
    }
}
