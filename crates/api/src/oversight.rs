//! The operator's routes for a study's progress and merges.

use axum::{Json, extract::State};
use serde::Deserialize;
use tiltyard_app::{
    oversight::{
        ExclusionChange, ExclusionRequest, ExportedResults, MergeReport, StudyProgress, Withdrawal,
    },
    paths::typed_path,
};
use ts_rs::TypeVisitor;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Failure,
    extract::{Body, Path, Query},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(study_progress))
        .routes(routes!(exclude))
        .routes(routes!(withdraw))
        .routes(routes!(merge_paths))
        .routes(routes!(merge_file))
        .routes(routes!(export_results))
}

pub(crate) fn declare(types: &mut impl TypeVisitor) {
    types.visit::<ExclusionRequest>();
    types.visit::<ExportedResults>();
    types.visit::<MergeReport>();
    types.visit::<StudyProgress>();
    types.visit::<Withdrawal>();
}

/// A study's progress, by participant and by task
#[utoipa::path(get, path = "/progress/{study}", params(("study" = String, Path)), responses((status = OK, body = StudyProgress)))]
async fn study_progress(
    State(api): State<Api>,
    Path(study): Path<String>,
) -> Result<Json<StudyProgress>, Failure> {
    Ok(Json(api.app.oversight().progress(&study).await?))
}

/// Exclude an attempt or a participant, or take that back
#[utoipa::path(post, path = "/progress/{study}/exclusions", params(("study" = String, Path)), request_body = ExclusionRequest, responses((status = OK, body = ExclusionChange)))]
async fn exclude(
    State(api): State<Api>,
    Path(study): Path<String>,
    Body(request): Body<ExclusionRequest>,
) -> Result<Json<ExclusionChange>, Failure> {
    Ok(Json(api.app.oversight().exclude(&study, &request).await?))
}

/// Erase a participant for good
#[utoipa::path(delete, path = "/progress/{study}/participants/{participant}", params(("study" = String, Path), ("participant" = String, Path)), responses((status = OK, body = Withdrawal)))]
async fn withdraw(
    State(api): State<Api>,
    Path((study, participant)): Path<(String, String)>,
) -> Result<Json<Withdrawal>, Failure> {
    Ok(Json(api.app.oversight().withdraw(&study, &participant).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MergeRequest {
    /// Of data folders or results files.
    paths: Vec<String>,
    #[serde(default)]
    dry_run: bool,
}

/// Merge data folders or results files that are on this machine
#[utoipa::path(post, path = "/merges", request_body = MergeRequest, responses((status = OK, body = MergeReport)))]
async fn merge_paths(
    State(api): State<Api>,
    Body(request): Body<MergeRequest>,
) -> Result<Json<MergeReport>, Failure> {
    let paths = Vec::from_iter(request.paths.iter().map(|path| typed_path(path)));
    Ok(Json(api.app.oversight().merge(&paths, request.dry_run).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct UploadQuery {
    /// What messages call the file.
    name: String,
    dry_run: Option<bool>,
}

/// Merge the results file in the body
#[utoipa::path(post, path = "/merges/file", params(UploadQuery), request_body(content_type = "application/octet-stream"), responses((status = OK, body = MergeReport)))]
async fn merge_file(
    State(api): State<Api>,
    Query(query): Query<UploadQuery>,
    body: axum::body::Body,
) -> Result<Json<MergeReport>, Failure> {
    let (chunks, dry_run) = (body.into_data_stream(), query.dry_run.unwrap_or(false));
    Ok(Json(api.app.oversight().merge_upload(&query.name, chunks, dry_run).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ResultsRequest {
    /// Without one, the whole data folder.
    study: Option<String>,
    path: String,
}

/// Write a results file on this machine, for merging on another
#[utoipa::path(post, path = "/results-file", request_body = ResultsRequest, responses((status = OK, body = ExportedResults)))]
async fn export_results(
    State(api): State<Api>,
    Body(request): Body<ResultsRequest>,
) -> Result<Json<ExportedResults>, Failure> {
    let out = typed_path(&request.path);
    Ok(Json(api.app.oversight().export_results(request.study.as_deref(), &out).await?))
}
