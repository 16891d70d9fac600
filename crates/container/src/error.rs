//! Why a container site could not be had. Each message names the cause and the remedy.

use std::{error::Error, io, iter::successors};

use bollard::errors::Error as ApiError;

use crate::Docker;

const QUOTED_LINES: usize = 15;
const QUOTED_LINE_CHARACTERS: usize = 400;

/// In these, `doing` completes "could not …", and `output` and `logs` are empty or start a line.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ContainerError {
    #[error(
        "no Docker Engine answers at {address} ({cause}); install and start Docker, or set \
         DOCKER_HOST to where it listens"
    )]
    NoEngine { address: String, cause: String },
    #[error(
        "this user has no permission to use the Docker Engine at {address}; join the `docker` \
         group (`sudo usermod -aG docker $USER`) and log in again, or use rootless Docker"
    )]
    NoPermission { address: String },
    #[error(
        "DOCKER_HOST names another machine ({host}), whose sites could not be reached, since they \
         are published on its loopback only; run Tiltyard on that machine, or unset DOCKER_HOST"
    )]
    RemoteEngine { host: String },
    #[error(
        "DOCKER_HOST is `{host}`, which Tiltyard cannot use; set it to `unix:///PATH` or to \
         `tcp://127.0.0.1:PORT` (without TLS), or unset it"
    )]
    UnusableHost { host: String },
    #[error(
        "could not {doing}: the Docker Engine at {address} does not answer in time; see whether \
         `docker info` does, and restart Docker if not"
    )]
    EngineHangs { address: String, doing: String },
    #[error("the image `{image}` is not in the Docker Engine; {remedy}")]
    MissingImage { image: String, remedy: String },
    #[error(
        "port {port} on 127.0.0.1 is taken; stop the program that listens on it, or change the \
         port of `address` in the pack `{pack}`"
    )]
    PortTaken { pack: String, port: u16 },
    #[error(
        "could not {doing}: the disk is full; free some space, for which `tiltyard sites prune` \
         removes what no pack uses{output}"
    )]
    DiskFull { doing: String, output: String },
    #[error(
        "`{pack}` was not ready after {seconds} s: {last}; if it is only slow, allow it more \
         `seconds` in the pack, or else look for the cause in its output{logs}"
    )]
    NeverReady { pack: String, seconds: u64, last: String, logs: String },
    #[error(
        "`{pack}` no longer passes its probe: {last}; look for the cause in its output, and reset \
         the site{logs}"
    )]
    Unhealthy { pack: String, last: String, logs: String },
    #[error("the container `{container}` of `{pack}` {ending}{logs}")]
    Died { pack: String, container: String, ending: Ending, logs: String },
    #[error(
        "`{command}` failed with exit code {code} in the container `{container}`; correct the \
         command in the pack, or what it reports{output}"
    )]
    CommandFailed { container: String, command: String, code: i64, output: String },
    #[error(
        "`{command}` did not finish within {seconds} s in the container `{container}`; if it is \
         only slow, allow it more `seconds` in the pack{output}"
    )]
    CommandTimedOut { container: String, command: String, seconds: u64, output: String },
    #[error(
        "the container `{container}` of `{pack}` did not stop within {seconds} s and was killed, \
         so its files may be half written and no snapshot was made; give it a `stop` command or \
         more `stop_seconds` in the pack{logs}"
    )]
    UncleanStop { pack: String, container: String, seconds: u64, logs: String },
    #[error(
        "could not {doing}: the Docker Engine says \"{message}\"; if trying again does not help, \
         its own log may say more"
    )]
    Refused { doing: String, message: String },
    #[error("{0}")]
    Failed(String),
}

/// How a container came to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error("stopped with exit code {0}; look for the cause in its output, and start it again")]
    Exited(i64),
    #[error("was killed (exit code 137); find what kills it, and start the site again")]
    Killed,
    #[error(
        "ran out of memory and was killed; give Docker more memory, or run fewer copies with a \
         lower `--jobs` or `warm`"
    )]
    OutOfMemory,
    #[error("was restarted from outside; leave Tiltyard's containers to it, and start it again")]
    Restarted,
    #[error("was removed; leave Tiltyard's containers to it, and start the site again")]
    Removed,
}

impl Docker {
    /// What a failed call means. `doing` completes "could not …".
    pub(crate) fn failure(&self, doing: &str, error: ApiError) -> ContainerError {
        explain(&self.address, doing, error)
    }
}

pub(crate) fn explain(address: &str, doing: &str, error: ApiError) -> ContainerError {
    let (address, doing) = (address.to_owned(), doing.to_owned());
    match error {
        ApiError::RequestTimeoutError => ContainerError::EngineHangs { address, doing },
        ApiError::DockerResponseServerError { message, .. }
        | ApiError::DockerStreamError { error: message } => {
            if tells_of_full_disk(&message) {
                ContainerError::DiskFull { doing, output: quote("Docker says", &message) }
            } else {
                ContainerError::Refused { doing, message: message.trim().to_owned() }
            }
        }
        ApiError::SocketNotFoundError(_) => {
            ContainerError::NoEngine { address, cause: "there is no such socket".into() }
        }
        ApiError::HyperLegacyError { err } => {
            let root = root_cause(&err);
            match root.downcast_ref::<io::Error>().map(io::Error::kind) {
                Some(io::ErrorKind::PermissionDenied) if err.is_connect() => {
                    ContainerError::NoPermission { address }
                }
                _ if err.is_connect() => {
                    ContainerError::NoEngine { address, cause: root.to_string() }
                }
                _ => broken_off(&address, &doing, root),
            }
        }
        other => broken_off(&address, &doing, root_cause(&other)),
    }
}

fn broken_off(address: &str, doing: &str, cause: &dyn Error) -> ContainerError {
    ContainerError::Failed(format!(
        "could not {doing}: the exchange with the Docker Engine at {address} broke off ({cause}); \
         see that Docker runs, and try again"
    ))
}

pub(crate) fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    successors(Some(error), |&error| error.source()).last().unwrap_or(error)
}

/// The HTTP status with which the engine refused.
pub(crate) fn status(error: &ApiError) -> Option<u16> {
    match error {
        ApiError::DockerResponseServerError { status_code, .. } => Some(*status_code),
        _ => None,
    }
}

pub(crate) fn is_missing(error: &ApiError) -> bool {
    status(error) == Some(404)
}

pub(crate) fn tells_of_full_disk(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("no space left on device") || text.contains("disk quota exceeded")
}

/// The last lines of `text`, indented under a heading on a new line. Empty if the text is.
pub(crate) fn quote(heading: &str, text: &str) -> String {
    let text = crate::secrets::mask(text);
    let lines = text.lines().rev().filter(|line| !line.trim().is_empty()).take(QUOTED_LINES);
    let lines: Vec<_> = lines.map(|line| shorten(line, QUOTED_LINE_CHARACTERS)).collect();
    if lines.is_empty() {
        return String::new();
    }
    lines.iter().rev().fold(format!("\n{heading}:"), |quoted, line| quoted + "\n  " + line)
}

/// Also drops control characters, with which a site's output could steer a terminal.
pub(crate) fn shorten(line: &str, characters: usize) -> String {
    let mut shown = line.trim_end().chars().filter(|&one| one == '\t' || !one.is_control());
    let start: String = shown.by_ref().take(characters).collect();
    if shown.next().is_some() { start + "…" } else { start }
}
