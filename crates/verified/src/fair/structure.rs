//! Lists and objects.

use serde_json::{Map, Value};

use super::is_nothing;
use crate::context::{Context, Mode};
use crate::fold::{fold_literal, words};
use crate::outcome::{Outcome, contrast, shown};
use crate::python;
use crate::structure::{Expected, Layout, Shape, unpaired};
use crate::value::Kind;

pub(crate) fn list(
    whole: &Expected,
    items: &[Expected],
    actual: &Value,
    place: &str,
    layout: Layout,
    context: &Context,
) -> Outcome {
    let actuals = actual.as_array().map_or(std::slice::from_ref(actual), Vec::as_slice);
    let differs = || Outcome::of(false).between(place, &whole.written, actual);
    let is_point =
        |item: &Expected| matches!(&item.shape, Shape::Scalar(it) if it.kind == Kind::Coordinates);
    match (items, actuals) {
        _ if items.len() == actuals.len() => pair(items, actuals, place, layout, context),
        _ if context.mode == Mode::FairRequest => differs(),
        ([item], [_, _]) if is_point(item) => item.compare(actual, place, layout, context),
        (_, [Value::Array(inner)]) if inner.len() == items.len() => {
            pair(items, inner, place, layout, context)
        }
        // Items may hold a separator themselves, so a wrong split proves nothing.
        (_, [Value::String(joined)]) => {
            let splits = splits(joined).filter(|parts| parts.len() == items.len());
            let outcome = Outcome::any(splits.map(|it| pair(items, &it, place, layout, context)));
            let has_all = || {
                flattened(&whole.written, actual, context).between(place, &whole.written, actual)
            };
            if outcome.is_same() { outcome } else { has_all() }
        }
        _ => differs(),
    }
}

/// The ways in which one text may be a list.
fn splits(text: &str) -> impl Iterator<Item = Vec<Value>> {
    let separators = [
        crate::compiled!(r"(?:^|\n)\s*(?:[-*•] |[0-9]{1,2}[.)] )?"),
        crate::compiled!(";"),
        crate::compiled!(","),
        crate::compiled!(r",? and |,"),
    ];
    separators.into_iter().map(move |separator| {
        separator.split(text).map(str::trim).filter(|it| !it.is_empty()).map(Value::from).collect()
    })
}

/// An answer in another shape is unknown if it has most of the reference's words.
pub(crate) fn flattened(expected: &Value, actual: &Value, context: &Context) -> Outcome {
    let [expected, actual] = [expected, actual].map(|it| fold_literal(&leaves(it), context.sites));
    let (expected, actual) = (words(&expected), words(&actual));
    let found = expected.iter().filter(|word| actual.contains(word)).count();
    let is_near = context.mode == Mode::FairAnswer && found * 3 > expected.len() * 2;
    Outcome::of(is_near).doubted("it has another shape")
}

fn leaves(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(leaves).collect::<Vec<_>>().join(" "),
        Value::Object(fields) => fields.values().map(leaves).collect::<Vec<_>>().join(" "),
        Value::Null => String::new(),
        other => python::text(other).trim_end_matches(".0").to_owned(),
    }
}

/// Unlike the official pairing, it finds a way to pair all items if there is one.
fn pair(
    items: &[Expected],
    actuals: &[Value],
    place: &str,
    layout: Layout,
    context: &Context,
) -> Outcome {
    let compare = |item: &Expected, at: usize| {
        item.compare(&actuals[at], &format!("{place}[{at}]"), layout, context)
    };
    if layout.ordered || items.len() == 1 {
        return Outcome::all(items.iter().enumerate().map(|(at, item)| compare(item, at)));
    }
    let row = |item| (0..actuals.len()).map(|at| compare(item, at)).collect();
    let table: Vec<Vec<Outcome>> = items.iter().map(row).collect();
    if assign(&table, Outcome::is_same).is_ok() {
        return Outcome::Same;
    }
    match assign(&table, |outcome| !outcome.differs()) {
        Ok(owners) => {
            let paired = owners.iter().enumerate();
            Outcome::all(paired.filter_map(|(at, owner)| Some(table[(*owner)?][at].clone())))
        }
        Err(item) => unpaired(&items[item], actuals, place),
    }
}

/// The row that takes each column, or else a row that gets none.
fn assign(table: &[Vec<Outcome>], fits: fn(&Outcome) -> bool) -> Result<Vec<Option<usize>>, usize> {
    fn seat(
        row: usize,
        fits: &[Vec<bool>],
        owners: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        (0..owners.len()).any(|at| {
            let is_free = fits[row][at]
                && !std::mem::replace(&mut tried[at], true)
                && owners[at].is_none_or(|owner| seat(owner, fits, owners, tried));
            if is_free {
                owners[at] = Some(row);
            }
            is_free
        })
    }
    let fits: Vec<Vec<bool>> = table.iter().map(|row| row.iter().map(fits).collect()).collect();
    let mut owners = vec![None; table.len()];
    let left =
        (0..table.len()).find(|row| !seat(*row, &fits, &mut owners, &mut vec![false; fits.len()]));
    left.map_or(Ok(owners), Err)
}

/// Case and separators in a key do not count, and further keys are ignored.
pub(crate) fn object(
    fields: &[(String, Expected)],
    actuals: &Map<String, Value>,
    place: &str,
    layout: Layout,
    context: &Context,
) -> Outcome {
    let plain = |key: &str| words(key).concat().to_lowercase();
    let is_listed = |key: &str| fields.iter().any(|(name, _)| plain(name) == plain(key));
    Outcome::all(fields.iter().map(|(key, field)| {
        let place = format!("{place}.{key}");
        let compare = |actual| field.compare_property(actual, &place, layout, context);
        let respelled =
            || actuals.iter().find(|(name, _)| plain(name) == plain(key)).map(|it| it.1);
        match actuals.get(key).or_else(respelled) {
            Some(actual) => compare(actual),
            None if is_nothing(&field.written, context) => Outcome::Same,
            None => {
                let others =
                    actuals.iter().filter(|(name, _)| !is_listed(name)).take(MOST_OTHER_KEYS);
                let line = contrast(&place, &shown(&field.written), "no such key");
                Outcome::any(others.map(|(_, actual)| compare(actual)))
                    .doubted("")
                    .reworded(|_| line)
            }
        }
    }))
}

const MOST_OTHER_KEYS: usize = 50;
