//! Tests of images and downloads, and what they share with those of queries.

mod builds;
mod downloads;
mod mirror;
mod sources;
#[path = "../../../../../tests/support/docker.rs"]
mod support;

use std::{fmt::Debug, fs, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tempfile::TempDir;
use tiltyard_pack::Pack;

use crate::{ContainerError, Docker, DockerOptions, Progress, Reporter};

/// The engine under a scope of its own, which is emptied when this is dropped.
pub(crate) struct Engine {
    pub docker: Docker,
    folder: TempDir,
    scope: support::Scope,
}

#[derive(Clone, Default)]
struct Reports(Arc<Mutex<Vec<Progress>>>);

impl Engine {
    pub async fn connect() -> Option<Self> {
        let (scope, folder) = (support::Scope::new()?, TempDir::new().unwrap());
        let mut options = DockerOptions::from_environment(folder.path().join("downloads"));
        options.scope = scope.name().into();
        Some(Self { docker: Docker::connect(options).await.unwrap(), folder, scope })
    }
}

impl Reports {
    fn reporter(&self) -> Reporter {
        let reports = self.clone();
        Arc::new(move |progress| reports.0.lock().push(progress))
    }

    fn any(&self, wanted: impl Fn(&Progress) -> bool) -> bool {
        self.0.lock().iter().any(wanted)
    }

    fn told(&self, text: &str) -> bool {
        self.any(|progress| progress.detail.as_ref().is_some_and(|line| line.contains(text)))
    }
}

pub(crate) fn skipped<T>(reason: &str) -> Option<T> {
    // Written directly, since the test harness hides what the macros print.
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {reason}\n").as_bytes())
        .ok();
    None
}

/// A pack with one container, for a test to change.
pub(crate) fn plain_pack() -> Pack {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("plain.toml");
    let text = r#"
        title = "Plain"
        description = "A pack for tests."
        address = "http://plain.localhost:8000"
        container = [{ name = "web", image = { local = "plain" }, port = 80 }]
        ready = { path = "/", contains = "plain" }
    "#;
    fs::write(&path, text).unwrap();
    Pack::read(&path).unwrap()
}

pub(crate) async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let waited = tokio::time::timeout(Duration::from_secs(180), waiting).await;
    waited.unwrap_or_else(|_| panic!("waited in vain until {what}"));
}

#[track_caller]
fn assert_says<T: Debug>(result: Result<T, ContainerError>, parts: &[&str]) -> String {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
    message
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}
