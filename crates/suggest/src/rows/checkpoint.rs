//! Says what a check says as a checkpoint, which cannot compare with the fresh world.

use serde_json::{Value, json};
use tiltyard_model::{Check, Expect, Source};

use super::sql::Writer;

const MOST_ROWS: usize = 20;

/// `written` is the check as its template has it, and `made` what it is in one instance. Absent if
/// no checkpoint would mean the same in every instance.
pub fn as_checkpoint(written: &Value, made: &Check, has_draws: bool) -> Option<Value> {
    let label = |usual: &str| written.get("label").cloned().unwrap_or_else(|| usual.into());
    match (&made.source, &made.expect) {
        (Source::Url, Expect::Address(_)) => {
            Some(json!({ "label": label("Reached the page"), "visited": written["url"] }))
        }
        (Source::Query { .. }, Expect::Rows { rows, .. }) if written["unchanged"] != true => {
            let query = written["query"].as_str()?.trim().trim_end_matches(';');
            let added =
                written["fresh"].as_str().and_then(|fresh| fresh.trim().strip_prefix(query));
            let added = added.and_then(|rest| rest.trim_start().strip_prefix("UNION ALL "));
            // One more than none is the same in every instance.
            let is_first =
                written["fresh"].as_str().is_some_and(|fresh| fresh.contains("count(*) + 1"))
                    && rows == &[[1]];
            let wanted = match (written["rows"].as_array(), added) {
                (Some(rows), _) => listed(
                    rows.iter()
                        .map(|row| row.as_array().map_or(std::slice::from_ref(row), |it| it)),
                    true,
                )?,
                (_, Some(added)) => Some(added.trim_end_matches(';').to_owned()),
                _ if has_draws && !is_first => return None,
                _ => listed(rows.iter().map(Vec::as_slice), false)?,
            };
            let lacking = wanted.map_or(String::new(), |wanted| format!("{wanted}\n  EXCEPT "));
            let holds =
                format!("SELECT NOT EXISTS (\n  {lacking}SELECT * FROM (\n{query}\n  )\n)\n");
            Some(json!({ "label": label("Saved the change"), "holds": holds }))
        }
        _ => None,
    }
}

/// SQL that gives the rows, if there are any. Absent if a cell has a slot that is more than a name.
fn listed<'a>(
    rows: impl ExactSizeIterator<Item = &'a [Value]>,
    has_slots: bool,
) -> Option<Option<String>> {
    let cell = |cell: &Value| match cell.as_str().filter(|text| has_slots && text.contains("{{")) {
        Some(slot) => {
            let name = slot.strip_prefix("{{")?.strip_suffix("}}")?.trim();
            name.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| format!(":{name}"))
        }
        None => Some(Writer::LOCAL.value(cell)),
    };
    let row = |row: &[Value]| {
        Some(format!("({})", row.iter().map(cell).collect::<Option<Vec<_>>>()?.join(", ")))
    };
    let rows =
        Some(rows).filter(|rows| rows.len() <= MOST_ROWS)?.map(row).collect::<Option<Vec<_>>>()?;
    Some((!rows.is_empty()).then(|| format!("VALUES {}", rows.join(", "))))
}
