//! WebArena's sites, and the placeholders that stand for their addresses.

use serde_json::Value;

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

/// Undoes WebArena's own replacement, so that such a task can be pointed at another address and
/// has the same hash as its original.
pub(super) fn restore_placeholders(task: &mut Value) {
    edit_texts(task, &|text| {
        for site in WEBARENA_SITES {
            if !text.contains(site.address) {
                continue;
            }
            let mut pieces = text.split(site.address);
            let mut restored = pieces.next().unwrap_or_default().to_owned();
            for rest in pieces {
                let goes_on = rest.starts_with(|c: char| c.is_ascii_alphanumeric());
                restored += &if goes_on { site.address.to_owned() } else { site.placeholder() };
                restored += rest;
            }
            *text = restored;
        }
    });
}

pub(super) fn edit_texts(value: &mut Value, edit: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_texts(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_texts(field, edit)),
        _ => {}
    }
}
