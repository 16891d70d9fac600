//! Numbers, whose decimal mark is a point or a comma.

use super::cells::{Fault, has_no_value, word};

const UNITS: [&str; 5] = ["seconds", "second", "secs", "sec", "s"];
/// Far above any attempt, and far below a timestamp.
const MAX_SECONDS: f64 = 1e8;

const NOT_A_NUMBER: Fault = Fault {
    why: "is not a number of seconds",
    hint: "write a number from 0, such as `12.5`, or leave it blank",
};
const TWO_WAYS: Fault = Fault {
    why: "is ambiguous: its mark could set off decimals or thousands",
    hint: "write it with no thousands mark, and with other than three decimals",
};

/// What a column's cells show of how it writes numbers.
pub(super) struct Notation {
    /// Absent if that is in doubt.
    decimal_mark: Option<char>,
}

enum Reading {
    /// With the decimal mark that it shows.
    Sure(f64, Option<char>),
    /// Such as `1,234`. The number is the one if the mark is a decimal mark.
    Doubtful(f64, char),
}

impl Notation {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, has_semicolons: bool) -> Self {
        let (mut point, mut comma) = (false, false);
        for cell in cells {
            if let Some(Reading::Sure(_, Some(mark))) = reading(&bare(cell)) {
                *(if mark == '.' { &mut point } else { &mut comma }) = true;
            }
        }
        let decimal_mark = match (point, comma) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            (false, false) if !has_semicolons => Some('.'),
            _ => None,
        };
        Self { decimal_mark }
    }

    pub fn amount(&self, cell: &str) -> Result<f64, Fault> {
        match reading(&bare(cell)).ok_or(NOT_A_NUMBER)? {
            Reading::Doubtful(_, mark) if self.decimal_mark != Some(mark) => Err(TWO_WAYS),
            Reading::Sure(number, _) | Reading::Doubtful(number, _) => Ok(number),
        }
    }

    /// From seconds, or from a time such as `0:02:15`.
    pub fn milliseconds(&self, cell: &str) -> Result<Option<u64>, Fault> {
        if has_no_value(cell) {
            return Ok(None);
        }
        let whole = |part: &str| part.parse::<u32>().map(f64::from).map_err(|_| NOT_A_NUMBER);
        let seconds = match cell.split(':').collect::<Vec<_>>()[..] {
            [hours, minutes, seconds] => {
                whole(hours)? * 3600.0 + whole(minutes)? * 60.0 + self.amount(seconds)?
            }
            [first, second] if whole(first).and(whole(second)).is_ok() => {
                return Err(Fault {
                    why: "is ambiguous: it could be minutes and seconds, or hours and minutes",
                    hint: "write seconds, or all of hours, minutes and seconds, such as `0:02:15`",
                });
            }
            _ => self.amount(cell)?,
        };
        if seconds > MAX_SECONDS {
            return Err(Fault {
                why: "is more than three years",
                hint: "write how long the attempt took",
            });
        }
        Ok(Some((seconds * 1000.0).round() as u64))
    }
}

fn bare(cell: &str) -> String {
    let text = word(cell);
    UNITS.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text).trim().to_owned()
}

fn reading(text: &str) -> Option<Reading> {
    let parse = |text: &str| {
        let number = text.parse::<f64>().ok();
        number.filter(|number| number.is_finite() && number.is_sign_positive())
    };
    let Some((at, mark)) = text.char_indices().rfind(|(_, c)| matches!(c, '.' | ',')) else {
        return Some(Reading::Sure(parse(&ungrouped(text)?)?, None));
    };
    let (whole, fraction) = (&text[..at], &text[at + 1..]);
    if whole.contains(mark) {
        return Some(Reading::Sure(parse(&ungrouped(text)?)?, None));
    }
    let number = parse(&format!("{}.{fraction}", ungrouped(whole)?))?;
    let could_be_thousands =
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && is_group(fraction);
    Some(if could_be_thousands {
        Reading::Doubtful(number, mark)
    } else {
        Reading::Sure(number, Some(mark))
    })
}

/// Without its thousands marks, if they are where such marks go.
fn ungrouped(whole: &str) -> Option<String> {
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’']).collect();
    let fits = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| is_group(it));
    fits.then(|| groups.concat())
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit())
}
