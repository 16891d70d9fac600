//! Widgets that scripts build with no regard for assistive technology.

use anyhow::Result;

use crate::rig::Backend;

cases![
    a_control_that_is_hidden_from_readers_is_clicked,
    the_items_of_a_sortable_list_are_dragged,
    a_handle_is_known_by_its_cursor,
    an_icon_that_hovering_redraws_is_clicked,
    a_select_behind_a_scripted_list_is_offered,
    times_are_taken_as_fields_show_them,
];

async fn a_control_that_is_hidden_from_readers_is_clicked(backend: Backend) -> Result<()> {
    let rig = backend.open("icons.html").await?;
    rig.steps(&[("click [<generic '' clickable: True hint: 'icon up'>]", "StaticText 'up'")]).await
}

async fn the_items_of_a_sortable_list_are_dragged(backend: Backend) -> Result<()> {
    let rig = backend.open("handles.html").await?;
    let drag = "drag_and_drop('<StaticText 'Three'>', '<StaticText 'One'>')";
    rig.steps(&[(drag, "'Three,One,Two'")]).await
}

async fn a_handle_is_known_by_its_cursor(backend: Backend) -> Result<()> {
    let rig = backend.open("handles.html").await?;
    rig.shows("\n\tStaticText 'A map'\n").await?;
    rig.lacks("generic '' clickable: True\n").await?;
    let drag = "drag_and_drop('<generic '' clickable: True hint: corner>', '<region 'Mark'>')";
    rig.steps(&[(drag, "'size 300 by 150'")]).await
}

/// A press on a node that is then replaced makes no click.
async fn an_icon_that_hovering_redraws_is_clicked(backend: Backend) -> Result<()> {
    let rig = backend.open("redrawn.html").await?;
    let mut log = "'Clicked:".to_owned();
    for name in ["One", "Two"].repeat(5) {
        log += &format!(" {name}");
        rig.steps(&[(&format!("click [<button '{name}'>]"), &log)]).await?;
    }
    Ok(())
}

async fn a_select_behind_a_scripted_list_is_offered(backend: Backend) -> Result<()> {
    let rig = backend.open("replaced.html").await?;
    rig.lacks("Folded").await?;
    rig.steps(&[("select [<combobox 'Size'>] [Large]", "button 'Size: Large'")]).await
}

async fn times_are_taken_as_fields_show_them(backend: Backend) -> Result<()> {
    let rig = backend.open("times.html").await?;
    rig.steps(&[
        ("fill('<InputTime>', '7:55 PM')", "value: '19:55'"),
        ("fill('<InputTime>', '12:05am')", "value: '00:05'"),
        ("fill('<InputTime>', '12:30 pm')", "value: '12:30'"),
        ("fill('<DateTime>', '3/14/2024, 9:30 PM')", "value: '2024-03-14T21:30'"),
    ])
    .await?;
    rig.failures(&[
        ("fill('<InputTime>', '13:05 PM')", "such as 09:30"),
        ("fill('<InputTime>', '13:05:00 PM')", "such as 09:30"),
    ])
    .await
}
