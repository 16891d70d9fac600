//! A pack, once it has been read and checked. Every name in it refers to something that it has.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use crate::{DatabaseKind, PackTasks};

#[derive(Debug, Clone)]
pub struct Pack {
    pub name: String,
    /// The name that tasks use. Several packs may offer one site.
    pub site: String,
    pub title: String,
    pub description: String,
    /// Absent for a pack that ships with Tiltyard.
    pub path: Option<PathBuf>,
    /// The base URL that browsers see: `http`, on `localhost` or a name under it, with no trailing
    /// slash. The standing copy is published on its port.
    pub address: String,
    /// A hash of all that decides a snapshot's content. Tasks, queries and comments are not in it.
    pub revision: String,
    /// Empty only if it [is attached](Self::is_attached). They start in this order, and
    /// stop in the opposite one.
    pub containers: Vec<Container>,
    /// Run once, after the first start and before the snapshot.
    pub setup: Vec<Command>,
    /// Run on every copy, before it is probed.
    pub after_start: Vec<Command>,
    pub ready: Probe,
    /// The first is the usual one.
    pub accounts: Vec<Account>,
    pub login: Option<Login>,
    pub database: Option<Database>,
    pub queries: BTreeMap<String, Query>,
    /// The query whose rows differ after any change that a later attempt could see. Without one,
    /// every used copy is replaced, unless the site is `read_only`.
    pub fingerprint: Option<String>,
    /// Nothing that a browser does changes the site, so all attempts may share one copy.
    pub read_only: bool,
    /// How many clean copies to keep ready.
    pub warm: usize,
    /// The free space that getting its images and preparing it take. 0 if it is small.
    pub disk_bytes: u64,
    pub proof: Option<Proof>,
    pub tasks: Option<PackTasks>,
}

#[derive(Debug, Clone)]
pub struct Container {
    /// Also its host name for the pack's other containers.
    pub name: String,
    pub image: Image,
    /// Empty for the image's own.
    pub command: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// Where it serves the site. Exactly one container has this.
    pub port: Option<u16>,
    /// Besides those that its image declares.
    pub volumes: Vec<Volume>,
    pub shared_memory_bytes: Option<u64>,
    /// Tried until it succeeds, before the next container starts.
    pub ready: Option<Command>,
    /// Shuts its services down cleanly before the snapshot, where a signal would not.
    pub stop: Option<Command>,
    /// How long it may take to stop before the snapshot.
    pub stop_deadline: Duration,
}

#[derive(Debug, Clone)]
pub enum Image {
    /// It must be in the engine already. `hint` says how to get it.
    Local {
        name: String,
        hint: Option<String>,
    },
    /// Pulled, unless it is there.
    Pull {
        name: String,
    },
    /// Loaded from a `docker save` archive that holds `name`, unless it is there.
    Load {
        name: String,
        archive: Download,
    },
    Build(Build),
}

#[derive(Debug, Clone)]
pub struct Build {
    /// By path, with a `Dockerfile` among them.
    pub context: Arc<Vec<BuildFile>>,
    /// Given as the build argument `BASE`: the first that is in the engine, or else the last,
    /// pulled. It may be empty.
    pub bases: Vec<String>,
    /// What to do if no base can be had.
    pub hint: Option<String>,
}

#[derive(Debug, Clone)]
pub struct BuildFile {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

/// A large file: on this machine already, or to be fetched into the downloads folder.
#[derive(Debug, Clone)]
pub struct Download {
    /// A plain name, under which it is kept and looked for in the downloads folder.
    pub file: String,
    /// Where it is, if the pack gives a path.
    pub path: Option<PathBuf>,
    /// Mirrors, tried in order.
    pub urls: Vec<String>,
    pub sha256: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Volume {
    pub path: String,
    /// All copies share a read-only volume. Each has its own of any other.
    pub read_only: bool,
    /// Without this it starts with what the image has at `path`.
    pub content: Option<VolumeContent>,
}

#[derive(Debug, Clone)]
pub enum VolumeContent {
    /// The file itself, under its name.
    File(Download),
    /// What a tar archive has under `folder`, which is empty for all of it.
    Archive { archive: Download, folder: String },
}

/// A program to run in a container. A command written as one text is `["sh", "-c", TEXT]`.
#[derive(Debug, Clone)]
pub struct Command {
    pub container: String,
    pub arguments: Vec<String>,
    pub user: Option<String>,
    pub deadline: Duration,
    /// Try again until it succeeds or the deadline has passed, as while a service starts.
    pub retry: bool,
}

/// The site is ready when this page, after any redirects, answers 200 and holds the text.
#[derive(Debug, Clone)]
pub struct Probe {
    /// A whole URL, on the pack's origin.
    pub url: String,
    pub contains: String,
    pub deadline: Duration,
}

#[derive(Debug, Clone)]
pub struct Account {
    pub name: String,
    pub password: Password,
}

#[derive(Debug, Clone)]
pub enum Password {
    Written(String),
    /// The name of an environment variable.
    Variable(String),
}

/// Its URLs are whole. They and its texts may hold `{{account}}`, and its texts `{{password}}`.
#[derive(Debug, Clone)]
pub struct Login {
    pub page_url: String,
    pub steps: Vec<LoginStep>,
    /// The login holds if this page opens without a redirect, or shows `confirm_text` where that
    /// is given.
    pub confirm_url: String,
    pub confirm_text: Option<String>,
    /// Part of the address that logs out, which tells an actor's own logout from an expiry.
    pub logout: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LoginStep {
    Fill(Control, String),
    Click(Control),
}

/// How to find a field or a button on a login page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Control {
    /// A field's whole label, or a button's text.
    Label(String),
    Placeholder(String),
    Css(String),
}

#[derive(Debug, Clone)]
pub struct Database {
    pub kind: DatabaseKind,
    /// The database's own client (`mariadb`, `mysql`, `psql`, `sqlite3`) with what it needs to
    /// connect. Tiltyard adds the options for the output's form, and gives the SQL as input.
    pub client: Command,
}

/// A named, read-only question about the site's state.
#[derive(Debug, Clone)]
pub struct Query {
    /// A check gives exactly these.
    pub parameters: Vec<String>,
    pub source: QuerySource,
}

#[derive(Debug, Clone)]
pub enum QuerySource {
    /// One statement for the pack's database, with `:name` for each parameter.
    Sql(String),
    /// It gets each parameter as the variable `TILTYARD_NAME`, and prints a row a line with tabs
    /// between the cells.
    Run(Command),
}

/// The change that `sites check` makes, and the query, with no parameters, that must show it.
#[derive(Debug, Clone)]
pub struct Proof {
    pub change: Command,
    pub query: String,
}

impl Pack {
    /// The container that serves the site, and its port. An attached pack has none.
    pub fn web(&self) -> (&Container, u16) {
        let serving = self.containers.iter().find_map(|one| Some((one, one.port?)));
        serving.expect("a pack that was read has a container with a port")
    }
}
