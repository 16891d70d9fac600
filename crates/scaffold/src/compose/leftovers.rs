//! Names all that a Compose file asks for and a pack does not give.

use std::path::Path;

use serde_json::Value;

use super::{Work, file::JOIN_HINT};

const CARRIED: [&str; 21] = [
    "image",
    "build",
    "command",
    "entrypoint",
    "environment",
    "env_file",
    "ports",
    "expose",
    "volumes",
    "configs",
    "secrets",
    "depends_on",
    "links",
    "healthcheck",
    "profiles",
    "user",
    "working_dir",
    "shm_size",
    "stop_grace_period",
    "container_name",
    "hostname",
];
const PRIVILEGES: [&str; 13] = [
    "privileged",
    "cap_add",
    "devices",
    "device_cgroup_rules",
    "gpus",
    "security_opt",
    "sysctls",
    "pid",
    "ipc",
    "uts",
    "userns_mode",
    "cgroup",
    "use_api_socket",
];
const NETWORKING: [&str; 6] =
    ["network_mode", "networks", "extra_hosts", "external_links", "dns", "dns_search"];
const KNOWN_AT_TOP: [&str; 7] =
    ["services", "version", "name", "volumes", "networks", "secrets", "configs"];

pub(super) fn of_file(path: &Path, document: &Value) -> Vec<String> {
    let keys = document.as_object().into_iter().flat_map(|all| all.keys());
    let unknown =
        keys.filter(|key| !KNOWN_AT_TOP.contains(&key.as_str()) && !key.starts_with("x-"));
    let mut notes = Vec::from_iter(unknown.map(|key| match key.as_str() {
        "include" => format!("The files under `include` are not read; {JOIN_HINT}."),
        _ => format!("The top-level `{key}` is not read."),
    }));
    let overrides = ["override.yaml", "override.yml"].map(|ending| path.with_extension(ending));
    if let Some(name) = overrides.iter().find(|it| it.exists()).and_then(|it| it.file_name()) {
        notes.push(format!("`{}` is not read; {JOIN_HINT}.", name.display()));
    }
    notes
}

impl Work<'_> {
    pub(super) fn leftovers(&mut self) {
        let keys = self.service.keys.as_object().into_iter().flatten();
        let asked = keys.filter(|(_, value)| !value.is_null() && **value != false);
        let mut left = Vec::from_iter(asked.map(|(key, _)| key.as_str()));
        left.retain(|key| !CARRIED.contains(key) && !key.starts_with("x-"));
        for (group, why) in [
            (Some(&PRIVILEGES[..]), "Containers are unprivileged."),
            (Some(&NETWORKING), "A copy's containers share one network, and reach nothing else."),
            (None, "Packs have no such key."),
        ] {
            let is_in = |key: &mut &str| group.is_none_or(|group| group.contains(key));
            let names = Vec::from_iter(left.extract_if(.., is_in)).join("`, `");
            if !names.is_empty() {
                self.note(format!("left out: `{names}`. {why}"));
            }
        }
    }
}
