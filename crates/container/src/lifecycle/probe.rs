//! Asking a copy for the page that shows that it works.

use std::{collections::BTreeMap, net::SocketAddr, sync::LazyLock, time::Duration};

use reqwest::{Client, Response, StatusCode, header, redirect::Policy};
use tiltyard_pack::{Pack, Probe};
use tokio::time::{Instant, sleep, timeout};
use url::{Position, Url};

use super::{CopyInfo, observe::Member};
use crate::{
    ContainerError, Docker,
    error::{root_cause, shorten},
};

const MOST_REDIRECTS: usize = 10;
const PAGE_CAP_BYTES: usize = 16 << 20;
const PAUSES: (Duration, Duration) = (Duration::from_millis(10), Duration::from_secs(1));
/// For one try. A large site's first page is slow.
const TRY_DEADLINE: Duration = Duration::from_secs(60);

/// It keeps no connection, since a port outlives its copy.
static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    let client = Client::builder().no_proxy().redirect(Policy::none()).pool_max_idle_per_host(0);
    client.user_agent("Tiltyard").tls_certs_only([]).build().expect("nothing in it can fail")
});

impl Docker {
    /// Probes a copy once. The error says what is wrong with it.
    pub async fn probe(&self, pack: &Pack, copy: &CopyInfo) -> Result<(), ContainerError> {
        self.check_health(pack, &copy.members, copy.address).await
    }

    pub(super) async fn check_health(
        &self,
        pack: &Pack,
        members: &[Member],
        address: Option<SocketAddr>,
    ) -> Result<(), ContainerError> {
        // First, since a stopped copy's port may be another program's by now.
        self.find_death(&pack.name, members).await?.map_or(Ok(()), Err)?;
        let probed = match address {
            Some(address) => try_once(&pack.ready, address, pack.ready.deadline).await,
            None => Err("the container that serves it is missing".into()),
        };
        let Err(last) = probed else { return Ok(()) };
        self.find_death(&pack.name, members).await?.map_or(Ok(()), Err)?;
        let logs = self.quote_output(members).await;
        Err(ContainerError::Unhealthy { pack: pack.name.clone(), last, logs })
    }
}

/// The error is what the last try got.
pub async fn await_ready(probe: &Probe, address: SocketAddr) -> Result<(), String> {
    let started = Instant::now();
    let left = || probe.deadline.saturating_sub(started.elapsed());
    let mut earlier = None;
    loop {
        let Err(last) = try_once(probe, address, left()).await else { return Ok(()) };
        if left().is_zero() {
            // A try that the deadline cut short says less than the one before it.
            return Err(earlier.unwrap_or(last));
        }
        earlier = Some(last);
        sleep((started.elapsed() / 25).clamp(PAUSES.0, PAUSES.1)).await;
    }
}

async fn try_once(probe: &Probe, address: SocketAddr, deadline: Duration) -> Result<(), String> {
    let deadline = deadline.min(TRY_DEADLINE);
    timeout(deadline, follow(probe, address)).await.unwrap_or_else(|_| {
        Err(format!("{} gives no answer within {:.0} s", probe.url, deadline.as_secs_f64()))
    })
}

async fn follow(probe: &Probe, address: SocketAddr) -> Result<(), String> {
    let mut url = Url::parse(&probe.url).map_err(|error| format!("{}: {error}", probe.url))?;
    let mut cookies = BTreeMap::new();
    for _ in 0..=MOST_REDIRECTS {
        let shown = shorten(url.as_str(), 200);
        let silent =
            |error: reqwest::Error| format!("{shown} gives no answer ({})", root_cause(&error));
        let response = get(&url, address, &mut cookies).await.map_err(silent)?;
        let status = response.status();
        let location = response.headers().get(header::LOCATION).filter(|_| status.is_redirection());
        match location.and_then(|to| url.join(&String::from_utf8_lossy(to.as_bytes())).ok()) {
            Some(next) if next.origin() == url.origin() => url = next,
            Some(next) => {
                let next = shorten(next.as_str(), 200);
                return Err(format!("{shown} redirects to {next}, away from the pack's `address`"));
            }
            None if status != StatusCode::OK => return Err(format!("{shown} answers {status}")),
            None if read(response).await.map_err(silent)?.contains(&probe.contains) => {
                return Ok(());
            }
            None => return Err(format!("{shown} does not hold the text \"{}\"", probe.contains)),
        }
    }
    Err(format!("{} redirects more than {MOST_REDIRECTS} times", probe.url))
}

/// Some sites redirect until they get their cookie back.
async fn get(
    url: &Url,
    address: SocketAddr,
    cookies: &mut BTreeMap<String, String>,
) -> reqwest::Result<Response> {
    let path = &url[Position::BeforePath..Position::AfterQuery];
    let host = &url[Position::BeforeHost..Position::AfterPort];
    let mut request = CLIENT.get(format!("http://{address}{path}")).header(header::HOST, host);
    if !cookies.is_empty() {
        let pairs: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        request = request.header(header::COOKIE, pairs.join("; "));
    }
    let response = request.send().await?;
    let set = response.headers().get_all(header::SET_COOKIE).iter();
    let pairs = set.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()?.split_once('='));
    cookies.extend(pairs.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())));
    Ok(response)
}

async fn read(mut response: Response) -> reqwest::Result<String> {
    let mut page = Vec::new();
    while page.len() < PAGE_CAP_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        page.extend_from_slice(&chunk);
    }
    Ok(String::from_utf8_lossy(&page).into_owned())
}
