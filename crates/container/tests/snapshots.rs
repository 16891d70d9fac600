//! Preparing: once for all who ask, whole or not at all, and pruned when no longer wanted.

use std::{fs, sync::Arc};

use parking_lot::Mutex;
use tiltyard_container::{Progress, PruneScope, Pruned, Reporter};
use tokio_util::sync::CancellationToken;

use crate::{
    docker::{Held, docker},
    rig::{Rig, connect, quiet, shell},
};

#[tokio::test]
async fn two_who_want_one_snapshot_make_it_once() {
    let Some(rig) = Rig::new().await else { return };
    let (pack, other) = (rig.pack(), connect(rig.scope.name(), rig.folder.path()).await);
    assert!(!other.holdings().await.unwrap().is_prepared(&pack));
    let stages = Arc::new(Mutex::new(Vec::new()));
    let noted = stages.clone();
    let report: Reporter = Arc::new(move |progress: Progress| noted.lock().push(progress.stage));

    let (one, two) =
        tokio::try_join!(rig.docker.prepare(&pack, &report), other.prepare(&pack, &report))
            .unwrap();
    assert_eq!((&one.version, rig.snapshot_images().len()), (&two.version, 1));
    let stages = std::mem::take(&mut *stages.lock());
    assert_eq!(stages.iter().filter(|stage| stage.starts_with("Setting up")).count(), 1);
    assert!(stages.iter().any(|stage| stage.starts_with("Waiting for another")), "{stages:?}");
    assert!(other.holdings().await.unwrap().is_prepared(&pack));
    rig.scope.assert_no_copies();

    let elsewhere = connect(&format!("{}-not", rig.scope.name()), rig.folder.path()).await;
    assert!(!elsewhere.holdings().await.unwrap().is_prepared(&pack));
    assert_eq!(elsewhere.prune(PruneScope::All).await.unwrap(), Pruned::default());
}

#[tokio::test]
async fn a_cancelled_preparation_leaves_nothing() {
    let Some(rig) = Rig::new().await else { return };
    rig.add_store("volumes = [{ path = '/www', read_only = true }]");
    let pack = rig.pack();
    for stage in ["Starting store", "Setting up", "Taking the snapshot of web"] {
        let docker = connect(rig.scope.name(), rig.folder.path()).await;
        let reached = CancellationToken::new();
        let signal = reached.clone();
        let report: Reporter = Arc::new(move |progress: Progress| {
            if progress.stage.starts_with(stage) {
                signal.cancel();
            }
        });
        assert!(reached.run_until_cancelled(docker.prepare(&pack, &report)).await.is_none());
        docker.shut_down().await;
        rig.scope.assert_no_copies();
        assert_eq!(rig.snapshot_images(), [""; 0], "{stage}");
    }
}

#[tokio::test]
async fn a_stop_command_runs_before_the_snapshot_even_if_it_ends_the_container() {
    let Some(rig) = Rig::new().await else { return };
    rig.add_store("command = ['sleep', '9999']\nstop = 'echo flushed > /stop'\nstop_seconds = 1");
    rig.guestbook.edit("port = 80", "port = 80\nstop = 'echo ended > /stop; kill 1; sleep 9999'");
    let copy = rig.docker.start(&rig.prepare().await).await.unwrap();
    assert_eq!(shell(&copy, "store", "cat /stop").await, "flushed");
    assert_eq!(shell(&copy, "web", "cat /stop").await, "ended");
    copy.remove().await;
}

#[tokio::test]
async fn a_new_image_under_the_same_name_gets_a_new_snapshot() {
    let Some(rig) = Rig::new().await else { return };
    let (name, context) = (format!("{}:1", rig.scope.name()), rig.guestbook.folder.join("image"));
    let label = format!("--label=tiltyard.scope={}", rig.scope.name());
    let context_path = context.to_str().unwrap();
    let build =
        || docker(&["build", "--quiet", "--force-rm", &label, "--tag", &name, context_path]);
    rig.guestbook.edit(r#"{ build = "image" }"#, &format!("{{ local = '{name}' }}"));
    // Otherwise the steps before the label would be shared with other tests.
    fs::write(context.join("root/edition"), rig.scope.name()).unwrap();
    build();
    let first = rig.prepare().await;
    fs::write(context.join("root/more"), "second").unwrap();
    build();
    let second = rig.prepare().await;
    assert_ne!(first.version, second.version);

    docker(&["rmi", &name]);
    let copy = rig.docker.start(&rig.prepare().await).await.unwrap();
    assert_eq!(shell(&copy, "web", "cat /more").await, "second");
    copy.remove().await;
}

#[tokio::test]
async fn pruning_spares_what_is_current_or_in_use() {
    let Some(rig) = Rig::new().await else { return };
    let old = rig.prepare().await;
    let user = connect(rig.scope.name(), rig.folder.path()).await;
    let copy = user.start(&old).await.unwrap();
    rig.add_setup("run = 'true'");
    assert!(!rig.docker.holdings().await.unwrap().is_prepared(&rig.pack()));
    let new = rig.prepare().await;
    assert_ne!(old.version, new.version);
    let prune = async |scope| rig.docker.prune(scope).await.unwrap();
    let unused = || PruneScope::Unused(vec![rig.pack()]);

    assert_eq!(prune(unused()).await, Pruned::default());
    copy.remove().await;
    assert_eq!(prune(unused()).await, Pruned { images: 1, ..Default::default() });
    let holdings = rig.docker.holdings().await.unwrap();
    assert!(holdings.is_prepared(&new.pack) && !holdings.is_prepared(&old.pack));

    rig.docker.start_standing(&new, &quiet()).await.unwrap();
    assert_eq!(prune(unused()).await, Pruned::default());
    assert_eq!(prune(PruneScope::Pack("another".into())).await, Pruned::default());
    let copy = user.start(&new).await.unwrap();
    let standing = Pruned { containers: 1, networks: 1, volumes: 1, images: 0 };
    assert_eq!(prune(PruneScope::Pack("guestbook".into())).await, standing);
    copy.health().await.unwrap();
    copy.remove().await;
    assert_eq!(prune(PruneScope::All).await, Pruned { images: 2, ..Default::default() });
    assert_eq!(rig.scope.held(), Held::default());
}
