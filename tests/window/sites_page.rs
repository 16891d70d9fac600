//! The Sites page, on a tiny pack that can be made to fail.

use std::{fs, os::unix::fs::PermissionsExt};

use reqwest::{
    Url,
    blocking::Client,
    header::{COOKIE, SET_COOKIE},
    redirect::Policy,
};

use crate::{
    app::App,
    desktop::Desktop,
    docker::{Guestbook, Held, Scope, docker},
    site_row::SiteRow,
    support::{FEW_TASKS, Tiltyard, wait_until},
};

const SEARCH: &str = "ty-sites-page [type=search]";
const QUESTION: &str = "ty-confirm-dialog dialog";
const ANSWERS: &str = "ty-confirm-dialog .button";
const LOG: &str = "ty-logs-dialog pre";
const SEED: &str = r#"["guestbook", "seed"]"#;

#[test]
fn a_person_takes_a_site_through_its_life() {
    let Some(scope) = Scope::new() else { return };
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let guestbook = Guestbook::copy_into(&tiltyard.data().join("packs"));
    let app =
        App::start_as(&desktop, tiltyard.command(&[FEW_TASKS]).env("PATH", with_opener(&desktop)));
    let row = SiteRow { app: &app, pack: "guestbook" };
    app.go_to("Sites");
    app.fill(SEARCH, "guestbook");
    app.see_count("[data-site]", 1);
    desktop.press("Down");
    desktop.press("Return");
    row.see(".site-account", "ada ada-secret");

    decline_a_large_pack(&row, &guestbook, &scope);
    cancel_a_start(&row, &guestbook, &scope);
    fail_and_try_again(&row, &guestbook);

    row.see("td.figure", "B");
    row.press("Open");
    let opened = || fs::read_to_string(desktop.path("opened")).unwrap_or_default();
    wait_until("the browser is opened", || opened().trim() == guestbook.address());
    row.press("Logs");
    app.see(LOG, "The guestbook is open");
    desktop.press("Escape");

    break_and_reset(&row, &scope);
    row.press("Check");
    row.see(".site-proof li", "change gone");
    row.see(".badge", "Running");
    let steps = app.all(&row.part(".site-proof li"));
    assert!(steps.len() > 4 && steps.iter().all(|step| step.says("Passed")), "{steps:#?}");

    row.work("Stop Guestbook", "Prepared");
    assert_eq!(scope.running("standing"), [""; 0]);
    row.press("Remove");
    app.click(ANSWERS, "Remove");
    row.see(".badge", "Not prepared");
    app.click("ty-sites-page header button", "Clear leftovers");
    app.click(ANSWERS, "Clear");
    app.see("ty-sites-page header", "no leftovers");
    assert_eq!(scope.held(), Held::default());
}

#[test]
fn a_missing_engine_and_a_broken_pack_are_explained_in_place() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let packs = tiltyard.data().join("packs");
    fs::create_dir_all(&packs).unwrap();
    fs::write(packs.join("mine.toml"), r#""<b>bold</b>" = 1"#).unwrap();
    let host = format!("unix://{}", desktop.path("absent.sock").display());
    let app = App::start_as(&desktop, tiltyard.command(&[FEW_TASKS]).env("DOCKER_HOST", host));

    app.go_to("Sites");
    let warnings = app.see_count(".site-warnings section", 2);
    assert!(warnings[0].says("absent.sock"), "{warnings:#?}");
    assert!(warnings[1].says("mine") && warnings[1].says("<b>bold</b>"), "{warnings:#?}");
    let row = SiteRow { app: &app, pack: "mediawiki" };
    row.see(".badge", "Unavailable");
    assert!(!app.see(&row.part(".button"), "Start").enabled);

    fs::remove_file(packs.join("mine.toml")).unwrap();
    app.see_count(".site-warnings section", 1);
    row.press("Tasks");
    app.see("[data-unavailable]", "mediawiki is not set up");
}

#[test]
fn a_built_in_site_opens_in_the_systems_browser_logged_in() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let mut command = tiltyard.command(&[FEW_TASKS]);
    let app = App::start_as(&desktop, command.env("PATH", with_opener(&desktop)));
    app.go_to("Sites");
    app.see_count("ty-builtin-sites fieldset button", tiltyard_world::all_sites().len());
    app.click("ty-builtin-sites button", "shop");
    let opened = || fs::read_to_string(desktop.path("opened")).unwrap_or_default();
    wait_until("the browser is opened", || opened().ends_with('\n'));

    let entrance = Url::parse(opened().trim()).unwrap();
    let port = entrance.port().unwrap();
    let client = Client::builder().no_proxy().redirect(Policy::none());
    let client = client.resolve("shop.localhost", ([127, 0, 0, 1], port).into()).build().unwrap();
    let entered = client.get(entrance.clone()).send().unwrap();
    let cookie = entered.headers()[SET_COOKIE].to_str().unwrap().split(';').next().unwrap();
    let orders = client.get(entrance.join("/orders").unwrap()).header(COOKIE, cookie).send();
    assert!(orders.unwrap().text().unwrap().contains("Nora"));
    assert_eq!(client.get(format!("http://127.0.0.1:{port}/")).send().unwrap().status(), 404);
}

fn decline_a_large_pack(row: &SiteRow, guestbook: &Guestbook, scope: &Scope) {
    let size = "disk = \"70 GB\"\ntitle =";
    guestbook.edit("title =", size);
    row.see(".site-actions", "Needs 70 GB");
    row.press("Start");
    row.app.see(QUESTION, "70 GB");
    row.app.desktop.press("Return");
    row.app.see_count(QUESTION, 0);
    guestbook.edit(size, "title =");
    row.app.until(&row.part(".site-actions"), |cells| !cells[0].says("Needs"));
    row.see(".badge", "Not prepared");
    assert_eq!(scope.held(), Held::default());
}

fn cancel_a_start(row: &SiteRow, guestbook: &Guestbook, scope: &Scope) {
    let endless = r#""sleep 86400""#;
    guestbook.edit(SEED, endless);
    row.press("Start");
    wait_until("the site is being prepared", || !scope.running("preparing").is_empty());
    row.press("Cancel");
    row.see(".badge", "Not prepared");
    wait_until("its container has gone", || scope.held().containers.is_empty());
    guestbook.edit(endless, SEED);
}

fn fail_and_try_again(row: &SiteRow, guestbook: &Guestbook) {
    let failing = r#""echo '<i>no seed</i>' >&2; exit 3""#;
    guestbook.edit(SEED, failing);
    row.press("Start");
    row.see("ty-problem-note", "<i>no seed</i>");
    guestbook.edit(failing, SEED);
    row.work("Try again", "Running");
    row.app.see_count(&row.part("ty-problem-note p"), 0);
}

fn break_and_reset(row: &SiteRow, scope: &Scope) {
    let app = row.app;
    app.click(SEARCH, "");
    let container = scope.running("standing").remove(0);
    docker(&["exec", &container, "guestbook", "break"]);
    row.see(".badge", "Unhealthy");
    row.see("ty-problem-note", "503");
    app.see_focus(SEARCH);

    // Each probe adds a line to the output that the note quotes.
    app.click(&row.part("ty-problem-note button"), "Dismiss");
    // The note has a Logs button of its own, which goes with it.
    app.see_count(&row.part("ty-problem-note p"), 0);
    row.press("Logs");
    let lines = app.see(LOG, "broken").text.matches("broken").count();
    app.until(LOG, |log| log[0].text.matches("broken").count() > lines + 1);
    app.desktop.press("Escape");
    assert_eq!(app.all(&row.part("ty-problem-note p")), []);
    row.work("Reset", "Running");
}

/// A `PATH` on which `xdg-open` only notes its address in the file `opened`.
fn with_opener(desktop: &Desktop) -> String {
    let opener = desktop.path("xdg-open");
    fs::write(&opener, "#!/bin/sh\necho \"$1\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{}", opener.parent().unwrap().display(), std::env::var("PATH").unwrap())
}
