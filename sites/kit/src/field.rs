//! A labelled form control that shows what was typed and what is wrong with it. Sites style the
//! markup as they like.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::Form;

#[derive(Template)]
#[template(path = "field.html")]
pub struct Field<'a> {
    name: &'a str,
    label: &'a str,
    /// An `input` type, `textarea` or `select`.
    kind: &'a str,
    value: &'a str,
    problem: Option<&'a str>,
    hint: &'a str,
    required: bool,
    choices: Vec<(&'a str, &'a str)>,
}

impl HtmlSafe for Field<'_> {}

impl Form {
    /// A required line of text.
    pub fn field<'a>(&'a self, name: &'a str, label: &'a str) -> Field<'a> {
        let (value, problem) = (self.get(name), self.problem(name));
        Field {
            name,
            label,
            kind: "text",
            value,
            problem,
            hint: "",
            required: true,
            choices: vec![],
        }
    }
}

impl<'a> Field<'a> {
    /// An `input` type, or `textarea`. A password is never sent back.
    pub fn kind(self, kind: &'a str) -> Self {
        Self { kind, value: if kind == "password" { "" } else { self.value }, ..self }
    }

    /// Makes it a `select` of values and their labels.
    pub fn choices(self, choices: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { kind: "select", choices: choices.into_iter().collect(), ..self }
    }

    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }
}
