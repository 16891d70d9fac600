//! The Review page, worked from the keyboard.

#[path = "../cli/review/seed.rs"]
mod seed;

use self::seed::{Seed, judged, store_all};
use crate::{
    app::App,
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
};

const TASK: &str = ".case header code";
const PAGE: &str = "ty-review-page";

#[test]
fn a_reviewer_rules_skips_and_undoes_with_keys_alone() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let seed = |task| Seed::new(task, "fail", &[judged("small-model", [true; 3])]);
    store_all(&tiltyard, &[seed("a").by_person(), seed("b"), seed("c")]);
    let rulings =
        || tiltyard.column("SELECT concat_ws(' ', verdict, note) FROM rulings ORDER BY id");
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    let case_after = |before: &str| {
        let shown = app.until(TASK, |found| found.len() == 1 && found[0].text != before);
        app.until("ty-ruling-desk [data-verdict=pass].button", |pass| pass[0].enabled);
        shown[0].text.clone()
    };
    app.go_to("Review");
    let first = case_after("");
    let page = app.see(PAGE, "How long is the <b>walk</b>");
    for hidden in ["robot-7", "participant-3", "small-model", "Passed", "Failed"] {
        assert!(!page.says(hidden), "{page:#?}");
    }

    desktop.press("n");
    app.fill(".note-box input", "pass for sure");
    desktop.press("Return");
    desktop.xdotool(&["keydown", "p"]);
    let second = case_after(&first);
    // The screen has no auto-repeat, so this is how a held key repeats.
    desktop.xdotool(&["keydown", "p", "keydown", "p", "keyup", "p"]);
    desktop.press("s");
    let third = case_after(&second);
    assert_eq!(rulings(), ["pass pass for sure"]);

    desktop.press("f");
    app.see(PAGE, "You skipped 1 case");
    desktop.press("u");
    assert_eq!(case_after(""), third);
    assert!(!app.see(PAGE, "").says("small-model"));
    assert_eq!(rulings(), ["pass pass for sure", "fail", "undecided"]);
    desktop.press("Left");
    desktop.press("Left");
    app.see(".disclosure", "Judged by small-model");
    app.see(TASK, &first);

    desktop.press("a");
    app.see(".agreement tbody tr", "small-model");
    desktop.press("question");
    app.see(".key-groups", "Undo the last ruling");
}
