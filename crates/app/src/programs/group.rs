//! A program and all that it starts, as one process group that cannot outlive Tiltyard.

use std::{
    ffi::OsString,
    io,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    net::unix::pipe,
    process::{Child, Command},
    time::timeout,
};

use super::output::Tail;

/// How long a program has after `SIGTERM`.
const TERM_GRACE: Duration = Duration::from_secs(2);

/// It leads the group, whose id is therefore not reused while we hold it. Its input closes if
/// Tiltyard dies in any way, and it then does what [`Group::end`] would have done.
const WATCHDOG: &str = "trap '' TERM; read -r _; kill -TERM 0; sleep 2; kill -KILL 0";

/// A variable with no value is removed.
pub type Environment = Vec<(&'static str, Option<OsString>)>;

pub struct Group {
    id: Pid,
    watchdog: Child,
    program: Child,
    output: Tail,
}

impl Group {
    pub fn start(line: &str, environment: &Environment) -> io::Result<Self> {
        let mut watchdog = shell(WATCHDOG);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watchdog = watchdog.process_group(0).spawn()?;
        let id = watchdog.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let id = id.ok_or_else(|| io::Error::other("a shell quit at once"))?;

        let (printed, printing) = io::pipe()?;
        let output = Tail::follow(pipe::Receiver::from_owned_fd(printed.into())?);
        let mut program = shell(line);
        program.stdin(Stdio::null()).stdout(printing.try_clone()?).stderr(printing);
        for (name, value) in environment {
            match value {
                Some(value) => program.env(name, value),
                None => program.env_remove(name),
            };
        }
        let program = program.process_group(id.as_raw_nonzero().get()).spawn()?;
        Ok(Self { id, watchdog, program, output })
    }

    /// It is safe to drop.
    pub async fn exited(&mut self) -> io::Result<ExitStatus> {
        self.program.wait().await
    }

    /// Ends whatever is left of the group, and gives the end of what it printed.
    pub async fn end(mut self) -> String {
        let _ = kill_process_group(self.id, Signal::TERM);
        // The output closes when the last of them has gone.
        let gone = async { tokio::join!(self.program.wait(), self.output.closed()) };
        let _ = timeout(TERM_GRACE, gone).await;
        let _ = kill_process_group(self.id, Signal::KILL);
        // It may have left the group.
        let _ = self.program.kill().await;
        let _ = self.watchdog.wait().await;
        self.output.text()
    }
}

fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}
