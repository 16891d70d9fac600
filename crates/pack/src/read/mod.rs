//! A pack's file, read in one pass that notes every problem.

mod address;
mod command;
pub(crate) mod comparison;
mod container;
mod extends;
pub(crate) mod hosts;
mod image;
mod login;
mod outline;
mod query;
mod statement;
pub(crate) mod values;

use std::{cell::RefCell, path::PathBuf};

use serde_json::Value;
use tiltyard_task::{
    Problems,
    reading::{Field, Reader, Table, TextFile, parse_toml},
};

use self::address::Address;
use crate::{Download, Pack, Probe, folder::Folder, revision::revision};

const LARGEST_FILE_BYTES: usize = 1 << 20;
const MOST_WARM: usize = 64;
const READY_SECONDS: u64 = 120;

/// What the parts of a pack may refer to.
struct Scope<'a> {
    folder: &'a Folder,
    address: Address,
    /// As they are written, so that a container with a problem causes no second one elsewhere.
    containers: Vec<&'a str>,
    /// The one with the port.
    web: &'a str,
    /// Those read so far that go to the downloads folder.
    downloads: RefCell<Vec<Download>>,
}

pub(crate) fn pack(
    name: &str,
    file: &TextFile,
    path: Option<PathBuf>,
    folder: &Folder,
) -> Result<Pack, Problems> {
    if file.text.len() > LARGEST_FILE_BYTES {
        return Err(file.place().problem("is larger than 1 MB, the limit for a pack").into());
    }
    let (mut value, lines) = parse_toml(file)?;
    if value.as_object().is_some_and(|keys| keys.is_empty()) {
        let problem = file.place().problem("is empty");
        return Err(problem.hint("a pack needs `address`, `[[container]]` and `[ready]`").into());
    }
    let reader = Reader::new(file.place(), lines).with_outline(outline::OUTLINE);
    // Containers that are the base's are built from the base's files, and its tasks suit them.
    let inherited = value["extends"].as_str().filter(|_| value.get("container").is_none());
    let base_folder = inherited.map(|base| Folder::Shipped(base.to_owned()));
    if value.get("extends").is_some() {
        let base = extends::base(&reader.root(&value));
        // Without its base, all that it leaves to that would be reported as missing.
        let Some(base) = base else { return reader.finish(None) };
        extends::inherit(&mut value, base);
    }
    let root = reader.root(&value);
    if !values::is_name(name) {
        let problem = root.place().problem(format!("`{name}` cannot be a pack's name"));
        root.note::<()>(problem.hint(format!("rename it, with {}", values::NAME_RULE)));
    }
    let files = base_folder.as_ref().unwrap_or(folder);
    let pack = reader.finish(root.table().and_then(|table| read(&table, name, path, files)))?;
    Ok(Pack { tasks: folder.tasks(name).or_else(|| base_folder?.shipped_tasks()), ..pack })
}

fn read(table: &Table, name: &str, path: Option<PathBuf>, folder: &Folder) -> Option<Pack> {
    table.get("extends");
    let title = table.optional("title", Field::filled_text);
    let description = table.optional("description", Field::text);
    let site = table.optional("site", values::name);
    let warm = table.optional("warm", |warm| warm.whole(0..=MOST_WARM));
    let disk_bytes = table.optional("disk", values::bytes);
    let read_only = table.flag("read_only");
    // A stand-in lets the other fields be checked in the same pass.
    let is_attached = table.flag("attached");
    let read_address = if is_attached { Address::read_any } else { Address::read };
    let mut address = table.required("address", read_address).unwrap_or_default();
    address.secrets = hosts::secrets(table);
    hosts::read(table, &address.base);
    let scope = Scope::new(folder, address, &table.field.value["container"]);

    let containers = match is_attached {
        true => {
            hosts::refuse_what_needs_containers(table);
            table.get("container");
            Some(Vec::new())
        }
        false => table.required("container", |all| scope.containers(all)),
    };
    let step = |field: &Field| scope.command(field, scope.web, command::STEP_SECONDS);
    let steps = |key| table.optional(key, |all| values::any_number(all, step)).unwrap_or_default();
    let (setup, after_start) = (steps("setup"), steps("after_start"));
    let ready = table.required("ready", |probe| scope.probe(probe));
    let (accounts, login) = scope.logins(table);
    let state = scope.state(table, read_only);
    comparison::read(table);
    table.refuse_unknown_keys();

    let containers = containers?;
    Some(Pack {
        name: name.to_owned(),
        site: site.unwrap_or_else(|| name.to_owned()),
        title: title.unwrap_or_else(|| name.to_owned()),
        description: description.unwrap_or_default().trim().to_owned(),
        path,
        revision: revision(&scope.address.base, &containers, [&setup, &after_start]),
        address: scope.address.base,
        containers,
        setup,
        after_start,
        ready: ready?,
        accounts,
        login,
        database: state.database,
        queries: state.queries,
        fingerprint: state.fingerprint,
        read_only,
        warm: warm.unwrap_or(1),
        disk_bytes: disk_bytes.unwrap_or(0),
        proof: state.proof,
        tasks: None,
    })
}

impl<'a> Scope<'a> {
    fn new(folder: &'a Folder, address: Address, written: &'a Value) -> Self {
        let all = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
        let name = |container: &'a Value| container["name"].as_str();
        let web = all.iter().find(|container| container.get("port").is_some()).and_then(name);
        let containers = all.iter().filter_map(name).collect();
        let web = web.unwrap_or_default();
        Self { folder, address, containers, web, downloads: RefCell::default() }
    }

    fn probe(&self, field: &Field) -> Option<Probe> {
        let table = field.table()?;
        let url = table.optional("path", |path| self.address.page(path, &[]));
        let contains = table.required("contains", Field::filled_text);
        let deadline = values::deadline(&table, "seconds", READY_SECONDS);
        table.refuse_unknown_keys();
        let url = url.unwrap_or_else(|| self.address.base.clone());
        Some(Probe { url, contains: contains?, deadline })
    }
}
