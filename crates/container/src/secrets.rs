//! Values that packs take from the environment. They go to the engine, and are masked in what
//! comes back for a person to read. Like the environment, this is one for the whole process.

use std::collections::BTreeMap;

use parking_lot::RwLock;
use tiltyard_model::PASSWORD_MASK;
use tiltyard_pack::{Pack, fill_secrets};

use crate::ContainerError;

/// Shorter texts occur by chance, so masking them would garble a log.
const LEAST_MASKED_CHARS: usize = 4;

/// The names that packs use, each with the value that was given in place of the environment's.
static KNOWN: RwLock<BTreeMap<String, Option<String>>> = RwLock::new(BTreeMap::new());

/// An empty variable counts as not set.
pub fn value(name: &str) -> Option<String> {
    let given = KNOWN.read().get(name).cloned().flatten();
    given.or_else(|| std::env::var(name).ok()).filter(|value| !value.is_empty())
}

/// Sets the variable for this process's packs. It is not stored, and no child inherits it.
pub fn remember(name: &str, value: &str) {
    KNOWN.write().insert(name.to_owned(), Some(value.to_owned()));
}

/// Fails unless all of the pack's are set.
pub fn require(pack: &Pack) -> Result<(), ContainerError> {
    watch(pack);
    let missing = Vec::from_iter(pack.secrets().into_iter().filter(|name| value(name).is_none()));
    if missing.is_empty() {
        return Ok(());
    }
    Err(unset(&format!("the pack `{}`", pack.name), &missing))
}

/// Has the pack's values masked from now on.
pub fn watch(pack: &Pack) {
    let mut known = KNOWN.write();
    for name in pack.secrets() {
        known.entry(name.to_owned()).or_default();
    }
}

pub(crate) fn reveal(text: &str) -> Result<String, ContainerError> {
    fill_secrets(text, |name| {
        KNOWN.write().entry(name.to_owned()).or_default();
        value(name).ok_or_else(|| unset("the pack", &[name]))
    })
}

pub(crate) fn reveal_all(texts: &[String]) -> Result<Vec<String>, ContainerError> {
    texts.iter().map(|text| reveal(text)).collect()
}

/// As the pack wrote it.
pub(crate) fn with_slots(text: &str) -> String {
    fill_secrets::<()>(text, |name| Ok(format!("{{{{{name}}}}}"))).unwrap_or_default()
}

pub(crate) fn mask(text: &str) -> String {
    let names = Vec::from_iter(KNOWN.read().keys().cloned());
    let mut values = Vec::from_iter(names.iter().filter_map(|name| value(name)));
    values.retain(|value| value.chars().count() >= LEAST_MASKED_CHARS);
    // One may hold another.
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    values.iter().fold(text.to_owned(), |text, value| text.replace(value, PASSWORD_MASK))
}

fn unset(who: &str, names: &[&str]) -> ContainerError {
    let (noun, verb, them) =
        if names.len() == 1 { ("variable", "is", "it") } else { ("variables", "are", "them") };
    ContainerError::Failed(format!(
        "{who} needs the environment {noun} `{}`, which {verb} not set; set {them} before \
         starting Tiltyard, or in the site's details on the Sites page",
        names.join("`, `")
    ))
}
