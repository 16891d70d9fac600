//! The operator's routes for designing, rehearsing and sharing studies.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use tiltyard_app::{
    studies::{
        Design, ExportedStudy, OfferedTask, SavedStudy, StudyDetail, StudyEntry, StudyJob,
        StudyPreview,
    },
    views::BuiltinAgent,
};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::{Failure, Reply},
    extract::{Body, Path, Query, RawBody, body_limit},
};

/// An exported study may hold its whole suite.
const LARGEST_UPLOAD: usize = 64 << 20;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(upload_study))
        .layer(body_limit(LARGEST_UPLOAD))
        .routes(routes!(list_studies, add_study))
        .routes(routes!(show_study, edit_study, delete_study))
        .routes(routes!(export_study))
        .routes(routes!(study_jobs, begin_study_job))
        .routes(routes!(stop_study_job))
        .routes(routes!(serve_study))
        .routes(routes!(example_design))
        .routes(routes!(preview_design))
        .routes(routes!(offered_tasks))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ExportedStudy>();
    types.visit::<OfferedTask>();
    types.visit::<SavedStudy>();
    types.visit::<StudyDetail>();
    types.visit::<StudyEntry>();
    types.visit::<StudyJob>();
    types.visit::<StudyPreview>();
}

/// The studies, newest first
#[utoipa::path(get, path = "/studies", responses((status = OK, body = Vec<StudyEntry>)))]
async fn list_studies(State(api): State<Api>) -> Reply<Vec<StudyEntry>> {
    Ok(Json(api.app.study_entries().await?))
}

/// Draw a design's tasks, and store it as a study
#[utoipa::path(post, path = "/studies", request_body = Design, responses((status = OK, body = SavedStudy)))]
async fn add_study(State(api): State<Api>, Body(design): Body<Design>) -> Reply<SavedStudy> {
    Ok(Json(api.app.save_study(api.app.draft_of_design(&design).await?, None).await?))
}

/// A study with its projection and codes
#[utoipa::path(get, path = "/studies/{study}", params(("study" = String, Path)), responses((status = OK, body = StudyDetail)))]
async fn show_study(State(api): State<Api>, Path(study): Path<String>) -> Reply<StudyDetail> {
    Ok(Json(api.app.study_detail(&study).await?))
}

/// Give a study that is not frozen another design
#[utoipa::path(put, path = "/studies/{study}", params(("study" = String, Path)), request_body = Design, responses((status = OK, body = SavedStudy)))]
async fn edit_study(
    State(api): State<Api>,
    Path(study): Path<String>,
    Body(design): Body<Design>,
) -> Reply<SavedStudy> {
    let (old, draft) = (api.app.study(&study).await?, api.app.draft_of_design(&design).await?);
    Ok(Json(api.app.save_study(draft, Some(&old)).await?))
}

/// Delete a study that nobody took part in
#[utoipa::path(delete, path = "/studies/{study}", params(("study" = String, Path)), responses((status = OK, body = StudyEntry)))]
async fn delete_study(State(api): State<Api>, Path(study): Path<String>) -> Reply<StudyEntry> {
    Ok(Json(api.app.delete_study(&study).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StudyDestination {
    /// On the machine that Tiltyard runs on.
    path: String,
}

/// Freeze a study, and write it out for other machines
#[utoipa::path(post, path = "/studies/{study}/export", params(("study" = String, Path)), request_body = StudyDestination, responses((status = OK, body = ExportedStudy)))]
async fn export_study(
    State(api): State<Api>,
    Path(study): Path<String>,
    Body(StudyDestination { path }): Body<StudyDestination>,
) -> Reply<ExportedStudy> {
    Ok(Json(api.app.export_study(&study, &path).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// What messages call the file.
    name: String,
}

/// Add the study file, or import the exported study, that is in the body
#[utoipa::path(post, path = "/study-file", params(Upload), request_body(content_type = "application/octet-stream"), responses((status = OK, body = SavedStudy)))]
async fn upload_study(
    State(api): State<Api>,
    Query(Upload { name }): Query<Upload>,
    RawBody(bytes): RawBody,
) -> Reply<SavedStudy> {
    Ok(Json(api.app.upload_study(&name, &bytes).await?))
}

/// The latest check and run that were begun here
#[utoipa::path(get, path = "/studies/{study}/jobs", params(("study" = String, Path)), responses((status = OK, body = Vec<StudyJob>)))]
async fn study_jobs(State(api): State<Api>, Path(study): Path<String>) -> Reply<Vec<StudyJob>> {
    Ok(Json(api.app.study_jobs(&study).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StudyJobRequest {
    /// Without one, the study is checked.
    agent: Option<BuiltinAgent>,
}

/// Begin to check a study, or to run a built-in agent on it
#[utoipa::path(post, path = "/studies/{study}/jobs", params(("study" = String, Path)), request_body = StudyJobRequest, responses((status = NO_CONTENT)))]
async fn begin_study_job(
    State(api): State<Api>,
    Path(study): Path<String>,
    Body(StudyJobRequest { agent }): Body<StudyJobRequest>,
) -> Result<StatusCode, Failure> {
    api.app.begin_study_job(&study, agent).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Stop the check or the run
#[utoipa::path(delete, path = "/study-job", responses((status = NO_CONTENT)))]
async fn stop_study_job(State(api): State<Api>) -> StatusCode {
    api.app.stop_study_job();
    StatusCode::NO_CONTENT
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ServedStudy {
    /// Without one, agents get the open suite again.
    study: Option<String>,
}

/// Have the agent API give out exactly a study's tasks, under its terms
#[utoipa::path(put, path = "/served-study", request_body = ServedStudy, responses((status = NO_CONTENT)))]
async fn serve_study(
    State(api): State<Api>,
    Body(ServedStudy { study }): Body<ServedStudy>,
) -> Result<StatusCode, Failure> {
    match study {
        Some(study) => drop(api.app.serve_study(&study).await?),
        None => api.app.stop_serving_study(),
    }
    Ok(StatusCode::NO_CONTENT)
}

/// The design that a new study starts from
#[utoipa::path(get, path = "/designs/example", responses((status = OK, body = Design)))]
async fn example_design() -> Json<Design> {
    Json(Design::example())
}

/// What a design would give and cost, or all that is wrong with it
#[utoipa::path(post, path = "/designs/preview", request_body = Design, responses((status = OK, body = StudyPreview)))]
async fn preview_design(State(api): State<Api>, Body(design): Body<Design>) -> Json<StudyPreview> {
    Json(api.app.preview_study(&design).await)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfferedSuite {
    suite: String,
    #[serde(default)]
    seed: u64,
}

/// The tasks that a design on this suite may name
#[utoipa::path(get, path = "/designs/tasks", params(OfferedSuite), responses((status = OK, body = Vec<OfferedTask>)))]
async fn offered_tasks(
    State(api): State<Api>,
    Query(OfferedSuite { suite, seed }): Query<OfferedSuite>,
) -> Reply<Vec<OfferedTask>> {
    Ok(Json(api.app.offered_tasks(&suite, seed).await?))
}
