//! What a template's keys are like: their usual order, and which of them hold lists or tables.

use serde_json::{Map, Value};

use crate::PathPart::{self, Index, Key};

const TEMPLATE: &str = "sites kind covers intent reason start login geolocation instances \
    distinct require draw impossible check asks checkpoint task solution";
const CHECK: &str = "label answer url query state page site many with sql value rivals also \
    tolerance ignore forbid rows fresh unchanged ordered prepare locator equals contains lacks";
const STEP: &str = "click hover check uncheck fill type select upload press goto browser tab \
    dialog wait read set if while for pages break expect answer impossible role name contains \
    matches has lacks in after before nth on text option file enter property regex into append to \
    of do else";

/// Where a key of the table at `table` usually stands. Unknown keys come last.
pub(crate) fn rank(table: &[PathPart], key: &str) -> usize {
    let order = match names(within_task(table))[..] {
        [] => TEMPLATE,
        ["draw"] => "name sql values",
        ["check"] => CHECK,
        ["impossible"] => "when reason instances asks checkpoint",
        ["asks"] | ["impossible", "asks"] => "effect row sql times",
        ["checkpoint"] | ["impossible", "checkpoint"] => "label visited holds",
        ["geolocation"] => "latitude longitude",
        ["solution", "steps", ..] => STEP,
        _ => "",
    };
    order.split(' ').position(|known| known == key).unwrap_or(usize::MAX)
}

pub(crate) fn in_order<'a>(
    path: &[PathPart],
    table: &'a Map<String, Value>,
) -> Vec<(&'a String, &'a Value)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| rank(path, key));
    entries
}

/// Whether a lone value there stands for a list of one.
pub(crate) fn is_list(path: &[PathPart]) -> bool {
    matches!(own_key(path), Some("sites" | "draw" | "check" | "checkpoint" | "asks"))
        || matches!(within_task(path), [Key(a), Key(b)] if a == "solution" && b == "steps")
}

/// An empty list there is an error, where an absent one is not.
pub(crate) fn goes_when_empty(path: &[PathPart]) -> bool {
    matches!(own_key(path), Some("draw" | "check" | "checkpoint"))
}

pub(crate) fn is_asks(path: &[PathPart]) -> bool {
    own_key(path) == Some("asks")
}

/// Whether people write this value under headers.
pub(crate) fn has_headers(path: &[PathPart], value: &Value) -> bool {
    match (own_key(path), value) {
        (Some("solution" | "impossible"), Value::Object(_)) => true,
        (Some("draw" | "check" | "checkpoint" | "asks" | "task"), Value::Array(items)) => {
            !items.is_empty() && items.iter().all(Value::is_object)
        }
        _ => false,
    }
}

/// The last key on the way, which names what an item is.
pub(crate) fn last_key(path: &[PathPart]) -> &str {
    names(path).pop().unwrap_or_default()
}

pub(crate) fn names(path: &[PathPart]) -> Vec<&str> {
    path.iter().filter_map(|part| if let Key(key) = part { Some(&**key) } else { None }).collect()
}

/// The key, if it is one of a template, of a chain's task or of `[impossible]`.
fn own_key(path: &[PathPart]) -> Option<&str> {
    match within_task(path) {
        [Key(key)] => Some(key),
        [Key(table), Key(key)] if table == "impossible" => Some(key),
        _ => None,
    }
}

fn within_task(path: &[PathPart]) -> &[PathPart] {
    match path {
        [Key(key), Index(_), rest @ ..] if key == "task" => rest,
        _ => path,
    }
}
