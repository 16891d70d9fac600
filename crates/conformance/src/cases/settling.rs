//! A step waits for what its action set off, and for nothing else. No case measures time: a step
//! that is wrongly held shows as one that reached its deadline.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::rig::Backend;

cases![
    a_step_waits_for_what_it_set_off,
    a_load_waits_for_its_requests,
    a_long_timer_is_not_waited_for,
    an_unanswered_request_holds_one_step,
    endless_work_holds_no_step,
    a_long_poll_holds_only_the_first_load,
    a_page_rests_while_it_has_nothing_planned,
];

async fn a_step_waits_for_what_it_set_off(backend: Backend) -> Result<()> {
    let rig = backend.open("work.html").await?;
    let works =
        ["fetch", "xhr", "timer", "chain", "debounce", "frames", "script", "frame", "transition"];
    for work in works {
        rig.steps(&[(&format!("click [<button '{work}'>]"), &format!("{work} done'"))]).await?;
        rig.is_settled(true).await?;
    }
    Ok(())
}

async fn a_load_waits_for_its_requests(backend: Backend) -> Result<()> {
    backend.open("work.html?fetch").await?.shows("'fetch done'").await
}

async fn a_long_timer_is_not_waited_for(backend: Backend) -> Result<()> {
    let rig = backend.open("work.html").await?;
    rig.act("click [<button 'distant'>]").await?;
    rig.is_settled(true).await?;
    rig.steps(&[("click [<button 'second'>]", ""), ("noop(1000)", "second done'")]).await
}

async fn an_unanswered_request_holds_one_step(backend: Backend) -> Result<()> {
    let rig = backend.open("work.html").await?;
    rig.act("click [<button 'never'>]").await?;
    rig.is_settled(false).await?;
    rig.steps(&[("click [<button 'fetch'>]", "fetch done'")]).await?;
    rig.is_settled(true).await
}

async fn endless_work_holds_no_step(backend: Backend) -> Result<()> {
    for endless in ["interval", "timeouts", "awaits", "animation", "spinner", "messages", "poll"] {
        let rig = backend.open(&format!("work.html?{endless}")).await?;
        rig.is_settled(true).await.context(endless)?;
        rig.steps(&[("click [<button 'debounce'>]", "debounce done'")]).await.context(endless)?;
        rig.is_settled(true).await.context(endless)?;
    }
    Ok(())
}

async fn a_long_poll_holds_only_the_first_load(backend: Backend) -> Result<()> {
    let rig = backend.open("work.html?never").await?;
    for action in ["click [<button 'timer'>]", "reload()"] {
        rig.act(action).await?;
        rig.is_settled(true).await.context(action)?;
    }
    Ok(())
}

async fn a_page_rests_while_it_has_nothing_planned(backend: Backend) -> Result<()> {
    const HOUR: Duration = Duration::from_secs(3600);
    for (plan, rests) in [
        ("0", true),
        ("setTimeout(() => {}, 7200e3)", true),
        ("clearTimeout(setTimeout(() => {}, 1800e3))", true),
        ("setTimeout(() => {}, 1800e3)", false),
        ("setInterval(() => {}, 1800e3)", false),
        ("setTimeout('0', 1800e3)", false),
        ("document.body.animate({ opacity: 0 }, 1800e3).id", false),
    ] {
        let rig = backend.open("text.html").await?;
        rig.session.evaluate(plan).await?;
        ensure!(rig.session.rests_for(HOUR).await == rests, "after `{plan}` it should be {rests}");
    }
    Ok(())
}
