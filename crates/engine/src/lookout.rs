//! Reads the actor's traffic for what it did to the sites, and for signs that one is broken.

use std::time::{Duration, Instant};

use tiltyard_host::{Gateway, Lease, Use};
use tiltyard_model::{Exchange, ExchangeOutcome, Task};

use crate::{
    exchanges::{ErrorPages, is_page, is_write, may_write, same_origin, server_error},
    side::Side,
};

/// How long a browser that was closed may take to let go of its connections.
const HANG_UP: Duration = Duration::from_millis(250);

pub(crate) struct Lookout {
    pub gateway: Gateway,
    /// The requests that have been read, but belong to no step yet.
    unstored: Vec<Exchange>,
    /// Those that are not built in.
    sites: Vec<Watched>,
    error_pages: ErrorPages,
    usage: Use,
    last_write: Option<Instant>,
}

struct Watched {
    name: String,
    /// A page that the site had when the attempt began.
    known_page: String,
    is_container: bool,
    /// A request has failed since the site was last probed.
    is_suspect: bool,
    /// Its latest page or write was answered with a server error.
    is_erring: bool,
}

impl Lookout {
    pub fn new(gateway: Gateway, lease: &Lease, task: &Task) -> Self {
        let sites = lease.versions().into_iter().filter_map(|site| {
            let address = lease.address(&site.name)?;
            let is_container = lease.replica(&site.name).is_some();
            let is_attached = site.version == address;
            let start = task.start_urls.iter().find(|url| same_origin(url, &address)).cloned();
            (is_container || is_attached).then(|| Watched {
                name: site.name,
                known_page: start.unwrap_or(address),
                is_container,
                is_suspect: false,
                is_erring: false,
            })
        });
        Self {
            sites: sites.collect(),
            gateway,
            unstored: Vec::new(),
            error_pages: ErrorPages::default(),
            usage: Use { wrote: false, unfinished: false },
            last_write: None,
        }
    }

    /// The requests since the last step.
    pub fn requests(&mut self) -> &[Exchange] {
        for exchange in self.gateway.take_log() {
            self.note(&exchange);
            self.unstored.push(exchange);
        }
        &self.unstored
    }

    pub fn take_requests(&mut self) -> Vec<Exchange> {
        self.requests();
        std::mem::take(&mut self.unstored)
    }

    pub fn has_other_sites(&self) -> bool {
        !self.sites.is_empty()
    }

    /// The status, if the page at this address is a site's error page.
    pub fn error_page(&mut self, url: &str) -> Option<u16> {
        self.requests();
        self.error_pages.status_of(url)
    }

    pub fn last_write(&self) -> Option<Instant> {
        self.last_write
    }

    /// The actor has done nothing yet, so any error page is the site's fault.
    pub fn fault_at_start(&mut self) -> Option<String> {
        self.requests();
        self.gateway.site_fault().or_else(|| {
            let (url, status) = self.error_pages.any()?;
            Some(format!("the start page {url} answered {status}. Restart or reset its site"))
        })
    }

    /// Probes the sites whose requests have failed, and gives the cause if one is broken.
    pub async fn outage(&mut self, side: &Side) -> Option<String> {
        self.requests();
        for site in &mut self.sites {
            if !std::mem::take(&mut site.is_suspect) {
                continue;
            }
            let cause = match site.is_container {
                true => side.lease.fault().await,
                false => site.probe(side).await,
            };
            if cause.is_some() {
                return cause;
            }
        }
        None
    }

    /// The cause, if the latest request failed in a way that no actor brings about. A container's
    /// error page is left to its probe.
    pub fn failure(&mut self) -> Option<String> {
        self.requests();
        let is_left_to_probe = self.sites.iter().any(|site| site.is_container && site.is_erring);
        self.gateway.site_fault().filter(|_| !is_left_to_probe)
    }

    /// What the actor did, once their browser is closed.
    pub async fn usage(&mut self) -> Use {
        let mut traffic = self.gateway.traffic();
        if self.has_other_sites() {
            let _ = tokio::time::timeout(HANG_UP, traffic.wait_for(|it| it.open.is_empty())).await;
        }
        let is_writing = traffic.borrow().open.iter().any(|open| may_write(&open.method));
        self.requests();
        let Use { wrote, unfinished } = self.usage;
        let wrote = wrote || is_writing || traffic.borrow().changes > 0;
        Use { wrote, unfinished: unfinished || is_writing }
    }

    fn note(&mut self, exchange: &Exchange) {
        self.error_pages.note(exchange);
        let (writes, erred) = (is_write(exchange), server_error(exchange).is_some());
        if writes {
            self.last_write = Some(Instant::now());
            // A site may go on with a write that the browser or a server in front gave up on.
            self.usage.unfinished |= erred || exchange.status.is_none();
        }
        self.usage.wrote |= writes || exchange.outcome == ExchangeOutcome::Tunnelled;
        let failed = matches!(exchange.outcome, ExchangeOutcome::Failed(_));
        let mut sites = self.sites.iter_mut();
        if let Some(site) = sites.find(|site| same_origin(&site.known_page, &exchange.url)) {
            site.is_suspect |= erred || failed;
            if failed || writes || is_page(exchange) {
                site.is_erring = erred;
            }
        }
    }
}

impl Watched {
    async fn probe(&self, side: &Side) -> Option<String> {
        let Self { name, known_page, .. } = self;
        let (client, gateway) = side.client().await.ok()?;
        let what = match client.get(known_page).send().await {
            Ok(page) if page.status().is_server_error() => {
                format!("answers {} even for {known_page}", page.status().as_u16())
            }
            Err(error) if error.is_timeout() => format!("does not answer for {known_page}"),
            _ => return gateway.site_fault(),
        };
        let broken = format!("The site `{name}` {what}. Look at its log, and restart or reset it.");
        gateway.site_fault().or(Some(broken))
    }
}
