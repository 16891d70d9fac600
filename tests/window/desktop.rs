//! A small screen of the test's own, with a window manager, a mouse, a keyboard and a home folder.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use serde::Deserialize;
use tempfile::TempDir;

use crate::{
    process::{Running, output_of, wait_for},
    support::skip_unless,
};

pub const SCREEN: Area = Area { x: 0, y: 0, width: 1366, height: 768 };
const PROGRAMS: [&str; 6] = ["Xvfb", "openbox", "xdotool", "xclip", "import", "WebKitWebDriver"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn centre(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    pub fn holds(self, inner: Self) -> bool {
        inner.x >= self.x
            && inner.y >= self.y
            && inner.x + inner.width <= self.x + self.width
            && inner.y + inner.height <= self.y + self.height
    }
}

pub struct Desktop {
    display: String,
    /// The X server and the window manager.
    services: Vec<Running>,
    home: TempDir,
}

impl Desktop {
    /// Gives nothing, and says so, where a program is missing.
    pub fn start() -> Option<Self> {
        for program in PROGRAMS {
            let why = format!("`{program}` is not installed");
            skip_unless(which::which(program).is_ok(), &why).then_some(())?;
        }
        let size = format!("{}x{}x24", SCREEN.width, SCREEN.height);
        let mut server = Running::start(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &size])
                // No auto-repeat: on a busy machine a key can be down for long enough to set it off.
                .arg("-r")
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");

        let display = format!(":{}", number.trim());
        let home = TempDir::new().unwrap();
        let mut desktop = Self { display, services: vec![server], home };
        let window_manager = desktop.start_logged(&mut desktop.command("openbox"));
        desktop.services.push(window_manager);
        wait_for("the window manager", || desktop.try_xdotool(&["get_desktop"]));
        Some(desktop)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// A program on this desktop. It inherits none of the developer's settings or attached sites.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        for name in ["HOME", "XDG_RUNTIME_DIR", "TMPDIR"] {
            command.env(name, self.home.path());
        }
        command.env("DISPLAY", &self.display).env("LANG", "C.UTF-8");
        // Otherwise GTK starts bus daemons, which outlive the test.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("NO_AT_BRIDGE", "1");
        command.current_dir(self.home.path());
        command
    }

    /// Its output is shown if the test fails.
    pub fn start_logged(&self, command: &mut Command) -> Running {
        let log = File::options().create(true).append(true).open(self.path("log")).unwrap();
        Running::start(command.stdout(log.try_clone().unwrap()).stderr(log))
    }

    pub fn click_at(&self, (x, y): (i32, i32), times: u8) {
        let [x, y, times] = [x, y, times.into()].map(|number| number.to_string());
        self.xdotool(&["mousemove", &x, &y, "click", "--repeat", &times, "--delay", "40", "1"]);
    }

    /// In xdotool's words, such as `ctrl+l` or `Return`.
    pub fn press(&self, chord: &str) {
        self.xdotool(&["key", chord]);
    }

    pub fn type_text(&self, text: &str) {
        self.xdotool(&["type", "--delay", "25", "--", text]);
    }

    pub fn clipboard(&self) -> String {
        let read = self.command("xclip").args(["-out", "-selection", "clipboard"]).output();
        String::from_utf8_lossy(&read.unwrap().stdout).into_owned()
    }

    /// What the screen shows there, as three bytes a pixel.
    pub fn pixels(&self, Area { x, y, width, height }: Area) -> Vec<u8> {
        let crop = format!("{width}x{height}+{x}+{y}");
        let arguments = ["-silent", "-window", "root", "-crop", &crop, "-depth", "8", "rgb:-"];
        output_of(self.command("import").args(arguments))
    }

    #[track_caller]
    pub fn xdotool(&self, arguments: &[&str]) -> String {
        self.try_xdotool(arguments).unwrap()
    }

    pub fn try_xdotool(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.command("xdotool").args(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    /// For whoever looks into a failure.
    pub fn save_picture(&self) {
        let test = thread::current().name().unwrap_or("window").replace("::", "-");
        let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}.png"));
        let _ = self.command("import").args(["-window", "root"]).arg(&picture).status();
        eprintln!("the screen is saved as {}", picture.display());
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.path("log")).unwrap_or_default());
        }
    }
}
