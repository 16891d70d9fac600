//! Attempts that this process begins, in a run or a study as the HTTP API's are.

use std::sync::Arc;

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use tiltyard_app::{App, AppError, AttemptExtras, AttemptRequest, Outcome};
use tiltyard_model::{
    AgentProfile, AttemptId, Found, Lookup, Observation, Observe, RunId, Turn, Verdict, WayIn,
};
use tokio::sync::OnceCell;

use super::{Begun, Chain, Client, End, Listed, Page, Taken, Yard};

/// The model may ask for either at any time, and an attempt's parts are fixed when it begins.
const OBSERVE: Observe = Observe { screenshot: true, ..Observe::TREE };

/// Of what a host says of itself.
const MOST_NAME_CHARS: usize = 100;

/// Whose attempts they are. By default they join the open run of an actor named after the host.
#[derive(Default)]
#[non_exhaustive]
pub struct Enrolment {
    pub actor: Option<String>,
    pub run: Option<RunId>,
    /// Begin a run with the first attempt.
    pub new_run: bool,
}

pub struct OwnAttempts {
    app: Arc<App>,
    enrolment: Enrolment,
    new_run: OnceCell<RunId>,
}

impl OwnAttempts {
    pub async fn new(app: Arc<App>, enrolment: Enrolment) -> Result<Self, AppError> {
        if let Some(id) = enrolment.run {
            let run = app.run_summary(id).await?;
            if app.briefing().tell_impossible && !run.told_of_impossible {
                return Err(AppError::Input(format!(
                    "run {id} does not tell its agent of impossible tasks, and the tool \
                     `report_infeasible` would; go on with `--tell-impossible=false`"
                )));
            }
        }
        Ok(Self { app, enrolment, new_run: OnceCell::new() })
    }

    async fn start(&self, task: &str, client: Option<Client>) -> Result<Begun, AppError> {
        let (app, Enrolment { actor, run, new_run }) = (&self.app, &self.enrolment);
        let named = client.map(|client| [client.name, client.version].map(|text| one_line(&text)));
        let named = named.filter(|[name, _]| !name.is_empty());
        let host = named.as_ref().map_or("agent", |[name, _]| name);
        let actor = actor.as_deref().unwrap_or(host).to_owned();
        // A misspelt task must not leave an empty run behind.
        app.agent_catalog().task(task)?;
        let run = match new_run {
            true => Some(*self.new_run.get_or_try_init(|| app.begin_agent_run(&actor)).await?),
            false => *run,
        };
        let mut profile = AgentProfile::of(WayIn::Mcp);
        profile
            .settings
            .extend(named.map(|named| ("client".into(), named.join(" ").trim().into())));
        let request =
            AttemptRequest { task: task.into(), actor, run, observe: OBSERVE, watch: false };
        let mut extras = AttemptExtras::default();
        extras.profile = Some(profile);
        let begun = app.start_agent_attempt_with(request, extras).await?;
        Ok(Begun {
            id: begun.id,
            intent: begun.intent,
            response_format: app.agent_response_format(begun.id).map(Into::into),
            observation: page(&begun.observation),
        })
    }

    async fn end(&self, id: AttemptId, Outcome { verdict, ending, .. }: Outcome) -> End {
        let conduct = self.app.agent_conduct(id).await;
        let progress = conduct.as_ref().map(|conduct| conduct.progress(verdict == Verdict::Pass));
        End { verdict, ending, progress, side_effects: conduct.and_then(|it| it.side_effects) }
    }
}

#[async_trait]
impl Yard for OwnAttempts {
    async fn tasks(&self) -> Result<Vec<Listed>, String> {
        let catalog = self.app.agent_catalog();
        let tasks = catalog.tasks.iter().map(|task| Listed {
            id: task.id.clone(),
            intent: catalog.listed_intent(task),
            sites: task.sites.clone(),
            available: catalog.missing_sites(task).is_empty(),
            chain: catalog.chain(task).map(|it| Chain { tasks: it.tasks, position: it.position }),
        });
        Ok(tasks.collect())
    }

    async fn begin(&self, task: &str, client: Option<Client>) -> Result<Begun, String> {
        self.start(task, client).await.map_err(sentence)
    }

    async fn step(&self, id: AttemptId, turn: Turn) -> Result<Taken, String> {
        let (reply, _) = self.app.agent_step(id, turn).await.map_err(sentence)?;
        let end = match reply.outcome {
            Some(outcome) => Some(self.end(id, outcome).await),
            None => None,
        };
        Ok(Taken { observation: page(&reply.observation), error: reply.error, end })
    }

    async fn observe(&self, id: AttemptId) -> Result<Page, String> {
        let (observation, _) = self.app.agent_observation(id).await.map_err(sentence)?;
        Ok(page(&observation))
    }

    async fn look_up(&self, id: AttemptId, lookup: Lookup) -> Result<Found, String> {
        self.app.agent_lookup(id, &lookup).await.map_err(sentence)
    }

    async fn abandon(&self, id: AttemptId) -> Result<End, String> {
        let outcome = self.app.abandon_agent_attempt(id).await.map_err(sentence)?;
        Ok(self.end(id, outcome).await)
    }
}

fn page(seen: &Observation) -> Page {
    Page {
        url: seen.url.clone(),
        tabs: seen.tabs.clone(),
        settled: seen.settled,
        tree: seen.tree.clone().unwrap_or_default(),
        screenshot: BASE64_STANDARD.encode(seen.screenshot.as_deref().unwrap_or_default()),
    }
}

fn one_line(text: &str) -> String {
    let line = text.chars().filter(|character| !character.is_control()).take(MOST_NAME_CHARS);
    line.collect::<String>().trim().to_owned()
}

fn sentence(error: AppError) -> String {
    error.to_string()
}
