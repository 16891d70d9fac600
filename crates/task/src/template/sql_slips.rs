//! The slips behind SQLite's complaints, and how to mend them.

use serde_json::Map;
use tiltyard_model::WorldQuery;

use crate::did_you_mean;

const KEYWORDS: &str =
    "SELECT DISTINCT FROM WHERE GROUP ORDER HAVING LIMIT JOIN UNION EXISTS BETWEEN";
const MOST_NAMES: usize = 40;

/// How to mend `sql`, which failed on the built-in sites with `error`.
pub fn sql_hint(error: &str, sql: &str, world: &dyn WorldQuery) -> Option<String> {
    explain(error, sql, world).map(|(_, hint)| hint)
}

/// The part of `sql` that is to blame, if that is known, and a hint.
pub(super) fn explain<'a>(
    error: &'a str,
    sql: &'a str,
    world: &dyn WorldQuery,
) -> Option<(&'a str, String)> {
    let after = |lead: &str| error.split_once(lead).map(|(_, rest)| rest);
    if let Some(table) = after("no such table: ") {
        Some((table, table_hint(table, world)))
    } else if let Some(quoted) = after("no such column: \"") {
        let hint = "put text in single quotes; double ones name a column";
        Some((quoted.split('"').next()?, hint.to_owned()))
    } else if let Some(at) = sql.find(['‘', '’', '“', '”']).filter(|_| !error.is_ascii()) {
        Some((&sql[at..], "it has curly quotes; type straight ones".to_owned()))
    } else if let Some(column) = after("no such column: ") {
        Some((column, column_hint(column, sql, world)))
    } else if let Some(column) = after("ambiguous column name: ") {
        Some((column, format!("put its table's name before it, as in `TABLE.{column}`")))
    } else if let Some(function) = after("no such function: ") {
        Some((function, "use SQLite's functions, such as `strftime`, `substr` or `||`".to_owned()))
    } else if let Some(slot) = after("the query uses `") {
        Some((slot.split('`').next()?, "write a parameter as `:name`".to_owned()))
    } else if let Some(rest) = after("near \"") {
        Some(syntax_hint(rest.rsplit_once("\": syntax error")?.0, sql))
    } else if error.contains("incomplete input") || error.contains("unrecognized token") {
        Some(("", "look for a quote or a bracket that is not closed".to_owned()))
    } else {
        None
    }
}

fn words(sql: &str) -> impl Iterator<Item = &str> {
    sql.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn tables(world: &dyn WorldQuery) -> Vec<String> {
    let sql = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') ORDER BY name";
    let rows = world.query(sql, &Map::new()).map(|found| found.rows).unwrap_or_default();
    let names = rows.iter().flatten().filter_map(|name| name.as_str());
    let is_a_sites = |name: &&str| !name.starts_with('_') && !name.starts_with("sqlite_");
    names.filter(is_a_sites).map(str::to_owned).collect()
}

fn table_hint(table: &str, world: &dyn WorldQuery) -> String {
    let all = tables(world);
    let with_site = all.iter().find(|name| name.split_once('_').is_some_and(|it| it.1 == table));
    let near = with_site.map(|name| format!("did you mean `{name}`?"));
    near.or_else(|| did_you_mean(table, all.iter().map(String::as_str))).unwrap_or_else(|| {
        let site = table.split('_').next().unwrap_or(table);
        let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.starts_with(site));
        let tables = listed(if own.is_empty() { &others } else { &own });
        format!("name its site in `sites`, or use one of {tables}")
    })
}

fn column_hint(column: &str, sql: &str, world: &dyn WorldQuery) -> String {
    let is_named = |table: &String| words(sql).any(|word| word.eq_ignore_ascii_case(table));
    let with_columns = |table: String| {
        let none = world.query(&format!("SELECT * FROM \"{table}\" LIMIT 0"), &Map::new());
        Some((table, none.ok()?.columns))
    };
    let named = Vec::from_iter(tables(world).into_iter().filter(is_named).filter_map(with_columns));
    let name = column.rsplit('.').next().unwrap_or(column);
    let all = named.iter().flat_map(|(_, columns)| columns).map(String::as_str);
    // A name that is there was asked of the wrong table.
    let near = did_you_mean(name, all.clone()).filter(|_| all.clone().all(|own| own != name));
    near.unwrap_or_else(|| {
        let each =
            named.iter().map(|(table, columns)| format!("`{table}` has {}", listed(columns)));
        let parameter = format!("if it is a parameter, write `:{name}`");
        Vec::from_iter(each.chain([parameter])).join("; ")
    })
}

/// SQLite takes a misspelt keyword for an alias, and complains of the word after it.
fn syntax_hint<'a>(token: &'a str, sql: &'a str) -> (&'a str, String) {
    let all = Vec::from_iter(words(sql));
    let suspects = (0..all.len()).filter(|&at| all[at..].iter().take(2).any(|word| *word == token));
    let misspelt = suspects.map(|at| all[at]).find_map(|word| {
        let is_keyword = KEYWORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
        Some((word, did_you_mean(word, KEYWORDS.split(' ')).filter(|_| !is_keyword)?))
    });
    misspelt.unwrap_or_else(|| {
        let blamed = if sql.matches(token).count() == 1 { token } else { "" };
        (blamed, format!("look for a stray or missing comma or word before `{token}`"))
    })
}

fn listed(names: &[String]) -> String {
    let more = if names.len() > MOST_NAMES { " and more" } else { "" };
    format!("`{}`{more}", names[..names.len().min(MOST_NAMES)].join("`, `"))
}
