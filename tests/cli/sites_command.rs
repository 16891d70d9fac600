//! `tiltyard sites`, and runs that are killed, on a real engine.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    docker::{Guestbook, Held, Scope, docker, try_docker},
    stand_in::question,
    support::{Process, Ran, Tiltyard, text, wait_until},
};

const RUN: [&str; 6] =
    ["run", "--tasks=guestbook", "--agent=solution", "--only=*/sign.*", "-j", "2"];

const GO_THERE: &str = "kind = 'navigate'\nintent = 'Go there.'\n[[check]]\nurl = '/there'";

fn with_guestbook(scope: &Scope) -> (Tiltyard, Guestbook) {
    let tiltyard = Tiltyard::in_scope(scope.name());
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    (tiltyard, book)
}

fn state(tiltyard: &Tiltyard) -> Value {
    let mut cards = tiltyard.lines(&["sites", "list"]).into_iter();
    cards.find(|card| card["name"] == "guestbook").unwrap()["state"].take()
}

fn front_page(book: &Guestbook) -> reqwest::Result<String> {
    let client = reqwest::blocking::Client::builder().no_proxy().build()?;
    client.get(format!("http://127.0.0.1:{}/", book.port)).send()?.text()
}

fn results(steps: &[Value]) -> Vec<String> {
    steps.iter().map(|step| format!("{} {}", text(&step["step"]), text(&step["result"]))).collect()
}

#[test]
fn a_site_goes_up_is_reset_goes_down_and_is_pruned() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, book) = with_guestbook(&scope);
    assert_eq!(state(&tiltyard), "unprepared");
    tiltyard.run(&["sites", "reset", "guestbook"]).refused(1, &["tiltyard sites up guestbook"]);
    tiltyard.run(&["sites", "up", "guestbook", "guestbok"]).refused(2, &["did you mean"]);
    assert_eq!(scope.held(), Held::default());

    let card = &tiltyard.lines(&["sites", "up", "guestbook"])[0];
    assert_eq!([&card["state"], &card["address"]], ["running", &book.address()]);
    assert!(card["memory_bytes"].as_u64().unwrap() > 0);
    let logs = tiltyard.lines(&["sites", "logs", "guestbook"]);
    assert!(text(&logs[0]["text"]).contains("The guestbook is open"), "{logs:?}");

    let standing = &scope.running("standing")[0];
    docker(&["exec", standing, "guestbook", "add", "ada", "Mine"]);
    assert!(front_page(&book).unwrap().contains("ada: Mine"));
    docker(&["exec", standing, "guestbook", "break"]);
    assert_eq!(state(&tiltyard), "unhealthy");
    tiltyard.run(&["sites", "up", "guestbook"]).refused(1, &["answers 503", "reset the site"]);
    assert_eq!(tiltyard.lines(&["sites", "reset", "guestbook"])[0]["state"], "running");
    assert!(!front_page(&book).unwrap().contains("Mine"));

    assert_eq!(tiltyard.lines(&["sites", "down", "guestbook"])[0]["state"], "prepared");
    assert!(front_page(&book).is_err());
    tiltyard.lines(&["sites", "prune"]);
    assert_eq!(state(&tiltyard), "prepared");

    tiltyard.lines(&["sites", "up", "guestbook"]);
    book.edit("port = 80", "prot = 80");
    tiltyard.lines(&["sites", "down", "guestbook"]);
    scope.assert_no_copies();
    tiltyard.run(&["sites", "down", "guestbook"]).refused(2, &["prot"]);
    tiltyard.run(&["sites", "prune"]).refused(1, &["`guestbook` cannot be read", "prot"]);
    book.edit("prot = 80", "port = 80");
    assert_eq!(tiltyard.lines(&["sites", "prune", "guestbook"])[0]["state"], "unprepared");
    assert_eq!(scope.held(), Held::default());
}

#[test]
fn check_proves_a_pack_and_finds_what_is_wrong_with_one() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, book) = with_guestbook(&scope);
    let check = ["sites", "check", "guestbook"];
    let steps = ["start", "log in", "read", "change", "reset", "change gone"];
    assert_eq!(results(&tiltyard.lines(&check)), steps.map(|step| format!("{step} passed")));

    for (right, wrong, step) in [
        ("\"bob-secret\"", "\"guess\"", "log in"),
        ("[\"cat\", \"/data/entries\"]", "[\"cat\", \"/nowhere\"]", "read"),
        ("[\"guestbook\", \"add\", \"bob\", \"Proof\"]", "[\"true\"]", "change"),
        (
            "fingerprint = \"fingerprint\"",
            "fingerprint = 'blind'\nquery.blind.run = 'echo 1'",
            "change gone",
        ),
    ] {
        book.edit(right, wrong);
        let ran = tiltyard.run(&check);
        assert_eq!(
            (ran.code, results(&ran.lines).pop()),
            (1, Some(format!("{step} failed"))),
            "{ran:#?}"
        );
        book.edit(wrong, right);
    }
    assert_eq!(scope.running("pooled"), [""; 0]);
}

#[test]
fn without_an_engine_container_tasks_are_left_out_and_the_cause_is_named() {
    let tiltyard = Tiltyard::new();
    let socket = format!("unix://{}/no.sock", tiltyard.data().display());
    let run = |args: &[&str]| Ran::of(tiltyard.command(args).env("DOCKER_HOST", &socket));
    run(&["sites", "up", "mediawiki"]).refused(1, &["no Docker Engine", &socket]);
    run(&["run", "--agent=noop", "--tasks=mediawiki"]).refused(2, &["no Docker Engine"]);
    assert!(run(&["tasks", "list", "--tasks=mediawiki"]).lines.len() >= 12);
    let listed = run(&["sites", "list"]);
    assert!(listed.code == 0 && listed.lines.len() >= 13 && listed.stderr.contains(&socket));

    let folder = tiltyard.data().with_file_name("mixed");
    fs::create_dir(&folder).unwrap();
    for site in ["shop", "mediawiki"] {
        fs::write(folder.join(format!("{site}.toml")), format!("sites = ['{site}']\n{GO_THERE}"))
            .unwrap();
    }
    let ran = run(&["run", "--agent=noop", "--tasks", folder.to_str().unwrap()]);
    assert_eq!(ran.lines.iter().map(|line| &line["task"]).collect::<Vec<_>>(), ["shop/shop.0"]);
    let closing = ran.stderr.split_once("0 of 1 pass").unwrap().1;
    assert!(closing.contains("1 of 2 tasks are left out") && closing.contains(&socket), "{ran:?}");
}

#[test]
fn a_run_never_begins_a_large_download() {
    let Some(scope) = Scope::new() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let file = tiltyard.file("tasks.json", question().to_string());
    let run = ["run", "--agent=noop", "--tasks", &file];
    tiltyard.run(&run).refused(2, &["`tiltyard sites up shopping`"]);
    let verified = [&run[..], &["--pack=verified-shopping"]].concat();
    tiltyard.run(&verified).refused(2, &["`tiltyard sites up verified-shopping`"]);
}

#[test]
fn a_broken_pack_stops_the_suites_that_need_it_and_no_others() {
    let tiltyard = Tiltyard::new();
    fs::create_dir_all(tiltyard.data().join("packs")).unwrap();
    for pack in ["shopping", "wordpress"] {
        tiltyard.file(&format!("data/packs/{pack}.toml"), "titel = 'Mine'");
    }
    let official = tiltyard.file("tasks.json", question().to_string());
    let run = ["run", "--agent=noop", "--tasks", &official];
    tiltyard.run(&run).refused(2, &["shopping.toml", "titel"]);
    let attached = [&run[..], &["--site=shopping=http://localhost:1"]].concat();
    tiltyard.run(&attached).refused(2, &["shopping.toml", "titel"]);
    let chosen = [&run[..], &["--pack=verified-shopping"]].concat();
    tiltyard.run(&chosen).refused(2, &["`tiltyard sites up verified-shopping`"]);

    let folder = tiltyard.data().with_file_name("own");
    fs::create_dir(&folder).unwrap();
    tiltyard.file("own/go.toml", format!("sites = ['wordpress']\n{GO_THERE}"));
    let list = ["tasks", "list", "--tasks", folder.to_str().unwrap()];
    tiltyard.run(&list).refused(2, &["wordpress.toml", "titel"]);
    let others = ["tasks", "list", "--tasks=mediawiki", "--site=wordpress=http://localhost:1"];
    assert!(!tiltyard.lines(&others).is_empty());
}

#[test]
fn two_sites_of_a_task_cannot_share_a_containers_address() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, book) = with_guestbook(&scope);
    let _other = std::net::TcpListener::bind(("127.0.0.1", book.port)).unwrap();
    let both = format!("sites = ['guestbook', 'map']\n{GO_THERE}");
    fs::write(book.folder.join("tasks/both.toml"), both).unwrap();
    let map = format!("--site=map={}", book.address());
    let run = ["run", "--tasks=guestbook", "--agent=noop", "--only=*/both.*", "--pool=0", &map];
    let line = &tiltyard.lines(&run)[0];
    assert_eq!(line["verdict"], "undecided");
    assert!(text(&line["detail"]).contains("same host and port"), "{line}");
}

#[test]
fn a_run_tries_again_when_its_container_is_killed() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, book) = with_guestbook(&scope);
    // A post waits until the test lets it go, so that the kill surely comes in mid-attempt.
    let program = book.folder.join("image/root/bin/guestbook");
    let waiting = "add) touch /state/posting; until [ -e /state/go ]; do sleep 0.1; done;";
    fs::write(&program, fs::read_to_string(&program).unwrap().replace("add)", waiting)).unwrap();
    let posting = || {
        let is_posting =
            |copy: &String| try_docker(&["exec", copy, "rm", "/state/posting"]).is_ok();
        let mut found = None;
        wait_until("an attempt posts", || {
            found = scope.running("pooled").into_iter().find(is_posting);
            found.is_some()
        });
        found.unwrap()
    };

    let mut command = tiltyard.command(&[&RUN[..3], &["--only=*/sign.0"]].concat());
    let run = std::thread::spawn(move || Ran::of(&mut command));
    docker(&["kill", &posting()]);
    docker(&["exec", &posting(), "touch", "/state/go"]);
    let ran = run.join().unwrap();
    assert!(ran.stderr.contains("is tried again") && ran.stderr.contains("was killed"), "{ran:#?}");
    let attempts = tiltyard.column("SELECT verdict FROM attempts ORDER BY id");
    assert_eq!(attempts, ["undecided", "pass"]);
    assert_only_the_snapshot_is_left(&tiltyard, &scope);
}

#[test]
fn a_killed_run_resumes_and_clears_its_containers_but_not_anothers() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, _) = with_guestbook(&scope);
    let other = tiltyard.start(&["serve", "--tasks=guestbook", "--pool=0"]);
    let mut unharmed = other.begin(json!({"task": "guestbook/sign-as-bob.0"}));
    let others = scope.running("pooled");

    let mut command = tiltyard.command(&[&RUN[..], &["--repeats=2"]].concat());
    let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let first = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next();
    let first: Value = serde_json::from_str(&first.unwrap().unwrap()).unwrap();
    drop(process);
    assert!(scope.running("pooled").len() > others.len(), "the kill left nothing to clear");

    tiltyard.lines(&[&RUN[..], &["--resume", &text(&first["run"])]].concat());
    let decided = "SELECT verdict FROM attempts WHERE verdict <> 'undecided'";
    assert_eq!(tiltyard.column(decided), ["pass"; 6]);
    assert_eq!(scope.running("pooled"), others);

    unharmed.on("textbox 'Message'", "type [@] [Thank you] [1]");
    assert_eq!(unharmed.step("stop []")["verdict"], "pass");
    other.stop();
    assert_only_the_snapshot_is_left(&tiltyard, &scope);
}

#[test]
fn stopping_a_preparation_leaves_nothing() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, book) = with_guestbook(&scope);
    book.edit("[\"guestbook\", \"seed\"]", "[\"sleep\", \"1000\"]");
    for args in
        [&["sites", "up", "guestbook"][..], &RUN, &["tasks", "validate", "--tasks=guestbook"]]
    {
        let mut process = Process(tiltyard.command(args).spawn().unwrap());
        wait_until("it is being prepared", || !scope.running("preparing").is_empty());
        process.signal("INT");
        assert_eq!(process.0.wait().unwrap().code(), Some(1));
        scope.assert_no_copies();
    }
}

#[track_caller]
fn assert_only_the_snapshot_is_left(tiltyard: &Tiltyard, scope: &Scope) {
    scope.assert_no_copies();
    assert_eq!(state(tiltyard), "prepared");
}
