//! Acting inside frames and shadow roots.

use anyhow::{Context, Result, ensure};

use crate::rig::Backend;

cases![
    frames_of_any_origin_take_actions,
    a_frame_can_navigate,
    shadow_roots_take_actions,
    unusual_frames_take_actions,
    a_frame_that_may_run_no_scripts_takes_actions,
];

async fn frames_of_any_origin_take_actions(backend: Backend) -> Result<()> {
    let rig = backend.open("frames.html").await?;
    for name in ["same", "cross", "nested"] {
        rig.steps(&[
            (&format!("click [<button 'Press {name}'>]"), &format!("'{name} pressed'")),
            (&format!("type [<textbox 'Field {name}'>] [ab] [0]"), &format!("{name}' value: 'ab'")),
            (&format!("fill('<textbox 'Field {name}'>', 'cd')"), &format!("{name}' value: 'cd'")),
        ])
        .await?;
        let target = rig.act("press [e]").await?.target.context("no target")?;
        ensure!(target.name == format!("Field {name}"), "the focus was on {target}");
    }
    rig.steps(&[
        ("click [<button 'Inline'>]", "button 'Inline pressed'"),
        ("type [<textbox '' value: 'Written'>] [ here] [0]", "value: 'Written here'"),
    ])
    .await
}

async fn a_frame_can_navigate(backend: Backend) -> Result<()> {
    let rig = backend.open("frames.html").await?;
    let click_left_behind = rig.fill_in("click [<button 'Press cross'>]").await?;
    rig.steps(&[("click [<link 'Leave cross'>]", "'Arrived'")]).await?;
    rig.failures(&[(&click_left_behind, "stale id")]).await?;
    let click_removed = rig.fill_in("click [<button 'Press same'>]").await?;
    rig.session.evaluate("document.querySelector('iframe').remove()").await?;
    rig.failures(&[(&click_removed, "stale id")]).await
}

async fn shadow_roots_take_actions(backend: Backend) -> Result<()> {
    let rig = backend.open("shadow.html").await?;
    for mode in ["open", "closed"] {
        rig.steps(&[
            (&format!("click [<button 'Slotted {mode}'>]"), &format!("{mode} pressed'")),
            (&format!("type [<textbox 'Field {mode}'>] [a] [0]"), &format!("{mode}' value: 'a'")),
            (&format!("click [<generic 'Chip {mode}'>]"), &format!("{mode} chip'")),
        ])
        .await?;
    }
    Ok(())
}

async fn unusual_frames_take_actions(backend: Backend) -> Result<()> {
    let rig = backend.open("sandboxes.html").await?;
    rig.is_settled(true).await?;
    for name in ["opaque", "scaled", "shadowed"] {
        rig.steps(&[(&format!("click [<button 'Press {name}'>]"), &format!("'{name} pressed'"))])
            .await?;
    }
    Ok(())
}

async fn a_frame_that_may_run_no_scripts_takes_actions(backend: Backend) -> Result<()> {
    let rig = backend.open("sandboxes.html").await?;
    rig.steps(&[("click [<checkbox 'Scriptless'>]", "checked: true")]).await
}
