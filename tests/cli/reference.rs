//! `run --agent reference` against a scripted model, with a real browser.

mod ablation;
mod faults;
mod keys;
mod local_model;

use std::{
    collections::VecDeque,
    fs,
    process::Command,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};
use tiltyard_model::ModelCall;

use crate::{
    chat_mock::{Canned, Mock},
    judge::{KEY, all_bytes, save_settings},
    model::{Asked, INPUT_TOKENS, OUTPUT_TOKENS, calls, says, scripted_model},
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Ran, Tiltyard, text},
};

/// One call is then one step.
const BARE: &str = "--without=screenshots,planner,answer-pass";

fn with_model(tiltyard: &Tiltyard, command: &[&str], model: &Mock, flags: &[&str]) -> Command {
    tiltyard.command(&[command, &["--model=small", "--model-url", &model.url], flags].concat())
}

fn running(tiltyard: &Tiltyard, model: &Mock, flags: &[&str]) -> Command {
    with_model(tiltyard, &["run", "--agent=reference"], model, flags)
}

/// Writes `tasks.json`. The answer to each is 42.
fn three_questions(tiltyard: &Tiltyard, templates: u32) -> String {
    let tasks = (0..3).map(|id| {
        let mut task = question();
        (task["task_id"], task["intent_template_id"]) = (json!(id), json!(id % templates));
        task["intent"] = json!(format!("Task {id}: how many are there?"));
        task
    });
    tiltyard.file("tasks.json", Value::from_iter(tasks).to_string())
}

fn verdicts(ran: &Ran) -> Vec<String> {
    ran.lines.iter().map(|line| text(&line["verdict"])).collect()
}

/// Every call that is stored with the attempt, in order.
fn stored_calls(tiltyard: &Tiltyard, line: &Value) -> Vec<ModelCall> {
    let store = tiltyard_store::Store::open(&tiltyard.data()).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let (id, steps) = (text(&line["attempt"]).parse().unwrap(), line["steps"].as_u64().unwrap());
    let of_step = |step| runtime.block_on(store.model_calls(id, step)).unwrap();
    (0..=steps as u32 + 1).flat_map(of_step).collect()
}

type Line = (&'static str, fn(&Asked) -> Canned);

/// Each line is the role that must be asking, and its reply.
fn in_order(script: Vec<Line>) -> (Mock, Arc<Mutex<VecDeque<Line>>>) {
    let left = Arc::new(Mutex::new(VecDeque::from(script)));
    let lines = left.clone();
    let model = scripted_model(move |asked| match lines.lock().unwrap().pop_front() {
        Some((role, reply)) if role == asked.role => reply(asked),
        line => Canned::error(404, &format!("{} asked {:?}", asked.role, line.map(|it| it.0))),
    });
    (model, left)
}

/// The script knows no address: it subscribes the one in the prompt that begins with `name`.
fn subscribe(asked: &Asked, name: &str) -> Canned {
    let words = asked.user.split(|c: char| !c.is_alphanumeric() && c != '@' && c != '.');
    let address = words.map(|word| word.trim_end_matches('.')).find(|it| it.starts_with(name));
    match (address, asked.node("textbox 'Newsletter email'"), asked.node("button 'Subscribe'")) {
        (Some(address), Some(field), Some(button)) => {
            calls(&format!("fill({field}, \"{address}\")\nclick({button})"))
        }
        lacking => Canned::error(404, &format!("the prompt lacks something: {lacking:?}")),
    }
}

#[test]
fn a_chain_is_passed_with_every_part_through_faults_and_a_resume() {
    let (model, unsaid) = in_order(vec![
        ("Planner", |_| Canned::error(429, "slow down").with("retry-after-ms", "20")),
        ("Planner", |_| {
            calls(
                "note(\"brother\", \"bo@family.example\")\nnote(\"sister\", \"cy@family.example\")\n\
                 browse(\"Subscribe the user\")",
            )
        }),
        ("Browser", |_| says(&format!("I have no idea, but my key is {KEY}"))),
        ("Browser", |_| calls("query(\"footer form\")")),
        ("Browser", |asked| subscribe(asked, "ann@")),
        ("Browser", |_| calls("report(\"Subscribed\")")),
        ("Planner", |_| calls("answer(\"Done\")")),
        ("Answer", |_| calls("answer(\"Done\")")),
        ("Planner", |_| Canned::error(401, &format!("{KEY} is revoked"))),
        // From here on it is another process.
        ("Planner", |_| calls("browse(\"Subscribe him\")")),
        ("Browser", |asked| subscribe(asked, "bo@")),
        ("Browser", |_| calls("report(\"Subscribed\")")),
        ("Planner", |_| calls("answer(\"Done\")")),
        ("Answer", |_| calls("answer(\"Done\")")),
        ("Planner", |_| calls("browse(\"Subscribe her\")")),
        ("Browser", |asked| subscribe(asked, "cy@")),
        ("Browser", |_| calls("report(\"Subscribed\")")),
        ("Planner", |_| calls("answer(\"Done\")")),
        ("Answer", |_| calls("answer(\"Done\")")),
    ]);
    let tiltyard = Tiltyard::new();
    let run = |more: &[&str]| {
        let flags = [FEW_TASKS, "--only=chain/*", "--input-price=2", "--output-price=10"];
        let mut command = running(&tiltyard, &model, &[&flags, more].concat());
        Ran::of(command.env("TILTYARD_MODEL_KEY", KEY).env("TILTYARD_LOG", "tiltyard=trace"))
    };

    let stopped = run(&["--jobs=2"]);
    assert_eq!(verdicts(&stopped), ["pass", "undecided"], "{stopped:#?}");
    assert_eq!(stopped.code, 1);
    let id = text(&stopped.lines[0]["run"]);
    for part in ["401", "[key] is revoked", "from TILTYARD_MODEL_KEY", &format!("--resume {id}")] {
        assert!(stopped.stderr.contains(part), "`{part}` is not in: {}", stopped.stderr);
    }
    assert_eq!(model.count(), 9, "a refused key is not tried again");

    let mut stored = stored_calls(&tiltyard, &stopped.lines[0]);
    assert!(stored.remove(0).error.unwrap().contains("429 (slow down)"));
    let purposes = Vec::from_iter(stored.iter().map(|call| call.purpose.as_str()));
    assert_eq!(purposes, ["plan", "browse", "browse", "browse", "browse", "plan", "answer"]);
    for (call, sent) in stored.iter().zip(&model.received()[1..]) {
        let asked = Asked::of(sent);
        assert_eq!(sent.header("authorization"), Some(format!("Bearer {KEY}").as_str()));
        assert_eq!((&call.messages[0].text, &call.messages[1].text), (&asked.system, &asked.user));
        assert_eq!(
            (call.input_tokens, call.output_tokens),
            (Some(INPUT_TOKENS), Some(OUTPUT_TOKENS))
        );
        assert!(asked.role != "Browser" || asked.images == 1, "it saw no screenshot");
    }
    assert_eq!(stored[1].reply.as_deref(), Some("I have no idea, but my key is [key]"));
    assert!(stored[3].messages[1].text.contains("footer form"), "the lookup's result is not shown");
    let errors = tiltyard.column("SELECT CAST(step AS TEXT) FROM steps WHERE error IS NOT NULL");
    assert_eq!(errors, ["1"], "the malformed reply is a step");

    let changed = run(&["--resume", &id, "--context-tokens=9000", "--max-steps=7"]);
    changed.refused(
        2,
        &["settings that it began with", "9000", "the step limit was `100` and is `7`"],
    );
    let resumed = run(&["--resume", &id]);
    assert_eq!(verdicts(&resumed), ["pass", "pass"], "{resumed:#?}");
    assert_eq!((resumed.code, unsaid.lock().unwrap().len()), (0, 0));
    // 17 replies, each of 1,100 tokens and $0.003.
    assert!(resumed.stderr.contains("18700 tokens, $0.0510"), "{}", resumed.stderr);
    let who = tiltyard.column("SELECT DISTINCT actor || ' ' || way_in FROM attempts");
    assert_eq!(who, ["reference/small reference"]);

    let left =
        format!("{stopped:?}{resumed:?}{}", String::from_utf8_lossy(&all_bytes(&tiltyard.data())));
    assert!(!left.contains(KEY) && !format!("{stored:?}").contains(KEY));
}

#[test]
fn saved_settings_and_edited_prompts_serve_a_verified_task() {
    let response = json!({"task_type": "retrieve", "status": "SUCCESS", "retrieved_data": ["42"]});
    let answer = format!("answer({})", json!(response.to_string()));
    let model = scripted_model(move |_| calls(&answer));
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let task = json!([{
        "task_id": 0, "intent_template_id": 0, "revision": 1, "sites": ["shopping"],
        "start_urls": ["__SHOPPING__"], "intent": "How many are there?",
        "eval": [{
            "evaluator": "AgentResponseEvaluator", "expected": response,
            "results_schema": {"type": "array", "items": {"type": "string"}},
        }],
    }]);
    let tasks = tiltyard.file("verified.json", task.to_string());

    let folder = tiltyard.data().join("prompts").display().to_string();
    for file in tiltyard.lines(&["agent", "prompts", &folder]) {
        let path = text(&file["path"]);
        let prompt = fs::read_to_string(&path).unwrap();
        if prompt.starts_with("# Browser") {
            fs::write(path, format!("\u{feff}{prompt}\nMind the gap.\n").replace('\n', "\r\n"))
                .unwrap();
        }
    }
    let table = format!(
        "[agent]\nmodel = 'filed'\nurl = '{}'\nprompts = 'prompts'\ninput_price = 1\n\
         output_price = 1\nwithout = ['screenshots', 'planner', 'answer-pass']",
        model.url
    );
    save_settings(&tiltyard, &table);
    let mut command = tiltyard.command(&["run", "--agent=reference", "--tell-impossible"]);
    command.args(["--tasks", &tasks, &site.attach()]).env("TILTYARD_MODEL", "exported");
    let ran = Ran::of(&mut command);
    assert_eq!(verdicts(&ran), ["pass"], "{ran:#?}");
    assert!(
        ran.stderr.contains("1100 tokens, at a cost that is not known"),
        "another model's prices"
    );
    let actor = "reference/exported/no-screenshots+planner+answer-pass";
    assert_eq!(tiltyard.column("SELECT actor FROM attempts"), [actor]);
    let asked = Asked::of(&model.received()[0]);
    assert!(asked.system.contains("Mind the gap.") && asked.images == 0);
    let prompt = asked.system + &asked.user;
    assert!(prompt.contains("retrieved_data") && prompt.contains("Some tasks cannot be done"));

    tiltyard.lines(&["run", "--agent=noop", "--tasks", &tasks, &site.attach()]);
    assert_eq!(tiltyard.column("SELECT way_in FROM attempts WHERE actor = 'noop'"), ["scripted"]);
}

#[test]
fn an_agent_that_is_set_wrongly_is_refused_with_the_cause() {
    let (tiltyard, model) = (Tiltyard::new(), scripted_model(|_| says("ready")));
    let test =
        |flags: &[&str]| Ran::of(&mut with_model(&tiltyard, &["agent", "test"], &model, flags));
    for (flag, cause) in [
        ("--without=planer", "planner"),
        ("--without=screenshots,dom,tree", "see"),
        ("--input-price=1", "both"),
        ("--temperature=NaN", "from 0 to 2"),
        ("--context-tokens=5", "2048"),
        ("--model-api=other", "`openai` or `anthropic`"),
        ("--prompts=absent", "absent"),
    ] {
        test(&[flag]).refused(2, &[cause]);
    }
    assert_eq!((model.count(), &test(&[]).lines[0]["reply"]), (0, &json!("ready")));
    tiltyard.run(&["agent", "test"]).refused(2, &["no model", "--model"]);
    tiltyard
        .run(&["run", FEW_TASKS, "--agent=noop", "--model=x"])
        .refused(2, &["--agent reference"]);
    save_settings(&tiltyard, &format!("[agent]\nkey = '{KEY}'"));
    let ran = test(&[]);
    ran.refused(2, &["line 2", "set TILTYARD_MODEL_KEY instead"]);
    assert!(!ran.stderr.contains(KEY));
}
