//! Where the tests' databases run.

use std::{fs, os::unix::fs::chown, path::Path, process::Stdio, time::Duration};

use bollard::{
    models::{ContainerCreateBody, HostConfig},
    query_parameters::{CreateContainerOptions, StartContainerOptions},
};
use tempfile::TempDir;
use tiltyard_pack::Command;
use tokio::{io::AsyncWriteExt, process, time::timeout};

use crate::{
    ContainerError, Output,
    image::tests::{Engine, skipped, until},
    query::Exec,
};

const BASE_IMAGE: &str = "tiltyard-base:bookworm";
const NOBODY: u32 = 65534;

pub struct ThisMachine;

pub struct Mariadb {
    engine: Engine,
    container: String,
}

/// A server of its own, on a socket in its folder.
pub struct Postgresql {
    server: std::process::Child,
    folder: TempDir,
}

pub fn command(arguments: &[&str]) -> Command {
    let arguments = arguments.iter().map(|&word| word.into()).collect();
    let deadline = Duration::from_secs(120);
    Command { container: "db".into(), arguments, user: None, deadline, retry: false }
}

impl Exec for ThisMachine {
    async fn exec(
        &self,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> Result<Output, ContainerError> {
        let mut program = process::Command::new(&command.arguments[0]);
        program.args(&command.arguments[1..]).envs(variables.iter().cloned()).kill_on_drop(true);
        program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            program.spawn().map_err(|error| ContainerError::Failed(error.to_string()))?;
        child.stdin.take().unwrap().write_all(input.unwrap_or_default()).await.ok();
        let late =
            |_| ContainerError::Failed(format!("not within {} s", command.deadline.as_secs()));
        let output = timeout(command.deadline, child.wait_with_output()).await.map_err(late)?;
        let std::process::Output { status, stdout, stderr } = output.unwrap();
        Ok(Output { code: status.code().unwrap().into(), stdout, stderr })
    }
}

impl Mariadb {
    /// With an empty database named `site`.
    pub async fn start() -> Option<Self> {
        let engine = Engine::connect().await?;
        let docker = &engine.docker;
        if docker.api.inspect_image(BASE_IMAGE).await.is_err() {
            return skipped(&format!("{BASE_IMAGE} is absent; scripts/base-image makes it"));
        }
        let script = "mariadb-install-db --user=mysql --skip-test-db && \
                      install -d -o mysql /run/mysqld && exec mariadbd --user=mysql";
        let body = ContainerCreateBody {
            image: Some(BASE_IMAGE.into()),
            cmd: Some(command(&["sh", "-c", script]).arguments),
            labels: Some(docker.labels("plain")),
            host_config: Some(HostConfig {
                network_mode: Some("none".into()),
                tmpfs: Some([("/var/lib/mysql".into(), String::new())].into()),
                ..Default::default()
            }),
            ..Default::default()
        };
        let made = docker.api.create_container(None::<CreateContainerOptions>, body).await;
        let container = made.unwrap().id;
        docker.api.start_container(&container, None::<StartContainerOptions>).await.unwrap();
        let create = command(&["mariadb", "-e", "CREATE DATABASE site"]);
        docker.run(&container, &create, true).await.unwrap();
        Some(Self { engine, container })
    }
}

impl Exec for Mariadb {
    async fn exec(
        &self,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> Result<Output, ContainerError> {
        self.engine.docker.exec(&self.container, command, variables, input).await
    }
}

impl Postgresql {
    pub async fn start() -> Option<Self> {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let mut programs = versions.map(|version| version.path().join("bin"));
        let programs = programs.find(|folder| folder.join("initdb").exists());
        let programs = programs.or_else(|| skipped("PostgreSQL's server is not installed"))?;
        let folder = TempDir::new().unwrap();
        let program = |name| unprivileged(&programs.join(name), folder.path());
        let made =
            program("initdb").args(["-D.", "-Usite", "-EUTF8", "--no-locale", "-N"]).status();
        assert!(made.unwrap().success());
        let server = program("postgres").args(["-D.", "-h", "", "-k"]).arg(folder.path()).spawn();
        let started = Self { server: server.unwrap(), folder };
        let client = started.client();
        let answers = async || ThisMachine.exec(&client, &[], None).await.unwrap().code == 0;
        until("PostgreSQL answers", answers).await;
        Some(started)
    }

    pub fn client(&self) -> Command {
        command(&["psql", "-h", self.folder.path().to_str().unwrap(), "-U", "site", "postgres"])
    }
}

/// PostgreSQL refuses to run as root.
fn unprivileged(program: &Path, folder: &Path) -> std::process::Command {
    use std::os::unix::process::CommandExt;
    let mut command = std::process::Command::new(program);
    command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    if rustix::process::getuid().is_root() {
        chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

impl Drop for Postgresql {
    fn drop(&mut self) {
        let server = rustix::process::Pid::from_child(&self.server);
        rustix::process::kill_process(server, rustix::process::Signal::QUIT).ok();
        self.server.wait().ok();
    }
}
