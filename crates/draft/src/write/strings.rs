//! Chooses the most readable of TOML's ways to write a text, among those that keep it exactly.

use super::{Room, WIDTH};

const CLAUSES: [&str; 8] =
    ["FROM ", "JOIN ", "WHERE ", "AND ", "GROUP BY ", "HAVING ", "ORDER BY ", "UNION "];

pub(super) fn key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !name.is_empty() && name.chars().all(is_bare) { name.into() } else { basic(name) }
}

/// `key` is the one that the text stands under.
pub(super) fn write(key: &str, text: &str, room: &Room) -> String {
    let has_escapes = text.contains(['\\', '"']);
    let may_be_literal = !text.contains(needs_escape) && !text.contains("'''");
    if room.is_open && text.contains('\n') {
        return match may_be_literal && text.contains('\\') && !text.ends_with('\'') {
            true => format!("'''\n{text}'''"),
            false => format!("\"\"\"\n{}\"\"\"", long_basic(text)),
        };
    }
    let wants_literal = has_escapes || matches!(key, "regex" | "matches");
    let short = match wants_literal && may_be_literal && !text.contains(['\n', '\t']) {
        true if !text.contains('\'') => format!("'{text}'"),
        true if has_escapes && !text.ends_with('\'') => format!("'''{text}'''"),
        _ => basic(text),
    };
    if !room.is_open || room.fits(&short) || text.contains('\\') || !text.trim().contains(' ') {
        return short;
    }
    format!("\"\"\"\n{}\"\"\"", wrapped(&long_basic(text)))
}

/// Reading a file drops a byte order mark at the start of a line, and changes carriage returns.
fn needs_escape(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t') || c == '\u{feff}'
}

fn escaped(c: char) -> String {
    match c {
        '\\' | '"' => format!("\\{c}"),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        c if needs_escape(c) => format!("\\u{:04X}", u32::from(c)),
        c => c.into(),
    }
}

fn basic(text: &str) -> String {
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

/// For between triple quotes, where a quote needs a backslash only beside another.
fn long_basic(text: &str) -> String {
    let each = text.char_indices().map(|(at, c)| match c {
        '"' if text[at + 1..].starts_with(|next| next != '"') => c.into(),
        '\n' | '\t' => c.into(),
        _ => escaped(c),
    });
    each.collect()
}

/// A backslash at a line's end hides the break, and the blanks after it.
fn wrapped(mut rest: &str) -> String {
    let mut lines = String::new();
    while let Some((limit, _)) = rest.char_indices().nth(WIDTH - 3) {
        let words = rest.match_indices(' ').map(|(at, _)| at + 1);
        let mut words = words.filter(|&at| rest[at..].starts_with(|c: char| !c.is_whitespace()));
        let near = Vec::from_iter(words.clone().take_while(|&at| at <= limit));
        let opens_clause = |at: &&usize| {
            **at > limit / 3 && CLAUSES.iter().any(|clause| rest[**at..].starts_with(clause))
        };
        let best = near.iter().rfind(opens_clause).or(near.last()).copied();
        let Some(at) = best.or_else(|| words.next()) else { break };
        lines.extend([&rest[..at], "\\\n"]);
        rest = &rest[at..];
    }
    lines + rest
}
