//! The front page, and the help.

use askama::Template;
use tiltyard_kit::{Reply, Sql, Visit};

use super::layout::{Overlay, page, search_url};
use crate::atlas::Region;
use crate::category::Category;
use crate::place::Place;

pub fn home(visit: &Visit) -> Reply {
    let region = Region::load(visit.db)?;
    let places = |categories| {
        visit.db.all(&format!("maps_places WHERE category IN ({categories}) ORDER BY name"), [])
    };
    let home = Home {
        kinds: [
            "restaurant",
            "cafe",
            "hotel",
            "supermarket",
            "fuel",
            "museum",
            "airport",
            "national_park",
        ]
        .map(Category::known),
        lists: [
            ("Cities and towns", places("'city', 'town'")?),
            ("Villages", places("'village'")?),
            ("Counties", places("'county'")?),
        ],
        region,
    };
    page(visit, &format!("Map of {}", home.region.name), &home, Overlay::default())
}

pub fn help(visit: &Visit) -> Reply {
    page(visit, "Help", &Help, Overlay::default())
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    region: Region,
    kinds: [&'static Category; 8],
    lists: [(&'static str, Vec<Place>); 3],
}

#[derive(Template)]
#[template(path = "help.html")]
struct Help;
