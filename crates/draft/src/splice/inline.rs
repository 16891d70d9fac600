//! Splices the entries of an inline list or table, which may share lines or have their own.

use serde_json::Value;

use crate::{
    layout::Entry,
    lines::{self, BLANKS},
    tree::child,
    write::{self, INDENT, Room},
};

/// An entry's text, apart from its list.
#[derive(Default)]
pub(super) struct Piece {
    /// Whole lines of comments.
    pub above: String,
    pub body: String,
    pub beside: String,
}

/// `list` has the new item at `index` already.
pub(super) fn insert(text: &mut String, holder: &Entry, index: usize, list: &Value) {
    let (path, room) = (child(&holder.path, index), Room::at(text, holder.value.start, true));
    let is_on_one_line = !text[holder.value.clone()].contains('\n');
    if is_on_one_line && write::needs_lines(&holder.path, list, &room) {
        let bodies = holder.entries.iter().map(|item| text[item.value.clone()].to_owned());
        let mut bodies = Vec::from_iter(bodies);
        bodies.insert(index, write::value(&path, &list[index], &room.inner()));
        text.replace_range(holder.value.clone(), &write::one_a_line(&bodies, &room));
        return;
    }
    let room = Room::of_item(indent_at(text, holder, index));
    let body = write::value(&path, &list[index], &room);
    paste(text, holder, index, &Piece { body, ..Piece::default() });
}

pub(super) fn cut(text: &mut String, holder: &Entry, index: usize) -> Piece {
    let entry = &holder.entries[index];
    let (start, end, length) = (entry.start, entry.value.end, text.len());
    let mut piece = Piece { body: text[start..end].to_owned(), ..Piece::default() };
    if has_own_lines(text, entry) {
        piece.above = text[entry.comments..lines::start(text, start)].to_owned();
        piece.beside = lines::comment_after(text, end).to_owned();
        text.replace_range(entry.block(text), "");
    } else if let Some(comma) = comma_after(text, entry) {
        let next = lines::past_blanks(text, comma + 1);
        let ends_line = comma == end && text[next..].starts_with('\n');
        text.replace_range(comma..next, "");
        let start = if ends_line { text[..start].trim_end_matches(BLANKS).len() } else { start };
        text.replace_range(start..end, "");
    } else {
        let before = text[..start].trim_end_matches(BLANKS).strip_suffix(',');
        text.replace_range(before.map_or(start, str::len)..end, "");
    }
    let inside = holder.value.start + 1..holder.value.end - 1 - (length - text.len());
    if text[inside.clone()].trim().is_empty() {
        text.replace_range(inside, "");
    }
    piece
}

pub(super) fn paste(text: &mut String, holder: &Entry, index: usize, piece: &Piece) {
    let Piece { above, body, beside } = piece;
    let indent = indent_at(text, holder, index);
    let line = format!("{above}{indent}{body},{beside}\n");
    let has_comments = !above.is_empty() || !beside.is_empty();
    let inside = holder.value.start + 1..holder.value.end - 1;
    match (holder.entries.get(index), holder.entries.last()) {
        (Some(next), _) if has_own_lines(text, next) => text.insert_str(next.comments, &line),
        (Some(next), _) if has_comments => {
            let gap = text[..next.start].trim_end_matches(BLANKS).len()..next.start;
            let opening = if text[..gap.start].ends_with('\n') { "" } else { "\n" };
            text.replace_range(gap, &format!("{opening}{line}{indent}"));
        }
        (Some(next), _) => text.insert_str(next.start, &format!("{body}, ")),
        (None, Some(last)) if has_own_lines(text, last) => {
            let lacks_comma = comma_after(text, last).is_none();
            text.insert_str(lines::end(text, last.value.end), &line);
            if lacks_comma {
                text.insert(last.value.end, ',');
            }
        }
        (None, Some(last)) if has_comments => {
            text.insert_str(last.value.end, &format!(",\n{above}{indent}{body}{beside}\n"));
        }
        (None, Some(last)) => text.insert_str(last.value.end, &format!(", {body}")),
        _ if text[inside.clone()].contains('\n') => {
            text.insert_str(lines::start(text, inside.end), &line);
        }
        _ if text[holder.value.start..].starts_with('{') => {
            text.replace_range(inside, &format!(" {body} "));
        }
        _ => text.replace_range(inside, body),
    }
}

fn indent_at(text: &str, holder: &Entry, index: usize) -> String {
    let neighbour = holder.entries.get(index).or(holder.entries.last());
    match neighbour.filter(|entry| has_own_lines(text, entry)) {
        Some(entry) => lines::indent(text, entry.start).to_owned(),
        None => [lines::indent(text, holder.value.start), INDENT].concat(),
    }
}

fn comma_after(text: &str, entry: &Entry) -> Option<usize> {
    Some(lines::past_trivia(text, entry.value.end)).filter(|&at| text[at..].starts_with(','))
}

/// Whether its lines hold nothing else but its comma and a comment.
fn has_own_lines(text: &str, entry: &Entry) -> bool {
    let end = lines::past_blanks(text, entry.value.end);
    let rest = match comma_after(text, entry) {
        Some(comma) if comma == end => lines::past_blanks(text, comma + 1),
        Some(_) => return false,
        None => end,
    };
    text[..entry.start].trim_end_matches(BLANKS).ends_with('\n')
        && text[rest..].starts_with(['#', '\n'])
}
