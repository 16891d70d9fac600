//! What the Settings page shows and changes of the reference agent.

use std::time::Instant;

use serde::Serialize;
use tiltyard_chat::{Message, Objection, Request, excerpt};
use tiltyard_reference::{Part, Settings as AgentSettings};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{ReferenceAgent, ReferenceOptions};
use crate::{
    App, AppError,
    keys::{self, KeyStatus},
    settings::Settings,
};

/// Room for a model's hidden reasoning.
const TEST_REPLY_TOKENS: u32 = 512;
const TEST_IMAGE: &[u8] = include_bytes!("blank.png");

#[derive(Debug, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReferenceView {
    /// As the settings file has them.
    pub options: ReferenceOptions,
    /// The names of all parts.
    pub parts: Vec<String>,
    pub default_context_tokens: u32,
    /// Absent until there is a model and a valid address.
    pub key: Option<KeyStatus>,
}

/// The model answered.
#[derive(Debug, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ModelTest {
    pub model: String,
    pub url: String,
    /// The start of what it said.
    pub reply: String,
    /// The request had an image, since the agent's would.
    pub with_image: bool,
    pub took_ms: u64,
}

impl App {
    pub async fn reference_view(&self) -> Result<ReferenceView, AppError> {
        let options = Settings::read(&self.options.data)?.agent.unwrap_or_default();
        let key = match options.endpoint() {
            Ok(endpoint) => {
                Some(keys::status_of(&endpoint, &self.key_in_environment(&endpoint)?).await?)
            }
            Err(_) => None,
        };
        Ok(ReferenceView {
            options,
            parts: Part::ALL.map(|part| part.name().to_owned()).into(),
            default_context_tokens: AgentSettings::default().context_tokens,
            key,
        })
    }

    /// Saves nothing unless all of it is valid. With no model and no server, the agent is unset.
    pub fn save_reference(&self, options: ReferenceOptions) -> Result<(), AppError> {
        let data = &self.options.data;
        let whole = options.clone().under(&ReferenceOptions::default(), data);
        if whole.model.is_some() || whole.url.is_some() || whole.api.is_some() {
            whole.endpoint()?;
        }
        whole.settings()?;
        whole.patience()?;
        Settings { agent: Some(options.clone()), ..Settings::read(data)? }.write(data)?;
        let first = &mut self.settings.lock().agent;
        if first.as_ref().is_none_or(|first| first.endpoint().is_err()) {
            *first = Some(options);
        }
        Ok(())
    }

    /// For the host of the saved model.
    pub async fn save_reference_key(&self, key: String) -> Result<(), AppError> {
        keys::save_key(&self.reference_host()?, key).await.map(drop)
    }

    pub async fn forget_reference_key(&self) -> Result<(), AppError> {
        keys::forget_key(&self.reference_host()?).await.map(drop)
    }

    fn reference_host(&self) -> Result<String, AppError> {
        let options = Settings::read(&self.options.data)?.agent.unwrap_or_default();
        Ok(options.endpoint()?.to_string())
    }
}

impl ReferenceAgent {
    /// Sends one short request, which proves the address, the key and the model's name.
    pub async fn test(&self) -> Result<ModelTest, AppError> {
        let with_image = self.settings.parts.has(Part::Screenshots);
        let message = Message::User("Reply with the one word: ready".into());
        let mut request = Request::new(vec![message], TEST_REPLY_TOKENS);
        request.images.extend(with_image.then(|| TEST_IMAGE.to_vec()));
        let began = Instant::now();
        let reply = self.client.send(&request).await;
        let reply = reply.map_err(|error| {
            AppError::Unavailable(match error.objection {
                Some(Objection::Images) => format!(
                    "the model takes no images: {}; switch off the part `screenshots`",
                    error.cause
                ),
                _ => error.to_string(),
            })
        })?;
        let endpoint = self.client.endpoint();
        Ok(ModelTest {
            model: endpoint.model().into(),
            url: endpoint.to_string(),
            reply: excerpt(&reply.text),
            with_image,
            took_ms: began.elapsed().as_millis() as u64,
        })
    }
}
