//! From bytes to text, and from text to messages.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::{Encoding, WINDOWS_1252};
use tiltyard_task::{Place, Problem, Problems, reading::TextFile};

use crate::MAX_FILE_BYTES;

const MOST_QUOTED_CHARS: usize = 80;
const MOST_LISTED: usize = 12;

/// The beginnings of files that hold results, but not as text.
const NOT_TEXT: [(&[u8], &str, &str); 6] = [
    (
        b"PK\x03\x04",
        "a workbook (.xlsx, .ods, .numbers) or another zip file",
        "save the sheet as CSV, or unpack the folder",
    ),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook (.xls)", "save the sheet as CSV"),
    (b"\x1F\x8B", "compressed with gzip", "unpack it first"),
    (b"PAR1", "a Parquet file", "save it as CSV"),
    (b"\x80\x04", "a Python pickle, which could run code and is never loaded", "give its folder"),
    (b"\x80\x05", "a Python pickle, which could run code and is never loaded", "give its folder"),
];

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Problems> {
    let place = Place::of_file(path.display().to_string());
    let unreadable =
        |error| place.problem(format!("cannot be read: {error}")).hint("check the path");
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().is_ok_and(|about| about.len() > MAX_FILE_BYTES as u64) {
        return Err(too_large(&place).into());
    }
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// What is neither UTF-8 nor UTF-16 is taken for Windows-1252, and a note says so.
pub(crate) fn decode(
    name: &str,
    bytes: &[u8],
    notes: &mut Vec<String>,
) -> Result<TextFile, Problems> {
    let place = Place::of_file(name);
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large(&place).into());
    }
    if let Some((_, what, hint)) = NOT_TEXT.iter().find(|(start, ..)| bytes.starts_with(start)) {
        return Err(place.problem(format!("is {what}")).hint(*hint).into());
    }
    TextFile::decode(name.to_owned(), bytes).or_else(|problems| {
        // A file with any UTF-8 letter in it is damaged UTF-8, which this reading would garble.
        let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
        if has_utf8 || bytes.contains(&0) || Encoding::for_bom(bytes).is_some() {
            return Err(problems);
        }
        notes.push("It is not UTF-8, so it was read as Windows-1252.".into());
        TextFile::decode(name.to_owned(), WINDOWS_1252.decode(bytes).0.as_bytes())
    })
}

/// Python writes a missing number as `NaN`, which is not JSON.
pub(crate) fn nan_as_null(json: &str) -> String {
    json.replace("\": NaN", "\": null").replace("\":NaN", "\":null")
}

pub(crate) fn at_line(file: &TextFile, line: usize) -> Place {
    Place { line: Some(line), ..file.place() }
}

fn too_large(place: &Place) -> Problem {
    let message = format!("is larger than {} MB", MAX_FILE_BYTES >> 20);
    place.problem(message).hint("split it, or drop columns that are not read")
}

pub(crate) fn too_many(place: &Place) -> Problem {
    place.problem(format!("has more than {} results", crate::MAX_RESULTS)).hint("split it")
}

/// The user's text, in one short line.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MOST_QUOTED_CHARS).collect();
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{more}`", shown.replace(char::is_control, " "))
}

pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(MOST_LISTED).map(|name| quoted(name.as_ref())).collect();
    format!("{}{}", shown.join(", "), if shown.len() < names.len() { ", …" } else { "" })
}
