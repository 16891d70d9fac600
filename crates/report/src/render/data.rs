//! Tables for programs and spreadsheets: CSV and JSON Lines.

use std::collections::HashMap;

use super::{cell::Value, table::Table};

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A spreadsheet set to another region may split a line at these, whatever the quotes.
const OTHER_SEPARATORS: [char; 4] = [';', '\t', '\r', '\n'];

const MONTHS: [&str; 12] = [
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

/// A spreadsheet shows a longer whole number with an exponent.
const MOST_DIGITS: usize = 11;

/// Longer text, such as an attempt's id, is no date and no amount.
const LONGEST_VALUE: usize = 35;

/// `tables` have the same columns, and there is at least one.
pub(super) fn csv(tables: &[Table<'_>]) -> String {
    let keys = tables[0].columns.iter().flat_map(|column| column.keys.clone());
    // Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
    let head = format!("\u{feff}{}\r\n", Vec::from_iter(keys).join(","));
    // Most texts come again and again, as an actor's name does.
    let mut fields = HashMap::<String, String>::new();
    lines(head, tables, ["", "\r\n"], &mut |file, _, value| match value {
        None => {}
        Some(Value::Text(text)) => match fields.get(text) {
            Some(field) => *file += field,
            None => {
                let field = format!("\"{}\"", inert(text).replace('"', "\"\""));
                *file += &field;
                fields.insert(text.into(), field);
            }
        },
        Some(other) => *file += &json(other),
    })
}

pub(super) fn json_lines(tables: &[Table<'_>]) -> String {
    lines(String::new(), tables, ["{", "}\n"], &mut |file, key, value| {
        *file += "\"";
        *file += key;
        *file += "\":";
        match value {
            Some(value) => *file += &json(value),
            None => *file += "null",
        }
    })
}

fn lines(
    mut file: String,
    tables: &[Table<'_>],
    [start, end]: [&str; 2],
    field: &mut dyn FnMut(&mut String, &str, Option<Value<'_>>),
) -> String {
    for table in tables {
        let columns = Vec::from_iter(table.columns.iter().filter(|it| !it.keys.is_empty()));
        for row in 0..table.rows {
            file += start;
            for column in &columns {
                let mut keys = column.keys.iter();
                (column.cell)(row).values(&mut |value| {
                    field(&mut file, keys.next().expect("a key for each value"), Some(value));
                    file.push(',');
                });
                for key in keys {
                    field(&mut file, key, None);
                    file.push(',');
                }
            }
            file.pop();
            file += end;
        }
    }
    file
}

fn json(value: Value<'_>) -> String {
    let written = match value {
        Value::Text(text) => serde_json::to_string(text),
        Value::Number(number) => serde_json::to_string(&number),
        Value::Whole(number) => Ok(number.to_string()),
        Value::Truth(truth) => Ok(truth.to_string()),
    };
    written.expect("texts and numbers can be written")
}

/// Puts an apostrophe before whatever a spreadsheet would run or convert. One that is there already
/// gets another, so that taking one from the start of each piece gives the text back.
fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for (at, piece) in text.split_inclusive(OTHER_SEPARATORS).enumerate() {
        let runs = piece.trim_start().trim_start_matches('"').starts_with(FORMULA_STARTS);
        let changes = at == 0 && (text.starts_with(['\t', '\r', '\n']) || is_converted(text));
        if runs || changes || piece.starts_with('\'') {
            inert.push('\'');
        }
        inert += piece;
    }
    inert
}

/// Whether it would be taken for a number, a date, a truth value or an error, and so be changed.
fn is_converted(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() > MOST_DIGITS || text.len() > 1 && text.starts_with('0');
    }
    let is_part_of_a_value = |word: &str| {
        matches!(word, "" | "e" | "am" | "pm")
            || word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word))
    };
    matches!(text.as_str(), "true" | "false")
        || text.starts_with('#')
        || text.len() <= LONGEST_VALUE
            && text.contains(|c: char| c.is_ascii_digit())
            && text.split(|c: char| !c.is_alphabetic()).all(is_part_of_a_value)
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn what_a_spreadsheet_would_run_or_convert_gets_an_apostrophe() {
        let formulas = ["=1+1", "+1", "-2", "@SUM(A1)", "  =A1", "＝A1", "\tx", "'quoted"];
        let values =
            ["007", "1e5", "1.10", "3/4", "12:30", "50%", "SEPT2", "1 Mar", "TRUE", "#N/A"];
        for text in formulas.into_iter().chain(values).chain(["1234567890123456"]) {
            assert_eq!(inert(text), format!("'{text}"));
        }
        assert_eq!(inert("a;=1\n@b"), "a;'=1\n'@b");
        assert_eq!(inert("a;'b"), "a;''b");
    }

    #[test]
    fn other_text_is_left_alone() {
        for text in ["", "0", "811", "gpt-4o", "P07", "may", "a, b; c", "Zoë", "shop-return.2"] {
            assert_eq!(inert(text), text);
        }
    }
}
