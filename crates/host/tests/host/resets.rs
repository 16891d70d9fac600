//! When an attached site is reset, and who may have it meanwhile.

use std::{future::pending, sync::Arc};

use axum::{Router, routing::get};
use futures_util::FutureExt;
use serde_json::json;
use tiltyard_host::{OtherSites, Reset, Sites, Use};
use tiltyard_model::Task;
use tokio::sync::{Semaphore, watch};

use crate::support::*;

const UNTOUCHED: Use = Use { wrote: false, unfinished: false };

struct Rig {
    sites: Sites,
    address: String,
    task: Task,
    resets_begun: watch::Sender<usize>,
    /// Each reset waits for a permit.
    resets_allowed: Arc<Semaphore>,
}

impl Rig {
    async fn new(resets: usize) -> Self {
        let (resets_begun, resets_allowed) =
            (watch::Sender::new(0), Arc::new(Semaphore::new(resets)));
        let (begun, allowed) = (resets_begun.clone(), resets_allowed.clone());
        let reset = get(async move || {
            begun.send_modify(|count| *count += 1);
            allowed.acquire().await.unwrap().forget();
        });
        let site = Router::new().route("/reset", reset).route("/slow", get(pending::<()>));
        let port = serve(site.route("/", get("running"))).await.port();
        let address = format!("http://forum.localhost:{port}");
        let reset = Reset::parse("forum", &format!("http://127.0.0.1:{port}/reset")).unwrap();
        let others = OtherSites {
            attached: [("forum".into(), address.clone())].into(),
            resets: [("forum".into(), reset)].into(),
            ..OtherSites::default()
        };
        let task = json!({
            "id": "t1", "template": "t", "sites": ["forum"], "intent": "", "kind": "navigate",
            "covers": [], "start_urls": [], "logins": [], "checks": [],
        });
        let (sites, task) = (Sites::with(Vec::new(), others), serde_json::from_value(task));
        Self { sites: sites.unwrap(), address, task: task.unwrap(), resets_begun, resets_allowed }
    }
}

#[tokio::test]
async fn a_reset_that_nobody_waits_for_keeps_the_turn_and_is_not_repeated() {
    let rig = Rig::new(0).await;
    let mut begun = rig.resets_begun.subscribe();
    tokio::select! {
        _ = rig.sites.lease(&rig.task, 0) => panic!("it did not wait for the reset"),
        _ = in_time(begun.changed()) => {}
    }
    assert!(rig.sites.wait_for_turn(&rig.task).now_or_never().is_none());

    rig.resets_allowed.add_permits(3);
    let lease = in_time(rig.sites.lease(&rig.task, 0)).await.unwrap();
    assert_eq!(*begun.borrow(), 1);
    drop(lease);
    in_time(rig.sites.lease(&rig.task, 0)).await.unwrap();
    assert_eq!(*begun.borrow(), 2);
}

#[tokio::test]
async fn a_page_that_was_left_before_its_answer_may_have_changed_the_site() {
    let rig = Rig::new(9).await;
    for (accept, resets_after) in [("image/png", 1), ("text/html", 2)] {
        let lease = in_time(rig.sites.lease(&rig.task, 0)).await.unwrap();
        let gateway = lease.gateway().await.unwrap();
        assert_has(&fetch(&gateway, &format!("{}/", rig.address)).await, "running");
        let mut traffic = gateway.traffic();
        let slow =
            request(&format!("GET {}/slow", rig.address), &format!("Accept: {accept}\r\n"), "");
        let wire = Wire::open(&gateway, &slow).await;
        in_time(traffic.wait_for(|traffic| traffic.begun == 2)).await.unwrap();
        drop(wire);
        in_time(traffic.wait_for(|traffic| traffic.open.is_empty())).await.unwrap();
        lease.note_use(UNTOUCHED);
        drop(lease);

        in_time(rig.sites.lease(&rig.task, 0)).await.unwrap().note_use(UNTOUCHED);
        assert_eq!(*rig.resets_begun.borrow(), resets_after, "{accept}");
    }
}
