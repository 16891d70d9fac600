//! The operator's routes for the tour.

use axum::{Json, extract::State};
use tiltyard_app::{
    tour::{Tour, TourCommand, TourStop, TourTask},
    views::Stage,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Api,
    error::Reply,
    extract::{Body, Path},
};

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(tour, command_tour))
        .routes(routes!(tour_task))
        .routes(routes!(begin_tour_stop))
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    types.visit::<Tour>();
    types.visit::<TourCommand>();
    types.visit::<TourTask>();
}

/// Whether the tour is on offer or open, and its attempts
#[utoipa::path(get, path = "/tour", responses((status = OK, body = Tour)))]
async fn tour(State(api): State<Api>) -> Reply<Tour> {
    Ok(Json(api.app.tour().await?))
}

/// Resume, restart or leave the tour, or skip its running attempt
#[utoipa::path(post, path = "/tour", request_body = TourCommand, responses((status = OK, body = Tour)))]
async fn command_tour(State(api): State<Api>, Body(command): Body<TourCommand>) -> Reply<Tour> {
    Ok(Json(api.app.command_tour(command).await?))
}

/// The tour's task
#[utoipa::path(get, path = "/tour/task", responses((status = OK, body = TourTask)))]
async fn tour_task(State(api): State<Api>) -> Reply<TourTask> {
    Ok(Json(api.app.tour_task().await?))
}

/// Put a stop's attempt in the window
#[utoipa::path(post, path = "/tour/stops/{stop}", params(("stop" = TourStop, Path)), responses((status = OK, body = Stage)))]
async fn begin_tour_stop(State(api): State<Api>, Path(stop): Path<TourStop>) -> Reply<Stage> {
    Ok(Json(api.app.begin_tour_stop(stop).await?))
}
