//! The words in `data/`, parsed once.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_embed::RustEmbed;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut names: Vec<_> = Departments::iter().collect();
    names.sort();
    let files = names.iter().filter_map(|name| Departments::get(name));
    Vocabulary {
        departments: files.map(|file| parse(&file.data)).collect(),
        common: parse(include_bytes!("../../data/common.toml")),
        content: parse(include_bytes!("../../data/content.toml")),
    }
});

pub struct Vocabulary {
    pub departments: Vec<Department>,
    pub common: Common,
    pub content: Content,
}

#[derive(Deserialize)]
pub struct Department {
    pub name: String,
    pub tagline: String,
    pub groups: Vec<Group>,
}

#[derive(Deserialize)]
pub struct Group {
    pub name: String,
    pub brands: Vec<String>,
    pub series: Vec<String>,
    pub kinds: Vec<Kind>,
}

/// A category that holds products. Its picture is named after it.
#[derive(Deserialize)]
pub struct Kind {
    pub name: String,
    pub dollars: (i64, i64),
    /// `color`, or keys of [`Common::options`].
    pub options: Vec<String>,
    pub title: String,
    pub about: String,
    pub specs: Vec<(String, String)>,
    pub aspects: Vec<Aspect>,
}

/// Something that reviews remark on.
#[derive(Deserialize)]
#[serde(from = "[String; 3]")]
pub struct Aspect {
    pub topic: String,
    pub praise: String,
    pub complaint: String,
}

#[derive(Deserialize)]
pub struct Common {
    pub editions: Vec<String>,
    /// Names and hex codes.
    pub colors: Vec<(String, String)>,
    pub promises: Vec<String>,
    pub options: BTreeMap<String, OptionRange>,
    pub ratings: [Tone; 5],
}

#[derive(Deserialize)]
pub struct OptionRange {
    pub name: String,
    /// Labels, and the percentage that each adds to the price.
    pub values: Vec<(String, i64)>,
}

#[derive(Deserialize)]
pub struct Tone {
    pub titles: Vec<String>,
    pub openings: Vec<String>,
    pub closings: Vec<String>,
}

#[derive(Deserialize)]
pub struct Content {
    pub pages: Vec<Page>,
}

#[derive(Deserialize)]
pub struct Page {
    pub slug: String,
    pub title: String,
    pub body: String,
}

impl From<[String; 3]> for Aspect {
    fn from([topic, praise, complaint]: [String; 3]) -> Self {
        Self { topic, praise, complaint }
    }
}

#[derive(RustEmbed)]
#[folder = "data/departments"]
struct Departments;

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> T {
    toml::from_slice(bytes).expect("the shop's own data files are valid")
}
