//! Reading through the DOM, and the open list of a `<select>`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use tiltyard_model::{Found, Lookup};

use crate::{
    rig::{Backend, Rig, same},
    site::HOME,
};

cases![lookups_read_what_is_shown, an_open_list_is_in_screenshots_and_takes_the_mouse];

async fn look_up(rig: &Rig, lookup: Lookup) -> Result<Found> {
    rig.session.look_up(&lookup).await.map_err(|problem| anyhow!(problem))
}

async fn lookups_read_what_is_shown(backend: Backend) -> Result<()> {
    let rig = backend.open("ledger.html").await?;
    let table = async |near: Option<&str>| {
        let id = match near {
            Some(near) => Some(rig.node(near).await?.id),
            None => None,
        };
        match look_up(&rig, Lookup::Table { id }).await? {
            Found::Table { columns, rows, truncated: false } => Ok(json!([columns, rows])),
            other => bail!("{other:?}"),
        }
    };
    let orders = json!([
        ["Order", "Price / Net", "Price / Gross"],
        [["#1", "$1,000.00", "$1,200.00 paid"], ["#1", "free", "free"], ["#3", "4 5", ""]]
    ]);
    same(&table(None).await?, &orders)?;
    same(&table(Some("link '#1'")).await?, &orders)?;
    same(table(Some("table 'Totals'")).await?, json!([["", ""], [["Net", "3"], ["Tax", "1"]]]))?;
    same(table(Some("grid 'Stock'")).await?, json!([["Item", "Listed"], [["Mug", "[x]"]]]))?;

    let Found::Text { text, .. } = look_up(&rig, Lookup::Text { id: None }).await? else {
        bail!("no text")
    };
    ensure!(text.starts_with("Ledger\nPaid in full\non time. Stamp •••••••\nNet\t3\n"), "{text}");
    ensure!(text.ends_with("Shaded\nPress near Leave near"), "{text}");
    let id = Some(rig.node("button 'Press near'").await?.id);
    let in_frame = Found::Text { text: "Press near".into(), truncated: false };
    same(look_up(&rig, Lookup::Text { id }).await?, in_frame)?;

    let query = |selector: &str| look_up(&rig, Lookup::Query { selector: selector.into() });
    let Found::Elements { elements, total: 3 } = query("a[href]").await? else {
        bail!("not three links")
    };
    same(Vec::from_iter(elements.iter().map(|it| &*it.text)), ["#1", "Shaded", "Leave near"])?;
    same(&elements[0].attributes, &[("href".to_owned(), format!("{HOME}/orders/1"))])?;
    same(elements[2].id, rig.node("link 'Leave near'").await?.id)?;
    ensure!(!format!("{:?}", query("input").await?).contains("hunter2"));

    let heading = Some(rig.node("heading 'Ledger'").await?.id);
    for (lookup, words) in [
        (Lookup::Query { selector: "a[".into() }, "not a CSS selector"),
        (Lookup::Query { selector: "a".repeat(3000) }, "at most"),
        (Lookup::Text { id: Some(7) }, "unknown id"),
        (Lookup::Table { id: heading }, "no table"),
    ] {
        let problem = rig.session.look_up(&lookup).await.err().context(words)?;
        ensure!(problem.contains(words), "{problem}");
    }
    Ok(())
}

async fn an_open_list_is_in_screenshots_and_takes_the_mouse(backend: Backend) -> Result<()> {
    const PAGE: [u8; 3] = [0, 128, 0];
    const CHOSEN: [u8; 3] = [0x19, 0x67, 0xd2];
    let rig = backend.open("lists.html").await?;
    let markup = rig.session.evaluate("document.documentElement.outerHTML").await?;
    // Rows are 24 pixels high, and begin below the field at 130.
    rig.act("mouse_click(100, 115)").await?;
    same([rig.pixel(190, 166).await?, rig.pixel(190, 214).await?], [CHOSEN, [255; 3]])?;
    rig.has_value("document.documentElement.outerHTML", markup).await?;
    rig.act("mouse_click(100, 238)").await?;
    same(rig.pixel(190, 166).await?, CHOSEN).context("a disabled option")?;
    let target = rig.act("mouse_click(100, 142)").await?.target.context("no target")?;
    same(target.to_string(), "option 'Small'")?;
    rig.shows("'chose Small'").await?;
    same(rig.pixel(190, 214).await?, PAGE)?;

    for closing in
        ["press [Escape]", "press [Enter]", "mouse_click(100, 115)", "mouse_click(900, 9)"]
    {
        rig.act("click [<combobox 'Size'>]").await?;
        same(rig.pixel(190, 214).await?, [255; 3])?;
        rig.act(closing).await?;
        same(rig.pixel(190, 214).await?, PAGE).context(closing)?;
    }
    rig.act("click [<combobox 'Size'>]").await?;
    rig.steps(&[("click [<button 'Beneath'>]", "'chose Small | beneath'")]).await?;

    rig.act("mouse_click(400, 115)").await?;
    rig.act("scroll_at(400, 200, 0, 240)").await?;
    rig.steps(&[("mouse_click(400, 142)", "'Year' value: '1910'")]).await?;
    rig.has_value("scrollY", 0).await?;

    // It opens upwards, and reaches out of its frame.
    rig.act("click [<combobox 'Tone'>]").await?;
    same(rig.pixel(604, 644).await?, CHOSEN)?;
    rig.steps(&[("mouse_click(620, 668)", "'Tone' value: 'High'")]).await
}
