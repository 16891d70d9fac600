//! The routes for a draft's proposed checks and their live values.

use axum::{Json, extract::State};
use tiltyard_app::authoring::{
    drafts::DraftView, impossible::Impossibility, proposals::RowProposals, values::DraftValues,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path},
};

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(row_proposals))
        .routes(routes!(draft_values))
        .routes(routes!(set_impossible))
}

pub(super) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<RowProposals>();
    types.visit::<DraftValues>();
    types.visit::<Impossibility>();
}

/// Checks that are proposed from the rows that the draft's take changed
#[utoipa::path(get, path = "/author/drafts/{id}/proposals", params(("id" = String, Path)), responses((status = OK, body = RowProposals)))]
async fn row_proposals(State(api): State<Api>, Path(id): Path<String>) -> Reply<RowProposals> {
    Ok(Json(Box::pin(api.app.row_proposals(&id)).await?))
}

/// Each check's value on the fresh state and on the present one, with its flags
#[utoipa::path(get, path = "/author/drafts/{id}/values", params(("id" = String, Path)), responses((status = OK, body = DraftValues)))]
async fn draft_values(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftValues> {
    Ok(Json(Box::pin(api.app.draft_values(&id)).await?))
}

/// Mark the draft's task as impossible, or bring its checks back
#[utoipa::path(put, path = "/author/drafts/{id}/impossible", params(("id" = String, Path)), request_body = Impossibility, responses((status = OK, body = DraftView)))]
async fn set_impossible(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(request): Body<Impossibility>,
) -> Reply<DraftView> {
    Ok(Json(api.app.set_impossible(&id, request).await?))
}
