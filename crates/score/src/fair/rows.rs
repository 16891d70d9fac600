//! Query rows, compared as values.

use serde_json::Value;

use crate::describe::{quoted, row};
use crate::finding::Finding;

pub(super) fn compare(expected: &[Vec<Value>], actual: &[Vec<Value>], ordered: bool) -> Finding {
    let (wanted, found) = (keyed(expected), keyed(actual));
    let mut counts = std::collections::HashMap::<_, i64>::new();
    wanted.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    found.iter().for_each(|key| *counts.entry(key).or_default() -= 1);
    let missing =
        wanted.iter().position(|key| counts[key] > 0).map(|at| quoted(&row(&expected[at])));
    let extra = found.iter().position(|key| counts[key] < 0).map(|at| quoted(&row(&actual[at])));
    match (missing, extra) {
        (Some(missing), Some(extra)) => Finding::Fail(format!("It has {extra} but not {missing}.")),
        (Some(missing), None) => Finding::Fail(format!("It lacks {missing}.")),
        (None, Some(extra)) => Finding::Fail(format!("It also has {extra}.")),
        (None, None) => Finding::pass_if(!ordered || wanted == found, || {
            "They are in another order.".to_owned()
        }),
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Cell<'a> {
    Number(String),
    Other(&'a Value),
}

fn keyed(rows: &[Vec<Value>]) -> Vec<Vec<Cell<'_>>> {
    rows.iter().map(|cells| cells.iter().map(cell).collect()).collect()
}

fn cell(value: &Value) -> Cell<'_> {
    match (value, value.as_f64()) {
        // SQLite has no truth values of its own.
        (Value::Bool(flag), _) => Cell::Number(u8::from(*flag).to_string()),
        // Fourteen digits leave out the noise that floats gather in a sum.
        (_, Some(float)) if value.is_f64() => {
            let rounded = format!("{float:.13e}").parse().unwrap_or(float);
            Cell::Number((if float.fract() == 0.0 { float } else { rounded } + 0.0).to_string())
        }
        (Value::Number(whole), _) => Cell::Number(whole.to_string()),
        _ => Cell::Other(value),
    }
}
