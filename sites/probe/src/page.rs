//! A reply, and what tests ask of it.

use axum::http::HeaderMap;
use regex::Regex;

use crate::html::{tags, unescaped};

/// Where a request ended, after redirects.
pub struct Page {
    pub url: String,
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Page {
    /// Empty if absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// The words without the markup, with single spaces. Tags inside a sentence add no space.
    pub fn text(&self) -> String {
        const INLINE: [&str; 9] = ["a", "b", "i", "em", "strong", "span", "code", "time", "mark"];
        let mut text = self.body.split('<').next().unwrap_or_default().to_owned();
        for tag in tags(&self.body).filter(|tag| !["script", "style"].contains(&tag.name)) {
            if !INLINE.contains(&tag.name.trim_start_matches('/')) {
                text.push(' ');
            }
            text.push_str(tag.text_after);
        }
        unescaped(&text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The first group of each match in the markup, or else the whole match, unescaped.
    pub fn all(&self, pattern: &str) -> Vec<String> {
        let pattern = Regex::new(pattern).unwrap();
        let group = usize::from(pattern.captures_len() > 1);
        pattern.captures_iter(&self.body).map(|found| unescaped(&found[group])).collect()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        match serde_json::from_str(&self.body) {
            Ok(value) => value,
            Err(error) => panic!("{} is not JSON: {error}\n{}", self.url, self.body),
        }
    }

    /// In its words or in its markup, where the values of fields are.
    #[track_caller]
    pub fn assert_says(&self, text: &str) -> &Self {
        assert!(self.says(text), "{} does not say `{text}`:\n{}", self.url, self.text());
        self
    }

    #[track_caller]
    pub fn assert_lacks(&self, text: &str) -> &Self {
        assert!(!self.says(text), "{} says `{text}`:\n{}", self.url, self.text());
        self
    }

    /// The same reply with only its `main` element, if it has one.
    pub fn main(&self) -> Self {
        let from_start = &self.body[self.body.find("<main").unwrap_or(0)..];
        let body = from_start.split("</main>").next().unwrap_or_default().to_owned();
        Self { url: self.url.clone(), status: self.status, headers: self.headers.clone(), body }
    }

    pub(crate) fn is_html(&self) -> bool {
        self.header("content-type").starts_with("text/html")
    }

    fn says(&self, text: &str) -> bool {
        self.body.contains(text)
            || unescaped(&self.body).contains(text)
            || self.text().contains(text)
    }
}
