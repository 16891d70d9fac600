//! The operator's routes for reports.

use axum::{Json, extract::State, http::header, response::IntoResponse};
use serde::{Deserialize, Serialize};
use tiltyard_app::publishing::{AttemptFilter, ReportView, SavedFiles, Subject};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Failure,
    extract::{Body, Query},
};

/// A cached report would outlive a participant's withdrawal.
const NO_STORE: [(header::HeaderName, &str); 1] = [(header::CACHE_CONTROL, "no-store")];

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(report_page))
        .routes(routes!(comparison_page))
        .routes(routes!(counted_attempts))
        .routes(routes!(save_report))
        .routes(routes!(save_tables))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<ReportPart>();
    types.visit::<ReportView>();
    types.visit::<SavedFiles>();
    types.visit::<SaveReportRequest>();
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct About {
    /// A study's name or id.
    study: Option<String>,
    /// A run's id.
    run: Option<String>,
    /// A side of a comparison: an actor, `humans`, `scripted` or a run's id.
    a: Option<String>,
    /// The other side.
    b: Option<String>,
    /// A suite's hash.
    suite: Option<String>,
}

#[derive(Serialize, TS, ToSchema)]
struct ReportPart {
    html: String,
}

#[derive(Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
struct SaveReportRequest {
    /// On the machine that Tiltyard runs on.
    path: String,
    /// Whether files that are there may be replaced.
    #[serde(default)]
    replace: bool,
}

impl About {
    fn subject(self) -> Result<Subject, Failure> {
        let mut subject = Subject::default();
        (subject.study, subject.run, subject.suite) = (self.study, self.run, self.suite);
        subject.sides = match (self.a, self.b) {
            (Some(a), Some(b)) => Some([a, b]),
            (None, None) => None,
            _ => return Err(Failure::input("name both sides, `a` and `b`")),
        };
        Ok(subject)
    }
}

/// The report as HTML, and what it can be limited to
#[utoipa::path(get, path = "/report", params(About), responses((status = OK, body = ReportView)))]
async fn report_page(
    State(api): State<Api>,
    Query(about): Query<About>,
) -> Result<impl IntoResponse, Failure> {
    Ok((NO_STORE, Json(api.app.report_page(&about.subject()?).await?)))
}

/// Two sides on their shared tasks, as HTML
#[utoipa::path(get, path = "/report/comparison", params(About), responses((status = OK, body = ReportPart)))]
async fn comparison_page(
    State(api): State<Api>,
    Query(about): Query<About>,
) -> Result<impl IntoResponse, Failure> {
    let html = api.app.comparison_page(&about.subject()?).await?;
    Ok((NO_STORE, Json(ReportPart { html })))
}

/// The counted attempts behind a figure, as HTML
#[utoipa::path(get, path = "/report/attempts", params(("study" = Option<String>, Query), ("run" = Option<String>, Query), AttemptFilter), responses((status = OK, body = ReportPart)))]
async fn counted_attempts(
    State(api): State<Api>,
    Query(about): Query<About>,
    Query(filter): Query<AttemptFilter>,
) -> Result<impl IntoResponse, Failure> {
    let html = api.app.attempts_page(&about.subject()?, &filter).await?;
    Ok((NO_STORE, Json(ReportPart { html })))
}

/// Write the report as one HTML file on this machine
#[utoipa::path(post, path = "/report/file", params(About), request_body = SaveReportRequest, responses((status = OK, body = SavedFiles)))]
async fn save_report(
    State(api): State<Api>,
    Query(about): Query<About>,
    Body(SaveReportRequest { path, replace }): Body<SaveReportRequest>,
) -> Result<Json<SavedFiles>, Failure> {
    Ok(Json(api.app.save_report(&about.subject()?, &path, replace).await?))
}

/// Write the report's tables into a folder on this machine, in every format
#[utoipa::path(post, path = "/report/tables", params(About), request_body = SaveReportRequest, responses((status = OK, body = SavedFiles)))]
async fn save_tables(
    State(api): State<Api>,
    Query(about): Query<About>,
    Body(SaveReportRequest { path, replace }): Body<SaveReportRequest>,
) -> Result<Json<SavedFiles>, Failure> {
    Ok(Json(api.app.save_report_tables(&about.subject()?, &path, replace).await?))
}
