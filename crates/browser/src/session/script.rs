//! Joins the modules in `page/` into the two scripts that a backend injects, and reads their JSON.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, LazyLock},
};

use serde::de::DeserializeOwned;

use crate::{BrowserError, driver::Presence, json};

pub struct Scripts {
    pub isolated: Arc<str>,
    pub page: Arc<str>,
}

impl Scripts {
    pub fn new(presence: Presence, guests: bool, author: bool) -> Self {
        static ISOLATED: LazyLock<String> = LazyLock::new(|| join(MODULES));
        static PAGE: LazyLock<String> = LazyLock::new(|| join(&[SHIM]));
        let secret = format!("{:016x}", RandomState::new().hash_one(()));
        let (person, watched) = (presence == Presence::Person, presence == Presence::Watched);
        let config = format!(
            "const SECRET = '{secret}', PERSON = {person}, WATCHED = {watched}, GUESTS = {guests}, \
             AUTHOR = {author};"
        );
        let enclose = |body: &str| format!("(() => {{ 'use strict'; {config}\n{body}}})();").into();
        Self { isolated: enclose(&ISOLATED), page: enclose(&PAGE) }
    }
}

pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, BrowserError> {
    json::parse(text.as_bytes())
        .map_err(|error| BrowserError::Script(format!("its result could not be read ({error})")))
}

macro_rules! modules {
    ($($name:literal),*) => { &[$(include_str!(concat!("../../page/", $name, ".js"))),*] };
}

/// Each comes after those that it imports.
#[rustfmt::skip]
const MODULES: &[&str] = modules![
    "signals", "dom", "visibility", "ids", "roles", "clickable", "names", "states", "hints", "tree",
    "frames", "holder", "scroll-places", "snapshot", "work", "activity", "aim", "fields", "open-list", "prepare", "input", "clipboard",
    "scene", "record", "reveal", "record-mouse", "record-guests", "reading", "tables", "lookup", "snapshot-dom",
    "locator", "passage", "pick", "main"
];
const SHIM: &str = include_str!("../../page/shim.js");

/// Drops `import` and `export`, so that the modules share one scope.
fn join(modules: &[&str]) -> String {
    let mut joined = String::new();
    let mut in_import = false;
    for line in modules.iter().flat_map(|module| module.lines()) {
        in_import |= line.starts_with("import ");
        if !in_import {
            joined.push_str(line.strip_prefix("export ").unwrap_or(line));
            joined.push('\n');
        }
        in_import &= !line.ends_with(';');
    }
    joined
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// In one scope, a second function of the same name would silently replace the first.
    #[test]
    fn no_two_modules_declare_the_same_name() {
        let joined = join(MODULES);
        let mut seen = HashSet::new();
        for line in joined.lines() {
            let starts = ["function ", "async function ", "const ", "let ", "class "];
            let Some(rest) = starts.iter().find_map(|start| line.strip_prefix(start)) else {
                continue;
            };
            let name = rest.split(['(', ' ', ';']).next().unwrap();
            assert!(seen.insert(name), "`{name}` is declared twice");
        }
        assert!(seen.contains("buildTree"));
    }
}
