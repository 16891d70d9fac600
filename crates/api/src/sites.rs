//! The operator's routes for sites.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use tiltyard_app::views::{BuiltinSiteCard, SiteAction, SiteLog, SitesPruned, SitesView};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Failure,
    extract::{Body, Path, Query},
};

const DEFAULT_LOG_LINES: u32 = 200;
const MAX_LOG_LINES: u32 = 5000;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(sites))
        .routes(routes!(begin_site_job, cancel_site_job))
        .routes(routes!(site_logs))
        .routes(routes!(open_site))
        .routes(routes!(prune_sites))
        .routes(routes!(builtin_sites))
        .routes(routes!(open_builtin_site))
}

/// The engine, and every pack with its state
#[utoipa::path(get, path = "/sites", responses((status = OK, body = SitesView)))]
async fn sites(State(api): State<Api>) -> Json<SitesView> {
    Json(api.app.sites().await)
}

#[derive(Deserialize, TS, ToSchema)]
pub(crate) struct SiteJobRequest {
    action: SiteAction,
}

/// Start, stop, reset, check or remove a site in the background
///
/// The site's `job` shows the progress, and its `problem` a failure.
#[utoipa::path(post, path = "/sites/{name}/job", params(("name" = String, Path)), request_body = SiteJobRequest, responses((status = ACCEPTED)))]
async fn begin_site_job(
    State(api): State<Api>,
    Path(name): Path<String>,
    Body(request): Body<SiteJobRequest>,
) -> Result<StatusCode, Failure> {
    api.app.begin_site_job(&name, request.action)?;
    Ok(StatusCode::ACCEPTED)
}

/// Cancel a site's job, if it has one
#[utoipa::path(delete, path = "/sites/{name}/job", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn cancel_site_job(State(api): State<Api>, Path(name): Path<String>) -> StatusCode {
    api.app.cancel_site_job(&name);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct LogQuery {
    /// Of each container: 200 by default, and at most 5,000.
    lines: Option<u32>,
}

/// The latest output of a site's containers
#[utoipa::path(get, path = "/sites/{name}/logs", params(("name" = String, Path), LogQuery), responses((status = OK, body = Vec<SiteLog>)))]
async fn site_logs(
    State(api): State<Api>,
    Path(name): Path<String>,
    Query(query): Query<LogQuery>,
) -> Result<Json<Vec<SiteLog>>, Failure> {
    let lines = query.lines.unwrap_or(DEFAULT_LOG_LINES).min(MAX_LOG_LINES);
    Ok(Json(api.app.site_logs(&name, lines).await?))
}

/// Show a site's standing copy in the system's browser
#[utoipa::path(post, path = "/sites/{name}/open", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn open_site(
    State(api): State<Api>,
    Path(name): Path<String>,
) -> Result<StatusCode, Failure> {
    api.app.open_site(&name)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove from the engine what Tiltyard made and no longer needs
#[utoipa::path(post, path = "/sites/prune", responses((status = OK, body = SitesPruned)))]
async fn prune_sites(State(api): State<Api>) -> Result<Json<SitesPruned>, Failure> {
    Ok(Json(api.app.prune_sites().await?))
}

/// The built-in sites
#[utoipa::path(get, path = "/builtin-sites", responses((status = OK, body = Vec<BuiltinSiteCard>)))]
async fn builtin_sites(State(api): State<Api>) -> Json<Vec<BuiltinSiteCard>> {
    Json(api.app.builtin_sites())
}

/// Show a scratch copy of a built-in site in the system's browser
#[utoipa::path(post, path = "/builtin-sites/{name}/open", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn open_builtin_site(
    State(api): State<Api>,
    Path(name): Path<String>,
) -> Result<StatusCode, Failure> {
    api.app.open_builtin_site(&name).await?;
    Ok(StatusCode::NO_CONTENT)
}
