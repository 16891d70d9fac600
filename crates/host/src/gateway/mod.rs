//! The loopback proxy that all of an attempt's traffic passes. It knows routes, and nothing of
//! tasks.

mod body;
mod ledger;
mod notice;
mod outside;
mod proxy;
mod redact;
mod trace;
mod upstream;

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tiltyard_model::{Exchange, Traffic};
use tokio::{net::TcpListener, sync::watch};
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

pub use self::trace::{Trace, TraceGap, TracePlan, TracedRequest, Tracer};
pub(crate) use self::upstream::{connect, root_cause};
use self::{
    ledger::Ledger,
    proxy::Proxy,
    upstream::{Destination, web_origin},
};
use crate::{HostError, WorldCopy, hosts::Passages};

/// Where a route's requests go.
#[derive(Clone)]
pub enum Upstream {
    /// In this process.
    Router(axum::Router),
    /// `host:port`, over TCP.
    Address(String),
}

#[derive(Clone)]
pub struct Route {
    /// The scheme, host and port as the browser sees them. Any path is ignored.
    pub origin: Url,
    pub upstream: Upstream,
}

/// An HTTP proxy on its own port. It stops, with all its connections, when it is dropped.
pub struct Gateway {
    address: SocketAddr,
    proxy: Arc<Proxy>,
    _stop: DropGuard,
}

impl Gateway {
    pub async fn start(routes: Vec<Route>) -> Result<Self, HostError> {
        Self::start_leased(routes, None, Vec::new(), Passages::default()).await
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn traffic(&self) -> watch::Receiver<Traffic> {
        self.proxy.ledger.traffic()
    }

    /// Tells whether a URL is on one of the routes.
    pub fn allows(&self) -> Arc<dyn Fn(&str) -> bool + Send + Sync> {
        let origins: Vec<_> = self.proxy.sites.iter().map(|site| site.origin.clone()).collect();
        Arc::new(move |url| web_origin(url).is_some_and(|origin| origins.contains(&origin)))
    }

    /// The requests that ended since the last call, in the order they began.
    pub fn take_log(&self) -> Vec<Exchange> {
        self.proxy.ledger.take_log()
    }

    /// Traces the requests from now on, and keeps the browser from caching pages and JSON, so that
    /// it asks for them each time. The first plan stands.
    pub fn trace(&self, plan: TracePlan) -> Tracer {
        self.proxy.ledger.tracer.get_or_init(|| Tracer::new(plan)).clone()
    }

    /// The cause and remedy, if a site failed to answer and has not answered since.
    pub fn site_fault(&self) -> Option<String> {
        self.proxy.sites.iter().find_map(|site| site.fault())
    }

    pub(crate) fn handle(&self) -> GatewayHandle {
        let (stop, traffic) = (self.proxy.tasks.stop.clone(), self.traffic());
        GatewayHandle { stop, traffic, left_page: self.proxy.ledger.left_page.clone() }
    }

    /// Routers work on `world`. The task does not need `optional`, so their failure is no fault.
    pub(crate) async fn start_leased(
        routes: Vec<Route>,
        world: Option<WorldCopy>,
        optional: Vec<Route>,
        passages: Passages,
    ) -> Result<Self, HostError> {
        let tasks = Tasks::default();
        let needed = routes.into_iter().map(|route| (route, true));
        let outside = passages.outside.iter();
        // The first of an origin is the one that serves it, so a pack cannot displace a site.
        let sites = needed
            .chain(optional.into_iter().map(|route| (route, false)))
            .chain(passages.aliases.into_iter().map(|route| (route, true)))
            .map(|(route, needed)| Destination::new(route, needed, world.clone(), &tasks))
            .chain(outside.map(|(origin, reach)| Ok(Destination::outside(origin, *reach, &tasks))))
            .map(|site| site.map(Arc::new))
            .collect::<Result<_, _>>()?;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(HostError::Listen)?;
        let address = listener.local_addr().map_err(HostError::Listen)?;
        let proxy =
            Arc::new(Proxy { sites, ledger: Arc::new(Ledger::new()), tasks: tasks.clone() });
        tasks.spawn(accept(listener, proxy.clone()));
        Ok(Self { address, proxy, _stop: tasks.stop.drop_guard() })
    }
}

/// What a lease keeps of a gateway that it gave out.
pub(crate) struct GatewayHandle {
    stop: CancellationToken,
    traffic: watch::Receiver<Traffic>,
    left_page: Arc<AtomicBool>,
}

impl GatewayHandle {
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// No request is open, and no site can still be at work on a page that the browser left.
    pub fn is_quiet(&self) -> bool {
        self.traffic.borrow().open.is_empty() && !self.left_page.load(Ordering::SeqCst)
    }
}

async fn accept(listener: TcpListener, proxy: Arc<Proxy>) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                // Without this a small response can wait 40 ms for an acknowledgement.
                stream.set_nodelay(true).ok();
                proxy.serve(hyper_util::rt::TokioIo::new(stream), None);
            }
            Err(error) => {
                // Usually the process is out of file descriptors, which passes.
                tracing::warn!("the gateway could not accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}

/// Runs work that must end with the gateway.
#[derive(Clone, Default)]
struct Tasks {
    stop: CancellationToken,
}

impl Tasks {
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(work));
    }
}

impl<F: Future<Output: Send> + Send + 'static> hyper::rt::Executor<F> for Tasks {
    fn execute(&self, work: F) {
        self.spawn(work);
    }
}
