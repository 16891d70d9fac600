//! The judge against a real llama.cpp server, which `scripts/local-model` installs. The model is far
//! too small to judge well, so this proves the client and not the verdicts.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
};

use super::{KEY, save_settings, scoring, verdicts};
use crate::support::{Process, Ran, Tiltyard, skip_unless};

/// Even this model can copy a word, so the answer picks the verdict.
const COPYING_PROMPT: &str = "same_answer = 'Subject: {reference}. Repeat this sentence: \"That is {answer}.\"'\n\
    same_reason = '{answer} {reference}'";

/// A copy of it cannot fit the reply. The model's own words might.
const LONG_ANSWER: &str = "the number of eggs that the old farmer and his two young daughters \
    carried over the narrow bridge to the market on a cold and rainy morning in early spring";

/// It wants [`KEY`]. `context` is in tokens.
pub fn start_server(context: &str) -> Option<(Process, String)> {
    let folder = std::env::var_os("TILTYARD_LOCAL_MODEL");
    skip_unless(folder.is_some(), "`scripts/test --full` installs the model");
    let folder = PathBuf::from(folder?);
    let mut command = Command::new(folder.join("llama-server"));
    command.arg("--model").arg(folder.join("model.gguf"));
    command.args(["--host", "127.0.0.1", "--port", "0", "--offline", "--api-key", KEY]);
    command.args(["--threads", "1", "--parallel", "1", "--ctx-size", context]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let server = Process(child);
    let url =
        log.find_map(|line| Some(line.split_once("server is listening on ")?.1.trim().to_owned()));
    std::thread::spawn(move || log.for_each(drop));
    Some((server, url.expect("llama-server quit")))
}

#[test]
fn both_apis_work_with_a_real_server() {
    let Some((server, url)) = start_server("1024") else { return };
    let tiltyard = Tiltyard::new();
    let table = format!("[judge]\nmodel = 'smollm2'\nurl = '{url}'\njobs = 1\ntimeout_s = 1800\n");
    save_settings(&tiltyard, &format!("{table}max_tokens = 16"));
    let prompt = tiltyard.file("copying.toml", COPYING_PROMPT);
    let score = |api, answers: &[&str], flags: &[&str]| {
        let mut command = scoring(&tiltyard, answers, flags);
        command.args(["--judge-api", api]).env("TILTYARD_JUDGE_KEY", KEY);
        command
    };
    let copy =
        |api| verdicts(&mut score(api, &["correct", "incorrect"], &["--judge-prompt", &prompt]));
    let undecided = |command: &mut Command, cause: &str| {
        let ran = Ran::of(command);
        let line = ran.lines[0].to_string();
        assert!(ran.lines[0]["verdict"] == "undecided" && line.contains(cause), "{ran:#?}");
    };

    for api in ["openai", "anthropic"] {
        assert_eq!(copy(api), ["pass", "fail"], "{api}");
        undecided(&mut score(api, &[LONG_ANSWER], &["--judge-prompt", &prompt]), "cut off");
        undecided(score(api, &["12"], &[]).env("TILTYARD_JUDGE_KEY", "wrong-key"), "401");
        undecided(&mut score(api, &[&"12 ".repeat(1000)], &[]), "context size");
    }
    drop(server);
    for api in ["openai", "anthropic"] {
        assert_eq!(copy(api), ["pass", "fail"], "{api}, from the cache");
    }
}
