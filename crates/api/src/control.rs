//! The routes for watching an agent and sharing control with it. No participant or agent has them.

use axum::{Json, extract::State, http::StatusCode};
use tiltyard_app::views::{Stage, Steer, WatchRequest};
use tiltyard_model::AttemptId;
use ts_rs::TypeVisitor;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Failure,
    extract::{Body, Path},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(watch_reference)).routes(routes!(steer))
}

pub(crate) fn declare(types: &mut impl TypeVisitor) {
    types.visit::<Steer>();
    types.visit::<WatchRequest>();
}

/// Watch the reference agent in the window
#[utoipa::path(post, path = "/stage/reference", request_body = WatchRequest, responses((status = OK, body = Stage)))]
async fn watch_reference(
    State(api): State<Api>,
    Body(request): Body<WatchRequest>,
) -> Result<Json<Stage>, Failure> {
    Ok(Json(api.app.watch_reference(&request).await?))
}

/// Pause, step or take over from the watched agent, hand back, or answer its question
#[utoipa::path(post, path = "/attempts/{id}/steer", params(("id" = AttemptId, Path)), request_body = Steer, responses((status = NO_CONTENT)))]
async fn steer(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(command): Body<Steer>,
) -> Result<StatusCode, Failure> {
    api.app.steer(id, command).await?;
    Ok(StatusCode::NO_CONTENT)
}
