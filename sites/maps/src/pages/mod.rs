//! The map's addresses. Each page is a side panel beside the map.

mod directions;
mod home;
mod layout;
mod place;
mod results;
mod suggest;

use axum::Router;
use tiltyard_kit::{PageError, Reply, Routes, Visit, immutable};

use crate::HOST;
use crate::atlas::Atlas;

pub fn router() -> Router {
    Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| {
            Ok(immutable("image/svg+xml", include_str!("../../assets/logo.svg")))
        })
        .get("/drawing/{edition}", drawing)
        .get("/", home::home)
        .get("/help", home::help)
        .get("/search", results::search)
        .get("/nearby/{id}", results::nearby)
        .get("/suggest/search", suggest::for_search)
        .get("/suggest/places", suggest::for_directions)
        .get("/place/{id}", place::place)
        .get("/directions", directions::plan)
        .get("/directions/{from}/{to}/{mode}", directions::route)
        .finish()
}

fn drawing(visit: &Visit) -> Reply {
    let atlas = Atlas::of(visit.db)?;
    if visit.part("edition") != atlas.region.edition {
        return Err(PageError::NotFound);
    }
    Ok(immutable("application/json", atlas.drawing(visit.db)?))
}
