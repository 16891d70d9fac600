//! Names and words for the changes that a pack does not name or word itself.

use serde_json::Value;
use tiltyard_data::{DataTable, RowEvent, is_stand_in};
use tiltyard_model::{PASSWORD_MASK, SideEffect};

use crate::world::effects::{Effect, Usual};

const MOST_COLUMNS: usize = 4;
const MOST_LETTERS: usize = 60;
const MOST_NAMED: usize = 10;
const EVENTS: [RowEvent; 3] = [RowEvent::Insert, RowEvent::Update, RowEvent::Delete];

pub(super) fn usual_names(site: &str, table: &DataTable) -> [String; 3] {
    EVENTS.map(|event| name(site, &table.name, event))
}

fn name(site: &str, table: &str, event: RowEvent) -> String {
    match event {
        RowEvent::Insert => format!("{site}/{table}-added"),
        RowEvent::Update => format!("{site}/{table}-changed"),
        RowEvent::Delete => format!("{site}/{table}-removed"),
    }
}

pub(super) fn usual(site: &str, tables: &[DataTable], effect: &Effect) -> Usual {
    let (change, row) = (&effect.change, effect.row());
    let (name_of_table, event) = (&change.table, RowEvent::of(change));
    let table = tables.iter().find(|table| table.name == change.table);
    let in_order: Vec<_> = match table {
        Some(table) => table.columns.iter().map(|column| &column.name).collect(),
        None => row.keys().collect(),
    };
    let is_numbered =
        |name: &str| table.and_then(|it| it.column(name)).is_some_and(|it| it.is_auto_increment);
    let cell = |name: &String| format!("{name} {}", shown(row.get(name)));
    let words = match (&change.before, &change.after) {
        (Some(before), Some(_)) => {
            let key = table.map_or(&[][..], DataTable::key).iter().map(cell).collect();
            let changed = in_order.into_iter().filter(|name| effect.columns.contains(*name));
            let changed = changed.map(|name| match [before.get(name), row.get(name)].map(shown) {
                [old, new] if old == new || new.starts_with(PASSWORD_MASK) => name.clone(),
                [old, new] => format!("{name} from {old} to {new}"),
            });
            let changed = some(changed.collect(), MOST_COLUMNS);
            format!("Changed {changed} in {name_of_table}, at {}", some(key, MOST_COLUMNS))
        }
        (before, _) => {
            let is_filled =
                |name: &String| row.get(name).is_some_and(|it| !it.is_null() && it != "");
            let telling = in_order.into_iter().filter(|name| is_filled(name));
            let telling = telling.filter(|name| before.is_some() || !is_numbered(name));
            let deed = if before.is_some() { "Removed a row from" } else { "Added a row to" };
            let cells = some(telling.map(cell).collect(), MOST_COLUMNS);
            format!("{deed} {name_of_table}{}{cells}", if cells.is_empty() { "" } else { ": " })
        }
    };
    Usual { name: name(site, name_of_table, event), words }
}

fn shown(cell: Option<&Value>) -> String {
    let text = match cell {
        None | Some(Value::Null) => return "nothing".into(),
        Some(Value::String(text)) if text.starts_with(PASSWORD_MASK) => {
            return PASSWORD_MASK.into();
        }
        Some(cell) if is_stand_in(cell) => return "(long or binary)".into(),
        Some(Value::String(text)) => text,
        Some(other) => return other.to_string(),
    };
    let Some((end, _)) = text.char_indices().nth(MOST_LETTERS) else {
        return format!("“{text}”");
    };
    // Between words, as half of a typed password would no longer be found and masked.
    format!("“{}…”", text[..end].rsplit_once(char::is_whitespace).unwrap_or_default().0.trim_end())
}

fn some(all: Vec<String>, most: usize) -> String {
    match all.len().checked_sub(most) {
        Some(more @ 1..) => format!("{} and {more} more", all[..most].join(", ")),
        _ => all.join(", "),
    }
}

/// `found` is what the other tables show.
pub(super) fn too_large(tables: &[String], found: &[SideEffect]) -> String {
    let names = some(tables.iter().map(|name| format!("`{name}`")).collect(), MOST_NAMED);
    let found = match found {
        [] => "Nothing else was changed unasked".to_owned(),
        _ => {
            let each = found.iter().map(|effect| format!("“{}”", effect.description));
            format!("Changed unasked besides: {}", some(each.collect(), MOST_NAMED))
        }
    };
    format!(
        "these tables are too large to compare whole: {names}. Name them in `newest` or `ignore`, \
         under `[changes]` in the pack. {found}"
    )
}
