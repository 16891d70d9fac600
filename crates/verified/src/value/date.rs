//! Dates and months, from folded text.

use std::fmt;

use crate::compiled;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const SKIPPED: &str = ". , ; - / ' at on and ad m t of st nd rd th";
/// Upstream puts a two-digit year within 50 years of today. This is that window in 2026.
const LAST_SHORT_YEAR: u32 = 2075;
const LONGEST_DATE: usize = 200;

/// Upstream fills missing parts from today's date. Here they stay missing, so that a verdict does
/// not depend on when it is computed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Day {
    pub year: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
}

#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    Month(u32),
    /// Its place and size must tell what it is.
    Number(u32),
}

impl Day {
    pub fn read(text: &str) -> Option<Self> {
        let time = compiled!(
            r"(?x) (?: (?:2[0-3]|[01]?[0-9]) : [0-5]?[0-9] (?: :[0-5]?[0-9] (?:\.[0-9]+)? )?
                       (?: \ ?[ap] (?:\.?m)? \b )?
                     | \b (?:1[0-2]|0?[0-9]) \ ?[ap]\.?m\b )
                   (?: \ ?z\b | \ ?[+-] (?:[0-9]{4}|[0-9]{1,2}(?::[0-9]{2})?) \b )?"
        );
        let dateless = time.replace(Some(text).filter(|it| it.len() <= LONGEST_DATE)?, " ");
        let (mut parts, mut says_something) = (Vec::new(), dateless != text);
        for token in compiled!(r"[0-9]+|[a-z]+|\S").find_iter(&dateless).map(|it| it.as_str()) {
            if token.starts_with(|c: char| c.is_ascii_digit()) {
                push_digits(&mut parts, token)?;
            } else if let Some(month) = month_named(token) {
                parts.push(Part::Month(month));
            } else if WEEKDAYS.iter().any(|day| *day == token || day[..3] == *token) {
                says_something = true;
            } else if !SKIPPED.split(' ').any(|skipped| skipped == token) {
                return None;
            }
        }
        let mut day = resolve(&parts).filter(|_| says_something || !parts.is_empty())?;
        let in_window = |year| LAST_SHORT_YEAR - (LAST_SHORT_YEAR - year) % 100;
        day.year = day.year.map(|year| if year < 100 { in_window(year) } else { year });
        day.exists().then_some(day)
    }

    fn exists(self) -> bool {
        let small = |part: Option<u32>| i8::try_from(part.unwrap_or(1)).unwrap_or(0);
        let year = i16::try_from(self.year.unwrap_or(2000));
        year.is_ok_and(|it| jiff::civil::Date::new(it, small(self.month), small(self.day)).is_ok())
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: Option<u32>| part.map_or("??".into(), |part| format!("{part:02}"));
        write!(f, "{}-{}-{}", part(self.year), part(self.month), part(self.day))
    }
}

/// A date without a month is in January.
pub(crate) fn month(number: Option<f64>, text: &str) -> Option<&'static str> {
    let number = number.or(text.parse::<i32>().ok().map(f64::from));
    let number = number.or_else(|| Some(Day::read(text)?.month.unwrap_or(1).into()))?;
    (1..).zip(MONTHS).find(|(at, _)| f64::from(*at) == number).map(|(_, name)| name)
}

fn month_named(word: &str) -> Option<u32> {
    let word = if word == "sept" { "sep" } else { word };
    let is_it =
        |name: &str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    (1..).zip(MONTHS).find(|(_, name)| is_it(name)).map(|(number, _)| number)
}

fn push_digits(parts: &mut Vec<Part>, digits: &str) -> Option<()> {
    let at = |start: usize, length: usize| digits[start..start + length].parse::<u32>().ok();
    match digits.len() {
        // An hour, or a time without colons.
        2 | 4 | 6 if parts.len() == 3 => at(0, 2).filter(|hour| *hour < 24).map(drop)?,
        6 => parts.extend([at(0, 2)?, at(2, 2)?, at(4, 2)?].map(Part::Number)),
        8 | 12 | 14 => {
            parts.extend([Part::Year(at(0, 4)?), Part::Month(at(4, 2)?), Part::Number(at(6, 2)?)]);
        }
        _ => {
            let number = digits.parse().ok()?;
            parts.push(if number > 31 { Part::Year(number) } else { Part::Number(number) });
        }
    }
    Some(())
}

/// The month comes first, unless the number there cannot be one.
fn resolve(parts: &[Part]) -> Option<Day> {
    use Part::{Month, Number, Year};
    let (mut found, mut numbers) = (Day::default(), Vec::new());
    for part in parts {
        let earlier = match *part {
            Year(year) => found.year.replace(year),
            Month(month) => found.month.replace(month),
            Number(number) => {
                numbers.push(number);
                None
            }
        };
        earlier.is_none().then_some(())?;
    }
    let whole = |year, month, day| Day { year, month: Some(month), day: Some(day) };
    Some(match (parts, &numbers[..]) {
        (_, []) => found,
        ([Year(_), Number(month)] | [Number(month), Year(_)], _) => {
            Day { month: Some(*month), ..found }
        }
        (_, [day]) => Day { day: Some(*day), ..found },
        (&[Month(month), Number(day), Number(year)], _)
        | (&[Number(day), Month(month), Number(year)], _)
        | (&[Number(year), Number(day), Month(month)], _)
        | (&[Year(year), Number(month), Number(day)], _) => whole(Some(year), month, day),
        (&[Number(month), Number(day)], _) => whole(None, month, day),
        (&[Number(first), Number(second), Year(year) | Number(year)], _) => {
            let (month, day) = if first > 12 { (second, first) } else { (first, second) };
            whole(Some(year), month, day)
        }
        _ => return None,
    })
}
