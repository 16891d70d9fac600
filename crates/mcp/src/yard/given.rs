//! The attempt that `run --agent-command` began for the host, reached through that run's API.

use async_trait::async_trait;
use reqwest::{Method, redirect::Policy};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiltyard_app::AppError;
use tiltyard_model::{AttemptId, Found, Lookup, Turn};

use super::{Begun, Client, End, Listed, Page, Taken, Yard};

pub struct GivenAttempt {
    url: String,
    token: String,
    http: reqwest::Client,
}

impl GivenAttempt {
    /// Absent unless the environment says that an attempt was begun.
    pub fn from_environment() -> Result<Option<Self>, AppError> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        if variable("TILTYARD_ATTEMPT").is_none() {
            return Ok(None);
        }
        let [url, token] = ["TILTYARD_URL", "TILTYARD_TOKEN"].map(|name| {
            variable(name).ok_or_else(|| {
                AppError::Input(format!(
                    "TILTYARD_ATTEMPT is set but {name} is not; have the host pass both on"
                ))
            })
        });
        let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build();
        let http = http.map_err(|error| AppError::Failed(error.to_string()))?;
        Ok(Some(Self { url: url?, token: token?, http }))
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<T, String> {
        let mut request = self.http.request(method, format!("{}/v1{path}", self.url));
        if let Some(body) = body {
            request = request.json(&body);
        }
        let lost = |error| format!("the run that began this attempt does not answer: {error}");
        let response = request.bearer_auth(&self.token).send().await.map_err(lost)?;
        let status = response.status();
        if status.is_success() {
            return response.json().await.map_err(lost);
        }
        let reply: Value = response.json().await.unwrap_or_default();
        let message = reply["error"]["message"].as_str().map(str::to_owned);
        Err(message.unwrap_or_else(|| format!("the run answered with status {status}")))
    }
}

#[async_trait]
impl Yard for GivenAttempt {
    async fn tasks(&self) -> Result<Vec<Listed>, String> {
        self.ask(Method::GET, "/tasks", None).await
    }

    async fn begin(&self, task: &str, _: Option<Client>) -> Result<Begun, String> {
        let join = json!({ "task": task, "observe": ["tree", "screenshot"] });
        self.ask(Method::POST, "/attempts", Some(join)).await
    }

    async fn step(&self, id: AttemptId, turn: Turn) -> Result<Taken, String> {
        self.ask(Method::POST, &format!("/attempts/{id}/steps"), Some(json!(turn))).await
    }

    async fn observe(&self, id: AttemptId) -> Result<Page, String> {
        self.ask(Method::GET, &format!("/attempts/{id}/observation"), None).await
    }

    async fn look_up(&self, id: AttemptId, lookup: Lookup) -> Result<Found, String> {
        self.ask(Method::POST, &format!("/attempts/{id}/lookups"), Some(json!(lookup))).await
    }

    async fn abandon(&self, id: AttemptId) -> Result<End, String> {
        self.ask(Method::DELETE, &format!("/attempts/{id}"), None).await
    }

    fn has_begun(&self) -> bool {
        true
    }
}
