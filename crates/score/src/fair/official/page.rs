//! `program_html`: a located text against a reference, by whole words and by value.

use std::cell::LazyCell;

use rust_decimal::Decimal;

use crate::describe::quoted;
use crate::fair::words::{Word, fold, words};
use crate::fair::{dates, names};
use crate::finding::Finding;
use crate::webarena::{OR, clean, unescape};

/// References give a word's stem, such as `headphone` and `relation`.
const ENDINGS: [&str; 11] =
    ["s", "es", "d", "ed", "ing", "er", "ers", "ful", "ly", "ship", "ships"];

pub(super) fn equals(reference: &str, text: &str) -> Finding {
    let text = plain(&unescape(text));
    let sentence = |text: &str| text.trim_end_matches(['.', '!']).to_owned();
    let same = reference.split(OR).map(plain).any(|wanted| {
        wanted == text
            || !sentence(&text).is_empty() && sentence(&wanted) == sentence(&text)
            || number(&wanted).is_some_and(|wanted| number(&text) == Some(wanted))
            || dates::whole(&words(&wanted))
                .is_some_and(|day| dates::whole(&words(&text)) == Some(day))
    });
    Finding::pass_if(same, || "It is another text.".to_owned())
}

/// In markup, punctuation is structure, so only what is written the same is found there.
pub(super) fn includes(items: &[String], text: &str, is_markup: bool) -> Finding {
    let text = plain(&unescape(text));
    let all_words = LazyCell::new(|| words(&text));
    Finding::all(items.iter().map(|item| {
        let shown = quoted(item).replace(OR, "” or “");
        let pieces: Vec<_> = item.split(OR).map(plain).collect();
        let fit = pieces.iter().filter_map(|piece| best_fit(piece, &text)).min();
        let respelled = || !is_markup && pieces.iter().any(|piece| is_respelled(piece, &all_words));
        match fit {
            Some(Fit::Whole) => Finding::Pass,
            _ if respelled() => Finding::Pass,
            Some(Fit::InWord) => {
                Finding::Undecided(format!("It has {shown} only inside a longer word."))
            }
            Some(Fit::InOther) => {
                Finding::Fail(format!("It has {shown} only inside another value."))
            }
            None => Finding::Fail(format!("It lacks {shown}.")),
        }
    }))
}

fn plain(text: &str) -> String {
    let folded = fold(&clean(text)).replace(['“', '”'], "\"");
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn number(text: &str) -> Option<Decimal> {
    let digits = text.trim_start_matches(['$', '#']);
    let is_one_word = matches!(&words(digits)[..], [word] if word.is_number());
    digits.replace(',', "").parse().ok().filter(|_| is_one_word)
}

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// `chair` in `armchair` may be right, and `desk` in `desktop` is not.
    InWord,
    /// `200` in `2000`, or `@vinta` in `@vintage`.
    InOther,
}

fn best_fit(piece: &str, text: &str) -> Option<Fit> {
    let is_digit = |c: char| c.is_ascii_digit();
    let fit = |(at, _)| {
        let (before, after): (&str, &str) = (&text[..at], &text[at + piece.len()..]);
        let rest = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let number_starts_earlier = piece.starts_with(is_digit)
            && before.trim_end_matches('0').trim_end_matches(['.', ',']).ends_with(is_digit);
        let fraction = after.strip_prefix(['.', ',']).unwrap_or_default();
        let number_goes_on = piece.ends_with(is_digit)
            && (after.starts_with(is_digit) || fraction.starts_with(is_digit));
        let handle_goes_on =
            piece.starts_with('@') && (!rest.is_empty() || after.starts_with(['_', '-']));
        let word_starts_earlier =
            piece.starts_with(char::is_alphabetic) && before.ends_with(char::is_alphabetic);
        let word_goes_on = piece.ends_with(char::is_alphabetic)
            && rest.starts_with(char::is_alphabetic)
            && !ENDINGS.contains(&rest);
        if number_starts_earlier || number_goes_on || handle_goes_on {
            Fit::InOther
        } else if word_starts_earlier && !piece.starts_with("http") || word_goes_on {
            Fit::InWord
        } else {
            Fit::Whole
        }
    };
    text.match_indices(piece).map(fit).min()
}

/// The same number or date, or the same words with other punctuation.
fn is_respelled(piece: &str, text: &[Word]) -> bool {
    if let Some(wanted) = number(piece) {
        return text
            .iter()
            .any(|word| !word.is_glued() && word.text.replace(',', "").parse() == Ok(wanted));
    }
    if let Some((year, month, day)) = dates::whole(&words(piece)) {
        let fits = |found: &dates::Day| {
            (found.1, found.2) == (month, day) && year.is_none_or(|_| found.0 == year)
        };
        return dates::all(text).iter().any(fits);
    }
    !piece.contains(['<', '@', '/']) && names::contains(text, &piece.to_owned())
}
