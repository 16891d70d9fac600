//! A labelled form control that shows what was typed and what is wrong with it. Sites style the
//! markup as they like.

use askama::Template;
use askama::filters::HtmlSafe;

use crate::{Form, Moment};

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
    /// The attributes that make it one of the shared widgets.
    widget: Vec<(&'static str, String)>,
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
            widget: vec![],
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

    /// Offers what `url` answers with [`crate::suggestions`].
    pub fn suggest(self, url: &str) -> Self {
        self.data("suggest", url)
    }

    /// Suggests each entry of a comma-separated list, which [`Form::list`] reads.
    pub fn suggest_many(self, url: &str) -> Self {
        self.suggest(url).data("multiple", "")
    }

    /// A date as `2026-03-18`, with a calendar. [`Form::date`] reads it.
    pub fn date(self) -> Self {
        self.data("date", &Moment::TODAY.iso_date())
    }

    /// A date as `03/18/2026`, with a calendar.
    pub fn us_date(self) -> Self {
        self.date().data("format", "us")
    }

    /// Shows the choices in a scripted list.
    pub fn custom(self) -> Self {
        self.data("custom", "")
    }

    /// Shows the choices in a scripted list with a search box.
    pub fn filtered(self) -> Self {
        self.custom().data("filter", "")
    }

    fn data(mut self, key: &'static str, value: &str) -> Self {
        self.widget.push((key, value.to_owned()));
        self
    }
}
