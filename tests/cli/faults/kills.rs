//! SIGKILL at random moments of a run: 50 times with `--full`. The moments are seeded, and counted
//! from the run's own progress, so that they fall in mid-work on a machine of any speed.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc::{self, Sender},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tiltyard_probe::is_full_test;
use tiltyard_store::Store;

use super::{
    assert_sound, read,
    suite::{UNDISTURBED, assert_as_undisturbed, assert_each_slot_counts_once, mixed_tasks},
};
use crate::support::{PATIENCE, Process, Served, Tiltyard, text};

fn kills() -> u64 {
    if is_full_test() { 50 } else { 3 }
}

fn roll(kill: u64, what: &str, below: u64) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((kill, what)) % below
}

/// A further kill, while it may be making or recovering the database.
fn kill_at_start(tiltyard: &Tiltyard, args: &[&str], kill: u64) -> Vec<Value> {
    let mut command = tiltyard.command(args);
    let mut process =
        Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let lines = lines_of(&mut process);
    thread::sleep(Duration::from_millis(roll(kill, "start", 600)));
    drop(process);
    lines.collect()
}

fn lines_of(process: &mut Process) -> impl Iterator<Item = Value> + use<> {
    let lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
    // The kill can cut the last one short.
    lines.map_while(|line| line.ok()?.parse().ok())
}

/// Otherwise the kills would have proved nothing.
fn assert_work_was_cut_short(tiltyard: &Tiltyard) {
    let cut = tiltyard.column("SELECT id FROM attempts WHERE ending = 'interrupted'").len();
    println!("{} kills cut {cut} attempts short", kills());
    assert!(cut as u64 >= kills() / 2);
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_undisturbed_one() {
    let tiltyard = Tiltyard::new();
    let run = ["run", &mixed_tasks(&tiltyard), "--agent=solution", "--jobs=3"];
    let repeats = format!("--repeats={}", 2 + kills() / 3);
    let planned = tiltyard.lines(&[&run[..], &[&repeats, "--plan"]].concat()).remove(0);
    let resume = format!("--resume={}", text(&planned["run"]));
    let resume = [&run[..], &[&resume]].concat();

    let mut printed = Vec::new();
    for kill in 0..kills() {
        if kill % 4 == 0 {
            printed.extend(kill_at_start(&tiltyard, &resume, kill));
        }
        let mut process =
            Process(tiltyard.command(&resume).stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = lines_of(&mut process);
        printed.push(lines.next().expect("the run ended before its kill"));
        thread::sleep(Duration::from_millis(roll(kill, "pause", 300)));
        drop(process);
        printed.extend(lines);
        assert_sound(&tiltyard);
    }
    printed.extend(tiltyard.lines(&resume));

    for line in &printed {
        assert_as_undisturbed(line);
        let stored =
            format!("SELECT verdict FROM attempts WHERE id = '{}'", text(&line["attempt"]));
        assert_eq!(tiltyard.column(&stored), [text(&line["verdict"])]);
        assert_eq!(tiltyard.actions(&line["attempt"]).len(), line["steps"]);
    }
    assert_sound(&tiltyard);
    assert_work_was_cut_short(&tiltyard);
    assert_each_slot_counts_once(&tiltyard);
}

#[test]
fn a_server_that_is_killed_again_and_again_keeps_all_that_it_acknowledged() {
    let tiltyard = Tiltyard::new();
    let serve = ["serve", &mixed_tasks(&tiltyard)];
    let (chain, singles): (Vec<&str>, Vec<&str>) =
        UNDISTURBED.keys().map(String::as_str).partition(|id| id.starts_with("chain"));
    let lanes = [&chain[..], &singles[..3], &singles[3..]];

    let mut heard = Vec::new();
    for kill in 0..kills() {
        if kill % 4 == 0 {
            kill_at_start(&tiltyard, &serve, kill);
        }
        let (served, (log, replies)) = (tiltyard.start(&serve), mpsc::channel());
        thread::scope(|scope| {
            for lane in lanes {
                let client = Client { tiltyard: &tiltyard, served: &served, log: log.clone() };
                scope.spawn(move || while client.finish_round(lane).is_some() {});
            }
            let awaited = (0..3 + roll(kill, "replies", 12))
                .map_while(|_| replies.recv_timeout(PATIENCE).ok());
            heard.extend(awaited);
            thread::sleep(Duration::from_millis(roll(kill, "pause", 100)));
            served.process.signal("KILL");
        });
        heard.extend(replies.try_iter());
        drop(served);
        assert_sound(&tiltyard);
    }
    let (served, (log, replies)) = (tiltyard.start(&serve), mpsc::channel());
    thread::scope(|scope| {
        for lane in lanes {
            let client = Client { tiltyard: &tiltyard, served: &served, log: log.clone() };
            scope.spawn(move || client.finish_round(lane).unwrap());
        }
    });
    heard.extend(replies.try_iter());
    served.stop();

    assert_stored(&tiltyard, &heard);
    assert_sound(&tiltyard);
    assert_work_was_cut_short(&tiltyard);
    assert_each_slot_counts_once(&tiltyard);
}

struct Acknowledged {
    attempt: Value,
    step: u32,
    action: String,
    reply: Value,
}

/// It does what the tasks' solutions do, and gives up when the server has gone.
struct Client<'a> {
    tiltyard: &'a Tiltyard,
    served: &'a Served,
    log: Sender<Acknowledged>,
}

impl Client<'_> {
    /// Attempts those of the tasks that have fewer results than the first, or else all of them.
    fn finish_round(&self, tasks: &[&str]) -> Option<()> {
        // A verdict may have been stored whose reply never came.
        let done = read(self.tiltyard, "SELECT task_id FROM attempts WHERE verdict <> 'undecided'");
        let times = |task: &str| done.iter().filter(|it| *it == task).count();
        let next = tasks.iter().position(|task| times(task) < times(tasks[0]));
        tasks[next.unwrap_or(0)..].iter().try_for_each(|task| self.attempt(task))
    }

    fn attempt(&self, task: &str) -> Option<()> {
        let mut reply = self.post("", json!({"task": task, "observe": ["tree", "screenshot"]}))?;
        let (attempt, script) = (reply["id"].clone(), script(task, &text(&reply["intent"])));
        let note = |step, action, reply: &Value| {
            let (attempt, reply) = (attempt.clone(), reply.clone());
            self.log.send(Acknowledged { attempt, step, action, reply }).unwrap();
        };
        note(0, String::new(), &reply);
        for (step, (node, action)) in (1..).zip(script) {
            let tree = text(&reply["observation"]["tree"]);
            let line = tree.lines().find(|line| line.contains(node)).unwrap();
            let action = action.replace('#', line.split(['[', ']']).nth(1).unwrap());
            reply =
                self.post(&format!("/{}/steps", text(&attempt)), json!({ "action": action }))?;
            note(step, action, &reply);
        }
        assert_eq!(reply["verdict"], UNDISTURBED[task]["verdict"], "{task}");
        Some(())
    }

    fn post(&self, path: &str, body: Value) -> Option<Value> {
        let Served { client, url, token, .. } = self.served;
        let request = client.post(format!("{url}/v1/attempts{path}")).bearer_auth(token);
        let reply: Value = request.json(&body).send().ok()?.json().ok()?;
        assert_eq!(reply["error"], Value::Null);
        Some(reply)
    }
}

/// Each step's node, and its action with `#` for that node's id.
fn script(task: &str, intent: &str) -> Vec<(&'static str, String)> {
    let named = intent.split(' ').find(|word| word.contains('@')).unwrap_or_default();
    let stop = ("RootWebArea", "stop []".to_owned());
    let email = match task {
        _ if task.contains("shells") => return vec![("RootWebArea", "stop [N/A]".into())],
        _ if task.contains("orders") => {
            return vec![("link 'My orders'", "click [#]".into()), stop];
        }
        _ if task.contains("mistype") => format!("x{named}"),
        _ if !named.is_empty() => named.into(),
        _ if intent.contains("brother") => "bo@family.example".into(),
        _ => "cy@family.example".into(),
    };
    let fill = ("textbox 'Newsletter email'", format!("fill('#', '{email}')"));
    vec![fill, ("button 'Subscribe'", "click [#]".into()), stop]
}

fn assert_stored(tiltyard: &Tiltyard, heard: &[Acknowledged]) {
    let store = Store::open(&tiltyard.data()).unwrap();
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        for Acknowledged { attempt, step, action, reply } in heard {
            let id = text(attempt).parse().unwrap();
            let stored = store.attempt(id).await.unwrap().unwrap();
            assert_eq!(stored.steps[*step as usize].step.action, *action);
            assert_eq!(store.tree(id, *step).await.unwrap().unwrap(), reply["observation"]["tree"]);
            let picture = store.screenshot(id, *step).await.unwrap().unwrap();
            let in_base64 = text(&reply["observation"]["screenshot"]).len();
            assert_eq!(picture.len().div_ceil(3) * 4, in_base64);
            if reply["done"] == true {
                assert_eq!(json!(stored.summary.verdict), reply["verdict"]);
            }
        }
    });
    println!("{} acknowledged steps are stored", heard.len());
}
