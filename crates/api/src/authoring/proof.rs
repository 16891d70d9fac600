//! The routes for a draft's proof, and for the suite table.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use tiltyard_app::{
    authoring::proof::{DraftProof, ProofReplay, ProofScope, SuitePlace, SuiteStanding},
    views::Stage,
};
use tiltyard_model::AttemptId;
use ts_rs::TS;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path, Query},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(draft_proof, begin_draft_proof, cancel_draft_proof))
        .routes(routes!(proof_replay))
        .routes(routes!(suite_standing))
        .routes(routes!(begin_suite_proof, cancel_suite_proof))
        .routes(routes!(begin_blind_attempt))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<BlindRequest>();
    types.visit::<DraftProof>();
    types.visit::<ProofReplay>();
    types.visit::<SuiteProofRequest>();
    types.visit::<SuiteStanding>();
}

/// A draft's proof, trial by trial
#[utoipa::path(get, path = "/author/drafts/{id}/proof", params(("id" = String, Path)), responses((status = OK, body = DraftProof)))]
async fn draft_proof(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftProof> {
    Ok(Json(api.app.draft_proof(&id).await?))
}

/// Prove a draft in the background
#[utoipa::path(post, path = "/author/drafts/{id}/proof", params(("id" = String, Path)), responses((status = OK, body = DraftProof)))]
async fn begin_draft_proof(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftProof> {
    Ok(Json(api.app.begin_draft_proof(&id).await?))
}

/// Cancel a draft's proof, if it is running
#[utoipa::path(delete, path = "/author/drafts/{id}/proof", params(("id" = String, Path)), responses((status = OK, body = DraftProof)))]
async fn cancel_draft_proof(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftProof> {
    Ok(Json(api.app.cancel_draft_proof(&id).await?))
}

/// The steps of an attempt that a trial names
///
/// Their screenshots, trees and requests are under `/attempts/{id}/steps`.
#[utoipa::path(get, path = "/author/drafts/{id}/proof/replays/{attempt}", params(("id" = String, Path), ("attempt" = AttemptId, Path)), responses((status = OK, body = ProofReplay)))]
async fn proof_replay(
    State(api): State<Api>,
    Path((id, attempt)): Path<(String, AttemptId)>,
) -> Reply<ProofReplay> {
    Ok(Json(api.app.proof_replay(&id, attempt).await?))
}

/// Whether each task of a suite is a draft, proven, or solved blind
#[utoipa::path(get, path = "/author/suite", params(("source" = Option<String>, Query, description = "As for `--tasks`; by default the author's folder"), ("seed" = Option<String>, Query)), responses((status = OK, body = SuiteStanding)))]
async fn suite_standing(
    State(api): State<Api>,
    Query(place): Query<SuitePlace>,
) -> Reply<SuiteStanding> {
    Ok(Json(api.app.suite_standing(&place).await?))
}

#[derive(Deserialize, TS, ToSchema)]
struct SuiteProofRequest {
    #[serde(default)]
    suite: SuitePlace,
    scope: ProofScope,
}

/// Prove a suite's tasks in the background
#[utoipa::path(post, path = "/author/suite/proof", request_body = SuiteProofRequest, responses((status = ACCEPTED)))]
async fn begin_suite_proof(
    State(api): State<Api>,
    Body(request): Body<SuiteProofRequest>,
) -> Result<StatusCode, Failure> {
    api.app.begin_suite_proof(&request.suite, request.scope).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Cancel the proving of a suite
#[utoipa::path(delete, path = "/author/suite/proof", responses((status = NO_CONTENT)))]
async fn cancel_suite_proof(State(api): State<Api>) -> StatusCode {
    api.app.cancel_suite_proof().await;
    StatusCode::NO_CONTENT
}

#[derive(Deserialize, TS, ToSchema)]
struct BlindRequest {
    #[serde(default)]
    suite: SuitePlace,
    task: String,
    person: String,
}

/// Begin another person's measured attempt in the window
#[utoipa::path(post, path = "/author/suite/attempt", request_body = BlindRequest, responses((status = OK, body = Stage)))]
async fn begin_blind_attempt(
    State(api): State<Api>,
    Body(request): Body<BlindRequest>,
) -> Reply<Stage> {
    let BlindRequest { suite, task, person } = request;
    Ok(Json(api.app.begin_blind_attempt(&suite, &task, &person).await?))
}
