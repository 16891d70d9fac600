//! Sends a request until it has a reply or a reason to give up.

use std::{
    error::Error,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use reqwest::{StatusCode, header::HeaderMap, redirect::Policy};
use serde_json::Value;

use crate::{
    Api, ChatError, Endpoint, ErrorKind, Key, Objection, Patience, Reply, Request,
    dialect::Dialect, excerpt, rejection::Rejection, retry::Retry, wire,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_MIB: usize = 8;

#[derive(Debug)]
pub struct Client {
    http: reqwest::Client,
    endpoint: Endpoint,
    key: Key,
    patience: Patience,
    dialect: Mutex<Dialect>,
}

struct Response {
    status: u16,
    headers: HeaderMap,
    body: String,
}

struct Failure(ChatError, Retry);

impl Client {
    /// Nothing is sent yet.
    pub fn new(endpoint: Endpoint, key: Key, patience: Patience) -> Result<Self, ChatError> {
        let http = reqwest::Client::builder()
            .user_agent(concat!("tiltyard/", env!("CARGO_PKG_VERSION")))
            // A redirect would carry the key and the messages to wherever it points.
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(patience.timeout);
        let http = if endpoint.is_local() { http.no_proxy() } else { http };
        let http = http.build().map_err(|error| unreachable(&endpoint, error))?;
        Ok(Self { http, endpoint, key, patience, dialect: Mutex::default() })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Fails if it is plain, with nothing sent, that no request can work.
    pub fn check_key(&self) -> Result<(), ChatError> {
        match self.endpoint.provider_variable() {
            Some(usual) if !self.key.is_set() => Err(ErrorKind::Key.because(format!(
                "{} needs a key, but {usual} is empty and {}",
                self.endpoint, self.key
            ))),
            _ => Ok(()),
        }
    }

    /// A refusal and a reply that was cut off are replies too: see [`Reply::finish`].
    pub async fn send(&self, request: &Request) -> Result<Reply, ChatError> {
        self.send_noting(request, |_, _| {}).await
    }

    /// The same, and `note` hears of each try that failed and the wait before the next.
    pub async fn send_noting(
        &self,
        request: &Request,
        mut note: impl FnMut(&ChatError, Duration),
    ) -> Result<Reply, ChatError> {
        self.check_key()?;
        // Rate limits are counted apart, so that waiting one out uses up no other retry.
        let (mut limited, mut failed) = (0, 0);
        loop {
            let Failure(mut error, retry) = match self.negotiate(request).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let tries = limited + failed + 1;
            let retried =
                if error.kind == ErrorKind::RateLimit { &mut limited } else { &mut failed };
            let Some(wait) = self.patience.wait(error.kind, retry, *retried) else {
                if tries > 1 {
                    error.cause += &format!(", on the last of {tries} tries");
                }
                return Err(error);
            };
            tracing::info!("{}; trying again in {wait:.1?}", error.cause);
            note(&error, wait);
            tokio::time::sleep(wait).await;
            *retried += 1;
        }
    }

    /// One try, though a request is put differently if the model objects to a parameter.
    async fn negotiate(&self, request: &Request) -> Result<Reply, Failure> {
        let api = self.endpoint.api();
        let mut dialect = *self.dialect.lock();
        loop {
            let response = self.post(request, dialect).await?;
            if (200..300).contains(&response.status) {
                let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
                if wire::is_aborted(&json) {
                    let cause = format!("{} gave up halfway through its reply", self.endpoint);
                    return Err(Failure(ErrorKind::Server.because(cause), Retry::Soon));
                }
                if let Some(mut reply) = wire::reply(api, &json) {
                    self.remember(dialect, request);
                    reply.text = self.key.hide_in_reply(&reply.text);
                    return Ok(reply);
                }
                if json["error"].is_null() {
                    return Err(self.garbled(&format!("is not one of the `{}` API", api.name())));
                }
            }
            let rejection = Rejection::read(response.status, &response.body);
            let next = dialect.avoiding(&rejection, api, request);
            let is_kept = |next: Dialect| next.temperature(request) == request.temperature;
            let would_drop = request.insists_on_temperature && !next.is_none_or(is_kept);
            let objection =
                Objection::of(&rejection, request).or(would_drop.then_some(Objection::Temperature));
            dialect = next
                .filter(|_| objection.is_none())
                .ok_or_else(|| self.rejected(&rejection, objection, &response.headers))?;
        }
    }

    /// Only a dialect that has worked is kept, so that a misread complaint changes nothing.
    fn remember(&self, dialect: Dialect, request: &Request) {
        let mut known = self.dialect.lock();
        if known.temperature(request).is_some() && dialect.temperature(request).is_none() {
            let model = self.endpoint.model();
            tracing::warn!("`{model}` takes no temperature, so its replies may vary");
        }
        *known = known.and(dialect);
    }

    async fn post(&self, request: &Request, dialect: Dialect) -> Result<Response, Failure> {
        let post = self.http.post(self.endpoint.url());
        let mut post = post.json(&wire::body(&self.endpoint, request, dialect));
        let (name, prefix) = match self.endpoint.api() {
            Api::OpenAi => ("authorization", "Bearer "),
            Api::Anthropic => {
                post = post.header("anthropic-version", dialect.anthropic_version());
                ("x-api-key", "")
            }
        };
        if let Some(key) = self.key.header(prefix) {
            post = post.header(name, key);
        }
        let mut response = post.send().await.map_err(|error| self.broken(error))?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(error))? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY_MIB << 20 {
                return Err(self.garbled(&format!("has more than {MAX_REPLY_MIB} MiB")));
            }
        }
        Ok(Response {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            body: String::from_utf8_lossy(&body).into_owned(),
        })
    }

    fn rejected(
        &self,
        rejection: &Rejection,
        objection: Option<Objection>,
        headers: &HeaderMap,
    ) -> Failure {
        let kind = if objection.is_some() { ErrorKind::Rejected } else { rejection.kind() };
        let retry = match kind {
            _ if objection.is_some() => Retry::Never,
            ErrorKind::Quota | ErrorKind::Redirect => Retry::Never,
            _ => Retry::of(rejection.status, headers, SystemTime::now()),
        };
        let mut said = excerpt(&self.key.hide_in_error(&rejection.message));
        if said.is_empty() {
            let status = StatusCode::from_u16(rejection.status).ok();
            said = status.and_then(|it| it.canonical_reason()).unwrap_or("no reason given").into();
        }
        let mut cause = format!("{} answered {} ({said})", self.endpoint, rejection.status);
        match (kind, retry) {
            (ErrorKind::Key, _) => cause += &format!(", and {}", self.key),
            (ErrorKind::NotFound, _) => cause += &format!(" for `{}`", self.endpoint.model()),
            (_, Retry::After(wait)) => cause += &format!(" and asked for a wait of {wait:.0?}"),
            _ => {}
        }
        Failure(ChatError { kind, cause, objection }, retry)
    }

    fn garbled(&self, flaw: &str) -> Failure {
        let cause = format!("the reply from {} {flaw}", self.endpoint);
        Failure(ErrorKind::Garbled.because(cause), Retry::Never)
    }

    fn broken(&self, error: reqwest::Error) -> Failure {
        let endpoint = &self.endpoint;
        let error = if error.is_connect() {
            unreachable(endpoint, error)
        } else if error.is_timeout() {
            let limit = self.patience.timeout;
            ErrorKind::Timeout.because(format!("{endpoint} gave no reply within {limit:?}"))
        } else {
            ErrorKind::Server.because(format!("{endpoint} broke off ({})", root_cause(error)))
        };
        Failure(error, Retry::Soon)
    }
}

fn unreachable(endpoint: &Endpoint, error: reqwest::Error) -> ChatError {
    ErrorKind::Unreachable.because(format!("could not reach {endpoint} ({})", root_cause(error)))
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
