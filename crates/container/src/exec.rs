//! Running a program in a container.

use std::time::Duration;

use bollard::{
    container::LogOutput,
    errors::Error as ApiError,
    exec::{StartExecOptions, StartExecResults},
    models::ExecConfig,
};
use futures_util::TryStreamExt;
use tiltyard_pack::Command;
use tokio::{
    io::AsyncWriteExt,
    time::{Instant, sleep, timeout},
};
use uuid::Uuid;

use crate::{
    ContainerError, Docker,
    error::{quote, shorten, tells_of_full_disk},
    secrets,
};

const STDOUT_CAP_BYTES: usize = 32 << 20;
const STDERR_TAIL_BYTES: usize = 256 << 10;
const RETRY_PAUSES: (Duration, Duration) = (Duration::from_millis(20), Duration::from_secs(1));
const KILL_DEADLINE: Duration = Duration::from_secs(10);

/// The engine cannot end a program that it started. So each has this variable with a value of its
/// own, by which a second program finds it and its children.
const MARK: &str = "_TILTYARD_EXEC";
const KILL_MARKED: &str = r#"for process in /proc/[0-9]*; do
  case "$(cat "$process/environ")" in
    *"$1"*) kill -9 "-${process#/proc/}" || kill -9 "${process#/proc/}" ;;
  esac
done"#;

#[derive(Debug, Clone, Default)]
pub struct Output {
    pub code: i64,
    pub stdout: Vec<u8>,
    /// Its end, if it is very long.
    pub stderr: Vec<u8>,
}

/// One run of a command.
#[derive(Clone, Copy)]
struct Call<'a> {
    id: &'a str,
    command: &'a Command,
    variables: &'a [(String, String)],
    input: Option<&'a [u8]>,
    /// Its output is data, of which a part would mislead.
    whole_output: bool,
}

/// A program that may still run. Dropping this ends it.
struct Running {
    api: bollard::Docker,
    id: String,
    killer: Option<ExecConfig>,
}

impl Docker {
    /// Runs it once in the container `id`, under its deadline. A failing exit code is no error,
    /// but more output than can be kept is.
    pub(crate) async fn exec(
        &self,
        id: &str,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> Result<Output, ContainerError> {
        let call = Call { id, command, variables, input, whole_output: true };
        self.call(call, command.deadline).await
    }

    /// Runs it, with `retry` until its deadline, and fails unless it succeeds. Of very long output
    /// only the end is kept.
    pub(crate) async fn run(
        &self,
        id: &str,
        command: &Command,
        retry: bool,
    ) -> Result<Output, ContainerError> {
        let call = Call { id, command, variables: &[], input: None, whole_output: false };
        let started = Instant::now();
        let left = || command.deadline.saturating_sub(started.elapsed());
        let mut failed = None;
        loop {
            let output = match self.call(call, left()).await {
                Ok(output) if output.code == 0 => return Ok(output),
                Ok(output) => output,
                // A try that the deadline cut short says less than the one before it.
                Err(late @ ContainerError::CommandTimedOut { .. }) => {
                    return Err(failed.unwrap_or(late));
                }
                Err(error) => return Err(error),
            };
            let pause = (started.elapsed() / 20).clamp(RETRY_PAUSES.0, RETRY_PAUSES.1);
            if !retry || left() <= pause {
                return Err(output.failure(command));
            }
            failed = Some(output.failure(command));
            sleep(pause).await;
        }
    }

    async fn call(&self, call: Call<'_>, deadline: Duration) -> Result<Output, ContainerError> {
        let command = call.command;
        let arguments = secrets::reveal_all(&command.arguments)?;
        let call = Call { command: &Command { arguments, ..command.clone() }, ..call };
        let mark = Uuid::new_v4().simple().to_string();
        let mut running = Running::new(self, call, &mark);
        let mut output = Output::default();
        let error = match timeout(deadline, self.converse(call, &mark, &mut output)).await {
            Ok(Ok(Some(code))) => {
                running.killer = None;
                return Ok(Output { code, ..output });
            }
            Ok(Ok(None)) => ContainerError::Failed(format!(
                "`{}` printed more than {} MB in the container `{}`; make it print less",
                show(command),
                STDOUT_CAP_BYTES >> 20,
                command.container
            )),
            Ok(Err(error)) => {
                let doing = format!("run a command in the container `{}`", command.container);
                return Err(self.failure(&doing, error));
            }
            Err(_) => ContainerError::CommandTimedOut {
                container: command.container.clone(),
                command: show(command),
                seconds: command.deadline.as_secs_f64().ceil() as u64,
                output: output.quoted(),
            },
        };
        if let Some(killing) = running.kill() {
            killing.await;
        }
        Err(error)
    }

    /// The exit code, or `None` as soon as there is too much output.
    async fn converse(
        &self,
        call: Call<'_>,
        mark: &str,
        kept: &mut Output,
    ) -> Result<Option<i64>, ApiError> {
        let variables = call.variables.iter().map(|(name, value)| format!("{name}={value}"));
        let config = ExecConfig {
            attach_stdin: Some(call.input.is_some()),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            env: Some(variables.chain([format!("{MARK}={mark}")]).collect()),
            cmd: Some(call.command.arguments.clone()),
            user: call.command.user.clone(),
            ..Default::default()
        };
        let exec = self.api.create_exec(call.id, config).await?.id;
        let started = self.api.start_exec(&exec, None).await?;
        if let StartExecResults::Attached { mut output, mut input } = started {
            let write = async {
                // A program may end without reading it all, and its exit code then says why.
                if let Some(bytes) = call.input
                    && input.write_all(bytes).await.is_ok()
                {
                    input.shutdown().await.ok();
                }
                std::future::pending().await
            };
            let read = async {
                while let Some(chunk) = output.try_next().await? {
                    match chunk {
                        LogOutput::StdOut { message } if call.whole_output => {
                            kept.stdout.extend_from_slice(&message);
                            if kept.stdout.len() > STDOUT_CAP_BYTES {
                                return Ok(false);
                            }
                        }
                        LogOutput::StdOut { message } => {
                            keep_tail(&mut kept.stdout, &message, STDOUT_CAP_BYTES / 2);
                        }
                        other => keep_tail(&mut kept.stderr, other.as_ref(), STDERR_TAIL_BYTES),
                    }
                }
                Ok::<_, ApiError>(true)
            };
            let whole = tokio::select! { whole = read => whole, never = write => never };
            match whole {
                Ok(true) => {}
                Ok(false) => return Ok(None),
                // The engine closed its end with input unread, after all the output.
                Err(ApiError::IOError { err })
                    if call.input.is_some()
                        && err.kind() == std::io::ErrorKind::ConnectionReset => {}
                Err(error) => return Err(error),
            }
        }
        let mut pause = Duration::from_millis(2);
        loop {
            let state = self.api.inspect_exec(&exec).await?;
            if let (Some(false), Some(code)) = (state.running, state.exit_code) {
                return Ok(Some(code));
            }
            sleep(pause).await;
            pause = (pause * 2).min(RETRY_PAUSES.1);
        }
    }
}

impl Output {
    fn quoted(&self) -> String {
        quote("Its output", &String::from_utf8_lossy(&self.stdout))
            + &quote("Its errors", &String::from_utf8_lossy(&self.stderr))
    }

    fn failure(&self, command: &Command) -> ContainerError {
        let (container, command) = (command.container.clone(), show(command));
        let output = self.quoted();
        if tells_of_full_disk(&output) {
            let doing = format!("run `{command}` in the container `{container}`");
            return ContainerError::DiskFull { doing, output };
        }
        ContainerError::CommandFailed { container, command, code: self.code, output }
    }
}

impl Running {
    fn new(docker: &Docker, call: Call<'_>, mark: &str) -> Self {
        let killer = ExecConfig {
            attach_stdout: Some(true),
            cmd: Some(["sh", "-c", KILL_MARKED, "sh", mark].map(String::from).into()),
            // Without privileges, not even root may read the variables of another user's program.
            user: call.command.user.clone(),
            ..Default::default()
        };
        Self { api: docker.api.clone(), id: call.id.to_owned(), killer: Some(killer) }
    }

    /// In an image with no shell this fails, and the program goes when its container does.
    fn kill(&mut self) -> Option<impl Future<Output = ()> + use<>> {
        let (api, id, killer) = (self.api.clone(), self.id.clone(), self.killer.take()?);
        let kill = async move {
            let exec = api.create_exec(&id, killer).await?.id;
            let started = api.start_exec(&exec, None::<StartExecOptions>).await?;
            if let StartExecResults::Attached { mut output, .. } = started {
                while output.try_next().await?.is_some() {}
            }
            Ok::<_, ApiError>(())
        };
        Some(async move {
            timeout(KILL_DEADLINE, kill).await.ok();
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let (Some(killing), Ok(runtime)) = (self.kill(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(killing);
        }
    }
}

fn keep_tail(kept: &mut Vec<u8>, more: &[u8], bytes: usize) {
    kept.extend_from_slice(more);
    if kept.len() > 2 * bytes {
        kept.drain(..kept.len() - bytes);
    }
}

/// Enough of a command to find it in its pack. It ends before any word that may hold a password.
fn show(command: &Command) -> String {
    let text = match command.arguments.as_slice() {
        [shell, flag, text] if shell == "sh" && flag == "-c" => text.clone(),
        arguments => secrets::with_slots(&arguments.join(" ")),
    };
    let secret = |word: &str| {
        let word = word.to_lowercase();
        word.starts_with("-p")
            || word.contains('@')
            || ["pass", "pwd", "secret", "token", "identified"].iter().any(|s| word.contains(s))
    };
    let words: Vec<_> = text.split_whitespace().collect();
    let shown: Vec<_> = words.iter().copied().take(6).take_while(|word| !secret(word)).collect();
    shorten(&shown.join(" "), 80) + if shown.len() < words.len() { " …" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_shown_without_its_password() {
        for (text, shown) in [
            ("ls  /uploads", "ls /uploads"),
            ("mysql -u root -phunter2 wiki", "mysql -u root …"),
            ("wp user create --user_pass hunter2", "wp user create …"),
            ("psql postgres://me:hunter2@db/x", "psql …"),
        ] {
            let command = Command {
                container: "web".into(),
                arguments: vec!["sh".into(), "-c".into(), text.into()],
                user: None,
                deadline: Duration::ZERO,
                retry: false,
            };
            assert_eq!(show(&command), shown);
        }
    }
}
