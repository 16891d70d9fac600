//! Advice that needs to know how a hand-written TOML format is laid out.

use serde_json::Value;

use crate::did_you_mean;

/// Each table's header as it is written, such as `[[check]]` or `[query.NAME]`, with the keys that
/// are likely to stray from it, between spaces. The top level's header is empty.
#[derive(Clone, Copy)]
pub struct Outline(pub &'static [(&'static str, &'static str)]);

impl Outline {
    /// `table` is the path of the table that has the key, and `known` are that table's keys.
    pub(crate) fn unknown_key(self, table: &str, key: &str, known: &[&str]) -> Option<String> {
        let is_section = table.is_empty() || self.header(table).is_some();
        let has_key = |keys: &str| keys.split(' ').any(|own| own == key);
        let home = self.0.iter().find(|(_, keys)| is_section && has_key(keys));
        let near = did_you_mean(key, known.iter().copied());
        match home {
            Some(("", _)) if !table.is_empty() => Some(
                "move it above the first table header: a key belongs to the header before it"
                    .into(),
            ),
            Some((header, _)) if near.is_none() && self.header(table) != Some(header) => {
                Some(format!("it belongs under the header `{header}`"))
            }
            _ => near.or_else(|| {
                let is_short_for =
                    |short: &str, long: &str| short.len() > 2 && long.starts_with(short);
                let akin =
                    known.iter().find(|own| is_short_for(key, own) || is_short_for(own, key));
                akin.map(|own| format!("did you mean `{own}`?"))
            }),
        }
    }

    /// How to write what is missing at `path`.
    pub(crate) fn missing(self, path: &str, key: &str) -> String {
        match self.header(path) {
            Some(header) => format!("add `{header}`, with its keys below it"),
            None => format!("add `{key} = …`"),
        }
    }

    /// For a table with several keys of which it may have one.
    pub(crate) fn too_many(self, table: &str) -> String {
        match self.header(table).filter(|header| header.starts_with("[[")) {
            Some(header) => format!("keep one, or give each a `{header}` of its own"),
            None => "keep one".to_owned(),
        }
    }

    /// How to write the table at `path`, where there is `found` instead.
    pub(crate) fn not_a_table(self, path: &str, found: &Value) -> String {
        let key = path.rsplit('.').next().unwrap_or(path);
        match self.header(path).or_else(|| self.header(&format!("{path}.NAME"))) {
            Some(header) if found.is_array() && !header.starts_with("[[") => {
                format!("write its header as `{header}`, with single brackets")
            }
            Some(header) => format!("write the header `{header}`, with its keys below it"),
            None if key.ends_with(']') => "write it as `{ key = \"value\" }`".to_owned(),
            None => format!("write it as `{key} = {{ key = \"value\" }}`"),
        }
    }

    fn header(self, path: &str) -> Option<&'static str> {
        let names = Vec::from_iter(path.split('.').filter_map(|part| part.split('[').next()));
        let fits = |header: &&str| {
            let own = Vec::from_iter(header.trim_matches(['[', ']']).split('.'));
            own.len() == names.len()
                && own.iter().zip(&names).all(|(own, name)| own == name || *own == "NAME")
        };
        self.0.iter().map(|(header, _)| *header).filter(|header| !header.is_empty()).find(fits)
    }
}
