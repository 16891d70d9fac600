//! An author picks elements and selects text, and the page hears nothing of a pick.

use anyhow::{Context, Result, ensure};
use tiltyard_browser::{Picked, driver::Point};

use crate::{
    person::Person,
    rig::{Backend, same},
};

cases![a_pick_gives_a_locator_and_does_nothing_else, an_authors_selection_and_scene_are_known];

const IN_MUGS_ROW: &str = r##"[...document.querySelectorAll("#lines tr a")].find((it) => it.textContent.trim() === "Mug").closest("tr")"##;

async fn pick(author: &Person, node: &str) -> Result<Picked> {
    let mut picked = author.rig.session.picked();
    author.click(node).await?;
    picked.changed().await?;
    picked.borrow().clone().context("nothing was picked")
}

async fn a_pick_gives_a_locator_and_does_nothing_else(backend: Backend) -> Result<()> {
    let mut author = Person::authoring(backend, "picks.html").await?;
    let session = &author.rig.session;
    let (tree, blank) = (author.rig.outline().await?, author.rig.picture().await?.1);
    session.set_picking(Some("Buy two of the mug.")).await;
    author.hover("cell '$7.25'").await?;
    ensure!(author.rig.picture().await?.1 != blank, "nothing is outlined");

    let total =
        r#"[...document.querySelectorAll("dt")].find((it) => it.textContent.trim() === "Total")"#;
    let inner = r#"document.querySelector("iframe").contentDocument.querySelector("p.note")"#;
    for (node, locator, value) in [
        ("cell '$7.25'", format!("{IN_MUGS_ROW}.cells[1].innerText"), "$7.25"),
        (
            "textbox 'Count of 18'",
            format!(r#"{IN_MUGS_ROW}.cells[2].querySelector("input").value"#),
            "2",
        ),
        ("StaticText '$25.10'", format!("{total}.nextElementSibling.innerText"), "$25.10"),
        (
            "checkbox 'Gift'",
            r#"String(document.querySelector("input[name='gift']").checked)"#.into(),
            "false",
        ),
        ("StaticText 'Inside'", format!("{inner}.innerText"), "Inside"),
    ] {
        let picked = pick(&author, node).await?;
        same(
            (picked.locator.as_deref(), picked.value.as_str(), picked.whole),
            (Some(&*locator), value, true),
        )?;
        author.rig.has_value(&locator, value).await?;
    }
    let size = pick(&author, "combobox 'Size'").await?;
    author.rig.has_value(&size.locator.context("no locator")?, "M").await?;
    // What only its position or its own text would find is looked for in what holds it.
    let titles = r##"[...document.querySelector("#lines").querySelectorAll("a")].map((it) => it.innerText).join(" | ")"##;
    let body = r#"document.querySelector("body").innerText"#;
    for (node, locator) in [("StaticText 'two'", body), ("link 'Mug'", titles)] {
        let picked = pick(&author, node).await?;
        same((picked.locator.as_deref(), picked.whole), (Some(locator), false))?;
    }
    author.rig.has_value(titles, "Mug, large | Mug").await?;
    let secret = pick(&author, "textbox 'Secret'").await?;
    ensure!(secret.secret && !format!("{secret:?}").contains("hunter2"));
    pick(&author, "button 'Remove me'").await?;

    same(author.rig.outline().await?, tree)?;
    author.press("Escape").await?;
    session.picking().wait_for(|on| !on).await?;
    author.rig.has_value("heard.join()", "").await?;
    author.rig.has_value("document.getAnimations().length", 0).await?;
    author.click("checkbox 'Gift'").await?;
    author.has_done(&["click [checkbox 'Gift']"]).await
}

async fn an_authors_selection_and_scene_are_known(backend: Backend) -> Result<()> {
    let author = Person::authoring(backend, "picks.html").await?;
    let (rig, session) = (&author.rig, &author.rig.session);
    same(session.selection().await, Ok(Vec::new()))?;
    let (first, last) = (rig.node("cell '$9.50'").await?, rig.node("cell '$7.25'").await?);
    let (from, to) = (first.bounds.context("no box")?, last.bounds.context("no box")?);
    let from = Point { x: from.x + 1.0, y: from.y + from.height / 2.0 };
    author.drag(from, Point { x: to.x + to.width - 1.0, y: to.y + to.height / 2.0 }).await?;
    let link = rig.node("link 'Mug'").await?;
    // As WebKitGTK does when the app's own page has a selection.
    session.evaluate("getSelection().collapseToEnd()").await?;
    let lines = session.selection().await.map_err(anyhow::Error::msg)?;
    let lines: Vec<_> = lines.iter().map(|line| (line.text.as_str(), line.nodes[0])).collect();
    same(lines, [("$9.50", first.id), ("Mug", link.id), ("$7.25", last.id)])?;

    let button = rig.node("button 'Remove me'").await?;
    author.click("button 'Remove me'").await?;
    session.flush_recording().await;
    rig.lacks("Remove me").await?;
    let scene = session.take_scene(button.id).context("the click has no scene")?;
    ensure!(scene.iter().any(|node| node.id == button.id && node.name == "Remove me"));
    Ok(())
}
