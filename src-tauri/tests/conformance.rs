//! Runs the conformance suite on the webview, then checks that it left no process behind.

use std::{
    fs,
    time::{Duration, Instant},
};

use libtest_mimic::Arguments;

fn main() {
    let arguments = Arguments::from_args();
    let Err(cause) = tiltyard_desktop::run(move |desktop| {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let trials = tiltyard_conformance::trials(desktop.browser(), runtime.handle().clone(), &[]);
        let conclusion = libtest_mimic::run(&arguments, trials);
        assert_processes_end();
        u8::from(conclusion.has_failed())
    });
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    assert!(!has_display, "{cause}");
    println!("skipped: {cause}");
}

fn assert_processes_end() {
    let deadline = Instant::now() + Duration::from_secs(60);
    while let left @ [_, ..] = &live_children()[..] {
        assert!(Instant::now() < deadline, "these outlived their contexts: {left:?}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn live_children() -> Vec<String> {
    let ours = format!("PPid:\t{}\n", std::process::id());
    let processes = fs::read_dir("/proc").unwrap().flatten();
    processes
        .filter_map(|process| fs::read_to_string(process.path().join("status")).ok())
        .filter(|status| status.contains(&ours) && !status.contains("(zombie)"))
        .filter_map(|status| status.lines().next().map(String::from))
        .collect()
}
