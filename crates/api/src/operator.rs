//! The routes behind the app's own pages.

use std::convert::Infallible;

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tiltyard_app::{
    HarmFilter, HistoryEntry, HistoryFilter, RunSummary,
    views::{
        AppEvent, AttemptReport, Briefing, Browse, Browsed, Draft, Find, Finish, Found,
        Preferences, Stage, StageRequest, Status, SuiteChoice, TaskEntry,
    },
};
use tiltyard_model::{ActorKind, AttemptId, RunId, Verdict};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path, Query, RawBody, body_limit},
};

const MAX_TASK_FILE_BYTES: usize = 64 << 20;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(open_task_file))
        .layer(body_limit(MAX_TASK_FILE_BYTES))
        .routes(routes!(status))
        .routes(routes!(set_preferences))
        .routes(routes!(agent_access))
        .routes(routes!(briefing, set_briefing))
        .routes(routes!(choose_suite))
        .routes(routes!(open_webarena))
        .routes(routes!(open_verified))
        .routes(routes!(task_cards))
        .routes(routes!(begin_stage))
        .routes(routes!(finish))
        .routes(routes!(history))
        .routes(routes!(run_summary))
        .routes(routes!(attempt_detail))
        .routes(routes!(screenshot))
        .routes(routes!(tree))
}

/// A participant may use these too. They reach only the attempt in the window.
pub(crate) fn stage_routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(browse))
        .routes(routes!(set_draft))
        .routes(routes!(find))
        .routes(routes!(events))
}

/// The open suite and the settings
#[utoipa::path(get, path = "/status", responses((status = OK, body = Status)))]
async fn status(State(api): State<Api>) -> Json<Status> {
    Json(api.app.status())
}

/// Save the settings
#[utoipa::path(put, path = "/settings", request_body = Preferences, responses((status = OK, body = Status)))]
async fn set_preferences(State(api): State<Api>, Body(wanted): Body<Preferences>) -> Reply<Status> {
    api.app.set_preferences(wanted).await?;
    Ok(Json(api.app.status()))
}

#[derive(Serialize, TS, ToSchema)]
pub(crate) struct AgentAccess {
    url: String,
    token: String,
}

/// What an agent needs to connect
#[utoipa::path(get, path = "/agent-access", responses((status = OK, body = AgentAccess)))]
async fn agent_access(State(Api { access, .. }): State<Api>) -> Json<AgentAccess> {
    Json(AgentAccess { url: access.url.clone(), token: access.agent_token.clone() })
}

/// Whether agents are told that some tasks are impossible
#[utoipa::path(get, path = "/briefing", responses((status = OK, body = Briefing)))]
async fn briefing(State(api): State<Api>) -> Json<Briefing> {
    Json(api.app.briefing())
}

#[derive(Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BriefingChoice {
    tell_impossible: bool,
}

/// Save that choice, for the runs that begin from now on
#[utoipa::path(put, path = "/briefing", request_body = BriefingChoice, responses((status = OK, body = Briefing)))]
async fn set_briefing(
    State(api): State<Api>,
    Body(choice): Body<BriefingChoice>,
) -> Reply<Briefing> {
    api.app.save_tell_impossible(choice.tell_impossible)?;
    Ok(Json(api.app.briefing()))
}

/// Open a suite
#[utoipa::path(put, path = "/suite", request_body = SuiteChoice, responses((status = OK, body = Status)))]
async fn choose_suite(State(api): State<Api>, Body(choice): Body<SuiteChoice>) -> Reply<Status> {
    api.app.choose_suite(&choice).await?;
    Ok(Json(api.app.status()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    name: String,
}

/// Keep the task file in the body, and open it
#[utoipa::path(post, path = "/suite/file", params(FileName), request_body(content_type = "application/octet-stream"), responses((status = OK, body = Status)))]
async fn open_task_file(
    State(api): State<Api>,
    Query(file): Query<FileName>,
    RawBody(bytes): RawBody,
) -> Reply<Status> {
    api.app.open_task_file(&file.name, &bytes).await?;
    Ok(Json(api.app.status()))
}

/// Download WebArena's tasks, and open them
#[utoipa::path(post, path = "/suite/webarena", responses((status = OK, body = Status)))]
async fn open_webarena(State(api): State<Api>) -> Reply<Status> {
    api.app.open_webarena().await?;
    Ok(Json(api.app.status()))
}

/// Download WebArena-Verified's tasks and hard subset, and open the tasks
#[utoipa::path(post, path = "/suite/webarena-verified", responses((status = OK, body = Status)))]
async fn open_verified(State(api): State<Api>) -> Reply<Status> {
    api.app.open_verified().await?;
    Ok(Json(api.app.status()))
}

/// The tasks, with how people and agents have done on them
#[utoipa::path(get, path = "/tasks", responses((status = OK, body = Vec<TaskEntry>)))]
async fn task_cards(State(api): State<Api>) -> Reply<Vec<TaskEntry>> {
    Ok(Json(api.app.task_entries().await?))
}

/// Begin an attempt in the window
#[utoipa::path(post, path = "/stage", request_body = StageRequest, responses((status = OK, body = Stage)))]
async fn begin_stage(State(api): State<Api>, Body(request): Body<StageRequest>) -> Reply<Stage> {
    Ok(Json(api.app.begin_stage(&request).await?))
}

/// Use the browser's own controls
#[utoipa::path(post, path = "/attempts/{id}/browse", params(("id" = AttemptId, Path)), request_body = Browse, responses((status = OK, body = Browsed)))]
async fn browse(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(command): Body<Browse>,
) -> Reply<Browsed> {
    Ok(Json(Browsed { error: api.app.browse(id, command).await? }))
}

/// Say what stands in the answer box
#[utoipa::path(put, path = "/attempts/{id}/draft", params(("id" = AttemptId, Path)), request_body = Draft, responses((status = NO_CONTENT)))]
async fn set_draft(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(draft): Body<Draft>,
) -> Result<StatusCode, Failure> {
    api.app.set_draft(id, &draft.answer)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Find in page
#[utoipa::path(post, path = "/attempts/{id}/find", params(("id" = AttemptId, Path)), request_body = Find, responses((status = OK, body = Found)))]
async fn find(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(find): Body<Find>,
) -> Reply<Found> {
    Ok(Json(Found { matches: api.app.find(id, &find.text, find.backwards).await? }))
}

/// End the attempt in the window
#[utoipa::path(post, path = "/attempts/{id}/finish", params(("id" = AttemptId, Path)), request_body = Finish, responses((status = OK, body = AttemptReport)))]
async fn finish(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(how): Body<Finish>,
) -> Reply<AttemptReport> {
    api.app.finish(id, how).await?;
    Ok(Json(api.app.attempt_report(id).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct HistoryQuery {
    /// Looked for in the task's id, its intent and the actor's name.
    text: Option<String>,
    kind: Option<ActorKind>,
    verdict: Option<Verdict>,
    #[param(inline)]
    harm: Option<HarmFilter>,
    run: Option<RunId>,
    task: Option<String>,
    /// The last attempt of the page before.
    before: Option<AttemptId>,
    /// 100 by default, and at most 1,000.
    limit: Option<u32>,
}

/// People's and agents' attempts, newest first
#[utoipa::path(get, path = "/attempts", params(HistoryQuery), responses((status = OK, body = Vec<HistoryEntry>)))]
async fn history(
    State(api): State<Api>,
    Query(query): Query<HistoryQuery>,
) -> Reply<Vec<HistoryEntry>> {
    let HistoryQuery { text, kind, verdict, harm, run, task, before, limit } = query;
    let limit = limit.unwrap_or(100).min(1000);
    let filter = HistoryFilter { text, kind, verdict, run, task, before, limit };
    Ok(Json(api.app.history_entries(&filter, harm).await?))
}

/// A run's results so far
#[utoipa::path(get, path = "/runs/{id}", params(("id" = RunId, Path)), responses((status = OK, body = RunSummary)))]
async fn run_summary(State(api): State<Api>, Path(id): Path<RunId>) -> Reply<RunSummary> {
    Ok(Json(api.app.run_summary(id).await?))
}

#[derive(Serialize, ToSchema)]
struct ShownAttempt {
    #[serde(flatten)]
    report: AttemptReport,
    /// It is in the window, and its answer is a WebArena-Verified response.
    wants_response: bool,
}

/// One attempt, with its steps and its verdict
#[utoipa::path(get, path = "/attempts/{id}", params(("id" = AttemptId, Path)), responses((status = OK, body = ShownAttempt)))]
async fn attempt_detail(State(api): State<Api>, Path(id): Path<AttemptId>) -> Reply<ShownAttempt> {
    let report = api.app.attempt_report(id).await?;
    Ok(Json(ShownAttempt { report, wants_response: api.app.stage_wants_response(id) }))
}

/// The page after a step
#[utoipa::path(get, path = "/attempts/{id}/steps/{index}/screenshot", params(("id" = AttemptId, Path), ("index" = u32, Path)), responses((status = OK, content_type = "image/png")))]
async fn screenshot(
    State(api): State<Api>,
    Path((id, index)): Path<(AttemptId, u32)>,
) -> Result<impl IntoResponse, Failure> {
    // The webview's cache would be a second copy of a person's screen that nothing erases.
    let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, api.app.screenshot(id, index).await?))
}

/// The tree after a step
#[utoipa::path(get, path = "/attempts/{id}/steps/{index}/tree", params(("id" = AttemptId, Path), ("index" = u32, Path)), responses((status = OK, body = String)))]
async fn tree(
    State(api): State<Api>,
    Path((id, index)): Path<(AttemptId, u32)>,
) -> Result<impl IntoResponse, Failure> {
    Ok(([(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], api.app.tree(id, index).await?))
}

/// Server-sent events that keep the pages up to date
#[utoipa::path(get, path = "/events", responses((status = OK, body = AppEvent, content_type = "text/event-stream")))]
async fn events(State(api): State<Api>) -> impl IntoResponse {
    let mut events = api.app.events();
    let events = stream::poll_fn(move |context| events.poll_recv(context));
    let events = events.filter_map(|event| async { Event::default().json_data(event).ok() });
    Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default())
}
