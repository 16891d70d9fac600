//! The child is this test binary, started again to run [`child`].

use std::{env, path::Path, process::Stdio, time::Duration};

use tempfile::TempDir;
use tiltyard_model::*;
use tiltyard_store::Store;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use crate::support::*;

const FOLDER: &str = "TILTYARD_TEST_FOLDER";

/// Takes steps until it is killed, and prints each one that the store has acknowledged.
#[tokio::test]
#[ignore = "the other tests in this file run it as their child"]
async fn child() {
    let Some(data) = env::var_os(FOLDER) else { return };
    let store = Store::open(Path::new(&data)).unwrap();
    let id = begin(&store, &start("mugs"), 0).await;
    for index in 0.. {
        store.add_step(id, step(index), detail(index)).await.unwrap();
        println!("saved {id} {index}");
    }
}

struct Recorder {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Recorder {
    fn start(data: &TempDir) -> Self {
        let mut process = Command::new(env::current_exe().unwrap())
            .args(["--exact", "processes::child", "--ignored", "--nocapture"])
            .env(FOLDER, data.path())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        Self { lines: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    async fn next_saved(&mut self) -> Option<(AttemptId, u32)> {
        loop {
            let line = tokio::time::timeout(Duration::from_secs(120), self.lines.next_line()).await;
            let line = line.unwrap().unwrap()?;
            if let Some((id, index)) = line.split_once("saved ").and_then(|s| s.1.split_once(' ')) {
                return Some((id.parse().unwrap(), index.parse().unwrap()));
            }
        }
    }

    /// Sends SIGKILL after a few more steps. Returns the last that was acknowledged.
    async fn kill(mut self) -> (AttemptId, u32) {
        for _ in 0..3 {
            self.next_saved().await.unwrap();
        }
        let mut last = self.next_saved().await.unwrap();
        self.process.kill().await.unwrap();
        while let Some(saved) = self.next_saved().await {
            last = saved;
        }
        last
    }
}

#[tokio::test]
async fn a_killed_process_leaves_an_interrupted_attempt_with_its_steps() {
    let data = tempfile::tempdir().unwrap();
    for _ in 0..5 {
        let (id, last) = Recorder::start(&data).kill().await;
        let store = Store::open(data.path()).unwrap();
        let stored = store.attempt(id).await.unwrap().unwrap();
        let AttemptEnd { ending, score, .. } = stored.end.unwrap();
        assert_eq!((ending, score.verdict), (Ending::Interrupted, Verdict::Undecided));
        assert_eq!((score.cause.is_some(), &*score.checks[0].label), (true, "Answer"));
        assert!(stored.summary.steps >= last);
        for (index, stored) in (0..).zip(stored.steps) {
            assert_eq!(stored.step, step(index));
            assert_eq!(store.screenshot(id, index).await.unwrap(), detail(index).screenshot);
            assert_eq!(store.tree(id, index).await.unwrap(), detail(index).tree);
        }
        // Nothing stays of the step that the kill cut short, either.
        store.delete_attempt(id).await.unwrap();
        assert_eq!(stored_files(&data).len(), 0);
    }
}

#[tokio::test]
async fn a_live_process_keeps_its_attempt() {
    let data = tempfile::tempdir().unwrap();
    let (mut survivor, victim) = (Recorder::start(&data), Recorder::start(&data));
    let (alive, _) = survivor.next_saved().await.unwrap();
    let store = Store::open(data.path()).unwrap();
    let own = begin(&store, &start("mugs"), 1).await;
    assert_eq!(store.recover().await.unwrap(), 0);

    let (dead, _) = victim.kill().await;
    assert_eq!((store.recover().await.unwrap(), store.recover().await.unwrap()), (1, 0));
    assert_eq!(ending(&store, dead).await, Some(Ending::Interrupted));
    assert_eq!((ending(&store, alive).await, ending(&store, own).await), (None, None));
    assert_says(store.delete_attempt(alive).await, "still running");
    survivor.kill().await;
}
