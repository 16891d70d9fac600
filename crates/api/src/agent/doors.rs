//! What agents need that a run starts, or that drive the browser themselves.

use axum::{
    Json,
    extract::{Request, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use tiltyard_app::{AgentAttempt, Assignment, AttemptExtras, AttemptRequest};
use tiltyard_model::{AttemptId, Turn};
use utoipa::ToSchema;

use crate::{
    Api,
    error::Failure,
    extract::{Body, Path},
};

/// To the holder of an attempt's token, the API has one task and one attempt.
pub(crate) fn confine(request: &mut Request, assignment: Assignment) -> Result<(), Failure> {
    let (path, own) = (request.uri().path(), format!("/v1/attempts/{}", assignment.attempt));
    let is_own = path.strip_prefix(&own).is_some_and(|it| it.is_empty() || it.starts_with('/'));
    if !is_own && !matches!(path, "/v1/tasks" | "/v1/attempts") {
        return Err(outside(&assignment));
    }
    request.extensions_mut().insert(assignment);
    Ok(())
}

/// Stands in for beginning an attempt, which the run has done.
pub(super) async fn join(
    api: &Api,
    assignment: &Assignment,
    request: &AttemptRequest,
    extras: &AttemptExtras,
) -> Result<AgentAttempt, Failure> {
    if request.task != assignment.task {
        return Err(outside(assignment));
    }
    if extras.cdp && api.app.agent_cdp_url(assignment.attempt).is_none() {
        return Err(Failure::input("this attempt has no CDP address; give `tiltyard run` `--cdp`"));
    }
    Ok(api.app.join_attempt(assignment, request.observe, extras.structure).await?)
}

fn outside(Assignment { attempt, task, .. }: &Assignment) -> Failure {
    let message = format!("this token opens only the attempt {attempt}, at the task `{task}`");
    Failure::new(StatusCode::FORBIDDEN, "forbidden", message)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Thought {
    reasoning: Option<String>,
    tokens: Option<u64>,
    /// In US dollars.
    cost: Option<f64>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Heard {
    /// The attempt had ended, so this was not kept.
    done: bool,
}

/// Report reasoning, tokens and cost, to be stored with the next step, inferred or sent
#[utoipa::path(post, path = "/v1/attempts/{id}/reasoning", params(("id" = AttemptId, Path)), request_body = Thought, responses((status = OK, body = Heard)))]
pub(super) async fn report_reasoning(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(Thought { reasoning, tokens, cost }): Body<Thought>,
) -> Result<Json<Heard>, Failure> {
    if cost.is_some_and(|cost| cost < 0.0) {
        return Err(Failure::input("`cost` cannot be negative"));
    }
    let turn = Turn { reasoning, tokens, cost, ..Turn::default() };
    Ok(Json(Heard { done: !api.app.agent_report(id, turn)? }))
}
