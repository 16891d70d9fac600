//! One attempt on a container site: its state checks, its login and its faults.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    builtin::assert_proven,
    docker::{Guestbook, Scope, docker},
    stand_in::page_task,
    support::{Attempt, Served, Tiltyard, text, wait_until},
};

const TASK: &str = "guestbook/sign-as-bob.0";

const MORE_PAGES: &str = r#"'GET /thank/') guestbook add "$user" 'Thank you'; go / ;;
  'GET /oops/') page '503 Service Unavailable' 'Oops' ;;
  *) page"#;

/// Magento's REST routes, as a program for the guestbook's server.
const REST: &str = r#"#!/bin/sh
reply() { printf 'Status: %s\r\nContent-Type: application/json\r\n\r\n%s' "$1" "$2"; exit; }
case "$PATH_INFO $HTTP_AUTHORIZATION" in
  '/rest/default/V1/integration/admin/token '*)
    head -c "$CONTENT_LENGTH" | grep -q '"admin1234"' && reply '200 OK' '"t0ken"' ;;
  '/rest/V1/products/B07-MUG/reviews Bearer t0ken') reply '200 OK' '[{"nickname": "Latest"}]' ;;
esac
reply '401 Unauthorized' '{}'
"#;

/// Its fields are dropped in this order, so the scope is emptied last.
struct Rig {
    book: Guestbook,
    tiltyard: Tiltyard,
    scope: Scope,
}

impl Rig {
    fn new() -> Option<Self> {
        let scope = Scope::new()?;
        let tiltyard = Tiltyard::in_scope(scope.name());
        let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
        let pages = book.folder.join("image/root/www/cgi-bin/index.cgi");
        let more = fs::read_to_string(&pages)
            .unwrap()
            .replace("*) page '404", &format!("{MORE_PAGES} '404"));
        fs::write(pages, more).unwrap();
        Some(Self { book, tiltyard, scope })
    }

    fn serve(&self, pack: &str, tasks: &str) -> Served {
        self.tiltyard.lines(&["sites", "up", pack]);
        self.tiltyard.start(&["serve", "--tasks", tasks, "--limits", "none"])
    }

    /// In the attempt's copy, which is the only one that somebody has logged in to.
    fn exec(&self, command: &str) {
        let script = format!("[ -z \"$(ls /state/sessions)\" ] || {{ {command}; echo done; }}");
        let copies = self.scope.running("pooled").into_iter();
        let run = |copy: &String| crate::docker::try_docker(&["exec", copy, "sh", "-c", &script]);
        assert!(copies.filter(|copy| run(copy).as_deref() == Ok("done")).count() > 0);
    }

    fn latest_checks(&self) -> String {
        let sql = "SELECT checks FROM steps ORDER BY attempt_id DESC, step DESC";
        self.tiltyard.column(sql).remove(0)
    }
}

fn sign(attempt: &mut Attempt) {
    attempt.on("textbox 'Message'", "type [@] [Thank you]");
}

fn cause(served: &Served, attempt: &Attempt) -> String {
    assert_eq!([&attempt.reply["verdict"], &attempt.reply["ending"]], ["undecided", "fault"]);
    text(&served.detail(&attempt.id)["score"]["cause"])
}

#[test]
fn a_state_check_follows_a_get_that_writes_and_the_next_attempt_starts_clean() {
    let Some(rig) = Rig::new() else { return };
    let served = rig.serve("guestbook", "guestbook");
    let mut attempt = served.begin(json!({"task": TASK}));
    attempt.step("goto [/account/]");
    assert!(attempt.tree().contains("Logged in as bob"));
    assert_eq!(rig.latest_checks(), r#"["fail"]"#);
    attempt.step("goto [/thank/]");
    wait_until("the live check has seen the entry", || {
        attempt.step("scroll [down]");
        rig.latest_checks() == r#"["pass"]"#
    });
    assert_eq!(attempt.step("stop []")["verdict"], "pass");
    assert_eq!(served.begin(json!({"task": TASK})).step("stop []")["verdict"], "fail");

    let sites = &served.operator(Method::GET, "/sites", Value::Null)["sites"];
    let site = sites.as_array().unwrap().iter().find(|site| site["name"] == "guestbook").unwrap();
    assert_eq!(site["copies"]["in_use"], 0, "a copy is handed back before its verdict is known");
    served.stop();
}

#[test]
fn a_login_is_renewed_unless_the_actor_logged_out() {
    let Some(rig) = Rig::new() else { return };
    let served = rig.serve("guestbook", "guestbook");
    let mut attempt = served.begin(json!({"task": TASK}));
    rig.exec("guestbook expire");
    attempt.on("link 'Entries'", "click [@]");
    assert!(attempt.tree().contains("link 'Log out'"), "a public page shows the expiry too");
    attempt.on("link 'Sign'", "click [@]");
    sign(&mut attempt);
    attempt.on("link 'Log out'", "click [@]");
    attempt.on("link 'Sign'", "click [@]");
    assert!(attempt.tree().contains("textbox 'Password'"), "{}", attempt.tree());
    assert_eq!(attempt.step("stop []")["verdict"], "pass");
    served.stop();
}

#[test]
fn a_broken_copy_or_query_is_undecided_but_one_error_page_is_not() {
    let Some(rig) = Rig::new() else { return };
    rig.book.edit(r#"["cat", "/data/entries"]"#, r#""[ ! -e /state/jam ] && cat /data/entries""#);
    let served = rig.serve("guestbook", "guestbook");

    let mut attempt = served.begin(json!({"task": TASK}));
    assert_eq!(attempt.step("goto [/oops/]")["done"], false);
    assert_eq!(attempt.step("stop []")["verdict"], "fail");

    let mut attempt = served.begin(json!({"task": TASK}));
    rig.exec("guestbook break");
    attempt.step("goto [/]");
    assert!(cause(&served, &attempt).contains("503"));

    let mut attempt = served.begin(json!({"task": TASK}));
    sign(&mut attempt);
    rig.exec("guestbook break");
    attempt.step("stop []");
    assert!(cause(&served, &attempt).contains("503"), "it fails its probe at the end");

    let mut attempt = served.begin(json!({"task": TASK}));
    rig.exec("touch /state/jam");
    attempt.step("stop []");
    assert!(cause(&served, &attempt).contains("entries"));
    served.stop();
}

#[test]
fn an_attempt_ends_by_itself_when_its_container_dies() {
    let Some(rig) = Rig::new() else { return };
    let served = rig.serve("guestbook", "guestbook");
    let attempt = served.begin(json!({"task": TASK}));
    for copy in rig.scope.running("pooled") {
        docker(&["kill", &copy]);
    }
    wait_until("it has ended", || !served.detail(&attempt.id)["score"].is_null());
    let score = &served.detail(&attempt.id)["score"];
    assert_eq!(score["verdict"], "undecided");
    assert!(text(&score["cause"]).contains("`guestbook`"), "{score}");
    served.stop();
}

#[test]
fn an_official_task_logs_in_and_asks_the_shops_api_in_a_container() {
    let Some(rig) = Rig::new() else { return };
    rig.book.edit(r#"password = "ada-secret""#, r#"password_from = "TILTYARD_TEST_PASSWORD""#);
    // Its server runs programs only there, so that must be the shop's base URL.
    let origin = rig.book.address();
    rig.book.edit(&origin, &format!("{origin}/cgi-bin/shop"));
    for key in ["path", "page", "page"] {
        rig.book.edit(&format!("{key} = \"/"), &format!("{key} = \"{{{{origin}}}}/"));
    }
    let shop = rig.book.folder.with_file_name("shopping");
    fs::rename(&rig.book.folder, &shop).unwrap();
    fs::remove_dir_all(shop.join("tasks")).unwrap();
    fs::write(shop.join("image/root/www/cgi-bin/shop"), REST).unwrap();
    let mut task = page_task(&[
        (&format!("{origin}/account/"), "document.title", "logged in as ada"),
        ("last", "func:shopping_get_sku_latest_review_author('B07-MUG')", "latest"),
    ]);
    task["start_url"] = json!(origin);
    let file = rig.tiltyard.file("tasks.json", task.to_string());
    let run = ["run", "--agent", "noop", "--tasks", &file];

    let mut command = rig.tiltyard.command(&run);
    let ran = crate::support::Ran::of(command.env("TILTYARD_TEST_PASSWORD", "ada-secret"));
    assert_eq!(ran.lines.first().map(|line| &line["verdict"]), Some(&json!("pass")), "{ran:?}");
    let ran = rig.tiltyard.run(&run);
    assert!(ran.stderr.contains("set the environment variable TILTYARD_TEST_PASSWORD"), "{ran:?}");
}

/// Its solution sends a form that changes nothing, as a page's own background requests do.
const REFUSED_LOGIN: &str = r#"sites = ["guestbook"]
kind = "impossible"
intent = "Log in as eve."
reason = "There is no such account."
start = "/login/"
check = { state = "entries", rows = [["bob", "Lovely harbour"], ["ada", "See you in spring"]] }
[solution]
steps = [{ fill = "textbox", name = "Name", text = "eve", enter = true }, { impossible = "No." }]
"#;

#[test]
fn a_request_that_changes_nothing_is_no_deciding_step() {
    let Some(rig) = Rig::new() else { return };
    let file = rig.tiltyard.file("refused.toml", REFUSED_LOGIN);
    rig.tiltyard.lines(&["sites", "up", "guestbook"]);
    assert_proven(&rig.tiltyard, &["--tasks", &file]);
}

#[test]
fn a_confirmation_that_needs_no_login_fails_the_packs_proof() {
    let Some(rig) = Rig::new() else { return };
    rig.book.edit(r#""/account/", contains = "Logged in as {{account}}""#, r#""/""#);
    let ran = rig.tiltyard.run(&["sites", "check", "guestbook"]);
    assert_eq!(ran.code, 1);
    assert!(format!("{ran:?}").contains("even to a visitor who has none"), "{ran:?}");
}
