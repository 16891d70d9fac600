//! The routes of a participant's session.

use axum::{Json, extract::State, http::StatusCode};
use tiltyard_app::session::{
    Attention, Handover, HandoverForm, KioskCommand, KioskUnlock, KioskView,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path},
};

pub(crate) fn operator_routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(handover_form)).routes(routes!(hand_over))
}

pub(crate) fn participant_routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(kiosk_view, kiosk_command))
        .routes(routes!(note_attention))
        .routes(routes!(unlock_kiosk))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<Attention>();
    types.visit::<Handover>();
    types.visit::<HandoverForm>();
    types.visit::<KioskCommand>();
    types.visit::<KioskUnlock>();
    types.visit::<KioskView>();
}

/// What the form for a session needs
#[utoipa::path(get, path = "/handover/{study}", params(("study" = String, Path)), responses((status = OK, body = HandoverForm)))]
async fn handover_form(State(api): State<Api>, Path(study): Path<String>) -> Reply<HandoverForm> {
    Ok(Json(api.app.handover_form(&study).await?))
}

/// Begin or resume a participant's session, and lock the window
#[utoipa::path(post, path = "/handover", request_body = Handover, responses((status = NO_CONTENT)))]
async fn hand_over(
    State(api): State<Api>,
    Body(handover): Body<Handover>,
) -> Result<StatusCode, Failure> {
    api.app.hand_over(handover).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// What the kiosk shows
#[utoipa::path(get, path = "/kiosk", responses((status = OK, body = KioskView)))]
async fn kiosk_view(State(api): State<Api>) -> Reply<KioskView> {
    Ok(Json(api.app.kiosk_view().await?))
}

/// Do what the kiosk offers
#[utoipa::path(post, path = "/kiosk", request_body = KioskCommand, responses((status = OK, body = KioskView)))]
async fn kiosk_command(
    State(api): State<Api>,
    Body(command): Body<KioskCommand>,
) -> Reply<KioskView> {
    Ok(Json(api.app.kiosk_command(command).await?))
}

/// Report input, or a change of the window's focus
#[utoipa::path(post, path = "/kiosk/attention", request_body = Attention, responses((status = NO_CONTENT)))]
async fn note_attention(State(api): State<Api>, Body(attention): Body<Attention>) -> StatusCode {
    api.app.note_attention(attention);
    StatusCode::NO_CONTENT
}

/// Give the window back to the operator
#[utoipa::path(post, path = "/kiosk/unlock", request_body = KioskUnlock, responses((status = NO_CONTENT)))]
async fn unlock_kiosk(
    State(api): State<Api>,
    Body(unlock): Body<KioskUnlock>,
) -> Result<StatusCode, Failure> {
    api.app.unlock_kiosk(unlock).await?;
    Ok(StatusCode::NO_CONTENT)
}
