//! Tells one statement that reads from anything else.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    DatabaseKind,
    tokens::{Token, tokens},
    untrusted,
};

const READING_VERBS: [&str; 6] = ["SELECT", "WITH", "VALUES", "TABLE", "SHOW", "CHECKSUM"];
/// Whatever writes from inside a reading statement has one of these.
const WRITING_WORDS: [&str; 3] = ["INTO", "UPDATE", "DELETE"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// Without comments, layout or a last `;`. On one line, no part of it can be taken for a
    /// command to the client.
    pub sql: String,
    /// Each once, without its colon.
    pub parameters: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatementFault {
    /// It completes "the query …".
    pub message: String,
    pub hint: &'static str,
}

/// For a pack's SQL. A pack can run any command in its containers, so this only catches slips.
pub fn check_own_statement(written: &str, kind: DatabaseKind) -> Result<Statement, StatementFault> {
    let mut tokens = tokens(written, kind);
    tokens.iter().find_map(|token| misread(*token, kind)).map_or(Ok(()), Err)?;
    while tokens.pop_if(|(token, text)| *token == Token::Gap || *text == ";").is_some() {}
    not_one_reading(&tokens).map_or(Ok(()), Err)?;
    let (mut sql, mut parameters) = (String::new(), Vec::new());
    for (token, text) in tokens {
        if token == Token::Parameter && !parameters.iter().any(|name| name == &text[1..]) {
            parameters.push(text[1..].to_owned());
        }
        if token != Token::Gap {
            sql += text;
        } else if !sql.is_empty() && !sql.ends_with(' ') {
            sql.push(' ');
        }
    }
    Ok(Statement { sql, parameters })
}

/// For anyone else's SQL, which may read the site's tables and do nothing more.
pub fn check_statement(written: &str, kind: DatabaseKind) -> Result<Statement, StatementFault> {
    let statement = check_own_statement(written, kind)?;
    untrusted::overreach(&statement.sql, kind).map_or(Ok(statement), Err)
}

/// Each text that looks like a parameter in quotes, with that parameter's name.
pub fn quoted_parameters(sql: &str, kind: DatabaseKind) -> Vec<(&str, &str)> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^'%?(?::([a-z_]+)|\{\{ *([a-z_]+) *\}\})%?'$").expect("the pattern is valid")
    });
    let found = tokens(sql, kind).into_iter().filter_map(|(_, text)| QUOTED.captures(text));
    found.map(|found| found.extract()).map(|(text, [name])| (text, name)).collect()
}

pub(super) fn fault(message: impl Into<String>, hint: &'static str) -> Option<StatementFault> {
    Some(StatementFault { message: message.into(), hint })
}

/// A token that the client or the database would not take as its author meant it.
fn misread((token, text): (Token, &str), kind: DatabaseKind) -> Option<StatementFault> {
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
    fault(message, hint)
}

fn not_one_reading(tokens: &[(Token, &str)]) -> Option<StatementFault> {
    let code = tokens.iter().filter(|(token, _)| *token != Token::Gap);
    let code: Vec<_> = code.map(|(_, text)| text.to_uppercase()).collect();
    if code.iter().any(|text| text == ";") {
        return fault("has several statements", "make each a query of its own");
    }
    let verb = code.iter().find(|text| *text != "(").map_or("", String::as_str);
    if !READING_VERBS.contains(&verb) {
        return fault("is not a statement that reads", "start it with `SELECT` or `WITH`");
    }
    let writes = |pair: &&[String]| pair[0] != "." && WRITING_WORDS.contains(&pair[1].as_str());
    let word = &code.windows(2).find(writes)?[1];
    fault(format!("has `{word}`, but a query may only read"), "if that is a name, quote it")
}
