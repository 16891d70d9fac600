//! A template's SQL, and its `:name` parameters.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tiltyard_data::{DatabaseKind, Statement, check_statement};
use tiltyard_model::Rows;

use super::ground::World;
use super::{Unmade, sql_slips};
use crate::fields::Field;
use crate::slots::Variables;
use crate::{Place, Problem, Problems};

#[derive(Debug, Clone)]
pub(super) struct Sql {
    /// Without comments and layout, which therefore do not reach the suite's hash.
    text: String,
    written: String,
    /// Where `written` begins, if it has lines of its own in the file.
    first_line: Option<usize>,
    pub place: Place,
}

/// Quoted text comes first, so that nothing inside it is taken for one of the others.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]"#;
    let gap = r"(?:\s|--[^\n]*|/\*(?s:.*?)\*/)+";
    Regex::new(&format!(r"{quoted}|{gap}|:\w+")).expect("the pattern is valid")
});

/// The text with each token for which `replacement` gives another.
fn rewrite(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let (mut rewritten, mut copied) = (String::new(), 0);
    for token in TOKEN.find_iter(text) {
        if let Some(other) = replacement(token.as_str()) {
            rewritten.extend([&text[copied..token.start()], &other]);
            copied = token.end();
        }
    }
    rewritten + &text[copied..]
}

impl Sql {
    pub fn read(field: &Field) -> Option<Self> {
        let written = field.filled_text()?;
        let is_gap = |token: &str| !token.starts_with(['\'', '"', '`', '[', ':']);
        let text = rewrite(&written, |token| is_gap(token).then(|| " ".to_owned()));
        let text = text.trim().trim_end_matches([';', ' ']).to_owned();
        let sql = Self { text, written, first_line: field.first_text_line(), place: field.place() };
        let Some((_, slot)) = sql.written.split_once("{{") else { return Some(sql) };
        let name = leading_name(slot.trim_start()).unwrap_or("name");
        let problem = sql.place_of("{{").problem("SQL cannot have slots");
        field.note(problem.hint(format!("write `:{name}`, without quotes, for `{{{{{name}}}}}`")))
    }

    /// On the line that first has `part`, other than inside a longer word.
    fn place_of(&self, part: &str) -> Place {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let stands_alone = |at: &usize| {
            !(part.starts_with(in_word) && self.written[..*at].ends_with(in_word)
                || part.ends_with(in_word) && self.written[at + part.len()..].starts_with(in_word))
        };
        let at = self.written.match_indices(part).map(|(at, _)| at).find(stands_alone);
        let found = self.first_line.zip(at).filter(|_| !part.is_empty());
        let line = found.map(|(first, at)| first + self.written[..at].matches('\n').count());
        Place { line: line.or(self.place.line), ..self.place.clone() }
    }

    fn warn_of_quoted_parameters(&self, quoted: &str, parameters: &Variables) {
        let names = quoted.split(':').skip(1).filter_map(leading_name);
        for name in names.filter(|name| parameters.contains_key(*name)) {
            let problem =
                self.place_of(quoted).problem(format!("`:{name}` in quotes is just text"));
            problem.hint(format!("write it without quotes, as in `'%' || :{name} || '%'`")).warn();
        }
    }

    fn tokens(&self) -> impl Iterator<Item = &str> {
        TOKEN.find_iter(&self.text).map(|token| token.as_str())
    }

    /// Whether it asks the same with either set of parameters.
    pub fn is_same_with(&self, one: &Variables, other: &Variables) -> bool {
        // As text, since 0.0 equals -0.0.
        let written = |set: &Variables, name: &str| set.get(name).map(Value::to_string);
        let mut names = self.tokens().filter_map(|token| token.strip_prefix(':'));
        names.all(|name| written(one, name) == written(other, name))
    }

    pub fn run(&self, world: World, parameters: &Variables) -> Result<Rows, Problems> {
        let world = world.ok_or_else(|| {
            let problem = self.place.problem("SQL here reads only the built-in sites");
            problem.hint("on a container site, write the values out, as `values` or `value`")
        })?;
        let mut used = Variables::new();
        for token in self.tokens() {
            if let Some(name) = token.strip_prefix(':') {
                used.insert(name.to_owned(), self.parameter(name, parameters)?.clone());
            } else if token.starts_with('\'') {
                self.warn_of_quoted_parameters(token, parameters);
            }
        }
        world.query(&self.text, &used).map_err(|error| {
            let error = error.to_string();
            let (part, hint) = sql_slips::explain(&error, &self.written, world).unzip();
            let lead = if error.starts_with("the query") { "" } else { "the query failed: " };
            let problem = self.place_of(part.unwrap_or_default()).problem(format!("{lead}{error}"));
            Problem { hint, ..problem }.into()
        })
    }

    /// As a container site's database reads it.
    pub fn statement(&self, kind: DatabaseKind) -> Result<Statement, Problems> {
        check_statement(&self.written, kind).map_err(|fault| {
            let part = fault.message.split('`').nth(1).unwrap_or_default();
            self.place_of(part).problem(fault.message.clone()).hint(fault.hint).into()
        })
    }

    /// The values of the parameters with these names, for a database that takes them apart.
    pub fn arguments(
        &self,
        names: &[String],
        parameters: &Variables,
    ) -> Result<Variables, Problems> {
        for token in self.tokens().filter(|token| token.starts_with('\'')) {
            self.warn_of_quoted_parameters(token, parameters);
        }
        names
            .iter()
            .map(|name| Ok((name.clone(), self.parameter(name, parameters)?.clone())))
            .collect()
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
                return Err(Unmade::rejected(
                    &sql.place,
                    "was not true",
                    "loosen it, or widen the draws",
                ));
            }
        }
        Ok(())
    }

    /// The statement with each parameter as a quoted literal, to be stored in a check.
    pub fn with_literals(&self, parameters: &Variables) -> Result<String, Problems> {
        let mut problems = Problems::default();
        let text = rewrite(&self.text, |token| {
            problems.keep(self.parameter(token.strip_prefix(':')?, parameters)).map(literal)
        });
        problems.or(text)
    }

    fn parameter<'a>(&self, name: &str, parameters: &'a Variables) -> Result<&'a Value, Problems> {
        match parameters.get(name) {
            Some(Value::Array(_) | Value::Object(_)) => {
                Err(self.place.problem(format!("`:{name}` is several values, not one")).into())
            }
            Some(value) => Ok(value),
            None => {
                let place = self.place_of(&format!(":{name}"));
                Err(super::unknown_parameter(&place, name, parameters).into())
            }
        }
    }
}

fn leading_name(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().filter(|name| !name.is_empty())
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
