//! Reads the markup that articles are stored in. Each line is a heading (`== `, `=== `), an item
//! (`- `), a table's head (`! `) or row (`| `), a box of related links (`+ `), or prose. Within a line
//! there are `[Title]`, `[Title~label]`, `*bold*` and `_italic_`.

use std::fmt::{self, Display, Formatter, Write};

use askama::filters::HtmlSafe;
use tiltyard_kit::url_part;

pub enum Block<'a> {
    Heading { is_main: bool, text: &'a str },
    Prose(Vec<Inline<'a>>),
    List(Vec<Inline<'a>>),
    Table { head: Vec<&'a str>, rows: Vec<Cells<'a>> },
    Related { title: Inline<'a>, links: Inline<'a> },
}

/// Part of a line, shown as HTML.
#[derive(Clone, Copy)]
pub struct Inline<'a>(pub &'a str);

/// A table's row, shown as its `td` elements.
pub struct Cells<'a>(&'a str);

impl HtmlSafe for Inline<'_> {}
impl HtmlSafe for Cells<'_> {}

pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut continues = false;
    for line in text.lines().map(str::trim) {
        let (mark, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (mark, blocks.last_mut().filter(|_| continues)) {
            ("", _) => {}
            ("==" | "===", _) => blocks.push(Block::Heading { is_main: mark == "==", text: rest }),
            ("-", Some(Block::List(items))) => items.push(Inline(rest)),
            ("-", _) => blocks.push(Block::List(vec![Inline(rest)])),
            ("!", _) => {
                blocks.push(Block::Table { head: rest.split(" | ").collect(), rows: vec![] })
            }
            ("|", Some(Block::Table { rows, .. })) => rows.push(Cells(rest)),
            ("+", _) => {
                let (title, links) = labelled(rest);
                blocks.push(Block::Related { title, links });
            }
            (_, Some(Block::Prose(sentences))) => sentences.push(Inline(line)),
            _ => blocks.push(Block::Prose(vec![Inline(line)])),
        }
        continues = !line.is_empty();
    }
    blocks
}

/// Splits `Label | value`.
pub fn labelled(line: &str) -> (Inline<'_>, Inline<'_>) {
    let (label, value) = line.split_once(" | ").unwrap_or((line, ""));
    (Inline(label), Inline(value))
}

/// The words alone, on one line.
pub fn plain(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    let mut link_start = 0;
    for letter in text.trim().chars() {
        match letter {
            '[' => link_start = words.len(),
            '~' => words.truncate(link_start),
            ']' | '*' | '_' => {}
            '\n' => words.push(' '),
            _ => words.push(letter),
        }
    }
    words
}

/// A title as it stands in addresses and anchors.
pub fn address_part(title: &str) -> String {
    let mut part = title.as_bytes().to_vec();
    let mut is_plain = true;
    for byte in &mut part {
        match byte {
            b' ' => *byte = b'_',
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'(' | b')' | b'-' | b'.' => {}
            _ => is_plain = false,
        }
    }
    let part = String::from_utf8(part).expect("only spaces were replaced");
    if is_plain { part } else { url_part(&part) }
}

impl Display for Inline<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write_html(self.0, "|", formatter)
    }
}

impl Display for Cells<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_str("<td>")?;
        write_html(self.0, "</td><td>", formatter)?;
        formatter.write_str("</td>")
    }
}

fn write_html(text: &str, bar: &str, out: &mut dyn Write) -> fmt::Result {
    let bytes = text.as_bytes();
    let (mut is_bold, mut is_italic) = (false, false);
    let (mut written, mut at) = (0, 0);
    while at < bytes.len() {
        let html = match bytes[at] {
            b'*' => toggle(&mut is_bold, "<b>", "</b>"),
            b'_' => toggle(&mut is_italic, "<i>", "</i>"),
            b'|' => bar,
            b'&' => "&amp;",
            b'<' => "&lt;",
            b']' => "</a>",
            b'[' => "<a href=\"/wiki/",
            _ => {
                at += 1;
                continue;
            }
        };
        out.write_str(&text[written..at])?;
        out.write_str(html)?;
        at += 1;
        if bytes[at - 1] == b'[' {
            let mut end = at;
            while end < bytes.len() && !matches!(bytes[end], b']' | b'~') {
                end += 1;
            }
            out.write_str(&address_part(&text[at..end]))?;
            out.write_str("\">")?;
            if bytes.get(end) == Some(&b'~') {
                at = end + 1;
            }
        }
        written = at;
    }
    out.write_str(&text[written..])
}

fn toggle(is_open: &mut bool, open: &'static str, close: &'static str) -> &'static str {
    *is_open = !*is_open;
    if *is_open { open } else { close }
}
