//! What a pack says of the world outside its containers: other hosts, secrets, and an application
//! that runs by itself.

use tiltyard_task::reading::{Field, Reader, Table, TextFile, parse_toml};
use url::Url;

use super::values;
use crate::{Hosts, is_withheld, parse_origin};

const MOST_HOSTS: usize = 100;
const NEED_CONTAINERS: [&str; 12] = [
    "container",
    "setup",
    "after_start",
    "database",
    "query",
    "proof",
    "fingerprint",
    "warm",
    "disk",
    "secrets",
    "changes",
    "effect",
];
const OWN_SLOTS: [&str; 4] = ["address", "origin", "account", "password"];

pub(crate) fn of_file(file: &TextFile) -> Option<Hosts> {
    let (value, lines) = parse_toml(file).ok()?;
    let reader = Reader::new(file.place(), lines);
    Some(read(&reader.root(&value).table()?, ""))
}

/// `address` is empty if it is not known.
pub(super) fn read(pack: &Table, address: &str) -> Hosts {
    let own = Url::parse(address).ok();
    let mut seen = Vec::from_iter(own.iter().map(|own| own.origin().ascii_serialization()));
    let mut origins = |key, scheme: Option<&str>| {
        let read = pack.optional(key, |all| {
            if all.value.as_array().is_some_and(|all| all.len() > MOST_HOSTS) {
                return all.refuse(format!("must be {MOST_HOSTS} hosts at most"));
            }
            values::any_number(all, |one| origin(one, scheme, &mut seen))
        });
        read.unwrap_or_default()
    };
    let outside = origins("hosts", None);
    Hosts { outside, aliases: origins("aliases", own.as_ref().map(Url::scheme)) }
}

fn origin(field: &Field, scheme: Option<&str>, seen: &mut Vec<String>) -> Option<Url> {
    let Some(url) = parse_origin(&field.text()?) else {
        return field.must_be("one host with its scheme, such as \"https://cdn.example.com\"");
    };
    if let Some(scheme) = scheme.filter(|scheme| *scheme != url.scheme()) {
        return field.refuse(format!("must start with `{scheme}://`, as the site's address does"));
    }
    values::unique(field, url.origin().ascii_serialization(), seen).and(Some(url))
}

pub(super) fn secrets(pack: &Table) -> Vec<String> {
    let mut seen = Vec::new();
    let mut name = |field: &Field| match values::variable(field)? {
        name if name.is_empty() || OWN_SLOTS.contains(&&*name) => {
            field.must_be("the name of an environment variable")
        }
        name if is_withheld(&name) => {
            let problem = field.place().problem("is one of Tiltyard's own variables or model keys");
            field.note(problem.hint(format!("use another name, such as `APP_{name}`")))
        }
        name => values::unique(field, name, &mut seen),
    };
    pack.optional("secrets", |all| values::any_number(all, &mut name)).unwrap_or_default()
}

/// A pack never runs a command on this machine, so with no containers it can run none.
pub(super) fn refuse_what_needs_containers(pack: &Table) {
    for (_, field) in pack.entries().filter(|(key, _)| NEED_CONTAINERS.contains(key)) {
        let problem = field.place().problem("needs containers, and an `attached` pack has none");
        field.note::<()>(problem.hint("remove it; a reset goes in `settings.toml`"));
    }
}
