//! What an agent's attempts must share before their results are pooled.

use rusqlite::Connection;
use serde_json::json;
use tiltyard_model::{AgentProfile, Conditions, Limits, Viewport};

use crate::{StoreError, columns::Columns};

/// Names and values, in words.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RunSettings(Vec<(String, String)>);

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    pub name: String,
    /// Each is quoted, or `unset`.
    pub values: [String; 2],
}

impl RunSettings {
    pub fn of(profile: &AgentProfile) -> Self {
        let way = json!(profile.way).as_str().unwrap_or_default().to_owned();
        Self([vec![("the kind of agent".into(), way)], profile.settings.clone()].concat())
    }

    pub fn under(mut self, limits: Limits, Viewport { width, height }: Viewport) -> Self {
        let Limits { steps, seconds, repeats, parse_failures, webarena_repeats } = limits;
        let limits = [
            ("the step limit", steps),
            ("the time limit", seconds),
            ("the repeat limit", repeats),
            ("the limit on parse failures", parse_failures),
        ];
        let limits = limits.into_iter().filter_map(|(name, it)| Some((name, it?.to_string())));
        let others = [
            ("WebArena's way of counting repeats", webarena_repeats.to_string()),
            ("the viewport", format!("{width}x{height}")),
        ];
        self.0.extend(limits.chain(others).map(|(name, value)| (name.into(), value)));
        self
    }

    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let added = other.0.iter().filter(|(name, _)| self.0.iter().all(|(it, _)| it != name));
        let found = self.0.iter().chain(added).filter_map(|(name, _)| {
            let values = [self.value(name), other.value(name)];
            (values[0] != values[1]).then(|| Difference { name: name.clone(), values })
        });
        found.collect()
    }

    /// As one clause. Absent if nothing has changed.
    pub fn changes(&self, now: &Self) -> Option<String> {
        let clause =
            |Difference { name, values: [was, is] }| format!("{name} was {was} and is {is}");
        self.differences(now).into_iter().map(clause).reduce(|all, next| format!("{all}; {next}"))
    }

    fn value(&self, wanted: &str) -> String {
        let found = self.0.iter().find(|(name, _)| name == wanted);
        found.map_or("unset".into(), |(_, value)| format!("`{value}`"))
    }
}

/// Those of the run's attempts that say what their agent was, the earliest first.
pub(crate) fn of_run(db: &Connection, run: &str) -> Result<Vec<RunSettings>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT way_in, agent_settings, conditions FROM attempts
         JOIN attempt_details ON attempt_id = id WHERE run_id = ? AND way_in NOT NULL
         GROUP BY 1, 2, conditions ->> 'limits', conditions ->> 'viewport' ORDER BY min(id)",
    )?;
    let found = select.query_map([run], |row| {
        let Conditions { limits, viewport, .. } = row.json("conditions")?;
        Ok(RunSettings::of(&crate::agents::profile(row)?).under(limits, viewport))
    })?;
    Ok(found.collect::<Result<_, _>>()?)
}
