//! The type of one reference item, from its own form and from what the intent asks for.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use rust_decimal::Decimal;

use crate::fair::codes::Code;
use crate::fair::numerals::{self, Currency};
use crate::fair::units::{METRE, MINUTE, Unit};
use crate::fair::vocabulary::Given;
use crate::fair::wanted::{Kind, Wanted};
use crate::fair::words::{Word, words};
use crate::fair::{dates, measures};
use crate::pattern;
use crate::webarena::OR;

/// `is_loose` for a `fuzzy_match` item, which may have words around its value.
pub(super) fn typed(item: &str, is_loose: bool, given: &Given) -> Wanted {
    let mut alternatives = item.split(OR).map(|text| one(text.trim(), is_loose, given));
    let mut wanted = alternatives.next().unwrap_or_default();
    for other in alternatives {
        let converted = match (other.kind, wanted.kind, other.values[0].parse()) {
            (Kind::Measure(from), Kind::Measure(to), Ok(value)) if from.measure == to.measure => {
                from.convert(value, to).to_string()
            }
            _ if other.kind == wanted.kind => other.values[0].clone(),
            _ => return official(Kind::Prose, item.replace(OR, " or ")),
        };
        wanted.also.push((0, converted));
        wanted.also.extend(other.also);
    }
    wanted
}

pub(super) fn official(kind: Kind, value: String) -> Wanted {
    Wanted { kind, values: vec![value], official: true, ..Wanted::default() }
}

pub(super) fn asks(given: &Given, any_of: &[&str]) -> bool {
    given.intent().iter().any(|word| word.is(any_of))
}

fn one(text: &str, is_loose: bool, given: &Given) -> Wanted {
    let words = words(text);
    let found = yes_or_no(&words, is_loose)
        .or_else(|| code(text, given))
        .or_else(|| date(&words))
        .or_else(|| measure(&words, given))
        .or_else(|| number(&words, is_loose, given));
    found.unwrap_or_else(|| Wanted {
        also: respellings(text).into_iter().map(|other| (0, other)).collect(),
        ..official(Kind::Text, text.to_owned())
    })
}

fn yes_or_no(words: &[Word], is_loose: bool) -> Option<Wanted> {
    let stands_apart = words.get(1).is_none_or(|next| is_loose && next.starts_clause());
    let first = words.first().filter(|first| first.is(&["yes", "no"]) && stands_apart)?;
    Some(official(Kind::YesNo, first.text.clone()))
}

fn code(text: &str, given: &Given) -> Option<Wanted> {
    let text = text.strip_prefix("git clone ").unwrap_or(text);
    let plausible = [
        (Code::Repository, true),
        (Code::Email, true),
        // Without a scheme, `a11yproject.com` may be a project's name.
        (Code::Web, text.starts_with("http")),
        (Code::Phone, asks(given, &["phone", "call"])),
        (Code::Zip, asks(given, &["zip", "zipcode", "postcode", "postal"])),
    ];
    let (code, _) = plausible.into_iter().find(|(code, likely)| *likely && code.is_all_of(text))?;
    Some(official(Kind::Code(code), text.to_owned()))
}

fn date(words: &[Word]) -> Option<Wanted> {
    let (year, month, day) = dates::whole(words)?;
    Some(official(Kind::Date, Date::new(year?, month, day).ok()?.to_string()))
}

fn measure(words: &[Word], given: &Given) -> Option<Wanted> {
    let written = Unit::named(words.last()?)?;
    let unit = if written.measure == METRE.measure { written } else { MINUTE };
    let read = measures::read(numerals::find(words, given), words, unit);
    let figure = read.first().filter(|figure| figure.span.len() == words.len())?;
    Some(Wanted {
        tolerance: measures::official_tolerance(figure.value, unit),
        ..official(Kind::Measure(unit), figure.value.to_string())
    })
}

/// `346`, and where words may follow, `3 orders` and `$845.49 total spend`.
fn number(words: &[Word], is_loose: bool, given: &Given) -> Option<Wanted> {
    const MONEY: [&str; 8] =
        ["price", "cost", "spend", "spent", "refund", "payment", "invoice", "revenue"];
    let (first, nouns) = words.split_first().filter(|(first, _)| first.is_number())?;
    let is_noun = |word: &Word| !word.is_number() && !word.capital && word.before == " ";
    if nouns.len() > if is_loose { 2 } else { 0 } || !nouns.iter().all(is_noun) {
        return None;
    }
    let figure = numerals::find(words, given).into_iter().next()?;
    let counts = !nouns.is_empty() || asks(given, &["many", "number", "count", "id"]);
    let has_cents = first.text.contains('.');
    let (kind, tolerance) = if asks(given, &["coordinates"]) && has_cents {
        // References cut the digits off, where an answer may round them.
        (Kind::Coordinates, Decimal::new(1, figure.value.scale()))
    } else if figure.currency == Currency::Dollars || asks(given, &MONEY) && (has_cents || !counts)
    {
        let has_part_of_cent = figure.value.normalize().scale() > 2;
        (Kind::Money, if has_part_of_cent { Decimal::new(9, 3) } else { Decimal::ZERO })
    } else {
        (Kind::Number, Decimal::ZERO)
    };
    // A difference has either sign, by which of the two comes first.
    let also =
        Vec::from_iter(asks(given, &["difference"]).then(|| (0, (-figure.value).to_string())));
    Some(Wanted { tolerance, also, ..official(kind, figure.value.to_string()) })
}

static SIZE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9.]+) ?[x×*] ?([0-9.]+)$"));

fn respellings(text: &str) -> Vec<String> {
    const SIZES: [(&str, &str); 5] = [
        ("XS", "extra small"),
        ("S", "small"),
        ("M", "medium"),
        ("L", "large"),
        ("XL", "extra large"),
    ];
    let mut others = vec![text.replace("elled", "eled"), text.replace("eled", "elled")];
    others
        .extend(SIZES.iter().filter(|(short, _)| *short == text).map(|(_, size)| size.to_string()));
    if let Some(size) = SIZE.captures(text) {
        for unit in ["", "in", "inch", "inches"] {
            for by in ["x", "by", "*"] {
                others.push(format!("{} {by} {} {unit}", &size[1], &size[2]));
                others.push(format!("{} {unit} {by} {} {unit}", &size[1], &size[2]));
            }
        }
    }
    others.retain(|other| other != text);
    others
}
