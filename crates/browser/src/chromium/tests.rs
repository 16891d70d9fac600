//! The life of the process. What pages do in it is the conformance suite's concern.

use std::{os::unix::fs::PermissionsExt, path::Path, time::Duration};

use super::*;
use crate::{
    Action, Session, SessionSpec,
    driver::{Presence, World},
};

async fn open(chromium: &Chromium) -> (Arc<dyn Driver>, Events) {
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let spec = ContextSpec {
        proxy: proxy.local_addr().unwrap(),
        viewport: Default::default(),
        cookies: Vec::new(),
        geolocation: None,
        presence: Presence::Offscreen,
        isolated_script: "".into(),
        page_script: "".into(),
    };
    chromium.open(spec).await.unwrap()
}

fn script(folder: &Path, body: &str) -> PathBuf {
    let path = folder.join("browser");
    std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path
}

fn assert_advises(error: Option<BrowserError>, cause: &str) {
    let Some(BrowserError::Unavailable(message)) = error else { panic!("got {error:?}") };
    assert!(message.contains(cause) && message.contains("--chromium PATH"), "{message}");
}

#[test]
fn a_missing_program_is_named() {
    assert_advises(Chromium::new(Some("/no/such/browser".into())).err(), "/no/such/browser");
}

#[tokio::test]
async fn a_broken_program_is_quoted() {
    let folder = tempfile::tempdir().unwrap();
    let program = script(folder.path(), "echo 'libnss3.so is missing' >&2; exit 127");
    let started = Chromium::new(Some(program)).unwrap().start().await;
    assert_advises(started.err(), "libnss3.so is missing");
}

#[tokio::test]
async fn a_killed_browser_starts_again_and_no_profile_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let note = folder.path().join("note");
    let real = launch::find(None).unwrap();
    let body = format!("echo \"$$ $CHROME_CONFIG_HOME\" > {note:?}; exec {real:?} \"$@\"");
    let chromium = Chromium::new(Some(script(folder.path(), &body))).unwrap();
    let running = || {
        let note = std::fs::read_to_string(&note).unwrap();
        let (pid, profile) = note.trim().split_once(' ').unwrap();
        (pid.parse::<i32>().unwrap(), PathBuf::from(profile))
    };

    let (driver, mut events) = open(&chromium).await;
    let (pid, first_profile) = running();
    // Its whole group, since the program may be a script that only waits for the browser.
    // SAFETY: these calls have no preconditions.
    let group = unsafe { libc::getpgid(pid) };
    assert!(group > 1);
    // SAFETY: as above.
    unsafe { libc::killpg(group, libc::SIGKILL) };
    while events.recv().await.is_some() {}
    assert_eq!(driver.new_tab().await, Err(BrowserError::Gone));

    let (driver, _events) = open(&chromium).await;
    let tab = driver.new_tab().await.unwrap();
    let echoed = driver.call(tab, World::Page, "return argument + '\\ud83d'", "é").await;
    assert_eq!(echoed.unwrap(), "é\u{fffd}");
    let (_, second_profile) = running();
    assert!(second_profile.exists());

    drop((driver, chromium));
    let tidied = async {
        while first_profile.exists() || second_profile.exists() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), tidied).await.expect("a profile was left");
}

#[tokio::test]
async fn a_crashed_page_is_reported_and_revived() {
    let chromium = Chromium::new(None).unwrap();
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let spec = SessionSpec {
        proxy: proxy.local_addr().unwrap(),
        traffic: tokio::sync::watch::channel(Default::default()).1,
        allows: Arc::new(|_| false),
        viewport: Default::default(),
        cookies: Vec::new(),
        geolocation: None,
        presence: Presence::Offscreen,
        uploads: None,
    };
    let session = Session::open(&chromium, spec, &[]).await.unwrap();
    for revival in [Action::Reload, Action::Goto("about:blank".into())] {
        let tab = chromium.running().await.unwrap().router.find_tab(|_| true).unwrap();
        tab.connection.tell("Page.crash", serde_json::json!({}));
        session.view().wait_for(|view| view.notice.is_some()).await.unwrap();
        assert_eq!(session.observe(Default::default()).await, Err(BrowserError::PageCrashed));
        let scroll = Action::ScrollPage { down: true };
        assert_eq!(session.act(&scroll).await, Err(BrowserError::PageCrashed));

        assert_eq!(session.act(&revival).await.unwrap().error, None);
        assert_eq!(session.evaluate("1 + 1").await.unwrap(), 2);
    }
}
