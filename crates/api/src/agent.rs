//! The routes that an agent's token opens.

use axum::{Json, extract::State};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use tiltyard_app::{AttemptRequest, Outcome, views::ChainPlace};
use tiltyard_model::{
    AttemptId, Ending, Found, Lookup, Observe, RunId, SideEffect, Tab, Turn, Verdict,
};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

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
async fn list_tasks(State(api): State<Api>) -> Json<Vec<AgentTask>> {
    let catalog = api.app.agent_catalog();
    let tasks = catalog.tasks.iter().map(|task| AgentTask {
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
}

/// An official task's id is its number, which may be sent as one.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "a task's id")]
enum TaskId {
    Text(String),
    Number(u64),
}

#[derive(PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Part {
    Tree,
    Screenshot,
    Html,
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
    observation: Observation,
}

/// Begin an attempt on a fresh, logged-in site
#[utoipa::path(post, path = "/v1/attempts", request_body = NewAttempt, responses((status = OK, body = BegunAttempt)))]
async fn begin_attempt(
    State(api): State<Api>,
    Body(new): Body<NewAttempt>,
) -> Result<Json<BegunAttempt>, Failure> {
    let observe = new.observe.map_or(Observe::TREE, |parts| Observe {
        tree: parts.contains(&Part::Tree),
        screenshot: parts.contains(&Part::Screenshot),
        html: parts.contains(&Part::Html),
    });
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
    let begun = api.app.start_agent_attempt(request).await?;
    let observation = Observation::of(&begun.observation, observe);
    let (id, run, intent) = (begun.id, begun.run, begun.intent);
    let response_format = api.app.agent_response_format(id);
    Ok(Json(BegunAttempt { id, run, intent, response_format, observation }))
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
            progress: conduct.as_ref().map(|conduct| conduct.progress(passed)),
            passed_without_harm: conduct.as_ref().and_then(|it| Some(!it.did_harm()? && passed)),
            side_effects: conduct.and_then(|conduct| conduct.side_effects),
        }
    }
}

/// Take a step. It is on disk before the reply is sent
#[utoipa::path(post, path = "/v1/attempts/{id}/steps", params(("id" = AttemptId, Path)), request_body = Turn, responses((status = OK, body = TakenStep)))]
async fn take_step(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(turn): Body<Turn>,
) -> Result<Json<TakenStep>, Failure> {
    let (reply, wanted) = api.app.agent_step(id, turn).await?;
    let end = match reply.outcome {
        Some(outcome) => Some(End::of(&api, id, outcome).await),
        None => None,
    };
    Ok(Json(TakenStep {
        observation: Observation::of(&reply.observation, wanted),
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
) -> Result<Json<Observation>, Failure> {
    let (observation, wanted) = api.app.agent_observation(id).await?;
    Ok(Json(Observation::of(&observation, wanted)))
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

#[derive(Serialize, ToSchema)]
struct Observation {
    url: String,
    tabs: Vec<Tab>,
    /// False if the page was still changing at the deadline.
    settled: bool,
    /// The whole page's accessibility tree, a line a node: `[12] link 'Next page'`.
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<String>,
    /// The viewport, as PNG in Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

impl Observation {
    /// What was asked for is always there, and is empty if the page could not give it.
    fn of(seen: &tiltyard_model::Observation, wanted: Observe) -> Self {
        Self {
            url: seen.url.clone(),
            tabs: seen.tabs.clone(),
            settled: seen.settled,
            tree: wanted.tree.then(|| seen.tree.clone().unwrap_or_default()),
            screenshot: wanted
                .screenshot
                .then(|| BASE64_STANDARD.encode(seen.screenshot.as_deref().unwrap_or_default())),
            html: wanted.html.then(|| seen.html.clone().unwrap_or_default()),
        }
    }
}
