//! Runs Python in the environment that `scripts/test` makes.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{Tiltyard, skip_unless};

/// A path in the repository.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The interpreter. Without one, this says that the test is skipped.
pub fn python() -> Option<String> {
    let path = std::env::var("TILTYARD_PYTHON").ok();
    skip_unless(path.is_some(), "TILTYARD_PYTHON is not set; scripts/test sets it");
    path
}

impl Tiltyard {
    /// The interpreter, with the binary under test first on its `PATH`, and with the environment
    /// that [`Tiltyard::command`] gives that binary.
    pub fn python(&self) -> Option<Command> {
        let mut command = Command::new(python()?);
        let binary = self.command(&[]);
        for (name, value) in binary.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let folder = Path::new(binary.get_program()).parent().unwrap().to_owned();
        let rest = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&rest)));
        command.env("PATH", path.unwrap()).env("TILTYARD_DATA", self.data()).stdin(Stdio::null());
        Some(command)
    }

    /// A file of `examples/`, such as `gym_agent.py`, ready for more arguments and variables.
    pub fn example(&self, name: &str) -> Option<Command> {
        let mut command = self.python()?;
        command.arg(checkout("examples").join(name));
        Some(command)
    }
}

/// What a program that must work printed.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout
}
