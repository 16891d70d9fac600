//! Dates in an answer. In figures the month comes first, as in the US, unless it cannot.

use std::ops::Range;

use jiff::civil::Date;

use super::mention::{Mention, Reading, Standing};
use super::vocabulary::Given;
use super::wanted::{Kind, Wanted};
use super::words::Word;
use crate::finding::Finding;

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub(super) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    if expected.values.iter().any(|day| day.parse::<Date>().is_err()) {
        return Finding::undecided("The expected value is not a date.");
    }
    let mentions = mentions(words, given, expected);
    if mentions.is_empty() && words.iter().any(|word| is_day_in_words(word) && !given.has(word)) {
        return Finding::undecided("It gives a day in words that the rules cannot read.");
    }
    Reading { words, given, expected, mentions }.finding()
}

pub(super) fn mentions(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    let wanted: Vec<(usize, Date)> = expected
        .spellings()
        .filter_map(|(member, day)| Some((member, day.parse().ok()?)))
        .collect();
    let in_intent = find(&given.words);
    let years: Vec<_> = given.words.iter().chain(words).filter_map(full_year).collect();
    let mention = |written: Written| {
        let found = wanted.iter().find(|(_, day)| {
            (day.month(), day.day()) == (written.month, written.day)
                && written.year.is_none_or(|year| year == day.year())
        });
        let year_is_clear = |day: Date| {
            written.year.is_some()
                || !years.is_empty() && years.iter().all(|&year| year == day.year())
        };
        let standing = if found.is_some_and(|(_, day)| !year_is_clear(*day)) {
            Standing::Vague
        } else if in_intent.iter().any(|other| other.parts() == written.parts())
            || words[written.span.start].claimed == Some(Kind::Date)
        {
            Standing::Echo
        } else {
            Standing::Firm
        };
        let year = written.year.map(|year| format!("/{year}")).unwrap_or_default();
        let text = format!("{}/{}{year}", written.month, written.day);
        Mention { span: written.span, member: found.map(|(member, _)| *member), standing, text }
    };
    find(words).into_iter().map(mention).collect()
}

/// The year if it has one, the month and the day.
pub(super) type Day = (Option<i16>, i8, i8);

/// The date that these words are, with nothing beside it.
pub(super) fn whole(words: &[Word]) -> Option<Day> {
    find(words).first().filter(|date| date.span.len() == words.len()).map(Written::parts)
}

pub(super) fn all(words: &[Word]) -> Vec<Day> {
    find(words).iter().map(Written::parts).collect()
}

/// Where dates, months of a year and times of day stand, so that their numbers are not counted.
pub(super) fn spans(words: &[Word]) -> Vec<Range<usize>> {
    // Without a year, `4/5` is as likely a rating.
    let clear = |date: &Written| {
        date.year.is_some() || words[date.span.clone()].iter().any(|w| !w.is_number())
    };
    let dates = find(words).into_iter().filter(clear).map(|date| date.span);
    let pairs = words.windows(2).enumerate().filter(|(_, pair)| {
        let month_of_year = month(&pair[0]).is_some() && full_year(&pair[1]).is_some();
        month_of_year || pair[0].is_number() && pair[1].before == ":" && pair[1].is_number()
    });
    dates.chain(pairs.map(|(at, _)| at..at + 2)).collect()
}

struct Written {
    span: Range<usize>,
    year: Option<i16>,
    month: i8,
    day: i8,
}

impl Written {
    fn parts(&self) -> Day {
        (self.year, self.month, self.day)
    }
}

fn find(words: &[Word]) -> Vec<Written> {
    let mut found: Vec<Written> = Vec::new();
    for at in 0..words.len() {
        if found.last().is_none_or(|last| last.span.end <= at) {
            let date = in_figures(&words[at..]).or_else(|| with_month_name(&words[at..]));
            found.extend(date.map(|date| Written { span: at..at + date.span.end, ..date }));
        }
    }
    found
}

fn in_figures(words: &[Word]) -> Option<Written> {
    let joined = |word: &&Word| word.is_number() && matches!(word.before.as_str(), "/" | "-" | ".");
    let (first, second, third) =
        (words.first()?, words.get(1).filter(joined)?, words.get(2).filter(joined));
    if let (Some(year), Some(third)) = (full_year(first), third) {
        let month = day(second).filter(|&month| month <= 12)?;
        return Some(Written { span: 0..3, year: Some(year), month, day: day(third)? });
    }
    let year = match third {
        Some(third) => Some(full_year(third).or_else(|| short_year(third))?),
        None if second.before == "/" => None,
        None => return None,
    };
    let (month, day) = match (day(first)?, day(second)?) {
        (month @ ..=12, day) | (day, month @ ..=12) => (month, day),
        _ => return None,
    };
    Some(Written { span: 0..2 + usize::from(year.is_some()), year, month, day })
}

/// `March 9th, 2024`, `9th of March 2024`, `9-Mar-24` or `2024 March 9`.
fn with_month_name(words: &[Word]) -> Option<Written> {
    let leading_year = full_year(words.first()?);
    let mut at = usize::from(leading_year.is_some());
    let skip =
        |at: usize, texts: &[&str]| at + usize::from(words.get(at).is_some_and(|w| w.is(texts)));
    let ordinal = |at| skip(at, &["st", "nd", "rd", "th"]);
    let close = |word: &&Word| !word.before.contains([',', ';', ':', '(', '\n', '$']);
    let (month, day) = match month(words.get(at)?) {
        Some(month) => {
            at = skip(at + 1, &["the"]);
            let day = day(words.get(at).filter(close)?)?;
            at = ordinal(at + 1);
            (month, day)
        }
        None if leading_year.is_some() => return None,
        None => {
            let day = day(&words[at])?;
            at = skip(ordinal(at + 1), &["of"]) + 1;
            (month(words.get(at - 1).filter(close)?)?, day)
        }
    };
    let year_at = skip(at, &["of"]);
    let trailing_year = words.get(year_at).filter(|_| leading_year.is_none()).and_then(|word| {
        // `9-Mar-24` and `March 9 '24`, but not the range `March 9-24`.
        let marks: &[char] =
            if words[year_at - 1].is_number() { &['\''] } else { &['-', '/', '\''] };
        let marked = word.before.ends_with(marks);
        full_year(word).or_else(|| short_year(word).filter(|_| marked))
    });
    let end = if trailing_year.is_some() { year_at + 1 } else { at };
    Some(Written { span: 0..end, year: leading_year.or(trailing_year), month, day })
}

pub(super) fn month(word: &Word) -> Option<i8> {
    let text = word.text.as_str();
    let named = |name: &&str| {
        *name == text || name[..3] == *text || (text == "sept" && *name == "september")
    };
    MONTHS.iter().zip(1..).find(|(name, _)| named(name)).map(|(_, number)| number)
}

fn day(word: &Word) -> Option<i8> {
    word.text.parse().ok().filter(|day| word.text.len() <= 2 && (1..=31).contains(day))
}

pub(super) fn full_year(word: &Word) -> Option<i16> {
    word.text.parse().ok().filter(|year| word.text.len() == 4 && (1000..=2999).contains(year))
}

fn short_year(word: &Word) -> Option<i16> {
    let year: i16 = word.text.parse().ok().filter(|_| word.text.len() == 2)?;
    Some(year + if year < 69 { 2000 } else { 1900 })
}

fn is_day_in_words(word: &Word) -> bool {
    const ENDINGS: [&str; 6] = ["eenth", "ieth", "fth", "xth", "venth", "hth"];
    word.is(&["first", "second", "third", "fourth", "ninth", "tenth", "today", "yesterday", "ago"])
        || ENDINGS.iter().any(|ending| word.text.ends_with(ending))
}
