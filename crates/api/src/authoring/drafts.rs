//! The routes for drafts, and for what they can choose from.

use std::collections::BTreeMap;

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use tiltyard_app::authoring::drafts::{
    AuthorChoices, DraftList, DraftOrigin, DraftSave, DraftSettings, DraftText, DraftView, Edit,
};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path},
};

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(author_choices))
        .routes(routes!(set_author_folder))
        .routes(routes!(drafts, open_draft))
        .routes(routes!(draft, discard_draft))
        .routes(routes!(draft_accounts))
        .routes(routes!(edit_draft))
        .routes(routes!(set_draft_text))
        .routes(routes!(undo_draft))
        .routes(routes!(redo_draft))
        .routes(routes!(settle_draft))
        .routes(routes!(save_template))
        .routes(routes!(reload_draft))
}

pub(super) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<AuthorChoices>();
    types.visit::<DraftList>();
    types.visit::<DraftOrigin>();
    types.visit::<DraftSave>();
    types.visit::<DraftSettings>();
    types.visit::<DraftText>();
    types.visit::<DraftView>();
    types.visit::<Edit>();
}

/// The folder that templates are saved in, and the sites that they can use
#[utoipa::path(get, path = "/author/choices", responses((status = OK, body = AuthorChoices)))]
async fn author_choices(State(api): State<Api>) -> Reply<AuthorChoices> {
    Ok(Json(api.app.author_choices().await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AuthorFolder {
    /// Empty for the usual one.
    folder: String,
}

/// Choose the folder that templates are saved in
#[utoipa::path(put, path = "/author/folder", request_body = AuthorFolder, responses((status = OK, body = AuthorChoices)))]
async fn set_author_folder(
    State(api): State<Api>,
    Body(wanted): Body<AuthorFolder>,
) -> Reply<AuthorChoices> {
    api.app.set_author_folder(&wanted.folder)?;
    Ok(Json(api.app.author_choices().await?))
}

/// Every draft
#[utoipa::path(get, path = "/author/drafts", responses((status = OK, body = DraftList)))]
async fn drafts(State(api): State<Api>) -> Reply<DraftList> {
    Ok(Json(api.app.drafts().await?))
}

/// Begin a draft
///
/// A file that has a draft already gives that one.
#[utoipa::path(post, path = "/author/drafts", request_body = DraftOrigin, responses((status = OK, body = DraftView)))]
async fn open_draft(State(api): State<Api>, Body(origin): Body<DraftOrigin>) -> Reply<DraftView> {
    Ok(Json(api.app.open_draft(origin).await?))
}

/// A draft, with its problems
#[utoipa::path(get, path = "/author/drafts/{id}", params(("id" = String, Path)), responses((status = OK, body = DraftView)))]
async fn draft(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftView> {
    Ok(Json(api.app.draft(&id).await?))
}

/// Discard a draft, but not the file that it was saved to
#[utoipa::path(delete, path = "/author/drafts/{id}", params(("id" = String, Path)), responses((status = NO_CONTENT)))]
async fn discard_draft(
    State(api): State<Api>,
    Path(id): Path<String>,
) -> Result<StatusCode, Failure> {
    api.app.discard_draft(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The accounts of each of a draft's sites
#[utoipa::path(get, path = "/author/drafts/{id}/accounts", params(("id" = String, Path)), responses((status = OK, body = BTreeMap<String, Vec<String>>)))]
async fn draft_accounts(
    State(api): State<Api>,
    Path(id): Path<String>,
) -> Reply<BTreeMap<String, Vec<String>>> {
    Ok(Json(api.app.draft_accounts(&id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct DraftEdits {
    edits: Vec<Edit>,
    /// The one that they were made for. They are refused if the text has changed since.
    revision: Option<u64>,
}

/// Apply edits to a draft, all or none
#[utoipa::path(post, path = "/author/drafts/{id}/edits", params(("id" = String, Path)), request_body = DraftEdits, responses((status = OK, body = DraftView)))]
async fn edit_draft(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(wanted): Body<DraftEdits>,
) -> Reply<DraftView> {
    Ok(Json(api.app.edit_draft_as_of(&id, &wanted.edits, wanted.revision).await?))
}

/// Replace a draft's text, which need not be valid
#[utoipa::path(put, path = "/author/drafts/{id}/text", params(("id" = String, Path)), request_body = DraftText, responses((status = OK, body = DraftView)))]
async fn set_draft_text(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(text): Body<DraftText>,
) -> Reply<DraftView> {
    Ok(Json(api.app.set_draft_text(&id, &text).await?))
}

/// Take back the last change of a draft's text
#[utoipa::path(post, path = "/author/drafts/{id}/undo", params(("id" = String, Path)), responses((status = OK, body = DraftView)))]
async fn undo_draft(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftView> {
    Ok(Json(api.app.undo_draft(&id).await?))
}

/// Make the change again that was last taken back
#[utoipa::path(post, path = "/author/drafts/{id}/redo", params(("id" = String, Path)), responses((status = OK, body = DraftView)))]
async fn redo_draft(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftView> {
    Ok(Json(api.app.redo_draft(&id).await?))
}

/// Set a draft's name, or which of its tasks is tried
#[utoipa::path(put, path = "/author/drafts/{id}/settings", params(("id" = String, Path)), request_body = DraftSettings, responses((status = OK, body = DraftView)))]
async fn settle_draft(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(wanted): Body<DraftSettings>,
) -> Reply<DraftView> {
    Ok(Json(api.app.settle_draft(&id, wanted).await?))
}

/// Save a draft to its file
///
/// It is refused while it has errors or flags, or if the file has changed too.
#[utoipa::path(post, path = "/author/drafts/{id}/save", params(("id" = String, Path)), request_body = DraftSave, responses((status = OK, body = DraftView)))]
async fn save_template(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(wish): Body<DraftSave>,
) -> Reply<DraftView> {
    Ok(Json(Box::pin(api.app.save_draft(&id, wish)).await?))
}

/// Take the text of a draft's file in place of its own
#[utoipa::path(post, path = "/author/drafts/{id}/reload", params(("id" = String, Path)), responses((status = OK, body = DraftView)))]
async fn reload_draft(State(api): State<Api>, Path(id): Path<String>) -> Reply<DraftView> {
    Ok(Json(api.app.reload_draft(&id).await?))
}
