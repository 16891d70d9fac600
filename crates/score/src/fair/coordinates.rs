//! A latitude and a longitude, told apart by their names, their hemispheres or their order.

use rust_decimal::Decimal;
use tiltyard_model::AnswerShape;

use super::as_meant::restore_minus;
use super::mention::{Mention, Reading, Standing};
use super::numerals::{Figure, find};
use super::vocabulary::{Given, is_filler};
use super::wanted::Wanted;
use super::words::Word;
use crate::finding::Finding;

/// A word that names an axis, the axis's position, and whether it negates.
const HEMISPHERES: [([&str; 2], usize, bool); 4] = [
    (["n", "north"], 0, false),
    (["s", "south"], 0, true),
    (["e", "east"], 1, false),
    (["w", "west"], 1, true),
];
const AXES: [&[&str]; 2] = [&["lat", "latitude"], &["lon", "lng", "long", "longitude"]];

pub(super) fn compare(words: &[Word], given: &Given, wanted: &Wanted) -> Finding {
    let (mentions, named) = read(words, given, wanted);
    let shape = if named { AnswerShape::Set } else { AnswerShape::List };
    Reading { words, given, expected: &Wanted { shape, ..wanted.clone() }, mentions }.finding()
}

/// The mentions, and whether the answer says which is which.
pub(super) fn read(words: &[Word], given: &Given, wanted: &Wanted) -> (Vec<Mention>, bool) {
    let member = |value| wanted.member(value);
    let mut figures = find(words, given);
    restore_minus(&mut figures, words, wanted);
    figures.dedup_by(|part, degrees| join_sixtieths(degrees, part, words));
    figures.retain(|figure| may_be_degrees(figure, words) || member(figure.value).is_some());
    let axes: Vec<_> = figures.iter_mut().map(|figure| axis(figure, words)).collect();
    // In `latitude and longitude: 40.4, -79.9` the last name is not the first number's.
    let named = axes.contains(&Some(0)) && axes.contains(&Some(1));
    let mention = |(figure, axis): (Figure, Option<usize>)| Mention {
        member: member(figure.value).filter(|own| !named || axis.is_none_or(|axis| axis == *own)),
        standing: Standing::Firm,
        text: figure.value.to_string(),
        span: figure.span,
    };
    (figures.into_iter().zip(axes).map(mention).collect(), named)
}

/// A house number or a zip code is no coordinate, but a whole number on its own in a list may be.
fn may_be_degrees(figure: &Figure, words: &[Word]) -> bool {
    let stands_alone = words[figure.span.start].before.contains([',', ';'])
        && words.get(figure.span.end).is_none_or(Word::starts_clause);
    figure.value.scale() > 0 || stands_alone && figure.value.abs() <= Decimal::from(180)
}

/// Reads `40°27'04"` as one number, and says whether it did.
fn join_sixtieths(degrees: &mut Figure, part: &Figure, words: &[Word]) -> bool {
    let sign = words[part.span.start].before.trim();
    let per_degree = match degrees.span.len() {
        1 if sign == "°" && !words[degrees.span.start].text.contains('.') => 60,
        2 if matches!(sign, "'" | "′") => 3600,
        _ => return false,
    };
    let joins = degrees.span.end == part.span.start;
    if joins {
        let mut share = (part.value / Decimal::from(per_degree)).round_dp(7);
        share.set_sign_negative(degrees.value.is_sign_negative());
        (degrees.value, degrees.span.end) = (degrees.value.saturating_add(share), part.span.end);
    }
    joins
}

/// A hemisphere also signs the figure, and becomes a part of it.
fn axis(figure: &mut Figure, words: &[Word]) -> Option<usize> {
    let in_degrees = words.get(figure.span.end).is_some_and(|word| word.is(&["degrees", "deg"]));
    let at = figure.span.end + usize::from(in_degrees);
    let next = words.get(at).filter(|word| !word.starts_clause());
    let hemisphere = next.and_then(|next| HEMISPHERES.iter().find(|(names, ..)| next.is(names)));
    if let Some(&(_, axis, negates)) = hemisphere {
        figure.value.set_sign_negative(negates || figure.value.is_sign_negative());
        figure.span.end = at + 1;
        return Some(axis);
    }
    let name = words[..figure.span.start].iter().rev().find(|word| !is_filler(word));
    let own = |word: &Word| AXES.iter().position(|names| word.is(names));
    // `40.4 latitude, -79.9 longitude` and `40.4 (latitude)`
    let trailing = words.get(at).filter(|word| matches!(word.before.trim(), "" | "(" | "°"));
    let names_first = words.iter().find(|word| own(word).is_some() || word.text.contains('.'));
    if names_first.is_some_and(Word::is_number) {
        trailing.and_then(own)
    } else {
        name.and_then(own)
    }
}
