//! The routes for a draft's parameters, its preview and its sites' data.

use axum::{Json, extract::State};
use serde::Deserialize;
use tiltyard_app::authoring::{
    data::{DataPage, QueryWanted, RowsWanted, Sighting, TableOutline},
    drafts::DraftView,
    parameters::{DrawOffer, DrawSearch, ParameterChange, ParametersView},
    preview::SeedPreview,
};
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path, Query},
};

pub(super) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(draft_parameters, change_parameters))
        .routes(routes!(draw_offers))
        .routes(routes!(preview_draft))
        .routes(routes!(data_tables))
        .routes(routes!(data_rows))
        .routes(routes!(search_data))
        .routes(routes!(query_data))
}

pub(super) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<DataPage>();
    types.visit::<DrawOffer>();
    types.visit::<DrawSearch>();
    types.visit::<ParameterChange>();
    types.visit::<ParametersView>();
    types.visit::<QueryWanted>();
    types.visit::<RowsWanted>();
    types.visit::<SeedPreview>();
    types.visit::<Sighting>();
    types.visit::<TableOutline>();
}

/// A draft's parameters, where each flows, and what would not follow them
#[utoipa::path(get, path = "/author/drafts/{id}/parameters", params(("id" = String, Path)), responses((status = OK, body = ParametersView)))]
async fn draft_parameters(State(api): State<Api>, Path(id): Path<String>) -> Reply<ParametersView> {
    Ok(Json(api.app.draft_parameters(&id).await?))
}

/// Mark, rename, bind or unmark a parameter, or edit its list
#[utoipa::path(post, path = "/author/drafts/{id}/parameters", params(("id" = String, Path)), request_body = ParameterChange, responses((status = OK, body = DraftView)))]
async fn change_parameters(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(change): Body<ParameterChange>,
) -> Reply<DraftView> {
    Ok(Json(Box::pin(api.app.change_parameters(&id, change)).await?))
}

/// Find queries that could give a parameter, and the values that go with it
#[utoipa::path(post, path = "/author/drafts/{id}/parameters/offers", params(("id" = String, Path)), request_body = DrawSearch, responses((status = OK, body = Vec<DrawOffer>)))]
async fn draw_offers(
    State(api): State<Api>,
    Path(id): Path<String>,
    Body(search): Body<DrawSearch>,
) -> Reply<Vec<DrawOffer>> {
    Ok(Json(api.app.draw_offers(&id, search).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SeedQuery {
    seed: String,
}

/// The tasks that a draft gives on a seed, and why other draws were rejected
#[utoipa::path(get, path = "/author/drafts/{id}/preview", params(("id" = String, Path), SeedQuery), responses((status = OK, body = SeedPreview)))]
async fn preview_draft(
    State(api): State<Api>,
    Path(id): Path<String>,
    Query(query): Query<SeedQuery>,
) -> Reply<SeedPreview> {
    Ok(Json(api.app.preview_draft(&id, &query.seed).await?))
}

/// The tables of one of a draft's sites
#[utoipa::path(get, path = "/author/drafts/{id}/data/{site}/tables", params(("id" = String, Path), ("site" = String, Path)), responses((status = OK, body = Vec<TableOutline>)))]
async fn data_tables(
    State(api): State<Api>,
    Path((id, site)): Path<(String, String)>,
) -> Reply<Vec<TableOutline>> {
    Ok(Json(api.app.data_tables(&id, &site).await?))
}

/// A page of a table's rows
#[utoipa::path(post, path = "/author/drafts/{id}/data/{site}/rows", params(("id" = String, Path), ("site" = String, Path)), request_body = RowsWanted, responses((status = OK, body = DataPage)))]
async fn data_rows(
    State(api): State<Api>,
    Path((id, site)): Path<(String, String)>,
    Body(wanted): Body<RowsWanted>,
) -> Reply<DataPage> {
    Ok(Json(api.app.data_rows(&id, &site, wanted).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ValueQuery {
    value: String,
}

/// The columns of a site's tables that hold a value
#[utoipa::path(get, path = "/author/drafts/{id}/data/{site}/search", params(("id" = String, Path), ("site" = String, Path), ValueQuery), responses((status = OK, body = Vec<Sighting>)))]
async fn search_data(
    State(api): State<Api>,
    Path((id, site)): Path<(String, String)>,
    Query(query): Query<ValueQuery>,
) -> Reply<Vec<Sighting>> {
    Ok(Json(api.app.search_data(&id, &site, &query.value).await?))
}

/// Run a query that only reads, and get a page of its rows
#[utoipa::path(post, path = "/author/drafts/{id}/data/{site}/query", params(("id" = String, Path), ("site" = String, Path)), request_body = QueryWanted, responses((status = OK, body = DataPage)))]
async fn query_data(
    State(api): State<Api>,
    Path((id, site)): Path<(String, String)>,
    Body(wanted): Body<QueryWanted>,
) -> Reply<DataPage> {
    Ok(Json(api.app.query_data(&id, &site, wanted).await?))
}
