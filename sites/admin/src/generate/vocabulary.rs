//! The words in `data/words.toml`, parsed once.

use std::sync::LazyLock;

use serde::Deserialize;

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/words.toml"))
        .expect("the site's own data file is valid")
});

#[derive(Deserialize)]
pub struct Words {
    pub misses: Vec<String>,
    pub spammers: Vec<String>,
    pub spam_titles: Vec<String>,
    pub spam_bodies: Vec<String>,
    pub hold_notes: Vec<String>,
    pub fraud_notes: Vec<String>,
    pub order_notes: Vec<String>,
    pub supplier_endings: Vec<String>,
    pub rules: Vec<Rule>,
    pub themes: Vec<Theme>,
    pub pages: Vec<Page>,
}

#[derive(Deserialize)]
pub struct Rule {
    pub name: String,
    pub description: String,
    pub is_active: bool,
    pub groups: String,
    pub percent: String,
    pub dollars_off: String,
    pub least_dollars: String,
    pub starts_on: String,
    pub ends_on: String,
}

#[derive(Deserialize)]
pub struct Theme {
    pub name: String,
    pub designer: String,
    pub brand: String,
    pub wash: String,
    pub link: String,
    pub warm: String,
    pub is_serif: bool,
}

#[derive(Deserialize)]
pub struct Page {
    pub slug: String,
    pub title: String,
    pub body: String,
}
