//! The tree, ids, screenshots, HTML and scripts.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tiltyard_browser::BrowserError;
use tiltyard_model::{Observe, Rect, Viewport};

use crate::{
    rig::{Backend, Rig, same},
    site,
};

cases![
    tree_of_text,
    tree_of_names,
    tree_of_a_form,
    tree_leaves_hidden_things_out,
    tree_has_what_scripts_make_clickable,
    tree_hints_at_what_icons_show,
    tree_enters_shadow_roots,
    tree_enters_frames,
    tree_holds_the_whole_of_a_large_page,
    nodes_have_boxes,
    ids_stay_with_their_elements,
    ids_are_the_same_for_the_same_page,
    ids_that_name_nothing_say_why,
    screenshot_is_the_viewport,
    html_is_the_live_document,
    scripts_run_under_a_strict_policy,
    find_counts_matches,
    documents_that_are_not_html_can_be_read,
];

/// Compares a page's whole tree with the `.tree` file beside it.
async fn check_tree(backend: Backend, name: &str) -> Result<()> {
    let actual = backend.open(&format!("{name}.html")).await?.outline().await?;
    let expected = site::file(&format!("{name}.tree")).unwrap_or_default();
    ensure!(actual == expected, "the tree differs from {name}.tree:\n{actual}");
    Ok(())
}

async fn tree_of_text(backend: Backend) -> Result<()> {
    check_tree(backend, "text").await
}

async fn tree_of_names(backend: Backend) -> Result<()> {
    check_tree(backend, "names").await
}

async fn tree_of_a_form(backend: Backend) -> Result<()> {
    check_tree(backend, "form").await
}

async fn tree_leaves_hidden_things_out(backend: Backend) -> Result<()> {
    check_tree(backend, "hidden").await
}

async fn tree_has_what_scripts_make_clickable(backend: Backend) -> Result<()> {
    check_tree(backend, "clickable").await
}

async fn tree_hints_at_what_icons_show(backend: Backend) -> Result<()> {
    check_tree(backend, "icons").await
}

async fn tree_enters_shadow_roots(backend: Backend) -> Result<()> {
    check_tree(backend, "shadow").await
}

async fn tree_enters_frames(backend: Backend) -> Result<()> {
    check_tree(backend, "frames").await
}

async fn tree_holds_the_whole_of_a_large_page(backend: Backend) -> Result<()> {
    let rig = backend.open("large.html").await?;
    let nodes = rig.observe().await?.nodes;
    same(nodes.iter().filter(|node| node.role == "link").count(), 2000)?;
    ensure!(rig.node("link 'Item 0'").await?.in_viewport);
    ensure!(!rig.node("link 'Item 1999'").await?.in_viewport);
    rig.steps(&[("click [<link 'Item 1999'>]", "Sent item=1999.")]).await
}

async fn nodes_have_boxes(backend: Backend) -> Result<()> {
    let rig = backend.open("mouse.html").await?;
    let expected = Rect { x: 600.0, y: 100.0, width: 200.0, height: 100.0 };
    same(rig.node("Canvas").await?.bounds, Some(expected))
}

async fn ids_stay_with_their_elements(backend: Backend) -> Result<()> {
    let rig = backend.open("changing.html").await?;
    let before = rig.node("button 'Keep'").await?.id;
    rig.steps(&[("click [<button 'Prepend'>]", "button 'New'")]).await?;
    same(rig.node("button 'Keep'").await?.id, before)
}

async fn ids_are_the_same_for_the_same_page(backend: Backend) -> Result<()> {
    for page in ["form.html", "frames.html"] {
        let direct = backend.open(page).await?.observe().await?.tree;
        let roundabout = backend.open("text.html").await?;
        roundabout.observe().await?;
        roundabout.act(&format!("goto [/{page}]")).await?;
        same(roundabout.observe().await?.tree, direct)?;
    }
    Ok(())
}

async fn ids_that_name_nothing_say_why(backend: Backend) -> Result<()> {
    let rig = backend.open("changing.html").await?;
    let click_removed = rig.fill_in("click [<button 'Vanish'>]").await?;
    let click_left_behind = rig.fill_in("click [<button 'Keep'>]").await?;
    rig.act(&click_removed).await?;
    rig.failures(&[
        (&click_removed, "stale id"),
        ("click [999999]", "unknown id"),
        ("click [7]", "unknown id"),
        ("click [4000000000]", "unknown id"),
    ])
    .await?;
    rig.act("goto [/form.html]").await?;
    rig.failures(&[(&click_left_behind, "stale id")]).await
}

async fn screenshot_is_the_viewport(backend: Backend) -> Result<()> {
    let viewport = Viewport { width: 1000, height: 600 };
    let rig =
        Rig::open(backend.0.as_ref(), &["mouse.html"], |spec| spec.viewport = viewport).await?;
    rig.has_value("[innerWidth, innerHeight]", json!([1000, 600])).await?;
    let (frame, _) = rig.picture().await?;
    same((frame.width, frame.height), (1000, 600))?;
    same(rig.pixel(700, 150).await?, [0, 128, 0])
}

async fn html_is_the_live_document(backend: Backend) -> Result<()> {
    let rig = backend.open("changing.html").await?;
    rig.act("click [<button 'Prepend'>]").await?;
    rig.act("type [<textbox 'Password'>] [hunter2] [0]").await?;
    rig.has_value("document.querySelector('input').getAttribute('value')", "hunter2").await?;
    let seen = rig.session.observe(Observe { html: true, ..Observe::TREE }).await?;
    let html = seen.html.context("no HTML")?;
    ensure!(
        html.starts_with("<!DOCTYPE html><html") && html.contains("<button>New</button>"),
        html
    );
    ensure!(!html.contains("hunter2"), html);
    Ok(())
}

async fn scripts_run_under_a_strict_policy(backend: Backend) -> Result<()> {
    let rig = backend.open("strict.html").await?;
    for (expression, expected) in [
        ("document.title", json!("Strict")),
        ("document.querySelector('a').outerText;", json!("Onward")),
        ("1 + 1 // a comment", json!(2)),
        ("Promise.resolve({a: [1, null]})", json!({ "a": [1, null] })),
        ("undefined", Value::Null),
        (r"'a\0b' + '😀'.slice(0, 1)", json!("a\0b\u{fffd}")),
    ] {
        rig.has_value(expression, expected).await?;
    }
    for broken in ["document.querySelector('b').outerText", "1 +", "Promise.reject(Error('no'))"] {
        let result = rig.session.evaluate(broken).await;
        ensure!(matches!(result, Err(BrowserError::Script(_))), "`{broken}` gave {result:?}");
    }
    rig.steps(&[("click [<link 'Onward'>]", "Sent strict.")]).await
}

async fn find_counts_matches(backend: Backend) -> Result<()> {
    let rig = backend.open("large.html").await?;
    same(rig.session.find("item 199", false).await?, 11)?;
    same(rig.session.find("no such words", false).await?, 0)?;
    same(rig.session.find("", false).await?, 0)
}

async fn documents_that_are_not_html_can_be_read(backend: Backend) -> Result<()> {
    let rig = backend.open("text.html").await?;
    rig.steps(&[
        ("goto [/slow?ms=0&type=text/plain&say=plain+words]", "'plain words'"),
        ("goto [/slow?ms=0&type=application/json&say=12345]", "12345"),
        ("goto [/slow?ms=0&type=text/html&say=]", "RootWebArea"),
    ])
    .await?;
    let drawing =
        "%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Ctext y='20'%3Edrawn%3C/text%3E%3C/svg%3E";
    rig.steps(&[(&format!("goto [/slow?ms=0&type=image/svg%2Bxml&say={drawing}]"), "'drawn'")])
        .await
}
