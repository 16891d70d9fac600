//! What lists share: one spelling of their address, tabs, menus of choices, and matching by words.

use askama::Template;
use askama::filters::HtmlSafe;
use tiltyard_kit::{Form, Pager, Reply, Visit, like_pattern, redirect};

/// The address of a list.
pub struct Listing<'a> {
    pub path: &'a str,
    pub query: &'a Form,
    /// Its parameters, each with the value that goes without saying.
    defaults: &'a [(&'a str, &'a str)],
}

pub struct Choice {
    pub label: String,
    pub url: String,
    pub count: Option<i64>,
    pub is_current: bool,
}

#[derive(Template)]
#[template(path = "parts/tabs.html")]
pub struct Tabs(pub Vec<Choice>);

/// A button that shows the current choice and opens the others.
#[derive(Template)]
#[template(path = "parts/menu.html")]
pub struct Menu {
    pub label: &'static str,
    pub choices: Vec<Choice>,
}

impl HtmlSafe for Tabs {}
impl HtmlSafe for Menu {}

/// A `sort` value, its label and its `ORDER BY`. The first of a list is the default.
pub type Order = (&'static str, &'static str, &'static str);

impl<'a> Listing<'a> {
    pub fn new(visit: &'a Visit, defaults: &'a [(&'a str, &'a str)]) -> Self {
        Self { path: &visit.request.path, query: &visit.request.query, defaults }
    }

    /// A redirect, if the address has blank, default or unknown parameters.
    pub fn respelled(&self) -> Option<Reply> {
        let kept = self.query.pairs().filter(|&(key, value)| {
            let mut defaults = self.defaults.iter().chain(&[("page", "1")]);
            !value.is_empty() && defaults.any(|&(known, default)| known == key && default != value)
        });
        let kept = kept.fold(Form::default(), |form, (key, value)| form.and(key, value));
        (kept != *self.query).then(|| redirect(&kept.url(self.path)))
    }

    pub fn get(&self, key: &str) -> &'a str {
        if self.query.has(key) { self.query.get(key) } else { self.default(key) }
    }

    /// The first page of this list with one parameter changed.
    pub fn with(&self, key: &str, value: &str) -> String {
        let others = self.query.clone().without(key).without("page");
        if value == self.default(key) { others } else { others.and(key, value) }.url(self.path)
    }

    pub fn choice(&self, key: &str, value: &str, label: &str, count: Option<i64>) -> Choice {
        Choice {
            label: label.into(),
            url: self.with(key, value),
            count,
            is_current: self.get(key) == value,
        }
    }

    pub fn order(&self, orders: &[Order]) -> &'static str {
        orders.iter().find(|(key, ..)| *key == self.get("sort")).unwrap_or(&orders[0]).2
    }

    pub fn order_menu(&self, orders: &[Order]) -> Menu {
        let choices = orders.iter().map(|(key, label, _)| self.choice("sort", key, label, None));
        Menu { label: "Sort", choices: choices.collect() }
    }

    pub fn pager(&self, size: i64, total: i64) -> Pager {
        Pager::new(self.path, self.query, size, total)
    }

    fn default(&self, key: &str) -> &'a str {
        self.defaults.iter().find(|(known, _)| *known == key).map_or("", |(_, default)| default)
    }
}

impl Tabs {
    /// For pages that each have their own path.
    pub fn of_paths(visit: &Visit, tabs: &[(&str, &str)]) -> Self {
        let choices = tabs.iter().map(|&(label, url)| Choice {
            label: label.into(),
            url: url.into(),
            count: None,
            is_current: url == visit.request.path,
        });
        Self(choices.collect())
    }
}

impl Menu {
    fn current(&self) -> &str {
        self.choices
            .iter()
            .find(|it| it.is_current)
            .or(self.choices.first())
            .map_or("", |it| &it.label)
    }
}

/// The value for the parameter of [`has_words`].
pub fn word_patterns(text: &str) -> String {
    let words = text.split_whitespace().take(12);
    let words = words
        .map(|word| like_pattern(&word.trim_matches('"').chars().take(200).collect::<String>()));
    serde_json::Value::from_iter(words).to_string()
}

/// A condition: the SQL expression `text` holds every word in `parameter`.
pub fn has_words(text: &str, parameter: &str) -> String {
    format!(
        r"({parameter} = '[]' OR NOT EXISTS (SELECT 1 FROM json_each({parameter}) word WHERE ({text}) NOT LIKE word.value ESCAPE '\'))"
    )
}
