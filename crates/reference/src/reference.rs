//! The agent as a run holds it: one model and one set of settings for all of its attempts.

use std::{sync::Arc, time::Duration};

use tiltyard_chat::{Client, Patience};
use tiltyard_model::{Agent, AgentProfile, Observe, WayIn};

use crate::{Brief, InputError, Memory, Part, Settings, agent::Mind, model::Line};

/// A clone shares the client.
#[derive(Debug, Clone)]
pub struct Reference {
    line: Arc<Line>,
    settings: Arc<Settings>,
}

impl Reference {
    /// For the client: a model may think for minutes, and a rate limit is waited out.
    pub fn patience() -> Patience {
        let mut patience = Patience::default();
        patience.timeout = Duration::from_secs(600);
        patience.longest_wait = Duration::from_secs(900);
        patience.more_rate_limit_retries = 55;
        patience
    }

    pub fn new(client: Arc<Client>, settings: Settings) -> Result<Self, InputError> {
        settings.check()?;
        Ok(Self { line: Arc::new(Line::new(client)), settings: Arc::new(settings) })
    }

    /// The tree is observed even if the model is not shown it, since an attempt's limit on repeats
    /// reads it and must be the same for every variant.
    pub fn observe(&self) -> Observe {
        Observe { screenshot: self.settings.parts.has(Part::Screenshots), ..Observe::TREE }
    }

    /// It holds neither the key nor the address.
    pub fn profile(&self) -> AgentProfile {
        let endpoint = self.line.client.endpoint();
        let model = [("model", endpoint.model().into()), ("api", endpoint.api().name().into())];
        let settings = model.into_iter().chain(self.settings.describe());
        AgentProfile {
            way: WayIn::Reference,
            settings: settings.map(|(name, value)| (name.to_owned(), value)).collect(),
        }
    }

    /// For one attempt, which writes to `memory` as it goes.
    pub fn agent(&self, brief: Brief, memory: Memory) -> Box<dyn Agent> {
        Box::new(Mind::new(self.line.clone(), self.settings.clone(), brief, memory))
    }
}
