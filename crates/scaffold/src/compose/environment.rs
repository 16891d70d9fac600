//! A service's `env_file`, `environment` and `secrets`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use tiltyard_task::reading::TextFile;

use super::{
    Work, env_file,
    file::{items, scalar},
};
use crate::{
    pattern,
    secrecy::{is_secret_name, may_be_written},
};

impl Work<'_> {
    pub(super) fn environment(&mut self, published: Option<u16>) -> Result<(), String> {
        let own = self.service.keys["environment"].as_object().cloned().unwrap_or_default();
        for (name, value) in self.in_env_files()? {
            if !own.contains_key(&name) {
                self.pass_on(&name, value);
            }
        }
        let mut written = Vec::new();
        for (name, value) in &own {
            let Some(text) = scalar(value) else {
                self.pass_on(name, self.variables.values.get(name).cloned());
                continue;
            };
            let value = self.variables.guarded(name, &text)?;
            let is_literal = !value.contains("{{") && !value.starts_with('/');
            if is_literal && is_secret_name(name) && !may_be_written(name, name, &value) {
                written.push(name.as_str());
            }
            self.set(name, value);
        }
        if !written.is_empty() {
            let names = written.join("`, `");
            self.note(format!(
                "the Compose file itself spells out `{names}`, so the pack does too."
            ));
        }
        self.secret_files()?;
        self.follow_address(published);
        Ok(())
    }

    pub(super) fn variable(&self, name: &str) -> Option<&String> {
        let found = self.container.environment.iter().find(|(own, _)| own == name);
        found.map(|(_, value)| value).filter(|value| !value.is_empty())
    }

    pub(super) fn set(&mut self, name: &str, value: String) {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_part) {
            return self.note(format!("the variable `{name}` is left out, for its odd name."));
        }
        self.container.environment.retain(|(other, _)| other != name);
        self.container.environment.push((name.to_owned(), value));
    }

    /// A value that is not the Compose file's own.
    fn pass_on(&mut self, name: &str, value: Option<String>) {
        match value {
            Some(value) if may_be_written(name, name, &value) => self.set(name, value),
            None if !is_secret_name(name) => {
                self.note(format!("`{name}` is not set, and so is left out, as Compose does."));
            }
            value => {
                let slot = self.variables.slot(name, value);
                self.set(name, slot);
            }
        }
    }

    /// Each name once, with its last value.
    fn in_env_files(&mut self) -> Result<Vec<(String, Option<String>)>, String> {
        let mut all: Vec<(String, Option<String>)> = Vec::new();
        for entry in items(&self.service.keys["env_file"]) {
            let written = self.text(entry.get("path").unwrap_or(entry))?.unwrap_or_default();
            let path = self.compose.folder().join(written);
            if entry["required"] == false && !path.exists() {
                continue;
            }
            let read = env_file::read(&path, entry["format"] == "raw", self.variables);
            for (name, value) in read.map_err(|why| format!("has a faulty `env_file`: {why}"))? {
                let value = value.or_else(|| self.variables.values.get(&name).cloned());
                all.retain(|(other, _)| *other != name);
                all.push((name, value));
            }
        }
        Ok(all)
    }

    /// Images that read `NAME_FILE` also read `NAME`, which can come from the environment.
    fn secret_files(&mut self) -> Result<(), String> {
        for entry in items(&self.service.keys["secrets"]) {
            let source = scalar(entry.get("source").unwrap_or(entry)).unwrap_or_default();
            let target = scalar(&entry["target"]).unwrap_or_else(|| source.clone());
            let path = std::path::Path::new("/run/secrets").join(target).display().to_string();
            let readers = self.container.environment.iter().filter(|(_, value)| *value == path);
            let readers = readers.filter_map(|(name, _)| name.strip_suffix("_FILE"));
            let readers = Vec::from_iter(readers.map(str::to_owned));
            if readers.is_empty() {
                self.note(format!("the secret file `{path}` is not there: packs mount nothing."));
            }
            for reader in readers {
                let (name, value) =
                    self.secret(&source, &self.compose.document["secrets"][&source])?;
                let slot = self.variables.slot(&name, value);
                self.container.environment.retain(|(name, _)| *name != format!("{reader}_FILE"));
                self.set(&reader, slot);
                self.note(format!("`{reader}` is set in place of the secret file `{path}`."));
            }
        }
        Ok(())
    }

    /// A variable's name for it, and its value.
    fn secret(
        &mut self,
        name: &str,
        definition: &Value,
    ) -> Result<(String, Option<String>), String> {
        if let Some(variable) = self.text(&definition["environment"])? {
            let value = self.variables.values.get(&variable).cloned();
            return Ok((variable, value));
        }
        let path = self.text(&definition["file"])?.map(|file| self.compose.folder().join(file));
        let file = path.and_then(|path| TextFile::read(&path).ok());
        Ok((name.to_uppercase(), file.map(|file| file.text.trim_end_matches('\n').to_owned())))
    }

    fn follow_address(&mut self, published: Option<u16>) {
        static LOCAL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"http://(?:localhost|127\.0\.0\.1)(?::(\d+))?([^\w.:-]|$)"));
        let Some(published) = published else { return };
        for (_, value) in &mut self.container.environment {
            let moved = LOCAL.replace_all(value, |url: &Captures| {
                match url.get(1).map_or("80", |port| port.as_str()) == published.to_string() {
                    true => format!("{{{{origin}}}}{}", &url[2]),
                    false => url[0].to_owned(),
                }
            });
            *value = moved.into_owned();
        }
    }
}
