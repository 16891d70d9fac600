//! The orders that lists can be put in, and the periods that they can cover.

use askama::Template;
use askama::filters::HtmlSafe;
use tiltyard_kit::{Form, Moment};

use super::filter::Filter;

/// One value of a list's parameter.
pub struct Choice<T: 'static = &'static str> {
    pub key: &'static str,
    pub label: &'static str,
    pub meaning: T,
}

/// A parameter with a fixed set of values.
pub struct Setting<T: 'static = &'static str> {
    pub name: &'static str,
    pub choices: &'static [Choice<T>],
    pub usual: &'static str,
}

impl<T> Setting<T> {
    pub fn chosen(&self, query: &Form) -> &'static Choice<T> {
        let find = |key| self.choices.iter().find(|choice| choice.key == key);
        find(query.get(self.name)).or(find(self.usual)).unwrap_or(&self.choices[0])
    }

    /// Adds the choice to an address's query, unless it is the usual one.
    pub fn spell(&self, choice: &Choice<T>, query: Form) -> Form {
        if choice.key == self.usual { query } else { query.and(self.name, choice.key) }
    }
}

pub const fn choice<T>(key: &'static str, label: &'static str, meaning: T) -> Choice<T> {
    Choice { key, label, meaning }
}

pub const NEWEST_POSTS: &str = "p.id DESC";
pub const BEST_POSTS: &str = "p.ups - p.downs DESC, p.id DESC";
pub const NEWEST_COMMENTS: &str = "c.created_at DESC, c.id DESC";
pub const BEST_COMMENTS: &str = "c.ups - c.downs DESC, c.id";

/// How a list of posts is sorted, and how far back it goes.
#[derive(Template)]
#[template(path = "parts/sorting.html")]
pub struct Sorting {
    path: String,
    sorts: Setting,
    sort: &'static Choice,
    period: &'static Choice<Option<i64>>,
}

impl HtmlSafe for Sorting {}

impl Sorting {
    pub fn read(path: &str, query: &Form, usual: &'static str) -> Self {
        let sorts = Setting { name: "sort", choices: &SORTS, usual };
        Self { path: path.into(), sort: sorts.chosen(query), period: PERIODS.chosen(query), sorts }
    }

    pub fn order(&self) -> &'static str {
        self.sort.meaning
    }

    pub fn narrow(&self, filter: Filter) -> Filter {
        match self.period.meaning.filter(|_| has_period(self.sort)) {
            Some(days) => filter.and("p.created_at >= ?", Moment::TODAY.plus_days(-days)),
            None => filter,
        }
    }

    pub fn query(&self) -> Form {
        self.query_for(self.sort, self.period)
    }

    fn query_for(&self, sort: &Choice, period: &Choice<Option<i64>>) -> Form {
        let query = self.sorts.spell(sort, Form::default());
        if has_period(sort) { PERIODS.spell(period, query) } else { query }
    }
}

const SORTS: [Choice; 6] = [
    choice("hot", "Hot", "p.heat DESC, p.id DESC"),
    choice("new", "New", NEWEST_POSTS),
    choice("active", "Active", "p.active_at DESC, p.id DESC"),
    choice("top", "Top", BEST_POSTS),
    choice(
        "controversial",
        "Controversial",
        "min(p.ups, p.downs) * 1000 / (abs(p.ups - p.downs) + 50) DESC, p.id DESC",
    ),
    choice("comments", "Most commented", "p.comment_count DESC, p.id DESC"),
];

/// In days.
const PERIODS: Setting<Option<i64>> = Setting {
    name: "t",
    usual: "month",
    choices: &[
        choice("day", "Past 24 hours", Some(1)),
        choice("week", "Past week", Some(7)),
        choice("month", "Past month", Some(30)),
        choice("year", "Past year", Some(365)),
        choice("all", "All time", None),
    ],
};

fn has_period(sort: &Choice) -> bool {
    matches!(sort.key, "top" | "controversial" | "comments")
}
