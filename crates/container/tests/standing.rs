//! The copy for looking at.

use std::net::TcpListener;

use tiltyard_container::{ContainerError, Pruned, Role};

use crate::{
    docker::docker,
    rig::{Rig, assert_says, connect, front_page, quiet, shell},
};

#[tokio::test]
async fn the_standing_copy_outlives_its_owner_until_it_is_taken_down() {
    let Some(rig) = Rig::new().await else { return };
    rig.add_store("");
    let (snapshot, quiet) = (rig.prepare().await, quiet());
    let start = || rig.docker.start_standing(&snapshot, &quiet);
    let (copy, same) = tokio::try_join!(start(), start()).unwrap();
    assert_eq!((copy.id(), copy.address().port()), (same.id(), rig.guestbook.port));
    shell(&copy, "web", "guestbook add ada Standing").await;
    assert!(shell(&copy, "store", "wget -qO- web").await.contains("Standing"));
    let id = copy.id().to_owned();
    drop((copy, same));
    rig.docker.shut_down().await;

    let later = connect(rig.scope.name(), rig.folder.path()).await;
    assert_eq!(later.clear_orphans().await.unwrap(), Pruned::default());
    let found = later.start_standing(&snapshot, &quiet).await.unwrap();
    assert_eq!(found.id(), id);
    assert!(front_page(&found).await.contains("Standing"));

    docker(&["kill", &rig.container(&found, "store")]);
    let copies = later.holdings().await.unwrap().copies;
    assert_eq!((copies.len(), copies[0].role, copies[0].running), (1, Role::Standing, false));
    assert_says(
        &later.probe(&snapshot.pack, &copies[0]).await.unwrap_err(),
        &["`store`", "killed"],
    );
    let replaced = later.start_standing(&snapshot, &quiet).await.unwrap();
    assert!(!front_page(&replaced).await.contains("Standing"));

    assert!(later.remove_standing("guestbook").await.unwrap());
    assert!(!later.remove_standing("guestbook").await.unwrap());
    rig.scope.assert_no_copies();
}

#[tokio::test]
async fn a_taken_port_is_named_and_holds_up_no_pooled_copy() {
    let Some(rig) = Rig::new().await else { return };
    let _taken = TcpListener::bind(("127.0.0.1", rig.guestbook.port)).unwrap();
    let snapshot = rig.prepare().await;
    let error = rig.docker.start_standing(&snapshot, &quiet()).await.unwrap_err();
    assert!(matches!(error, ContainerError::PortTaken { .. }), "{error}");
    assert_says(&error, &[&format!("port {}", rig.guestbook.port), "`address`"]);
    rig.docker.start(&snapshot).await.unwrap();
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}
