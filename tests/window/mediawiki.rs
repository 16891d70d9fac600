//! A person attempts a task on a real application in containers.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tiltyard_probe::is_full_test;

use crate::{
    app::{App, CHECKS, FIND, STEPS, VERDICT},
    desktop::Desktop,
    docker::{Scope, try_docker},
    site_row::SiteRow,
    support::{FEW_TASKS, Tiltyard, skip_unless, text},
};

const BASE_IMAGE: &str = "tiltyard-base:bookworm";
const EDIT_BOX: (i32, i32) = (700, 350);

#[test]
fn a_person_starts_mediawiki_and_edits_a_page_and_the_next_attempt_finds_the_edit_gone() {
    // The test of authoring has a person on MediaWiki too, and `sites check` proves its reset.
    if !skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let _port = hold_its_port();
    let Some(scope) = scope_for_mediawiki() else { return };
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let listed = ["--tasks=mediawiki", "tasks", "list", "--only=*add-sentence*"];
    let task = tiltyard.lines(&listed).remove(0);
    let (id, intent) = (text(&task["id"]), text(&task["intent"]));
    let sentence = intent.split('"').nth(1).unwrap();
    let article = intent.split_once("the article ").unwrap().1.split(',').next().unwrap();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);

    app.click("ty-tasks-page header button", "seed");
    app.click(".suite-packs button", "MediaWiki");
    app.click("[data-unavailable] a", "Start mediawiki");
    let row = SiteRow { app: &app, pack: "mediawiki" };
    row.see(".badge", "Not prepared");
    row.work("Start MediaWiki", "Running");
    row.press("Tasks");
    app.see("ty-tasks-page tbody tr:not([data-unavailable])", "");

    app.start(&id);
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "shows the sentence");
    app.type_address(&format!("/index.php?title={article}&action=edit"));
    app.see_page(&format!("Editing {article}"));
    app.click_site(EDIT_BOX, 1);
    app.see(STEPS, "Wikitext source editor");
    desktop.press("ctrl+End");
    desktop.type_text(sentence);
    // Enter in the summary saves.
    desktop.press("Tab");
    desktop.type_text("One more fact");
    desktop.press("Return");
    app.see(&format!("{CHECKS}[data-verdict=pass]"), "shows the sentence");
    app.see_count(&format!("{CHECKS}:not([data-verdict=pass])"), 0);
    find_in_article(&app, article, sentence, "1 match");
    app.click("ty-answer-form button", "Finish");
    assert!(!app.see(".verdict-card", "Passed").says("shared state"));

    app.click(".verdict-card button", "Try again");
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "shows the sentence");
    find_in_article(&app, article, sentence, "0 matches");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Failed");

    app.go_to("Sites");
    row.work("Stop MediaWiki", "Prepared");
    app.close();
    scope.assert_no_copies();
}

/// A standing copy listens on the pack's own port, so only one test can have one.
pub fn hold_its_port() -> MutexGuard<'static, ()> {
    static PORT: Mutex<()> = Mutex::new(());
    PORT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives nothing, and says so, where the site cannot be built.
pub fn scope_for_mediawiki() -> Option<Scope> {
    let scope = Scope::new()?;
    let has_base = try_docker(&["image", "inspect", BASE_IMAGE]).is_ok();
    let why = format!("`{BASE_IMAGE}` is absent; run scripts/base-image");
    skip_unless(has_base, &why).then_some(scope)
}

/// Loads the article anew, and uses find in page.
fn find_in_article(app: &App, article: &str, words: &str, count: &str) {
    app.type_address("/wiki/Special:BlankPage");
    app.see_page("Blank page");
    app.type_address(&format!("/wiki/{article}"));
    app.see_page(article);
    app.click(".toolbar button", "Find in page");
    // An empty page would have no matches either.
    app.fill(FIND, article);
    app.see("ty-find-bar output:not([data-none])", "match");
    // A late match in the site can take the selection away, so the text is not replaced by one.
    article.chars().for_each(|_| app.desktop.press("BackSpace"));
    app.until(FIND, |found| found[0].text.is_empty());
    app.desktop.type_text(words);
    app.see(FIND, words);
    app.until("ty-find-bar output", |found| found[0].text == count);
    app.desktop.press("Escape");
    app.see_count(FIND, 0);
}
