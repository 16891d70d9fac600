//! What one evaluation may work on and make. Values are shared until they are written out, so a
//! short expression can stand for a vast one.

use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, State, Value};

use super::TOO_LARGE;
use crate::file::MEGABYTE;

pub(super) const LARGEST_VALUES: usize = 32 * MEGABYTE;
const MOST_WORK: usize = 256 * MEGABYTE;
/// So that many empty values, and many calls on them, count too.
const VALUE_BYTES: usize = 8;
const CALL_BYTES: usize = 256;
/// These pass their arguments on once for each item.
const REPEATING: [&str; 5] = ["map", "reject", "rejectattr", "select", "selectattr"];

/// About how many bytes they have. Counting stops soon after [`LARGEST_VALUES`].
pub(super) fn size(values: impl IntoIterator<Item = Value>) -> usize {
    let mut bytes = 0;
    add_sizes(&mut values.into_iter(), &mut bytes);
    bytes
}

fn add_sizes(values: &mut dyn Iterator<Item = Value>, bytes: &mut usize) {
    while *bytes <= LARGEST_VALUES
        && let Some(value) = values.next()
    {
        *bytes += VALUE_BYTES + value.as_str().map_or(0, str::len);
        let Some(mut items) = value.as_object().and_then(|object| object.try_iter()) else {
            continue;
        };
        if value.kind() == ValueKind::Map {
            let pair = |key: Value| [value.get_item(&key).unwrap_or_default(), key];
            add_sizes(&mut items.flat_map(pair), bytes);
        } else {
            add_sizes(&mut items, bytes);
        }
    }
}

pub(super) fn too_much() -> String {
    format!("it works on more than {} MB at once", LARGEST_VALUES / MEGABYTE)
}

/// Counts a call of a filter before it is made. The first argument is what it filters.
pub(super) fn admit(state: &State, filter: &str, arguments: &[Value]) -> Result<(), Error> {
    let Some((filtered, rest)) = arguments.split_first() else { return Ok(()) };
    let (own, passed) = (size([filtered.clone()]), size(rest.iter().cloned()));
    if own + passed > LARGEST_VALUES {
        return Err(failure(too_much()));
    }
    let times = match REPEATING.contains(&filter) {
        true => filtered.try_iter().map_or(1, Iterator::count),
        false => 1,
    };
    if add(state, "work", passed.saturating_mul(times).saturating_add(CALL_BYTES + own)) > MOST_WORK
    {
        let most = MOST_WORK / MEGABYTE;
        return Err(failure(format!("its filters go through more than {most} MB")));
    }
    Ok(())
}

/// Counts the text that one evaluation makes, since `map` can repeat a filter.
pub(super) fn spend(state: &State, bytes: usize) -> Result<(), Error> {
    if add(state, "spent", bytes) > MEGABYTE { Err(failure(TOO_LARGE)) } else { Ok(()) }
}

pub(super) fn failure(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

fn add(state: &State, account: &str, bytes: usize) -> usize {
    let before = state.get_temp(account).and_then(|sum| sum.as_usize()).unwrap_or(0);
    let sum = before.saturating_add(bytes);
    state.set_temp(account, Value::from(sum));
    sum
}
