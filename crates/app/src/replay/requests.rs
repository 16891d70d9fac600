//! A step's requests, as the gateway logged them. Credentials were redacted before they were stored.

use serde::Serialize;
use tiltyard_model::{ActorKind, AttemptId, Exchange, ExchangeOutcome, LoggedBody};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{hides_checks, require_step};
use crate::{App, AppError, history::no_attempt};

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RequestLine {
    /// Counts the attempt's requests in the order they began, from 0.
    pub serial: u64,
    pub method: String,
    pub url: String,
    /// Absent if no response came.
    pub status: Option<u16>,
    pub took_ms: u64,
    /// What came of it, unless it was plainly answered.
    pub remark: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RequestDetail {
    pub request: HttpMessage,
    pub response: HttpMessage,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct HttpMessage {
    pub headers: Vec<(String, String)>,
    /// Absent if there was none, or the log keeps none of its kind.
    pub body: Option<String>,
    /// The log kept only the body's beginning.
    pub truncated: bool,
}

impl App {
    /// The last step also has those that followed it.
    pub async fn step_requests(
        &self,
        id: AttemptId,
        step: u32,
    ) -> Result<Vec<RequestLine>, AppError> {
        Ok(self.exchanges(id, step).await?.into_iter().map(RequestLine::of).collect())
    }

    pub async fn request_detail(
        &self,
        id: AttemptId,
        step: u32,
        serial: u64,
    ) -> Result<RequestDetail, AppError> {
        let found = self.exchanges(id, step).await?.into_iter().find(|it| it.serial == serial);
        let exchange = found.ok_or_else(|| {
            AppError::NotFound(format!("step {step} of attempt {id} has no request {serial}"))
        })?;
        Ok(RequestDetail {
            request: HttpMessage::of(exchange.request_headers, exchange.request_body),
            response: HttpMessage::of(exchange.response_headers, exchange.response_body),
        })
    }

    async fn exchanges(&self, id: AttemptId, step: u32) -> Result<Vec<Exchange>, AppError> {
        self.refuse_while_measuring(Some(id))?;
        let store = self.store_holding(id);
        let stored = store.attempt(id).await?.ok_or_else(|| no_attempt(id))?;
        require_step(&stored, step)?;
        if hides_checks(&stored.summary) && stored.summary.actor.kind == ActorKind::Human {
            let why = "requests can show what the page does not, so they stay closed until the measured attempt has ended";
            return Err(AppError::Conflict(why.into()));
        }
        Ok(store.step_requests(id, step).await?)
    }
}

impl RequestLine {
    fn of(Exchange { serial, method, url, status, took_ms, outcome, .. }: Exchange) -> Self {
        let remark = match outcome {
            ExchangeOutcome::Answered => None,
            ExchangeOutcome::Refused => Some("Refused: it is outside the task's sites".into()),
            ExchangeOutcome::Tunnelled => Some("Passed on unread".into()),
            ExchangeOutcome::Cancelled => Some("The browser stopped waiting".into()),
            ExchangeOutcome::Failed(cause) => Some(format!("Failed: {cause}")),
        };
        Self { serial, method, url, status, took_ms, remark }
    }
}

impl HttpMessage {
    fn of(headers: Vec<(String, String)>, body: Option<LoggedBody>) -> Self {
        let truncated = body.as_ref().is_some_and(|body| body.truncated);
        Self { headers, body: body.map(|body| body.text), truncated }
    }
}
