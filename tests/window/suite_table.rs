//! The suite table, from a hand-written file to another person's blind pass.

use std::fs;

use crate::{
    app::{App, VERDICT},
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
};

const BRANDS: &str = r#"sites = ["shop"]
kind = "navigate"
intent = "Show all brands."
check = { url = "/brands" }
solution = { steps = [{ goto = "/brands" }] }
"#;

#[test]
fn tasks_are_proven_from_the_table_and_solved_blind_by_another_person() {
    let Some(desktop) = tiltyard_probe::is_full_test().then(Desktop::start).flatten() else {
        return;
    };
    let tiltyard = Tiltyard::new();
    let folder = tiltyard.data().join("my-tasks");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("brands.toml"), BRANDS).unwrap();
    let lost = BRANDS
        .replace("{ goto", "{ goto = '/cart' }, { click = 'link', name = 'Nowhere' }, { goto");
    fs::write(folder.join("lost.toml"), lost.replace("Show all", "Get lost among")).unwrap();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Author");
    app.click("ty-suite-table button", "Prove the rest");
    assert!(!app.see("tr[data-standing=failing]", "").says("stuck"), "it spoils a blind attempt");
    app.click("tr[data-standing=failing] summary", "Show why");
    app.see("tr[data-standing=failing]", "stuck at step 2");
    app.see("tr[data-standing=proven]", "shop/brands.0");
    app.see_count("ty-suite-table ty-proof-progress", 0);

    app.click("tr[data-standing=proven] button", "Attempt it blind");
    app.fill("ty-blind-dialog input", "Bob");
    app.see_count("ty-suite-table details[open]", 0);
    desktop.press("Return");
    app.see(".stage-task", "Show all brands.");
    app.wait_for_site();
    app.type_address("/brands");
    app.see_page("Brands");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");
    assert_eq!(tiltyard.column("SELECT actor || ' ' || mode FROM attempts"), ["Bob measured"]);
    app.go_to("Author");
    app.see("tr[data-standing=blind]", "Passed: Bob");

    app.click("tr[data-standing=failing] .row-opener", "Get lost");
    app.see("ty-proof-section[data-state=failed]", "Not proven");
    app.click("ty-proof-section button", "Prove it again");
    app.click("li[data-finding=wrong] button", "Replay");
    app.see("ty-proof-replay [role=option][aria-selected=true]", "/cart");
    desktop.press("Escape");
    app.click("li[data-finding=wrong] button", "Go to step 2");
    app.see(":focus", "Nowhere");
}
