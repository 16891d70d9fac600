//! What the author said and did, which tells a row's chosen values from its incidental ones.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use serde_json::Value;
use tiltyard_task::slots::{self, Escape, Variables, has_words};

use crate::{parameters::spellings_of_day, words::quotations};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choices {
    pub intent: String,
    pub typed: Vec<String>,
    /// Options of lists, and the names of boxes that were ticked or cleared.
    pub selected: Vec<String>,
    /// The names of what was clicked.
    pub clicked: Vec<String>,
    /// Who was logged in, if that is known.
    pub account: Option<String>,
}

/// Where a value comes from. The further down, the surer it is part of the task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// The site gave it, and the task may not care.
    Usual,
    /// The site gave it, and it is what the effect is about.
    Implied,
    Entered,
    Intent,
}

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d+(?:,\d{3})*(?:\.\d+)?").expect("the pattern is valid"));

impl Choices {
    /// `steps` are a solution's, as a template writes them.
    pub fn of_solution(intent: &str, steps: &Value, parameters: &Variables) -> Self {
        let mut choices = Self { intent: intent.to_owned(), ..Self::default() };
        choices.note(steps, parameters);
        choices
    }

    fn note(&mut self, steps: &Value, parameters: &Variables) {
        for step in steps.as_array().into_iter().flatten() {
            let texts = |key: &str| {
                let several =
                    step[key].as_array().map_or(std::slice::from_ref(&step[key]), |it| it);
                let filled = |text| slots::render(text, parameters, Escape::None).ok();
                let text = |value: &Value| match value {
                    Value::Number(number) => Some(number.to_string()),
                    other => other.as_str().map(str::to_owned),
                };
                let texts = Vec::from_iter(several.iter().filter_map(text));
                Vec::from_iter(texts.iter().map(String::as_str).filter_map(filled))
            };
            let has = |verbs: &[&str]| verbs.iter().any(|verb| step.get(verb).is_some());
            let names = [texts("name"), texts("contains")].concat();
            self.typed.extend([texts("text"), texts("file")].concat());
            self.selected.extend(texts("option"));
            let is_option =
                ["radio", "checkbox", "option"].iter().any(|role| step["click"] == *role);
            if is_option || has(&["check", "uncheck"]) {
                self.selected.extend(names);
            } else if has(&["click"]) {
                self.clicked.extend(names);
            }
            self.note(&step["do"], parameters);
            self.note(&step["else"], parameters);
        }
    }

    pub(super) fn says(&self, text: &str) -> bool {
        text.contains(char::is_alphanumeric) && has_words(&self.intent, text)
    }

    pub(super) fn entered(&self) -> impl Iterator<Item = &str> {
        self.typed.iter().chain(&self.selected).map(|text| text.trim()).filter(|it| !it.is_empty())
    }

    /// Of a whole text.
    pub(super) fn origin(&self, text: &str) -> Option<Origin> {
        let is_entered = || self.entered().any(|entered| is_same(entered, text));
        self.says(text)
            .then_some(Origin::Intent)
            .or_else(|| is_entered().then_some(Origin::Entered))
    }

    pub(super) fn was_clicked(&self, text: &str) -> bool {
        let mut names = self.clicked.iter().chain(&self.selected);
        text.contains(char::is_alphanumeric) && names.any(|name| has_words(name, text))
    }

    pub(super) fn number_origin(&self, number: f64) -> Option<Origin> {
        let is_in = |text: &str| numbers(text).any(|one| (one - number.abs()).abs() < 1e-9);
        let is_figure = |text: &&str| text.split_whitespace().count() <= 2;
        let is_entered = || self.entered().filter(is_figure).any(is_in);
        is_in(&self.intent)
            .then_some(Origin::Intent)
            .or_else(|| is_entered().then_some(Origin::Entered))
    }

    pub(super) fn day_origin(&self, day: Date) -> Option<Origin> {
        let origin = |written: String| {
            let is_entered = || self.entered().any(|entered| entered.starts_with(&written));
            self.origin(&written).or_else(|| is_entered().then_some(Origin::Entered))
        };
        spellings_of_day(day).filter_map(origin).max()
    }

    /// What a longer text may be meant to hold: the intent's quotations, and then what was typed.
    pub(super) fn phrases(&self) -> Vec<(&str, Origin)> {
        let mut phrases = Vec::<(&str, Origin)>::new();
        for phrase in quotations(&self.intent).chain(self.typed.iter().map(|text| text.trim())) {
            if phrase.chars().count() > 2 && phrases.iter().all(|(known, _)| *known != phrase) {
                let origin = if self.says(phrase) { Origin::Intent } else { Origin::Entered };
                phrases.push((phrase, origin));
            }
        }
        phrases
    }

    pub(super) fn quotes(&self, text: &str) -> bool {
        quotations(&self.intent).any(|it| it == text)
    }

    /// Whether the intent has some form of `word`, as "upvote" has of "voted".
    pub(super) fn alludes_to(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        word.len() > 3 && self.intent.to_lowercase().contains(stem(&word))
    }
}

pub(super) fn stem(word: &str) -> &str {
    let mut stems = ["ing", "ion", "ed", "ee", "er", "es", "s", "e"]
        .iter()
        .filter_map(|end| word.strip_suffix(end));
    stems.find(|stem| stem.len() > 2).unwrap_or(word)
}

/// But for case and spacing.
pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.split_whitespace().map(str::to_lowercase).eq(b.split_whitespace().map(str::to_lowercase))
}

fn numbers(text: &str) -> impl Iterator<Item = f64> {
    NUMBER.find_iter(text).filter_map(|found| found.as_str().replace(',', "").parse().ok())
}
