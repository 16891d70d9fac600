//! What a page must not reach: another session's data, a host outside its task, or our script.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use anyhow::{Result, ensure};
use serde_json::json;
use tiltyard_model::{Cookie, ExchangeOutcome};
use tokio::net::{TcpListener, TcpStream};

use crate::{
    rig::{Backend, Rig, same},
    site::HOME,
};

cases![
    sessions_share_no_storage,
    a_session_starts_with_its_cookies,
    a_page_cannot_reach_another_host,
    goto_stays_on_the_tasks_sites,
    a_page_sees_no_trace_of_us,
    a_page_cannot_break_our_script,
    sessions_share_no_clipboard,
];

async fn sessions_share_no_storage(backend: Backend) -> Result<()> {
    const STORED: &str = "[document.cookie, localStorage.getItem('mark')]";
    let (one, other) = (backend.open("text.html").await?, backend.open("text.html").await?);
    one.session.evaluate("(document.cookie = 'mark=1', localStorage.setItem('mark', '1'))").await?;
    one.act("new_tab").await?;
    one.act("goto [http://one.test/text.html]").await?;
    one.has_value(STORED, json!(["mark=1", "1"])).await?;
    other.act("reload()").await?;
    other.has_value(STORED, json!(["", null])).await
}

async fn a_session_starts_with_its_cookies(backend: Backend) -> Result<()> {
    let cookie = Cookie {
        name: "visit".into(),
        value: "abc".into(),
        domain: "one.test".into(),
        path: "/".into(),
        http_only: true,
        secure: false,
    };
    let given = vec![cookie];
    let rig = Rig::open(backend.0.as_ref(), &["echo"], |spec| spec.cookies = given.clone()).await?;
    rig.shows("Cookies visit=abc.").await?;
    rig.has_value("document.cookie", "").await?;
    same(rig.session.cookies(&[format!("{HOME}/")]).await?, given.clone())?;
    rig.session.set_cookies(&[Cookie { value: "new".into(), ..given[0].clone() }]).await?;
    rig.steps(&[("reload()", "Cookies visit=new.")]).await?;
    rig.steps(&[("goto [http://two.test/echo]", "Cookies .")]).await
}

async fn a_page_cannot_reach_another_host(backend: Backend) -> Result<()> {
    let outsider = TcpListener::bind("127.0.0.1:0").await?;
    let address = outsider.local_addr()?;
    let connections = Arc::new(AtomicUsize::new(0));
    let counter = connections.clone();
    let counting = tokio::spawn(async move {
        while outsider.accept().await.is_ok() {
            counter.fetch_add(1, Ordering::SeqCst);
        }
    });

    let page = format!("outside.html?{address}");
    let rig = backend.open(&page).await?;
    rig.has_value("Promise.all(attempts)", json!(["refused", "refused", "refused"])).await?;
    rig.act("click [<button 'Pop up'>]").await?;
    for link in ["Link", "Redirect"] {
        rig.failures(&[(&format!("click [<link '{link}'>]"), "outside the task")]).await?;
        rig.act(&format!("goto [{HOME}/{page}]")).await?;
    }
    let refused = |path: &str, log: &[tiltyard_model::Exchange]| {
        log.iter().any(|it| it.url.ends_with(path) && it.outcome == ExchangeOutcome::Refused)
    };
    let log = rig.gateway.take_log();
    for path in ["/fetch", "/image", "/frame", "/popup", "/link", "/redirected"] {
        ensure!(refused(path, &log), "the gateway did not refuse {path}");
    }

    // The count is known to work, and to be up to date, once it has our own connection.
    let _own = TcpStream::connect(address).await?;
    while connections.load(Ordering::SeqCst) == 0 {
        tokio::task::yield_now().await;
    }
    counting.abort();
    same(connections.load(Ordering::SeqCst), 1)
}

async fn goto_stays_on_the_tasks_sites(backend: Backend) -> Result<()> {
    let rig = backend.open("text.html").await?;
    let file = tempfile::NamedTempFile::new()?;
    for address in [
        "http://three.test/",
        "http://one.test:81/",
        "http://one.test@three.test/",
        "//three.test/",
        &format!("file://{}", file.path().display()),
        "javascript:document.title=1",
        "data:text/html,hello",
        "view-source:http://one.test/",
        "about:version",
        "not an address",
    ] {
        rig.failures(&[(&format!("goto [{address}]"), "outside the task's sites")]).await?;
    }
    rig.has_tabs(&["*Text"]).await
}

async fn a_page_sees_no_trace_of_us(backend: Backend) -> Result<()> {
    let rig = backend.open("watchful.html").await?;
    rig.steps(&[("click [<button 'Press cross'>]", "cross pressed")]).await?;
    rig.has_value("traces()", json!([])).await
}

async fn a_page_cannot_break_our_script(backend: Backend) -> Result<()> {
    let rig = backend.open("meddling.html").await?;
    rig.steps(&[
        ("type [<textbox 'Word'>] [a] [0]", "value: 'a'"),
        ("click [<button 'Go'>]", "'went'"),
    ])
    .await
}

async fn sessions_share_no_clipboard(backend: Backend) -> Result<()> {
    let (one, other) = (backend.open("keys.html").await?, backend.open("keys.html").await?);
    one.steps(&[
        ("fill('<textbox 'First'>', 'copied')", ""),
        ("press [Control+a]", ""),
        ("press [Control+c]", ""),
        ("press('<textbox 'Second'>', 'Control+v')", "'Second' value: 'copied'"),
        ("press [Control+a]", ""),
        ("press [Control+x]", "'Second' focused"),
        ("press('<textbox 'First'>', 'End')", ""),
        ("press [Control+v]", "'First' value: 'copiedcopied'"),
    ])
    .await?;
    other.act("press('<textbox 'Second'>', 'Control+v')").await?;
    other.lacks("copied").await
}
