//! Splices whole lines: headers, and the pairs below them.

use std::ops::Range;

use serde_json::Value;

use super::{rank, usual_index};
use crate::{
    PathPart, keys,
    layout::{Layout, Section},
    lines,
    tree::child,
    write,
};

/// Removes all that is written of `path`, with its own comments.
pub(super) fn cut(text: &mut String, layout: &Layout, path: &[PathPart]) {
    for section in layout.sections.iter().rev() {
        if section.path.starts_with(path) {
            text.replace_range(lines::with_gap(text, section.block.clone()), "");
            continue;
        }
        for pair in section.pairs.iter().rev().filter(|pair| pair.path.starts_with(path)) {
            text.replace_range(lines::with_gap(text, pair.block(text)), "");
        }
    }
}

/// The comments above and beside its headers and pairs, one a line.
pub(super) fn comments_of(text: &str, layout: &Layout, path: &[PathPart]) -> String {
    let mut comments = String::new();
    let mut keep = |above: Range<usize>, end: usize| {
        let all = text[above].lines().chain([lines::comment_after(text, end)]).map(str::trim);
        comments.extend(all.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
    };
    for section in &layout.sections {
        if section.path.starts_with(path) {
            keep(section.block.start..section.header.start, section.header.end);
        }
        for pair in section.pairs.iter().filter(|pair| pair.path.starts_with(path)) {
            keep(pair.comments..pair.start, pair.value.end);
        }
    }
    comments
}

/// Writes a new key of a table that is not inline.
pub(super) fn add(
    text: &mut String,
    layout: &Layout,
    path: &[PathPart],
    value: &Value,
    comments: &str,
) {
    let parent = &path[..path.len() - 1];
    let (holder, inside) = (layout.section_around(parent), layout.sections_of(parent));
    let is_dotted = holder.pairs.iter().any(|pair| pair.path.starts_with(parent));
    if holder.path == parent && keys::has_headers(path, value) {
        let block = [comments, &write::sections(path, value)].concat();
        let follows = |it: &&&Section| {
            it.path.len() > parent.len()
                && it.header.start >= holder.header.start
                && rank(parent, &it.path) > rank(parent, path)
        };
        match (inside.iter().find(follows), inside.last()) {
            (Some(next), _) => paste(text, next.block.start, &block),
            (None, Some(last)) if !parent.is_empty() => paste(text, last.block.end, &block),
            _ => paste(text, text.len(), &block),
        }
    } else if let Some(first) = inside.first().filter(|_| holder.path != parent && !is_dotted) {
        // Only longer headers name the table so far.
        let pair = write::pair(path, parent.len(), value, "", true);
        paste(text, first.block.start, &format!("{comments}{}\n{pair}\n", write::header(parent)));
    } else {
        let index = usual_index(&holder.pairs, path);
        let before = holder.pairs[..index].last();
        let neighbour = before.or(holder.pairs.first());
        let indent = neighbour.map_or("", |pair| lines::indent(text, pair.start));
        let pair = write::pair(path, holder.path.len(), value, indent, true);
        let line = format!("{comments}{indent}{pair}\n");
        match (before, neighbour, layout.sections.get(1)) {
            (Some(before), ..) => text.insert_str(before.block(text).end, &line),
            (_, Some(first), _) => text.insert_str(first.comments, &line),
            _ if !holder.path.is_empty() => {
                text.insert_str(lines::end(text, holder.header.end), &line);
            }
            (.., next) => paste(text, next.map_or(text.len(), |it| it.block.start), &line),
        }
    }
}

/// Makes `block` the item at `index` of a list of headers, which has others.
pub(super) fn paste_item(
    text: &mut String,
    layout: &Layout,
    list: &[PathPart],
    index: usize,
    block: &str,
) {
    let next = layout.sections_of(&child(list, index)).first().map(|it| it.block.start);
    let end = layout.sections_of(list).last().map(|it| it.block.end);
    paste(text, next.or(end).unwrap_or(text.len()), block);
}

/// With a blank line between it and its neighbours.
fn paste(text: &mut String, at: usize, block: &str) {
    let above = &text[lines::start(text, at.saturating_sub(1))..at];
    let below = &text[at..lines::end(text, at)];
    let gap = |neighbour: &str| if neighbour.trim().is_empty() { "" } else { "\n" };
    let block = [gap(above), block, gap(below)].concat();
    text.insert_str(at, &block);
}
