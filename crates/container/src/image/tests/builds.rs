use std::{fs, sync::Arc};

use bollard::query_parameters::TagImageOptions;
use tiltyard_pack::{Build, BuildFile, Image, Pack};

use super::{Engine, Reports, assert_says, plain_pack, sources::offer, support::docker, until};
use crate::{ContainerError, PruneScope, image::Network};

fn pack(dockerfile: &str, bases: &[&str], mut files: Vec<BuildFile>) -> Pack {
    files.push(BuildFile {
        path: "Dockerfile".into(),
        bytes: dockerfile.into(),
        executable: false,
    });
    let bases = bases.iter().map(|&base| base.into()).collect();
    let mut pack = plain_pack();
    let hint = Some("Make the base first.".into());
    pack.containers[0].image = Image::Build(Build { context: Arc::new(files), bases, hint });
    pack
}

/// Its one step runs `script`.
fn running(script: &str) -> Pack {
    let busybox = fs::read("/bin/busybox").unwrap();
    let files =
        vec![BuildFile { path: "deep/er/busybox".into(), bytes: busybox, executable: true }];
    let step = serde_json::json!(["/deep/er/busybox", "sh", "-c", script]);
    pack(&format!("\u{feff}FROM scratch\r\nCOPY . /\r\nRUN {step}\r\n"), &[], files)
}

async fn obtain(
    engine: &Engine,
    network: Network,
    pack: &Pack,
    reports: &Reports,
) -> Result<String, ContainerError> {
    let image = &pack.containers[0].image;
    engine.docker.obtain_image_over(network, pack, image, &reports.reporter()).await
}

async fn built(engine: &Engine, pack: &Pack) -> String {
    obtain(engine, Network::Offline, pack, &Reports::default()).await.unwrap()
}

#[tokio::test]
async fn one_context_is_built_once_and_labelled() {
    let Some(engine) = Engine::connect().await else { return };
    let pack = running("echo $((6 * 7)) built");
    let (first, second) = (Reports::default(), Reports::default());
    let (one, two) = tokio::join!(
        obtain(&engine, Network::Offline, &pack, &first),
        obtain(&engine, Network::Offline, &pack, &second)
    );
    let id = one.unwrap();
    assert_eq!(id, two.unwrap());
    assert_ne!(first.told("Step 1"), second.told("Step 1"));
    assert!(first.told("42 built") || second.told("42 built"));
    assert!(first.any(|told| told.stage == "Building the image of web"));
    let found = engine.docker.find_image(&pack, &pack.containers[0].image).await.unwrap();
    assert_eq!(found.as_ref(), Some(&id));
    let image = engine.docker.api.inspect_image(&id).await.unwrap();
    assert_eq!(image.config.unwrap().labels.unwrap(), engine.docker.labels("plain"));
    assert!(image.repo_tags.unwrap()[0].starts_with("tiltyard-build-"));
}

#[tokio::test]
async fn the_base_is_the_first_that_is_there_or_else_the_last_pulled() {
    let Some(engine) = Engine::connect().await else { return };
    let (preferred, offered) = (engine.scope.name(), offer(&engine).await);
    let on_bases = pack("ARG BASE\nFROM $BASE\n", &[preferred, &offered], Vec::new());
    let named = pack(&format!("FROM {offered}\n"), &[], Vec::new());
    let reports = Reports::default();
    for pack in [&on_bases, &named] {
        let refused = obtain(&engine, Network::Offline, pack, &reports).await;
        assert_says(refused, &[&offered, "TILTYARD_OFFLINE", "Make the base first."]);
    }
    let on_pulled = obtain(&engine, Network::Online, &on_bases, &reports).await.unwrap();

    let other = built(&engine, &pack("FROM scratch\nENV MARK=preferred\n", &[], Vec::new())).await;
    let name = TagImageOptions { repo: Some(preferred.into()), tag: None };
    engine.docker.api.tag_image(&other, Some(name)).await.unwrap();
    let on_preferred = built(&engine, &on_bases).await;
    assert_ne!(on_preferred, on_pulled);
    let image = engine.docker.api.inspect_image(&on_preferred).await.unwrap();
    assert!(image.config.unwrap().env.unwrap().contains(&"MARK=preferred".into()));
}

#[tokio::test]
async fn a_failed_build_is_quoted_and_leaves_no_container() {
    let Some(engine) = Engine::connect().await else { return };
    let failing = running("echo $((6 * 7)) is wrong >&2; exit 3");
    let reports = Reports::default();
    let failed = obtain(&engine, Network::Offline, &failing, &reports).await;
    assert_says(failed, &["the image of `web`", "code: 3", "\n  42 is wrong\n"]);
    assert_eq!(engine.scope.held().containers, [""; 0]);
    assert_eq!(engine.docker.remove_built_images(&PruneScope::All).await.unwrap(), 1);
    assert_eq!(engine.scope.held().images, [""; 0]);

    let misspelt = pack("FROM scratch\nCOPPY a b\n", &[], Vec::new());
    assert_says(obtain(&engine, Network::Offline, &misspelt, &reports).await, &["COPPY"]);
}

#[tokio::test]
async fn a_dropped_build_leaves_no_container() {
    let Some(engine) = Engine::connect().await else { return };
    let pack = running("echo $((6 * 7)) waits; /deep/er/busybox sleep 600");
    let reports = Reports::default();
    tokio::select! {
        ended = obtain(&engine, Network::Offline, &pack, &reports) => panic!("{ended:?}"),
        () = async {
            until("its step runs", async || reports.told("42 waits")).await;
            assert_eq!(engine.scope.held().containers.len(), 1);
        } => {}
    }
    until("its container is gone", async || engine.scope.held().containers.is_empty()).await;
}

#[tokio::test]
async fn pruning_keeps_what_is_used_and_what_is_another_scopes() {
    let Some(engine) = Engine::connect().await else { return };
    let Some(neighbour) = Engine::connect().await else { return };
    let version = |n| pack(&format!("FROM scratch\nENV VERSION={n}\n"), &[], Vec::new());
    let (old, new, other) = (version(1), version(2), Pack { name: "other".into(), ..version(1) });
    let theirs = built(&neighbour, &old).await;
    built(&engine, &old).await;
    let mut kept = [built(&engine, &new).await, built(&engine, &other).await];
    let remove = async |scope| engine.docker.remove_built_images(&scope).await.unwrap();

    let packs = vec![Arc::new(new), Arc::new(other)];
    assert_eq!(remove(PruneScope::Unused(packs.clone())).await, 1);
    let mut left = engine.scope.held().images;
    left.sort();
    kept.sort();
    assert_eq!(left, kept);

    let below = built(&engine, &packs[0]).await;
    let above = pack("ARG BASE\nFROM $BASE\nENV ABOVE=1\n", &[&below], Vec::new());
    built(&engine, &Pack { name: "above".into(), ..above }).await;
    assert_eq!(remove(PruneScope::Pack("plain".into())).await, 0);
    assert_eq!(remove(PruneScope::Pack("above".into())).await, 1);
    assert_eq!(remove(PruneScope::All).await, 2);
    assert_eq!(engine.scope.held().images, [""; 0]);
    assert_eq!(neighbour.scope.held().images, [theirs]);
}

#[tokio::test]
async fn pruning_keeps_what_the_user_committed_from_a_copy() {
    let Some(engine) = Engine::connect().await else { return };
    let id = built(&engine, &pack("FROM scratch\nCMD nothing\n", &[], Vec::new())).await;
    let copy = docker(&["create", "--label=tiltyard.group=0123456789ab", &id]);
    let committed = docker(&["commit", &copy]);
    docker(&["rm", &copy]);
    assert_eq!(engine.docker.remove_built_images(&PruneScope::All).await.unwrap(), 0);
    assert!(engine.scope.held().images.contains(&committed));
}
