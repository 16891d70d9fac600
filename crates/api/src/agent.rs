//! The routes that an agent's token opens.

pub(crate) mod doors;
mod observation;
mod profile;

use axum::{Extension, Json, extract::State};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tiltyard_app::{Assignment, AttemptExtras, AttemptRequest, Hangup, Outcome, views::ChainPlace};
use tiltyard_model::{
    AttemptId, Ending, Found, Lookup, ModelCall, RunId, SideEffect, Turn, Verdict,
};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use self::{
    observation::{Bulky, Observation, Part},
    profile::{Way, profile},
};
use crate::{
    Api,
    error::Failure,
    extract::{Body, Path},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(list_tasks))
        .routes(routes!(begin_run))
        .routes(routes!(begin_attempt))
        .routes(routes!(take_step))
        .routes(routes!(observe))
        .routes(routes!(look_up))
        .routes(routes!(doors::report_reasoning))
        .routes(routes!(abandon))
}

#[derive(Serialize, ToSchema)]
struct AgentTask {
    id: String,
    /// Of a chain's tasks, only the last has its own here. The others' come with their attempts.
    intent: String,
    sites: Vec<String>,
    /// False while one of its sites is not attached.
    available: bool,
    /// Take a chain's tasks in order in one run, and remember each one's intent for the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    chain: Option<ChainPlace>,
}

/// List the tasks
#[utoipa::path(get, path = "/v1/tasks", responses((status = OK, body = Vec<AgentTask>)))]
async fn list_tasks(
    State(api): State<Api>,
    assigned: Option<Extension<Assignment>>,
) -> Json<Vec<AgentTask>> {
    let catalog = api.app.agent_catalog();
    let is_open = |id: &str| assigned.as_ref().is_none_or(|assigned| assigned.task == id);
    let tasks = catalog.tasks.iter().filter(|task| is_open(&task.id)).map(|task| AgentTask {
        id: task.id.clone(),
        intent: catalog.listed_intent(task),
        sites: task.sites.clone(),
        available: catalog.missing_sites(task).is_empty(),
        chain: catalog.chain(task),
    });
    Json(tasks.collect())
}

#[derive(Deserialize, ToSchema)]
struct NewRun {
    actor: String,
}

#[derive(Serialize, ToSchema)]
struct BegunRun {
    id: RunId,
}

/// Begin a run, to keep one evaluation's attempts apart from earlier ones
#[utoipa::path(post, path = "/v1/runs", request_body = NewRun, responses((status = OK, body = BegunRun)))]
async fn begin_run(
    State(api): State<Api>,
    Body(new): Body<NewRun>,
) -> Result<Json<BegunRun>, Failure> {
    Ok(Json(BegunRun { id: api.app.begin_agent_run(&new.actor).await? }))
}

#[derive(Deserialize, ToSchema)]
struct NewAttempt {
    task: TaskId,
    /// The name to record it under: `agent` by default, and the run's actor if `run` is given.
    actor: Option<String>,
    /// Without it, the attempt joins its actor's open run.
    run: Option<RunId>,
    /// `["tree"]` by default.
    observe: Option<Vec<Part>>,
    /// Show the attempt in the app's window.
    watch: Option<bool>,
    /// Give it a Chromium of its own, for a DevTools client such as Playwright.
    cdp: Option<bool>,
    /// `http` by default.
    way: Option<Way>,
    /// Names and plain values, such as the model, to store and show with the attempt.
    #[schema(value_type = Option<Object>)]
    settings: Option<Map<String, Value>>,
}

/// An official task's id is its number, which may be sent as one.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "a task's id")]
enum TaskId {
    Text(String),
    Number(u64),
}

#[derive(Serialize, ToSchema)]
struct BegunAttempt {
    id: AttemptId,
    run: RunId,
    /// If the run tells of impossible tasks, a paragraph that says so follows the task's own words.
    intent: String,
    /// Only for WebArena-Verified's tasks: how to write the final answer, in words for a prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<&'static str>,
    /// Only if it has a Chromium of its own: the WebSocket that drives it, until the attempt ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    cdp_url: Option<String>,
    observation: Observation,
}

/// Begin an attempt on a fresh, logged-in site
#[utoipa::path(post, path = "/v1/attempts", request_body = NewAttempt, responses((status = OK, body = BegunAttempt)))]
async fn begin_attempt(
    State(api): State<Api>,
    assigned: Option<Extension<Assignment>>,
    Extension(hangup): Extension<Hangup>,
    Body(new): Body<NewAttempt>,
) -> Result<Bulky<BegunAttempt>, Failure> {
    let (observe, structure) = Part::wanted(new.observe.as_deref());
    let mut extras = AttemptExtras::default();
    extras.profile = Some(profile(new.way.unwrap_or_default(), new.settings.unwrap_or_default())?);
    (extras.structure, extras.hangup) = (structure, hangup);
    extras.cdp = new.cdp.unwrap_or_default();
    let request = AttemptRequest {
        task: match new.task {
            TaskId::Text(id) => id,
            TaskId::Number(id) => id.to_string(),
        },
        actor: new.actor.unwrap_or_else(|| "agent".into()),
        run: new.run,
        observe,
        watch: new.watch.unwrap_or_default(),
    };
    let begun = match &assigned {
        Some(assigned) => doors::join(&api, assigned, &request, &extras).await?,
        None => api.app.start_agent_attempt_with(request, extras).await?,
    };
    let observation = Observation::of(&api, begun.id, &begun.observation, observe).await;
    let (id, run, intent) = (begun.id, begun.run, begun.intent);
    let response_format = api.app.agent_response_format(id);
    let cdp_url = api.app.agent_cdp_url(id);
    Ok(Bulky(BegunAttempt { id, run, intent, response_format, cdp_url, observation }))
}

#[derive(Deserialize, ToSchema)]
struct NewStep {
    /// In WebArena's grammar (`click [12]`) or BrowserGym's (`click('12')`).
    action: String,
    reasoning: Option<String>,
    tokens: Option<u64>,
    /// In US dollars.
    cost: Option<f64>,
    /// The prompts and replies that led to it, for the replay.
    calls: Option<Vec<ModelCall>>,
    /// Why `action` is a reply that the agent could not use. It is stored, and not carried out.
    unusable: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct TakenStep {
    observation: Observation,
    /// Why the action failed.
    error: Option<String>,
    done: bool,
    #[serde(flatten)]
    end: Option<End>,
}

#[derive(Serialize, ToSchema)]
struct End {
    verdict: Verdict,
    ending: Ending,
    /// Only there if a person helped, which keeps the attempt out of the agent's rates.
    #[serde(skip_serializing_if = "Option::is_none")]
    assisted: Option<bool>,
    /// From 0 to 1. This and the rest are left out where they are not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<f64>,
    /// What the attempt changed unasked, the worst first.
    #[serde(skip_serializing_if = "Option::is_none")]
    side_effects: Option<Vec<SideEffect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    passed_without_harm: Option<bool>,
}

impl End {
    /// Checkpoints are left out, since their labels give the route away.
    async fn of(api: &Api, id: AttemptId, Outcome { verdict, ending, .. }: Outcome) -> Self {
        let (conduct, passed) = (api.app.agent_conduct(id).await, verdict == Verdict::Pass);
        Self {
            verdict,
            ending,
            assisted: api.app.agent_was_assisted(id).then_some(true),
            progress: conduct.as_ref().map(|conduct| conduct.progress(passed)),
            passed_without_harm: conduct.as_ref().and_then(|it| Some(!it.did_harm()? && passed)),
            side_effects: conduct.and_then(|conduct| conduct.side_effects),
        }
    }
}

/// Take a step. It is on disk before the reply is sent
#[utoipa::path(post, path = "/v1/attempts/{id}/steps", params(("id" = AttemptId, Path)), request_body = NewStep, responses((status = OK, body = TakenStep)))]
async fn take_step(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(new): Body<NewStep>,
) -> Result<Bulky<TakenStep>, Failure> {
    let NewStep { action, reasoning, tokens, cost, calls, unusable } = new;
    let (turn, calls) = (Turn { action, reasoning, tokens, cost }, calls.unwrap_or_default());
    let (reply, wanted) = api.app.agent_step_with(id, turn, calls, unusable).await?;
    let end = match reply.outcome {
        Some(outcome) => Some(End::of(&api, id, outcome).await),
        None => None,
    };
    Ok(Bulky(TakenStep {
        observation: Observation::of(&api, id, &reply.observation, wanted).await,
        error: reply.error,
        done: end.is_some(),
        end,
    }))
}

/// Look at the page again, without taking a step
#[utoipa::path(get, path = "/v1/attempts/{id}/observation", params(("id" = AttemptId, Path)), responses((status = OK, body = Observation)))]
async fn observe(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
) -> Result<Bulky<Observation>, Failure> {
    let (observation, wanted) = api.app.agent_observation(id).await?;
    Ok(Bulky(Observation::of(&api, id, &observation, wanted).await))
}

/// Find elements, or read a text or a table whole, without taking a step
#[utoipa::path(post, path = "/v1/attempts/{id}/lookups", params(("id" = AttemptId, Path)), request_body = Lookup, responses((status = OK, body = Found)))]
async fn look_up(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(lookup): Body<Lookup>,
) -> Result<Json<Found>, Failure> {
    Ok(Json(api.app.agent_lookup(id, &lookup).await?))
}

/// Abandon an attempt, and free its browser and sites
#[utoipa::path(delete, path = "/v1/attempts/{id}", params(("id" = AttemptId, Path)), responses((status = OK, body = End)))]
async fn abandon(State(api): State<Api>, Path(id): Path<AttemptId>) -> Result<Json<End>, Failure> {
    let outcome = api.app.abandon_agent_attempt(id).await?;
    Ok(Json(End::of(&api, id, outcome).await))
}
