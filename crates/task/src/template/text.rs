//! The parts of a template that have slots.

use std::collections::BTreeSet;

use serde_json::Value;

use super::unknown_parameter;
use crate::fields::Field;
use crate::slots::{self, Escape, Variables, doubts};
use crate::{Place, Problems};

#[derive(Debug, Clone)]
pub(super) struct Text {
    pub source: String,
    /// The variables that its slots use.
    pub names: BTreeSet<String>,
    pub place: Place,
}

/// A value written in the template, whose texts may have slots.
#[derive(Debug, Clone)]
pub(super) enum Literal {
    Text(Text),
    List(Vec<Literal>),
    Other(Value),
}

/// A path on one of the template's sites. With none, it is the site's own address.
#[derive(Debug, Clone)]
pub(super) struct Address {
    pub site: String,
    pub path: Text,
}

impl Text {
    pub fn read(field: &Field) -> Option<Self> {
        let source = field.scalar_text()?;
        let names = slots::names_in_text(&source).map_or_else(|e| field.refuse(e), Some)?;
        let place = field.place();
        doubts::warn_of_text(&source, &place);
        Some(Self { source, names, place })
    }

    pub fn read_filled(field: &Field) -> Option<Self> {
        Self::read(field).filter(|_| field.value.is_number() || field.filled_text().is_some())
    }

    pub fn render(&self, parameters: &Variables) -> Result<String, Problems> {
        self.render_as(Escape::None, parameters)
    }

    pub fn render_as(&self, escape: Escape, parameters: &Variables) -> Result<String, Problems> {
        self.check_names(parameters)?;
        if escape != Escape::JavaScript {
            self.warn_of_single_braces(parameters);
        }
        Ok(slots::render(&self.source, parameters, escape).map_err(|e| self.place.problem(e))?)
    }

    fn warn_of_single_braces(&self, parameters: &Variables) {
        for name in doubts::in_single_braces(&self.source) {
            if parameters.contains_key(&name) {
                doubts::warn_of_single_braces(&name, &self.place);
            }
        }
    }

    fn check_names(&self, parameters: &Variables) -> Result<(), Problems> {
        let unknown = self.names.iter().filter(|name| !parameters.contains_key(*name));
        Problems(unknown.map(|name| unknown_parameter(&self.place, name, parameters)).collect())
            .or(())
    }
}

impl Literal {
    pub fn read(field: &Field) -> Option<Self> {
        match field.value {
            Value::String(_) => Text::read(field).map(Self::Text),
            Value::Array(_) => field.list(Self::read).map(Self::List),
            Value::Object(_) => field.must_be("text, a number or a list"),
            other => Some(Self::Other(other.clone())),
        }
    }

    pub fn fill(&self, parameters: &Variables) -> Result<Value, Problems> {
        match self {
            Self::Text(text) => {
                text.check_names(parameters)?;
                text.warn_of_single_braces(parameters);
                Ok(slots::fill(&text.source, parameters).map_err(|e| text.place.problem(e))?)
            }
            Self::List(items) => items.iter().map(|item| item.fill(parameters)).collect(),
            Self::Other(value) => Ok(value.clone()),
        }
    }
}

impl Address {
    pub fn read(field: &Field, sites: &[String]) -> Option<Self> {
        let mut path = Text::read(field)?;
        if path.source.starts_with('/') || path.source.starts_with("{{") {
            return Some(Self { site: sites.first()?.clone(), path });
        }
        let on_site = path.source.split_once(':');
        let Some((site, rest)) = on_site.filter(|(_, rest)| !rest.starts_with("//")) else {
            return field.must_be("a path such as `/cart`, or `site:/path`");
        };
        let site = own_site(field, site, sites)?;
        path.source = rest.to_owned();
        Some(Self { site, path })
    }

    /// As `site:/path`, which [`locate`] turns into a URL.
    pub fn render(&self, parameters: &Variables) -> Result<String, Problems> {
        let path = self.path.render_as(Escape::Url, parameters)?;
        if !path.starts_with('/') && !self.path.source.is_empty() {
            let message = format!("gives `{path}`, but a path must start with `/`");
            return Err(self.path.place.problem(message).into());
        }
        Ok(format!("{}:{path}", self.site))
    }
}

/// `base` gives a site's URL.
pub(super) fn locate(address: &mut String, base: impl Fn(&str) -> String) {
    if let Some((site, path)) = address.split_once(':') {
        *address = base(site) + path;
    }
}

pub(super) fn own_site(field: &Field, site: &str, sites: &[String]) -> Option<String> {
    let known: Vec<_> = sites.iter().map(String::as_str).collect();
    let found = known.contains(&site).then(|| site.to_owned());
    found.or_else(|| field.note(field.place().unknown("site", site, &known)))
}
