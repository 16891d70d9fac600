//! Each fault names its cause and its remedy, and leaves nothing behind.

use std::{
    fs,
    os::unix::{fs::PermissionsExt, net::UnixListener, process::CommandExt},
    path::Path,
    time::Duration,
};

use tiltyard_container::{ContainerError, Docker, DockerOptions, Ending};
use tiltyard_pack::Command;
use tokio::time::timeout;

use crate::{
    docker::docker,
    rig::{PATIENCE, Rig, assert_says, command, shell, this_test_again},
};

const NOBODY: u32 = 65534;

async fn refusal_at(socket: &Path) -> ContainerError {
    let host = Some(format!("unix://{}", socket.display()));
    let options = DockerOptions { host, scope: "unused".into(), downloads: "unused".into() };
    Docker::connect(options).await.err().unwrap()
}

/// Preparing the guestbook with these edits must fail with these words.
async fn check_refused(edits: &[(&str, &str)], words: &[&str]) {
    let Some(rig) = Rig::new().await else { return };
    for (old, new) in edits {
        rig.guestbook.edit(old, new);
    }
    assert_says(&timeout(PATIENCE, rig.try_prepare()).await.unwrap().unwrap_err(), words);
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
    assert_eq!(rig.snapshot_images(), [""; 0]);
}

#[tokio::test]
async fn no_engine() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("docker.sock");
    assert_says(&refusal_at(&socket).await, &["no Docker Engine", "no such socket", "DOCKER_HOST"]);
    drop(UnixListener::bind(&socket).unwrap());
    assert_says(&refusal_at(&socket).await, &["no Docker Engine", "docker.sock", "start Docker"]);
}

#[tokio::test]
async fn no_permission() {
    if rustix::process::getuid().is_root() {
        // Nothing is closed to root, and this program's folder may be closed to others.
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        let program = folder.path().join("tests");
        let copy = std::process::Command::new("cp")
            .arg(std::env::current_exe().unwrap())
            .arg(&program)
            .status();
        assert!(copy.unwrap().success());
        let mut test = this_test_again(&program);
        let ran = test.uid(NOBODY).env("TMPDIR", folder.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&ran.stdout).contains("1 passed"), "{ran:?}");
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("docker.sock");
    let _listener = UnixListener::bind(&socket).unwrap();
    fs::set_permissions(&socket, fs::Permissions::from_mode(0o000)).unwrap();
    assert_says(&refusal_at(&socket).await, &["no permission", "`docker` group"]);
}

#[tokio::test]
async fn missing_image() {
    let image = "{ local = 'tiltyard-absent:1', hint = 'ask the librarian' }";
    check_refused(&[(r#"{ build = "image" }"#, image)], &["tiltyard-absent:1", "librarian"]).await;
}

#[tokio::test]
async fn full_disk() {
    let edits = [
        ("port = 80", "port = 80\nshared_memory = '1 MB'"),
        (r#"["guestbook", "seed"]"#, "'head -c 9000000 /dev/zero | cat > /dev/shm/x'"),
    ];
    check_refused(&edits, &["the disk is full", "sites prune"]).await;
}

#[tokio::test]
async fn a_page_without_the_text_is_never_ready() {
    let edits = [("Welcome to the guestbook", "Farewell"), ("seconds = 60", "seconds = 3")];
    check_refused(&edits, &["not ready after 3 s", "\"Farewell\"", "The guestbook is open"]).await;
}

#[tokio::test]
async fn a_ready_command_that_never_succeeds() {
    let ready = "port = 80\nready = { run = 'echo Not yet; exit 4', seconds = 4 }";
    check_refused(&[("port = 80", ready)], &["not ready after 4 s", "code 4", "Not yet"]).await;
}

#[tokio::test]
async fn a_container_that_dies_ends_the_wait_at_once() {
    let dies = "'echo Bad settings; until [ -e /data/entries ]; do sleep 0.1; done; exit 7'";
    let command = format!("port = 80\ncommand = ['sh', '-c', {dies}]");
    let edits = [("port = 80", command.as_str()), ("seconds = 60", "seconds = 3000")];
    check_refused(&edits, &["`web` of `guestbook`", "exit code 7", "Bad settings"]).await;
}

#[tokio::test]
async fn a_command_that_is_not_in_the_image() {
    let edits = [("port = 80", "port = 80\ncommand = ['nonesuch']")];
    check_refused(&edits, &["`web`", "nonesuch", "correct its `command`"]).await;
}

#[tokio::test]
async fn a_failing_setup_step() {
    check_refused(&[(r#""seed""#, r#""sow""#)], &["guestbook sow", "exit code 2", "usage:"]).await;
}

#[tokio::test]
async fn a_container_that_must_be_killed_gives_no_snapshot() {
    let deaf = "port = 80\ncommand = ['httpd', '-f', '-h', '/www']\nstop_seconds = 1";
    check_refused(&[("port = 80", deaf)], &["did not stop within 1 s", "`stop` command"]).await;
}

#[tokio::test]
async fn a_running_copy_tells_how_it_broke() {
    let Some(rig) = Rig::new().await else { return };
    // This page redirects to the login page, at the pack's address.
    rig.guestbook
        .edit(r#"path = "/""#, "path = '/sign/'")
        .edit("Welcome to the guestbook", "Password");
    let snapshot = rig.prepare().await;
    let copy = rig.docker.start(&snapshot).await.unwrap();

    shell(&copy, "web", "guestbook break").await;
    assert_says(&copy.health().await.unwrap_err(), &["503", "The guestbook is broken"]);
    shell(&copy, "web", "guestbook mend").await;
    copy.health().await.unwrap();

    let slow = Command { deadline: Duration::from_secs(2), ..command("web", "sleep 9876; true") };
    assert_says(&copy.run(&slow).await.unwrap_err(), &["did not finish within 2 s"]);
    assert!(!shell(&copy, "web", "ps").await.contains("sleep 9876"));

    let name = rig.container(&copy, "web");
    let ending = |error| match error {
        ContainerError::Died { ending, .. } => ending,
        other => panic!("{other}"),
    };
    let kill = async { docker(&["kill", &name]) };
    let (died, _) = tokio::join!(timeout(PATIENCE, copy.died()), kill);
    assert_eq!(ending(died.unwrap()), Ending::Killed);
    assert_eq!(ending(copy.run(&command("web", "true")).await.unwrap_err()), Ending::Killed);
    docker(&["start", &name]);
    assert_eq!(ending(copy.health().await.unwrap_err()), Ending::Restarted);
    assert_eq!(ending(timeout(PATIENCE, copy.died()).await.unwrap()), Ending::Restarted);
    docker(&["rm", "--force", &name]);
    assert_eq!(ending(copy.health().await.unwrap_err()), Ending::Removed);
    copy.remove().await;

    docker(&["rmi", &rig.snapshot_images()[0]]);
    assert_says(&rig.docker.start(&snapshot).await.unwrap_err(), &["sites up guestbook"]);
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}
