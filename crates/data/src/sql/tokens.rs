//! Enough of each database's SQL to tell a query's code from its quotes and comments.

use std::sync::LazyLock;

use regex::Regex;

use super::DatabaseKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SqlPart<'a> {
    Text(&'a str),
    /// Its name, without the colon.
    Parameter(&'a str),
}

/// Cuts `sql` at each `:name` that is outside quotes and comments.
pub fn split_sql(sql: &str, kind: DatabaseKind) -> Vec<SqlPart<'_>> {
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    for (token, text) in tokens(sql, kind) {
        if token == Token::Parameter {
            parts.extend([SqlPart::Text(&sql[start..at]), SqlPart::Parameter(&text[1..])]);
            start = at + text.len();
        }
        at += text.len();
    }
    parts.push(SqlPart::Text(&sql[start..]));
    parts.retain(|part| *part != SqlPart::Text(""));
    parts
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// White space or a comment.
    Gap,
    Quoted,
    /// A quote or comment that runs to the end.
    Unclosed,
    Word,
    Parameter,
    Mark,
}

/// Their texts, joined, are `sql`.
pub fn tokens(sql: &str, kind: DatabaseKind) -> Vec<(Token, &str)> {
    let mut found = Vec::new();
    let mut rest = sql;
    while !rest.is_empty() {
        let (token, length) = first_token(rest, kind);
        let (text, after) = rest.split_at(length.unwrap_or(rest.len()));
        found.push((if length.is_some() { token } else { Token::Unclosed }, text));
        rest = after;
    }
    found
}

/// The length is absent if the token never ends.
fn first_token(sql: &str, kind: DatabaseKind) -> (Token, Option<usize>) {
    use DatabaseKind::{Mysql, Postgresql, Sqlite};
    let run = |from: usize, goes_on: fn(char) -> bool| {
        Some(sql[from..].find(|c| !goes_on(c)).map_or(sql.len(), |length| from + length))
    };
    let line = || (Token::Gap, run(0, |c| c != '\n'));
    if let Some(tag) = DOLLAR_TAG.find(sql).filter(|_| kind == Postgresql) {
        let end = sql[tag.end()..].find(tag.as_str());
        return (Token::Quoted, end.map(|end| end + 2 * tag.len()));
    }
    match (sql.as_bytes(), kind) {
        // To MySQL, `1--1` is a subtraction.
        ([b'-', b'-', b'!'..=u8::MAX, ..], Mysql) => (Token::Mark, Some(1)),
        ([b'-', b'-', ..], _) | ([b'#', ..], Mysql) => line(),
        ([b'/', b'*', ..], _) => (Token::Gap, comment_end(sql, kind == Postgresql)),
        ([b'e' | b'E', b'\'', ..], Postgresql) => {
            (Token::Quoted, quote_end(&sql[1..], true).map(|end| end + 1))
        }
        ([b'\'' | b'"', ..], _) => (Token::Quoted, quote_end(sql, kind == Mysql)),
        ([b'`', ..], Mysql | Sqlite) => (Token::Quoted, quote_end(sql, false)),
        ([b'[', ..], Sqlite) => (Token::Quoted, sql.find(']').map(|at| at + 1)),
        ([b':', b':', ..], _) => (Token::Mark, Some(2)),
        ([b':', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..], _) => {
            (Token::Parameter, run(1, |c| c.is_ascii_alphanumeric() || c == '_'))
        }
        _ if sql.starts_with(is_space) => (Token::Gap, run(0, is_space)),
        _ if sql.starts_with(is_of_word) => (Token::Word, run(0, is_of_word)),
        _ => (Token::Mark, sql.chars().next().map(char::len_utf8)),
    }
}

/// PostgreSQL's `$$` and `$name$`, which quote everything up to the next of the same.
static DOLLAR_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\$([\p{L}_]\w*)?\$").expect("the pattern is valid"));

fn is_space(c: char) -> bool {
    c.is_whitespace()
}

fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(super) fn quote_end(sql: &str, backslash_escapes: bool) -> Option<usize> {
    let bytes = sql.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\\' if backslash_escapes => at += 2,
            byte if byte != bytes[0] => at += 1,
            _ if bytes.get(at + 1) == Some(&bytes[0]) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

fn comment_end(sql: &str, nests: bool) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match sql.as_bytes().get(at..at + 2)? {
            b"*/" => (depth - 1, at + 2),
            b"/*" if nests => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}
