//! Finds the slots in a text and the names in an expression, and refuses what is out of bounds.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::filters;
use crate::did_you_mean;

const LONGEST_SOURCE: usize = 10_000;
/// Chains of operators are compiled by recursion, so their length is what bounds the stack.
const MOST_OPERATORS: usize = 60;
/// `~` writes a list's texts with escapes, which can double them at each level.
const DEEPEST_BRACKETS: usize = 8;

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str),
    /// Its expression, without the braces and the space inside them.
    Slot(&'a str),
}

pub fn pieces(mut text: &str) -> Result<Vec<Piece<'_>>, String> {
    check_length(text)?;
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once("{{") {
        let mut depth = 0;
        let end = outside_strings(rest).find(|&(at, c)| {
            let closes = depth == 0 && rest[at..].starts_with("}}");
            depth += i32::from(c == '{') - i32::from(c == '}');
            closes
        });
        let (end, _) = end.ok_or("a slot opens with `{{` but does not close with `}}`")?;
        pieces.extend((!before.is_empty()).then_some(Piece::Text(before)));
        pieces.push(Piece::Slot(rest[..end].trim()));
        text = &rest[end + 2..];
    }
    pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
    Ok(pieces)
}

fn outside_strings(source: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    source.char_indices().filter(move |&(_, c)| {
        match quote {
            None if c == '\'' || c == '"' => quote = Some(c),
            None => return true,
            Some(_) if escaped => escaped = false,
            Some(open) if c == open => quote = None,
            Some(_) => escaped = c == '\\',
        }
        false
    })
}

fn check_length(source: &str) -> Result<(), String> {
    if source.len() > LONGEST_SOURCE {
        return Err(format!("it is longer than {LONGEST_SOURCE} bytes"));
    }
    Ok(())
}

pub(super) fn check(source: &str) -> Result<(), String> {
    check_length(source)?;
    let code = without_strings(source);
    if code.contains('*') {
        return Err(format!("`{source}` uses `*`; multiply with the filter `times(x)`"));
    }
    if code.contains("{{") {
        return Err(format!("`{source}` is already an expression, so leave out the braces"));
    }
    let operators = code.matches(|c| "+-/%~|.([{<>=".contains(c)).count()
        + code.split(|c: char| !c.is_alphabetic()).filter(|w| KEYWORDS.contains(w)).count();
    if operators > MOST_OPERATORS {
        return Err(format!("an expression may have {MOST_OPERATORS} operators; split this one"));
    }
    let mut depths = code.chars().scan(0_usize, |depth, c| {
        *depth = (*depth + usize::from("[{".contains(c))).saturating_sub("]}".contains(c).into());
        Some(*depth)
    });
    if depths.any(|depth| depth > DEEPEST_BRACKETS) {
        return Err(format!("an expression may nest `[` and `{{` {DEEPEST_BRACKETS} deep"));
    }
    for after_bar in code.split('|').skip(1) {
        let mut words = after_bar.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_');
        let name = words.next().unwrap_or_default();
        if !name.is_empty() && !filters::names().any(|known| known == name) {
            let all = || format!("use one of `{}`", Vec::from_iter(filters::names()).join("`, `"));
            let hint = did_you_mean(name, filters::names()).unwrap_or_else(all);
            return Err(format!("unknown filter `{name}`; {hint}"));
        }
    }
    Ok(())
}

const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "else", "in", "is"];
const CONSTANTS: [&str; 6] = ["true", "false", "none", "True", "False", "None"];

/// A word, with what makes it an attribute, a filter, a test or an argument's name.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([.|]\s*|\bis\s+(?:not\s+)?)?\b([\p{L}_]\w*)(\s*=+)?")
        .expect("the pattern is valid")
});

/// MiniJinja's own list leaves out a variable that is sliced.
pub(super) fn names(source: &str) -> BTreeSet<String> {
    variables(source).into_iter().map(|at| source[at].to_owned()).collect()
}

/// Where an expression names this variable.
pub fn uses_of(name: &str, source: &str) -> Vec<Range<usize>> {
    variables(source).into_iter().filter(|at| source[at.clone()] == *name).collect()
}

pub(super) fn variables(source: &str) -> Vec<Range<usize>> {
    let mut code = String::with_capacity(source.len());
    for (at, c) in outside_strings(source) {
        code.extend(std::iter::repeat_n(' ', at - code.len()).chain([c]));
    }
    let variable = |word: Captures| {
        let is_argument = word.get(3).is_some_and(|sign| !sign.as_str().contains("=="));
        let reserved = KEYWORDS.contains(&&word[2]) || CONSTANTS.contains(&&word[2]);
        let is_variable = word.get(1).is_none() && !is_argument && !reserved;
        word.get(2).filter(|_| is_variable).map(|name| name.range())
    };
    WORD.captures_iter(&code).filter_map(variable).collect()
}

/// Each string becomes a space.
pub(super) fn without_strings(source: &str) -> String {
    let (mut code, mut end) = (String::new(), 0);
    for (at, c) in outside_strings(source) {
        code.extend((at > end).then_some(' ').into_iter().chain([c]));
        end = at + c.len_utf8();
    }
    code
}
