//! A real GNOME Keyring on a session bus of its own, in a home of its own.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use crate::support::skip_unless;

/// It starts the daemon, says where the bus is once the daemon is on it, and ends with its input.
const SCRIPT: &str = r#"
printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
until dbus-send --session --print-reply --dest=org.freedesktop.secrets /org/freedesktop/secrets \
  org.freedesktop.Secret.Service.ReadAlias string:default 2>/dev/null | grep -q login; do
  kill -0 $! || exit 1
  sleep 0.05
done
echo "$DBUS_SESSION_BUS_ADDRESS"
read -r _
kill $!
wait
"#;

/// The usual configuration would start the user's services on demand.
const BUS: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"#;

pub struct Keyring {
    /// For `DBUS_SESSION_BUS_ADDRESS`.
    pub bus: String,
    session: Child,
    _home: TempDir,
}

impl Keyring {
    pub fn start() -> Option<Self> {
        let has = |program| {
            Command::new("which").arg(program).output().is_ok_and(|it| it.status.success())
        };
        let is_installed =
            ["dbus-run-session", "dbus-send", "gnome-keyring-daemon"].into_iter().all(has);
        if !skip_unless(is_installed, "it needs the packages dbus and gnome-keyring") {
            return None;
        }
        let home = TempDir::new().unwrap();
        let configuration = home.path().join("bus.conf");
        std::fs::write(&configuration, BUS).unwrap();
        let mut command = Command::new("dbus-run-session");
        command.arg("--config-file").arg(configuration).args(["--", "sh", "-c", SCRIPT]);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
        let mut session = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let bus = BufReader::new(session.stdout.take().unwrap()).lines().next();
        Some(Self { bus: bus.expect("the keyring did not start").unwrap(), session, _home: home })
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        drop(self.session.stdin.take());
        let _ = self.session.wait();
    }
}
