//! One action on many of a grid's records.

use rusqlite::{Connection, Result, params_from_iter};
use tiltyard_kit::{Flash, PageError, Reply, Visit, count_of};

use super::Grid;
use crate::sql::column;

pub struct Bulk {
    /// Its form value, and the name of the field for what it asks.
    pub key: &'static str,
    pub label: &'static str,
    /// What the dialog says before it is done.
    pub warning: &'static str,
    pub ask: Ask,
    /// Takes a record's id and what was asked. False if the action does not apply to the record.
    pub apply: fn(&Connection, i64, &str) -> Result<bool>,
}

/// What an action must be told.
pub enum Ask {
    Nothing,
    Percent(&'static str),
    Choice(&'static str, &'static [&'static str]),
}

pub fn apply(grid: &Grid, visit: &Visit) -> Reply {
    let (db, mut form, filters) = (visit.db, visit.request.form.clone(), grid.filters());
    let query = grid.canonical(&filters, &visit.request.query);
    let refuse = |problem: &str| {
        visit.redirect_with(&query.url(&visit.request.path), Flash::problem(problem))
    };
    let action =
        grid.actions.iter().find(|it| it.key == form.get("action")).ok_or(PageError::NotFound)?;
    let answer = match action.ask {
        Ask::Nothing => String::new(),
        Ask::Percent(_) => form.whole_number(action.key, "a percentage", 1..=90).to_string(),
        Ask::Choice(_, choices) => {
            form.one_of(action.key, "one from the list", choices.iter().copied())
        }
    };
    if let Some(problem) = form.problem(action.key) {
        return refuse(&format!("Nothing was changed. {problem}"));
    }

    let selection = grid.select(&filters, &query);
    let listed = format!("SELECT id FROM {} ORDER BY id", selection.from);
    let mut ids: Vec<i64> = column(db, &listed, params_from_iter(selection.values))?;
    if !form.has("all") {
        let ticked: Vec<i64> =
            form.all("ids").into_iter().filter_map(|id| id.parse().ok()).collect();
        ids.retain(|id| ticked.contains(id));
    }
    match ids.len() {
        0 => return refuse(&format!("Select at least one {} first.", grid.noun)),
        1..=MOST_RECORDS => {}
        _ => {
            return refuse(&format!(
                "An action takes up to {MOST_RECORDS} records. Narrow the list first."
            ));
        }
    }

    let mut changed = 0;
    for id in &ids {
        changed += i64::from((action.apply)(db, *id, &answer)?);
    }
    let mut text = format!("{}: done for {}.", action.label, count_of(changed, grid.noun));
    if let skipped @ 1.. = ids.len() as i64 - changed {
        text += &format!(
            " It does not apply to {}.",
            count_of(skipped, &format!("selected {}", grid.noun))
        );
    }
    visit.redirect_with(&query.url(&visit.request.path), Flash { text, is_problem: changed == 0 })
}

const MOST_RECORDS: usize = 500;
