//! Checks that fail an attempt which does the task, and the same to other things too.

use tiltyard_data::RowEvent;

use super::{
    Scene,
    candidate::{Expected, Proposed},
    groups::{Group, Member},
    queries::selections,
    selection::Selection,
    sql::Writer,
    terms::{Form, Term},
    wording,
};

pub(super) fn of(scene: &Scene, group: &Group, members: &[Member]) -> Vec<Proposed> {
    if group.event != RowEvent::Update {
        // Rows that only follow from others may be more or fewer by another route.
        let changed = scene.changes.rows.iter().filter(|change| change.table == group.table.name);
        let mut whole = changed.filter(|change| change.before.is_none() || change.after.is_none());
        let is_steady =
            whole.all(|change| scene.changes.effects.iter().any(|it| it.change == *change));
        return Vec::from_iter(tally(scene, group).filter(|_| is_steady));
    }
    let writer = Writer::of(scene);
    let rest = members.iter().filter_map(|member| {
        let selection = Selection::of(writer, &member.subject, &[]);
        let term = member.values.first()?;
        let column = writer.column(group.table, &selection.alias, &term.column);
        Some(rest_of_text(selection.select(&length_besides(writer, &column, &member.values)?)))
    });
    rest.chain(others(scene, group, members)).collect()
}

/// If `terms` ask for one phrase in a text, what must stay as it was.
pub(super) fn length_besides(writer: Writer, column: &str, terms: &[Term]) -> Option<String> {
    let [Term { form: Form::Occurrences(phrase), .. }] = terms else { return None };
    Some(writer.length_besides(column, phrase))
}

pub(super) fn rest_of_text(sql: String) -> Proposed {
    guard("No other text was added or removed", sql, Expected::Unchanged)
}

/// Whether a check's query is that of a proposed guard of a text's length.
pub fn is_length_guard(query: &str) -> bool {
    query.starts_with("SELECT length(replace(replace(")
}

/// A container site has rows that come and go by route, and no fresh state to count from.
pub(super) fn tally(scene: &Scene, group: &Group) -> Option<Proposed> {
    let changed = scene.changes.rows.iter().filter(|change| change.table == group.table.name);
    let more: i64 =
        changed.map(|it| i64::from(it.after.is_some()) - i64::from(it.before.is_some())).sum();
    let count = |more: &str| format!("SELECT count(*){more} FROM {}", group.table.sql_name);
    let expected = match more {
        0 => Expected::Unchanged,
        1.. => Expected::Fresh(count(&format!(" + {more}"))),
        _ => Expected::Fresh(count(&format!(" - {}", -more))),
    };
    let label = format!("No other {} were added or removed", wording::things(scene, group.table));
    scene.is_builtin().then(|| guard(&label, count(""), expected))
}

/// The other rows have not been given the same value, or for numbers, any other.
fn others(scene: &Scene, group: &Group, members: &[Member]) -> Option<Proposed> {
    let writer = Writer::of(scene);
    let term = members.first()?.values.first().filter(|_| scene.is_builtin())?;
    let own = selections(writer, members).into_iter().map(|selection| {
        let rows = selection.select(&format!("{}.rowid", selection.alias));
        format!("other.rowid NOT IN (\n  {}\n)", rows.replace('\n', "\n  "))
    });
    let own = Some(Vec::from_iter(own).join(" AND ")).filter(|own| !own.is_empty())?;
    let (table, column) =
        (writer.table(group.table), writer.column(group.table, "other", &term.column));
    let sql = match term.form {
        Form::Plain | Form::Dollars if term.value.is_number() => {
            format!("SELECT sum({column})\nFROM {table} other\nWHERE {own}")
        }
        _ => {
            let is_alike =
                format!("{} = {}", term.expression(writer, &column), writer.value(&term.value));
            format!("SELECT count(*)\nFROM {table} other\nWHERE {is_alike} AND {own}")
        }
    };
    let label =
        format!("No other {} were changed in this way", wording::things(scene, group.table));
    Some(guard(&label, sql, Expected::Unchanged))
}

fn guard(label: &str, sql: String, expected: Expected) -> Proposed {
    Proposed { is_guard: true, ..Proposed::sql(label, sql, expected) }
}
