//! The built-in sites for a person's own browser, outside any attempt. That browser has no gateway,
//! so each site is at `NAME.localhost` and links between them are rewritten.

use std::{net::Ipv4Addr, sync::Arc};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use tiltyard_kit::BuiltinSite;
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use tower::ServiceExt;

use crate::{HostError, World, WorldCopy};

/// Logs in as the site's usual account, and leads to its first page.
const ENTRANCE: &str = "/_enter";

/// It serves one copy of the world on loopback, until it is dropped.
pub struct Showroom {
    port: u16,
    _stop: DropGuard,
}

struct Shown {
    sites: Vec<(Arc<dyn BuiltinSite>, Router)>,
    world: WorldCopy,
    port: u16,
}

impl Showroom {
    pub async fn start(sites: &[Arc<dyn BuiltinSite>], world: &World) -> Result<Self, HostError> {
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(HostError::Listen)?;
        let port = listener.local_addr().map_err(HostError::Listen)?.port();
        let sites = sites.iter().map(|site| (site.clone(), site.router().with_state(()))).collect();
        let shown = Arc::new(Shown { sites, world: world.copy()?, port });
        let stop = CancellationToken::new();
        let serving = axum::serve(listener, Router::new().fallback(serve).with_state(shown))
            .with_graceful_shutdown(stop.clone().cancelled_owned());
        tokio::spawn(serving.into_future());
        Ok(Self { port, _stop: stop.drop_guard() })
    }

    pub fn entrance(&self, site: &str) -> String {
        format!("http://{}{ENTRANCE}", host(site, self.port))
    }
}

async fn serve(State(shown): State<Arc<Shown>>, mut request: Request) -> Response {
    let asked = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let mut sites = shown.sites.iter();
    let Some((site, router)) =
        sites.find(|(site, _)| asked == Some(&host(site.name(), shown.port)))
    else {
        return (StatusCode::NOT_FOUND, "Open a site from Tiltyard's Sites page.").into_response();
    };
    if request.uri().path() == ENTRANCE {
        // A site with no accounts is simply entered.
        let cookies = site.log_in(&shown.world.db().lock(), None).unwrap_or_default();
        let cookies = cookies.iter().map(|cookie| {
            let pair = format!("{}={}", cookie.name, cookie.value);
            (header::SET_COOKIE, format!("{pair}; Path={}; HttpOnly; SameSite=Lax", cookie.path))
        });
        return (AppendHeaders(cookies), Redirect::to("/")).into_response();
    }
    request.extensions_mut().insert(shown.world.db());
    let Ok(response) = router.clone().oneshot(request).await;
    shown.relinked(response).await
}

impl Shown {
    async fn relinked(&self, response: Response) -> Response {
        let is_html = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/html");
        if !response.headers().get(header::CONTENT_TYPE).is_some_and(is_html) {
            return response;
        }
        let (mut head, body) = response.into_parts();
        let page = to_bytes(body, usize::MAX).await.unwrap_or_default();
        let mut page = String::from_utf8_lossy(&page).into_owned();
        for (site, _) in &self.sites {
            let [from, to] = [site.host(), &host(site.name(), self.port)]
                .map(|host| format!("href=\"http://{host}"));
            page = page.replace(&from, &to);
        }
        head.headers.remove(header::CONTENT_LENGTH);
        Response::from_parts(head, Body::from(page))
    }
}

fn host(site: &str, port: u16) -> String {
    format!("{site}.localhost:{port}")
}
