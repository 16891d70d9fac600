//! What the search box and the ends of a route offer while someone types.

use rusqlite::{Connection, Result};
use tiltyard_kit::{Reply, Suggestion, Visit, suggestions};

use super::layout::{search_url, typed};
use crate::category::CATEGORIES;
use crate::place::Place;
use crate::search::{Filter, split_near};

pub fn for_search(visit: &Visit) -> Reply {
    let text = typed(visit, "q");
    if let Some((what, anchor)) = split_near(&text) {
        return suggestions(matches(visit.db, anchor)?.iter().map(|place| {
            let search = format!("{what} near {}", place.label);
            Suggestion::new(&search).url(search_url(&search))
        }));
    }
    let start = text.to_lowercase();
    let kinds = CATEGORIES
        .iter()
        .filter(|it| start.len() > 1 && it.plural.to_lowercase().starts_with(&start));
    let kinds = kinds
        .take(2)
        .map(|it| Suggestion::new(&it.plural).detail("See all").url(search_url(&it.plural)));
    suggestions(
        kinds.chain(matches(visit.db, &text)?.iter().map(|place| offer(place).url(place.url()))),
    )
}

pub fn for_directions(visit: &Visit) -> Reply {
    suggestions(matches(visit.db, &typed(visit, "q"))?.iter().map(offer))
}

fn matches(db: &Connection, text: &str) -> Result<Vec<Place>> {
    let filter = Filter::parse(db, text, true)?;
    filter.places(db, &filter.best_first(), "LIMIT 7")
}

fn offer(place: &Place) -> Suggestion {
    Suggestion::new(&place.label).label(&place.name).detail(&place.address)
}
