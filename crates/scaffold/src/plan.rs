//! A pack that is being drafted, before it is written as TOML.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use tiltyard_pack::is_name;
use tiltyard_task::{Place, Problems};
use url::Url;

/// Well clear of the ports that the shipped packs and common development servers take.
const FIRST_OWN_PORT: u16 = 8200;

#[derive(Default)]
#[non_exhaustive]
pub struct Plan {
    pub name: String,
    pub address: String,
    /// None for an application that runs by itself.
    pub containers: Vec<PlannedContainer>,
    /// A text of the first page, once that has been seen.
    pub ready: Option<String>,
    /// What did not carry over, or was changed on the way.
    pub notes: Vec<String>,
    /// By their path in the pack's folder.
    pub files: BTreeMap<String, Content>,
    /// The variables that the pack reads, each with the value that was found for it. No value is
    /// ever written.
    pub secrets: BTreeMap<String, Option<String>>,
    /// Completes "Drafted from …".
    pub(crate) source: String,
    pub(crate) database: Option<PlannedDatabase>,
}

#[derive(Default)]
#[non_exhaustive]
pub struct PlannedContainer {
    pub name: String,
    /// It gets `true` as its `stop` command, after which a container may be killed.
    pub may_be_killed: bool,
    pub(crate) image: Source,
    pub(crate) port: Option<u16>,
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) volumes: Vec<String>,
    pub(crate) shared_memory: Option<String>,
    /// A command, and how many seconds it has if the usual are too few.
    pub(crate) ready: Option<(Vec<String>, Option<u64>)>,
    pub(crate) stop_seconds: Option<u64>,
    /// Lines of comment.
    pub(crate) remarks: Vec<String>,
}

pub(crate) enum Source {
    Pull(String),
    Local { name: String, hint: String },
    Build { folder: String, base: Option<String> },
}

pub(crate) struct PlannedDatabase {
    pub kind: &'static str,
    pub container: String,
    pub client: Vec<String>,
}

pub enum Content {
    CopyOf(PathBuf),
    Text(String),
}

/// What the user chose, where a source leaves a choice.
#[derive(Debug, Clone, Default)]
pub struct Wishes {
    pub name: String,
    /// The Compose service that serves the site.
    pub service: Option<String>,
    /// Its port inside the container.
    pub port: Option<u16>,
    /// Those of other packs' addresses.
    pub taken_ports: BTreeSet<u16>,
}

impl Default for Source {
    fn default() -> Self {
        Self::Pull(String::new())
    }
}

impl Plan {
    /// For an application that runs by itself. `typed` may lack its scheme, or be one of its pages.
    pub fn of_url(name: &str, typed: &str) -> Result<Self, Problems> {
        let typed = typed.trim();
        let whole = if typed.contains("://") { typed.into() } else { format!("http://{typed}") };
        let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let refuse = |message: &str, hint: &str| Place::default().problem(message).hint(hint);
        // The URL is not repeated, since it may hold a password.
        let url = url.ok_or_else(|| {
            refuse("that is not a web address", "write it like http://localhost:3000")
        })?;
        if !url.username().is_empty() || url.password().is_some() {
            let hint = "leave them out, and record the login once the pack is saved";
            return Err(refuse("the address holds a user name or password", hint).into());
        }
        let mut plan = Self::new(name, "an application that runs by itself".into())?;
        let base = format!("{}{}", url.origin().ascii_serialization(), url.path());
        plan.address = base.trim_end_matches('/').to_owned();
        if url.query().or(url.fragment()).is_some() {
            plan.note("What followed `?` or `#` in the address is left out.");
        }
        if url.path() != "/" {
            plan.note(format!(
                "Paths in tasks are added to `{}`. If that is a page and not the application's \
                 root, shorten `address`.",
                plan.address
            ));
        }
        Ok(plan)
    }

    pub(crate) fn new(name: &str, source: String) -> Result<Self, Problems> {
        if !is_name(name) {
            let problem = Place::default().problem(format!("`{name}` cannot be a pack's name"));
            let hint = format!(
                "use up to 40 small letters and digits, with `-` or `_` between them, such as `{}`",
                as_name(name)
            );
            return Err(problem.hint(hint).into());
        }
        Ok(Self { name: name.to_owned(), source, ..Self::default() })
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Puts its files, but not `pack.toml`, in the pack's folder.
    pub fn write_files(&self, folder: &Path) -> io::Result<()> {
        for (path, content) in &self.files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match content {
                Content::Text(text) => fs::write(path, text)?,
                Content::CopyOf(source) => drop(fs::copy(source, path).map_err(|error| {
                    io::Error::new(error.kind(), format!("{}: {error}", source.display()))
                })?),
            }
        }
        Ok(())
    }
}

impl Wishes {
    /// On `localhost` itself, which every framework trusts, and on the port that the application
    /// is used to if that can be had.
    pub(crate) fn address(&self, usual: Option<u16>) -> String {
        let mut ports = usual.filter(|port| *port >= 1024).into_iter().chain(FIRST_OWN_PORT..);
        let port = ports.find(|port| !self.taken_ports.contains(port));
        format!("http://localhost:{}", port.unwrap_or(FIRST_OWN_PORT))
    }
}

/// The nearest text that may name a pack or a container.
pub(crate) fn as_name(text: &str) -> String {
    if is_name(text) {
        return text.to_owned();
    }
    let lower: String = text.to_lowercase().chars().take(40).collect();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Some(Vec::from_iter(words).join("-")).filter(|it| is_name(it)).unwrap_or_else(|| "app".into())
}
