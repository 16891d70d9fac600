//! Quantities and dates as people write them, from folded text.

use crate::compiled;
use crate::value::date::Day;
use crate::value::measures::{length_unit, seconds, time_unit};
use crate::value::numbers::{boolean, in_words, word_value};

const MOST_WORDS_BESIDE: usize = 3;

/// Without what people put around a value.
pub(super) fn bare(text: &str) -> &str {
    let lead_in = compiled!(
        r#"^(?:[*"'`(\[~ ]|(?:about|approximately|approx\.?|around|roughly|exactly|on|in) )*"#
    );
    let start = lead_in.find(text).map_or(0, |found| found.end());
    text[start..].trim_end_matches(['*', '"', '\'', '`', ')', ']', '.', '!', ' '])
}

/// `1,234.5`, `1.234,5`, `1 234` or `1,5`. A comma before three digits groups them.
pub(super) fn figure(text: &str) -> Option<f64> {
    let plain = if compiled!(r"^[+-]?[1-9][0-9]{0,2}(?:[, '][0-9]{3})+(?:\.[0-9]*)?$")
        .is_match(text)
    {
        text.replace([',', ' ', '\''], "")
    } else if compiled!(r"^[+-]?(?:[0-9]{1,3}(?:[. ][0-9]{3})+|[0-9]+),[0-9]+$").is_match(text) {
        text.replace(['.', ' '], "").replace(',', ".")
    } else {
        text.to_owned()
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// One number, with a few words that say what it counts.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = bare(text);
    let is_label = |label: &str| {
        let scales = |word: &str| word_value(word).is_some() || SCALING.contains(&word);
        label.split_whitespace().count() <= MOST_WORDS_BESIDE && !label.split(' ').any(scales)
    };
    let labelled = compiled!(r"^([a-z#:' ]*?)([+-]?\.?[0-9](?:[0-9,.' ]*[0-9])?)([a-z%() ]*)$");
    figure(text).or_else(|| match labelled.captures(text) {
        Some(found) => figure(&found[2]).filter(|_| is_label(&found[1]) && is_label(&found[3])),
        None => {
            let is_numeral = |word: &&str| word_value(word).is_some() || *word == "point";
            let words: Vec<_> = text.split(' ').filter(|word| *word != "and").collect();
            let (numerals, label) =
                words.split_at(words.iter().take_while(|it| is_numeral(it)).count());
            let label = label.join(" ");
            let is_plain = is_label(&label) && !label.contains(|c: char| c.is_ascii_digit());
            spelled(numerals).filter(|_| is_plain)
        }
    })
}

/// Unlike the official reading, `one five` is not 6.
fn spelled(numerals: &[&str]) -> Option<f64> {
    let whole: Vec<_> = numerals.iter().map_while(|word| word_value(word)).collect();
    let may_follow =
        |pair: &[f64]| pair[0].max(pair[1]) >= 100.0 || pair[0] >= 20.0 && pair[1] < 10.0;
    in_words(&numerals.join(" ")).filter(|_| whole.windows(2).all(may_follow))
}

const SCALING: [&str; 8] = ["k", "m", "b", "dozen", "half", "minus", "negative", "cents"];

/// In dollars.
pub(super) fn money(text: &str) -> Option<f64> {
    let text = compiled!(r"(?:us ?)?\$ ?|usd ?").replace_all(bare(text), "");
    if text == "free" { Some(0.0) } else { number(&text).filter(|_| !text.contains('%')) }
}

/// Folding has turned the signs into letters.
pub(super) fn is_foreign_money(text: &str) -> bool {
    compiled!(r"(?:^|[^a-z])(?:euros?|eur|gbp|ps|pounds?|yen|jpy|y=|cad|aud|rs)(?:$|[^a-z])")
        .is_match(text)
}

pub(super) fn yes_or_no(text: &str) -> Option<bool> {
    let opening = compiled!(r"^(yes|no|true|false)\b[*]*[,.:;!]").captures(text);
    let opening = opening.filter(|found| {
        !compiled!(r"\b(?:yes|true|false|or|maybe)\b|\bno$").is_match(bare(&text[found[0].len()..]))
    });
    boolean(bare(text)).or_else(|| boolean(&opening?[1]))
}

pub(super) fn day(text: &str) -> Option<Day> {
    let noise = compiled!(r"\b(?:the|utc|gmt|[ecmp][sd]t|tues|thurs?)\b");
    Day::read(&noise.replace_all(bare(text), " "))
}

/// In seconds. `1:30` is an hour and a half on a route planner and 90 seconds on a stopwatch. The
/// two are too far apart to be mistaken, so both are given.
pub(super) fn durations(text: &str) -> Vec<f64> {
    let text = bare(text);
    if let Some(found) =
        compiled!("^([0-9]{1,3}):([0-5][0-9])(?: ?(?:h|hrs?|mins?|minutes))?$").captures(text)
    {
        let minutes = figure(&found[1]).zip(figure(&found[2])).map(|(h, m)| h * 60.0 + m);
        return minutes.into_iter().flat_map(|minutes| [minutes * 60.0, minutes]).collect();
    }
    let mut text = text.strip_prefix("pt").unwrap_or(text).to_owned();
    for (found, replacement) in [
        (compiled!(r"\bhalf an hour\b"), "30 min"),
        (compiled!(r"\ban? (hour|minute|day)\b"), "1 $1"),
        (compiled!(r"([0-9]) ?(?:h|hrs?) ?([0-5]?[0-9])$"), "$1 h $2 min"),
        (compiled!(r" (?:by \w+|on foot|walk(?:ing)?|driv(?:e|ing))$"), ""),
    ] {
        text = found.replace_all(&text, replacement).into_owned();
    }
    sum_of_units(&text, time_unit).or_else(|| seconds(&text)).into_iter().collect()
}

/// In metres.
pub(super) fn distance(text: &str) -> Option<f64> {
    let unit = |name: &str| length_unit(if name == "kms" { "km" } else { name });
    sum_of_units(bare(text).trim_end_matches(" away"), unit)
}

/// `2 hours and five min`, each unit smaller than the one before.
fn sum_of_units(text: &str, unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let (mut total, mut last_unit, mut amount) = (0.0, f64::INFINITY, Vec::<&str>::new());
    for token in compiled!(r"\.?[0-9](?:[0-9.,]*[0-9])?|[a-z]+|[^ ,.]").find_iter(text) {
        match (token.as_str(), unit(token.as_str())) {
            ("and", _) => {}
            (_, Some(size)) if size < last_unit => {
                let is_spelled = amount.iter().all(|word| word_value(word).is_some());
                total +=
                    size * if is_spelled { spelled(&amount) } else { figure(&amount.join(" ")) }?;
                amount.clear();
                last_unit = size;
            }
            (word, _) => amount.push(word),
        }
    }
    (amount.is_empty() && last_unit.is_finite()).then_some(total)
}

/// Two decimal degrees, with brackets, labels or points of the compass.
pub(super) fn point(text: &str) -> Option<(f64, f64)> {
    let pair = compiled!(
        r"(?x)^ (?:lat[a-z]*[:=\ ]*)? ([+-]?[0-9]+(?:\.[0-9]+)?) \ ?(?:deg)?\ ?([ns])? [,;/\ ]+
                (?:l[on][a-z]*[:=\ ]*)? ([+-]?[0-9]+(?:\.[0-9]+)?) \ ?(?:deg)?\ ?([ew])? $"
    );
    let found = pair.captures(bare(text))?;
    let degrees = |at: usize| {
        let is_negative = found.get(at + 1).is_some_and(|side| matches!(side.as_str(), "s" | "w"));
        figure(&found[at]).map(|degrees| if is_negative { -degrees.abs() } else { degrees })
    };
    degrees(1).zip(degrees(3))
}
