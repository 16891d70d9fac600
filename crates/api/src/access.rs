//! Who may do what. An agent has a bearer token; the operator has a cookie, from a one-time link.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use cookie::{Cookie, SameSite};
use parking_lot::Mutex;
use serde::Deserialize;
use subtle::ConstantTimeEq;
use tiltyard_app::Assignment;
use uuid::Uuid;

use crate::{Api, agent::doors, error::Failure, extract::Query};

pub(crate) struct Access {
    pub url: String,
    pub agent_token: String,
    /// Cookies ignore ports, so the name holds the port and two servers keep theirs apart.
    cookie_name: String,
    operator_token: String,
    unused_keys: Mutex<Vec<String>>,
}

impl Access {
    pub fn new(address: SocketAddr) -> Self {
        Self {
            url: format!("http://{address}"),
            agent_token: secret(),
            cookie_name: format!("tiltyard-{}", address.port()),
            operator_token: secret(),
            unused_keys: Mutex::default(),
        }
    }

    pub fn new_link(&self) -> String {
        let key = secret();
        self.unused_keys.lock().push(key.clone());
        format!("{}/enter?key={key}", self.url)
    }

    fn is_agent(&self, headers: &HeaderMap) -> bool {
        bearer(headers).is_some_and(|token| same(token, &self.agent_token))
    }

    fn is_operator(&self, headers: &HeaderMap) -> bool {
        let cookies =
            headers.get(header::COOKIE).map(|value| String::from_utf8_lossy(value.as_bytes()));
        Cookie::split_parse(cookies.unwrap_or_default()).flatten().any(|cookie| {
            cookie.name() == self.cookie_name && same(cookie.value(), &self.operator_token)
        })
    }
}

/// Refuses what another web page could make a browser send, DNS rebinding included.
pub(crate) async fn own_origin_only(request: Request, next: Next) -> Result<Response, Failure> {
    let refuse =
        |message: &str| Err(Failure::new(StatusCode::FORBIDDEN, "foreign_origin", message));
    let host = text(request.headers(), header::HOST).unwrap_or_default();
    let is_loopback = |host: Authority| matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]");
    if !host.parse().is_ok_and(is_loopback) {
        return refuse("the API answers only under the host names 127.0.0.1 and localhost");
    }
    if request
        .headers()
        .get(header::ORIGIN)
        .is_some_and(|origin| *origin != format!("http://{host}"))
    {
        return refuse("the API does not answer other sites' pages");
    }
    Ok(next.run(request).await)
}

pub(crate) async fn agent_only(
    State(api): State<Api>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if let Some(assignment) = assignment(&api, request.headers()) {
        doors::confine(&mut request, assignment)?;
    } else if !api.access.is_agent(request.headers()) {
        let message =
            "send `Authorization: Bearer TOKEN`, with the token that `tiltyard serve` printed";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, "unauthorized", message));
    }
    Ok(next.run(request).await)
}

pub(crate) async fn operator_only(
    State(api): State<Api>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if api.access.is_operator(request.headers()) {
        return Ok(next.run(request).await);
    }
    let headers = request.headers();
    Err(match api.access.is_agent(headers) || assignment(&api, headers).is_some() {
        true => Failure::new(
            StatusCode::FORBIDDEN,
            "forbidden",
            "an agent's token can only attempt tasks",
        ),
        false => Failure::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "open the link that `tiltyard serve` printed",
        ),
    })
}

/// During a participant's session the operator's cookie is in a participant's hands.
pub(crate) async fn not_in_kiosk(
    State(api): State<Api>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if api.app.is_kiosk() {
        let message = "a participant's session is on; the operator's passphrase ends it";
        return Err(Failure::new(StatusCode::LOCKED, "kiosk", message));
    }
    Ok(next.run(request).await)
}

#[derive(Deserialize)]
pub(crate) struct Link {
    key: String,
}

/// A key that was used leads to the pages all the same, and they say what to do.
pub(crate) async fn enter(State(access): State<Arc<Access>>, Query(link): Query<Link>) -> Response {
    let mut keys = access.unused_keys.lock();
    let Some(index) = keys.iter().position(|key| same(key, &link.key)) else {
        return Redirect::to("/").into_response();
    };
    keys.remove(index);
    let cookie = Cookie::build((&access.cookie_name, &access.operator_token))
        .path("/v1/operator")
        .http_only(true)
        .same_site(SameSite::Strict);
    ([(header::SET_COOKIE, cookie.to_string())], Redirect::to("/")).into_response()
}

/// Set if the token is one attempt's alone.
fn assignment(api: &Api, headers: &HeaderMap) -> Option<Assignment> {
    api.app.assignment_of(bearer(headers)?)
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn secret() -> String {
    Uuid::new_v4().simple().to_string()
}

fn same(one: &str, other: &str) -> bool {
    one.as_bytes().ct_eq(other.as_bytes()).into()
}
