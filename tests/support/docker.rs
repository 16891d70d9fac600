//! For tests on a real Docker Engine. It needs no other crate, so any test can take it with
//! `#[path]`. It asks the `docker` command, which makes it a witness apart from the product.
#![allow(dead_code, reason = "each user needs only a part")]

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    io::Write,
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

const BUSYBOX: &str = "/bin/busybox";
const SQLITE: &str = "/usr/bin/sqlite3";

/// A Docker scope of one test's own. Dropping it removes all that is labelled with it.
pub struct Scope {
    name: String,
}

/// Names, or ids for images. Containers come newest first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Held {
    pub containers: Vec<String>,
    pub networks: Vec<String>,
    pub volumes: Vec<String>,
    pub images: Vec<String>,
}

/// A copy of `tests/packs/guestbook`.
pub struct Guestbook {
    pub folder: PathBuf,
    /// That of its address, which was free a moment ago.
    pub port: u16,
}

impl Scope {
    /// `None`, after saying that the test is skipped, without an engine or a static BusyBox.
    pub fn new() -> Option<Self> {
        static OBSTACLE: LazyLock<Option<&str>> = LazyLock::new(|| {
            if try_docker(&["version"]).is_err() {
                return Some("no Docker Engine answers the `docker` command");
            }
            (!Path::new(BUSYBOX).exists()).then_some("the package busybox-static is not installed")
        });
        if let Some(why) = *OBSTACLE {
            // Past the test harness, which would swallow what a passing test prints.
            let test = std::thread::current();
            let _ = writeln!(std::io::stderr(), "skipped {}: {why}", test.name().unwrap_or(""));
            return None;
        }
        Some(Self { name: format!("test-{:012x}", random() >> 16) })
    }

    /// For `TILTYARD_DOCKER_SCOPE`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn held(&self) -> Held {
        Held {
            containers: self.list(&["ps", "--all", "--format={{.Names}}"]),
            networks: self.list(&["network", "ls", "--format={{.Name}}"]),
            volumes: self.list(&["volume", "ls", "--quiet"]),
            images: self.list(&["images", "--quiet", "--no-trunc"]),
        }
    }

    /// The running containers of copies that are `pooled`, `standing` or `preparing`.
    pub fn running(&self, role: &str) -> Vec<String> {
        self.list(&["ps", "--format={{.Names}}", &format!("--filter=label=tiltyard.role={role}")])
    }

    /// No container, network or volume is left. Images may be.
    #[track_caller]
    pub fn assert_no_copies(&self) {
        assert_eq!(Held { images: Vec::new(), ..self.held() }, Held::default());
    }

    fn list(&self, command: &[&str]) -> Vec<String> {
        let filter = format!("--filter=label=tiltyard.scope={}", self.name);
        let listed = try_docker(&[command, &[&filter]].concat());
        assert!(listed.is_ok() || std::thread::panicking(), "{listed:?}");
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn remove_once(&self) -> bool {
        let held = self.held();
        for (command, names) in [
            (&["rm", "--force", "--volumes"][..], &held.containers),
            (&["network", "rm"], &held.networks),
            (&["volume", "rm"], &held.volumes),
            (&["rmi", "--force"], &held.images),
        ] {
            if !names.is_empty() {
                let names: Vec<_> = names.iter().map(String::as_str).collect();
                let _ = try_docker(&[command, &names].concat());
            }
        }
        held == Held::default()
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        // An image goes only after those made from it, and the engine may be creating something.
        if !(0..10).any(|_| self.remove_once()) {
            eprintln!("the scope {} could not be emptied", self.name);
        }
    }
}

impl Guestbook {
    /// Puts the pack `guestbook` in a folder of packs, such as `<data>/packs`.
    pub fn copy_into(packs: &Path) -> Self {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut sources = manifest.ancestors().map(|root| root.join("tests/packs/guestbook"));
        let folder = packs.join("guestbook");
        copy_folder(&sources.find(|source| source.exists()).unwrap(), &folder);
        fs::copy(BUSYBOX, folder.join("image/root/bin/busybox")).unwrap();
        // Below the ports that the system and the engine hand out.
        let mut ports = std::iter::repeat_with(|| 20_000 + (random() % 12_000) as u16);
        let port = ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap();
        let guestbook = Self { folder, port };
        guestbook.edit(":8383", &format!(":{port}"));
        guestbook
    }

    /// It also keeps its entries in SQLite, as `entries (id, author, message)`, and names that
    /// database. `None`, after saying that the test is skipped, without `sqlite3`.
    pub fn with_database(self) -> Option<Self> {
        if !Path::new(SQLITE).exists() {
            let _ = writeln!(std::io::stderr(), "skipped: the package sqlite3 is not installed");
            return None;
        }
        let root = self.folder.join("image/root");
        fs::copy(SQLITE, root.join("bin/sqlite3")).unwrap();
        let needs = String::from_utf8(Command::new("ldd").arg(SQLITE).output().unwrap().stdout);
        for library in needs.unwrap().split_whitespace().filter_map(|word| word.strip_prefix('/')) {
            fs::create_dir_all(root.join(library).parent().unwrap()).unwrap();
            fs::copy(Path::new("/").join(library), root.join(library)).unwrap();
        }
        Some(self.with_front("database", "[query."))
    }

    /// The same entries in a PostgreSQL server. It needs the base image, and installs a package.
    pub fn with_postgresql(self) -> Self {
        let base = self.folder.join("postgresql/base");
        docker(&["build", "--quiet", "--tag=tiltyard-test-postgresql", base.to_str().unwrap()]);
        fs::copy(self.folder.join("postgresql/Dockerfile"), self.folder.join("image/Dockerfile"))
            .unwrap();
        self.with_front("postgresql", "[[container]]")
    }

    /// Puts the program in the folder `extras` in front of the plain one, and its keys `before` those.
    fn with_front(self, extras: &str, before: &str) -> Self {
        let (root, extras) = (self.folder.join("image/root"), self.folder.join(extras));
        fs::rename(root.join("bin/guestbook"), root.join("bin/plain-guestbook")).unwrap();
        fs::copy(extras.join("guestbook"), root.join("bin/guestbook")).unwrap();
        let keys = fs::read_to_string(extras.join("keys.toml")).unwrap();
        self.edit(before, &format!("{keys}\n{before}"));
        self
    }

    pub fn address(&self) -> String {
        format!("http://guestbook.localhost:{}", self.port)
    }

    /// Replaces the first `old` in its `pack.toml`.
    #[track_caller]
    pub fn edit(&self, old: &str, new: &str) -> &Self {
        let path = self.folder.join("pack.toml");
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(old), "`{old}` is not in the pack");
        fs::write(path, text.replacen(old, new, 1)).unwrap();
        self
    }
}

/// The output of a `docker` command that must work.
#[track_caller]
pub fn docker(arguments: &[&str]) -> String {
    match try_docker(arguments) {
        Ok(output) => output,
        Err(error) => panic!("docker {arguments:?}: {error}"),
    }
}

pub fn try_docker(arguments: &[&str]) -> Result<String, String> {
    let ran = Command::new("docker").args(arguments).stdin(Stdio::null()).output();
    let ran = ran.map_err(|error| error.to_string())?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    if ran.status.success() { Ok(text(&ran.stdout)) } else { Err(text(&ran.stderr)) }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
