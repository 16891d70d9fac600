//! The operator's routes for review.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use tiltyard_app::review::{
    AgreementReport, ReviewCase, ReviewFilter, ReviewQueue, ReviewReason, RulingRequest,
    VerdictRecord,
};
use tiltyard_model::AttemptId;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Failure,
    extract::{Body, Path, Query},
};

const MAX_CASES: usize = 10_000;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(review_queue))
        .routes(routes!(review_case))
        .routes(routes!(case_screenshot))
        .routes(routes!(rule_on_case))
        .routes(routes!(agreement))
        .routes(routes!(verdict_record))
        .routes(routes!(rule_on_attempt))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct QueueQuery {
    /// By default, the person in the settings.
    reviewer: Option<String>,
    /// Without one, every case that the reviewer has not ruled on.
    #[param(inline)]
    reason: Option<ReviewReason>,
    /// A suite's hash.
    suite: Option<String>,
    /// Leaves out the cases that other reviewers have settled.
    unsettled: Option<bool>,
    /// How many of each judge's decisions are in the sample: 50 by default.
    sample: Option<usize>,
    /// 200 by default, and at most 10,000.
    limit: Option<usize>,
}

/// The cases that want a reviewer
#[utoipa::path(get, path = "/review/queue", params(QueueQuery), responses((status = OK, body = ReviewQueue)))]
async fn review_queue(
    State(api): State<Api>,
    Query(query): Query<QueueQuery>,
) -> Result<Json<ReviewQueue>, Failure> {
    let mut filter = ReviewFilter::for_reviewer(api.app.reviewer(query.reviewer.as_deref())?);
    filter.reason = query.reason;
    filter.suite = query.suite;
    filter.unsettled = query.unsettled.unwrap_or(filter.unsettled);
    filter.sample = query.sample.unwrap_or(filter.sample);
    filter.limit = query.limit.unwrap_or(filter.limit).min(MAX_CASES);
    Ok(Json(api.app.review_queue(&filter).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CaseQuery {
    /// By default, the person in the settings.
    reviewer: Option<String>,
}

/// One case, blind to the actor
///
/// The automatic verdicts and others' rulings are given only once this reviewer has ruled.
#[utoipa::path(get, path = "/review/cases/{case}", params(("case" = String, Path), CaseQuery), responses((status = OK, body = ReviewCase)))]
async fn review_case(
    State(api): State<Api>,
    Path(case): Path<String>,
    Query(query): Query<CaseQuery>,
) -> Result<Json<ReviewCase>, Failure> {
    Ok(Json(api.app.review_case(&case, query.reviewer.as_deref()).await?))
}

/// A case's last page, if it tells nothing of the actor
#[utoipa::path(get, path = "/review/cases/{case}/screenshot", params(("case" = String, Path)), responses((status = OK, content_type = "image/png")))]
async fn case_screenshot(
    State(api): State<Api>,
    Path(case): Path<String>,
) -> Result<impl IntoResponse, Failure> {
    let headers = [(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "no-store")];
    Ok((headers, api.app.case_screenshot(&case).await?))
}

/// Rule on a case, or take a ruling back
#[utoipa::path(post, path = "/review/cases/{case}/rulings", params(("case" = String, Path)), request_body = RulingRequest, responses((status = NO_CONTENT)))]
async fn rule_on_case(
    State(api): State<Api>,
    Path(case): Path<String>,
    Body(ruling): Body<RulingRequest>,
) -> Result<StatusCode, Failure> {
    api.app.rule_on_case(&case, ruling).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AgreementQuery {
    /// A suite's hash.
    suite: Option<String>,
}

/// How far judges, rules and reviewers agree
#[utoipa::path(get, path = "/review/agreement", params(AgreementQuery), responses((status = OK, body = AgreementReport)))]
async fn agreement(
    State(api): State<Api>,
    Query(query): Query<AgreementQuery>,
) -> Result<Json<AgreementReport>, Failure> {
    Ok(Json(api.app.agreement(query.suite.as_deref()).await?))
}

/// All of an attempt's verdicts and rulings
#[utoipa::path(get, path = "/attempts/{id}/verdicts", params(("id" = AttemptId, Path)), responses((status = OK, body = VerdictRecord)))]
async fn verdict_record(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
) -> Result<Json<VerdictRecord>, Failure> {
    Ok(Json(api.app.verdict_record(id).await?))
}

/// Rule on any attempt that has evidence, or take a ruling back
#[utoipa::path(post, path = "/attempts/{id}/rulings", params(("id" = AttemptId, Path)), request_body = RulingRequest, responses((status = OK, body = VerdictRecord)))]
async fn rule_on_attempt(
    State(api): State<Api>,
    Path(id): Path<AttemptId>,
    Body(ruling): Body<RulingRequest>,
) -> Result<Json<VerdictRecord>, Failure> {
    Ok(Json(api.app.rule_on_attempt(id, ruling).await?))
}
