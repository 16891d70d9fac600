//! One test's scope, folder, guestbook pack and connection.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use tiltyard_container::{ContainerError, Docker, DockerOptions, Replica, Reporter, Snapshot};
use tiltyard_pack::{Command, Pack};

use crate::docker::{Guestbook, Scope};

/// Generous, because no test may depend on the machine's speed.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Rig {
    pub docker: Docker,
    pub guestbook: Guestbook,
    pub scope: Scope,
    pub folder: TempDir,
}

impl Rig {
    /// `None` if the test is to be skipped.
    pub async fn new() -> Option<Self> {
        let scope = Scope::new()?;
        let folder = TempDir::new().unwrap();
        let guestbook = Guestbook::copy_into(folder.path());
        Some(Self { docker: connect(scope.name(), folder.path()).await, guestbook, scope, folder })
    }

    /// Adds a container `store`, which starts first, with these keys.
    pub fn add_store(&self, keys: &str) {
        let store = format!("[[container]]\nname = 'store'\nimage = {{ build = 'image' }}\n{keys}");
        self.guestbook.edit("[[container]]", &format!("{store}\n[[container]]"));
    }

    /// Adds a set-up step after the others.
    pub fn add_setup(&self, keys: &str) {
        self.guestbook.edit("[ready]", &format!("[[setup]]\n{keys}\n[ready]"));
    }

    /// As its file is now.
    pub fn pack(&self) -> Arc<Pack> {
        Arc::new(Pack::read(&self.guestbook.folder).unwrap())
    }

    pub async fn try_prepare(&self) -> Result<Snapshot, ContainerError> {
        self.docker.prepare(&self.pack(), &quiet()).await
    }

    pub async fn prepare(&self) -> Snapshot {
        self.try_prepare().await.unwrap()
    }

    /// The full name of one of a copy's containers.
    pub fn container(&self, copy: &Replica, name: &str) -> String {
        let ending = format!("{}-{name}", copy.id());
        self.scope.held().containers.into_iter().find(|one| one.ends_with(&ending)).unwrap()
    }

    pub fn snapshot_images(&self) -> Vec<String> {
        let scope = format!("--filter=label=tiltyard.scope={}", self.scope.name());
        let names = ["images", "--format={{.Repository}}:{{.Tag}}", &scope, "tiltyard-snapshot/*"];
        crate::docker::docker(&names).lines().map(str::to_owned).collect()
    }
}

/// Each connection is an owner of its own.
pub async fn connect(scope: &str, folder: &Path) -> Docker {
    let options = DockerOptions::from_environment(folder.join("downloads"));
    Docker::connect(DockerOptions { scope: scope.to_owned(), ..options }).await.unwrap()
}

pub fn quiet() -> Reporter {
    Arc::new(|_| {})
}

pub fn command(container: &str, script: &str) -> Command {
    Command {
        container: container.into(),
        arguments: ["sh", "-c", script].map(String::from).into(),
        user: None,
        deadline: PATIENCE,
        retry: false,
    }
}

/// What a script that must work prints.
pub async fn shell(copy: &Replica, container: &str, script: &str) -> String {
    let output = copy.run(&command(container, script)).await.unwrap();
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

pub async fn front_page(copy: &Replica) -> String {
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    client.get(format!("http://{}/", copy.address())).send().await.unwrap().text().await.unwrap()
}

pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

#[track_caller]
pub fn assert_says(error: &ContainerError, parts: &[&str]) {
    for part in parts {
        assert!(error.to_string().contains(part), "`{part}` is not in: {error}");
    }
}

/// Runs the calling test alone in a new process. `program` is this one, or a copy of it.
pub fn this_test_again(program: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(program);
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    command
}
