//! `tiltyard sites new` and `sites allow`, and then the sites that they give.

use std::{fs, path::Path};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    authoring::Author,
    docker::{Guestbook, Scope, docker, try_docker},
    own_application::{OwnApplication, files_with},
    support::{Ran, Tiltyard, skip_unless, text},
};

const SECRET: &str = "low-tide-$7";
const VISIT: &str =
    "sites = ['logbook']\nkind = 'navigate'\nintent = 'Open the form.'\ncheck.url = '/in'";

fn results(steps: &[Value]) -> Vec<String> {
    let passed = steps.iter().filter(|step| step["result"] == "passed");
    passed.map(|step| text(&step["step"])).collect()
}

/// It is labelled so that it goes with the scope.
fn build(scope: &Scope, name: &str, folder: &Path) -> String {
    let (tag, label) =
        (format!("{}/{name}", scope.name()), format!("tiltyard.scope={}", scope.name()));
    docker(&[
        "build",
        "--quiet",
        "--network=none",
        "--label",
        &label,
        "--tag",
        &tag,
        folder.to_str().unwrap(),
    ]);
    tag
}

#[test]
fn an_image_becomes_a_site_that_passes_its_check() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, project) = (Tiltyard::in_scope(scope.name()), tempfile::tempdir().unwrap());
    let source = Guestbook::copy_into(project.path()).folder.join("image");
    let dockerfile = fs::read_to_string(source.join("Dockerfile")).unwrap();
    fs::write(source.join("Dockerfile"), dockerfile + "EXPOSE 22 80\nVOLUME /data\n").unwrap();
    let image = build(&scope, "book", &source);

    let draft = tiltyard.lines(&["sites", "new", "book", "--image", &image]).remove(0);
    let pack = fs::read_to_string(text(&draft["path"])).unwrap();
    assert_eq!(draft["problem"], Value::Null);
    for part in ["port = 80", "volumes = [\"/data\"]", "contains = \"Welcome to the guestbook\""] {
        assert!(pack.contains(part), "{pack}");
    }
    assert_eq!(results(&tiltyard.lines(&["sites", "check", "book"])), ["start", "read"]);
    tiltyard.run(&["sites", "new", "book", "--image", &image]).refused(1, &["already a site"]);
    assert_eq!(fs::read_to_string(text(&draft["path"])).unwrap(), pack);
    scope.assert_no_copies();
}

#[test]
fn a_compose_file_keeps_its_secret_in_the_environment() {
    let Some(scope) = Scope::new() else { return };
    let (tiltyard, project) = (Tiltyard::in_scope(scope.name()), tempfile::tempdir().unwrap());
    Guestbook::copy_into(project.path());
    let compose = r#"services:
  web:
    build: guestbook/image
    command: sh -c 'echo "word is ${WORD}, of $${#COPY}"; exec guestbook serve'
    environment: [COPY=$WORD]
    ports: ["80"]
    privileged: true"#;
    fs::write(project.path().join("compose.yml"), compose).unwrap();
    fs::write(project.path().join(".env"), format!("WORD='{SECRET}'")).unwrap();
    let new = ["sites", "new", "book", "--compose", project.path().to_str().unwrap()];
    let ran = tiltyard.run(&new);
    assert_eq!((ran.code, &ran.lines[0]["problem"]), (0, &Value::Null), "{ran:#?}");
    assert!(ran.stderr.contains("left out: `privileged`") && ran.stderr.contains("use it: WORD"));
    tiltyard.run(&["sites", "up", "book"]).refused(1, &["variable `WORD`, which is not set"]);

    let author = Author::on(tiltyard, &["serve", crate::support::FEW_TASKS]);
    let secret = json!({ "variable": "WORD", "value": SECRET });
    let setup = author.call(Method::PUT, "/sites/book/secrets", secret);
    assert_eq!(setup["variables"], json!([{ "name": "WORD", "source": "this_run" }]));
    let path = author.tiltyard.data().join("packs/book/pack.toml");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(":8200", &format!(":{port}")))
        .unwrap();
    let sites = |value: &str, args: &[&str]| {
        let ran = Ran::of(author.tiltyard.command(&[&["sites"], args].concat()).env("WORD", value));
        assert_eq!(ran.code, 0, "{ran:#?}");
        ran.lines
    };
    sites(SECRET, &["up", "book"]);
    let log = text(&sites(SECRET, &["logs", "book"])[0]["text"]);
    assert!(log.contains(&format!("word is ••••••••, of {}", SECRET.len())), "{log}");
    let labels = docker(&["inspect", "--format={{.Config.Labels}}", &scope.running("standing")[0]]);
    assert!(!labels.contains("low-tide"), "{labels}");
    assert!(files_with(&author.tiltyard.data(), "low-tide").is_empty());

    if !tiltyard_probe::is_full_test() {
        return;
    }
    // A database would still have the old one, so the site is set up again.
    let images = scope.held().images.len();
    sites("another", &["check", "book"]);
    assert_eq!(scope.held().images.len(), images + 1);
}

#[test]
fn a_compose_project_with_a_database_works_with_no_edits() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let Some(scope) = Scope::new() else { return };
    let has_base = try_docker(&["inspect", "tiltyard-base:bookworm"]).is_ok();
    if !skip_unless(has_base, "`scripts/base-image` has not been run") {
        return;
    }
    let tiltyard = Tiltyard::in_scope(scope.name());
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/compose/shed");
    let variables = [
        ("DB_IMAGE", build(&scope, "mariadb", &project.join("db"))),
        ("DB_PASSWORD", SECRET.into()),
    ];
    let run = |args: &[&str]| {
        let ran = Ran::of(tiltyard.command(args).envs(variables.clone()));
        assert!(ran.code == 0 && !format!("{ran:?}").contains("low-tide"), "{ran:#?}");
        ran.lines
    };
    let draft = run(&["sites", "new", "shed", "--compose", project.to_str().unwrap()]).remove(0);
    assert_eq!(draft["problem"], Value::Null);
    assert_eq!(results(&run(&["sites", "check", "shed"])), ["start", "read"]);
    let task = "sites = ['shed']\nkind = 'change'\nintent = 'Keep the tools.'\n[[check]]\n\
                query = 'SELECT name FROM tools'\nrows = [['rake'], ['spade']]";
    let attempts = run(&["run", "--tasks", &tiltyard.file("keep.toml", task), "--agent=noop"]);
    assert_eq!(attempts[0]["verdict"], "pass", "{attempts:#?}");
}

#[test]
fn a_running_application_is_attached_and_reaches_only_what_the_user_allows() {
    let (tiltyard, own) = (Tiltyard::new(), OwnApplication::start());
    let new = ["sites", "new", "logbook", "--url", &own.url];
    let printed = tiltyard.lines(&[&new[..], &["--print"]].concat()).remove(0);
    assert!(
        text(&printed["toml"]).contains("contains = \"Logbook\"") && printed["written"] == false
    );
    assert!(!tiltyard.data().join("packs").exists());
    let path = text(&tiltyard.lines(&new)[0]["path"]);
    assert_eq!(results(&tiltyard.lines(&["sites", "check", "logbook"])), ["start", "read"]);
    tiltyard.run(&["sites", "up", "logbook"]).refused(1, &["runs by itself"]);

    // As a pack from elsewhere might.
    let declared = format!("hosts = ['{}'] # Styles.\r\n", own.assets);
    fs::write(&path, declared.clone() + &fs::read_to_string(&path).unwrap().replace('\n', "\r\n"))
        .unwrap();
    let before = fs::read(&path).unwrap();
    let tasks = tiltyard.file("visit.toml", VISIT);
    let run = || tiltyard.run(&["run", "--tasks", &tasks, "--agent=noop"]);
    assert!(run().stderr.contains("stays refused until you allow it"));
    let allow = ["sites", "allow", "logbook", &own.assets];
    tiltyard.run(&allow).refused(2, &["--nearby"]);
    assert_eq!(own.asset_requests(), 0);

    tiltyard.lines(&[&allow[..], &["--nearby"]].concat());
    assert_eq!(fs::read(&path).unwrap(), before);
    let ran = run();
    assert_eq!(own.asset_requests(), 1, "{ran:#?}");
    let detail = tiltyard.start(&["serve", "--tasks", &tasks]).detail(&ran.lines[0]["attempt"]);
    assert_eq!(detail["conditions"]["sites"][0]["shared_state"], true);
    tiltyard.lines(&[&allow[..], &["--revoke"]].concat());
    assert!(fs::read_to_string(&path).unwrap().starts_with("hosts = [] # Styles.\r\n"));
    tiltyard.run(&["sites", "logs", "logbook"]).refused(1, &["runs by itself"]);

    // Its lines in the settings outlast the pack.
    let (settings, pack) = (tiltyard.data().join("settings.toml"), fs::read(&path).unwrap());
    let lines = fs::read_to_string(&settings).unwrap() + "[resets]\nlogbook = 'true'";
    fs::write(&settings, lines).unwrap();
    fs::remove_file(&path).unwrap();
    let list = ["tasks", "list", crate::support::FEW_TASKS];
    let ran = tiltyard.run(&list);
    assert!(ran.code == 0 && ran.stderr.contains("`logbook`, which no pack has"), "{ran:#?}");
    let flag = format!("--site=logbook={}", own.url);
    tiltyard.run(&[&list[..], &[&*flag]].concat()).refused(2, &["no site `logbook`"]);
    let moved = ["sites", "new", "logbook", "--no-start", "--url", &own.assets];
    tiltyard.run(&moved).refused(1, &["still attaches an earlier `logbook`"]);
    fs::write(&path, pack).unwrap();

    fs::remove_file(settings).unwrap();
    let ran = tiltyard.run(&["sites", "check", "logbook"]);
    assert!(ran.code == 1 && ran.stderr.contains("is not attached"), "{ran:#?}");
}

#[test]
fn tiltyards_own_port_and_shipped_packs_are_not_opened() {
    let author = Author::new();
    let choose = |origin: &str, extend: bool| {
        let choice = json!({ "origin": origin, "access": "nearby", "extend": extend });
        let (status, reply) = author.attempt(Method::PUT, "/sites/mediawiki/hosts", choice);
        (status, reply.to_string())
    };
    let (status, reply) = choose(&author.served.url, true);
    assert!(status == 400 && reply.contains("Tiltyard's own"), "{reply}");
    let (status, reply) = choose("https://cdn.example", false);
    assert!(status == 409 && reply.contains("ships with Tiltyard"), "{reply}");
    assert!(!author.tiltyard.data().join("packs").exists());

    assert_eq!(choose("https://cdn.example", true).0, 200);
    let own = fs::read_to_string(author.tiltyard.data().join("packs/mediawiki.toml")).unwrap();
    assert!(
        own.contains("extends = \"mediawiki\"")
            && own.contains("hosts = [\"https://cdn.example\"]")
    );
}
