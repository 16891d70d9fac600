//! Compose's interpolation, which leaves a slot where a value may be a password.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_pack::is_withheld;

use crate::secrecy::{leads_to_password, may_be_written};

const DEEPEST_DEFAULT: usize = 32;
/// Variables that refer to each other can double at every line.
const LONGEST_VALUE_BYTES: usize = 1 << 20;

#[derive(Clone, Default)]
pub(super) struct Variables {
    /// The environment's, over those of `.env`.
    pub values: BTreeMap<String, String>,
    /// The slots that were left, with their values.
    pub secrets: BTreeMap<String, Option<String>>,
    /// Those that were read as empty.
    pub unset: BTreeSet<String>,
}

impl Variables {
    /// For what is no password, such as a port or an image's tag. Errors are sentences.
    pub fn plain(&mut self, text: &str) -> Result<String, String> {
        self.expanded(text, None)
    }

    /// For the value of `key`, or for an argument that follows `key`.
    pub fn guarded(&mut self, key: &str, text: &str) -> Result<String, String> {
        self.expanded(text, Some(key))
    }

    /// A slot for the value. Another value that has the same name gets a longer one.
    pub fn slot(&mut self, name: &str, value: Option<String>) -> String {
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // The user's key for Tiltyard's own models is not the application's to have.
        let value = value.filter(|_| !is_withheld(&name));
        let is_reserved = is_withheld(&name)
            || name.starts_with(|c: char| c.is_ascii_digit())
            || ["address", "origin", "account", "password"].contains(&name.as_str());
        if is_reserved {
            name = format!("APP_{name}");
        }
        let is_free = |name: &String| self.secrets.get(name).is_none_or(|other| *other == value);
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        self.secrets.insert(name.clone(), value);
        format!("{{{{{name}}}}}")
    }

    fn expanded(&mut self, text: &str, key: Option<&str>) -> Result<String, String> {
        let mut out = String::new();
        self.expand(text, key, &mut out, 0).map(|()| out)
    }

    fn expand(
        &mut self,
        mut text: &str,
        key: Option<&str>,
        out: &mut String,
        depth: usize,
    ) -> Result<(), String> {
        while let Some((before, after)) = text.split_once('$') {
            if depth > DEEPEST_DEFAULT || out.len() > LONGEST_VALUE_BYTES {
                return Err("is too long or too deeply nested once its variables are filled".into());
            }
            *out += before;
            text = if let Some(braced) = after.strip_prefix('{') {
                let end =
                    closing_brace(braced).ok_or("has a `${` with no `}`; write `$$` for `$`")?;
                self.braced(&braced[..end], key, out, depth)?;
                &braced[end + 1..]
            } else if let (name, rest) = split_name(after)
                && !name.is_empty()
            {
                self.put(name, key, out);
                rest
            } else {
                out.push('$');
                after.strip_prefix('$').unwrap_or(after)
            };
        }
        *out += text;
        Ok(())
    }

    fn braced(
        &mut self,
        inside: &str,
        key: Option<&str>,
        out: &mut String,
        depth: usize,
    ) -> Result<(), String> {
        let (name, rest) = split_name(inside);
        let (empty_counts, rest) = rest.strip_prefix(':').map_or((true, rest), |it| (false, it));
        let is_set = self.values.get(name).is_some_and(|it| empty_counts || !it.is_empty());
        let mut operand = rest.chars();
        match (operand.next(), is_set) {
            _ if name.is_empty() => return Err("has a `${…}` with no variable's name".into()),
            (None, _) if empty_counts => self.put(name, key, out),
            (Some('-' | '?'), true) => self.put(name, key, out),
            (Some('-'), false) | (Some('+'), true) => {
                self.expand(operand.as_str(), key, out, depth + 1)?;
            }
            (Some('+'), false) => {}
            // It is asked for again when the pack is used.
            (Some('?'), false) if key.is_some() => *out += &self.slot(name, None),
            (Some('?'), false) => {
                return Err(format!("needs the variable `{name}`; set it, or put it in `.env`"));
            }
            _ => return Err(format!("has a form of `${{{name}…}}` that Compose does not know")),
        }
        Ok(())
    }

    fn put(&mut self, name: &str, key: Option<&str>, out: &mut String) {
        let value = self.values.get(name).cloned();
        let is_secret = key.is_some_and(|key| {
            let is_port = name.to_uppercase().ends_with("PORT");
            let shown = value.as_deref().unwrap_or("unknown");
            !may_be_written(name, key, shown)
                || !shown.is_empty() && !is_port && leads_to_password(out)
        });
        match value {
            _ if is_secret => *out += &self.slot(name, value),
            Some(value) => *out += &value,
            None => drop(self.unset.insert(name.to_owned())),
        }
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    text.split_at(if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { end })
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 1;
    text.bytes().position(|byte| {
        open += i32::from(byte == b'{') - i32::from(byte == b'}');
        open == 0
    })
}
