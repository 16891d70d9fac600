//! Addresses, history and tabs, and pages that break.

use anyhow::{Result, ensure};
use tiltyard_browser::{Action, BrowserError};

use crate::{
    rig::{Backend, Rig, same},
    site::HOME,
};

cases![
    history_goes_both_ways,
    the_address_follows_the_page,
    tabs_open_and_close,
    a_session_can_start_blank,
    tabs_that_a_page_opens_stay_behind,
    a_failed_load_is_reported,
    a_start_page_must_load,
    a_load_that_never_ends_can_be_left,
    a_busy_loop_is_a_hung_page,
    a_closed_session_says_so,
];

async fn history_goes_both_ways(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    rig.failures(&[("go_back", "no earlier page"), ("go_forward", "no later page")]).await?;
    rig.steps(&[
        ("click [<link 'Plain'>]", "Sent plain."),
        ("go_back", "RootWebArea 'Links'"),
        ("go_forward", "Sent plain."),
        ("reload()", "Sent plain."),
    ])
    .await?;
    let view = rig.session.view().borrow().clone();
    same((view.can_go_back, view.can_go_forward, view.loading), (true, false, false))
}

async fn the_address_follows_the_page(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    for (action, path) in [
        ("click [<link 'Fragment'>]", "links.html#end"),
        ("click [<button 'Push'>]", "pushed"),
        ("go_back", "links.html#end"),
        ("click [<link 'Empty'>]", "links.html#end"),
        ("click [<link 'Download'>]", "links.html#end"),
        ("click [<link 'Redirected'>]", "echo?redirected"),
        ("goto [one.test/links.html]", "links.html"),
        ("click [<button 'Later'>]", "echo?later"),
        ("goto [/links.html]", "links.html"),
        ("goto [#top]", "links.html#top"),
    ] {
        rig.act(action).await?;
        let seen = rig.observe().await?;
        same((action, seen.url, seen.settled), (action, format!("{HOME}/{path}"), true))?;
    }
    Ok(())
}

async fn tabs_open_and_close(backend: Backend) -> Result<()> {
    let rig = Rig::open(backend.0.as_ref(), &["links.html", "text.html"], |_| {}).await?;
    rig.has_tabs(&["*Links", "Text"]).await?;
    rig.failures(&[("tab_focus [2]", "from 0 to 1")]).await?;
    for (action, tabs) in [
        ("new_tab", &["Links", "Text", "*blank"][..]),
        ("goto [http://two.test/echo]", &["Links", "Text", "*Echo"]),
        ("tab_focus [0]", &["*Links", "Text", "Echo"]),
        ("close_tab", &["Text", "*Echo"]),
        ("close_tab", &["*Text"]),
        ("close_tab", &["*blank"]),
    ] {
        rig.act(action).await?;
        rig.has_tabs(tabs).await?;
    }
    rig.steps(&[("goto [http://one.test/echo?again]", "Sent again.")]).await
}

async fn a_session_can_start_blank(backend: Backend) -> Result<()> {
    let rig = Rig::open(backend.0.as_ref(), &[], |_| {}).await?;
    rig.has_tabs(&["*blank"]).await?;
    rig.steps(&[("noop(10)", "RootWebArea ''"), ("goto [about:blank]", "RootWebArea ''")]).await
}

async fn tabs_that_a_page_opens_stay_behind(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    for (action, tabs) in [
        ("click [<link 'In a new tab'>]", &["*Links", "Echo"][..]),
        ("click('<link 'Plain'>', button='middle')", &["*Links", "Echo", "Echo"]),
        ("click [<button 'Pop up'>]", &["*Links", "Echo", "Echo", "Popup"]),
        ("tab_focus [3]", &["Links", "Echo", "Echo", "*Popup"]),
    ] {
        rig.act(action).await?;
        rig.has_tabs(tabs).await?;
    }
    rig.steps(&[("click [<button 'Load'>]", "'loaded'")]).await?;
    rig.act("click [<button 'Done'>]").await?;
    rig.session.view().wait_for(|view| view.tabs.len() == 3).await?;
    rig.has_tabs(&["*Links", "Echo", "Echo"]).await?;
    rig.shows("'popup done'").await
}

async fn a_failed_load_is_reported(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    rig.failures(&[("goto [/loop]", "did not load")]).await?;
    ensure!(rig.session.view().borrow().notice.is_some());
    rig.observe().await?;
    rig.steps(&[("goto [http://one.test/echo?after]", "Sent after.")]).await?;
    same(rig.session.view().borrow().notice.clone(), None)
}

async fn a_start_page_must_load(backend: Backend) -> Result<()> {
    for page in ["loop", "empty"] {
        let error = backend.open(page).await.err().map(|error| error.to_string());
        ensure!(error.as_ref().is_some_and(|error| error.contains("start page")), "{error:?}");
    }
    Ok(())
}

async fn a_load_that_never_ends_can_be_left(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    rig.act("click [<link 'Never'>]").await?;
    rig.is_settled(false).await?;
    rig.shows("RootWebArea 'Links'").await?;
    rig.steps(&[("goto [/echo?after]", "Sent after.")]).await?;
    rig.is_settled(true).await
}

async fn a_busy_loop_is_a_hung_page(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    let click = Action::parse(&rig.fill_in("click [<button 'Spin'>]").await?)?;
    same(rig.session.act(&click).await, Err(BrowserError::PageHung))?;
    rig.steps(&[("reload()", "RootWebArea 'Links'")]).await?;
    rig.has_tabs(&["*Links"]).await
}

async fn a_closed_session_says_so(backend: Backend) -> Result<()> {
    let rig = backend.open("links.html").await?;
    rig.session.close().await;
    same(rig.session.act(&Action::Reload).await, Err(BrowserError::Gone))
}
