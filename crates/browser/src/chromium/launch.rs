//! Finds Chromium and runs it, cut off from the network and from the user's own profile.

use std::{
    io::{self, BufRead, BufReader},
    os::{
        fd::{AsRawFd, RawFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Stdio},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use serde_json::json;
use tokio::{sync::oneshot, time::timeout};

use super::{
    connection::{Connection, text},
    network_changes,
    profile::Profile,
    router::Router,
};
use crate::BrowserError;

pub struct Process {
    pub connection: Connection,
    pub router: Arc<Router>,
    pub version: String,
    /// The input of [`RUN_THEN_TIDY`].
    lifeline: Mutex<Option<ChildStdin>>,
}

pub fn find(setting: Option<PathBuf>) -> Result<PathBuf, BrowserError> {
    match setting {
        Some(path) => which::which(&path)
            .map_err(|_| unavailable(&format!("`{}` is not a program", path.display()))),
        None => (NAMES.iter().find_map(|name| which::which(name).ok()))
            .ok_or_else(|| unavailable("Chromium was not found on the PATH")),
    }
}

impl Process {
    pub async fn start(program: &Path) -> Result<Self, BrowserError> {
        // SAFETY: `geteuid` has no preconditions.
        let is_root = unsafe { libc::geteuid() } == 0;
        Self::start_preferring(program, !is_root).await
    }

    /// Does without the sandbox, or with network changes in sight, only where it must.
    pub(super) async fn start_preferring(
        program: &Path,
        sandbox: bool,
    ) -> Result<Self, BrowserError> {
        let start = |sandbox| async move {
            match Self::try_start(program, sandbox, network_changes::CAN_BE_HIDDEN).await {
                // A snap or a setuid helper cannot start under the filter, and an emulator has none.
                Err(why) if network_changes::CAN_BE_HIDDEN && why != SILENT => {
                    Self::try_start(program, sandbox, false).await
                }
                started => started,
            }
        };
        let mut started = start(sandbox).await;
        if sandbox && started.as_ref().is_err_and(|why| why.to_lowercase().contains("sandbox")) {
            tracing::warn!("Chromium's sandbox cannot start here, so pages run without it");
            started = start(false).await;
        }
        started.map_err(|why| {
            unavailable(&format!("`{}` did not start as Chromium ({why})", program.display()))
        })
    }

    async fn try_start(program: &Path, sandbox: bool, hide_changes: bool) -> Result<Self, String> {
        let router = Arc::new(Router::new(!hide_changes));
        let (connection, mut child, profile) =
            spawn(program, sandbox, hide_changes, router.clone())
                .map_err(|error| error.to_string())?;
        let lifeline = child.stdin.take().into();
        let mut process = Self { connection, router, version: String::new(), lifeline };
        let (sender, last_words) = oneshot::channel();
        thread::spawn(move || drop(sender.send(attend(child, profile))));

        if let Ok(Ok(version)) = timeout(START_DEADLINE, process.greet()).await {
            process.version = version;
            return Ok(process);
        }
        let words = timeout(Duration::from_secs(2), last_words).await;
        Err(words.ok().and_then(Result::ok).unwrap_or_else(|| SILENT.into()))
    }

    /// Ends it, whether or not it still listens.
    pub fn dismiss(&self) {
        self.connection.close();
        self.lifeline.lock().take();
    }

    async fn greet(&self) -> Result<String, BrowserError> {
        let pages = json!([{ "type": "page" }]);
        let version = self.connection.ask("Browser.getVersion", json!({})).await?;
        let attach = json!({
            "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": pages,
        });
        self.connection.ask("Target.setAutoAttach", attach).await?;
        Ok(text(&version["product"]).rsplit('/').next().unwrap_or_default().into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss();
    }
}

const START_DEADLINE: Duration = Duration::from_secs(90);
const SILENT: &str = "it did not answer";

/// The headless shells come first: with no browser window to keep up, their steps are quicker.
const NAMES: &[&str] = &[
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--enable-automation",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
    "--disable-search-engine-choice-screen",
    "--disable-field-trial-config",
    // Chromium's own requests go to a proxy whose name cannot resolve. Contexts name their own.
    "--proxy-server=http://offline.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*, EXCLUDE ::1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-client-side-phishing-detection",
    "--disable-sync",
    "--metrics-recording-only",
    // All of a tab's frames stay in one process, where its scripts and bindings reach them.
    "--disable-site-isolation-trials",
    "--disable-back-forward-cache",
    "--disable-auto-reload",
    // A tab runs at full speed and takes input whether or not it is in front or has been painted.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-hang-monitor",
    "--allow-pre-commit-input",
    "--disable-prompt-on-repost",
    "--disable-popup-blocking",
    "--disable-smooth-scrolling",
    // Pages look the same on every machine: a desktop with a mouse, and no room for scrollbars.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--hide-scrollbars",
    "--force-color-profile=srgb",
    "--force-device-scale-factor=1",
    "--lang=en-US",
    "--accept-lang=en-US",
    "--disable-gpu",
    "--mute-audio",
];

const DISABLED_FEATURES: &[&str] = &[
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "BackForwardCache",
    "IsolateSandboxedIframes",
    "OriginKeyedProcessesByDefault",
    "PaintHolding",
    "Prerender2",
    // A new frame and compositor for each page makes every navigation dearer.
    "RenderDocument",
    "LocalNetworkAccessChecks",
    // Services that would call home, some through a context's proxy.
    "AutofillServerCommunication",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "MediaRouter",
    "DialMediaRouteProvider",
    "Translate",
    "AimEnabled",
    "PreconnectToSearch",
    // Parts of a window that nobody sees, each of which costs a process.
    "InitialWebUI",
    "WebUIReloadButton",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "GlobalMediaControls",
    "LensOverlay",
];

/// The shell outlives this program, so the profile goes even if we are killed. Its input closes
/// when we are done with Chromium, and one that is too broken to quit is then ended with its group.
const RUN_THEN_TIDY: &str = r#"profile=$1; shift; exec 5<&0 </dev/null
tidy() { rm -rf -- "$profile"; kill -KILL 0; }
{ read -r _ <&5; sleep 5; tidy; } 3<&- 4<&- 2>/dev/null &
"$@" 5<&-; tidy"#;

fn unavailable(cause: &str) -> BrowserError {
    BrowserError::Unavailable(format!(
        "{cause}; install Chromium or Chrome, or name its program with `--chromium PATH` or \
         `TILTYARD_CHROMIUM`"
    ))
}

fn spawn(
    program: &Path,
    sandbox: bool,
    hide_changes: bool,
    router: Arc<Router>,
) -> io::Result<(Connection, Child, Profile)> {
    let profile = Profile::new()?;
    let mut profile_flag = std::ffi::OsString::from("--user-data-dir=");
    profile_flag.push(profile.path());

    let (commands, their_commands) = UnixStream::pair()?;
    let (replies, their_replies) = UnixStream::pair()?;
    let theirs = [their_commands.as_raw_fd(), their_replies.as_raw_fd()];
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", RUN_THEN_TIDY, "sh"])
        .args([profile.path(), program])
        .args(FLAGS)
        .arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")))
        .arg(profile_flag)
        .args((!sandbox).then_some("--no-sandbox"))
        .env("CHROME_CONFIG_HOME", profile.path())
        .env("LANGUAGE", "en_US")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        // Out of reach of the terminal's Ctrl+C, so that attempts can still save their evidence.
        .process_group(0);
    // SAFETY: the closure makes only async-signal-safe calls.
    unsafe { command.pre_exec(move || hand_over(theirs)) };
    if hide_changes {
        // SAFETY: as above.
        unsafe { command.pre_exec(network_changes::hide) };
    }
    let child = command.spawn()?;
    Ok((Connection::open(commands, replies, router)?, child, profile))
}

/// Chromium reads descriptor 3 and writes 4. Ours may be those very numbers, so they move up first.
fn hand_over(descriptors: [RawFd; 2]) -> io::Result<()> {
    // SAFETY: these calls only copy descriptors, in a child that is about to `exec`.
    let raised = descriptors.map(|from| unsafe { libc::fcntl(from, libc::F_DUPFD_CLOEXEC, 5) });
    for (from, to) in raised.into_iter().zip(3..) {
        // SAFETY: as above.
        if unsafe { libc::dup2(from, to) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Logs the process's output until it ends, and returns the line most likely to say why it did.
fn attend(mut child: Child, profile: Profile) -> String {
    if let Err(error) = profile.sweep() {
        tracing::debug!(%error, "old profiles were not looked for");
    }
    let (mut fatal, mut last) = (None, None);
    let lines = child.stderr.take().into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
    for line in lines.map_while(Result::ok) {
        let line: String = String::from_utf8_lossy(&line).trim().chars().take(400).collect();
        tracing::debug!("Chromium: {line}");
        if line.contains("FATAL") || line.contains("sandbox") {
            fatal.get_or_insert(line);
        } else if !line.is_empty() {
            last = Some(line);
        }
    }
    let _ = child.wait();
    fatal.or(last).unwrap_or_else(|| "it quit without a message".into())
}
