//! A study from the empty list to an exported file, with no command line.

use crate::{
    app::App,
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
};

const PROJECTION: &str = "ty-design-form .study-projection";
const BUTTONS: &str = "ty-studies-page .button";

#[test]
fn a_researcher_designs_checks_and_exports_a_study() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Studies");
    app.click(BUTTONS, "New study");
    app.see(PROJECTION, "3 from 3 templates");
    app.fill("ty-design-form [name=name]", "<b>Mugs");
    app.fill("[name='sampling.size']", "4");
    app.see("ty-design-form .study-problems", "How many tasks: can be at most 3");
    app.see_count(PROJECTION, 0);
    app.fill("[name='sampling.size']", "1");
    app.see(PROJECTION, "1 from 1 template");
    app.click(BUTTONS, "Save the study");

    app.see("ty-study-view h1", "<b>Mugs");
    app.click(BUTTONS, "Check the study");
    app.see("ty-study-job", "1 of 1 tasks open");
    app.see("ty-study-job", "Solutions played to a pass: 1");
    app.click(BUTTONS, "Export…");
    app.click("dialog[open] .button", "Freeze and export");
    app.see("dialog[open]", "Wrote");
    desktop.press("Escape");
    app.see("ty-study-view header .tag", "frozen");
    let file = desktop.path("-b-Mugs.study.json").display().to_string();
    let imported = Tiltyard::new().lines(&["study", "import", &file]).remove(0);

    let code = imported["codes"][1]["code"].as_str().unwrap();
    app.click(".study-codes a", code);
    app.see("ty-handover-page [name=code]", code);
}
