//! The words in `data/`, read once.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::pattern::Pattern;

pub static COMMON: LazyLock<Common> =
    LazyLock::new(|| read(include_str!("../../data/common.toml")));

pub static FAMILIES: LazyLock<[Family; 8]> = LazyLock::new(|| {
    [
        include_str!("../../data/forums/hobbies.toml"),
        include_str!("../../data/forums/gear.toml"),
        include_str!("../../data/forums/software.toml"),
        include_str!("../../data/forums/culture.toml"),
        include_str!("../../data/forums/news.toml"),
        include_str!("../../data/forums/life.toml"),
        include_str!("../../data/forums/towns.toml"),
        include_str!("../../data/forums/pictures.toml"),
    ]
    .map(read)
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Common {
    pub usernames: Vec<String>,
    pub bios: Vec<String>,
    pub brands: Vec<String>,
    pub town: String,
    pub spot: String,
    pub work: String,
    pub publishers: Vec<String>,
    pub article_endings: Vec<Pattern>,
    pub rules: Vec<String>,
    pub replies: Vec<Pattern>,
    pub jeers: Vec<Pattern>,
    pub moderator_notes: Vec<Pattern>,
}

/// Forums whose posts and comments have the same shapes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    pub category: String,
    pub posts: Vec<PostPattern>,
    pub comments: Vec<Pattern>,
    pub forums: Vec<Theme>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostPattern {
    pub title: Pattern,
    pub body: Pattern,
    /// What a post about a work makes of it.
    pub stance: Option<String>,
    /// The body is an article elsewhere, to which the post links.
    #[serde(default)]
    pub link: bool,
}

/// One forum's own words.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub name: String,
    pub title: String,
    pub description: String,
    /// What a work is called here, if the forum is about works. They are then its subjects.
    pub noun: Option<String>,
    #[serde(default)]
    pub subjects: Vec<String>,
    /// Scenes in `data/pictures`, if the forum is for pictures. They then give its subjects.
    #[serde(default)]
    pub scenes: Vec<String>,
    pub angles: Vec<String>,
    pub remarks: Vec<String>,
}

fn read<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the forum's vocabulary is built in, and tested")
}
