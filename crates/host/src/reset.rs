//! Bringing an attached site back to its first state, in the way that its user gave.

use std::{process::Stdio, time::Duration};

use reqwest::{Client, StatusCode, header::HOST, redirect::Policy};
use tokio::{
    process::Command,
    time::{Instant, sleep, timeout},
};
use url::{Position, Url};

use crate::{HostError, Upstream, site::Site};

/// WebArena's GitLab takes about five minutes to start.
const RESET_DEADLINE: Duration = Duration::from_secs(30 * 60);
const RETURN_DEADLINE: Duration = Duration::from_secs(10 * 60);
const RETURN_POLL: Duration = Duration::from_millis(200);
const LINES_SHOWN: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reset {
    /// For `sh -c`.
    Command(String),
    Url(Url),
}

impl Reset {
    /// A web address, or else a command.
    pub fn parse(site: &str, text: &str) -> Result<Self, HostError> {
        let text = text.trim();
        let refuse =
            |problem: &str| HostError::BadSite { site: site.into(), problem: problem.into() };
        if text.is_empty() {
            return Err(refuse("its reset is empty. Give a command or a URL"));
        }
        let lower = text.to_lowercase();
        if !lower.starts_with("http://") && !lower.starts_with("https://") {
            return Ok(Self::Command(text.into()));
        }
        Url::parse(text).map(Self::Url).map_err(|_| refuse("its reset is not a valid URL"))
    }

    /// Resolves once the reset is done and the site answers again. Its errors are stored with the
    /// attempt, so they repeat neither the command nor the URL, which may hold a secret.
    pub(crate) async fn run(&self, site: &Site) -> Result<(), HostError> {
        let reset = async {
            let client = Client::builder().no_proxy().redirect(Policy::none());
            let client = client.build().map_err(describe)?;
            let done = async {
                match self {
                    Self::Command(command) => run_command(command, site).await,
                    Self::Url(url) => call(&client, url).await,
                }
            };
            let minutes = RESET_DEADLINE.as_secs() / 60;
            let late = |_| format!("it was not done after {minutes} minutes");
            timeout(RESET_DEADLINE, done).await.map_err(late)??;
            wait_for_return(&client, site).await
        };
        reset.await.map_err(|problem| HostError::Reset { site: site.name.clone(), problem })
    }
}

async fn run_command(command: &str, site: &Site) -> Result<(), String> {
    let run = async {
        // A file and not a pipe, which a server that the command starts would hold open.
        let log = tempfile::NamedTempFile::new()?;
        let status = Command::new("sh")
            .args(["-c", command])
            .envs([("TILTYARD_SITE", &site.name), ("TILTYARD_SITE_URL", &site.address)])
            .stdin(Stdio::null())
            .stdout(log.as_file().try_clone()?)
            .stderr(log.as_file().try_clone()?)
            .kill_on_drop(true)
            .status()
            .await?;
        std::io::Result::Ok((status, tokio::fs::read(log.path()).await?))
    };
    let (status, log) = run.await.map_err(|error| format!("its command did not start: {error}"))?;
    if status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&log);
    let lines: Vec<&str> = log.lines().collect();
    let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
    Err(format!("its command ended with {status}\n{last}").trim_end().to_owned())
}

async fn call(client: &Client, url: &Url) -> Result<(), String> {
    let mut response = client.post(url.clone()).send().await.map_err(describe)?;
    let wants_get =
        [StatusCode::NOT_FOUND, StatusCode::METHOD_NOT_ALLOWED, StatusCode::NOT_IMPLEMENTED];
    if wants_get.contains(&response.status()) {
        response = client.get(url.clone()).send().await.map_err(describe)?;
    }
    match response.status() {
        StatusCode::ACCEPTED => Err("its URL answered 202, which does not say that the reset is \
                                     done; give a command that waits for it"
            .into()),
        status if status.is_success() => response.bytes().await.map(drop).map_err(describe),
        status => Err(format!("its URL answered {status}")),
    }
}

async fn wait_for_return(client: &Client, site: &Site) -> Result<(), String> {
    // The gateway does not read HTTPS, so its certificate need not be one that this client trusts.
    let origin = &site.route.origin;
    let is_plain = origin.scheme() == "http";
    // By the same way as the gateway's requests.
    let Upstream::Address(upstream) = &site.route.upstream else { return Ok(()) };
    let url = format!("http://{upstream}{}", &origin[Position::BeforePath..]);
    let host = &origin[Position::BeforeHost..Position::AfterPort];
    let ask = || client.get(&url).header(HOST, host).timeout(RETURN_DEADLINE).send();
    let deadline = Instant::now() + RETURN_DEADLINE;
    loop {
        let answer = match is_plain {
            true => match ask().await {
                Ok(response) if response.status().is_server_error() => {
                    Err(format!("it answers {}", response.status()))
                }
                sent => sent.map(drop).map_err(describe),
            },
            false => site.check_reachable().await.map_err(|error| error.to_string()),
        };
        match answer {
            Err(_) if Instant::now() < deadline => sleep(RETURN_POLL).await,
            answer => {
                return answer.map_err(|cause| format!("the site did not come back: {cause}"));
            }
        }
    }
}

fn describe(error: reqwest::Error) -> String {
    crate::gateway::root_cause(&error.without_url())
}
