//! Child processes that end with the test, and waiting for what they do.

use std::{
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::support::PATIENCE;

/// A program in its own process group. Dropping it kills all that it started.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let child = command.process_group(0).stdin(Stdio::null()).spawn();
        Self(child.unwrap_or_else(|error| panic!("could not start {command:?}: {error}")))
    }

    fn signal(&self, signal: i32) {
        let group = i32::try_from(self.0.id()).unwrap();
        // SAFETY: this takes no pointers, and the group stays ours until its leader is waited for.
        unsafe { libc::killpg(group, signal) };
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A moment to tidy up, in which Xvfb removes its socket.
        self.signal(libc::SIGTERM);
        sleep(Duration::from_millis(200));
        self.signal(libc::SIGKILL);
        let _ = self.0.wait();
    }
}

/// Runs a program to its end, which must be a success, and gives its standard output.
#[track_caller]
pub fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Looks until `look` succeeds. Its error says what it saw instead.
#[track_caller]
pub fn wait_for<T>(what: &str, look: impl FnMut() -> Result<T, String>) -> T {
    wait_up_to(PATIENCE, what, look)
}

#[track_caller]
pub fn wait_up_to<T>(
    patience: Duration,
    what: &str,
    mut look: impl FnMut() -> Result<T, String>,
) -> T {
    let deadline = Instant::now() + patience;
    loop {
        match look() {
            Ok(found) => return found,
            Err(seen) => assert!(Instant::now() < deadline, "waited for {what}, but saw: {seen}"),
        }
        sleep(Duration::from_millis(50));
    }
}
