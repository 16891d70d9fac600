//! The routes for a draft's take, and for picking in its page.

use axum::{Json, extract::State};
use tiltyard_app::authoring::take::{TakePicking, TakeRequest, TakeView};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path},
};

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(take, begin_take, end_take))
        .routes(routes!(set_picking))
        .routes(routes!(offer_selection))
        .routes(routes!(offer_address))
        .routes(routes!(dismiss_offers))
}

pub(super) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<TakePicking>();
    types.visit::<TakeRequest>();
    types.visit::<TakeView>();
}

/// The draft's running take, or else its last
#[utoipa::path(get, path = "/author/drafts/{id}/take", params(("id" = String, Path)), responses((status = OK, body = Option<TakeView>)))]
async fn take(State(api): State<Api>, Path(id): Path<String>) -> Reply<Option<TakeView>> {
    Ok(Json(api.app.take_view(&id).await?))
}

/// Open the draft's task in the window
#[utoipa::path(post, path = "/author/drafts/{id}/take", params(("id" = String, Path)), request_body = TakeRequest, responses((status = OK, body = TakeView)))]
async fn begin_take(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(request): Body<TakeRequest>,
) -> Reply<TakeView> {
    Ok(Json(api.app.begin_take(&id, request).await?))
}

/// End the draft's take
#[utoipa::path(delete, path = "/author/drafts/{id}/take", params(("id" = String, Path)), responses((status = OK, body = Option<TakeView>)))]
async fn end_take(State(api): State<Api>, Path(id): Path<String>) -> Reply<Option<TakeView>> {
    api.app.end_take(&id).await;
    Ok(Json(api.app.take_view(&id).await?))
}

/// Begin or end picking elements in the page
#[utoipa::path(put, path = "/author/drafts/{id}/take/picking", params(("id" = String, Path)), request_body = TakePicking, responses((status = OK, body = TakeView)))]
async fn set_picking(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(picking): Body<TakePicking>,
) -> Reply<TakeView> {
    Ok(Json(api.app.set_picking(&id, picking).await?))
}

/// Offer the selected text as the answer
#[utoipa::path(post, path = "/author/drafts/{id}/take/selection", params(("id" = String, Path)), responses((status = OK, body = TakeView)))]
async fn offer_selection(State(api): State<Api>, Path(id): Path<String>) -> Reply<TakeView> {
    Ok(Json(api.app.offer_selection(&id).await?))
}

/// Offer the present address as a check and as a checkpoint
#[utoipa::path(post, path = "/author/drafts/{id}/take/address", params(("id" = String, Path)), responses((status = OK, body = TakeView)))]
async fn offer_address(State(api): State<Api>, Path(id): Path<String>) -> Reply<TakeView> {
    Ok(Json(api.app.offer_address(&id).await?))
}

/// Forget those offers, and end picking
#[utoipa::path(delete, path = "/author/drafts/{id}/take/picked", params(("id" = String, Path)), responses((status = OK, body = Option<TakeView>)))]
async fn dismiss_offers(State(api): State<Api>, Path(id): Path<String>) -> Reply<Option<TakeView>> {
    Ok(Json(api.app.dismiss_offers(&id).await?))
}
