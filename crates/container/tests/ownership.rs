//! What a killed process left is cleared. What is a living one's, or somebody else's, is not.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Child, Stdio},
    sync::Arc,
};

use tiltyard_container::{Progress, PruneScope, Pruned, Reporter};
use tiltyard_pack::Pack;

use crate::{
    docker::{Scope, docker},
    rig::{Rig, connect, quiet, this_test_again},
};

const FOLDER: &str = "TILTYARD_TEST_FOLDER";
const STAGE: &str = "TILTYARD_TEST_STAGE";
const REACHED: &str = "the stage is reached";

/// Another process, with a home of its own, that halts at a stage. Dropping it kills it.
struct Other {
    process: Child,
    home: PathBuf,
}

impl Other {
    /// The calling test runs again in it, and must begin with [`Self::act_if_asked`].
    fn halted_at(rig: &Rig, stage: &str) -> Self {
        let home = tempfile::tempdir_in(&rig.folder).unwrap().keep();
        let mut test = this_test_again(&env::current_exe().unwrap());
        test.env(FOLDER, rig.folder.path()).env(STAGE, stage).env("XDG_CACHE_HOME", &home);
        test.env("TILTYARD_DOCKER_SCOPE", rig.scope.name());
        let process = test.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut other = Self { process, home };
        let mut lines = BufReader::new(other.process.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(REACHED)), "it ended before `{stage}`");
        other
    }

    /// Prepares, starts a pooled copy, and then the standing one.
    async fn act_if_asked() {
        let (Ok(folder), Ok(stage)) = (env::var(FOLDER), env::var(STAGE)) else { return };
        let reach = move |now: String| {
            if now.starts_with(&stage) {
                println!("{REACHED}");
                let _ = std::io::stdin().read(&mut [0]);
                std::process::exit(1);
            }
        };
        let folder = Path::new(&folder);
        let docker = connect(&env::var("TILTYARD_DOCKER_SCOPE").unwrap(), folder).await;
        let pack = Arc::new(Pack::read(&folder.join("guestbook")).unwrap());
        let during = |job: &'static str| {
            let reach = reach.clone();
            Arc::new(move |now: Progress| reach(format!("{job}: {}", now.stage))) as Reporter
        };
        let snapshot = docker.prepare(&pack, &during("prepare")).await.unwrap();
        let _pooled = docker.start(&snapshot).await.unwrap();
        reach("pooled".into());
        docker.start_standing(&snapshot, &during("standing")).await.unwrap();
        reach("done".into());
        unreachable!("there is no such stage");
    }
}

impl Drop for Other {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn copies(count: usize) -> Pruned {
    Pruned { containers: count, networks: count, volumes: count, images: 0 }
}

#[tokio::test]
async fn only_a_dead_owners_copies_are_cleared() {
    Other::act_if_asked().await;
    let Some(rig) = Rig::new().await else { return };
    let own = rig.docker.start(&rig.prepare().await).await.unwrap();
    let (killed, living) = (Other::halted_at(&rig, "done"), Other::halted_at(&rig, "pooled"));
    let clear = async || rig.docker.clear_orphans().await.unwrap();
    assert_eq!(clear().await, Pruned::default());

    // An emptied cache folder is not a death.
    fs::remove_dir_all(&living.home).unwrap();
    drop(killed);
    assert_eq!(clear().await, copies(1));
    let left = rig.docker.holdings().await.unwrap().copies;
    assert_eq!((left.len(), rig.scope.running("standing").len()), (3, 1));
    for copy in &left {
        rig.docker.probe(own.pack(), copy).await.unwrap();
    }

    drop(living);
    if cfg!(target_os = "linux") {
        assert_eq!(clear().await, copies(1));
    }
    own.health().await.unwrap();
    own.remove().await;
}

#[tokio::test]
async fn a_kill_leaves_nothing_that_looks_finished() {
    Other::act_if_asked().await;
    let Some(rig) = Rig::new().await else { return };
    rig.add_store("volumes = [{ path = '/www', read_only = true }]");
    let preparing = Other::halted_at(&rig, "prepare: Taking the snapshot of web");
    assert_eq!(rig.docker.prune(PruneScope::All).await.unwrap(), Pruned::default());
    drop(preparing);
    assert_eq!(rig.snapshot_images().len(), 1);
    assert!(!rig.docker.holdings().await.unwrap().is_prepared(&rig.pack()));

    // Nobody waits for the dead one's turn.
    rig.prepare().await;
    assert_eq!(rig.docker.clear_orphans().await.unwrap().images, 1);
    let prepared = rig.scope.held();
    assert_eq!((prepared.containers.len(), prepared.volumes.len()), (0, 1));

    drop(Other::halted_at(&rig, "standing: Waiting for the site"));
    assert_eq!(rig.scope.running("standing").len(), 2);
    rig.docker.clear_orphans().await.unwrap();
    assert_eq!(rig.scope.held(), prepared);
}

#[tokio::test]
async fn what_others_make_from_our_images_is_theirs() {
    Other::act_if_asked().await;
    let (Some(rig), Some(foreign)) = (Rig::new().await, Scope::new()) else { return };
    let other = Other::halted_at(&rig, "pooled");
    let (pooled, snapshot) = (&rig.scope.running("pooled")[0], &rig.snapshot_images()[0]);
    // They inherit all the labels of an owner that is about to die.
    let saved = format!("{}:saved", rig.scope.name());
    docker(&["commit", pooled, &saved]);
    let from_copy = docker(&["create", "--network=none", &saved]);
    let from_snapshot = docker(&["create", "--network=none", snapshot]);
    let label = format!("--label=tiltyard.scope={}", foreign.name());
    docker(&["volume", "create", &label, &format!("tiltyard-guestbook-{}", foreign.name())]);
    drop(other);

    assert_eq!(rig.docker.prune(PruneScope::All).await.unwrap(), copies(1));
    docker(&["inspect", &saved, &from_copy, &from_snapshot]);
    assert_eq!(foreign.held().volumes.len(), 1);
    assert!(rig.docker.holdings().await.unwrap().copies.is_empty());
    rig.docker.start_standing(&rig.prepare().await, &quiet()).await.unwrap();
}
