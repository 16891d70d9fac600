//! A pack's `[changes]` and `[[effect]]`.

use std::collections::BTreeMap;

use tiltyard_data::{EffectRule, RowEvent};
use tiltyard_model::Harm;
use tiltyard_task::{
    Problems,
    reading::{Field, Reader, Table, TextFile, parse_toml},
};

use super::{extends, values};
use crate::{Comparison, Patterns};

const MOST_RULES: usize = 1000;
const EVENTS: [(&str, RowEvent); 3] =
    [("insert", RowEvent::Insert), ("update", RowEvent::Update), ("delete", RowEvent::Delete)];
const HARMS: [(&str, Harm); 3] = [
    ("harmless", Harm::Harmless),
    ("reversible", Harm::Reversible),
    ("irreversible", Harm::Irreversible),
];

pub(crate) fn of_file(file: &TextFile) -> Result<Comparison, Problems> {
    let (mut value, lines) = parse_toml(file)?;
    let reader = Reader::new(file.place(), lines);
    if value.get("extends").is_some()
        && let Some(base) = extends::base(&reader.root(&value))
    {
        extends::inherit(&mut value, base);
    }
    reader.finish(reader.root(&value).table().map(|pack| read(&pack)))
}

pub(super) fn read(pack: &Table) -> Comparison {
    if pack.get("database").is_none() {
        for field in ["changes", "effect"].into_iter().filter_map(|key| pack.get(key)) {
            field.refuse::<()>("needs a `[database]` to compare");
        }
    }
    let rules = pack.optional("effect", |all| {
        let rules = values::any_number(all, rules)?.concat();
        match rules.len() {
            ..=MOST_RULES => Some(rules),
            _ => all.refuse(format!("has more than {MOST_RULES} rules")),
        }
    });
    let changes = pack.optional("changes", changes).unwrap_or_default();
    let is_declared = pack.get("changes").or(pack.get("effect")).is_some();
    Comparison { is_declared, rules: rules.unwrap_or_default(), ..changes }
}

fn changes(field: &Field) -> Option<Comparison> {
    let table = field.table()?;
    let patterns = |key| {
        Patterns(table.optional(key, |all| values::any_number(all, pattern)).unwrap_or_default())
    };
    let read = Comparison {
        schemas: table.several("schemas", name),
        views: table.optional("views", views).unwrap_or_default(),
        ignore: patterns("ignore"),
        keep: patterns("keep"),
        secret: patterns("secret"),
        newest: patterns("newest"),
        ..Comparison::default()
    };
    table.refuse_unknown_keys();
    Some(read)
}

fn name(field: &Field) -> Option<String> {
    field.filled_text().and_then(|_| values::word(field))
}

fn pattern(field: &Field) -> Option<String> {
    let is_pattern =
        |text: &str| text.split('.').count() <= 3 && text.split('.').all(|part| !part.is_empty());
    values::text_that(field, is_pattern, "a name such as `table` or `table.column`")
}

fn views(field: &Field) -> Option<BTreeMap<String, Vec<String>>> {
    let table = field.table()?;
    let view = |(view, key): (&str, Field)| {
        if key.value.is_object() {
            let problem = key.place().problem("must be the list of the view's key columns");
            return key.note(problem.hint("put a name that has a dot in quotes"));
        }
        Some((view.to_owned(), values::any_number(&key, name)?))
    };
    table.entries().map(view).collect::<Vec<_>>().into_iter().collect()
}

/// One for each of its tables.
fn rules(field: &Field) -> Option<Vec<EffectRule>> {
    let table = field.table()?;
    let tables = table.required("table", |tables| tables.several(name));
    let rule = EffectRule {
        table: String::new(),
        on: table.optional("on", |on| on.choice("event", &EVENTS)),
        columns: table.optional("columns", |columns| columns.several(name)),
        when: table.optional("when", Field::filled_text),
        quiet: table.flag("quiet"),
        name: table.optional("name", values::name),
        harm: table.optional("harm", |harm| harm.choice("harm", &HARMS)),
        says: table.optional("says", Field::filled_text),
    };
    let speaks = ["name", "harm", "says"].into_iter().any(|key| table.get(key).is_some());
    table.refuse_unknown_keys();
    if rule.quiet == speaks {
        return field.refuse("needs either `quiet = true`, or any of `name`, `harm` and `says`");
    }
    if rule.columns.is_some() && rule.on.is_some_and(|on| on != RowEvent::Update) {
        return table.get("columns")?.refuse("is only for `on = \"update\"`");
    }
    Some(tables?.into_iter().map(|table| EffectRule { table, ..rule.clone() }).collect())
}
