//! Asks a model whether two texts mean the same, and keeps its replies.

mod asker;
mod breaker;
mod cache;
mod check;
mod prompt;
mod template;
mod verdict;

use std::{path::PathBuf, time::Duration};

use async_trait::async_trait;
pub use check::{Miss, PromptAccuracy};
use futures_util::future::join_all;
pub use prompt::Prompt;
use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_chat::Client;
use tiltyard_model::{Judge, JudgeIdentity, JudgeQuestion, Vote};

use crate::asker::{Asker, NoVerdict};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The folder for replies. Without one, every question is sent.
    pub cache: Option<PathBuf>,
    /// The user's prompt, for `webarena` rules.
    pub prompt: Option<Prompt>,
    /// Requests at once.
    pub jobs: usize,
    /// For a reply to one of Tiltyard's prompts. It leaves room for hidden reasoning.
    pub max_tokens: u32,
    /// How long questions fail at once after a fatal error.
    pub pause: Duration,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            cache: None,
            prompt: None,
            jobs: 4,
            max_tokens: 2048,
            pause: Duration::from_secs(30),
        }
    }
}

pub struct ModelJudge {
    asker: Asker,
    single: Prompt,
    panel: Vec<Prompt>,
    max_tokens: u32,
}

impl ModelJudge {
    pub fn new(client: Client, setup: Setup) -> Self {
        Self {
            asker: Asker::new(client, &setup),
            single: setup.prompt.unwrap_or_else(Prompt::direct),
            panel: Prompt::panel(),
            max_tokens: setup.max_tokens,
        }
    }

    fn prompts(&self) -> impl Iterator<Item = &Prompt> {
        std::iter::once(&self.single).chain(&self.panel)
    }

    async fn ask(&self, prompt: &Prompt, question: &JudgeQuestion) -> Result<bool, NoVerdict> {
        let (request, reading) = prompt.put(question, self.max_tokens)?;
        self.asker.ask(&request, &reading).await
    }
}

#[async_trait]
impl Judge for ModelJudge {
    async fn accepts(&self, question: &JudgeQuestion) -> Result<bool, String> {
        self.ask(&self.single, question).await.map_err(|error| error.to_string())
    }

    /// Every prompt must vote, or the rest could pass for unanimous. Those that did are cached.
    async fn poll(&self, question: &JudgeQuestion) -> Result<Vec<Vote>, String> {
        let votes = self.panel.iter().map(|prompt| async move {
            let accepted = self.ask(prompt, question).await.map_err(|error| error.to_string())?;
            Ok(Vote { prompt: prompt.name().to_owned(), accepted })
        });
        join_all(votes).await.into_iter().collect()
    }

    fn identity(&self) -> Option<JudgeIdentity> {
        let endpoint = self.asker.endpoint();
        let mut identity = JudgeIdentity::default();
        identity.api = endpoint.api().name().to_owned();
        identity.model = endpoint.model().to_owned();
        identity.prompts_hash = hash(&self.prompts().collect::<Vec<_>>());
        identity.prompt_file = self.single.is_users().then(|| self.single.name().to_owned());
        Some(identity)
    }
}

/// The SHA-256 of a value's JSON.
fn hash(value: &impl Serialize) -> String {
    hex::encode(Sha256::digest(serde_json::to_vec(value).expect("texts and numbers are JSON")))
}
