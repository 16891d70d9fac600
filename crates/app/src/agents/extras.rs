//! What an outside agent may ask for, or tell, beyond the plain attempt and its steps.

use tiltyard_browser::DomNode;
use tiltyard_model::{AgentProfile, AttemptId};

use crate::App;

pub type Hangup = tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AttemptExtras {
    /// Without one, the agent is taken to have come by the HTTP API.
    pub profile: Option<AgentProfile>,
    pub structure: Structure,
    /// Give it a browser of its own, with a CDP address.
    pub cdp: bool,
    /// Cancelled if the client goes away before it has heard of the attempt.
    pub hangup: Hangup,
}

/// The parts of an observation that are records, for agents that write their own text of a page.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Structure {
    pub nodes: bool,
    pub dom: bool,
}

impl App {
    pub fn agent_structure(&self, id: AttemptId) -> Structure {
        self.agents.get(id).map(|known| known.structure).unwrap_or_default()
    }

    pub fn set_agent_structure(&self, id: AttemptId, structure: Structure) {
        self.agents.set_structure(id, structure);
    }

    /// The page's DOM now. Empty if the page cannot give it, or the attempt has ended.
    pub async fn agent_dom(&self, id: AttemptId) -> Vec<DomNode> {
        match self.agents.visit(id) {
            Ok((known, _visit)) => known.attempt.dom().await,
            Err(_) => Vec::new(),
        }
    }
}
