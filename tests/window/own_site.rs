//! From a running application to a task on it: its pack, a host that it needs, and its login.

use std::fs;

use crate::{
    app::{ADDRESS, App},
    authoring::editor::{Editor, TAKE},
    desktop::Desktop,
    docker::{Guestbook, Scope},
    own_application::{BERTH_TASK, OwnApplication, PASSWORD, files_with},
    support::{FEW_TASKS, Ran, Tiltyard, wait_until},
};

const DIALOG: &str = "ty-new-site-dialog";
const ROW: &str = "[data-site=logbook]";
const PANEL: &str = "ty-login-page aside";
const VARIABLE: &str = "LOGBOOK_ANN_PASSWORD";

#[test]
fn a_person_adds_a_running_application_and_records_its_login() {
    let Some(desktop) = Desktop::start() else { return };
    let (tiltyard, own) = (Tiltyard::new(), OwnApplication::start());
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Sites");
    app.click("ty-sites-page header button", "Add your own");
    app.click(&format!("{DIALOG} label"), "A running application");
    app.fill(&format!("{DIALOG} [name=source]"), &own.url);
    app.fill(&format!("{DIALOG} [name=name]"), "logbook");
    desktop.press("Return");
    app.see(&format!("{DIALOG} textarea"), "contains = \"Logbook\"");
    app.click(&format!("{DIALOG} button"), "Save");
    app.see(ROW, "attempts share its state");

    app.click(&format!("{ROW} button"), "Record login");
    app.click("ty-refused-list summary", "1 other host");
    app.click("ty-host-offer summary", &own.assets);
    assert_eq!(own.asset_requests(), 0);
    app.click("ty-host-offer button", "Allow");
    wait_until("the style sheet is fetched", || own.asset_requests() > 0);
    app.until(&format!("{PANEL} .primary[aria-disabled=false]"), |found| found.len() == 1);

    let path = tiltyard.data().join("packs/logbook/pack.toml");
    let edited = fs::read_to_string(&path).unwrap() + "# Ask Bo before changing this.\n";
    fs::write(&path, edited).unwrap();
    app.click_site((150, 90), 1);
    desktop.type_text(&format!("ann\t{PASSWORD}"));
    desktop.press("Return");
    app.see(&format!("{PANEL} li"), "Press Enter");
    app.click(&format!("{PANEL} button"), "I am logged in");
    app.see(".login-saved h1", "The login works");
    app.see(".login-saved", VARIABLE);
    app.click(".login-saved a", "Back to the site");
    app.see(ROW, "Set until Tiltyard ends");
    app.click(&format!("{ROW} button"), "Check");
    app.see(&format!("{ROW} .site-proof li[data-verdict=pass]"), "as ann");
    app.close();

    let pack = fs::read_to_string(&path).unwrap();
    for part in [
        "# Ask Bo before changing this.",
        r#"{ fill = { label = "Skipper" }, with = "{{account}}" }"#,
        r#"{ fill = { css = "input[name='word']" }, with = "{{password}}" }"#,
        r#"confirm = { page = "/", contains = "{{account}}" }"#,
    ] {
        assert!(pack.contains(part), "`{part}` is not in:\n{pack}");
    }
    assert_eq!(files_with(&tiltyard.data(), "low tide"), [""; 0].map(std::path::PathBuf::from));
    assert!(!fs::read_to_string(desktop.path("log")).unwrap().contains("low tide"));

    let tasks = tiltyard.file("berth.toml", BERTH_TASK);
    let run = ["run", "--tasks", &tasks, "--agent=solution"];
    let ran = Ran::of(tiltyard.command(&run).env(VARIABLE, PASSWORD));
    assert_eq!(ran.lines[0]["verdict"], "pass", "{ran:#?}");
}

#[test]
fn a_container_sites_login_survives_a_slip_and_serves_a_take_at_once() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let Some(scope) = Scope::new() else { return };
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    let path = book.folder.join("pack.toml");
    let whole = fs::read_to_string(&path).unwrap();
    fs::write(&path, whole.split("[[account]]").next().unwrap().replace("fingerprint =", "#"))
        .unwrap();
    fs::remove_dir_all(book.folder.join("tasks")).unwrap();
    let pages = book.folder.join("image/root/www/cgi-bin/index.cgi");
    let with_picture = "as $user\"; echo '<img src=http://static.test/face.png>'";
    fs::write(&pages, fs::read_to_string(&pages).unwrap().replace("as $user\"", with_picture))
        .unwrap();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Sites");
    app.click("[data-site=guestbook] .row-opener", "");
    app.click("[data-site=guestbook] button", "Record login");
    app.until(&format!("{PANEL} .primary[aria-disabled=false]"), |found| found.len() == 1);
    app.click(&format!("{PANEL} button"), "I am logged in");
    app.see(&format!("{PANEL} ty-problem-note"), "No password has been typed");

    let log_in = |password: &str| {
        app.type_address("/login/");
        app.see(ADDRESS, &format!("{}/login/", book.address()));
        app.see("ty-login-frame[aria-busy=false]", "");
        app.click_site((120, 116), 1);
        desktop.type_text(&format!("bob\t{password}\t"));
        desktop.press("Return");
        app.see(&format!("{PANEL} li"), "Click Log in");
    };
    log_in("wrong");
    app.click(&format!("{PANEL} button"), "I am logged in");
    app.see(&format!("{PANEL} ty-problem-note"), "Save it anyway");
    assert!(!fs::read_to_string(&path).unwrap().contains("[login]"));
    log_in("bob-secret");
    app.until(ADDRESS, |found| found.iter().any(|it| !it.says("/login/")));
    app.click(&format!("{PANEL} button"), "I am logged in");
    app.see(".login-saved h1", "The login works");
    assert_eq!(fs::read_to_string(&path).unwrap().matches("{ fill =").count(), 2);

    let editor = Editor::begin(&app, "guestbook", "Open my account.");
    editor.next("do the task");
    app.see(TAKE, "Recording");
    app.type_address("/account/");
    app.see_page("Logged in as bob");
    app.click("ty-refused-hosts summary", "1 other host");
    app.click("ty-host-offer summary", "http://static.test");
    app.click("ty-host-offer button", "Serve it from the site");
    app.see("ty-refused-hosts", "Answered by the site itself");
    assert!(fs::read_to_string(&path).unwrap().contains("aliases = [\"http://static.test\"]"));
    app.close();
    scope.assert_no_copies();
}
