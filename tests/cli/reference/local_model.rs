//! The agent against a real llama.cpp server, which `scripts/local-model` installs. The model is far
//! too small to pass a task, so this proves that the attempt is made and recorded, and no more.

use super::{BARE, stored_calls};
use crate::{
    judge::{KEY, local_model::start_server},
    support::{FEW_TASKS, Ran, Tiltyard},
};

#[test]
fn an_attempt_with_a_real_model_is_decided_and_fully_recorded() {
    let Some((_server, url)) = start_server("3072") else { return };
    let tiltyard = Tiltyard::new();
    let run = |api, key| {
        let mut command = tiltyard.command(&["run", "--agent=reference", FEW_TASKS]);
        command.args(["--only=shop/open-orders*", "--max-steps=1", BARE]);
        command.args(["--model=smollm2", "--model-url", &url, "--model-api", api]);
        command.args(["--context-tokens=2048", "--reply-tokens=16", "--temperature=0"]);
        Ran::of(command.env("TILTYARD_MODEL_KEY", key))
    };
    for api in ["openai", "anthropic"] {
        let ran = run(api, KEY);
        assert!(ran.code == 0 && ran.lines[0]["verdict"] != "undecided", "{ran:#?}");
        let calls = stored_calls(&tiltyard, &ran.lines[0]);
        let counts = calls.iter().filter_map(|call| Some(call.input_tokens? + call.output_tokens?));
        let tokens: u64 = counts.sum();
        assert!(tokens > 0 && ran.stderr.contains(&format!("{tokens} tokens")), "{ran:#?}");
        assert!(calls.iter().any(|call| call.reply.is_some()), "{calls:#?}");

        let refused = run(api, "wrong-key");
        assert!(refused.code == 1 && refused.stderr.contains("401"), "{refused:#?}");
    }
}
