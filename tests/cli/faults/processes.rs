//! No browser process outlives Tiltyard, and no profile stays for good.

use std::{
    fs,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use axum::{
    Router,
    response::Html,
    routing::{get, post},
};
use serde_json::json;
use tiltyard_probe::is_full_test;

use super::{command_line, descendants};
use crate::{
    stand_in::{StandIn, browsers, question},
    support::{Served, Tiltyard, signal, wait_until},
};

/// It hangs when its site says so, with no step under way.
const OBEDIENT: &str = r#"<h1>Waiting</h1><script>
setInterval(() => {
  const order = new XMLHttpRequest();
  order.open("POST", "/order", false);
  order.send();
  while (order.responseText === "hang") {}
}, 300);
</script>"#;

#[derive(Default)]
struct Orders {
    are_to_hang: AtomicBool,
    hung: AtomicUsize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum End {
    Normal,
    /// To the whole process group, as a terminal sends it.
    CtrlC,
    Term,
    Kill,
}

fn temporary_folder(tiltyard: &Tiltyard) -> PathBuf {
    let folder = tiltyard.data().with_file_name("tmp");
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn leftovers(tiltyard: &Tiltyard) -> Vec<PathBuf> {
    fs::read_dir(temporary_folder(tiltyard)).unwrap().map(|it| it.unwrap().path()).collect()
}

fn serve(tiltyard: &Tiltyard, site: &StandIn, start: &str, browser: &str) -> Served {
    let mut task = question();
    task["start_url"] = json!(format!("__SHOPPING__{start}"));
    let tasks = tiltyard.file("tasks.json", task.to_string());
    let flags = ["--stop-with-stdin", "--tasks", &tasks, &site.attach(), "--browser", browser];
    let mut command = tiltyard.command(&[&["serve"], &flags[..]].concat());
    command.env("TMPDIR", temporary_folder(tiltyard)).stdin(Stdio::piped()).process_group(0);
    Tiltyard::start_as(command)
}

fn end_with_hung_pages(browser: &str, end: End) {
    let orders = Arc::new(Orders::default());
    let given = orders.clone();
    let order = async move || match given.are_to_hang.load(SeqCst) {
        true => (given.hung.fetch_add(1, SeqCst), "hang").1,
        false => "wait",
    };
    let pages = Router::new().route("/obedient", get(Html(OBEDIENT))).route("/order", post(order));
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start_with(pages));
    let mut served = serve(&tiltyard, &site, "/obedient", browser);
    let (with_cdp, parts) = match browser {
        "chromium" => (&[false, true][..], ["--type=renderer", "network.mojom"]),
        _ => (&[false][..], ["WebKitWebProcess", "WebKitNetworkProcess"]),
    };
    for cdp in with_cdp {
        served.begin(json!({"task": 0, "cdp": cdp}));
    }
    orders.are_to_hang.store(true, SeqCst);
    wait_until("the pages hang", || orders.hung.load(SeqCst) == with_cdp.len());

    let process = served.process.0.id();
    let started = Vec::from_iter(descendants(process).into_iter().map(|it| (it, command_line(it))));
    for part in parts {
        assert!(started.iter().any(|(_, line)| line.contains(part)), "{part}: {started:#?}");
    }
    match end {
        End::Normal => drop(served.process.0.stdin.take()),
        End::CtrlC => signal_group(process, "INT"),
        End::Term => signal(process, "TERM"),
        End::Kill => signal(process, "KILL"),
    }
    wait_until("Tiltyard has ended", || served.process.0.try_wait().unwrap().is_some());
    if end != End::Kill {
        assert!(served.process.0.wait().unwrap().success(), "{browser}, {end:?}");
        let endings = tiltyard.column("SELECT coalesce(ending, 'running') FROM attempts");
        assert!(endings.iter().all(|it| it == "interrupted"), "{endings:?}");
    }
    for (process, line) in started {
        wait_until(&format!("{end:?} has ended {line}"), || command_line(process).is_empty());
    }
    assert_eq!(leftovers(&tiltyard), [""; 0].map(PathBuf::from), "{browser}, {end:?}");
}

fn signal_group(leader: u32, name: &str) {
    let sent = Command::new("sh").args(["-c", &format!("kill -{name} -{leader}")]).status();
    assert!(sent.unwrap().success());
}

#[test]
fn no_browser_process_outlives_tiltyard_though_its_page_hangs() {
    for browser in browsers() {
        let ends: &[End] = match browser {
            _ if is_full_test() => &[End::Normal, End::CtrlC, End::Term, End::Kill],
            "chromium" => &[End::CtrlC, End::Kill],
            // After a kill, WebKit gives a hung page ten seconds.
            _ => &[End::Normal, End::CtrlC, End::Term],
        };
        ends.iter().for_each(|&end| end_with_hung_pages(browser, end));
    }
}

#[test]
fn a_profile_that_a_kill_left_goes_when_chromium_next_starts() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let serve = || {
        let served = serve(&tiltyard, &site, "", "chromium");
        served.begin(json!({"task": 0}));
        served
    };
    let survivor = serve();
    let (in_use, victim) = (leftovers(&tiltyard), serve());
    let mut left = leftovers(&tiltyard);
    left.retain(|folder| !in_use.contains(folder));
    // As a scheduler ends a job: nothing is left to tidy up.
    let shell = descendants(victim.process.0.id())[0];
    victim.process.signal("STOP");
    signal_group(shell, "KILL");
    drop(victim);
    left.retain(|folder| folder.join("Default").exists());
    assert_eq!(left.len(), 1);

    let _next = serve();
    wait_until("the dead one's profile has gone", || !left[0].exists());
    assert!(in_use.iter().all(|folder| folder.exists()));
    assert_eq!(survivor.begin(json!({"task": 0})).step("stop [42]")["verdict"], "pass");
}
