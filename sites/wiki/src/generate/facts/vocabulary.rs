//! The words in `data/` from which facts are drawn.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
    lists: read::<BTreeMap<String, String>>(include_str!("../../../data/words.toml"))
        .into_iter()
        .map(|(name, text)| (name, entries(&text)))
        .collect(),
    topics: read(include_str!("../../../data/topics.toml")),
    places: read(include_str!("../../../data/places.toml")),
    industries: read(include_str!("../../../data/industries.toml")),
    events: read(include_str!("../../../data/events.toml")),
});

pub struct Vocabulary {
    lists: BTreeMap<String, Vec<String>>,
    /// Each family's topics, with a summary of each.
    pub topics: BTreeMap<String, BTreeMap<String, String>>,
    /// By the map's category.
    pub places: BTreeMap<String, PlaceKind>,
    pub industries: BTreeMap<String, Industry>,
    pub events: BTreeMap<String, EventKind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceKind {
    pub noun: String,
    pub plural: String,
    pub began: String,
    pub years: [i64; 2],
    pub measure: String,
    #[serde(default)]
    pub unit: String,
    pub sizes: [i64; 2],
    #[serde(default)]
    pub is_natural: bool,
    #[serde(default)]
    pub has_architect: bool,
    pub story: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Industry {
    pub count: usize,
    pub name: String,
    pub products: String,
    pub years: [i64; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventKind {
    pub name: String,
    pub sites: Vec<String>,
    pub years: [i64; 2],
    pub measure: String,
    pub amounts: [i64; 2],
    pub story: Vec<String>,
}

impl Vocabulary {
    pub fn list(&self, name: &str) -> &[String] {
        self.lists.get(name).unwrap_or_else(|| panic!("words.toml has no list `{name}`"))
    }

    /// In lower case, as they stand in a sentence.
    pub fn topics_of(&self, family: &str) -> Vec<String> {
        self.topics[family].keys().map(|name| name.to_lowercase()).collect()
    }
}

fn read<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("the wiki's vocabulary is faulty: {error}"))
}

fn entries(text: &str) -> Vec<String> {
    let entries = text.split([';', '\n']).map(str::trim).filter(|entry| !entry.is_empty());
    entries.map(String::from).collect()
}
