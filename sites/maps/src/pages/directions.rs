//! The form that finds a route's two ends, and the route between them.

use askama::Template;
use tiltyard_kit::{Form, PageError, Reply, Visit, redirect};

use super::layout::{Overlay, page, place_in_path, typed};
use crate::atlas::Atlas;
use crate::directions::Route;
use crate::geometry::encode;
use crate::place::Place;
use crate::search::candidates;
use crate::travel::Mode;

/// Goes to the route once each end is one place. Until then it says what is missing or unclear.
pub fn plan(visit: &Visit) -> Reply {
    let query = &visit.request.query;
    let mode = Mode::parse(query.get("mode")).unwrap_or(Mode::Car);
    let texts = [typed(visit, "from"), typed(visit, "to")];
    let found = [candidates(visit.db, &texts[0])?, candidates(visit.db, &texts[1])?];
    let mut form = ends_form(&texts[0], &texts[1], mode);
    match (&found[0][..], &found[1][..]) {
        ([from], [to]) if from.id == to.id => {
            form.refuse("to", "Choose a destination other than the start.")
        }
        ([from], [to]) => return redirect(&route_url(from, to, mode)),
        _ => {}
    }
    let mut unclear = None;
    for (index, (end, what)) in
        [("from", "a starting point"), ("to", "a destination")].into_iter().enumerate()
    {
        match found[index].len() {
            // A link from a place gives one end and no mode, which is no mistake.
            0 if texts[index].is_empty() && query.has("mode") => {
                form.refuse(end, format!("Enter {what}."))
            }
            0 if !texts[index].is_empty() => {
                form.refuse(end, format!("No place matches “{}”.", texts[index]))
            }
            2.. => unclear = unclear.or(Some((end, index))),
            _ => {}
        }
    }
    let choices = unclear.iter().flat_map(|&(end, index)| {
        let others = form.clone().without(end);
        found[index]
            .iter()
            .map(move |place| (others.clone().and(end, &place.label).url("/directions"), place))
    });
    let choices: Vec<_> = choices.collect();
    let markers = match unclear {
        Some(_) => {
            (1..).zip(&choices).map(|(number, (_, place))| (format!("{number}"), *place)).collect()
        }
        None => ["A", "B"]
            .into_iter()
            .zip(&found)
            .filter_map(|(letter, it)| Some((letter.into(), it.first()?)))
            .collect(),
    };
    let unclear = unclear.map_or("", |(_, index)| &texts[index]);
    let panel = Panel { form: &form, mode, unclear, choices, trip: None };
    page(visit, "Directions", &panel, Overlay { markers, route: None })
}

pub fn route(visit: &Visit) -> Reply {
    let (from, to) = (place_in_path(visit, "from")?, place_in_path(visit, "to")?);
    let mode =
        Mode::parse(visit.part("mode")).filter(|_| from.id != to.id).ok_or(PageError::NotFound)?;
    let route = Route::find(&Atlas::of(visit.db)?.network, &from, &to, mode);
    let overlay = Overlay {
        markers: vec![("A".into(), &from), ("B".into(), &to)],
        route: Some((encode(&route.line), mode.slug())),
    };
    let form = ends_form(&from.label, &to.label, mode);
    let panel =
        Panel { form: &form, mode, unclear: "", choices: vec![], trip: Some((&from, &to, &route)) };
    page(visit, &format!("{} to {}", from.name, to.name), &panel, overlay)
}

pub fn route_url(from: &Place, to: &Place, mode: Mode) -> String {
    format!("/directions/{}/{}/{}", from.id, to.id, mode.slug())
}

fn ends_form(from: &str, to: &str, mode: Mode) -> Form {
    Form::default().and("from", from).and("to", to).and("mode", mode.slug())
}

#[derive(Template)]
#[template(path = "directions.html")]
struct Panel<'a> {
    form: &'a Form,
    mode: Mode,
    /// The text that may mean any of the choices.
    unclear: &'a str,
    choices: Vec<(String, &'a Place)>,
    trip: Option<(&'a Place, &'a Place, &'a Route)>,
}
