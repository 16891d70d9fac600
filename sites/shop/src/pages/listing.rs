//! A category's products, or a search's.

use askama::Template;
use rusqlite::{Connection, params};
use tiltyard_kit::{Form, Money, PageError, Pager, Reply, Sql, Visit, redirect};

use super::facets::{Facet, Link, Place};
use super::layout::page;
use crate::catalog::{COLOR, Categories, Category, Product};
use crate::search::{PAGE_SIZES, SORTS, Search, Sort, canonical};

pub fn listing(visit: &Visit) -> Reply {
    let (db, asked) = (visit.db, &visit.request.query);
    let tree = Categories::load(db)?;
    let category = match visit.part("slug") {
        _ if visit.request.path == "/search" => tree.by_slug(asked.get("category")),
        slug => Some(tree.by_slug(slug).ok_or(PageError::NotFound)?),
    };
    let path = &category.map_or_else(|| "/search".into(), Category::url);
    let query = &canonical(asked);
    if query != asked {
        return redirect(&query.url(path));
    }
    let search =
        Search::new(db, query, &category.map(|root| tree.family(root)).unwrap_or_default())?;
    let size = query.number("show").unwrap_or(PAGE_SIZES[0]);
    let pager = Pager::new(path, query, size, search.count(db)?);
    if query.has("q") && query.pairs().count() == 1 {
        db.run(
            "INSERT INTO _shop_searches VALUES (lower(?), 1, ?)
             ON CONFLICT DO UPDATE SET uses = uses + 1, results = excluded.results",
            params![query.get("q"), pager.total],
        )?;
    }
    let place = Place { path, query };
    let mut prices = query.clone();
    check_prices(&mut prices);
    let mut products = search.products(db, &pager.limit())?;
    show_in_chosen_color(db, query, &mut products)?;
    let listing = Listing {
        title: title(category, query),
        trail: category.map(|category| tree.trail(category.id)).unwrap_or_default(),
        products,
        subcategories: place.subcategories(db, &search, &tree, category)?,
        facets: place.facets(db, &search, pager.total)?,
        chips: place.chips(),
        unfiltered_url: canonical(&Form::default().and("q", query.get("q"))).url(path),
        sort: search.sort,
        size,
        prices,
        pager,
        place,
    };
    page(visit, &listing.title, &listing)
}

pub fn check_prices(form: &mut Form) {
    let [min, max] = ["min", "max"].map(|key| {
        let price = Money::parse(form.get(key));
        if form.has(key) && price.is_none() {
            form.refuse(key, "Enter an amount like 25 or 24.99.");
        }
        price
    });
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        form.refuse("max", "Enter a maximum that is not below the minimum.");
    }
}

#[derive(Template)]
#[template(path = "listing.html")]
struct Listing<'a> {
    title: String,
    trail: Vec<&'a Category>,
    products: Vec<Product>,
    subcategories: Vec<Link>,
    facets: Vec<Facet>,
    chips: Vec<Link>,
    unfiltered_url: String,
    sort: &'a Sort,
    size: i64,
    prices: Form,
    pager: Pager,
    place: Place<'a>,
}

impl Listing<'_> {
    /// What a form that sets `keys` must carry along.
    fn kept(&self, keys: &str) -> Vec<(&str, &str)> {
        let is_set = |key| key == "page" || keys.split(' ').any(|set| set == key);
        self.place.query.pairs().filter(|(key, _)| !is_set(*key)).collect()
    }
}

fn show_in_chosen_color(
    db: &Connection,
    query: &Form,
    products: &mut [Product],
) -> rusqlite::Result<()> {
    let options = query.pairs().filter(|(key, _)| *key == "option");
    let colors: Vec<_> =
        options.filter_map(|(_, option)| option.strip_prefix(COLOR)?.strip_prefix(':')).collect();
    for product in products.iter_mut().filter(|_| !colors.is_empty()) {
        let groups = product.option_groups(db)?;
        let mut choices = groups.iter().flat_map(|group| &group.choices);
        product.picture =
            product.variant(choices.find(|choice| colors.contains(&choice.value.as_str()))).picture;
    }
    Ok(())
}

fn title(category: Option<&Category>, query: &Form) -> String {
    let brands = query.pairs().filter(|(key, _)| *key == "brand").count();
    match (category, query.get("q")) {
        (Some(category), "") => category.name.clone(),
        (Some(category), text) => format!("Results for “{text}” in {}", category.name),
        (None, "") if ["name", "sku", "description"].iter().any(|key| query.has(key)) => {
            "Search results".into()
        }
        (None, "") if brands == 1 => query.get("brand").into(),
        (None, "") if query.has("sale") => "Deals".into(),
        (None, "") => "All products".into(),
        (None, text) => format!("Results for “{text}”"),
    }
}
