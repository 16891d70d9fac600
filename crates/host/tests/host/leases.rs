use std::sync::Arc;

use axum::Router;
use serde_json::json;
use tiltyard_host::{Access, Control, HostError, Lease, Sites};
use tiltyard_model::{Login, Task};

use crate::{notes::notes, support::*};

fn sites(attached: &[(&str, &str)]) -> Result<Sites, HostError> {
    Sites::new(notes(""), attached.iter().map(|&(name, url)| (name.into(), url.into())).collect())
}

pub fn task(sites: &[&str]) -> Task {
    let task = json!({
        "id": "t1", "template": "t", "sites": sites, "intent": "", "kind": "change", "covers": [],
        "start_urls": [], "logins": [], "checks": [],
    });
    serde_json::from_value(task).unwrap()
}

fn login(site: &str, account: Option<&str>) -> Login {
    Login { site: site.into(), account: account.map(Into::into) }
}

async fn notes_lease() -> Lease {
    sites(&[]).unwrap().lease(&task(&["notes"]), 0).await.unwrap()
}

async fn running_site() -> String {
    format!("http://{}", serve(Router::new().fallback("running")).await)
}

#[tokio::test]
async fn two_leases_never_see_each_others_changes() {
    let (sites, task) = (sites(&[]).unwrap(), task(&["notes"]));
    let (ours, theirs) = tokio::try_join!(sites.lease(&task, 4), sites.lease(&task, 4)).unwrap();
    let (actor, harness) = (ours.gateway().await.unwrap(), ours.gateway().await.unwrap());
    send(&actor, "POST http://notes.test/add", "", "").await;

    assert!(fetch(&harness, "http://notes.test/").await.ends_with("seed 4|two|added"));
    assert_eq!(only_exchange(&actor).await.method, "POST");
    assert_eq!(ours.query("notes", "SELECT id FROM notes").unwrap().rows.len(), 3);
    assert_eq!(ours.take_changes().unwrap().len(), 1);
    for other in [theirs, sites.lease(&task, 4).await.unwrap()] {
        let page = fetch(&other.gateway().await.unwrap(), "http://notes.test/").await;
        assert!(page.ends_with("seed 4|two"), "{page}");
        assert_eq!(other.take_changes().unwrap(), []);
    }
}

#[tokio::test]
async fn a_get_counts_as_a_change_only_if_it_made_one() {
    let gateway = notes_lease().await.gateway().await.unwrap();
    for (path, changes) in [("", 0), ("visit", 0), ("clear", 1), ("clear", 1)] {
        fetch(&gateway, &format!("http://notes.test/{path}")).await;
        assert_eq!(quiet(&gateway).await.changes, changes, "/{path}");
    }
}

#[tokio::test]
async fn a_world_is_generated_once_and_only_a_few_are_kept() {
    let sites = sites(&[]).unwrap();
    let (first, again) = tokio::try_join!(sites.world(0), sites.world(0)).unwrap();
    assert!(Arc::ptr_eq(&first, &again));
    for seed in 1..10 {
        assert_eq!(sites.world(seed).await.unwrap().version(), format!("seed {seed}, notes r3"));
    }
    assert_eq!(Arc::strong_count(&first), 2);
}

#[tokio::test]
async fn a_lease_reaches_its_tasks_sites_and_the_homepage() {
    let (forum, map) = (running_site().await, running_site().await);
    let (_closed, homepage) = closed_port();
    let homepage = format!("http://{homepage}");
    let sites = sites(&[("reddit", &forum), ("map", &map), ("homepage", &homepage)]).unwrap();
    assert_eq!(json!(sites.builtin_addresses()), json!({"notes": "http://notes.test"}));

    let lease = sites.lease(&task(&["reddit", "notes"]), 0).await.unwrap();
    let gateway = lease.gateway().await.unwrap();
    for (url, reply) in [(&forum, "running"), (&map, "403"), (&homepage, "502")] {
        assert_has(&fetch(&gateway, url).await, reply);
    }
    assert_eq!(gateway.site_fault(), None);
    let versions = json!([
        {"name": "reddit", "version": forum, "shared_state": true},
        {"name": "notes", "version": "seed 0, notes r3", "shared_state": false},
    ]);
    assert_eq!(json!(lease.versions()), versions);
    assert_has(&lease.query("reddit", "SELECT 1").unwrap_err().0, "attached");
    assert_has(&lease.query("map", "SELECT 1").unwrap_err().0, "not one of the task's sites");

    let built_in = sites.lease(&task(&["notes"]), 0).await.unwrap();
    assert!(!built_in.gateway().await.unwrap().allows()(&homepage));
}

#[tokio::test]
async fn a_site_that_is_missing_or_down_says_what_to_do() {
    let (_closed, address) = closed_port();
    let sites = sites(&[("map", &format!("http://{address}"))]).unwrap();
    let mut needy = task(&["notes", "gitlab", "map"]);
    needy.logins = vec![login("gitlab", None), login("reddit", None)];
    assert_eq!(sites.missing(&needy), ["gitlab", "reddit"]);
    for (task, remedy) in [(needy, "--site gitlab=URL"), (task(&["map"]), "not accept connections")]
    {
        assert_has(&sites.lease(&task, 0).await.err().unwrap().to_string(), remedy);
    }
}

#[test]
fn a_bad_attachment_is_refused() {
    for (name, url, problem) in [
        ("map", "map.test:3000", "Write it like"),
        ("map", "", "Write it like"),
        ("map", "file:///maps", "Write it like"),
        ("map", "http://me:hunter2@map.test", "password"),
        ("map", "http://notes.test:80/map", "built in"),
        ("notes", "http://map.test", "built in"),
    ] {
        let error = sites(&[(name, url)]).err().unwrap().to_string();
        assert!(error.contains(problem) && !error.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn each_login_to_a_built_in_site_is_a_new_session() {
    let lease = notes_lease().await;
    let [first, second] = [(); 2].map(|()| lease.log_in(&login("notes", None)).unwrap());
    assert!(matches!(first, Access::Cookies(_)) && first != second);
    assert_eq!(lease.take_changes().unwrap(), []);
    let error = lease.log_in(&login("notes", Some("zed"))).unwrap_err();
    assert_has(&error.to_string(), "no account `zed`");
}

#[tokio::test]
async fn an_attached_site_has_a_login_form_or_none() {
    let base = running_site().await;
    let sites = sites(&[("shopping_admin", &format!(" {base}/admin/")), ("map", &base)]).unwrap();
    let lease = sites.lease(&task(&["shopping_admin", "map"]), 0).await.unwrap();
    assert_eq!(lease.address("shopping_admin"), Some(format!("{base}/admin")));
    assert_eq!(lease.log_in(&login("map", None)).unwrap(), Access::None);
    let Ok(Access::Form(form)) = lease.log_in(&login("shopping_admin", Some("admin"))) else {
        panic!("no form");
    };
    assert_eq!(form.confirm_url, format!("{base}/admin/dashboard"));
    assert_eq!(form.fields[0], (Control::Placeholder("user name".into()), "admin".into()));
    lease.log_in(&login("shopping_admin", Some("zed"))).unwrap_err();
}
