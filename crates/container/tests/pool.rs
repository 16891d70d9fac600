//! The warm pool: who gets which copy.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use tiltyard_container::{DockerOptions, Pool, Pools, Taken};

use crate::{
    docker::docker,
    rig::{Rig, assert_says, front_page, shell, until},
};

async fn pool_of(rig: &Rig, warm: usize) -> Pool {
    Pool::new(rig.docker.clone(), rig.prepare().await, warm)
}

fn pools_of(rig: &Rig, warm: usize) -> Pools {
    let options = DockerOptions::from_environment(rig.folder.path().join("downloads"));
    Pools::new(DockerOptions { scope: rig.scope.name().into(), ..options }, Some(warm))
}

fn id(taken: &Taken) -> String {
    taken.replica().id().to_owned()
}

/// Whether the next attempt gets the copy again, after the first ran `script` on it.
async fn is_reused(pool: &Pool, script: &str, give_up: fn(Taken)) -> bool {
    let first = pool.take().await.unwrap();
    let used = id(&first);
    shell(first.replica(), "web", script).await;
    give_up(first);
    let next = pool.take().await.unwrap();
    assert!(!front_page(next.replica()).await.contains("Mine"));
    id(&next) == used
}

#[tokio::test]
async fn a_copy_is_reused_only_if_it_is_handed_back_with_its_fingerprint() {
    let Some(rig) = Rig::new().await else { return };
    let pool = pool_of(&rig, 0).await;
    assert!(is_reused(&pool, "true", Taken::hand_back).await);
    assert!(!is_reused(&pool, "guestbook add ada Mine", Taken::hand_back).await);
    assert!(!is_reused(&pool, "true", drop).await);

    rig.guestbook.edit("fingerprint = \"fingerprint\"", "");
    assert!(!is_reused(&pool_of(&rig, 0).await, "true", Taken::hand_back).await);
}

#[tokio::test]
async fn an_idle_copy_that_changed_or_died_is_not_given_out() {
    let Some(rig) = Rig::new().await else { return };
    let pool = pool_of(&rig, 2).await;
    until("the pool is full", || pool.status().ready == 2).await;
    let idle = rig.scope.running("pooled");
    docker(&["exec", &idle[0], "guestbook", "add", "ada", "Late"]);
    docker(&["kill", &idle[1]]);

    let taken = pool.take().await.unwrap();
    assert!(!idle.contains(&rig.container(taken.replica(), "web")));
    until("both are removed", || !rig.scope.held().containers.iter().any(|one| idle.contains(one)))
        .await;
}

#[tokio::test]
async fn a_burst_gets_a_copy_each_and_the_pool_fills_again() {
    let Some(rig) = Rig::new().await else { return };
    let pool = pool_of(&rig, 1).await;
    let taken: Vec<_> =
        join_all([(); 3].map(|()| pool.take())).await.into_iter().flatten().collect();
    assert_eq!(taken.iter().map(id).collect::<BTreeSet<_>>().len(), 3);
    drop(taken);
    until("one is left", || pool.status().ready == 1 && rig.scope.running("pooled").len() == 1)
        .await;
    pool.close().await;
    assert_says(&pool.take().await.err().unwrap(), &["was stopped"]);
    assert_eq!(rig.scope.running("pooled"), [""; 0]);
}

#[tokio::test]
async fn attempts_share_one_copy_of_a_read_only_site() {
    let Some(rig) = Rig::new().await else { return };
    rig.guestbook.edit("fingerprint = \"fingerprint\"", "read_only = true");
    rig.guestbook.edit(
        "[proof]\nchange = [\"guestbook\", \"add\", \"bob\", \"Proof\"]\nquery = \"fingerprint\"",
        "",
    );
    let pool = pool_of(&rig, 2).await;
    let (one, other) = (pool.take().await.unwrap(), pool.take().await.unwrap());
    assert_eq!(id(&one), id(&other));
    assert_eq!(rig.scope.running("pooled").len(), 1);
}

#[tokio::test]
async fn a_site_that_cannot_start_fails_its_waiter_and_is_not_started_in_a_loop() {
    let Some(rig) = Rig::new().await else { return };
    // It passes once, before the snapshot.
    let failing =
        "[[after_start]]\nrun = '[ ! -e /data/once ] || exit 7; touch /data/once'\n[ready]";
    rig.guestbook.edit("[ready]", failing);
    let pool = pool_of(&rig, 2).await;
    assert_says(&pool.take().await.err().unwrap(), &["exit code 7"]);
    until("it has given up", || pool.status().starting == 0).await;
    assert!(pool.status().problem.unwrap().contains("exit code 7"));
}

#[tokio::test]
async fn a_snapshot_that_was_removed_under_its_pool_is_made_again() {
    let Some(rig) = Rig::new().await else { return };
    let (pools, pack) = (pools_of(&rig, 0), rig.pack());
    let first = pools.pool(&pack).await.unwrap();
    docker(&["rmi", "--no-prune", &rig.snapshot_images()[0]]);
    assert_says(&first.take().await.err().unwrap(), &["was removed"]);

    let second = pools.pool(&pack).await.unwrap();
    assert_eq!(second.snapshot().version, first.snapshot().version);
    second.take().await.unwrap();
    pools.shut_down().await;
}

#[tokio::test]
async fn a_pack_that_is_read_again_fails_nobody_who_has_the_earlier_pool() {
    let Some(rig) = Rig::new().await else { return };
    let pools = pools_of(&rig, 1);
    let earlier = pools.pool(&rig.pack()).await.unwrap();
    let later = pools.pool(&rig.pack()).await.unwrap();
    earlier.take().await.unwrap().hand_back();
    until("only the later pool keeps a copy", || {
        let kept = [&earlier, &later].map(|pool| (pool.status().ready, pool.status().starting));
        kept == [(0, 0), (1, 0)] && rig.scope.running("pooled").len() == 1
    })
    .await;
    pools.shut_down().await;
}
