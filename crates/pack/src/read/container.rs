//! A pack's containers and their volumes. No key reaches the host's files, devices or network.

use std::collections::BTreeMap;

use tiltyard_task::reading::{Field, Table};

use super::{READY_SECONDS, Scope, image::Reach, values};
use crate::{Command, Container, Volume, VolumeContent};

const MOST_CONTAINERS: usize = 16;
const MOST_VOLUMES: usize = 32;
const STOP_SECONDS: u64 = 60;

impl Scope<'_> {
    pub(super) fn containers(&self, field: &Field) -> Option<Vec<Container>> {
        if self.containers.len() > MOST_CONTAINERS {
            return field.refuse(format!("must be {MOST_CONTAINERS} containers at most"));
        }
        let (mut names, mut ports) = (Vec::new(), 0);
        let containers = field.several(|one| {
            ports += usize::from(one.value.get("port").is_some());
            self.container(&one.table()?, &mut names)
        });
        if ports != 1 && !names.is_empty() {
            let problem = field.place().problem(format!("{ports} containers have a `port`"));
            return field.note(problem.hint("give it to just the one that serves the site"));
        }
        containers
    }

    fn container(&self, table: &Table, names: &mut Vec<String>) -> Option<Container> {
        let name = table.required("name", |field| match values::name(field)? {
            name if name == "localhost" => field.refuse("is every container's name for itself"),
            name => values::unique(field, name, names),
        });
        let own = name.as_deref().unwrap_or_default();
        let image = table.required("image", |image| self.image(image));
        let command = table.optional("command", |command| self.arguments(command));
        let environment = table.optional("environment", |all| self.environment(all));
        let port = table.optional("port", |port| port.whole(1..=u16::MAX));
        let volumes = table.optional("volumes", |all| self.volumes(all));
        let shared_memory_bytes = table.optional("shared_memory", values::bytes);
        let ready = table.optional("ready", |ready| self.command(ready, own, READY_SECONDS));
        let stop_deadline = values::deadline(table, "stop_seconds", STOP_SECONDS);
        let stop = table.optional("stop", |stop| self.command(stop, own, stop_deadline.as_secs()));
        table.refuse_unknown_keys();
        Some(Container {
            name: name?,
            image: image?,
            command: command.unwrap_or_default(),
            environment: environment.unwrap_or_default(),
            port,
            volumes: volumes.unwrap_or_default(),
            shared_memory_bytes,
            ready: ready.map(|ready| Command { retry: true, ..ready }),
            stop,
            stop_deadline,
        })
    }

    fn environment(&self, field: &Field) -> Option<BTreeMap<String, String>> {
        let variable = |(name, value): (&str, Field)| {
            // Elasticsearch's image, for one, takes names with dots.
            if !values::is_variable(&name.replace(['.', '-'], "_")) {
                return value.refuse("is not a name for an environment variable");
            }
            Some((name.to_owned(), self.address.filled(&value)?))
        };
        field.table()?.entries().map(variable).collect::<Vec<_>>().into_iter().collect()
    }

    fn volumes(&self, field: &Field) -> Option<Vec<Volume>> {
        if field.value.as_array().is_some_and(|all| all.len() > MOST_VOLUMES) {
            return field.refuse(format!("must be {MOST_VOLUMES} volumes at most"));
        }
        let mut paths = Vec::new();
        values::any_number(field, |volume| self.volume(volume, &mut paths))
    }

    fn volume(&self, field: &Field, paths: &mut Vec<String>) -> Option<Volume> {
        let mut path = |field: &Field| values::unique(field, mount_point(field)?, paths);
        if !field.value.is_object() {
            return Some(Volume { path: path(field)?, read_only: false, content: None });
        }
        let table = field.table()?;
        let (path, read_only) = (table.required("path", path), table.flag("read_only"));
        let download = |field: &Field| self.download(field, Reach::OwnFolder);
        let content = match (table.get("file"), table.get("archive"), table.get("folder")) {
            (Some(_), Some(_), _) => field.refuse("takes `file` or `archive`, not both"),
            (_, None, Some(folder)) => folder.refuse("is only for an `archive`"),
            (Some(file), None, None) => download(&file).map(VolumeContent::File),
            (None, Some(archive), folder) => {
                let folder = folder.as_ref().and_then(archive_folder).unwrap_or_default();
                download(&archive).map(|archive| VolumeContent::Archive { archive, folder })
            }
            (None, None, None) => None,
        };
        table.refuse_unknown_keys();
        Some(Volume { path: path?, read_only, content })
    }
}

fn mount_point(field: &Field) -> Option<String> {
    let text = field.text()?;
    if text.contains(':') {
        let problem = field.place().problem("a pack cannot mount this machine's folders");
        let hint = "give only the path in the container, and fill it with `file` or `archive`";
        return field.note(problem.hint(hint));
    }
    match plain_parts(&text) {
        Some(parts) if text.starts_with('/') && !parts.is_empty() => {
            Some(format!("/{}", parts.join("/")))
        }
        _ => field.must_be("a folder in the container, such as `/var/lib/mysql`"),
    }
}

fn archive_folder(field: &Field) -> Option<String> {
    let parts = plain_parts(&field.text()?).map(|parts| parts.join("/"));
    parts.or_else(|| field.must_be("a folder in the archive"))
}

/// A path's names, unless it could lead upwards.
pub(super) fn plain_parts(path: &str) -> Option<Vec<&str>> {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    (!parts.contains(&"..") && !path.contains(char::is_control)).then_some(parts)
}
