//! Files as people save them, turned into clean text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Place, Problem, Problems};

pub(crate) const MEGABYTE: usize = 1 << 20;
const LARGEST_FILE: usize = 64 * MEGABYTE;
const SEARCHED_FOR_HINTS: usize = 4 << 10;

/// Its text has no byte order mark, and its lines end in `\n`.
#[derive(Debug)]
pub struct TextFile {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, Problems> {
        let name = path.display().to_string();
        let mut file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let size = file.metadata().map_or(0, |about| about.len());
        Self::read_from(name, &mut file, size, LARGEST_FILE, "split it into smaller files")
    }

    /// `size` is what the source claims, which spares reading one that is too large.
    pub(crate) fn read_from(
        name: String,
        source: &mut dyn Read,
        size: u64,
        limit: usize,
        hint: &str,
    ) -> Result<Self, Problems> {
        let mut bytes = Vec::new();
        if size <= limit as u64 {
            let read = source.take(limit as u64 + 1).read_to_end(&mut bytes);
            read.map_err(|error| unreadable(&name, &error))?;
        }
        if size.max(bytes.len() as u64) > limit as u64 {
            let message = format!("is larger than {} MB", limit / MEGABYTE);
            return Err(Place::of_file(name).problem(message).hint(hint).into());
        }
        Self::decode(name, &bytes)
    }

    pub fn decode(name: String, bytes: &[u8]) -> Result<Self, Problems> {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
        // Files that were joined or saved twice have further marks at the start of lines.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace("\n\u{feff}", "\n");
        let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let file = Self { name, text, line_starts };
        let unreadable = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
        match file.text.find(unreadable) {
            None => Ok(file),
            Some(at) => {
                let problem = file.place_at(at).problem("is not UTF-8 or UTF-16 text");
                Err(problem.hint("save it as plain text in UTF-8").into())
            }
        }
    }

    pub fn place(&self) -> Place {
        Place::of_file(&self.name)
    }

    pub fn place_at(&self, offset: usize) -> Place {
        self.place().at_line(self.line_at(offset))
    }

    /// A parser's complaint, with a hint if the line has something that pasting brings along.
    pub fn syntax_problem(&self, line: usize, message: String) -> Problem {
        let start = line.checked_sub(2).and_then(|index| self.line_starts.get(index));
        let rest = &self.text[start.copied().unwrap_or(0)..];
        // A whole file can be one line, with many problems.
        let text = rest[..rest.floor_char_boundary(SEARCHED_FOR_HINTS)].lines().next();
        let text = text.unwrap_or_default();
        let hints = [
            (text.starts_with("```"), "remove the Markdown fence"),
            (text.trim_start().starts_with("//"), "remove the comment"),
            (text.contains('\u{a0}'), "the line has a no-break space; type a plain one"),
            (text.contains(['“', '”']), "the line has curly quotes; type straight ones"),
            (text.contains(": NaN"), "write `null` for a missing value, not `NaN`"),
        ];
        let hint = hints.iter().find(|(applies, _)| *applies).map(|(_, hint)| hint.to_string());
        Problem { hint, ..self.place().at_line(line).problem(message) }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) + 1
    }
}

fn unreadable(name: &str, error: &std::io::Error) -> Problem {
    Place::of_file(name).problem(format!("cannot be read: {error}")).hint("check the path")
}
