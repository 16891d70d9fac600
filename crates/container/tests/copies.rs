//! Copies: what they start with, what they can reach, and that they go without a trace.

use std::collections::HashSet;

use futures_util::future::try_join_all;
use serde_json::Value;
use tiltyard_container::Role;

use crate::{
    docker::docker,
    rig::{Rig, assert_says, command, front_page, quiet, shell, until},
};

#[tokio::test]
async fn copies_start_from_the_snapshot_and_share_nothing() {
    let Some(rig) = Rig::new().await else { return };
    rig.add_setup("run = 'echo set up >> /note'");
    let snapshot = rig.prepare().await;
    rig.scope.assert_no_copies();
    let (one, other) =
        tokio::try_join!(rig.docker.start(&snapshot), rig.docker.start(&snapshot)).unwrap();

    shell(&one, "web", "guestbook add bob Changed && echo changed >> /note").await;
    assert!(front_page(&one).await.contains("bob: Changed"));
    one.remove().await;
    let later = rig.docker.start(&snapshot).await.unwrap();
    for copy in [&other, &later] {
        let page = front_page(copy).await;
        assert!(page.contains("bob: Lovely harbour") && !page.contains("Changed"), "{page}");
        assert_eq!(shell(copy, "web", "cat /note").await, "set up");
        copy.health().await.unwrap();
    }

    drop(other);
    until("a dropped copy is gone", || rig.scope.held().networks.len() == 1).await;
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
    assert_says(&rig.docker.start(&snapshot).await.unwrap_err(), &["shutting down"]);
}

#[tokio::test]
async fn containers_start_in_order_and_find_their_own_partner() {
    let Some(rig) = Rig::new().await else { return };
    rig.add_store("command = ['guestbook', 'serve']\nready = 'wget -qO- 127.0.0.1/login/'");
    rig.add_setup("container = 'store'\nrun = 'mkdir /data && guestbook seed'");
    rig.guestbook.edit("[ready]", "[[after_start]]\nrun = 'wget -qO /seen store'\n[ready]");
    let snapshot = rig.prepare().await;
    let (one, other) =
        tokio::try_join!(rig.docker.start(&snapshot), rig.docker.start(&snapshot)).unwrap();

    assert!(shell(&one, "web", "cat /seen").await.contains("Lovely harbour"));
    shell(&one, "store", "guestbook add bob Stored").await;
    assert!(shell(&one, "web", "wget -qO- store").await.contains("Stored"));
    assert!(!shell(&other, "web", "wget -qO- store").await.contains("Stored"));

    assert!(shell(&one, "web", "grep -w store /etc/hosts").await.ends_with("\tstore"));

    let holdings = rig.docker.holdings().await.unwrap();
    let copy = holdings.copies.iter().find(|copy| copy.id == one.id()).unwrap();
    assert_eq!((copy.role, copy.running, holdings.copies.len()), (Role::Pooled, true, 2));
    rig.docker.probe(&snapshot.pack, copy).await.unwrap();
    assert!(rig.docker.memory_bytes(copy).await.unwrap() > 10_000);
    let line = |name: &str| (name.to_owned(), "The guestbook is open\n".to_owned());
    assert_eq!(rig.docker.logs(copy, 10).await.unwrap(), [line("store"), line("web")]);
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}

#[tokio::test]
async fn a_copy_is_on_loopback_without_privileges_or_a_way_out() {
    let Some(rig) = Rig::new().await else { return };
    let copy = rig.docker.start_from_images(&rig.pack(), &quiet()).await.unwrap();
    let inspect = |name: &str| serde_json::from_str::<Value>(&docker(&["inspect", name])).unwrap();
    let container = &inspect(&rig.container(&copy, "web"))[0];
    let bindings = container["NetworkSettings"]["Ports"]["80/tcp"].as_array().unwrap();
    assert_eq!((bindings.len(), &bindings[0]["HostIp"]), (1, &"127.0.0.1".into()));
    assert_eq!(container["HostConfig"]["LogConfig"]["Config"]["max-size"], "5m");
    assert_eq!(container["HostConfig"]["Dns"][0], "127.0.0.1");
    let network = &inspect(&rig.scope.held().networks[0])[0];
    assert_eq!(network["Options"]["com.docker.network.bridge.enable_ip_masquerade"], "false");
    assert_eq!(shell(&copy, "web", "grep NoNewPrivs /proc/1/status").await, "NoNewPrivs:\t1");

    let variables = [("WORD".to_owned(), "a $b".to_owned())];
    let script = command("web", "cat; echo \"$WORD\" >&2; exit 3");
    let output = copy.exec(&script, &variables, Some(b"input")).await.unwrap();
    assert_eq!((output.code, &*output.stdout, &*output.stderr), (3, &b"input"[..], &b"a $b\n"[..]));
    copy.remove().await;
    rig.scope.assert_no_copies();
    assert_eq!(rig.snapshot_images(), [""; 0]);
}

/// More than Docker's own address pools hold.
#[tokio::test]
async fn many_copies_run_at_once_on_small_subnets() {
    const COPIES: usize = 34;
    let Some(rig) = Rig::new().await else { return };
    let snapshot = rig.prepare().await;
    let mut copies = Vec::new();
    while copies.len() < COPIES {
        copies.extend(try_join_all([(); 2].map(|()| rig.docker.start(&snapshot))).await.unwrap());
    }
    let networks = rig.scope.held().networks;
    let mut inspect = vec!["network", "inspect", "--format={{(index .IPAM.Config 0).Subnet}}"];
    inspect.extend(networks.iter().map(String::as_str));
    let subnets = docker(&inspect);
    assert_eq!(subnets.lines().collect::<HashSet<_>>().len(), COPIES);
    assert!(subnets.lines().all(|subnet| subnet.ends_with("/29")), "{subnets}");
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}

#[tokio::test]
async fn a_start_that_is_dropped_at_any_point_leaves_nothing() {
    let Some(rig) = Rig::new().await else { return };
    let snapshot = rig.prepare().await;
    let mut allowed = std::time::Duration::from_millis(5);
    while tokio::time::timeout(allowed, rig.docker.start(&snapshot)).await.is_err() {
        allowed *= 2;
    }
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}
