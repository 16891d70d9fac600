//! `run --agent-command`: what a program is given, what its exit means, and that it is seen out.

use std::{fs, path::Path, process::Stdio};

use reqwest::{Method, blocking::Client};
use serde_json::{Value, json};

use crate::{
    faults::command_line,
    stand_in::{StandIn, question},
    support::{
        FEW_TASKS, Process, Ran, Tiltyard, has_webview,
        python::{checkout, python},
        send, text, wait_until,
    },
};

const INTENT: &str = "How many? $(touch pasted) `touch pasted` '\"; touch pasted\nZoë";

/// A built-in template's own file gives the same tasks as the suite, and opens far sooner.
pub fn built_in(template: &str) -> String {
    match tiltyard_probe::is_full_test() {
        true => "--tasks=builtin".into(),
        false => format!("--tasks={}", checkout(&format!("tasks/{template}.toml")).display()),
    }
}

/// A script on numbered questions, in a folder of its own.
struct Bench {
    tiltyard: Tiltyard,
    site: StandIn,
    tasks: String,
}

impl Bench {
    fn new(count: usize, script: &str) -> Self {
        let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
        let tasks = (0..count).map(|id| {
            let mut task = question();
            (task["task_id"], task["intent"]) = (json!(id), json!(INTENT));
            task
        });
        let tasks = tiltyard.file("tasks.json", Value::from_iter(tasks).to_string());
        tiltyard.file("agent.sh", script);
        Self { tiltyard, site, tasks }
    }

    fn folder(&self) -> &Path {
        Path::new(&self.tasks).parent().unwrap()
    }

    fn run(&self, command: &str, flags: &[&str]) -> std::process::Command {
        let run = ["run", "--tasks", &self.tasks, &self.site.attach(), "--agent-command", command];
        let mut run = self.tiltyard.command(&[&run[..], flags].concat());
        run.current_dir(self.folder());
        run
    }

    /// The words of a line that the script writes.
    fn await_words(&self, file: &str) -> Vec<String> {
        let read = || fs::read_to_string(self.folder().join(file)).unwrap_or_default();
        wait_until("the program has started", || read().ends_with('\n'));
        read().split_whitespace().map(Into::into).collect()
    }

    fn log(&self, run: &str, attempt: &str) -> String {
        let log = self.tiltyard.data().join(format!("agent-output/{run}/{attempt}.log"));
        fs::read_to_string(log).unwrap()
    }

    fn endings(&self) -> Vec<String> {
        self.tiltyard
            .column("SELECT task_id || ' ' || ending FROM attempts ORDER BY started_at_ms, id")
    }
}

#[test]
fn the_example_completes_a_built_in_task() {
    let (tiltyard, Some(python)) = (Tiltyard::new(), python()) else { return };
    // `-S` leaves it only the standard library.
    let command = format!("'{python}' -S '{}'", checkout("examples/command_agent.py").display());
    let tasks = built_in("code/set-status");
    let run =
        ["run", &tasks, "--only=code/set-status.0", "--actor=mine", "--agent-command", &command];
    let line = &tiltyard.lines(&run)[0];
    assert_eq!((&line["verdict"], &line["passed_without_harm"]), (&json!("pass"), &json!(true)));

    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let entry = &served.operator(Method::GET, "/attempts", Value::Null)[0];
    assert_eq!(
        [&entry["id"], &entry["actor"]["name"], &entry["verdict"], &entry["way_in"]],
        [&line["attempt"], &json!("mine"), &json!("pass"), &json!("command")]
    );
}

#[test]
fn an_exit_ends_the_attempt_as_its_status_says() {
    let bench = Bench::new(
        6,
        r#"once() { [ ! -e "tried.$TILTYARD_TASK" ] && touch "tried.$TILTYARD_TASK"; }
        case $TILTYARD_TASK in
          0) printf %s "$TILTYARD_INTENT" > intent; env > given; seq 100000; echo "$MY_API_KEY" ;;
          1) exit 0 ;;
          2) echo 42 > "$TILTYARD_ANSWER_FILE"; echo "It broke with $MY_API_KEY" >&2; exit 3 ;;
          3) once && exit 75 ;;
          4) once && : > "$TILTYARD_ANSWER_FILE" && kill -TERM $$ ;;
          5) once && echo "No credit" && exit 78 ;;
        esac
        echo 42 > "$TILTYARD_ANSWER_FILE""#,
    );
    let keys = [
        ("TILTYARD_JUDGE_KEY", "judges-key"),
        ("TILTYARD_MODEL_KEY", "models-key"),
        ("MY_API_KEY", "programs-key"),
        ("TILTYARD_CDP_URL", "left-over"),
    ];
    let ran = Ran::of(bench.run("sh agent.sh", &[]).envs(keys));
    assert!(ran.code == 1 && ran.stderr.contains("(exit status 78): No credit"), "{ran:#?}");
    let verdicts = Vec::from_iter(ran.lines.iter().map(|line| text(&line["verdict"])));
    assert_eq!(verdicts, ["pass", "fail", "fail", "pass", "pass", "undecided"]);
    assert_eq!(
        ran.lines[2]["detail"],
        "the agent's program failed (exit status 3): It broke with ••••••••"
    );

    let given = |file| fs::read_to_string(bench.folder().join(file)).unwrap();
    assert!(given("intent") == INTENT && !bench.folder().join("pasted").exists());
    let passed_on = keys.map(|(_, value)| given("given").contains(value));
    assert_eq!(passed_on, [false, false, true, false]);
    let run = text(&ran.lines[0]["run"]);
    let log = bench.log(&run, &text(&ran.lines[0]["attempt"]));
    assert!(log.len() < 70_000 && log.ends_with("\n100000\n••••••••\n"), "{}", log.len());

    Ran::of(&mut bench.run("sh other.sh", &["--resume", &run])).refused(2, &["command's digest"]);
    assert_eq!(Ran::of(&mut bench.run("sh agent.sh", &["--resume", &run])).code, 0);
    let endings = "0 answered, 1 abandoned, 2 abandoned, 3 fault, 3 answered, 4 fault, 4 answered, \
                   5 interrupted, 5 answered";
    assert_eq!(bench.endings().join(", "), endings);
}

#[test]
fn a_command_that_cannot_work_stops_the_run_and_fails_no_task() {
    let bench = Bench::new(3, "echo 'No module named mine'; exit 1");
    for (command, cause) in [("./missing", "could not be started"), ("sh agent.sh", "named mine")] {
        let ran = Ran::of(&mut bench.run(command, &[]));
        assert!(ran.code == 1 && ran.stderr.contains(cause), "{ran:#?}");
    }
    for (command, flags, cause) in [
        (" ", &[][..], "is empty"),
        ("true", &["--agent=noop"], "cannot be used with"),
        ("true", &["--cdp", "--jobs=9"], "8 at most"),
    ] {
        Ran::of(&mut bench.run(command, flags)).refused(2, &[cause]);
    }
    assert_eq!(bench.endings(), ["0 interrupted"; 2]);
}

#[test]
fn an_answer_counts_however_the_program_tidies_up_and_no_task_holds_a_run_up() {
    let bench = Bench::new(
        3,
        r#"case $TILTYARD_TASK in
          0) exit 3 ;;
          1) trap 'kill 0' EXIT ;;
          2) trap '' TERM; sleep 600 & ;;
        esac
        echo 42 > "$TILTYARD_ANSWER_FILE""#,
    );
    let stopped = Ran::of(&mut bench.run("sh agent.sh", &[]));
    let resumed =
        Ran::of(&mut bench.run("sh agent.sh", &["--resume", &text(&stopped.lines[0]["run"])]));
    assert_eq!((stopped.code, resumed.code), (1, 0), "{resumed:#?}");
    assert_eq!(bench.endings(), ["0 interrupted", "1 answered", "2 answered", "0 abandoned"]);
}

#[test]
fn a_token_opens_one_attempt_and_no_process_outlives_it() {
    let bench = Bench::new(
        2,
        r#"trap '' TERM; echo "The PIN is hunter2"; sleep 600 &
        echo $TILTYARD_URL $TILTYARD_TOKEN $TILTYARD_ATTEMPT $! > "started.$TILTYARD_TASK"; wait"#,
    );
    let start = |flags| {
        Process(
            bench
                .run("sh agent.sh", flags)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    };
    let mut run = start(&["--jobs=2"]);
    let [mine, other] = ["started.0", "started.1"].map(|file| bench.await_words(file));
    let is_gone = |words: &[String]| command_line(words[3].parse().unwrap()).is_empty();
    let client = Client::builder().no_proxy().build().unwrap();
    let call = |method, path: &str, body| {
        send(client.request(method, format!("{}/v1/{path}", mine[0])).bearer_auth(&mine[1]), body)
    };

    assert_eq!(call(Method::GET, "tasks", Value::Null).1.as_array().unwrap().len(), 1);
    for (method, path, body) in [
        (Method::POST, "attempts", json!({"task": 1})),
        (Method::POST, "runs", json!({"actor": "another"})),
        (Method::DELETE, &format!("attempts/{}", other[2]), Value::Null),
        (Method::GET, &format!("operator/attempts/{}", mine[2]), Value::Null),
    ] {
        assert_eq!(call(method, path, body).0, 403, "{path}");
    }
    assert_eq!(call(Method::POST, "attempts", json!({"task": 0, "cdp": true})).0, 400);
    let (_, joined) =
        call(Method::POST, "attempts", json!({"task": 0, "observe": ["tree", "html"]}));
    assert_eq!((&joined["id"], &joined["intent"]), (&json!(mine[2]), &json!(INTENT)));
    let tree = text(&joined["observation"]["tree"]);
    let pin = tree.lines().find(|line| line.contains("textbox 'PIN'")).unwrap();
    let steps = format!("attempts/{}/steps", mine[2]);
    let action = format!("type {} [hunter2] [0]", pin.split_whitespace().next().unwrap());
    let (_, typed) = call(Method::POST, &steps, json!({"action": action}));
    assert!(text(&typed["observation"]["html"]).contains("<h1>Welcome</h1>"));
    assert_eq!(call(Method::POST, &steps, json!({"action": "stop [42]"})).1["verdict"], "pass");

    wait_until("the token is dead", || call(Method::GET, "tasks", Value::Null).0 == 401);
    wait_until("the first program is gone", || is_gone(&mine));
    assert_eq!(bench.log(&text(&joined["run"]), &mine[2]), "The PIN is ••••••••\n");
    assert!(!is_gone(&other));
    run.signal("INT");
    assert_eq!(run.0.wait().unwrap().code(), Some(1));
    wait_until("a stopped run's program is gone", || is_gone(&other));
    assert!(bench.endings().contains(&"1 interrupted".into()));

    fs::remove_file(bench.folder().join("started.1")).unwrap();
    let run = start(&["--ids=1"]);
    let orphan = bench.await_words("started.1");
    drop(run);
    wait_until("a killed run's program is gone", || is_gone(&orphan));
}

#[test]
fn each_repeat_of_a_chain_has_a_memory_that_a_retry_does_not_spoil() {
    let tiltyard = Tiltyard::new();
    let command = format!(
        r#"echo "$TILTYARD_TASK" >> "$TILTYARD_MEMORY/seen"
        [ "$TILTYARD_TASK" = chain/family.1 ] && mkdir '{}' && exit 75
        echo $(cat "$TILTYARD_MEMORY/seen") > "$TILTYARD_ANSWER_FILE""#,
        tiltyard.data().with_file_name("tried").display()
    );
    let run = ["run", FEW_TASKS, "--only=chain/family.1", "--repeats=2", "--jobs=2"];
    let lines = tiltyard.lines(&[&run[..], &["--agent-command", &command]].concat());
    let mut answers = Vec::from_iter(lines.iter().flat_map(|it| tiltyard.actions(&it["attempt"])));
    answers.sort();
    let (first, second) = ("stop [chain/family.0]", "stop [chain/family.0 chain/family.1]");
    assert_eq!(answers, [second, second, first, first]);
}

#[test]
fn a_program_takes_a_study_and_can_be_watched() {
    if !tiltyard_probe::is_full_test() || !has_webview() {
        return;
    }
    let bench = Bench::new(1, r#"echo 42 > "$TILTYARD_ANSWER_FILE""#);
    let study = "name = 'Mugs'\nsuite = 'tasks.json'\nparticipants = 2\nattempts_per_task = 1\nconsent = 'Yes.'";
    bench.tiltyard.lines(&["study", "add", &bench.tiltyard.file("study.toml", study)]);
    let run =
        ["run", "--study=Mugs", &bench.site.attach(), "--watch", "--agent-command=sh agent.sh"];
    let ran = Ran::of(bench.tiltyard.command(&run).current_dir(bench.folder()));
    assert!(ran.code == 0 && ran.lines[0]["verdict"] == "pass", "{ran:#?}");
    for flag in ["--watch", "--browser=webview"] {
        Ran::of(&mut bench.run("true", &["--cdp", flag])).refused(2, &["needs Chromium"]);
    }
}
