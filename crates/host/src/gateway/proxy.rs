//! What becomes of each request: forwarded, tunnelled or refused.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::body::Body;
use futures_util::{
    FutureExt,
    future::{BoxFuture, ready},
};
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode, Uri, Version,
    body::Incoming,
    header::{ACCEPT, ACCEPT_ENCODING, CONNECTION, HOST, HeaderValue, UPGRADE},
    service::service_fn,
    upgrade::OnUpgrade,
};
use hyper_util::rt::TokioIo;
use tiltyard_model::ExchangeOutcome;
use tokio::io::{AsyncRead, AsyncWrite};

use super::{
    Tasks,
    body::{media_type, tap_request, tap_response},
    ledger::{ChangeWatch, Entry, Ledger},
    notice,
    upstream::{Destination, web_origin},
};

/// How long a site may go on with a request after the gateway has stopped.
const GRACE: Duration = Duration::from_secs(5);

const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

type Reply = BoxFuture<'static, Response<Body>>;

pub(super) struct Proxy {
    pub sites: Vec<Arc<Destination>>,
    pub ledger: Arc<Ledger>,
    pub tasks: Tasks,
}

impl Proxy {
    /// `within` is the origin that a `CONNECT` opened this connection to.
    pub fn serve<Io>(self: &Arc<Self>, io: Io, within: Option<String>)
    where
        Io: hyper::rt::Read + hyper::rt::Write + Unpin + Send + 'static,
    {
        let proxy = self.clone();
        let service = service_fn(move |request| {
            proxy.handle(request, within.as_deref()).map(Ok::<_, Infallible>)
        });
        let server = hyper::server::conn::http1::Builder::new();
        self.tasks.spawn(server.serve_connection(io, service).with_upgrades());
    }

    /// Not `async`: a request must be under way even if its sender has left before the reply is
    /// first polled, as a beacon's may.
    fn handle(self: &Arc<Self>, request: Request<Incoming>, within: Option<&str>) -> Reply {
        if request.method() == Method::CONNECT {
            return self.connect(request);
        }
        let url = match within {
            Some(origin) if request.uri().scheme().is_none() => {
                format!("{origin}{}", request.uri())
            }
            _ => request.uri().to_string(),
        };
        let entry = self.ledger.begin(&request, &url);
        let is_plain = url.starts_with("http:") || url.starts_with("ws:");
        match self.site_of(&url).filter(|_| is_plain) {
            Some(site) => self.forward(site, request, entry),
            None => self.refuse(entry),
        }
    }

    fn site_of(&self, url: &str) -> Option<Arc<Destination>> {
        let origin = web_origin(url)?;
        self.sites.iter().find(|site| site.origin == origin).cloned()
    }

    fn refuse(&self, mut entry: Entry) -> Reply {
        let sites = self.sites.iter().map(|site| site.origin.ascii_serialization());
        let response = notice::refused(entry.url(), sites);
        entry.respond(&response);
        entry.end(ExchangeOutcome::Refused);
        ready(response).boxed()
    }

    fn connect(self: &Arc<Self>, mut request: Request<Incoming>) -> Reply {
        let browser = hyper::upgrade::on(&mut request);
        let target = request.uri().authority().filter(|target| target.port().is_some());
        let target = target.map(ToString::to_string).unwrap_or_default();

        // Chromium opens ws:// this way. What follows is plain HTTP, so it is read like the rest.
        if let Some(site) = self.site_of(&format!("http://{target}")) {
            let proxy = self.clone();
            self.tasks.spawn(async move {
                if let Ok(io) = browser.await {
                    proxy.serve(io, Some(site.origin.ascii_serialization()));
                }
            });
            return ready(Response::default()).boxed();
        }

        let url = format!("https://{target}/");
        let mut entry = self.ledger.begin(&request, &url);
        let Some(site) = self.site_of(&url) else { return self.refuse(entry) };
        let tasks = self.tasks.clone();
        Box::pin(async move {
            let connected = site.connect().await;
            site.set_fault(connected.as_ref().err().cloned());
            let stream = match connected {
                Ok(stream) => stream,
                Err(cause) => return fail(entry, cause),
            };
            tasks.spawn(splice(browser, stream));
            let response = Response::default();
            entry.respond(&response);
            entry.end(ExchangeOutcome::Tunnelled);
            response
        })
    }

    fn forward(
        &self,
        site: Arc<Destination>,
        mut request: Request<Incoming>,
        mut entry: Entry,
    ) -> Reply {
        let browser = hyper::upgrade::on(&mut request);
        if let Some(tracing) = &entry.tracing {
            tracing.ask_afresh(request.headers_mut());
        }
        let (request, sent) = tap_request(for_site(request), &entry);
        entry.request_body = Some(sent.clone());

        let may_write = !request.method().is_safe();
        let accepts = request.headers().get(ACCEPT).map(HeaderValue::as_bytes);
        let is_page = accepts.is_some_and(|types| types.starts_with(b"text/html"));
        entry.is_page = is_page && !site.is_local();
        let must_finish = may_write || site.is_local();
        let watch = ChangeWatch::new(&self.ledger, may_write, site.world());
        let delivery = async move {
            let answer = site.send(request).await;
            // An upload that the browser broke off is not the site's failure.
            if answer.is_ok() || !sent.lock().broken {
                site.set_fault(answer.as_ref().err().cloned());
            }
            if let Ok(response) = &answer
                && (is_page || may_write)
            {
                site.note_status(response.status());
            }
            (answer, watch)
        };
        let delivery = if must_finish { self.detach(delivery) } else { delivery.map(Some).boxed() };

        let tasks = self.tasks.clone();
        Box::pin(async move {
            let Some((answer, watch)) = delivery.await else {
                return fail(entry, "The attempt has ended.".to_owned());
            };
            entry.change = Some(watch);
            match answer {
                Ok(response) => relay(response, entry, browser, &tasks),
                Err(cause) => fail(entry, cause),
            }
        })
    }

    /// Runs `work` to its end whether or not anyone waits, so that no change is left half made.
    fn detach<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> BoxFuture<'static, Option<T>> {
        let stopped = self.tasks.stop.clone().cancelled_owned();
        let task = tokio::spawn(async move {
            tokio::select! {
                output = work => Some(output),
                () = stopped.then(|()| tokio::time::sleep(GRACE)) => None,
            }
        });
        task.map(|joined| joined.ok().flatten()).boxed()
    }
}

fn relay(
    mut response: Response<Body>,
    mut entry: Entry,
    browser: OnUpgrade,
    tasks: &Tasks,
) -> Response<Body> {
    entry.respond(&response);
    *response.version_mut() = Version::HTTP_11;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let site = hyper::upgrade::on(&mut response);
        tasks.spawn(async move {
            if let Ok(io) = site.await {
                splice(browser, TokioIo::new(io)).await;
            }
        });
        entry.end(ExchangeOutcome::Tunnelled);
        return response;
    }
    strip_hop_by_hop(response.headers_mut());
    if let Some(tracing) = &mut entry.tracing {
        tracing.respond(&mut response);
    }
    if media_type(response.headers()) == "text/event-stream" {
        entry.stop_holding();
    }
    tap_response(response, entry)
}

fn fail(mut entry: Entry, cause: String) -> Response<Body> {
    let response = notice::failed(entry.url(), &cause);
    let browser_left = entry.request_body.take_if(|body| body.lock().broken).is_some();
    entry.end(if browser_left {
        ExchangeOutcome::Cancelled
    } else {
        ExchangeOutcome::Failed(cause)
    });
    response
}

async fn splice(browser: OnUpgrade, mut site: impl AsyncRead + AsyncWrite + Unpin) {
    if let Ok(io) = browser.await {
        // Either side may hang up at any time, and neither needs to be told more.
        tokio::io::copy_bidirectional(&mut TokioIo::new(io), &mut site).await.ok();
    }
}

/// The request as the site would get it with no proxy between.
fn for_site(request: Request<Incoming>) -> Request<Incoming> {
    let (mut head, body) = request.into_parts();
    let upgrade = head.headers.get(UPGRADE).cloned();
    strip_hop_by_hop(&mut head.headers);
    if let Some(protocol) = upgrade {
        head.headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
        head.headers.insert(UPGRADE, protocol);
    }
    if let Some(host) = head.uri.authority().and_then(|host| host.as_str().parse().ok()) {
        head.headers.entry(HOST).or_insert(host);
    }
    // The log cannot read Brotli or Zstandard.
    if let Some(accepted) = head.headers.get_mut(ACCEPT_ENCODING)
        && accepted.to_str().is_ok_and(|list| list.contains("gzip") && list.contains("deflate"))
    {
        *accepted = HeaderValue::from_static("gzip, deflate");
    }
    let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    head.uri = Uri::builder()
        .path_and_query(format!("{}{query}", head.uri.path()))
        .build()
        .unwrap_or_default();
    head.version = Version::HTTP_11;
    Request::from_parts(head, body)
}

fn strip_hop_by_hop(headers: &mut HeaderMap) {
    let lists = headers.get_all(CONNECTION).iter().filter_map(|list| list.to_str().ok());
    let named: Vec<_> =
        lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned()).collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}
