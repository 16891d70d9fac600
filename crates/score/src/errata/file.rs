//! Reads a file of errata.

use serde::Deserialize;
use serde_json::Value;
use tiltyard_model::Rules;
use toml::Spanned;

use super::Erratum;
use super::change::Change;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    webarena: Vec<Spanned<Entry>>,
    verified: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    tasks: Vec<Value>,
    intent: Option<String>,
    reason: String,
    source: String,
    #[serde(default)]
    change: Vec<WrittenChange>,
    #[serde(default)]
    drop: Vec<usize>,
    #[serde(default)]
    undecidable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenChange {
    check: Option<usize>,
    at: String,
    old: Option<Value>,
    new: Option<Value>,
    /// TOML has no null.
    new_json: Option<String>,
    remove: bool,
}

pub(super) fn read(text: &str) -> Result<Vec<Erratum>, String> {
    let text = text.trim_start_matches('\u{feff}');
    let at_line = |offset: usize, cause: &str| {
        let line = text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        format!("line {line}: {}", cause.trim())
    };
    let file: File = toml::from_str(text)
        .map_err(|error| at_line(error.span().map_or(0, |span| span.start), error.message()))?;
    let suites = [(Rules::Webarena, file.webarena), (Rules::Verified, file.verified)];
    let mut errata = Vec::new();
    for (suite, entries) in suites {
        for entry in entries {
            let offset = entry.span().start;
            errata.push(erratum(suite, entry.into_inner()).map_err(|why| at_line(offset, &why))?);
        }
    }
    Ok(errata)
}

fn erratum(suite: Rules, entry: Entry) -> Result<Erratum, String> {
    let Entry { tasks, intent, reason, source, change, drop, undecidable } = entry;
    let id = |id: Value| match id {
        Value::String(id) => Ok(id),
        Value::Number(id) if id.is_u64() => Ok(id.to_string()),
        _ => Err("`tasks` must hold whole numbers or texts"),
    };
    let tasks = tasks.into_iter().map(id).collect::<Result<Vec<_>, _>>()?;
    let change = change.into_iter().map(checked).collect::<Result<Vec<_>, _>>()?;
    let intent = intent.filter(|part| !part.trim().is_empty());
    let mut numbers = drop.iter().chain(change.iter().filter_map(|change| change.check.as_ref()));
    refuse([
        (tasks.is_empty(), "`tasks` is empty"),
        (reason.trim().is_empty(), "`reason` is empty"),
        (source.trim().is_empty(), "`source` is empty"),
        (numbers.any(|number| *number == 0), "checks count from 1"),
        (
            change.is_empty() && drop.is_empty() && !undecidable,
            "the entry needs `change`, `drop` or `undecidable = true`",
        ),
        (
            intent.is_none() && change.iter().all(|change| change.old.is_none()),
            "the entry needs `intent` or an `old` value, to tell its task from others with that id",
        ),
    ])?;
    Ok(Erratum { suite, tasks, reason, source, undecidable, intent, change, drop })
}

fn checked(written: WrittenChange) -> Result<Change, String> {
    let WrittenChange { check, at, old, new, new_json, remove } = written;
    let outcomes = [new.is_some(), new_json.is_some(), remove];
    let edits_texts = [&old, &new].iter().all(|value| matches!(value, Some(Value::String(_))));
    refuse([
        (
            outcomes.into_iter().filter(|given| *given).count() != 1,
            "a change needs one of `new`, `new_json` and `remove = true`",
        ),
        (!at.is_empty() && !at.starts_with('/'), "`at` must be a JSON pointer, such as `/a/0`"),
        (at.is_empty() && !edits_texts, "a change needs `at`, unless `old` and `new` are texts"),
        (edits_texts && old == Some("".into()), "`old` is empty"),
    ])?;
    let parsed = new_json.map(|json| serde_json::from_str(&json)).transpose();
    let parsed = parsed.map_err(|error| format!("`new_json` is not JSON: {error}"))?;
    Ok(Change { check, at, old, new: new.or(parsed) })
}

fn refuse<const N: usize>(faults: [(bool, &str); N]) -> Result<(), String> {
    faults.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, why)| Err(why.to_owned()))
}
