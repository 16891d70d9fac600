//! Alerts, confirms and prompts, which stop the page until they are answered.

use anyhow::{Result, ensure};
use tiltyard_model::Observe;

use crate::rig::Backend;

cases![
    a_dialog_appears_in_the_tree,
    dialogs_take_every_answer,
    a_page_can_ask_before_it_is_left,
    a_start_page_can_open_a_dialog,
];

async fn a_dialog_appears_in_the_tree(backend: Backend) -> Result<()> {
    let rig = backend.open("dialogs.html").await?;
    let everything = Observe { tree: true, screenshot: true, html: true };
    rig.session.observe(everything).await?;
    rig.failures(&[("accept_dialog()", "no alert")]).await?;
    rig.steps(&[("click [<button 'Confirm'>]", "alertdialog 'Sure?'")]).await?;
    let seen = rig.session.observe(everything).await?;
    ensure!(seen.settled && seen.screenshot.is_some() && seen.html.is_some());
    ensure!(rig.session.view().borrow().dialog.is_some());
    ensure!(rig.session.evaluate("1").await.is_err());
    rig.failures(&[("click [<button 'Alert'>]", "dialog is open"), ("go_back", "dialog is open")])
        .await?;
    rig.steps(&[("click [<button 'Cancel'>]", "'confirmed false'")]).await?;
    rig.lacks("alertdialog").await
}

async fn dialogs_take_every_answer(backend: Backend) -> Result<()> {
    let rig = backend.open("dialogs.html").await?;
    rig.steps(&[
        ("click [<button 'Alert'>]", "alertdialog 'First'"),
        ("click [<button 'OK'>]", "alertdialog 'Second'"),
        ("press [Enter]", "'alerted'"),
        ("click [<button 'Confirm'>]", "button 'Cancel'"),
        ("accept_dialog()", "confirmed true'"),
        ("click [<button 'Prompt'>]", "textbox 'Reply' value: 'Ada'"),
        ("accept_dialog()", "prompted Ada'"),
        ("click [<button 'Prompt'>]", ""),
        ("accept_dialog('Grace')", "prompted Grace'"),
        ("click [<button 'Prompt'>]", ""),
        ("type [<textbox 'Reply'>] [Edsger] [0]", "value: 'Edsger'"),
        ("click [<button 'OK'>]", "prompted Edsger'"),
        ("click [<button 'Prompt'>]", ""),
        ("dismiss_dialog()", "prompted null'"),
        ("click [<button 'Soon'>]", "alertdialog 'Late'"),
        ("press [Escape]", ""),
        ("click [<link 'Delete'>]", "alertdialog 'Delete it?'"),
        ("accept_dialog()", "Sent deleted."),
    ])
    .await
}

async fn a_page_can_ask_before_it_is_left(backend: Backend) -> Result<()> {
    let rig = backend.open("dialogs.html").await?;
    rig.steps(&[
        ("click [<button 'Guard'>]", ""),
        ("click [<link 'Leave'>]", "alertdialog 'Leave this page?"),
        ("dismiss_dialog()", "RootWebArea 'Dialogs'"),
    ])
    .await?;
    rig.is_settled(true).await?;
    rig.steps(&[("goto [/echo?left]", "alertdialog"), ("accept_dialog()", "Sent left.")]).await
}

async fn a_start_page_can_open_a_dialog(backend: Backend) -> Result<()> {
    let rig = backend.open("dialogs.html?greet").await?;
    rig.shows("alertdialog 'Welcome'").await?;
    rig.steps(&[("accept_dialog()", "button 'Alert'")]).await
}
