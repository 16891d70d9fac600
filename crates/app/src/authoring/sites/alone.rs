//! One pack's site for no task: to prove it, to read its first page, or to record its login.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use reqwest::{Client, Proxy, StatusCode, Url, header, redirect::Policy};
use tiltyard_container::{Pool, Progress, Reporter};
use tiltyard_host::{Gateway, Lease, OtherSites, Sites};
use tiltyard_model::{Task, TaskKind};
use tiltyard_pack::Pack;

use super::consent;
use crate::{App, AppError, settings::whole_address};

const PAGE_DEADLINE: Duration = Duration::from_secs(30);
const LARGEST_PAGE_BYTES: usize = 4 << 20;
const MOST_REDIRECTS: usize = 10;

pub(crate) struct Alone {
    pub lease: Lease,
    /// Absent for a site that runs by itself.
    pub pool: Option<Pool>,
    pub address: String,
}

impl App {
    /// A clean copy of its own. A site that runs by itself is taken as it is, and is not reset.
    pub(crate) async fn site_alone(
        &self,
        pack: &Arc<Pack>,
        report: &Reporter,
    ) -> Result<Alone, AppError> {
        if pack.is_attached() {
            return self.attached_alone(pack).await;
        }
        let (pools, consent) = (&self.containers.pools, consent(&self.settings.lock()));
        let snapshot = pools.prepare(pack, report).await?;
        report(Progress { stage: "Starting a copy".into(), ..Progress::default() });
        let pool = Pool::new(pools.docker().await?.clone(), snapshot, 0);
        let lease = Lease::of_pool(&pool).await?.with_hosts(&consent);
        Ok(Alone { lease, pool: Some(pool), address: pack.address.clone() })
    }

    /// The same, but as attempts get it: a site that is attached wins over its pack's containers.
    pub(super) async fn site_in_use(&self, pack: &Arc<Pack>) -> Result<Alone, AppError> {
        if self.settings.lock().sites.contains_key(&pack.site) {
            return self.attached_alone(pack).await;
        }
        // A large download begins only when it is asked for.
        let (pools, only) = (&self.containers.pools, std::slice::from_ref(pack));
        if pack.disk_bytes > 0 && !pools.look(only).await?.is_prepared(pack) {
            let problem = format!("`{}` is not prepared; start it first", pack.name);
            return Err(AppError::Conflict(problem));
        }
        Box::pin(self.site_alone(pack, &(Arc::new(|_| {}) as Reporter))).await
    }

    async fn attached_alone(&self, pack: &Arc<Pack>) -> Result<Alone, AppError> {
        let consent = consent(&self.settings.lock());
        let Pack { site, address, .. } = &**pack;
        let attached = self.settings.lock().sites.get(site).map(|typed| whole_address(typed));
        let address = attached.ok_or_else(|| {
            AppError::Input(format!(
                "`{site}` is not attached, and a pack cannot open an address by itself. Attach it \
                 in Settings, or with `--site {site}={address}`"
            ))
        })?;
        let sites = attach(site, &address, Some(pack))?.with_consent(consent);
        Ok(Alone { lease: sites.lease(&visit(site), 0).await?, pool: None, address })
    }
}

impl Alone {
    /// Fails unless the pack's `[ready]` page shows its text. A container's copy has passed that.
    pub async fn require_ready(&self, pack: &Pack) -> Result<String, AppError> {
        let url = pack.ready.url.replacen(&pack.address, &self.address, 1);
        let text = &pack.ready.contains;
        if pack.is_attached() {
            let page = read_page(&self.lease.gateway().await?, &url).await;
            if !page.map_err(AppError::Unavailable)?.contains(text) {
                return Err(AppError::Failed(format!("{url} does not hold the text \"{text}\"")));
            }
        }
        Ok(format!("{url} shows \"{text}\""))
    }
}

/// A gateway to an address that the user has just typed.
pub(super) async fn gateway_to(name: &str, address: &str) -> Result<(Lease, Gateway), AppError> {
    let lease = attach(name, address, None)?.lease(&visit(name), 0).await?;
    let gateway = lease.gateway().await?;
    Ok((lease, gateway))
}

/// The HTML, after any redirects within the site. The error is a clause.
pub(super) async fn read_page(gateway: &Gateway, url: &str) -> Result<String, String> {
    let client = Proxy::all(format!("http://{}", gateway.address())).and_then(|proxy| {
        let builder = Client::builder().proxy(proxy).redirect(Policy::none());
        builder.user_agent("Tiltyard").timeout(PAGE_DEADLINE).build()
    });
    let client = client.map_err(|error| error.to_string())?;
    let silent = |error: reqwest::Error| {
        let causes =
            std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
        format!("{url} gives no answer ({})", causes.last().unwrap_or(&error))
    };
    let mut next = Url::parse(url).map_err(|error| error.to_string())?;
    let mut cookies = BTreeMap::new();
    for _ in 0..=MOST_REDIRECTS {
        let mut request = client.get(next.clone());
        // Some sites redirect until they get their cookie back.
        if !cookies.is_empty() {
            let pairs = Vec::from_iter(cookies.values().cloned());
            request = request.header(header::COOKIE, pairs.join("; "));
        }
        let mut response = request.send().await.map_err(silent)?;
        let set = response.headers().get_all(header::SET_COOKIE).iter();
        for pair in set.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()) {
            cookies.insert(pair.split('=').next().unwrap_or_default().to_owned(), pair.to_owned());
        }
        let status = response.status();
        let location = response.headers().get(header::LOCATION).filter(|_| status.is_redirection());
        match location.and_then(|to| next.join(to.to_str().ok()?).ok()) {
            Some(to) if to.origin() == next.origin() => next = to,
            Some(to) => {
                let other = to.origin().ascii_serialization();
                return Err(format!("{url} redirects to {other}, away from the pack's `address`"));
            }
            None if status != StatusCode::OK => return Err(format!("{url} answers {status}")),
            None => {
                let mut page = Vec::new();
                while page.len() < LARGEST_PAGE_BYTES
                    && let Some(chunk) = response.chunk().await.map_err(silent)?
                {
                    page.extend_from_slice(&chunk);
                }
                return Ok(String::from_utf8_lossy(&page).into_owned());
            }
        }
    }
    Err(format!("{url} redirects more than {MOST_REDIRECTS} times"))
}

fn attach(site: &str, address: &str, pack: Option<&Arc<Pack>>) -> Result<Sites, AppError> {
    let attached = BTreeMap::from([(site.to_owned(), address.to_owned())]);
    let packs = pack.into_iter().cloned().collect();
    Ok(Sites::with(Vec::new(), OtherSites { attached, packs, ..OtherSites::default() })?)
}

/// Leases are given to tasks.
fn visit(site: &str) -> Task {
    Task {
        id: site.to_owned(),
        template: String::new(),
        sites: vec![site.to_owned()],
        intent: String::new(),
        kind: TaskKind::Navigate,
        covers: Vec::new(),
        start_urls: Vec::new(),
        logins: Vec::new(),
        geolocation: None,
        checks: Vec::new(),
        solution: None,
    }
}
