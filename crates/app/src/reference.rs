//! The reference agent, made ready from its settings: for a run, or for one attempt.

mod ablation;
mod ablation_report;
mod options;
mod page;
mod recall;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use tiltyard_browser::driver::Presence;
use tiltyard_chat::{Client, Endpoint, Key, KeyringSlot};
use tiltyard_engine::{Attempt, EngineError, Outcome, Player, Setup, Terms, wants_response};
use tiltyard_model::{Agent, AgentProfile, AttemptId, Observation, Observe, Task};
use tiltyard_reference::{Brief, Memory, Part, Prompts, Reference, Settings as AgentSettings};

pub use self::{
    ablation::{PlannedAblation, Variant},
    ablation_report::{AblationReport, Arm, ablation_report},
    options::ReferenceOptions,
    page::{ModelTest, ReferenceView},
};
use self::{options::set_wrongly, recall::Recall};
use crate::{
    App, AppError, Berth, Contender,
    briefing::{RESPONSE_FORMAT, intent_for_agent},
    keys::AGENT_VARIABLE,
    settings::{MAX_NAME_CHARS, Settings, check_name},
    threads::blocking,
};

/// Nothing has been sent to its model yet.
#[derive(Clone)]
pub struct ReferenceAgent {
    name: String,
    client: Arc<Client>,
    settings: AgentSettings,
    reference: Reference,
}

/// The agent with its task, and what it remembers of the chain so far.
pub(crate) struct Briefed {
    reference: Reference,
    brief: Brief,
    carried: Memory,
    /// Set if a later task will want its memory.
    recall: Option<Recall>,
}

impl App {
    /// As the settings file has it. The error says what to set.
    pub async fn reference_agent(&self) -> Result<ReferenceAgent, AppError> {
        let options = saved(&self.options.data, &ReferenceOptions::default())?;
        let key = self.key_in_environment(&options.endpoint()?)?;
        ReferenceAgent::with_key(&options, key).await
    }

    /// As `given` has it, and else the settings file.
    pub async fn reference_agent_with(
        &self,
        given: &ReferenceOptions,
    ) -> Result<ReferenceAgent, AppError> {
        ReferenceAgent::open(&self.options.data, given).await
    }

    /// The variable was set for the address that `run` would have used when this process began,
    /// or else for the first that was saved. No other is sent its key.
    fn key_in_environment(&self, endpoint: &Endpoint) -> Result<Key, AppError> {
        let first = self.settings.lock().agent.clone().unwrap_or_default();
        let mut first = first.under(&ReferenceOptions::from_environment(), &self.options.data);
        first.model.get_or_insert_with(|| endpoint.model().into());
        let is_first = |first: Endpoint| KeyringSlot::of(&first) == KeyringSlot::of(endpoint);
        let key = match first.endpoint().is_ok_and(is_first) {
            true => Key::from_environment(AGENT_VARIABLE, endpoint),
            false => Key::from_provider_variable(AGENT_VARIABLE, endpoint),
        };
        key.map_err(AppError::Input)
    }
}

/// Writes the default prompts for editing, and gives their paths.
pub fn write_prompts(folder: &Path) -> Result<Vec<PathBuf>, AppError> {
    Prompts::write_defaults(folder).map_err(|error| AppError::Input(error.to_string()))
}

fn saved(data: &Path, given: &ReferenceOptions) -> Result<ReferenceOptions, AppError> {
    Ok(Settings::read(data)?.agent.unwrap_or_default().under(given, data))
}

impl ReferenceAgent {
    /// As `given` has it, and else the data folder's settings file.
    pub async fn open(data: &Path, given: &ReferenceOptions) -> Result<Self, AppError> {
        let options = saved(data, given)?;
        let key = Key::from_environment(AGENT_VARIABLE, &options.endpoint()?);
        Self::with_key(&options, key.map_err(AppError::Input)?).await
    }

    async fn with_key(options: &ReferenceOptions, key: Key) -> Result<Self, AppError> {
        let (endpoint, settings, patience) =
            (options.endpoint()?, options.settings()?, options.patience()?);
        let name = default_name(endpoint.model(), &settings.parts.off());
        let client = blocking(move || {
            let key = key.or_from_keyring(&endpoint);
            Client::new(endpoint, key, patience)
        });
        let client = Arc::new(client.await?.map_err(set_wrongly)?);
        client.check_key().map_err(|error| AppError::Unavailable(error.to_string()))?;
        Self::new(name, client, settings)
    }

    fn new(name: String, client: Arc<Client>, settings: AgentSettings) -> Result<Self, AppError> {
        let reference = Reference::new(client.clone(), settings.clone()).map_err(set_wrongly)?;
        Ok(Self { name, client, settings, reference })
    }

    /// Under this actor's name, in place of the one made from its model and parts.
    pub fn named(self, name: &str) -> Result<Self, AppError> {
        Ok(Self { name: check_name(name).map_err(AppError::Input)?, ..self })
    }

    /// Makes the attempt observe what the agent's parts need.
    pub fn adjust(&self, setup: &mut Setup) {
        let Observe { tree, screenshot, html } = self.reference.observe();
        setup.observe.tree |= tree;
        setup.observe.screenshot |= screenshot;
        setup.observe.html |= html;
    }

    pub(crate) fn briefed(
        &self,
        app: &App,
        task: &Task,
        terms: &Terms,
        setup: &Setup,
    ) -> Result<Briefed, AppError> {
        let mut brief = Brief::new(intent_for_agent(task, terms.told_of_impossible));
        brief.told_of_impossible = terms.told_of_impossible;
        brief.sites = task.sites.clone();
        brief.response_format = wants_response(task).then(|| RESPONSE_FORMAT.into());
        (brief.limits, brief.viewport) = (setup.limits, setup.viewport);
        brief.watched = setup.presence == Presence::Watched;
        let has_memory = self.settings.parts.has(Part::Memory);
        let recall = Recall::of(&app.options.data);
        let carried = terms.follows.filter(|_| has_memory).map(|id| recall.read(id)).transpose()?;
        let is_followed = [app.agent_catalog(), app.catalog()].iter().any(|catalog| {
            catalog.chain(task).is_some_and(|chain| chain.position + 1 < chain.tasks.len())
        });
        Ok(Briefed {
            reference: self.reference.clone(),
            brief,
            carried: carried.unwrap_or_default(),
            recall: (has_memory && is_followed).then_some(recall),
        })
    }
}

impl Briefed {
    /// Each try begins with what was carried, and nothing of a try that was spoiled.
    pub fn agent(&self, attempt: AttemptId) -> Box<dyn Agent> {
        let memory = self.carried.fork();
        let agent = self.reference.agent(self.brief.clone(), memory.clone());
        match &self.recall {
            Some(recall) => recall.keeping(agent, memory, attempt),
            None => agent,
        }
    }
}

#[async_trait::async_trait]
impl Contender for ReferenceAgent {
    fn name(&self) -> &str {
        &self.name
    }

    fn profile(&self) -> AgentProfile {
        self.reference.profile()
    }

    async fn player<'a>(
        &'a self,
        berth: Berth<'a>,
        setup: &mut Setup,
    ) -> Result<Box<dyn Player + 'a>, AppError> {
        self.adjust(setup);
        let briefed = self.briefed(berth.app, berth.task, berth.terms, setup)?;
        Ok(Box::new(ReferencePlayer { briefed, berth }))
    }
}

struct ReferencePlayer<'a> {
    briefed: Briefed,
    berth: Berth<'a>,
}

#[async_trait::async_trait]
impl Player for ReferencePlayer<'_> {
    async fn play(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
    ) -> Result<Outcome, EngineError> {
        self.berth.drive(attempt, first, self.briefed.agent(attempt.id())).await
    }
}

fn default_name(model: &str, off: &[Part]) -> String {
    let name = format!("reference/{model}");
    Variant::of(off)
        .map_or_else(|| with_suffix(&name, ""), |it| with_suffix(&name, &format!("/{it}")))
}

/// A name that is too long loses its middle, since models and variants differ at their ends.
fn with_suffix(name: &str, suffix: &str) -> String {
    let whole: Vec<char> = name.chars().chain(suffix.chars()).collect();
    if whole.len() <= MAX_NAME_CHARS {
        return String::from_iter(whole);
    }
    const HEAD: usize = 20;
    let tail = &whole[whole.len() - (MAX_NAME_CHARS - HEAD - 1)..];
    whole[..HEAD].iter().chain(&['…']).chain(tail).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_the_model_and_the_variant_however_long_they_are() {
        assert_eq!(default_name("m", &[]), "reference/m");
        assert_eq!(default_name("m", &[Part::Dom, Part::Tree]), "reference/m/no-dom+tree");
        let long = default_name(&format!("{}-7b", "é".repeat(200)), &[Part::Planner]);
        assert!(long.starts_with("reference/") && long.ends_with("-7b/no-planner"), "{long}");
        assert_eq!(check_name(&long).as_ref(), Ok(&long));
    }
}
