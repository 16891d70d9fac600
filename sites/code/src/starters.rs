//! Ready-made files: licences, and the templates that a project can start from.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::parse_data;

pub static STARTERS: LazyLock<BTreeMap<String, Starter>> =
    LazyLock::new(|| parse_data(include_str!("../data/starters.toml")));

pub const LICENSES: [License; 6] = [
    License { name: "Apache License 2.0", text: include_str!("../data/licenses/apache-2.0.txt") },
    License {
        name: "BSD 2-Clause License",
        text: include_str!("../data/licenses/bsd-2-clause.txt"),
    },
    License {
        name: "GNU General Public License v3.0",
        text: include_str!("../data/licenses/gpl-3.0.txt"),
    },
    License { name: "ISC License", text: include_str!("../data/licenses/isc.txt") },
    License { name: "MIT License", text: include_str!("../data/licenses/mit.txt") },
    License {
        name: "Mozilla Public License 2.0",
        text: include_str!("../data/licenses/mpl-2.0.txt"),
    },
];

#[derive(Deserialize)]
pub struct Starter {
    pub name: String,
    pub about: String,
    pub language: String,
    /// By path. `$name` is the new project's slug.
    pub files: BTreeMap<String, String>,
}

pub struct License {
    pub name: &'static str,
    text: &'static str,
}

impl License {
    pub fn text_for(&self, year: &str, holder: &str) -> String {
        format!("{}\n\nCopyright (c) {year} {holder}\n\n{}", self.name, self.text)
    }
}
