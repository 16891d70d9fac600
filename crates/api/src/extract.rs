//! Extractors whose refusals name the field and have the API's error form.

use axum::{
    Extension,
    body::Bytes,
    extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request},
    http::{StatusCode, request::Parts},
};
use serde::de::DeserializeOwned;

use crate::error::Failure;

/// axum's own, for routes that set none.
const LARGEST_BODY_BYTES: usize = 2 << 20;

/// A layer for routes that take files.
pub(crate) fn body_limit(bytes: usize) -> (DefaultBodyLimit, Extension<BodyLimit>) {
    (DefaultBodyLimit::max(bytes), Extension(BodyLimit(bytes)))
}

/// axum does not tell which limit a body was over.
#[derive(Clone, Copy)]
pub(crate) struct BodyLimit(usize);

/// A JSON body, whatever its `Content-Type`: `curl -d` sends the wrong one.
pub(crate) struct Body<T>(pub T);

pub(crate) struct RawBody(pub Bytes);

pub(crate) struct Path<T>(pub T);

pub(crate) struct Query<T>(pub T);

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let limit = request.extensions().get().map_or(LARGEST_BODY_BYTES, |BodyLimit(it)| *it);
        Bytes::from_request(request, state).await.map(Self).map_err(|refusal| {
            match refusal.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => {
                    let most = limit >> 20;
                    let message = format!("the request's body is too large; it may have {most} MB");
                    Failure::new(status, "too_large", message)
                }
                _ => Failure::input(refusal.body_text()),
            }
        })
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        let json =
            axum::Json::from_bytes(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
        json.map(|json| Self(json.0)).map_err(|refusal| Failure::input(refusal.body_text()))
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|_| {
            Failure::new(
                StatusCode::NOT_FOUND,
                "not_found",
                format!("{} names no attempt or step", parts.uri.path()),
            )
        })
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|refusal| Failure::input(refusal.body_text()))
    }
}
