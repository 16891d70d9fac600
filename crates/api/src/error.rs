//! The one place where errors become responses.

use axum::{
    Json,
    http::{Method, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tiltyard_app::AppError;
use ts_rs::TS;
use utoipa::ToSchema;

/// A place may come free at any moment, and a refusal costs next to nothing.
const RETRY_AFTER_SECONDS: &str = "1";

#[derive(Serialize, TS, ToSchema)]
pub(crate) struct ApiError {
    error: ErrorDetail,
}

#[derive(Serialize, TS, ToSchema)]
pub(crate) struct ErrorDetail {
    /// For programs.
    code: &'static str,
    /// For people: the cause, and what to do.
    message: String,
}

pub(crate) type Reply<T> = Result<Json<T>, Failure>;

pub(crate) struct Failure(StatusCode, ErrorDetail);

impl Failure {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self(status, ErrorDetail { code, message: message.into() })
    }

    pub fn input(message: impl Into<String>) -> Self {
        AppError::Input(message.into()).into()
    }

    pub fn internal() -> Self {
        AppError::Failed(
            "Tiltyard failed while it handled this; its standard error has the cause".into(),
        )
        .into()
    }

    pub async fn wrong_method(method: Method) -> Self {
        let message = format!("this route does not take {method}; see /openapi.json");
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", message)
    }
}

impl From<AppError> for Failure {
    fn from(error: AppError) -> Self {
        let (status, code) = match error {
            AppError::Input(_) => (StatusCode::BAD_REQUEST, "bad_input"),
            AppError::NotFound(_) => (StatusCode::NOT_FOUND, "not_found"),
            AppError::Conflict(_) => (StatusCode::CONFLICT, "conflict"),
            AppError::Busy(_) => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            AppError::Unavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
            AppError::Failed(_) => (StatusCode::INTERNAL_SERVER_ERROR, "failed"),
        };
        Self::new(status, code, error.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let is_busy = self.0 == StatusCode::TOO_MANY_REQUESTS;
        let advice = is_busy.then_some([(header::RETRY_AFTER, RETRY_AFTER_SECONDS)]);
        (self.0, advice, Json(ApiError { error: self.1 })).into_response()
    }
}
