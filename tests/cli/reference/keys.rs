//! Where keys come from, and where they go.

use std::{fs, process::Command};

use reqwest::Method;
use serde_json::{Value, json};

use super::with_model;
use crate::{
    chat_mock::Mock,
    judge::{KEY, all_bytes, save_settings, scoring},
    keyring::Keyring,
    model::{says, scripted_model},
    stand_in::{StandIn, question},
    support::{Ran, Tiltyard, send},
};

fn last_key(model: &Mock) -> Option<String> {
    Some(model.received().last()?.header("authorization")?.replace("Bearer ", ""))
}

fn setting(tiltyard: &Tiltyard, host: &str, typed: impl AsRef<[u8]>) -> Command {
    let mut command = tiltyard.command(&["key", "set", host]);
    command.stdin(fs::File::open(tiltyard.file("typed", typed)).unwrap());
    command
}

#[test]
fn the_keyring_gives_a_key_to_its_own_host_alone() {
    let Some(keyring) = Keyring::start() else { return };
    let tiltyard = Tiltyard::new();
    let [own, other] = [(); 2].map(|()| scripted_model(|_| says("ready")));
    let run =
        |command: &mut Command| Ran::of(command.env("DBUS_SESSION_BUS_ADDRESS", &keyring.bus));
    let key = |verb| run(&mut tiltyard.command(&["key", verb, &own.url])).lines.remove(0);
    let test = |model, variable: &str| {
        let mut command = with_model(&tiltyard, &["agent", "test"], model, &[]);
        assert_eq!(run(command.env("TILTYARD_MODEL_KEY", variable)).code, 0);
        last_key(model)
    };

    assert_eq!(key("show")["in_keyring"], false);
    run(&mut setting(&tiltyard, &own.url, "\n")).refused(2, &["empty"]);
    run(&mut setting(&tiltyard, &own.url, "two\nlines"))
        .refused(2, &["a character that no key has"]);
    run(&mut setting(&tiltyard, &own.url, "x".repeat(20_000))).refused(2, &["more than 8192"]);
    let utf16 = format!("\u{feff}{KEY}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for typed in [b"an-old-key".to_vec(), utf16] {
        let saved = run(&mut setting(&tiltyard, &format!("{}/v1", own.url), typed));
        assert_eq!(saved.lines, [json!({"host": own.url, "in_keyring": true})], "{saved:#?}");
    }
    let shown = key("show");
    assert!(shown["in_keyring"] == true && !shown.to_string().contains(KEY));

    assert_eq!(test(&own, "").as_deref(), Some(KEY));
    assert_eq!(test(&other, ""), None);
    assert_eq!(test(&own, "from-the-variable").as_deref(), Some("from-the-variable"));
    run(&mut scoring(&tiltyard, &["12"], &["--judge-model=small", "--judge-url", &own.url]));
    assert_eq!(last_key(&own).as_deref(), Some(KEY), "the judge's");
    assert!(!String::from_utf8_lossy(&all_bytes(&tiltyard.data())).contains(KEY));

    assert_eq!([&key("forget")["forgotten"], &key("forget")["forgotten"]], [true, false]);
    assert_eq!(test(&own, ""), None);
}

#[test]
fn with_no_keyring_only_saving_a_key_fails() {
    let tiltyard = Tiltyard::new();
    let host = "http://127.0.0.1:1";
    Ran::of(&mut setting(&tiltyard, host, KEY))
        .refused(1, &["no system keyring", "TILTYARD_MODEL_KEY"]);
    assert_eq!(tiltyard.lines(&["key", "show", host])[0]["in_keyring"], false);
    let shown = Ran::of(tiltyard.command(&["key", "show", host]).env("TILTYARD_MODEL_KEY", KEY));
    assert_eq!(shown.lines[0]["variable"], "TILTYARD_MODEL_KEY");
    assert_eq!(tiltyard.lines(&["key", "forget", host])[0]["forgotten"], false);
    let pasted = tiltyard.run(&["key", "set", KEY]);
    pasted.refused(2, &["must be a URL"]);
    assert!(!pasted.stderr.contains(KEY) && !tiltyard.data().exists());
}

#[test]
fn the_variables_key_reaches_no_child_and_no_address_that_is_typed_later() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let [first, later] = [(); 2].map(|()| scripted_model(|_| says("ready")));
    save_settings(&tiltyard, &format!("[agent]\nmodel = 'small'\nurl = '{}'", first.url));
    let (tasks, seen) =
        (tiltyard.file("tasks.json", question().to_string()), tiltyard.file("seen", ""));
    let reset = format!("--reset=shopping=env > '{seen}'");
    let mut command = tiltyard.command(&["serve", "--tasks", &tasks, &site.attach(), &reset]);
    let variables =
        ["TILTYARD_MODEL_KEY", "TILTYARD_JUDGE_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
    command.envs(variables.map(|name| (name, KEY)));
    let served = Tiltyard::start_as(command);

    served.begin(json!({ "task": "0" }));
    let inherited = fs::read_to_string(seen).unwrap();
    assert!(inherited.contains("TILTYARD_SITE=") && !inherited.contains(KEY));

    let test = || served.operator(Method::POST, "/reference/test", Value::Null);
    assert_eq!((&test()["reply"], last_key(&first).as_deref()), (&json!("ready"), Some(KEY)));
    let view = served.operator(Method::GET, "/reference", Value::Null);
    assert_eq!(view["key"]["variable"], "TILTYARD_MODEL_KEY");
    assert!(!view.to_string().contains(KEY));

    let moved = served.operator(Method::PUT, "/reference", json!({"model": "m", "url": later.url}));
    test();
    assert_eq!(
        (&moved["key"]["variable"], later.count(), last_key(&later)),
        (&Value::Null, 1, None)
    );

    for (path, wrong) in [("/reference", json!({"url": later.url})), ("/reference/key", json!(KEY))]
    {
        let (status, reply) = send(served.as_operator(Method::PUT, path), wrong);
        assert!(status == 400 && !reply.to_string().contains(KEY), "{reply}");
    }
    assert_eq!(served.operator(Method::GET, "/reference", Value::Null), moved);

    let mut command = tiltyard.command(&["serve", "--tasks", &tasks]);
    command.env("TILTYARD_MODEL_URL", &first.url).env("TILTYARD_MODEL_KEY", KEY);
    Tiltyard::start_as(command).operator(Method::POST, "/reference/test", Value::Null);
    assert_eq!((later.count(), last_key(&later)), (2, None), "it was exported for another address");
}
