//! The words and file shapes in `data/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::parse_data;

pub static THEMES: LazyLock<Themes> =
    LazyLock::new(|| parse_data(include_str!("../../data/themes.toml")));
pub static LANGUAGES: LazyLock<BTreeMap<String, Language>> =
    LazyLock::new(|| parse_data(include_str!("../../data/languages.toml")));
pub static PHRASES: LazyLock<Phrases> =
    LazyLock::new(|| parse_data(include_str!("../../data/phrases.toml")));

#[derive(Deserialize)]
pub struct Themes {
    pub theme: Vec<Theme>,
    pub own: Vec<Theme>,
}

#[derive(Deserialize)]
pub struct Theme {
    pub topics: Vec<String>,
    pub names: Vec<String>,
    pub about: String,
    pub languages: Vec<String>,
    pub parts: Vec<String>,
}

#[derive(Deserialize)]
pub struct Language {
    pub module: String,
    pub header: String,
    pub load: String,
    pub check: String,
    pub merge: String,
    pub flaw: [String; 2],
    pub tests: String,
    pub test: String,
    /// Its path and text.
    pub manifest: [String; 2],
    /// The start and the rest of a line of the manifest.
    pub dependency: [String; 2],
    pub ignore: String,
    pub install: String,
    pub front_page: Option<String>,
}

#[derive(Deserialize)]
pub struct Phrases {
    pub groups: Vec<String>,
    pub group_bio: String,
    pub bio: String,
    pub location: String,
    pub organization: String,
    pub nickname: String,
    pub mail_host: String,
    pub status: String,
    pub site_title: String,
    pub dependencies: Vec<String>,
    pub milestone: String,
    pub docs: Vec<String>,
    pub features: Vec<String>,
    pub request_titles: Vec<String>,
    pub request_body: String,
    pub issue_comments: Vec<String>,
    pub review_comments: Vec<String>,
    pub author_replies: Vec<String>,
    pub commits: BTreeMap<String, String>,
    pub label: Vec<Label>,
}

#[derive(Deserialize)]
pub struct Label {
    pub names: [String; 3],
    pub description: String,
    pub color: String,
    #[serde(default)]
    pub titles: Vec<String>,
    #[serde(default)]
    pub body: String,
}

/// Replaces each `$name` by its value, and `$Part` by `$part` in camel case. Where one name starts
/// another, the longer must come first.
pub fn fill(pattern: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = pattern.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_capital = piece.starts_with("Part");
        let found = values
            .iter()
            .find(|(name, _)| if is_capital { *name == "part" } else { piece.starts_with(name) });
        let (length, value) = found.map_or((0, "$"), |(name, value)| (name.len(), *value));
        if is_capital {
            for word in value.split('_') {
                let start = text.len();
                text.push_str(word);
                text[start..=start].make_ascii_uppercase();
            }
        } else {
            text.push_str(value);
        }
        text.push_str(&piece[length..]);
    }
    text
}
