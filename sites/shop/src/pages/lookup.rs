//! Other ways into a search: suggestions while typing, and the advanced form.

use askama::Template;
use tiltyard_kit::{Form, Reply, Sql, Visit, redirect};

use super::layout::{fragment, page};
use super::listing::check_prices;
use crate::catalog::{Categories, Category, Product};
use crate::search::{MOST_SEARCH_LETTERS, Search, Tally, canonical};

pub fn suggestions(visit: &Visit) -> Reply {
    let query = canonical(&Form::default().and("q", visit.request.query.get("q")));
    let from = "shop_categories WHERE instr(' ' || lower(name), ' ' || lower(?)) LIMIT 2";
    fragment(&Suggestions {
        categories: visit.db.all(from, [query.get("q")])?,
        products: Search::new(visit.db, &query, &[])?.products(visit.db, "LIMIT 6")?,
    })
}

pub fn advanced(visit: &Visit) -> Reply {
    let mut form = visit.request.query.clone();
    let tree = Categories::load(visit.db)?;
    if form.pairs().next().is_some() {
        check_prices(&mut form);
        for key in ["name", "sku", "description"] {
            form.optional(key, MOST_SEARCH_LETTERS);
        }
        if !form.pairs().any(|(_, value)| !value.is_empty()) {
            form.refuse("name", "Fill in at least one field.");
        }
        if form.is_valid() {
            let path =
                tree.by_slug(form.get("category")).map_or_else(|| "/search".into(), Category::url);
            return redirect(&canonical(&form).url(&path));
        }
    }
    let brands: Vec<Tally> = visit
        .db
        .all("(SELECT DISTINCT brand AS value, 0 AS count FROM shop_products ORDER BY 1)", [])?;
    let categories = tree.children(None).into_iter().flat_map(|department| tree.family(department));
    let labelled: Vec<_> = categories
        .map(|category| {
            let names: Vec<_> =
                tree.trail(category.id).iter().map(|step| step.name.as_str()).collect();
            (category.slug.as_str(), names.join(" › "))
        })
        .collect();
    let advanced = Advanced {
        brands: brands.iter().map(|brand| (brand.value.as_str(), brand.value.as_str())).collect(),
        categories: labelled.iter().map(|(slug, label)| (*slug, label.as_str())).collect(),
        form,
    };
    page(visit, "Advanced search", &advanced)
}

#[derive(Template)]
#[template(path = "parts/suggestions.html")]
struct Suggestions {
    categories: Vec<Category>,
    products: Vec<Product>,
}

#[derive(Template)]
#[template(path = "advanced.html")]
struct Advanced<'a> {
    form: Form,
    brands: Vec<(&'a str, &'a str)>,
    categories: Vec<(&'a str, &'a str)>,
}
