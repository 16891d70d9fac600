//! A template's SQL, and its `:name` parameters.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use tiltyard_model::Rows;

use super::Unmade;
use super::ground::World;
use crate::fields::Field;
use crate::slots::Variables;
use crate::{Place, Problems};

#[derive(Debug, Clone)]
pub(super) struct Sql {
    /// Without comments and layout, which therefore do not reach the suite's hash.
    text: String,
    pub place: Place,
}

/// Quoted text comes first, so that nothing inside it is taken for one of the others.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]"#;
    Regex::new(&format!(r"{quoted}|(?<gap>(?:\s|--[^\n]*|/\*(?s:.*?)\*/)+)|:(?<name>\w+)"))
        .expect("the pattern is valid")
});

impl Sql {
    pub fn read(field: &Field) -> Option<Self> {
        let written = field.filled_text()?;
        if written.contains("{{") {
            let problem = field.place().problem("SQL cannot have slots");
            return field.note(problem.hint("write `:name`, without quotes, for `{{name}}`"));
        }
        let text = TOKEN.replace_all(&written, |token: &Captures| {
            if token.name("gap").is_some() { " ".to_owned() } else { token[0].to_owned() }
        });
        Some(Self {
            text: text.trim().trim_end_matches([';', ' ']).to_owned(),
            place: field.place(),
        })
    }

    pub fn run(&self, world: World, parameters: &Variables) -> Result<Rows, Problems> {
        let world = world.ok_or_else(|| {
            let problem = self.place.problem("SQL in a template reads only the built-in sites");
            problem.hint("on a container site, write the values out, as `values` or `value`")
        })?;
        let mut used = Variables::new();
        for name in TOKEN.captures_iter(&self.text).filter_map(|token| token.name("name")) {
            used.insert(
                name.as_str().to_owned(),
                self.parameter(name.as_str(), parameters)?.clone(),
            );
        }
        let rows = world.query(&self.text, &used);
        Ok(rows.map_err(|error| self.place.problem(format!("the query failed: {error}")))?)
    }

    /// Whether it gives one true value.
    pub fn is_true(&self, world: World, parameters: &Variables) -> Result<bool, Problems> {
        let rows = self.run(world, parameters)?.rows;
        let is_true = |value: &Value| value.as_f64().is_some_and(|number| number != 0.0);
        Ok(matches!(&rows[..], [row] if row.first().is_some_and(is_true)))
    }

    /// Rejects the draw unless each of `conditions` is true.
    pub fn require(conditions: &[Self], world: World, drawn: &Variables) -> Result<(), Unmade> {
        for sql in conditions {
            if !sql.is_true(world, drawn)? {
                return Err(Unmade::rejected(&sql.place, "was not true"));
            }
        }
        Ok(())
    }

    /// The statement with each parameter as a quoted literal, to be stored in a check.
    pub fn with_literals(&self, parameters: &Variables) -> Result<String, Problems> {
        let mut problems = Problems::default();
        let text = TOKEN.replace_all(&self.text, |token: &Captures| match token.name("name") {
            Some(name) => problems
                .keep(self.parameter(name.as_str(), parameters))
                .map(literal)
                .unwrap_or_default(),
            None => token[0].to_owned(),
        });
        problems.or(text.into_owned())
    }

    fn parameter<'a>(&self, name: &str, parameters: &'a Variables) -> Result<&'a Value, Problems> {
        match parameters.get(name) {
            Some(Value::Array(_) | Value::Object(_)) => {
                Err(self.place.problem(format!("`:{name}` is several values, not one")).into())
            }
            Some(value) => Ok(value),
            None => Err(super::unknown_parameter(&self.place, name, parameters).into()),
        }
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => {
            format!("('{}')", text.replace('\'', "''").replace('\0', "' || char(0) || '"))
        }
        Value::Bool(flag) => format!("({})", u8::from(*flag)),
        // Without brackets, a negative number after a minus would start a comment.
        other => format!("({other})"),
    }
}
