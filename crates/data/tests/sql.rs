use tiltyard_data::{
    DatabaseKind::{Mysql, Postgresql, Sqlite},
    as_inline_sql, check_own_statement, check_statement, inline_sql,
};

#[test]
fn anyones_sql_may_only_read_tables() {
    for (kind, sql, says) in [
        (Mysql, "SELECT 1 INTO OUTFILE 'x'", "has `INTO`"),
        (Mysql, "SELECT 1.INTO @x", "has `INTO`"),
        (Mysql, "SELECT 1.0INTO @x", "`0INTO` outside quotes"),
        (Mysql, "SELECT `LOAD_FILE`('x')", "only read the site's tables"),
        (Mysql, r"SELECT 'a\' INTO @x -- '", "backslash before a quote"),
        (Mysql, r"SELECT 1 \G", "a command for the client"),
        (Mysql, "source x", "not a statement that reads"),
        (Postgresql, "SELECT pg_catalog.\"pg_read_file\"('x')", "only read the site's tables"),
        (Postgresql, "SELECT query_to_xml('x', true, true, '')", "only read the site's tables"),
        (Postgresql, "SELECT U&\"a\"()", "`U&`"),
        (Postgresql, "SELECT 1 AS €$$; SELECT 2 --$$", "`€` outside quotes"),
        (Postgresql, "SELECT 1$$ a 1$$", "outside quotes"),
        (Sqlite, "SELECT [writefile]('x', 'y')", "only read the site's tables"),
        (Sqlite, "SELECT edit /* */ ('x')", "only read the site's tables"),
        (Sqlite, "SELECT * FROM 'fsdir' WHERE path = 'x'", "only read the site's tables"),
        (Sqlite, "SELECT 1;\n.tables", "several statements"),
        (Sqlite, "SELECT '\0'", "U+0000"),
    ] {
        let message = check_statement(sql, kind).expect_err(sql).message;
        assert!(message.contains(says), "{sql}: {message}");
    }
    assert!(check_own_statement("SELECT readfile('x')", Sqlite).is_ok());
}

#[test]
fn ordinary_sql_is_let_through() {
    for (kind, sql) in [
        (Mysql, r"SELECT t1.into, 1.5e-3, 0x1F, 'it''s \\d é €', größe FROM t1 WHERE a = :a"),
        (Postgresql, r"SELECT E'\'', $a$ ; $a$, x::text, u & 1 FROM pg_tables"),
        (Sqlite, r"SELECT edit, '\' FROM [2 fast]"),
    ] {
        let statement = check_statement(sql, kind).unwrap();
        assert_eq!(inline_sql(&as_inline_sql(&statement)), Some(sql));
    }
    assert_eq!(inline_sql("page_text"), None);
}

#[test]
fn a_name_is_quoted_unless_it_surely_needs_no_quotes() {
    let names = ["page_title", "id", "order", "current_user", "Mixed_case", "a`b"];
    let written = ["page_title", "id", "`order`", "`current_user`", "`Mixed_case`", "`a``b`"];
    assert_eq!(names.map(|name| Mysql.name(name)), written);
}
