//! Where `fair` rules depart from the official ones. What they cannot tell is unknown, never
//! guessed.

pub(crate) mod fields;
mod names;
mod page;
pub(crate) mod requests;
pub(crate) mod response;
pub(crate) mod scalar;
mod spellings;
pub(crate) mod structure;

use serde_json::Value;

use crate::context::{Context, Mode};
use crate::{compiled, python};

/// A form sends a blank for a field that is not set, and people write N/A.
pub(crate) fn is_nothing(value: &Value, context: &Context) -> bool {
    let says_so =
        |text| compiled!(r"^\W*(?i:n/?a|none|null|nothing|not available)?\W*$").is_match(text);
    python::is_empty(value)
        || context.mode == Mode::FairAnswer && value.as_str().is_some_and(says_so)
}

/// Whether a folded text offers a choice, a bound or a denial instead of a value.
fn is_evasive(text: &str) -> bool {
    compiled!(
        r"\b(?:or|either|not|no|never|than|least|most|between|over|under|before|after)\b|n't|[<>]"
    )
    .is_match(text)
}
