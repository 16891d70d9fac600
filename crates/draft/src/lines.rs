//! Finding one's way in a text whose lines end in `\n`. Positions are bytes.

use std::ops::Range;

pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

pub(crate) fn start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the next line starts.
pub(crate) fn end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

pub(crate) fn indent(text: &str, at: usize) -> &str {
    let start = start(text, at);
    &text[start..past_blanks(text, start)]
}

pub(crate) fn past_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}

/// Past blanks, line ends and comments.
pub(crate) fn past_trivia(text: &str, mut at: usize) -> usize {
    loop {
        at = past_blanks(text, at);
        if !text[at..].starts_with(['#', '\n']) {
            return at;
        }
        at = end(text, at);
    }
}

/// Where the comments start that stand directly above the line at `at`, and not before `floor`.
pub(crate) fn with_comments_above(text: &str, at: usize, floor: usize) -> usize {
    back_over(text, start(text, at), floor, is_comment)
}

/// Takes in the comments that directly follow, unless they lead into something else.
pub(crate) fn with_comments_below(text: &str, at: usize) -> usize {
    let after = on_over(text, at, is_comment);
    if is_blank(&text[after..end(text, after)]) { after } else { at }
}

/// Whole lines, with the blank ones that would be left over without them.
pub(crate) fn with_gap(text: &str, lines: Range<usize>) -> Range<usize> {
    let before = back_over(text, lines.start, 0, is_blank);
    let after = on_over(text, lines.end, is_blank);
    match (before, after) {
        (0, _) => lines.start..after,
        _ if after > lines.end || after == text.len() => before..lines.end,
        _ => lines,
    }
}

/// The comment that ends the line at `at`, with the blanks before it. `at` is past all strings.
pub(crate) fn comment_after(text: &str, at: usize) -> &str {
    let rest = text[at..end(text, at)].trim_end_matches('\n');
    rest.find('#').map_or("", |mark| &rest[rest[..mark].trim_end_matches(BLANKS).len()..])
}

/// A line such as `#:schema` speaks to editors, of the whole file.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(BLANKS);
    line.starts_with('#') && !line.starts_with("#:")
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn back_over(text: &str, mut at: usize, floor: usize, fits: fn(&str) -> bool) -> usize {
    while at > 0 {
        let above = start(text, at - 1);
        if above < floor || !fits(&text[above..at]) {
            break;
        }
        at = above;
    }
    at
}

fn on_over(text: &str, mut at: usize, fits: fn(&str) -> bool) -> usize {
    while at < text.len() && fits(&text[at..end(text, at)]) {
        at = end(text, at);
    }
    at
}
