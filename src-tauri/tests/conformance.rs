//! Runs the conformance suite on the webview, then checks that it left no process behind but the
//! one spare context's.

use std::{
    fs,
    time::{Duration, Instant},
};

use libtest_mimic::{Arguments, Failed, Trial};
use tiltyard_browser::driver::{Browser, ContextSpec, Input, Key, Modifiers, Presence, World};
use tokio::time::timeout;

const DEADLINE: Duration = Duration::from_secs(120);

/// In its sandbox, a web process shows as `bwrap`, and so does its bus proxy if it has one.
const SPARE: [&[&str]; 3] = [
    &["WebKitNetworkPr", "WebKitWebProces"],
    &["WebKitNetworkPr", "bwrap"],
    &["WebKitNetworkPr", "bwrap", "bwrap"],
];

const CANNOT: &[(&str, &str)] = &[(
    "a_frame_that_may_run_no_scripts_takes_actions",
    "WebKit calls no listener, in any world, in a frame that is sandboxed without scripts",
)];

fn main() {
    let arguments = Arguments::from_args();
    let Err(cause) = tiltyard_desktop::run(move |desktop| {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let mut trials =
            tiltyard_conformance::trials(desktop.browser(), runtime.handle().clone(), CANNOT);
        let (browser, handle) = (desktop.browser(), runtime.handle().clone());
        // First, where no other case selects: docs/backends.md has the race that is left.
        trials.insert(
            0,
            Trial::test("a_selection_outlasts_one_in_another_context", move || {
                let limited = async { timeout(DEADLINE, replace_selections(&*browser)).await? };
                handle.block_on(limited)
            }),
        );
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

/// WebKitGTK collapses a view's selection when another view makes one.
async fn replace_selections(browser: &dyn Browser) -> Result<(), Failed> {
    const SELECT: &str = "document.body.innerHTML = argument;
        const field = document.body.firstChild;
        field.focus();
        field.select ? field.select() : getSelection().selectAllChildren(field);
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);";
    const READ: &str = "const field = document.body.firstChild;
        const text = () => field.value ?? field.textContent;
        while (!text().includes('1')) await new Promise(requestAnimationFrame);
        return text();";
    let proxy = std::net::TcpListener::bind("127.0.0.1:0")?;
    let spec = ContextSpec {
        proxy: proxy.local_addr()?,
        viewport: Default::default(),
        cookies: Vec::new(),
        geolocation: None,
        presence: Presence::Offscreen,
        isolated_script: "".into(),
        page_script: "".into(),
    };
    let (ours, theirs) = (browser.open(spec.clone()).await?.0, browser.open(spec).await?.0);
    let (tab, their_tab) = (ours.new_tab().await?, theirs.new_tab().await?);
    let key = Input::KeyDown { key: Key::Char('1'), modifiers: Modifiers::default() };
    for field in ["<input value=99>", "<input type=number value=99>", "<p contenteditable>9<b>9"] {
        for input in [key.clone(), Input::InsertText("1".into())] {
            ours.call(tab, World::Isolated, SELECT, field).await?;
            theirs.call(their_tab, World::Isolated, SELECT, field).await?;
            ours.input(tab, input.clone()).await?;
            let text = ours.call(tab, World::Isolated, READ, "").await?;
            if text != "1" {
                return Err(format!("{input:?} left `{text}` in {field}").into());
            }
        }
    }
    Ok(())
}

fn assert_processes_end() {
    let deadline = Instant::now() + DEADLINE;
    while let left @ [_, ..] = &live_children()[..]
        && SPARE.iter().all(|spare| left != *spare)
    {
        assert!(Instant::now() < deadline, "these outlived their contexts: {left:?}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn live_children() -> Vec<String> {
    let ours = format!("PPid:\t{}\n", std::process::id());
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let mut names: Vec<_> = processes
        .filter_map(|process| fs::read_to_string(process.path().join("status")).ok())
        .filter(|status| status.contains(&ours) && !status.contains("(zombie)"))
        .filter_map(|status| status.lines().next()?.strip_prefix("Name:\t").map(String::from))
        .collect();
    names.sort();
    names
}
