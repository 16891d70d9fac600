//! The operator's routes for the reference agent's settings. A key goes in and never comes out.

use axum::{Json, extract::State};
use serde::Deserialize;
use tiltyard_app::reference::{ModelTest, ReferenceOptions, ReferenceView};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, RawBody},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(reference_settings, save_reference_settings))
        .routes(routes!(save_reference_key, forget_reference_key))
        .routes(routes!(test_reference_model))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ModelTest>();
    types.visit::<ReferenceView>();
}

/// The reference agent's settings, and where its key is
#[utoipa::path(get, path = "/reference", responses((status = OK, body = ReferenceView)))]
async fn reference_settings(State(api): State<Api>) -> Reply<ReferenceView> {
    Ok(Json(api.app.reference_view().await?))
}

/// Replace those settings
#[utoipa::path(put, path = "/reference", request_body = ReferenceOptions, responses((status = OK, body = ReferenceView)))]
async fn save_reference_settings(
    State(api): State<Api>,
    Body(options): Body<ReferenceOptions>,
) -> Reply<ReferenceView> {
    api.app.save_reference(options)?;
    Ok(Json(api.app.reference_view().await?))
}

#[derive(Deserialize, ToSchema)]
struct NewKey {
    key: String,
}

/// Put a key in the system keyring, for the host of the saved model
#[utoipa::path(put, path = "/reference/key", request_body = NewKey, responses((status = OK, body = ReferenceView)))]
async fn save_reference_key(
    State(api): State<Api>,
    RawBody(body): RawBody,
) -> Reply<ReferenceView> {
    // The parser's own message could quote the key.
    let NewKey { key } = serde_json::from_slice(&body)
        .map_err(|_| Failure::input(r#"the body must be {"key": TEXT}"#))?;
    api.app.save_reference_key(key).await?;
    Ok(Json(api.app.reference_view().await?))
}

/// Take that key out of the keyring
#[utoipa::path(delete, path = "/reference/key", responses((status = OK, body = ReferenceView)))]
async fn forget_reference_key(State(api): State<Api>) -> Reply<ReferenceView> {
    api.app.forget_reference_key().await?;
    Ok(Json(api.app.reference_view().await?))
}

/// Send the saved model one short request
#[utoipa::path(post, path = "/reference/test", responses((status = OK, body = ModelTest)))]
async fn test_reference_model(State(api): State<Api>) -> Reply<ModelTest> {
    Ok(Json(api.app.reference_agent().await?.test().await?))
}
