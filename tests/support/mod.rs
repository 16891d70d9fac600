//! Drives the real binary in a temporary data folder. The tests and the benchmark share it.
#![allow(dead_code, reason = "each user needs only a part")]

pub mod python;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use reqwest::{Method, blocking::Client, header, redirect::Policy};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Generous, because no test may depend on the machine's speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A few tasks on the shop alone, which open far sooner than the built-in suite.
pub const FEW_TASKS: &str = concat!("--tasks=", env!("CARGO_MANIFEST_DIR"), "/../tests/tasks");

pub struct Tiltyard {
    folder: TempDir,
    /// In Docker, so that no test sees another's sites, or the user's.
    scope: String,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub lines: Vec<Value>,
    pub stderr: String,
}

impl Tiltyard {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let scope = format!("test{}", folder.path().file_name().unwrap().display());
        Self { folder, scope }
    }

    pub fn in_scope(scope: &str) -> Self {
        Self { scope: scope.to_owned(), ..Self::new() }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Writes a file beside the data folder, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.folder.path().join(name);
        fs::write(&path, content).unwrap();
        path.display().to_string()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tiltyard"));
        command.arg("--json").arg("--data").arg(self.data()).args(args).stdin(Stdio::null());
        command.env("TILTYARD_DOCKER_SCOPE", &self.scope).env("TILTYARD_OFFLINE", "1");
        command.env("TILTYARD_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
        for site in &tiltyard_task::WEBARENA_SITES {
            command.env_remove(site.variable);
        }
        // No test may reach a developer's own judge.
        for name in
            ["JUDGE_MODEL", "JUDGE_URL", "JUDGE_API", "JUDGE_PROMPT", "JUDGE_KEY", "NO_JUDGE"]
        {
            command.env_remove(format!("TILTYARD_{name}"));
        }
        // Nor their own model, their keys or their keyring.
        for name in ["MODEL", "MODEL_URL", "MODEL_API", "MODEL_KEY"] {
            command.env_remove(format!("TILTYARD_{name}"));
        }
        command.env_remove("OPENAI_API_KEY").env_remove("ANTHROPIC_API_KEY");
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// The output lines of a command that must work.
    #[track_caller]
    pub fn lines(&self, args: &[&str]) -> Vec<Value> {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "{args:?}: {ran:#?}");
        ran.lines
    }

    /// Starts `serve`, or the window, and signs in as the operator too.
    pub fn start(&self, args: &[&str]) -> Served {
        Self::start_as(self.command(args))
    }

    pub fn start_as(mut command: Command) -> Served {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut errors = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let link = errors.find_map(|line| {
            let link = line.strip_prefix("Operator link, good once: ").map(str::to_owned);
            link.or_else(|| {
                eprintln!("{line}");
                None
            })
        });
        let timings = Arc::<Mutex<Vec<String>>>::default();
        let kept = timings.clone();
        std::thread::spawn(move || {
            errors.for_each(|line| match line.split_once(" DEBUG step: ") {
                Some((_, phases)) => kept.lock().unwrap().push(phases.into()),
                None => eprintln!("{line}"),
            });
        });
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let first: Value = serde_json::from_str(&first.expect("it quit").unwrap()).unwrap();
        let client = Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .timeout(PATIENCE)
            .build()
            .unwrap();
        let link = link.unwrap();
        let entered = client.get(&link).send().unwrap();
        let cookie = entered.headers()[header::SET_COOKIE]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .into();
        Served {
            process: Process(child),
            url: text(&first["url"]),
            token: text(&first["token"]),
            link,
            cookie,
            client,
            timings,
        }
    }

    /// The first column of a query on the database, as text.
    pub fn column(&self, sql: &str) -> Vec<String> {
        let database = rusqlite::Connection::open(self.data().join("tiltyard.db")).unwrap();
        let mut statement = database.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    /// What was sent in each step of a stored attempt.
    pub fn actions(&self, attempt: &Value) -> Vec<String> {
        let id = text(attempt);
        self.column(&format!(
            "SELECT action FROM steps WHERE attempt_id = '{id}' AND step > 0 ORDER BY step"
        ))
    }

    /// The network log of an attempt that has ended.
    pub fn requests(&self, attempt: &Value) -> Vec<tiltyard_model::Exchange> {
        let store = tiltyard_store::Store::open(&self.data()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(store.requests(text(attempt).parse().unwrap())).unwrap()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            lines: stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    /// It must have ended with this code, no results, and a message with each of these parts.
    #[track_caller]
    pub fn refused(&self, code: i32, parts: &[&str]) {
        assert_eq!((self.code, self.lines.len()), (code, 0), "{self:#?}");
        for part in parts {
            assert!(self.stderr.contains(part), "`{part}` is not in: {}", self.stderr);
        }
    }
}

/// A child that is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        signal(self.0.id(), name);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn signal(process: u32, name: &str) {
    assert!(try_signal(process, name), "process {process} has ended");
}

/// False if the process has ended.
pub fn try_signal(process: u32, name: &str) -> bool {
    let sent = Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status();
    sent.unwrap().success()
}

pub struct Served {
    pub process: Process,
    pub url: String,
    pub token: String,
    /// The operator's link, which has been used.
    pub link: String,
    pub cookie: String,
    pub client: Client,
    /// What it logs under `TILTYARD_LOG=step=debug`.
    pub timings: Arc<Mutex<Vec<String>>>,
}

impl Served {
    /// As Ctrl+C does. Dropping it kills it instead.
    pub fn stop(mut self) {
        self.process.signal("INT");
        assert!(self.process.0.wait().unwrap().success());
    }

    /// With the agent's token. Gives the status and the reply.
    pub fn agent(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        send(
            self.client.request(method, format!("{}{path}", self.url)).bearer_auth(&self.token),
            body,
        )
    }

    #[track_caller]
    pub fn operator(&self, method: Method, path: &str, body: Value) -> Value {
        let (status, reply) = send(self.as_operator(method, path), body);
        assert!(status < 300, "{path}: {reply}");
        reply
    }

    pub fn as_operator(&self, method: Method, path: &str) -> reqwest::blocking::RequestBuilder {
        self.client
            .request(method, format!("{}/v1/operator{path}", self.url))
            .header(header::COOKIE, &self.cookie)
    }

    pub fn detail(&self, attempt: &Value) -> Value {
        self.operator(Method::GET, &format!("/attempts/{}", text(attempt)), Value::Null)
    }

    #[track_caller]
    pub fn begin(&self, request: Value) -> Attempt<'_> {
        let (status, reply) = self.agent(Method::POST, "/v1/attempts", request);
        assert_eq!(status, 200, "{reply}");
        Attempt { served: self, id: reply["id"].clone(), reply }
    }
}

pub fn send(request: reqwest::blocking::RequestBuilder, body: Value) -> (u16, Value) {
    let response = if body.is_null() { request } else { request.json(&body) }.send().unwrap();
    (response.status().as_u16(), response.json().unwrap_or_default())
}

pub struct Attempt<'a> {
    served: &'a Served,
    pub id: Value,
    /// The latest reply.
    pub reply: Value,
}

impl Attempt<'_> {
    pub fn path(&self, rest: &str) -> String {
        format!("/v1/attempts/{}{rest}", text(&self.id))
    }

    #[track_caller]
    pub fn step(&mut self, action: &str) -> &Value {
        let (status, reply) =
            self.served.agent(Method::POST, &self.path("/steps"), json!({ "action": action }));
        assert_eq!(status, 200, "{action}: {reply}");
        self.reply = reply;
        &self.reply
    }

    /// A step that must work. `@` in the action stands for the id of the line that holds `node`.
    #[track_caller]
    pub fn on(&mut self, node: &str, action: &str) {
        let action = action.replacen('@', &self.node(node), 1);
        assert_eq!(self.step(&action)["error"], Value::Null, "{action}");
    }

    /// Sends the newsletter form at the foot of the shop's pages.
    #[track_caller]
    pub fn subscribe(&mut self, email: &str) {
        self.on("textbox 'Newsletter email'", &format!("fill('@', '{email}')"));
        self.on("button 'Subscribe'", "click [@]");
    }

    pub fn tree(&self) -> String {
        text(&self.reply["observation"]["tree"])
    }

    #[track_caller]
    pub fn node(&self, wanted: &str) -> String {
        let tree = self.tree();
        let line = tree.lines().find(|line| line.contains(wanted));
        let line = line.unwrap_or_else(|| panic!("no `{wanted}` in:\n{tree}"));
        line.trim_start().trim_start_matches('[').split(']').next().unwrap().into()
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).into()
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A file of WebArena's data, which is not part of the repository.
pub fn webarena_file(name: &str) -> Option<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/webarena").join(name);
    skip_unless(path.exists(), &format!("../shared/webarena/{name} is absent"))
        .then(|| path.display().to_string())
}

pub fn has_webview() -> bool {
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    skip_unless(cfg!(feature = "desktop") && has_display, "the webview needs a display")
}

pub fn skip_unless(possible: bool, why: &str) -> bool {
    use std::io::Write;
    if !possible {
        // Past the test harness, which would swallow what a passing test prints.
        let test = std::thread::current();
        let _ = writeln!(std::io::stderr(), "skipped {}: {why}", test.name().unwrap_or_default());
    }
    possible
}
