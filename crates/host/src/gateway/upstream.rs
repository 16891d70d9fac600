//! Delivering a request to a site, and remembering when the site failed.

use std::{error::Error, panic::AssertUnwindSafe, time::Duration};

use axum::{Router, body::Body};
use futures_util::FutureExt;
use hyper::StatusCode;
use hyper::{
    Request, Response, Uri,
    body::{Body as _, Incoming},
    header::UPGRADE,
    service::service_fn,
};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::{TokioIo, TokioTimer},
};
use parking_lot::Mutex;
use tokio::net::{TcpStream, ToSocketAddrs};
use tower::ServiceExt;
use url::{Origin, Url};

use super::{Route, Tasks, Upstream, outside::Resolver};
use crate::{HostError, Reach, WorldCopy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

type Cause = Box<dyn Error + Send + Sync>;

/// A route, ready for use.
pub(super) struct Destination {
    pub origin: Origin,
    link: Link,
    needed: bool,
    fault: Mutex<Option<String>>,
    /// Kept apart from `fault`, since a server in front of a dead site may still serve its images.
    outage: Mutex<Option<String>>,
}

enum Link {
    Local(Local),
    Remote(Box<Remote>),
}

impl Destination {
    pub fn new(
        route: Route,
        needed: bool,
        world: Option<WorldCopy>,
        tasks: &Tasks,
    ) -> Result<Self, HostError> {
        let refuse = |problem| HostError::BadRoute { origin: route.origin.to_string(), problem };
        let link = match (route.origin.scheme(), route.upstream) {
            ("http", Upstream::Router(router)) => {
                Link::Local(Local { router, world, tasks: tasks.clone() })
            }
            ("http" | "https", Upstream::Address(address)) => {
                Link::Remote(Box::new(Remote::new(address, None, tasks)))
            }
            ("https", _) => return Err(refuse("a site in this process must use http")),
            _ => return Err(refuse("a site's address must start with http:// or https://")),
        };
        let (fault, outage) = Default::default();
        Ok(Self { origin: route.origin.origin(), link, needed, fault, outage })
    }

    /// A host that a pack declares and the user allows. The site needs it, so its failure is a fault.
    pub fn outside(origin: &Url, reach: Reach, tasks: &Tasks) -> Self {
        let port = origin.port_or_known_default().unwrap_or_default();
        let address = format!("{}:{port}", origin.host_str().unwrap_or_default());
        let link = Link::Remote(Box::new(Remote::new(address, Some(reach), tasks)));
        let (fault, outage) = Default::default();
        Self { origin: origin.origin(), link, needed: true, fault, outage }
    }

    pub fn is_local(&self) -> bool {
        matches!(self.link, Link::Local(_))
    }

    pub fn world(&self) -> Option<&WorldCopy> {
        match &self.link {
            Link::Local(local) => local.world.as_ref(),
            Link::Remote(_) => None,
        }
    }

    pub fn fault(&self) -> Option<String> {
        let fault = self.fault.lock().clone();
        fault.or_else(|| self.outage.lock().clone()).filter(|_| self.needed)
    }

    /// Notes how the last request went: `None` if the site answered.
    pub fn set_fault(&self, fault: Option<String>) {
        *self.fault.lock() = fault;
    }

    /// Notes the status of a page or a write. An attached site's 500 is no outage, because real
    /// sites answer so to an actor's odd input; a built-in site's is a bug.
    pub fn note_status(&self, status: StatusCode) {
        let code = status.as_u16();
        let is_down = matches!(code, 502..=504) || self.is_local() && code == 500;
        let cause = || self.explain(&*Cause::from(format!("it answered {code}")));
        *self.outage.lock() = is_down.then(cause);
    }

    /// `request` has an origin-form URI. `Err` is the cause and the remedy.
    pub async fn send(&self, request: Request<Body>) -> Result<Response<Body>, String> {
        let sent = match &self.link {
            Link::Local(local) => local.send(request).await,
            Link::Remote(remote) => remote.send(request).await,
        };
        sent.map_err(|cause| self.explain(&*cause))
    }

    /// Opens a connection for a tunnel.
    pub async fn connect(&self) -> Result<TcpStream, String> {
        let Link::Remote(remote) = &self.link else {
            return Err("A built-in site has no HTTPS.".to_owned());
        };
        let connected = async { connect(&*remote.resolver.find(&remote.address).await?).await };
        connected.await.map_err(|cause| self.explain(&cause))
    }

    fn explain(&self, error: &(dyn Error + 'static)) -> String {
        let site = self.origin.ascii_serialization();
        let cause = root_cause(error);
        if self.is_local() {
            format!("The built-in site {site} broke: {cause}. This is a bug: please report it.")
        } else {
            format!("The site {site} could not be reached: {cause}. Check that it is running.")
        }
    }
}

/// The origin that serves `url`. A WebSocket belongs to the site of the same host and port.
pub(super) fn web_origin(url: &str) -> Option<Origin> {
    let url = Url::parse(url).ok()?;
    let scheme = match url.scheme() {
        "http" | "ws" => "http",
        "https" | "wss" => "https",
        _ => return None,
    };
    Some(Origin::Tuple(scheme.to_owned(), url.host()?.to_owned(), url.port_or_known_default()?))
}

pub(crate) async fn connect(address: impl ToSocketAddrs) -> std::io::Result<TcpStream> {
    let stream = tokio::time::timeout(CONNECT_TIMEOUT, TcpStream::connect(address)).await??;
    stream.set_nodelay(true)?;
    Ok(stream)
}

pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[derive(Clone)]
struct Local {
    router: Router,
    world: Option<WorldCopy>,
    tasks: Tasks,
}

impl Local {
    async fn send(&self, request: Request<Body>) -> Result<Response<Body>, Cause> {
        if request.headers().contains_key(UPGRADE) {
            self.send_through_pipe(request).await
        } else {
            self.clone().call(request).await
        }
    }

    async fn call(self, mut request: Request<Body>) -> Result<Response<Body>, Cause> {
        if let Some(world) = &self.world {
            request.extensions_mut().insert(world.db());
        }
        match AssertUnwindSafe(self.router.oneshot(request)).catch_unwind().await {
            Ok(Ok(response)) => Ok(response),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
                Err(text.unwrap_or("a page's handler panicked").into())
            }
        }
    }

    /// The site upgrades a pipe and not the browser's socket, which so stays the gateway's to close.
    async fn send_through_pipe(&self, request: Request<Body>) -> Result<Response<Body>, Cause> {
        let (near, far) = tokio::io::duplex(64 * 1024);
        let site = self.clone();
        let service =
            service_fn(move |request: Request<Incoming>| site.clone().call(request.map(Body::new)));
        let server = hyper::server::conn::http1::Builder::new();
        self.tasks.spawn(server.serve_connection(TokioIo::new(far), service).with_upgrades());
        let (mut sender, client) =
            hyper::client::conn::http1::handshake(TokioIo::new(near)).await?;
        self.tasks.spawn(client.with_upgrades());
        Ok(sender.send_request(request).await?.map(Body::new))
    }
}

struct Remote {
    address: String,
    resolver: Resolver,
    pooled: Client<HttpConnector<Resolver>, Body>,
    fresh: Client<HttpConnector<Resolver>, Body>,
}

impl Remote {
    fn new(address: String, reach: Option<Reach>, tasks: &Tasks) -> Self {
        let resolver = Resolver::new(&address, reach);
        let mut connector = HttpConnector::new_with_resolver(resolver.clone());
        connector.set_nodelay(true);
        connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let mut builder = Client::builder(tasks.clone());
        let pooled = builder.pool_timer(TokioTimer::new()).build(connector.clone());
        let fresh = builder.pool_max_idle_per_host(0).build(connector);
        Self { address, resolver, pooled, fresh }
    }

    /// A site may close an idle connection just as it is used again. So only a request that can
    /// be sent twice takes one from the pool.
    async fn send(&self, mut request: Request<Body>) -> Result<Response<Body>, Cause> {
        self.resolver.check_literal(&self.address)?;
        *request.uri_mut() = format!("http://{}{}", self.address, request.uri()).parse::<Uri>()?;
        if request.method().is_safe() && request.body().is_end_stream() {
            let (head, body) = request.into_parts();
            match self.pooled.request(Request::from_parts(head.clone(), Body::empty())).await {
                Ok(response) => return Ok(response.map(Body::new)),
                Err(error) if error.is_connect() => return Err(error.into()),
                Err(_) => request = Request::from_parts(head, body),
            }
        }
        Ok(self.fresh.request(request).await?.map(Body::new))
    }
}
