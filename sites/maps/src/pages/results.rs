//! Lists of places: what a search finds, and what lies around a place.

use askama::Template;
use tiltyard_kit::{Form, PageError, Pager, Reply, Sql, Visit, record, redirect};

use super::directions::route_url;
use super::layout::{Overlay, page_for_search, place_in_path, themes, typed};
use crate::category::Category;
use crate::place::{Place, nearest_first};
use crate::search::{Filter, around, candidates, exact, split_near};
use crate::travel::Mode;

pub fn search(visit: &Visit) -> Reply {
    let (db, query, text) = (visit.db, &visit.request.query, typed(visit, "q"));
    if text.is_empty() {
        return redirect("/");
    }
    if let Some(place) = exact(db, &text)? {
        return redirect(&place.url());
    }
    if let Some((what, anchor)) = split_near(&text) {
        return search_near(visit, &text, what, anchor);
    }
    let towns: Vec<Town> = db.all("maps_towns ORDER BY name", [])?;
    let town = towns.iter().find(|town| town.name == query.get("town"));
    let mut filter = Filter::parse(db, &text, false)?;
    if let Some(town) = town {
        filter = filter.and("town_id =", &town.id.to_string());
    }
    let order = match query.get("sort") {
        "name" => "name, id".into(),
        "rating" => "rating_tenths DESC, name, id".into(),
        _ => filter.best_first(),
    };
    let list = List::load(visit, &filter, &order, None)?;
    let panel = Search {
        text: &text,
        town: town.map_or("", |it| &it.name),
        sort: query.get("sort"),
        towns: &towns,
        list: &list,
    };
    page_for_search(visit, &text, &text, &panel, list.overlay())
}

pub fn nearby(visit: &Visit) -> Reply {
    let (anchor, query) = (place_in_path(visit, "id")?, &visit.request.query);
    let mut text = typed(visit, "q");
    let mut category = Category::find(query.get("category"));
    let mut filter = around(visit.db, &text, &anchor)?;
    if filter.category.is_some() {
        (category, text) = (filter.category, String::new());
    } else if let Some(category) = category {
        filter = filter.and("category =", &category.slug);
    }
    // One address for each list, however it was asked for.
    let page = query.number("page").filter(|page| *page > 1).map(|page| page.to_string());
    let pairs = [
        ("category", category.map_or("", |it| &it.slug)),
        ("q", text.trim()),
        ("page", &page.unwrap_or_default()),
    ];
    let pairs = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let canonical = pairs.fold(Form::default(), |form, (name, value)| form.and(name, value));
    if canonical.url("") != query.url("") {
        return redirect(&canonical.url(&visit.request.path));
    }
    let list = List::load(visit, &filter, &nearest_first(anchor.at()), Some(&anchor))?;
    let what = match category {
        _ if !text.is_empty() => &text,
        Some(category) => &category.plural,
        None => "Places",
    };
    let panel = Nearby {
        what,
        text: &text,
        slug: category.map_or("", |it| &it.slug),
        anchor: &anchor,
        list: &list,
    };
    let search = format!("{what} near {}", anchor.label);
    page_for_search(visit, &search, &search, &panel, list.overlay())
}

/// Asks which place is meant, unless that is clear.
fn search_near(visit: &Visit, text: &str, what: &str, anchor: &str) -> Reply {
    let query =
        Form::default().and("q", if what.eq_ignore_ascii_case("places") { "" } else { what });
    let url = |place: &Place| query.url(&format!("/nearby/{}", place.id));
    let places = candidates(visit.db, anchor)?;
    if let [only] = &places[..] {
        return redirect(&url(only));
    }
    let panel =
        Which { what, anchor, choices: places.iter().map(|place| (url(place), place)).collect() };
    page_for_search(
        visit,
        text,
        text,
        &panel,
        Overlay { markers: numbered(&places, 1), route: None },
    )
}

fn numbered(places: &[Place], first: i64) -> Vec<(String, &Place)> {
    (first..).map(|number| number.to_string()).zip(places).collect()
}

/// One page of places.
#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    places: Vec<Place>,
    pager: Pager,
    first_number: i64,
    anchor: Option<&'a Place>,
}

impl askama::filters::HtmlSafe for List<'_> {}

impl<'a> List<'a> {
    fn load(
        visit: &Visit,
        filter: &Filter,
        order: &str,
        anchor: Option<&'a Place>,
    ) -> Result<Self, PageError> {
        let (request, total) = (visit.request, filter.count(visit.db)?);
        let pager = Pager::new(&request.path, &request.query, PAGE_SIZE, total);
        let pages_before = request.query.number("page").unwrap_or(1).max(1) - 1;
        let first_number = pages_before.min((total - 1) / PAGE_SIZE) * PAGE_SIZE + 1;
        Ok(Self {
            places: filter.places(visit.db, order, &pager.limit())?,
            pager,
            first_number,
            anchor,
        })
    }

    fn overlay(&self) -> Overlay<'_> {
        let mut markers = numbered(&self.places, self.first_number);
        markers.extend(self.anchor.map(|anchor| (String::new(), anchor)));
        Overlay { markers, route: None }
    }

    fn directions_url(&self, to: &Place) -> String {
        match self.anchor {
            Some(from) => route_url(
                from,
                to,
                if from.distance(to).0 < 2_000 { Mode::Foot } else { Mode::Car },
            ),
            None => Form::default().and("to", &to.label).url("/directions"),
        }
    }
}

const PAGE_SIZE: i64 = 10;

record! {
    struct Town {
        id: i64,
        name: String,
    }
}

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    text: &'a str,
    town: &'a str,
    sort: &'a str,
    towns: &'a [Town],
    list: &'a List<'a>,
}

#[derive(Template)]
#[template(path = "nearby.html")]
struct Nearby<'a> {
    what: &'a str,
    text: &'a str,
    slug: &'a str,
    anchor: &'a Place,
    list: &'a List<'a>,
}

#[derive(Template)]
#[template(path = "which.html")]
struct Which<'a> {
    what: &'a str,
    anchor: &'a str,
    choices: Vec<(String, &'a Place)>,
}
