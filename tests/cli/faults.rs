//! What breaks in mid-attempt loses no step, and is never a silent failure.

mod capacity;
mod full_disk;
mod kills;
mod pages;
mod processes;
mod reclaiming;
mod suite;
mod versions;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use reqwest::Method;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, page_task, question},
    support::{FEW_TASKS, Process, Tiltyard, text},
};

/// The ids of the processes that this one started, and that they started.
pub fn descendants(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = children.split_whitespace().map(|child| child.parse().unwrap());
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

pub fn command_line(process: u32) -> String {
    fs::read_to_string(format!("/proc/{process}/cmdline")).unwrap_or_default()
}

/// As [`Tiltyard::column`], but it leaves a dead process's journal for the next one to recover.
fn read(tiltyard: &Tiltyard, sql: &str) -> Vec<String> {
    let path = tiltyard.data().join("tiltyard.db");
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// SQLite's own checks pass, no attempt lacks a step, and every file that a row names is there.
#[track_caller]
fn assert_sound(tiltyard: &Tiltyard) {
    if tiltyard_store::examine(&tiltyard.data()).unwrap().is_none() {
        return;
    }
    let with_gaps = "SELECT id FROM attempts
        WHERE steps <> (SELECT count(*) FROM steps WHERE attempt_id = id AND step > 0)";
    assert_eq!(read(tiltyard, with_gaps), [""; 0]);
    for file in read(tiltyard, "SELECT DISTINCT file FROM step_files") {
        let stored = tiltyard.data().join("files").join(&file).metadata();
        assert!(stored.is_ok_and(|it| it.len() > 0), "{file} is missing");
    }
}

/// However deep, with their contents.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files_in(&path),
    });
    files.collect()
}

#[test]
fn after_a_kill_the_attempt_is_interrupted_with_its_steps() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    attempt.on("textbox 'Message'", "fill('@', 'kept')");
    attempt.step("scroll [down]");
    let id = attempt.id;

    let onlooker = tiltyard.start(&["serve", FEW_TASKS]);
    let history = || onlooker.operator(Method::GET, "/attempts", Value::Null)[0].clone();
    assert_eq!(
        history()["ending"],
        Value::Null,
        "a second process must leave a running attempt alone"
    );
    drop(served);

    let summary = history();
    assert_eq!(
        [&summary["ending"], &summary["verdict"], &summary["steps"]],
        [&json!("interrupted"), &json!("undecided"), &json!(2)]
    );
    assert_eq!(onlooker.detail(&id)["steps"][2]["step"]["action"], "scroll [down]");
}

#[test]
fn a_site_that_goes_down_leaves_the_attempt_undecided() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let [mut behind_a_proxy, mut gone] = [(); 2].map(|()| served.begin(json!({"task": 0})));
    behind_a_proxy.step(&format!("goto [{}/down]", site.url));
    drop(site);
    gone.step(&format!("click [{}]", gone.node("link 'Note'")));
    for (reply, cause) in
        [(behind_a_proxy.reply, "answered 502"), (gone.reply, "could not be reached")]
    {
        assert_eq!([&reply["verdict"], &reply["ending"]], ["undecided", "fault"], "{reply}");
        assert!(text(&reply["error"]).contains(cause), "{reply}");
    }
}

#[test]
fn a_run_can_be_stopped_while_its_site_does_not_answer() {
    let tiltyard = Tiltyard::new();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let site = format!("--site=shopping=http://{}", silent.local_addr().unwrap());
    let file = tiltyard.file("tasks.json", question().to_string());
    let mut command = tiltyard.command(&["run", "--agent", "noop", "--tasks", &file, &site]);
    let mut process = Process(command.spawn().unwrap());
    let _waiting = silent.accept().unwrap();
    process.signal("TERM");
    assert_eq!(process.0.wait().unwrap().code(), Some(1));
    assert_eq!(tiltyard.column("SELECT ending FROM attempts"), [""; 0], "it waited for the site");
}

#[test]
fn a_run_tries_a_fault_three_times_and_resumes_it_later() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    site.change_password();
    let file =
        tiltyard.file("tasks.json", page_task(&[("last", "document.title", "home")]).to_string());
    let run = ["run", "--agent", "noop", "--tasks", &file];
    let lines = tiltyard.lines(&[&run[..], &[&site.attach()]].concat());
    assert_eq!(lines.iter().map(|line| &line["verdict"]).collect::<Vec<_>>(), ["undecided"]);
    assert_eq!(tiltyard.column("SELECT ending FROM attempts"), ["fault"; 3]);

    let mended = StandIn::start();
    let (attach, id) = (mended.attach(), text(&lines[0]["run"]));
    let resume = [&run[..], &[&attach, "--resume", &id]].concat();
    assert_eq!(tiltyard.lines(&resume)[0]["verdict"], "pass");
    assert_eq!(tiltyard.lines(&resume).len(), 0);
    tiltyard
        .run(&["run", FEW_TASKS, "--agent", "noop", "--resume", &id])
        .refused(2, &["is on other tasks"]);
}

#[test]
fn a_stopped_run_goes_on_where_it_left_off() {
    let tiltyard = Tiltyard::new();
    let run = ["run", FEW_TASKS, "--agent", "solution", "--only", "shop/open-orders"];
    let mut command = tiltyard.command(&[&run[..], &["--repeats", "6"]].concat());
    let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines =
        std::io::BufRead::lines(std::io::BufReader::new(process.0.stdout.take().unwrap()));
    let first: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    process.signal("INT");
    assert_eq!(process.0.wait().unwrap().code(), Some(1));

    tiltyard.lines(&[&run[..], &["--resume", &text(&first["run"])]].concat());
    let decided =
        "SELECT repeat || verdict FROM attempts WHERE ending IS NOT 'interrupted' ORDER BY repeat";
    assert_eq!(tiltyard.column(decided), ["0pass", "1pass", "2pass", "3pass", "4pass", "5pass"]);
}
