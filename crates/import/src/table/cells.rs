//! Names, ids and words in cells.

use tiltyard_model::{ActorKind, Verdict};
use tiltyard_task::{Place, Problem};
use unicode_normalization::UnicodeNormalization;

use crate::text::quoted;

const MAX_NAME_CHARS: usize = 200;

const PASSES: [&str; 15] = [
    "true",
    "t",
    "yes",
    "y",
    "1",
    "pass",
    "passed",
    "success",
    "succeeded",
    "✓",
    "✔",
    "✅",
    "wahr",
    "vrai",
    "verdadero",
];
const FAILURES: [&str; 14] = [
    "false", "f", "no", "n", "0", "fail", "failed", "failure", "✗", "✘", "❌", "falsch", "faux",
    "falso",
];
const NO_VALUES: [&str; 9] = ["", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"];

/// Why a cell cannot be read.
#[derive(Debug, PartialEq)]
pub(super) struct Fault {
    pub why: &'static str,
    pub hint: &'static str,
}

impl Fault {
    pub fn at(&self, place: &Place, heading: &str, cell: &str) -> Problem {
        let message = match cell {
            "" => format!("{} is blank", quoted(heading)),
            _ => format!("{} is {}, which {}", quoted(heading), quoted(cell), self.why),
        };
        place.problem(message).hint(self.hint)
    }
}

pub(super) fn name(cell: &str) -> Result<String, Fault> {
    let words: Vec<&str> = cell.split_whitespace().collect();
    let name: String = words.join(" ").nfc().collect();
    if name.is_empty() || is_spreadsheet_error(&name) {
        return Err(Fault {
            why: "is a spreadsheet's error",
            hint: "fill it in, or remove the row",
        });
    }
    if name.contains(char::is_control)
        || cell.contains('\n')
        || name.chars().count() > MAX_NAME_CHARS
    {
        return Err(Fault { why: "is not a name", hint: "write one line of up to 200 characters" });
    }
    Ok(name)
}

/// A spreadsheet or a data frame turns `17` into `17.0`.
pub(super) fn id(cell: &str) -> Result<String, Fault> {
    let name = name(cell)?;
    let plain = word(&name);
    let whole = match plain.split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => &plain,
    };
    let is_number = !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit());
    Ok(if is_number { whole.to_owned() } else { name })
}

pub(super) fn optional_id(cell: &str) -> Result<Option<String>, Fault> {
    if has_no_value(cell) { Ok(None) } else { id(cell).map(Some) }
}

pub(super) fn kind(cell: &str) -> Result<ActorKind, Fault> {
    match word(cell).as_str() {
        "human" | "humans" | "person" | "participant" => Ok(ActorKind::Human),
        "agent" | "agents" | "model" | "ai" | "llm" | "bot" => Ok(ActorKind::Agent),
        _ => Err(Fault { why: "is no kind of actor", hint: "write `human` or `agent`" }),
    }
}

pub(super) fn verdict(cell: &str) -> Result<Verdict, Fault> {
    let word = word(cell);
    // `1,000` could be a thousand, but no verdict is.
    let number = word.replace(',', ".").parse::<f64>().ok();
    match word.as_str() {
        word if PASSES.contains(&word) || number == Some(1.0) => Ok(Verdict::Pass),
        word if FAILURES.contains(&word) || number == Some(0.0) => Ok(Verdict::Fail),
        "undecided" => Ok(Verdict::Undecided),
        _ => Err(Fault {
            why: "is neither a pass nor a failure",
            hint: "write `true` or `false`, or `undecided` if the attempt has no verdict",
        }),
    }
}

pub(super) fn has_no_value(cell: &str) -> bool {
    NO_VALUES.contains(&word(cell).as_str())
}

/// In lower case and plain letters, without a closing full stop or an emoji's variation selector.
pub(super) fn word(cell: &str) -> String {
    cell.nfkc().collect::<String>().trim_end_matches(['.', '\u{fe0f}']).to_lowercase()
}

fn is_spreadsheet_error(cell: &str) -> bool {
    ["#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"].contains(&cell)
}
