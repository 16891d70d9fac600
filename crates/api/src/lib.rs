//! The HTTP API and the pages it serves. Handlers parse, call [`App`] and present.

mod access;
mod agent;
mod authoring;
mod control;
mod error;
mod extract;
mod importing;
mod lobby;
mod operator;
mod oversight;
mod pages;
mod rates;
mod reference;
mod replay;
mod reports;
mod review;
mod session;
mod sites;
mod spec;
mod studies;
mod tour;

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    extract::Request,
    http::{HeaderValue, header},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
pub use lobby::Lobby;
pub use spec::typescript;
use tiltyard_app::{App, Hangup};
use tokio::task::JoinHandle;

use crate::{access::Access, error::Failure};

/// Serves on loopback until it is dropped.
pub struct Server {
    access: Arc<Access>,
    serving: JoinHandle<()>,
}

#[derive(Clone)]
struct Api {
    app: Arc<App>,
    access: Arc<Access>,
}

impl Server {
    /// Port 0 picks a free one.
    pub async fn start(app: Arc<App>, port: u16) -> io::Result<Self> {
        Ok(Lobby::start(port).await?.admit(app))
    }

    pub fn url(&self) -> &str {
        &self.access.url
    }

    /// It can attempt tasks, and nothing else.
    pub fn agent_token(&self) -> &str {
        &self.access.agent_token
    }

    /// Opens the app's pages with the operator's rights, once.
    pub fn operator_link(&self) -> String {
        self.access.new_link()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

fn router(api: Api) -> Router {
    let agent = agent::routes()
        .route_layer(middleware::from_fn_with_state(Arc::default(), rates::within_rates))
        .route_layer(middleware::from_fn_with_state(api.clone(), access::agent_only));
    let operator = operator::routes()
        .merge(authoring::routes())
        .merge(control::routes())
        .merge(review::routes())
        .merge(sites::routes())
        .merge(importing::routes())
        .merge(reference::routes())
        .merge(replay::routes())
        .merge(reports::routes())
        .merge(oversight::routes())
        .merge(studies::routes())
        .merge(tour::routes())
        .merge(session::operator_routes())
        // It guards the routes above it. Only those below are a participant's.
        .route_layer(middleware::from_fn_with_state(api.clone(), access::not_in_kiosk))
        .merge(operator::stage_routes())
        .merge(session::participant_routes())
        .route_layer(middleware::from_fn_with_state(api.clone(), access::operator_only));
    let (router, description) =
        spec::base().merge(agent).nest("/v1/operator", operator).split_for_parts();
    router
        .route("/openapi.json", get(Json(spec::complete(description))))
        .fallback(pages::not_found)
        .method_not_allowed_fallback(Failure::wrong_method)
        .layer(middleware::from_fn(see_through))
        .with_state(api)
}

/// A browser's cache would be a second copy of a participant's data, which no withdrawal reaches.
async fn never_cached(mut response: Response) -> Response {
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

/// A client that hangs up must not leave an operation half done.
async fn see_through(mut request: Request, next: middleware::Next) -> Response {
    let hangup = Hangup::new();
    request.extensions_mut().insert(hangup.clone());
    // The server drops this future when the connection closes.
    let waiting = hangup.drop_guard();
    let handled = tokio::spawn(next.run(request)).await;
    waiting.disarm();
    handled.unwrap_or_else(|_| Failure::internal().into_response())
}
