//! Fields of every kind, none of which may open a native popup.

use anyhow::{Context, Result, ensure};

use crate::rig::{Backend, Rig};

cases![
    typing_adds_to_a_field,
    filling_replaces_a_field,
    passwords_stay_secret,
    selects_work_without_their_popup,
    dates_and_sliders_work_without_their_popup,
    boxes_are_checked_through_their_labels,
    a_refused_form_shows_the_complaint,
    uploads_come_only_from_their_folder,
];

async fn typing_adds_to_a_field(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.steps(&[
        ("type [<textbox 'Name'>] [ Jr] [0]", "value: 'Ada Augusta King, Countess of Lovelace Jr'"),
        ("type [<textbox 'Email'>] [.org] [0]", "value: 'a-long-address@of-some-example.org'"),
        ("type [<spinbutton 'Count'>] [5] [0]", "value: '25'"),
        (r"type('<textbox 'Notes'>', '\nthree', enter=False)", r"value: 'one\ntwo\nthree'"),
        ("type [<textbox 'Story'>] [ upon a time] [0]", "value: 'Once upon a time'"),
        ("type [<searchbox 'Search'>] [blue mugs]", "Sent q=blue+mugs."),
    ])
    .await
}

async fn filling_replaces_a_field(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.steps(&[
        ("fill('<textbox 'Name'>', 'Grace')", "'Name' value: 'Grace' focused"),
        ("fill('<textbox 'Name'>', 'G')", "'Name' value: 'G' focused"),
        ("fill('<textbox 'Name'>', '日本')", "'Name' value: '日本' focused"),
        ("clear('<textbox 'Name'>')", "'Name' focused"),
        ("fill('<spinbutton 'Count'>', '-1.5')", "value: '-1.5'"),
        (r"fill('<textbox 'Notes'>', 'a\nb')", r"value: 'a\nb'"),
        ("fill('<textbox 'Story'>', 'The end')", "value: 'The end'"),
    ])
    .await?;
    rig.failures(&[
        ("fill('<spinbutton 'Count'>', 'many')", "such as 12.5"),
        ("fill('<textbox 'Code'>', 'a')", "not editable"),
        ("type [<textbox 'Code'>] [a]", "not editable"),
        ("type [<button 'Send'>] [a]", "not editable"),
        ("type [<heading>] [a]", "not editable"),
        (&format!("type [<textbox 'Name'>] [{}]", "a".repeat(5001)), "at most 5000"),
    ])
    .await
}

async fn passwords_stay_secret(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    for (action, secret) in [
        ("type [<textbox 'Password'>] [hun] [0]", true),
        ("keyboard_type('ter')", true),
        ("press [2]", true),
        ("fill('<textbox 'Email'>', 'a@b.c')", false),
        (r"keyboard_type('\thunter2')", true),
    ] {
        let target = rig.act(action).await?.target.context("no target")?;
        ensure!(target.secret == secret, "`{action}` had the target {target:?}");
    }
    rig.session.evaluate("void (document.querySelector('[type=password]').type = 'text')").await?;
    rig.shows("textbox 'Password' value: '•••••••'").await
}

async fn selects_work_without_their_popup(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.steps(&[
        ("select_option('<combobox 'Size'>', 'Large')", "'size=l'"),
        ("select_option('<combobox 'Size'>', 's')", "'Size' value: 'Small'"),
        ("click [<combobox 'Size'>]", "'Size' value: 'Small' focused: True"),
        ("press [ArrowDown]", "'Size' value: 'Medium'"),
        ("click [<option 'Large'>]", "'Size' value: 'Large'"),
        ("type [<combobox 'Size'>] [small]", "'Size' value: 'Small'"),
        ("select_option('<listbox 'Extras'>', ['Lid', 'Spoon'])", "value: 'Lid, Spoon'"),
        ("click [<option 'Saucer'>]", "'Extras' value: 'Saucer'"),
        ("click('<option 'Lid'>', modifiers=['Control'])", "value: 'Lid, Saucer'"),
    ])
    .await?;
    rig.failures(&[
        ("select_option('<combobox 'Size'>', 'Vast')", "'Small', 'Medium', 'Large'"),
        ("select_option('<combobox 'Size'>', 'Huge')", "has no option 'Huge'"),
        ("select_option('<combobox 'Size'>', ['Small', 'Large'])", "only one"),
        ("click [<option 'Huge'>]", "is disabled"),
        ("select_option('<textbox 'Name'>', 'a')", "not a list"),
    ])
    .await
}

async fn dates_and_sliders_work_without_their_popup(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.steps(&[
        ("click [<Date 'Day'>]", "Date 'Day' focused: True"),
        ("fill('<Date 'Day'>', '2024-02-29')", "'day=2024-02-29'"),
        ("type [<Date 'Day'>] [3/14/2024] [0]", "value: '2024-03-14'"),
        ("fill('<slider 'Volume'>', '8')", "'Volume' value: '8'"),
    ])
    .await?;
    rig.failures(&[
        ("fill('<Date 'Day'>', '2023-02-29')", "such as 2024-03-14"),
        ("fill('<slider 'Volume'>', '11')", "such as 10"),
    ])
    .await?;
    rig.shows("Date 'Day' value: '2024-03-14'").await
}

async fn boxes_are_checked_through_their_labels(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.steps(&[
        ("click [<checkbox 'Gift'>]", "'gift=true'"),
        ("check('<checkbox 'Gift'>')", "'gift=true'"),
        ("uncheck('<checkbox 'Gift'>')", "gift=true | gift=false'"),
        ("click [<checkbox 'Covered'>]", "covered=true'"),
        ("check('<checkbox 'Undisplayed'>')", "checkbox 'Undisplayed' checked: true"),
        ("check('<radio 'Post'>')", "radio 'Courier' checked: false"),
        ("check('<switch 'Dark'>')", "switch 'Dark' focused: True checked: true"),
    ])
    .await?;
    rig.failures(&[
        ("uncheck('<radio 'Post'>')", "did not change"),
        ("check('<button 'Send'>')", "not a checkbox"),
    ])
    .await
}

async fn a_refused_form_shows_the_complaint(backend: Backend) -> Result<()> {
    let rig = backend.open("form.html").await?;
    rig.act("clear('<textbox 'Name'>')").await?;
    rig.steps(&[("click [<button 'Send'>]", "required: True invalid: '")]).await
}

async fn uploads_come_only_from_their_folder(backend: Backend) -> Result<()> {
    let outer = tempfile::tempdir()?;
    let folder = outer.path().join("uploads");
    std::fs::create_dir(&folder)?;
    std::fs::write(folder.join("a.txt"), "first")?;
    std::fs::write(folder.join("b.txt"), "second")?;
    let private = outer.path().join("private.txt");
    std::fs::write(&private, "private")?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, folder.join("link.txt"))?;
    let rig = Rig::open(backend.0.as_ref(), &["upload.html"], |spec| spec.uploads = Some(folder));
    let rig = rig.await?;

    rig.steps(&[
        ("click [<button 'Photo'>]", ""),
        ("upload [<button 'Photo'>] [a.txt]", "button 'Photo' value: 'a.txt'"),
        ("upload_file('<button 'Attach'>', ['a.txt', 'b.txt'])", "value: 'a.txt, b.txt'"),
        ("upload [<button 'Pick'>] [b.txt]", "picked b.txt"),
        ("upload [<button 'Tucked away'>] [a.txt]", "'Tucked away' value: 'a.txt'"),
    ])
    .await?;
    rig.has_value("photo.files[0].text()", "first").await?;
    rig.failures(&[
        ("upload [<button 'Photo'>] [../private.txt]", "choose from 'a.txt', 'b.txt'"),
        (&format!("upload [<button 'Photo'>] [{}]", private.display()), "not in the upload folder"),
        ("upload [<button 'Photo'>] [link.txt]", "not in the upload folder"),
        ("upload [<button 'Photo'>] [.]", "not in the upload folder"),
        ("upload_file('<button 'Photo'>', ['a.txt', 'b.txt'])", "only one file"),
        ("upload [<heading>] [a.txt]", "no file chooser"),
    ])
    .await
}
