//! A query's SQL. This catches an author's slips; it is the database that keeps a query read-only.

use std::sync::LazyLock;

use regex::Regex;
use tiltyard_task::reading::Field;

use super::values;
use crate::{
    DatabaseKind, Query, QuerySource,
    sql::{Token, tokens},
};

const READING_VERBS: [&str; 6] = ["SELECT", "WITH", "VALUES", "TABLE", "SHOW", "CHECKSUM"];
/// Whatever writes from inside a reading statement has one of these.
const WRITING_WORDS: [&str; 3] = ["INTO", "UPDATE", "DELETE"];

/// The statement is kept without comments, layout or a last `;`. On one line, no part of it can be
/// taken for a command to the client.
pub(super) fn read(field: &Field, kind: DatabaseKind) -> Option<Query> {
    field.filled_text()?;
    let written = values::word(field)?;
    let mut tokens = tokens(&written, kind);
    let mut fault = tokens.iter().find_map(|token| misread(*token, kind));
    while tokens.pop_if(|(token, text)| *token == Token::Gap || *text == ";").is_some() {}
    fault = fault.or_else(|| not_one_reading(&tokens));
    if let Some((message, hint)) = fault {
        return field.note(field.place().problem(message).hint(hint));
    }
    let (mut sql, mut parameters) = (String::new(), Vec::new());
    for (token, text) in tokens {
        warn_if_quoted_parameter(field, text);
        if token == Token::Parameter && !parameters.iter().any(|name| name == &text[1..]) {
            parameters.push(text[1..].to_owned());
        }
        if token != Token::Gap {
            sql += text;
        } else if !sql.is_empty() && !sql.ends_with(' ') {
            sql.push(' ');
        }
    }
    Some(Query { parameters, source: QuerySource::Sql(sql) })
}

fn warn_if_quoted_parameter(field: &Field, token: &str) {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| values::pattern(r"^'%?(?::([a-z_]+)|\{\{ *([a-z_]+) *\}\})%?'$"));
    if let Some((_, [name])) = QUOTED.captures(token).map(|found| found.extract()) {
        let problem = field.place().problem(format!("{token} is just text"));
        problem.hint(format!("write a parameter as `:{name}`, without quotes")).warn();
    }
}

/// A message and a hint.
type Fault = (String, &'static str);

/// A token that the client or the database would not take as its author meant it.
fn misread((token, text): (Token, &str), kind: DatabaseKind) -> Option<Fault> {
    use DatabaseKind::{Mysql, Sqlite};
    let (message, hint) = match (token, text.as_bytes(), kind) {
        (Token::Unclosed, ..) => ("has a quote or comment that never ends", "close it"),
        (Token::Mark, b"\\", _) => ("has a command for the client", "remove the backslash"),
        (Token::Gap, [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..], Mysql) => {
            ("has a comment that the database would run", "write its SQL out")
        }
        (Token::Mark, b"{", _)
        | (Token::Mark, b"?", Mysql | Sqlite)
        | (Token::Mark | Token::Word, [b'@' | b'$', ..], Sqlite) => {
            ("has a slot of another kind", "write a parameter as `:name`, without quotes")
        }
        _ => return None,
    };
    Some((message.to_owned(), hint))
}

fn not_one_reading(tokens: &[(Token, &str)]) -> Option<Fault> {
    let code = tokens.iter().filter(|(token, _)| *token != Token::Gap);
    let code: Vec<_> = code.map(|(_, text)| text.to_uppercase()).collect();
    if code.iter().any(|text| text == ";") {
        return Some(("has several statements".to_owned(), "make each a query of its own"));
    }
    let verb = code.iter().find(|text| *text != "(").map_or("", String::as_str);
    if !READING_VERBS.contains(&verb) {
        let message = "is not a statement that reads".to_owned();
        return Some((message, "start it with `SELECT` or `WITH`"));
    }
    let writes = |pair: &&[String]| pair[0] != "." && WRITING_WORDS.contains(&pair[1].as_str());
    let word = &code.windows(2).find(writes)?[1];
    Some((format!("has `{word}`, but a query may only read"), "if that is a name, quote it"))
}
