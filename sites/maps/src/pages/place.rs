//! All that is known of one place.

use askama::Template;
use rusqlite::{Connection, Result};
use tiltyard_kit::{Form, PageError, Reply, Sql, Visit, record};

use super::layout::{Overlay, page, place_in_path, search_url};
use crate::HOST;
use crate::category::Category;
use crate::place::{Place, nearest_first};
use crate::search::around;

pub fn place(visit: &Visit) -> Reply {
    let (db, place) = (visit.db, place_in_path(visit, "id")?);
    let facts: Facts =
        db.first("maps_places WHERE id = ?", [place.id])?.ok_or(PageError::NotFound)?;
    let is_area = place.kind().theme == "Areas";
    let panel = Panel {
        lists: related(db, &place, &facts)?,
        next_door: if is_area {
            vec![]
        } else {
            around(db, "", &place)?.places(db, &nearest_first(place.at()), "LIMIT 4")?
        },
        kinds: ["restaurant", "cafe", "hotel", "supermarket", "pharmacy", "parking", "fuel"]
            .map(Category::known),
        place: &place,
        facts,
    };
    page(
        visit,
        &place.name,
        &panel,
        Overlay { markers: vec![(String::new(), &place)], route: None },
    )
}

/// Headed lists of the places that it lies in, holds or borders.
fn related(
    db: &Connection,
    place: &Place,
    facts: &Facts,
) -> Result<Vec<(&'static str, Vec<Place>)>> {
    let list = |ids: &str, id: Option<i64>| {
        db.all(&format!("maps_places WHERE id IN ({ids}) ORDER BY name"), [id])
    };
    let (town, county) = (facts.town_id, Some(facts.county_id));
    let in_county = || {
        Ok::<_, rusqlite::Error>((
            "County",
            list("SELECT place_id FROM maps_counties WHERE id = ?", county)?,
        ))
    };
    let mut lists = match place.category.as_str() {
        "county" => vec![
            (
                "County seat",
                list(
                    "SELECT t.place_id FROM maps_towns t JOIN maps_counties c ON seat_town_id = t.id WHERE c.id = ?",
                    county,
                )?,
            ),
            ("Settlements", list("SELECT place_id FROM maps_towns WHERE county_id = ?", county)?),
            (
                "Borders",
                list(
                    "SELECT place_id FROM maps_county_borders JOIN maps_counties ON id = neighbour_id WHERE county_id = ?",
                    county,
                )?,
            ),
        ],
        "city" | "town" | "village" => vec![
            in_county()?,
            (
                "Sights",
                list(
                    "SELECT id FROM maps_places WHERE town_id = ? AND category IN ('museum', 'monument', 'zoo')",
                    town,
                )?,
            ),
        ],
        _ => vec![
            ("Town", list("SELECT place_id FROM maps_towns WHERE id = ?", town)?),
            in_county()?,
        ],
    };
    lists.retain(|(_, places)| !places.is_empty());
    Ok(lists)
}

record! {
    struct Facts {
        town_id: Option<i64>,
        county_id: i64,
        brand: Option<String>,
        postcode: Option<String>,
        phone: Option<String>,
        website: Option<String>,
        hours: Option<String>,
        operator: Option<String>,
        latitude: f64,
        longitude: f64,
    }
}

#[derive(Template)]
#[template(path = "place.html")]
struct Panel<'a> {
    place: &'a Place,
    facts: Facts,
    lists: Vec<(&'static str, Vec<Place>)>,
    next_door: Vec<Place>,
    kinds: [&'static Category; 7],
}

impl Panel<'_> {
    fn directions_url(&self, end: &str) -> String {
        Form::default().and(end, &self.place.label).url("/directions")
    }

    /// Every region lies north of the equator and west of Greenwich.
    fn sexagesimal(&self) -> String {
        let write = |degrees: f64| {
            let seconds = (degrees.abs() * 3_600.0).round() as i64;
            format!("{}°{:02}′{:02}″", seconds / 3_600, seconds / 60 % 60, seconds % 60)
        };
        format!("{} N, {} W", write(self.facts.latitude), write(self.facts.longitude))
    }
}
