//! Reads the constants, parameters and selected columns of SQL by its tokens, and writes constants.

use std::{collections::BTreeSet, ops::Range};

use serde_json::Value;
use tiltyard_data::{DatabaseKind, SqlToken, sql_tokens};

use crate::{
    names::noun,
    sql::{is_reserved, text},
    words::is_of_word,
};

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub kind: SqlToken,
    pub text: &'a str,
    pub range: Range<usize>,
}

/// A text, or a number that is compared or selected: never one that limits, sorts or scales.
pub(super) struct Constant {
    pub range: Range<usize>,
    pub value: Value,
    /// What it is compared with or selected as. A bare `id` is named for its table.
    pub column: Option<String>,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    fn is_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.is(word))
    }

    pub fn is_text(&self) -> bool {
        self.kind == SqlToken::Quoted && self.text.starts_with('\'')
    }

    fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn name(&self) -> Option<&str> {
        let is_name = matches!(self.kind, SqlToken::Word | SqlToken::Quoted)
            && !self.is_text()
            && !self.is_number();
        is_name.then(|| self.text.trim_matches(['"', '`', '[', ']']))
    }
}

/// Without gaps, and with a decimal as one token.
pub(super) fn code(sql: &str, kind: DatabaseKind) -> Vec<Token<'_>> {
    let (mut found, mut at) = (Vec::<Token>::new(), 0);
    for (kind, text) in sql_tokens(sql, kind) {
        let token = Token { kind, text, range: at..at + text.len() };
        at = token.range.end;
        match found.last_mut().filter(|last| last.range.end == token.range.start) {
            Some(last) if last.is_number() && (token.is(".") || token.is_number()) => {
                last.range.end = at;
                last.text = &sql[last.range.clone()];
            }
            _ if kind == SqlToken::Gap => {}
            _ => found.push(token),
        }
    }
    found
}

pub(super) fn parameters(sql: &str, kind: DatabaseKind) -> BTreeSet<String> {
    let all = code(sql, kind).into_iter().filter(|token| token.kind == SqlToken::Parameter);
    all.map(|token| token.text[1..].to_owned()).collect()
}

pub(super) fn constants(sql: &str, kind: DatabaseKind) -> Vec<Constant> {
    let (code, first_columns) = (code(sql, kind), sources(sql, kind));
    let mut selected = Vec::new();
    for select in (0..code.len()).filter(|&at| code[at].is("SELECT")) {
        let is_later_arm = select > 0 && code[select - 1].is_any("UNION ALL EXCEPT INTERSECT");
        for (place, item) in select_list(&code, select).into_iter().enumerate() {
            let column = match &code[item.clone()] {
                [_] if is_later_arm => first_columns.get(place).cloned().flatten(),
                [_] => None,
                [_, word, alias] if word.is("AS") => alias.name().map(str::to_owned),
                _ => continue,
            };
            selected.push((item.start, column));
        }
    }
    let constant = |(at, token): (usize, &Token)| {
        let as_item = selected.iter().find(|(start, _)| *start == at).map(|(_, it)| it.clone());
        let role = as_item.or_else(|| compared_with(&code, at));
        // A letter before the quote makes it hex, or a text with other escapes.
        let has_prefix = sql[..token.range.start].ends_with(char::is_alphanumeric);
        let (value, column) = match token.is_text() {
            true if has_prefix => return None,
            true => (unquoted(token.text, kind).into(), role.flatten()),
            false => (Value::Number(token.text.parse().ok()?), role?),
        };
        Some(Constant { range: token.range.clone(), value, column })
    };
    code.iter().enumerate().filter_map(constant).collect()
}

/// Absent if the token is not one side of a comparison; else the column, if that is the other.
fn compared_with(code: &[Token], at: usize) -> Option<Option<String>> {
    if code.get(at + 1).is_some_and(|next| next.is_any("+ - * / %")) {
        return None;
    }
    let back =
        |from: usize, over: &dyn Fn(&Token) -> bool| code[..from].iter().rposition(|it| !over(it));
    let is_item =
        |it: &Token| it.is(",") || it.is_text() || it.is_number() || it.kind == SqlToken::Parameter;
    let operator = match &code[..at] {
        [.., last] if last.is_any("= < > LIKE ILIKE IS BETWEEN") => at - 1,
        [.., between, _, and] if between.is("BETWEEN") && and.is("AND") => at - 3,
        _ => {
            let open = back(at, &is_item).filter(|&open| open > 0 && code[open].is("("))?;
            code[open - 1].is("IN").then_some(open - 1)?
        }
    };
    Some(column_at(code, back(operator, &|it| it.is_any("= < > ! NOT"))?))
}

fn column_at(code: &[Token], at: usize) -> Option<String> {
    let name = code[at].name()?;
    if !name.eq_ignore_ascii_case("id") {
        return Some(name.to_owned());
    }
    let is_table = |at: &usize| *at > 0 && code[at - 1].is_any("FROM JOIN");
    let mut tables = (0..code.len()).filter(is_table);
    let table = match &code[..at] {
        [.., alias, dot] if dot.is(".") => {
            tables.find(|&table| code[table..].iter().take(3).any(|it| it.is(alias.text)))
        }
        _ => tables.clone().rfind(|&table| table < at).or_else(|| tables.next()),
    };
    let table = table.and_then(|at| code[at].name());
    Some(table.map_or_else(|| name.to_owned(), |table| format!("{}_id", noun(table))))
}

/// The tokens of each item that the `SELECT` at this token gives.
fn select_list(code: &[Token], select: usize) -> Vec<Range<usize>> {
    let is_distinct = code.get(select + 1).is_some_and(|next| next.is("DISTINCT"));
    let (mut start, mut depth) = (select + 1 + usize::from(is_distinct), 0);
    let (mut list, mut end) = (Vec::new(), code.len());
    for (at, token) in code.iter().enumerate().skip(start) {
        if depth == 0 && token.is_any(") ; FROM WHERE UNION EXCEPT INTERSECT ORDER LIMIT") {
            end = at;
            break;
        }
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 0 && token.is(",") {
            list.push(start..at);
            start = at + 1;
        }
    }
    list.push(start..end);
    list.retain(|item| !item.is_empty());
    list
}

/// The items of the outermost `SELECT`.
pub(super) fn outer_list(code: &[Token]) -> Vec<Range<usize>> {
    let mut depth = 0;
    let select = code.iter().position(|token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && token.is("SELECT")
    });
    select.map(|at| select_list(code, at)).unwrap_or_default()
}

/// What each selected value is read from, or else called.
pub(super) fn sources(sql: &str, kind: DatabaseKind) -> Vec<Option<String>> {
    let code = code(sql, kind);
    outer_list(&code).into_iter().map(|item| column_at(&code, item.end - 1)).collect()
}

pub(super) fn unquoted(quoted: &str, kind: DatabaseKind) -> String {
    let text = quoted[1..quoted.len() - 1].replace("''", "'");
    if kind == DatabaseKind::Mysql { text.replace("\\\\", "\\") } else { text }
}

/// As it stands between quotes.
pub(super) fn escaped(text: &str, kind: DatabaseKind) -> String {
    let text = text.replace('\'', "''");
    if kind == DatabaseKind::Mysql { text.replace('\\', "\\\\") } else { text }
}

pub(super) fn constant(value: &Value, kind: DatabaseKind) -> String {
    match value {
        Value::String(words) => text(words, kind),
        // After a minus, a negative number would start a comment.
        Value::Number(number) if number.to_string().starts_with('-') => format!("({number})"),
        other => other.to_string(),
    }
}

/// A parameter's name as the column of a draw's query.
pub(super) fn alias(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(is_of_word)
        && !is_reserved(name);
    if is_plain { name.to_owned() } else { DatabaseKind::Sqlite.quote(name) }
}
