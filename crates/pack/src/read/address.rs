//! A pack's address, and the texts and URLs that are made from it.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tiltyard_task::{did_you_mean, reading::Field};
use url::Url;

use super::values::{pattern, word};
use crate::secrets::MARK;

#[derive(Debug, Default)]
pub(super) struct Address {
    /// With no trailing slash.
    pub base: String,
    origin: String,
    /// The variables that the pack declares, which are slots in texts for programs.
    pub secrets: Vec<String>,
}

const OWN_SLOTS: [&str; 2] = ["address", "origin"];
static SLOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{\s*(\w+)\s*\}\}"));

impl Address {
    pub fn read(field: &Field) -> Option<Self> {
        // It is put into shell commands as it is, so it has nothing that a shell would act on.
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^http://([a-z0-9-]+\.)*localhost(:[1-9][0-9]*)?/[A-Za-z0-9/_.:%+-]*$")
        });
        let url = Url::parse(field.text()?.trim()).ok().filter(|url| PLAIN.is_match(url.as_str()));
        let Some(url) = url else {
            let problem = field.place().problem("must be a plain `http` URL on this machine");
            let hint = "use `localhost` or a name under it, such as `http://wiki.localhost:8181`";
            return field.note(problem.hint(hint));
        };
        Some(Self::of(&url))
    }

    /// For an application that runs by itself. It reaches no command.
    pub fn read_any(field: &Field) -> Option<Self> {
        let url = Url::parse(field.text()?.trim()).ok().filter(|url| {
            let whole = format!("{}{}", url.origin().ascii_serialization(), url.path());
            matches!(url.scheme(), "http" | "https") && url.as_str() == whole
        });
        let Some(url) = url else {
            let problem = "must be an `http` or `https` URL, with no user, password or query";
            return field.note(field.place().problem(problem));
        };
        Some(Self::of(&url))
    }

    fn of(url: &Url) -> Self {
        let base = url.as_str().trim_end_matches('/').to_owned();
        Self { base, origin: url.origin().ascii_serialization(), secrets: Vec::new() }
    }

    /// Text for a program. Braces that are not Tiltyard's stay, since programs have uses for them.
    pub fn filled(&self, field: &Field) -> Option<String> {
        let text = word(field)?;
        let is_secret = |name: &str| self.secrets.iter().any(|secret| secret == name);
        let is_misspelt = |name: &&str| {
            !OWN_SLOTS.contains(name)
                && !is_secret(name)
                && !name.contains(char::is_uppercase)
                && did_you_mean(name, OWN_SLOTS).is_some()
        };
        if let Some(name) = slot_names(&text).find(is_misspelt) {
            return field.note(field.place().unknown("slot", name, &OWN_SLOTS));
        }
        warn_of_single_braces(field, &text, &OWN_SLOTS);
        let marked = SLOT.replace_all(&text, |slot: &Captures| match &slot[1] {
            name if is_secret(name) => format!("{MARK}{name}{MARK}"),
            _ => slot[0].to_owned(),
        });
        Some(self.fill(&marked, &[]))
    }

    /// Text with no other slots than the address's and `later`, which are left for a login.
    pub fn with_slots(&self, field: &Field, later: &[&str]) -> Option<String> {
        let text = word(field)?;
        let known = [later, &OWN_SLOTS].concat();
        if let Some(name) = slot_names(&text).find(|name| !known.contains(name)) {
            return field.note(field.place().unknown("slot", name, &known));
        }
        warn_of_single_braces(field, &text, &known);
        Some(self.fill(&text, later))
    }

    /// A whole URL, from a path under the address or a URL on its origin.
    pub fn page(&self, field: &Field, later: &[&str]) -> Option<String> {
        let text = self.with_slots(field, later)?;
        let text = text.trim();
        let is_path = |rest: &str| rest.is_empty() || rest.starts_with(['/', '?']);
        if is_path(text) {
            Some(format!("{}{text}", self.base))
        } else if self.origin.is_empty() || text.strip_prefix(&self.origin).is_some_and(is_path) {
            Some(text.to_owned())
        } else {
            field.must_be("a path under the address, such as `/login`, or `{{origin}}/path`")
        }
    }

    fn fill(&self, text: &str, later: &[&str]) -> String {
        let value = |slot: &Captures| match &slot[1] {
            "address" => self.base.clone(),
            "origin" => self.origin.clone(),
            name if later.contains(&name) => format!("{{{{{name}}}}}"),
            _ => slot[0].to_owned(),
        };
        SLOT.replace_all(text, value).into_owned()
    }
}

/// `${name}` is a shell's own.
fn warn_of_single_braces(field: &Field, text: &str, slots: &[&str]) {
    static BRACED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^{$])\{\s*(\w+)\s*\}"));
    let names = BRACED.captures_iter(text).map(|found| found.extract::<1>().1[0]);
    for name in names.filter(|name| slots.contains(name)) {
        let message = format!("has `{name}` in single braces, which stay as they are");
        let hint = format!("for its value, write `{{{{{name}}}}}`");
        field.place().problem(message).hint(hint).warn();
    }
}

fn slot_names(text: &str) -> impl Iterator<Item = &str> {
    SLOT.captures_iter(text).map(|slot| slot.extract::<1>().1[0])
}
