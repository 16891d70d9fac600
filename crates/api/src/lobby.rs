//! The server's front, which needs no app: the pages and the operator's way in. So a window can load
//! while the suite opens. All other requests wait here until the app is admitted.

use std::{io, net::Ipv4Addr, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use tiltyard_app::App;
use tokio::{net::TcpListener, sync::watch};
use tower::ServiceExt;

use crate::{
    Api, Server,
    access::{self, Access},
    error::Failure,
    never_cached, pages, router,
};

/// A server that has no app yet.
pub struct Lobby {
    server: Server,
    api: watch::Sender<Option<Router>>,
}

impl Lobby {
    /// Port 0 picks a free one.
    pub async fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        tiltyard_app::authoring::sites::reserve_port(listener.local_addr()?.port());
        let access = Arc::new(Access::new(listener.local_addr()?));
        let (api, admitted) = watch::channel(None);
        let front = Router::new()
            .route("/enter", get(access::enter).with_state(access.clone()))
            .method_not_allowed_fallback(Failure::wrong_method)
            .fallback(page_or_api)
            .layer(middleware::map_response(never_cached))
            .layer(middleware::from_fn(access::own_origin_only))
            .with_state(admitted);
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        let serving = tokio::spawn(async move {
            if let Err(error) = axum::serve(listener, front).await {
                tracing::error!(%error, "the API stopped");
            }
        });
        Ok(Self { server: Server { access, serving }, api })
    }

    /// As [`Server::operator_link`].
    pub fn operator_link(&self) -> String {
        self.server.operator_link()
    }

    pub fn admit(self, app: Arc<App>) -> Server {
        self.api.send_replace(Some(router(Api { app, access: self.server.access.clone() })));
        self.server
    }
}

async fn page_or_api(
    State(mut admitted): State<watch::Receiver<Option<Router>>>,
    request: Request,
) -> Response {
    if let Some(page) = pages::find(request.uri()) {
        return page;
    }
    let api = admitted.wait_for(Option::is_some).await.ok().and_then(|api| api.clone());
    match api {
        Some(api) => api.oneshot(request).await.into_response(),
        None => Failure::internal().into_response(),
    }
}
