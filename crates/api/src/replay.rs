//! The operator's routes for replays and notes.

use axum::{Json, extract::State};
use tiltyard_app::{
    HistoryEntry,
    replay::{NoteRequest, Notebook, Pairing, RequestDetail, RequestLine},
};
use tiltyard_model::{AttemptId, ModelCall};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(step_requests))
        .routes(routes!(request_detail))
        .routes(routes!(model_calls))
        .routes(routes!(notebook, add_note))
        .routes(routes!(take_back_note))
        .routes(routes!(attempts_beside))
        .routes(routes!(pairing))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ModelCall>();
    types.visit::<NoteRequest>();
    types.visit::<Notebook>();
    types.visit::<Pairing>();
    types.visit::<RequestDetail>();
    types.visit::<RequestLine>();
}

/// The requests of a step
#[utoipa::path(get, path = "/attempts/{id}/steps/{index}/requests", params(("id" = AttemptId, Path), ("index" = u32, Path)), responses((status = OK, body = Vec<RequestLine>)))]
async fn step_requests(
    State(api): State<Api>,
    Path((id, index)): Path<(AttemptId, u32)>,
) -> Reply<Vec<RequestLine>> {
    Ok(Json(api.app.step_requests(id, index).await?))
}

/// One request's headers and bodies
#[utoipa::path(get, path = "/attempts/{id}/steps/{index}/requests/{serial}", params(("id" = AttemptId, Path), ("index" = u32, Path), ("serial" = u64, Path)), responses((status = OK, body = RequestDetail)))]
async fn request_detail(
    State(api): State<Api>,
    Path((id, index, serial)): Path<(AttemptId, u32, u64)>,
) -> Reply<RequestDetail> {
    Ok(Json(api.app.request_detail(id, index, serial).await?))
}

/// The prompts and replies that led to a step
#[utoipa::path(get, path = "/attempts/{id}/steps/{index}/calls", params(("id" = AttemptId, Path), ("index" = u32, Path)), responses((status = OK, body = Vec<ModelCall>)))]
async fn model_calls(
    State(api): State<Api>,
    Path((id, index)): Path<(AttemptId, u32)>,
) -> Reply<Vec<ModelCall>> {
    Ok(Json(api.app.model_calls(id, index).await?))
}

/// An attempt's notes and failure tags
#[utoipa::path(get, path = "/attempts/{id}/notes", params(("id" = AttemptId, Path)), responses((status = OK, body = Notebook)))]
async fn notebook(State(api): State<Api>, Path(id): Path<AttemptId>) -> Reply<Notebook> {
    Ok(Json(api.app.notebook(id).await?))
}

/// Add a note or a failure tag
#[utoipa::path(post, path = "/attempts/{id}/notes", params(("id" = AttemptId, Path)), request_body = NoteRequest, responses((status = OK, body = Notebook)))]
async fn add_note(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(note): Body<NoteRequest>,
) -> Reply<Notebook> {
    Ok(Json(api.app.add_note(id, note).await?))
}

/// Take a note back
#[utoipa::path(delete, path = "/attempts/{id}/notes/{note}", params(("id" = AttemptId, Path), ("note" = String, Path)), responses((status = OK, body = Notebook)))]
async fn take_back_note(
    State(api): State<Api>,
    Path((id, note)): Path<(AttemptId, String)>,
) -> Reply<Notebook> {
    Ok(Json(api.app.take_back_note(id, &note).await?))
}

/// Other attempts at the same task
#[utoipa::path(get, path = "/attempts/{id}/beside", params(("id" = AttemptId, Path)), responses((status = OK, body = Vec<HistoryEntry>)))]
async fn attempts_beside(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
) -> Reply<Vec<HistoryEntry>> {
    Ok(Json(api.app.attempts_beside(id).await?))
}

/// The steps of two attempts at one task, lined up
#[utoipa::path(get, path = "/attempts/{id}/beside/{other}", params(("id" = AttemptId, Path), ("other" = AttemptId, Path)), responses((status = OK, body = Pairing)))]
async fn pairing(
    State(api): State<Api>,
    Path((id, other)): Path<(AttemptId, AttemptId)>,
) -> Reply<Pairing> {
    Ok(Json(api.app.pairing(id, other).await?))
}
