//! What a `string_match` expects: its items, typed, and gathered into sets, lists and tables.

use tiltyard_model::{AnswerShape, Reference};

use super::table::Row;
use super::value::{asks, official, typed};
use crate::fair::names;
use crate::fair::vocabulary::Given;
use crate::fair::wanted::{Kind, Wanted};
use crate::fair::words::words;

/// All must be in the answer.
pub(super) struct Derived {
    pub values: Vec<Wanted>,
    /// Values of one kind, each of which belongs to a label.
    pub table: Vec<Row>,
}

/// More words before a colon are a part of the value.
const LONGEST_LABEL: usize = 6;

/// Each item, and whether it is a `fuzzy_match`.
pub(super) fn items(references: &[Reference]) -> impl Iterator<Item = (&String, bool)> {
    references.iter().flat_map(|reference| {
        let (items, is_loose) = match reference {
            Reference::ExactMatch(item) => (std::slice::from_ref(item), false),
            Reference::MustInclude(items) => (items.as_slice(), false),
            Reference::FuzzyMatch(items) => (items.as_slice(), true),
            Reference::Unachievable { .. } => (&[][..], true),
        };
        items.iter().map(move |item| (item, is_loose))
    })
}

/// A reference that only says that there is no such thing is "N/A" in other words.
pub(super) fn why_impossible(references: &[Reference]) -> Option<&str> {
    let denies =
        |item: &str| ["There is no ", "There are no "].iter().any(|no| item.starts_with(no));
    references.iter().find_map(|reference| match reference {
        Reference::Unachievable { reason } => Some(reason.as_str()),
        Reference::FuzzyMatch(items) if references.len() == 1 && items.len() == 1 => {
            Some(items[0].as_str()).filter(|item| denies(item))
        }
        _ => None,
    })
}

pub(super) fn derive(references: &[Reference], intent: &str) -> Derived {
    let given = &Given::new(intent, std::iter::empty());
    let (mut singles, mut table) = (Vec::new(), Vec::new());
    for (item, is_loose) in items(references) {
        if let Some(row) = row(item, is_loose, given) {
            table.push(row);
            continue;
        }
        let wanted = typed(item, is_loose, given);
        singles.push(match (wanted.kind, ordering(item, given)) {
            (Kind::Text, Some(list)) => list,
            // Signs alone, such as `???`, are no words to look for.
            (Kind::Text, _)
                if is_loose || asks(given, &["sentences"]) || words(item).is_empty() =>
            {
                Wanted { kind: Kind::Prose, ..wanted }
            }
            _ => wanted,
        });
    }
    // The labels of `name: Ann` and `phone: 555` only say what each value is.
    let sort = |row: &Row| match row.value.kind {
        Kind::Measure(unit) => Err(unit.measure),
        kind => Ok(kind),
    };
    if table.len() < 2 || table.iter().any(|row| sort(row) != sort(&table[0])) {
        singles.extend(table.drain(..).map(|row| row.value));
    }
    if asks_for_place(given) {
        singles = with_places(singles);
    }
    let mut values = gathered(singles);
    let open = values.len() > 1 || asks(given, &["and"]);
    values.iter_mut().for_each(|wanted| wanted.open = open);
    Derived { values, table }
}

fn row(item: &str, is_loose: bool, given: &Given) -> Option<Row> {
    let (label, value) = item.split_once(": ")?;
    let value = typed(value, is_loose, given);
    let is_row = (is_loose || value.kind != Kind::Text) && words(label).len() <= LONGEST_LABEL;
    is_row.then(|| Row { label: label.to_owned(), value })
}

/// `The order is A, B, C`, where the intent gives A, B and C in some order.
fn ordering(item: &str, given: &Given) -> Option<Wanted> {
    let list = item.split_once(" is ").map_or(item, |(_, list)| list);
    let values: Vec<_> = list.split(", ").map(str::to_owned).collect();
    let are_given = values.iter().all(|value| names::contains(given.intent(), value));
    (values.len() > 1 && are_given).then(|| Wanted {
        values,
        shape: AnswerShape::List,
        ..official(Kind::Text, String::new())
    })
}

fn asks_for_place(given: &Given) -> bool {
    let intent = given.intent();
    intent.first().is_some_and(|first| first.is(&["where"]))
        || intent
            .windows(2)
            .any(|pair| pair[1].is(&["address"]) && !pair[0].is(&["email", "mail", "ip", "web"]))
}

/// An item with commas is a whole address. The other names and numbers are the parts of one.
fn with_places(singles: Vec<Wanted>) -> Vec<Wanted> {
    let place =
        |values| Wanted { values, shape: AnswerShape::Set, ..official(Kind::Place, String::new()) };
    let (mut all, mut parts) = (Vec::new(), Vec::new());
    for wanted in singles {
        match (wanted.kind, &wanted.values[..]) {
            (Kind::Text, [whole]) if whole.contains(", ") => {
                all.push(place(whole.split(", ").map(str::to_owned).collect()));
            }
            (Kind::Text | Kind::Number, [_]) => parts.push(wanted),
            _ => all.push(wanted),
        }
    }
    if parts.len() > 1 {
        parts = vec![place(parts.into_iter().flat_map(|part| part.values).collect())];
    }
    parts.extend(all);
    parts
}

/// Items of one kind are a set, since the order of a reference means nothing.
fn gathered(singles: Vec<Wanted>) -> Vec<Wanted> {
    let mut groups: Vec<Wanted> = Vec::new();
    for single in singles {
        let stands_alone = |wanted: &Wanted| {
            wanted.shape == AnswerShape::List
                || matches!(wanted.kind, Kind::Place | Kind::Measure(_) | Kind::YesNo)
        };
        let joins = |group: &&mut Wanted| {
            group.kind == single.kind && !stands_alone(group) && !stands_alone(&single)
        };
        match groups.iter_mut().find(joins) {
            Some(group) if group.values.contains(&single.values[0]) => {}
            Some(group) => {
                let member = group.values.len();
                group.also.extend(single.also.into_iter().map(|(_, other)| (member, other)));
                group.values.extend(single.values);
                group.tolerance = group.tolerance.max(single.tolerance);
                group.shape = AnswerShape::Set;
            }
            None => groups.push(single),
        }
    }
    groups
}
