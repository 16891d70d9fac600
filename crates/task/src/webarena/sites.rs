//! WebArena's sites, and the placeholders that stand for their addresses.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WebArenaSite {
    pub name: &'static str,
    /// The environment variable that WebArena reads its address from.
    pub variable: &'static str,
    /// Where it usually runs.
    pub address: &'static str,
}

pub const WEBARENA_SITES: [WebArenaSite; 7] = [
    site("shopping", "SHOPPING", "http://localhost:7770"),
    site("shopping_admin", "SHOPPING_ADMIN", "http://localhost:7780/admin"),
    site("reddit", "REDDIT", "http://localhost:9999"),
    site("gitlab", "GITLAB", "http://localhost:8023"),
    site("map", "MAP", "http://localhost:3000"),
    site(
        "wikipedia",
        "WIKIPEDIA",
        "http://localhost:8888/wikipedia_en_all_maxi_2022-05/A/User:The_other_Kiwix_guy/Landing",
    ),
    site("homepage", "HOMEPAGE", "http://localhost:4399"),
];

const fn site(name: &'static str, variable: &'static str, address: &'static str) -> WebArenaSite {
    WebArenaSite { name, variable, address }
}

impl WebArenaSite {
    pub(crate) fn placeholder(&self) -> String {
        format!("__{}__", self.variable)
    }
}

pub(super) fn site_names() -> [&'static str; 7] {
    WEBARENA_SITES.map(|site| site.name)
}

/// Each site's placeholder, with the address that it stands for.
pub(crate) struct Placeholders(Vec<(String, String)>);

impl Placeholders {
    /// `addresses` replace the usual ones, by site name.
    pub fn of(addresses: &BTreeMap<String, String>) -> Self {
        let mut pairs = Vec::from(WEBARENA_SITES.map(|site| {
            let address = addresses.get(site.name).map_or(site.address, String::as_str);
            (site.placeholder(), address.trim_end_matches('/').to_owned())
        }));
        // One site may lie under another's address.
        pairs.sort_by_key(|(_, address)| Reverse(address.len()));
        Self(pairs)
    }

    pub fn fill(&self, text: &mut String) {
        if text.contains("__") {
            self.0.iter().for_each(|(from, to)| *text = text.replace(from, to));
        }
    }

    pub fn fill_all<T: Serialize + DeserializeOwned>(&self, whole: &mut T) {
        let mut value = json!(whole);
        edit_texts(&mut value, &|text| self.fill(text));
        *whole = serde_json::from_value(value).expect("no tag has a placeholder");
    }

    /// Undoes WebArena's own replacement, so that such a task can be pointed at another address
    /// and has the same hash as its original.
    pub fn restore(&self, value: &mut Value) {
        edit_texts(value, &|text| {
            for (placeholder, address) in &self.0 {
                if !text.contains(address) {
                    continue;
                }
                let mut pieces = text.split(address);
                let mut restored = pieces.next().unwrap_or_default().to_owned();
                for rest in pieces {
                    let goes_on = rest.starts_with(|c: char| c.is_ascii_alphanumeric());
                    restored += if goes_on { address } else { placeholder };
                    restored += rest;
                }
                *text = restored;
            }
        });
    }
}

fn edit_texts(value: &mut Value, edit: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_texts(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_texts(field, edit)),
        _ => {}
    }
}
