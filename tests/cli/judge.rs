//! The judge from the command line: its flags, its settings, its key and `judge check`.

pub mod local_model;

use std::{fs, path::Path, process::Command};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    chat_mock::{Canned, Mock, closed_port},
    support::{Ran, Tiltyard},
};

pub const KEY: &str = "sk-test-0123456789abcdef";
const PROMPT_FILE: &str =
    "same_answer = 'Is “{answer}” “{reference}”?'\nsame_reason = '{answer} or {reference}'";

fn fuzzy_task(tiltyard: &Tiltyard) -> String {
    let mut task = crate::stand_in::question();
    task["eval"]["reference_answers"] = json!({ "fuzzy_match": ["a dozen"] });
    tiltyard.file("tasks.json", json!([task]).to_string())
}

pub fn scoring(tiltyard: &Tiltyard, answers: &[&str], flags: &[&str]) -> Command {
    let lines = answers.iter().map(|answer| json!({ "task_id": 0, "answer": answer }).to_string());
    let answers = tiltyard.file("answers.jsonl", lines.collect::<Vec<_>>().join("\n"));
    let mut command =
        tiltyard.command(&["score", "--tasks", &fuzzy_task(tiltyard), "--answers", &answers]);
    command.args(flags);
    command
}

#[track_caller]
fn verdicts(command: &mut Command) -> Vec<String> {
    let ran = Ran::of(command);
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.lines.iter().map(|line| crate::support::text(&line["verdict"])).collect()
}

pub fn save_settings(tiltyard: &Tiltyard, text: &str) {
    fs::create_dir_all(tiltyard.data()).unwrap();
    fs::write(tiltyard.data().join("settings.toml"), text).unwrap();
}

pub fn all_bytes(path: &Path) -> Vec<u8> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| all_bytes(&entry.unwrap().path())).collect(),
        Err(_) => fs::read(path).unwrap_or_default(),
    }
}

#[test]
fn a_judge_decides_fuzzy_checks_and_a_second_scoring_asks_nothing() {
    let mock = Mock::start(|request| request.rule(request.prompt().contains("\"about 12\"")));
    let (tiltyard, answers) = (Tiltyard::new(), ["about 12", "some", "about 12"]);
    let flags = ["--judge-model", "small", "--judge-url", &mock.url];
    for _ in 0..2 {
        assert_eq!(verdicts(&mut scoring(&tiltyard, &answers, &flags)), ["pass", "fail", "pass"]);
        assert_eq!(mock.count(), 2 * (1 + 3), "one prompt for `webarena`, and three for `fair`");
    }
    assert_eq!(verdicts(scoring(&tiltyard, &answers, &flags).arg("--no-judge")), ["undecided"; 3]);
}

#[test]
fn flags_win_over_variables_and_those_over_the_file() {
    let (tiltyard, mock) = (Tiltyard::new(), Mock::start(|request| request.reply("correct")));
    let table = format!(
        "[judge]\nmodel = 'filed'\nurl = '{}'\napi = 'anthropic'\nprompt = 'p.toml'",
        mock.url
    );
    save_settings(&tiltyard, &table);
    fs::write(tiltyard.data().join("p.toml"), PROMPT_FILE).unwrap();
    let other_url = format!("{}/other", mock.url);
    let cases: [(&str, &[&str], _, _); 4] = [
        ("", &[], "filed", "/v1/messages"),
        ("exported", &[], "exported", "/v1/messages"),
        (
            "exported",
            &["--judge-model", "flag", "--judge-api", "OpenAI"],
            "flag",
            "/v1/chat/completions",
        ),
        ("", &["--judge-url", &other_url], "filed", "/other/chat/completions"),
    ];
    for (variable, flags, model, path) in cases {
        let mut command = scoring(&tiltyard, &["12"], flags);
        assert_eq!(verdicts(command.env("TILTYARD_JUDGE_MODEL", variable)), ["pass"]);
        let sent =
            mock.received().into_iter().rfind(|it| it.prompt() == "Is “12” “a dozen”?").unwrap();
        assert_eq!((&sent.body["model"], sent.path.as_str()), (&json!(model), path));
    }
    assert_eq!(
        verdicts(scoring(&tiltyard, &["12"], &[]).env("TILTYARD_NO_JUDGE", "1")),
        ["undecided"]
    );
}

#[test]
fn the_key_goes_to_the_endpoint_and_nowhere_else() {
    let mock = Mock::start(|request| match request.index {
        0 => request.reply(&format!("I was sent {KEY}.\nACCEPTED")),
        _ => Canned::error(401, &format!("{KEY} is revoked")),
    });
    let (tiltyard, proxy) = (Tiltyard::new(), Mock::start(|request| request.rule(false)));
    let flags = ["--judge-model", "small", "--judge-url", &mock.url];
    let score = |answer, variable| {
        let mut command = scoring(&tiltyard, &[answer], &flags);
        command.env_remove("NO_PROXY").env_remove("no_proxy").env("HTTP_PROXY", &proxy.url);
        Ran::of(command.env("TILTYARD_LOG", "trace").env(variable, KEY))
    };
    let ran = [score("12", "TILTYARD_JUDGE_KEY"), score("13", "TILTYARD_JUDGE_KEY")];
    assert_eq!([&ran[0].lines[0]["verdict"], &ran[1].lines[0]["verdict"]], ["pass", "undecided"]);
    let left = format!("{ran:?} {}", String::from_utf8_lossy(&all_bytes(&tiltyard.data())));
    assert!(left.contains("I was sent [key]") && left.contains("[key] is revoked"), "{left}");
    assert!(!left.contains(KEY));

    score("14", "OPENAI_API_KEY");
    let sent = mock.received();
    assert_eq!(sent[0].header("authorization"), Some(format!("Bearer {KEY}").as_str()));
    assert_eq!((sent.last().unwrap().header("authorization"), proxy.count()), (None, 0));
}

#[test]
fn saving_other_settings_keeps_the_judge_and_saves_no_flag() {
    let (tiltyard, mock) = (Tiltyard::new(), Mock::start(|request| request.rule(true)));
    save_settings(
        &tiltyard,
        &format!("[judge]\nmodel = 'filed'\nurl = '{}'\nmax_tokens = 99", mock.url),
    );
    let served =
        tiltyard.start(&["serve", "--tasks", &fuzzy_task(&tiltyard), "--judge-model", "flag"]);
    let mut settings = served.operator(Method::GET, "/status", Value::Null)["settings"].clone();
    settings["person"] = json!("Ada");
    served.operator(Method::PUT, "/settings", settings);
    assert!(fs::read_to_string(tiltyard.data().join("settings.toml")).unwrap().contains("Ada"));

    assert_eq!(verdicts(&mut scoring(&tiltyard, &["12"], &[])), ["pass"]);
    let sent = &mock.received()[0].body;
    assert_eq!((&sent["model"], &sent["max_tokens"]), (&json!("filed"), &json!(99)));
}

#[test]
fn a_judge_that_is_set_wrongly_is_refused_with_the_cause() {
    let (tiltyard, (url, _socket)) = (Tiltyard::new(), closed_port());
    let check = |flags: &[&str]| tiltyard.run(&[&["judge", "check"], flags].concat());
    check(&[]).refused(2, &["no judge to check", "--judge-model"]);
    check(&["--judge-url", &url]).refused(2, &["it has no model"]);

    let table = format!("[judge]\nmodel = 'small'\nurl = '{url}'\n");
    save_settings(&tiltyard, &table);
    check(&[]).refused(1, &["could not reach", &url, "that the server is running"]);
    check(&["--judge-api", "other"]).refused(2, &["`openai` or `anthropic`"]);
    check(&["--judge-prompt", "absent.toml"]).refused(2, &["absent.toml"]);
    for (line, cause) in [
        ("jobs = 0".to_owned(), "`jobs` must be from 1 to 64"),
        ("modle = 'x'".to_owned(), "unknown field `modle`"),
        (format!("api_key = '{KEY}'"), "line 4 is wrong, and seems to hold a key"),
        (format!("Key={KEY}"), "set TILTYARD_JUDGE_KEY instead"),
    ] {
        save_settings(&tiltyard, &format!("{table}{line}"));
        let ran = check(&[]);
        ran.refused(2, &[cause]);
        assert!(!ran.stderr.contains(KEY));
    }
}

#[test]
fn the_check_finds_out_a_model_that_accepts_everything() {
    let (tiltyard, mock) = (Tiltyard::new(), Mock::start(|request| request.rule(true)));
    let check = ["judge", "check", "--judge-model", "small", "--judge-url", &mock.url];
    let ran = tiltyard.run(&check);
    assert!(ran.code == 1 && ran.stderr.contains("not fit"), "{ran:#?}");
    let prompts: Vec<_> = ran.lines.iter().map(|line| &line["prompt"]).collect();
    assert_eq!(prompts, ["direct", "facts", "reader", "sceptic"]);
    for line in &ran.lines {
        let counts =
            ["n", "right", "wrong", "unclear", "planted_accepted"].map(|name| line[name].clone());
        assert_eq!(counts, [14, 6, 8, 0, 3].map(Value::from));
    }
    tiltyard.run(&check);
    assert_eq!(mock.count(), 2 * 4 * 14, "the check uses no cache");
}
