//! The operator's routes for imported results.

use axum::{Json, extract::State};
use serde::Deserialize;
use tiltyard_app::importing::{ImportEntry, ImportRequest, Imported, MAX_FILE_BYTES, Source};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path, Query, RawBody, body_limit},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(import_upload))
        .layer(body_limit(MAX_FILE_BYTES))
        .routes(routes!(import_path))
        .routes(routes!(imports))
        .routes(routes!(remove_import))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ImportEntry>();
    types.visit::<Imported>();
}

/// The imports, oldest first
#[utoipa::path(get, path = "/imports", responses((status = OK, body = Vec<ImportEntry>)))]
async fn imports(State(api): State<Api>) -> Reply<Vec<ImportEntry>> {
    Ok(Json(api.app.imports().await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// The file's name.
    name: String,
    /// Whether the tasks are of the open suite.
    #[serde(default)]
    tied: bool,
}

/// Import the table in the body, whole or not at all
#[utoipa::path(post, path = "/imports/file", params(Upload), request_body(content_type = "application/octet-stream"), responses((status = OK, body = Vec<Imported>)))]
async fn import_upload(
    State(api): State<Api>,
    Query(Upload { name, tied }): Query<Upload>,
    RawBody(bytes): RawBody,
) -> Reply<Vec<Imported>> {
    import(&api, Source::Upload { name, bytes: bytes.into() }, tied).await
}

#[derive(Deserialize, ToSchema)]
struct ImportPath {
    /// On the machine that Tiltyard runs on.
    path: String,
    /// Whether the tasks are of the open suite.
    #[serde(default)]
    tied: bool,
}

/// Import a table or a folder of BrowserGym's, whole or not at all
#[utoipa::path(post, path = "/imports/path", request_body = ImportPath, responses((status = OK, body = Vec<Imported>)))]
async fn import_path(
    State(api): State<Api>,
    Body(ImportPath { path, tied }): Body<ImportPath>,
) -> Reply<Vec<Imported>> {
    import(&api, Source::typed(&path), tied).await
}

/// Take an import's results out of all reports
#[utoipa::path(delete, path = "/imports/{id}", params(("id" = String, Path)), responses((status = OK, body = ImportEntry)))]
async fn remove_import(State(api): State<Api>, Path(id): Path<String>) -> Reply<ImportEntry> {
    Ok(Json(api.app.remove_import(&id).await?))
}

async fn import(api: &Api, source: Source, tied: bool) -> Reply<Vec<Imported>> {
    let mut request = ImportRequest::of(source);
    request.suite = tied.then(|| api.app.catalog());
    Ok(Json(api.app.import_results(request).await?))
}
