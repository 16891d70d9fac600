//! Folding: the spelling that texts are compared in.

use unicode_normalization::UnicodeNormalization;

use crate::compiled;
use crate::pattern::is_pattern;
use crate::sites::Sites;
use crate::transliterate::ascii;

/// Patterns are left alone.
pub(crate) fn fold(text: &str, sites: Sites) -> String {
    if is_pattern(text) { text.to_owned() } else { fold_literal(text, sites) }
}

pub(crate) fn fold_literal(text: &str, sites: Sites) -> String {
    let text = if text.contains("http") { sites.collapsed(text) } else { text.to_owned() };
    let letters: Vec<char> = if text.is_ascii() {
        text.chars().collect()
    } else {
        text.chars().filter(|c| !matches!(c, '™' | '®' | '℠' | '©')).nfkc().collect()
    };
    let is_letter = |at: usize| letters.get(at).is_some_and(char::is_ascii_alphabetic);
    let spaced = letters.iter().enumerate().map(|(at, &c)| match c {
        '-' | '\u{ad}' | '\u{2010}'..='\u{2015}' | '\u{2212}'
            if is_letter(at.wrapping_sub(1)) || is_letter(at + 1) =>
        {
            ' '
        }
        '\t' | '\n' | '\r' => ' ',
        c => c,
    });
    let spaced: String = spaced.collect();
    squeezed(&ascii(&compiled!(r"\p{C}+").replace_all(&spaced, ""))).to_ascii_lowercase()
}

pub(crate) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Runs of letters and digits.
pub(crate) fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
