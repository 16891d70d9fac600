//! A person's input becomes the steps that an agent would take, and replaying them ends the same.

use anyhow::{Result, ensure};
use tiltyard_browser::{
    Shortcut,
    driver::{Button, Input, Point},
};
use tiltyard_model::Observe;

use crate::{
    person::Person,
    rig::{Backend, same},
};

cases![
    a_form_is_recorded_a_step_a_field,
    a_choice_is_recorded,
    clicks_of_every_kind_are_recorded,
    only_a_hover_that_revealed_is_recorded,
    scrolling_is_one_step,
    frames_and_shadow_roots_are_recorded,
    a_person_follows_a_new_tab,
    shortcuts_go_to_the_app,
    an_agent_is_not_recorded,
    an_upload_is_recorded_by_name,
    observing_does_not_disturb_typing,
];

async fn a_form_is_recorded_a_step_a_field(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "form.html").await?;
    person.click_at(person.middle_of("textbox 'Email'").await?, Button::Left, 3).await?;
    person.press("Control+a").await?;
    person.types("me@exx").await?;
    person.press("Backspace").await?;
    person.send([Input::InsertText(".org".into())]).await?;
    person.press("Tab").await?;
    person.types("pw").await?;
    person.click("checkbox 'Covered'").await?;
    person.click("checkbox 'Undisplayed'").await?;
    person.click("textbox 'Notes'").await?;
    person.press("Control+a").await?;
    person.types("a").await?;
    person.press("Enter").await?;
    person.types("b").await?;
    person.click("spinbutton 'Count'").await?;
    person.press("Enter").await?;
    person.rig.shows("email=me%40ex.org&password=pw").await?;
    person
        .has_done(&[
            "click [textbox 'Email']",
            r#"fill("textbox 'Email'", "me@ex.org")"#,
            r#"press("textbox 'Email'", "Tab")"#,
            r#"fill("textbox 'Password'", "pw") (secret)"#,
            "click [checkbox 'Covered']",
            "click [checkbox 'Undisplayed']",
            "click [textbox 'Notes']",
            r#"fill("textbox 'Notes'", "a\nb")"#,
            "click [spinbutton 'Count']",
            r#"press("spinbutton 'Count'", "Enter")"#,
        ])
        .await?;
    person.is_matched_by_an_agent().await
}

async fn a_choice_is_recorded(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "form.html").await?;
    person.rig.session.evaluate("document.querySelector('select').focus()").await?;
    person.press("ArrowDown").await?;
    person.press("Escape").await?;
    let escape = r#"press("combobox 'Size'", "Escape")"#;
    person.has_done(&["select [combobox 'Size'] [Large]", escape]).await?;
    person.is_matched_by_an_agent().await
}

async fn clicks_of_every_kind_are_recorded(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "mouse.html").await?;
    let button = person.middle_of("button 'Press'").await?;
    person.click_at(button, Button::Left, 2).await?;
    person.click_at(button, Button::Middle, 1).await?;
    person.click_at(Point { x: 650.0, y: 130.0 }, Button::Left, 1).await?;
    person.drag(Point { x: 610.0, y: 110.0 }, Point { x: 700.0, y: 180.0 }).await?;
    let forged =
        "['pointerdown', 'pointerup'].map((type) => press.dispatchEvent(new PointerEvent(type)))";
    person.rig.session.evaluate(forged).await?;
    person
        .has_done(&[
            r#"dblclick("button 'Press'")"#,
            r#"click("button 'Press'", button="middle")"#,
            "mouse_click(650, 130)",
            "mouse_drag_and_drop(610, 110, 700, 180)",
        ])
        .await?;
    person.is_matched_by_an_agent().await
}

async fn only_a_hover_that_revealed_is_recorded(backend: Backend) -> Result<()> {
    for (menu, item) in [("link 'Kitchen'", "link 'Mugs'"), ("link 'Garden'", "link 'Spades'")] {
        let mut person = Person::at(backend.clone(), "menus.html").await?;
        person.hover("heading").await?;
        person.hover(menu).await?;
        person.click(item).await?;
        person.has_done(&[&format!("hover [{menu}]"), &format!("click [{item}]")]).await?;
        person.is_matched_by_an_agent().await?;
    }
    let mut person = Person::at(backend, "menus.html").await?;
    person.hover("link 'Kitchen'").await?;
    person.click("link 'Garden'").await?;
    person.has_done(&["click [link 'Garden']"]).await
}

async fn scrolling_is_one_step(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "reach.html").await?;
    let turn = Input::Wheel { at: Point { x: 1000.0, y: 400.0 }, delta_x: 0.0, delta_y: 80.0 };
    person.send([turn.clone(), turn.clone(), turn]).await?;
    person.has_done(&["scroll_at(1000, 400, 0, 240)"]).await?;
    person.is_matched_by_an_agent().await
}

async fn frames_and_shadow_roots_are_recorded(backend: Backend) -> Result<()> {
    for (page, field) in [("frames.html", "cross"), ("shadow.html", "closed")] {
        let field = format!("textbox 'Field {field}'");
        let mut person = Person::at(backend.clone(), page).await?;
        person.click(&field).await?;
        person.types("hi").await?;
        person
            .has_done(&[&format!("click [{field}]"), &format!(r#"fill("{field}", "hi")"#)])
            .await?;
        person.is_matched_by_an_agent().await?;
    }
    Ok(())
}

async fn a_person_follows_a_new_tab(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "links.html").await?;
    person.click("link 'In a new tab'").await?;
    person.rig.has_tabs(&["Links", "*Echo"]).await?;
    person.has_done(&["click [link 'In a new tab']", "tab_focus [1]"]).await?;
    person.is_matched_by_an_agent().await
}

async fn shortcuts_go_to_the_app(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "keys.html").await?;
    for chord in ["Control+f", "Control+l", "Alt+ArrowLeft", "F5", "Control+Tab", "Escape"] {
        person.press(chord).await?;
    }
    person.has_done(&["press [Escape]"]).await?;
    use Shortcut::{Address, Back, Find, NextTab, Reload};
    same(&person.shortcuts[..], [Find, Address, Back, Reload, NextTab])?;
    person.rig.shows("StaticText 'Escape'").await
}

async fn an_agent_is_not_recorded(backend: Backend) -> Result<()> {
    ensure!(backend.open("text.html").await?.session.recorded().is_none());
    Ok(())
}

async fn an_upload_is_recorded_by_name(backend: Backend) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("a.txt");
    std::fs::write(&file, "first")?;
    let mut person = Person::at(backend, "upload.html").await?;
    for button in ["button 'Attach'", "button 'Pick'"] {
        person.click(button).await?;
        person.chooses(file.clone()).await?;
    }
    person
        .has_done(&[
            r#"upload_file("button 'Attach'", ["a.txt"])"#,
            "click [button 'Pick']",
            r#"upload_file("button 'Pick'", ["a.txt"])"#,
        ])
        .await
}

async fn observing_does_not_disturb_typing(backend: Backend) -> Result<()> {
    let mut person = Person::at(backend, "keys.html").await?;
    person.click("textbox 'First'").await?;
    let everything = Observe { tree: true, screenshot: true, html: true };
    for part in ["one ", "two ", "three"] {
        let (typed, seen) =
            tokio::join!(person.types(part), person.rig.session.observe(everything));
        typed.and(seen.map_err(Into::into))?;
    }
    person
        .has_done(&["click [textbox 'First']", r#"fill("textbox 'First'", "one two three")"#])
        .await
}
