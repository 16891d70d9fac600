//! What a lookup found, as text that says how to read on where it does not fit.

use tiltyard_model::{Found, FoundElement};

use crate::{
    memory::Table,
    text::{clip, count, tokens},
};

/// For the lines that say how much there is.
const FRAME_TOKENS: usize = 45;

pub(crate) fn describe(found: &Found, skip: usize, most_tokens: usize) -> String {
    let room = most_tokens.saturating_sub(FRAME_TOKENS);
    let (text, is_cut_short) = match found {
        Found::Elements { elements, total } => {
            let heading = format!("{} matched.", count(*total as usize, "element"));
            let lines = elements.iter().map(element).collect();
            (listing(heading, lines, skip, room), elements.len() < *total as usize)
        }
        Found::Table { columns, rows, truncated } => {
            let table = Table::new(columns, rows).render(rows.len());
            let mut lines = table.split('\n').map(str::to_owned);
            let heading =
                format!("{}:\n{}", count(rows.len(), "row"), lines.next().unwrap_or_default());
            (listing(heading, lines.collect(), skip, room), *truncated)
        }
        Found::Text { text, truncated } => {
            let rest: String = text.chars().skip(skip).collect();
            let shown = match clip(&rest, room) {
                shown if shown.is_empty() => "There is no text.".into(),
                shown if shown == rest => shown,
                shown => format!("{shown}\n{}", read_on(skip + shown.chars().count() - 1)),
            };
            (shown, *truncated)
        }
        _ => (String::new(), false),
    };
    match is_cut_short {
        true => {
            format!("{text}\n(The page has more than one call can read; ask for a part of it.)")
        }
        false => text,
    }
}

fn listing(heading: String, lines: Vec<String>, skip: usize, room: usize) -> String {
    let mut used = tokens(&heading);
    let fits = |line: &&String| {
        used += tokens(line) + 1;
        used <= room
    };
    let shown = lines.iter().skip(skip).take_while(fits).count().max(1);
    let more = (skip + shown < lines.len()).then(|| read_on(skip + shown));
    let lines = lines.into_iter().skip(skip).take(shown).map(|line| clip(&line, room.max(20)));
    [heading].into_iter().chain(lines).chain(more).collect::<Vec<_>>().join("\n")
}

fn read_on(skip: usize) -> String {
    format!("(There is more: call again with skip={skip}.)")
}

fn element(FoundElement { id, tag, text, attributes }: &FoundElement) -> String {
    let attributes = attributes.iter().map(|(name, it)| format!(" {name}={:?}", clip(it, 60)));
    format!("[{id}] {tag} {text:?}{}", attributes.collect::<String>())
}
