//! Asks each database for its tables. The lines, by tag:
//!
//! - `here`: the client's own schema
//! - `table`: schema, table
//! - `column`: schema, table, column, type, 1 if auto-increment
//! - `key`: schema, table, the key's name, 1 if primary, column
//! - `link`: schema, table, the foreign key's name, column, and the schema, table and column it names

use tiltyard_data::DatabaseKind::{self, Mysql, Postgresql, Sqlite};
use tiltyard_pack::Comparison;

use super::script::select;
use crate::query::{Fault, bind::literal};

/// A view's schema, if it is given, and its name.
pub(super) fn split_view(view: &str) -> (Option<&str>, &str) {
    view.split_once('.').map_or((None, view), |(schema, name)| (Some(schema), name))
}

pub(super) fn statements(kind: DatabaseKind, wanted: &Comparison) -> Result<Vec<String>, Fault> {
    let text = |name: &str| literal("[changes]", &name.into(), kind);
    let schemas = wanted.schemas.iter().map(|schema| text(schema)).collect::<Result<_, _>>()?;
    let mut views = Vec::new();
    for (schema, name) in wanted.views.keys().map(|view| split_view(view)) {
        views.push((schema.map(text).transpose()?, text(name)?));
    }
    Ok(match kind {
        Mysql => mysql(schemas, views),
        Postgresql => postgresql(schemas, views),
        Sqlite => sqlite(views),
    })
}

/// As SQL literals.
type Views = Vec<(Option<String>, String)>;

/// A statement for each schema, since with `OR` the server would open every table that it has.
fn mysql(schemas: Vec<String>, views: Views) -> Vec<String> {
    let mut scopes: Vec<_> = schemas.iter().map(|name| format!("table_schema = {name}")).collect();
    if scopes.is_empty() {
        let system = "'mysql', 'sys', 'information_schema', 'performance_schema'";
        scopes.push("table_schema = DATABASE()".into());
        scopes.push(format!("DATABASE() IS NULL AND table_schema NOT IN ({system})"));
    }
    let ask = |tag, values: &[&str], from: &str, scope: &str, order: &str| {
        let values = [&["table_schema", "table_name"], values].concat();
        let order = format!("ORDER BY table_schema, table_name{order}");
        select(Mysql, tag, &values, &format!("FROM information_schema.{from} {scope} {order}"))
    };
    let columns = |scope: &str| {
        let values = ["column_name", "column_type", "extra LIKE '%auto_increment%'"];
        ask("column", &values, "columns WHERE", scope, ", ordinal_position")
    };
    let mut statements = vec![select(Mysql, "here", &["DATABASE()"], "")];
    for scope in &scopes {
        let tables = "tables WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') AND";
        let key = ["index_name", "index_name = 'PRIMARY'", "column_name"];
        let keys = "statistics WHERE non_unique = 0 AND";
        let link = [
            "constraint_name",
            "column_name",
            "referenced_table_schema",
            "referenced_table_name",
            "referenced_column_name",
        ];
        let links = "key_column_usage WHERE referenced_table_name IS NOT NULL AND";
        statements.extend([
            ask("table", &[], tables, scope, ""),
            columns(scope),
            ask("key", &key, keys, scope, ", index_name, seq_in_index"),
            ask("link", &link, links, scope, ", constraint_name, ordinal_position"),
        ]);
    }
    statements.extend(views.iter().map(|(schema, name)| {
        let schema = schema.as_deref().unwrap_or("DATABASE()");
        columns(&format!("table_schema = {schema} AND table_name = {name}"))
    }));
    statements
}

fn postgresql(schemas: Vec<String>, views: Views) -> Vec<String> {
    let scope = match schemas.is_empty() {
        true => "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'".to_owned(),
        false => format!("n.nspname IN ({})", schemas.join(", ")),
    };
    let tables = format!("c.relkind IN ('r', 'p') AND NOT c.relispartition AND {scope}");
    let with_views = views.iter().fold(tables.clone(), |all, (schema, name)| {
        let schema = schema.as_deref().unwrap_or("current_schema()");
        format!("{all} OR n.nspname = {schema} AND c.relname = {name}")
    });
    let ask = |tag, values: &[&str], joins: &str, scope: &str, order: &str| {
        let rest = format!(
            "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace {joins}
             WHERE {scope} ORDER BY n.nspname, c.relname{order}"
        );
        select(Postgresql, tag, &[&["n.nspname", "c.relname"], values].concat(), &rest)
    };
    let is_auto = "(a.attidentity <> '' OR pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%')::int";
    let column = ["a.attname", "format_type(a.atttypid, a.atttypmod)", is_auto];
    let columns =
        "JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                   LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum";
    let key = ["i.indexrelid", "i.indisprimary::int", "a.attname"];
    let keys = "JOIN pg_index i ON i.indrelid = c.oid AND i.indisunique AND i.indpred IS NULL
                CROSS JOIN unnest(i.indkey) WITH ORDINALITY k(own, place)
                LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.own";
    let link = ["f.conname", "a.attname", "rn.nspname", "r.relname", "ra.attname"];
    let links = "JOIN pg_constraint f ON f.conrelid = c.oid AND f.contype = 'f'
                 CROSS JOIN unnest(f.conkey, f.confkey) WITH ORDINALITY k(own, other, place)
                 JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.own
                 JOIN pg_class r ON r.oid = f.confrelid
                 JOIN pg_namespace rn ON rn.oid = r.relnamespace
                 JOIN pg_attribute ra ON ra.attrelid = r.oid AND ra.attnum = k.other";
    vec![
        select(Postgresql, "here", &["current_schema()"], ""),
        ask("table", &[], "", &tables, ""),
        ask("column", &column, columns, &with_views, ", a.attnum"),
        ask("key", &key, keys, &tables, ", i.indexrelid, k.place"),
        ask("link", &link, links, &tables, ", f.conname, k.place"),
    ]
}

fn sqlite(views: Views) -> Vec<String> {
    // A virtual table is an index, whose module the shell may lack. It has tables of its own.
    let tables = "m.type = 'table' AND m.name NOT GLOB 'sqlite_*' AND NOT EXISTS (
        SELECT 1 FROM sqlite_master v WHERE v.sql LIKE 'CREATE VIRTUAL %'
        AND substr(m.name, 1, length(v.name)) = v.name AND substr(m.name, length(v.name) + 1) IN (
            '', '_data', '_idx', '_content', '_docsize', '_config', '_segments', '_segdir', '_stat',
            '_node', '_parent', '_rowid'))";
    let with_views =
        views.iter().fold(tables.to_owned(), |all, (_, name)| format!("{all} OR m.name = {name}"));
    let ask = |tag, values: &[&str], joins: &str, scope: &str, order: &str| {
        let own = format!("(SELECT name FROM sqlite_master m WHERE {scope} LIMIT -1) m");
        let rest = format!("FROM {own} {joins} ORDER BY m.name{order}");
        select(Sqlite, tag, &[&["'main'", "m.name"], values].concat(), &rest)
    };
    let is_rowid = "c.pk = 1 AND NOT EXISTS (
        SELECT 1 FROM pragma_index_list(m.name) WHERE origin = 'pk')";
    let columns = "JOIN pragma_table_info(m.name) c";
    let primary = format!("{columns} WHERE c.pk > 0");
    let unique = "JOIN pragma_index_list(m.name) i JOIN pragma_index_info(i.name) c
                  WHERE i.\"unique\" AND i.origin <> 'pk' AND NOT i.partial";
    let link = ["f.id", "f.\"from\"", "'main'", "f.\"table\"", "f.\"to\""];
    vec![
        select(Sqlite, "here", &["'main'"], ""),
        ask("table", &[], "", tables, ""),
        ask("column", &["c.name", "c.type", is_rowid], columns, &with_views, ", c.cid"),
        ask("key", &["''", "1", "c.name"], &primary, tables, ", c.pk"),
        ask("key", &["i.name", "0", "c.name"], unique, tables, ", i.name, c.seqno"),
        ask("link", &link, "JOIN pragma_foreign_key_list(m.name) f", tables, ", f.id, f.seq"),
    ]
}
