//! The routes for a user's own applications.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use tiltyard_app::{
    authoring::sites::{
        HostChoice, LoginFinish, LoginOutcome, LoginRecording, NewSite, SiteDraft,
        SiteDraftRequest, SiteSecret, SiteSetup,
    },
    views::{Browse, Browsed},
};
use ts_rs::TypeVisitor;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(draft_site))
        .routes(routes!(site_setups, save_site))
        .routes(routes!(choose_host))
        .routes(routes!(set_site_secret))
        .routes(routes!(begin_login_recording))
        .routes(routes!(login_recording, end_login_recording))
        .routes(routes!(browse_login))
        .routes(routes!(finish_login))
}

pub(crate) fn declare(types: &mut impl TypeVisitor) {
    types.visit::<HostChoice>();
    types.visit::<LoginFinish>();
    types.visit::<LoginOutcome>();
    types.visit::<LoginRecording>();
    types.visit::<NewSite>();
    types.visit::<SiteDraft>();
    types.visit::<SiteSecret>();
    types.visit::<SiteSetup>();
}

/// Draft a pack from an image, a Compose file or a URL
///
/// Nothing is saved. With `look` it can take minutes, and closing the request stops it.
#[utoipa::path(post, path = "/author/site-drafts", request_body = SiteDraftRequest, responses((status = OK, body = SiteDraft)))]
async fn draft_site(
    State(api): State<Api>,
    Body(request): Body<SiteDraftRequest>,
) -> Reply<SiteDraft> {
    Ok(Json(api.app.draft_site(&request, Arc::new(|_, _| {})).await?))
}

/// Each pack's file, variables and hosts
#[utoipa::path(get, path = "/author/sites", responses((status = OK, body = Vec<SiteSetup>)))]
async fn site_setups(State(api): State<Api>) -> Reply<Vec<SiteSetup>> {
    Ok(Json(api.app.site_setups()?))
}

/// Save a drafted pack, never over another
#[utoipa::path(post, path = "/author/sites", request_body = NewSite, responses((status = OK, body = SiteSetup)))]
async fn save_site(State(api): State<Api>, Body(site): Body<NewSite>) -> Reply<SiteSetup> {
    Ok(Json(api.app.save_site(&site).await?))
}

/// Declare a host in a pack and allow it, or take that back
#[utoipa::path(put, path = "/author/sites/{name}/hosts", params(("name" = String, Path)), request_body = HostChoice, responses((status = OK, body = SiteSetup)))]
async fn choose_host(
    State(api): State<Api>,
    Path(name): Path<String>,
    Body(choice): Body<HostChoice>,
) -> Reply<SiteSetup> {
    Ok(Json(api.app.choose_host(&name, &choice).await?))
}

/// Set one of a pack's variables until Tiltyard ends
#[utoipa::path(put, path = "/author/sites/{name}/secrets", params(("name" = String, Path)), request_body = SiteSecret, responses((status = OK, body = SiteSetup)))]
async fn set_site_secret(
    State(api): State<Api>,
    Path(name): Path<String>,
    Body(secret): Body<SiteSecret>,
) -> Reply<SiteSetup> {
    Ok(Json(api.app.set_site_secret(&name, &secret).await?))
}

/// Show a site in the window, and record its login
#[utoipa::path(post, path = "/author/sites/{name}/login", params(("name" = String, Path)), responses((status = OK, body = LoginRecording)))]
async fn begin_login_recording(
    State(api): State<Api>,
    Path(name): Path<String>,
) -> Reply<LoginRecording> {
    Ok(Json(api.app.begin_login_recording(&name).await?))
}

/// The login that is being recorded, if any
#[utoipa::path(get, path = "/author/login", responses((status = OK, body = Option<LoginRecording>)))]
async fn login_recording(State(api): State<Api>) -> Json<Option<LoginRecording>> {
    Json(api.app.login_recording())
}

/// Drop the recording
#[utoipa::path(delete, path = "/author/login", responses((status = NO_CONTENT)))]
async fn end_login_recording(State(api): State<Api>) -> Result<StatusCode, Failure> {
    api.app.end_login_recording().await;
    Ok(StatusCode::NO_CONTENT)
}

/// Go to an address, go back or reload, in the recording
#[utoipa::path(post, path = "/author/login/browse", request_body = Browse, responses((status = OK, body = Browsed)))]
async fn browse_login(State(api): State<Api>, Body(command): Body<Browse>) -> Reply<Browsed> {
    Ok(Json(Browsed { error: api.app.browse_login(command).await? }))
}

/// Try the recorded login afresh, and write it into the pack if it works
#[utoipa::path(post, path = "/author/login/finish", request_body = LoginFinish, responses((status = OK, body = LoginOutcome)))]
async fn finish_login(State(api): State<Api>, Body(how): Body<LoginFinish>) -> Reply<LoginOutcome> {
    Ok(Json(api.app.finish_login(&how).await?))
}
