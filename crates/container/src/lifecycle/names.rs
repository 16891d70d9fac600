//! The labels and names of what Tiltyard creates. Images hand their labels on to whatever anybody
//! makes from them, so an object counts as Tiltyard's only if its name follows from its labels.

use std::collections::HashMap;

use uuid::Uuid;

use super::Role;

pub(crate) use crate::docker::PACK_LABEL as PACK;

/// The path of the file that the creating process keeps locked.
pub const OWNER: &str = "tiltyard.owner";
/// That process, for when its file cannot be opened.
pub const PROCESS: &str = "tiltyard.process";
/// Shared by objects that are removed together.
pub const GROUP: &str = "tiltyard.group";
pub const ROLE: &str = "tiltyard.role";
/// The id of the snapshot that it is part of, comes from, or is to become.
pub const SNAPSHOT: &str = "tiltyard.snapshot";
/// The container's name in its pack.
pub const CONTAINER: &str = "tiltyard.container";
/// On a container: its place in the pack's order, and how many containers the pack has.
pub const POSITION: &str = "tiltyard.position";
pub const CONTAINERS: &str = "tiltyard.containers";
/// On a snapshot's image: a [`super::inventory::Record`].
pub const RECORD: &str = "tiltyard.record";

/// Roles besides those of copies.
pub const SNAPSHOT_ROLE: &str = "snapshot";
pub const TURN_ROLE: &str = "turn";

/// Labels cannot change, so a standing copy is marked as finished by a rename.
pub const FINISHED_SUFFIX: &str = ".standing";

pub type Labels = HashMap<String, String>;

impl Role {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Pooled => "pooled",
            Self::Standing => "standing",
            Self::Preparing => "preparing",
        }
    }

    pub(super) fn of(labels: &Labels) -> Option<Self> {
        let roles = [Self::Pooled, Self::Standing, Self::Preparing];
        roles.into_iter().find(|role| role.label() == label(labels, ROLE))
    }
}

/// Empty if it is absent.
pub fn label<'a>(labels: &'a Labels, key: &str) -> &'a str {
    labels.get(key).map_or("", String::as_str)
}

pub fn with<const N: usize>(labels: &Labels, more: [(&str, &str); N]) -> Labels {
    let mut labels = labels.clone();
    labels.extend(more.map(|(key, value)| (key.to_owned(), value.to_owned())));
    labels
}

pub fn new_id() -> String {
    Uuid::new_v4().simple().to_string()[..12].to_owned()
}

pub fn network(pack: &str, group: &str) -> String {
    format!("tiltyard-{}-{group}", slug(pack))
}

pub fn container(pack: &str, group: &str, container: &str) -> String {
    format!("{}-{container}", network(pack, group))
}

pub fn volume(pack: &str, group: &str, container_name: &str, number: usize) -> String {
    format!("{}-{number}", container(pack, group, container_name))
}

pub fn image(pack: &str, snapshot: &str, container: &str) -> String {
    format!("tiltyard-snapshot/{}:{snapshot}-{container}", slug(pack))
}

/// What the engine takes as part of any name.
fn slug(pack: &str) -> String {
    let words = pack.split(|one: char| !one.is_ascii_alphanumeric());
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if slug.is_empty() { "pack".into() } else { slug.to_lowercase() }
}
