//! Splits text into folded words and numbers, keeping the punctuation around each.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::wanted::Kind;
use crate::pattern;

/// A run of letters, or a number.
#[derive(Debug, Clone, Default)]
pub(super) struct Word {
    /// Lower case, without accents.
    pub text: String,
    pub capital: bool,
    /// The spaces and punctuation since the word before it. The first word's starts a line.
    pub before: String,
    pub after: String,
    /// It is a part of the value that another check, of this kind, looks for in the same answer.
    pub claimed: Option<Kind>,
}

impl Word {
    pub fn is(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text.as_str())
    }

    pub fn is_number(&self) -> bool {
        self.text.ends_with(|c: char| c.is_ascii_digit())
    }

    /// As `200` is in `X200`.
    pub fn is_glued(&self) -> bool {
        self.before.is_empty()
    }

    pub fn starts_clause(&self) -> bool {
        self.before.contains(|c| ",;.:!?()\n=".contains(c)) || self.before.contains(" - ")
    }

    pub fn starts_sentence(&self) -> bool {
        self.before.contains(['.', '!', '?', '\n'])
    }
}

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[0-9]+(?:[.,][0-9]+)*|\B\.[0-9]+|&|[\p{L}\p{M}\p{N}--0-9]+(?:'[tT]\b|\+\+|#\B)?")
});
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?$"));
/// An agent's terminal output may carry these.
static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*m"));

pub(super) fn words(text: &str) -> Vec<Word> {
    let text = format!("\n{}", fold(&COLOUR_CODE.replace_all(text, "")));
    let mut spans = Vec::new();
    for found in WORD.find_iter(&text) {
        // `17,18` is a list and `9.3.2024` a date, not one number.
        let mut start = found.start();
        for part in split_unless_number(found.as_str(), ',') {
            for piece in split_unless_number(part, '.') {
                spans.push(start..start + piece.len());
                start += piece.len() + 1;
            }
        }
    }
    let word = |at: usize| {
        let span = spans[at].clone();
        let start = at.checked_sub(1).map_or(0, |previous| spans[previous].end);
        let end = spans.get(at + 1).map_or(text.len(), |next| next.start);
        let written = &text[span.clone()];
        Word {
            text: if written == "&" {
                "and".into()
            } else {
                written.to_lowercase().replace('\'', "")
            },
            capital: written.starts_with(char::is_uppercase),
            before: text[start..span.start].to_owned(),
            after: text[span.end..end].to_owned(),
            claimed: None,
        }
    };
    (0..spans.len()).map(word).collect()
}

fn split_unless_number(text: &str, separator: char) -> Vec<&str> {
    if !text.contains(separator) || NUMBER.is_match(text) {
        vec![text]
    } else {
        text.split(separator).collect()
    }
}

pub(super) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.replace('&', " & ");
    }
    let mut folded = String::new();
    for c in text.chars().filter(|c| !"™®©℠".contains(*c)).nfkd() {
        match c {
            '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {}
            '‘' | '’' | 'ʼ' => folded.push('\''),
            '‐' | '‒' | '–' | '−' => folded.push('-'),
            '—' => folded.push_str(" - "),
            '、' => folded.push(','),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'Æ' => folded.push_str("Ae"),
            'œ' => folded.push_str("oe"),
            'Œ' => folded.push_str("Oe"),
            'ø' => folded.push('o'),
            'Ø' => folded.push('O'),
            'ł' => folded.push('l'),
            'Ł' => folded.push('L'),
            'đ' => folded.push('d'),
            'Đ' => folded.push('D'),
            'ı' => folded.push('i'),
            _ => folded.push(c),
        }
    }
    folded.replace('&', " & ")
}
