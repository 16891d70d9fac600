//! The Review page, worked from the keyboard.

#[path = "../cli/review/seed.rs"]
mod seed;

use std::ffi::{CString, c_char, c_int, c_void};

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
    app.see_focus("ty-ruling-desk .sheet");
    set_auto_repeat(&desktop, true);
    desktop.xdotool(&["keydown", "p"]);
    let second = case_after(&first);
    // A key begins to repeat after two thirds of a second.
    desktop.xdotool(&["sleep", "1.2", "keyup", "p"]);
    set_auto_repeat(&desktop, false);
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

/// The test's screen starts without it, and xdotool cannot turn it on.
fn set_auto_repeat(desktop: &Desktop, on: bool) {
    #[link(name = "X11")]
    unsafe extern "C" {
        fn XOpenDisplay(name: *const c_char) -> *mut c_void;
        fn XAutoRepeatOn(display: *mut c_void) -> c_int;
        fn XAutoRepeatOff(display: *mut c_void) -> c_int;
        fn XCloseDisplay(display: *mut c_void) -> c_int;
    }
    let command = desktop.command("xdotool");
    let (_, name) = command.get_envs().find(|(variable, _)| *variable == "DISPLAY").unwrap();
    let name = CString::new(name.unwrap().as_encoded_bytes()).unwrap();
    let set = if on { XAutoRepeatOn } else { XAutoRepeatOff };
    // SAFETY: the name outlives the call, and the connection is checked, used and closed here.
    unsafe {
        let display = XOpenDisplay(name.as_ptr());
        assert!(!display.is_null());
        set(display);
        XCloseDisplay(display);
    }
}
