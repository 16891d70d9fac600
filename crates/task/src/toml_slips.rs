//! The slips behind a TOML parser's complaints, and how to mend them.

use std::sync::LazyLock;

use regex::Regex;

use crate::Problem;
use crate::file::TextFile;
use crate::toml_tree::too_deep;

const LONG_QUOTE: &str = "\"\"\"";

pub(crate) fn problem(file: &TextFile, error: &toml::de::Error) -> Problem {
    let span = error.span().unwrap_or_default();
    if error.message().contains("recursion") {
        let place = error.span().map_or_else(|| file.place(), |span| file.place_at(span.start));
        return place.problem(too_deep());
    }
    if let Some(at) = unclosed_long_text(&file.text).filter(|at| *at < span.start) {
        let problem = file.place_at(at).problem("is not valid TOML: this text never ends");
        return problem.hint(format!("close it with `{LONG_QUOTE}`"));
    }
    let (number, cause) = (file.line_at(span.start), error.message());
    let problem = file.syntax_problem(number, format!("is not valid TOML: {cause}"));
    let lines = Vec::from_iter(file.text.lines().take(number));
    let Some((line, earlier)) = lines.split_last() else { return problem };
    let blamed = file.text.get(span).unwrap_or_default();
    let hint = match cause {
        "duplicate key" => Some(twice(line.trim(), blamed, earlier)),
        _ => slip(line.trim(), cause, blamed),
    };
    Problem { hint: problem.hint.clone().or(hint), ..problem }
}

/// The parser complains only where the next such text begins, or at the file's end.
fn unclosed_long_text(text: &str) -> Option<usize> {
    let opens = |at: usize| text[..at].trim_end_matches(' ').ends_with('=');
    let mut quotes = text.match_indices(LONG_QUOTE).map(|(at, _)| at);
    loop {
        let start = quotes.find(|at| opens(*at))?;
        if quotes.next().is_none_or(opens) {
            return Some(start);
        }
    }
}

fn twice(line: &str, key: &str, earlier: &[&str]) -> String {
    if let Some(header) = line.strip_prefix('[') {
        let name = header.trim_start_matches('[').split(']').next().unwrap_or(key);
        return format!(
            "for several of them, write each header as `[[{name}]]`; else merge the two"
        );
    }
    let sets_it = |line: &&str| line.split_once('=').is_some_and(|(own, _)| own.trim() == key);
    match earlier.iter().rposition(sets_it).filter(|_| sets_it(&line)) {
        Some(at) => format!("line {} has `{key}` too; remove one, or add a missing header", at + 1),
        None => format!("give `{key}` once"),
    }
}

fn slip(line: &str, cause: &str, blamed: &str) -> Option<String> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|'[^']*'"#));
    static COLON: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[{,])\s*(\w+)\s*:"));
    static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w+\s*=\s*[^\s\x22'\[{]"));

    let code = STRING.replace_all(line, "\"\"");
    let code = code.split('#').next().unwrap_or_default();
    let is_flag = ["true", "false"].iter().any(|flag| blamed.eq_ignore_ascii_case(flag));
    let hint = if cause.contains("escape") || cause.contains("unicode") {
        "put a text with backslashes in single quotes, or double each backslash"
    } else if code.contains(['‘', '’']) {
        "the line has curly quotes; type straight ones"
    } else if let Some(header) = code.strip_prefix("[[").filter(|_| cause.contains("table")) {
        return Some(format!("write `[[{}]]`", header.trim_end_matches([']', ' '])));
    } else if cause.contains("invalid basic string") || cause.contains("invalid literal string") {
        "close the quote, or put `\"\"\"` around a text of several lines"
    } else if is_flag {
        "write `true` or `false`, in small letters"
    } else if code.contains(" //") {
        "start a comment with `#`"
    } else if let Some(key) = COLON.captures(code) {
        return Some(format!("write `{} = …`, with no colon", &key[1]));
    } else if cause.contains("comma") {
        "put a comma after each item"
    } else if cause.contains("unclosed") {
        "add the closing bracket"
    } else if BARE.is_match(code) || cause.contains("must be quoted") {
        "put text in quotes"
    } else if code.matches("\"\"").count() > 1 || code.contains('\'') {
        "put a text with double quotes in single quotes, and one with both in `'''`"
    } else {
        "write `key = \"value\"`, one to a line; a comment starts with `#`"
    };
    Some(hint.to_owned())
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
