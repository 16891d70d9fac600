//! Gives a changed text the byte order mark, line endings and encoding that its file had.

use std::collections::{HashMap, VecDeque};

const MARK: &str = "\u{feff}";

/// `text`, whose lines end in `\n`, as the bytes to replace `file` with.
pub fn encoded_like(file: &[u8], text: &str) -> Vec<u8> {
    type Order = (fn([u8; 2]) -> u16, fn(u16) -> [u8; 2]);
    let (read, write): Order = match file {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => (u16::from_le_bytes, u16::to_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => (u16::from_be_bytes, u16::to_be_bytes),
        _ => return in_form_of(&String::from_utf8_lossy(file), text).into_bytes(),
    };
    let units = Vec::from_iter(file.as_chunks().0.iter().copied().map(read));
    in_form_of(&String::from_utf16_lossy(&units), text).encode_utf16().flat_map(write).collect()
}

/// A line that `original` has keeps its ending there, and a new one gets the most usual.
pub(crate) fn in_form_of(original: &str, text: &str) -> String {
    let (mark, mut rest) = original.strip_prefix(MARK).map_or(("", original), |rest| (MARK, rest));
    let mut known = HashMap::<&str, VecDeque<&str>>::new();
    let mut counts = [("\r", 0), ("\r\n", 0), ("\n", 0)];
    while let Some(at) = rest.find(['\r', '\n']) {
        let end = at + if rest[at..].starts_with("\r\n") { 2 } else { 1 };
        let ending = &rest[at..end];
        known.entry(&rest[..at]).or_default().push_back(ending);
        counts.iter_mut().filter(|(one, _)| *one == ending).for_each(|(_, count)| *count += 1);
        rest = &rest[end..];
    }
    let usual = counts.iter().max_by_key(|(_, count)| *count).map_or("\n", |(ending, _)| ending);
    let mut formed = mark.to_owned();
    for line in text.split_inclusive('\n') {
        let Some(line) = line.strip_suffix('\n') else { return formed + line };
        let ending = known.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(usual);
        // Or the two endings would read as one.
        let joins = line.is_empty() && ending == "\n" && formed.ends_with('\r');
        formed.extend([line, if joins { "\r" } else { ending }]);
    }
    formed
}
