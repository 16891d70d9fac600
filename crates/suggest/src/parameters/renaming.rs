//! The names of parameters: which are free, and changing one.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_data::{DatabaseKind, SqlToken};
use tiltyard_task::slots;

use super::{
    Specimen,
    draws::{Draw, list},
    fields::{Field, Syntax, slots_in},
    sql,
    words::{plain_words, spliced},
};

const LONGEST_NAME: usize = 40;

fn is_name(name: &str) -> bool {
    let is_plain = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // An expression reads `not` or `true` as something else.
    is_plain && name.len() <= LONGEST_NAME && !slots::uses_of(name, name).is_empty()
}

/// The expression with `code` wherever it names the variable.
pub(super) fn with_code(expression: &str, name: &str, code: &str) -> String {
    let uses = slots::uses_of(name, expression).into_iter().map(|at| (at, code.to_owned()));
    spliced(expression, uses.collect())
}

/// A query that gives only `columns` of another, each under its second name.
pub(super) fn selected_from(query: &str, columns: &[(&String, &str)]) -> String {
    let column = |&(old, new): &(&String, &str)| match old == new {
        true => sql::alias(old),
        false => format!("{} AS {}", sql::alias(old), sql::alias(new)),
    };
    let columns = Vec::from_iter(columns.iter().map(column)).join(", ");
    format!("SELECT DISTINCT {columns} FROM (\n{}\n)\n", query.trim().trim_end_matches(';'))
}

fn renamed_in(field: &Field, old: &str, new: &str) -> String {
    let source = field.source();
    let parts = match field.syntax {
        Syntax::Expression => return with_code(&source, old, new),
        Syntax::Sql(kind) => {
            let code = sql::code(&source, kind).into_iter();
            let uses = code.filter(|it| it.kind == SqlToken::Parameter && it.text[1..] == *old);
            uses.map(|token| (token.range, format!(":{new}"))).collect()
        }
        _ => {
            let slots = slots_in(&source).into_iter();
            slots.map(|(at, _)| (at.clone(), with_code(&source[at], old, new))).collect()
        }
    };
    spliced(&source, parts)
}

/// The query with its column `old` called `new`.
pub(super) fn with_alias(query: &str, columns: &[String], old: &str, new: &str) -> String {
    let code = sql::code(query, DatabaseKind::Sqlite);
    let named = |at: &usize| code[*at].name() == Some(old);
    let last = sql::outer_list(&code).into_iter().map(|item| item.end - 1).find(named);
    // Another clause may speak of the alias, but a column of a table keeps its name.
    let is_bare = |at: &usize| named(at) && (*at == 0 || !code[at - 1].is("."));
    let is_only_use = (0..code.len()).filter(is_bare).count() == 1;
    let alias = sql::alias(new);
    match last {
        Some(at) if code[at - 1].is("AS") && is_only_use => {
            spliced(query, vec![(code[at].range.clone(), alias)])
        }
        Some(at) if ["SELECT", "DISTINCT", ",", "."].iter().any(|it| code[at - 1].is(it)) => {
            spliced(query, vec![(code[at].range.clone(), format!("{} AS {alias}", code[at].text))])
        }
        _ => {
            let each = columns.iter().map(|it| (it, if it == old { new } else { it.as_str() }));
            selected_from(query, &Vec::from_iter(each))
        }
    }
}

fn variables_set(value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Array(steps) => steps.iter().for_each(|step| variables_set(step, found)),
        Value::Object(step) => {
            let set = ["into", "append", "set", "for"].map(|key| step.get(key)?.as_str());
            found.extend(set.into_iter().flatten().map(str::to_owned));
            step.values().for_each(|inner| variables_set(inner, found));
        }
        _ => {}
    }
}

impl Specimen {
    fn taken_names(&self) -> BTreeSet<String> {
        let mut taken = BTreeSet::from_iter(self.draws().into_iter().flat_map(|draw| draw.names));
        variables_set(&self.template["solution"], &mut taken);
        taken.extend(self.tried.keys().cloned());
        taken
    }

    pub(super) fn require_free(&self, name: &str) -> Result<(), String> {
        if !is_name(name) {
            return Err(format!(
                "`{name}` cannot name a parameter; use up to {LONGEST_NAME} letters, digits and \
                 `_`, begin with a letter, and avoid words of expressions such as `in`"
            ));
        }
        match self.taken_names().contains(name) {
            true => {
                Err(format!("`{name}` already names a parameter or a variable of the solution"))
            }
            false => Ok(()),
        }
    }

    /// A name made of `words` that nothing has yet.
    pub(super) fn free_name(&self, words: &str) -> String {
        let stem = plain_words(words).join("_");
        let stem =
            if is_name(&format!("{stem}_99")) && is_name(&stem) { stem } else { "value".into() };
        let (taken, mut name) = (self.taken_names(), stem.clone());
        for number in 2.. {
            if !taken.contains(&name) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), String> {
        self.draw_of(old)?;
        if old == new {
            return Ok(());
        }
        self.require_free(new)?;
        for field in self.fields().iter().filter(|field| field.names().contains(old)) {
            self.put(&field.pointer, renamed_in(field, old, new).into());
        }
        let Draw { index, mut names, sql, rows, .. } = self.draw_of(old)?;
        if let Some(value) = self.tried.shift_remove(old) {
            self.tried.insert(new.to_owned(), value);
        }
        self.change_draws(|draws| match sql {
            Some(query) => draws[index]["sql"] = with_alias(&query, &names, old, new).into(),
            None => {
                names.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.into());
                draws[index] = list(&names, rows);
            }
        });
        Ok(())
    }
}
