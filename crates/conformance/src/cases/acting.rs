//! The mouse, the keyboard and scrolling, and why they fail.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::rig::{Backend, same};

cases![
    clicks_are_trusted,
    coordinates_reach_the_page,
    hovering_opens_menus,
    awkward_targets_are_reached,
    a_moving_target_is_waited_for,
    a_blocked_click_says_why,
    a_modal_dialog_stands_alone,
    keys_are_trusted,
    a_page_scrolls_by_its_height,
    the_wheel_scrolls_what_it_is_over,
    dragging_with_mouse_events,
    dragging_with_drag_events,
];

async fn clicks_are_trusted(backend: Backend) -> Result<()> {
    let rig = backend.open("mouse.html").await?;
    let acted = rig.act("click [<button 'Press'>]").await?;
    same(acted.target.context("no target")?.to_string(), "button 'Press'")?;
    rig.shows("click 1 trusted").await?;
    rig.steps(&[
        ("click [<button 'Press'>]", "click 1 trusted | click 1 trusted'"),
        ("dblclick('<button 'Press'>')", "click 2 trusted | dblclick'"),
        ("click('<button 'Press'>', button='right')", "contextmenu"),
        ("click('<button 'Press'>', button='middle')", "middle"),
        ("click('<button 'Press'>', modifiers=['Shift'])", "click 1 trusted shift'"),
        ("click [<button 'Press'>]", "click 1 trusted'"),
    ])
    .await
}

async fn coordinates_reach_the_page(backend: Backend) -> Result<()> {
    let rig = backend.open("mouse.html").await?;
    rig.steps(&[
        ("mouse_click(610, 120)", "down 10,20 | up 10,20'"),
        ("mouse_down(620, 130)", "down 20,30'"),
        ("mouse_up(700, 150)", "up 100,50'"),
        ("mouse_drag_and_drop(601, 101, 750, 190)", "down 1,1 | up 150,90'"),
    ])
    .await?;
    rig.failures(&[("mouse_click(1280, 10)", "outside"), ("mouse_move(5, -1)", "outside")]).await
}

async fn hovering_opens_menus(backend: Backend) -> Result<()> {
    let rig = backend.open("menus.html").await?;
    rig.lacks("Mugs").await?;
    rig.steps(&[("hover [<link 'Kitchen'>]", "link 'Mugs'")]).await?;
    let click_mugs = rig.fill_in("click [<link 'Mugs'>]").await?;
    rig.steps(&[("hover [<link 'Garden'>]", "link 'Spades'")]).await?;
    rig.failures(&[(&click_mugs, "hidden")]).await?;
    rig.steps(&[("click [<link 'Spades'>]", "Sent spades.")]).await
}

async fn awkward_targets_are_reached(backend: Backend) -> Result<()> {
    let rig = backend.open("reach.html").await?;
    rig.steps(&[
        ("click [<button 'Far below'>]", "far'"),
        ("click [<button 'In a pane'>]", "pane'"),
        ("click [<button 'Under the bar'>]", "under'"),
        ("click [<link 'wraps over two lines'>]", "wrapped'"),
        ("click [<button 'Half covered'>]", "half'"),
        ("click [<generic '' clickable>]", "card'"),
        ("click [<StaticText 'Plain words'>]", "words'"),
        ("click [<link 'Around a float'>]", "float'"),
    ])
    .await
}

async fn a_moving_target_is_waited_for(backend: Backend) -> Result<()> {
    let rig = backend.open("moving.html").await?;
    rig.steps(&[("click [<button 'Start'>]", ""), ("click [<button 'Slider'>]", "hit at rest")])
        .await
}

async fn a_blocked_click_says_why(backend: Backend) -> Result<()> {
    let rig = backend.open("blocked.html").await?;
    rig.failures(&[
        ("click [<button 'Off'>]", "is disabled"),
        ("click [<button 'Said to be off'>]", "is disabled"),
        ("type [<textbox 'In a disabled group'>] [a]", "is disabled"),
        ("click [<button 'Buried'>]", "region 'Cookie notice'"),
        ("click [<link 'Out of sight'>]", "is hidden"),
    ])
    .await?;
    let fold = rig.fill_in("click [<button 'Fold'>]").await?;
    rig.act(&fold).await?;
    rig.failures(&[(&fold, "is hidden")]).await?;
    rig.steps(&[("hover [<button 'Off'>]", ""), ("click [<button 'Accept'>]", "")]).await?;
    rig.steps(&[("click [<button 'Buried'>]", "'buried'")]).await
}

async fn a_modal_dialog_stands_alone(backend: Backend) -> Result<()> {
    let rig = backend.open("blocked.html").await?;
    let click_behind = rig.fill_in("click [<button 'Ask'>]").await?;
    let fill_behind = rig.fill_in("fill('<textbox 'Note'>', 'a')").await?;
    rig.steps(&[(&click_behind, "dialog 'Question' modal: True")]).await?;
    rig.lacks("button 'Ask'").await?;
    rig.failures(&[(&click_behind, "dialog 'Question'"), (&fill_behind, "dialog 'Question'")])
        .await?;
    rig.steps(&[("press [Escape]", "button 'Ask'")]).await
}

async fn keys_are_trusted(backend: Backend) -> Result<()> {
    let rig = backend.open("keys.html").await?;
    rig.steps(&[
        ("focus('<textbox 'First'>')", "textbox 'First' focused: True"),
        ("keyboard_type('aB!é日😀')", "value: 'aB!é日😀'"),
        ("press [Backspace]", "value: 'aB!é日'"),
        ("press [Control+a]", "Control+a'"),
        ("keyboard_insert_text('new')", "value: 'new'"),
        ("keyboard_down('Shift')", ""),
        ("press [ArrowLeft]", "Shift+ArrowLeft'"),
        ("keyboard_up('Shift')", ""),
        ("press [Delete]", "value: 'ne'"),
        ("press [Tab]", "textbox 'Second' focused: True"),
        ("press [Shift+Tab]", "textbox 'First' value: 'ne' focused: True"),
        ("press('<button 'Go'>', 'Space')", "pressed'"),
    ])
    .await?;
    rig.lacks("untrusted").await?;
    rig.failures(&[("focus('<heading>')", "cannot take the focus")]).await
}

async fn a_page_scrolls_by_its_height(backend: Backend) -> Result<()> {
    let rig = backend.open("reach.html").await?;
    for (action, position) in
        [("scroll [down]", 720), ("scroll [down]", 1440), ("scroll [up]", 720)]
    {
        rig.act(action).await?;
        rig.has_value("scrollY", position).await?;
    }
    ensure!(!rig.node("button 'Half covered'").await?.in_viewport);
    Ok(())
}

async fn the_wheel_scrolls_what_it_is_over(backend: Backend) -> Result<()> {
    let rig = backend.open("reach.html").await?;
    let positions = "[Math.round(pane.scrollTop), Math.round(scrollY)]";
    rig.act("scroll_at(650, 150, 0, 160)").await?;
    rig.has_value(positions, json!([160, 0])).await?;
    rig.act("mouse_move(1000, 400)").await?;
    rig.act("scroll(0, 240)").await?;
    rig.has_value(positions, json!([160, 240])).await
}

async fn dragging_with_mouse_events(backend: Backend) -> Result<()> {
    let rig = backend.open("drag.html").await?;
    let drag = "drag_and_drop('<generic 'Token'>', '<region 'Tray'>')";
    rig.failures(&[("drag_and_drop('<generic 'Token'>', '5')", "unknown id")]).await?;
    rig.steps(&[(drag, "'token in tray'")]).await
}

async fn dragging_with_drag_events(backend: Backend) -> Result<()> {
    let rig = backend.open("drag.html").await?;
    rig.steps(&[("drag_and_drop('<generic 'Card'>', '<region 'Tray'>')", "'card in tray'")]).await
}
