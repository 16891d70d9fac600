//! The filters beside a listing, each a link to the listing with that one thing changed.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result};
use tiltyard_kit::{Form, Money};

use crate::catalog::{Categories, Category};
use crate::search::{Search, Tally, canonical};

/// A listing's address.
pub struct Place<'a> {
    pub path: &'a str,
    pub query: &'a Form,
}

pub struct Facet {
    pub title: String,
    pub links: Vec<Link>,
}

pub struct Link {
    pub label: String,
    pub url: String,
    pub count: i64,
    pub is_on: bool,
}

impl Place<'_> {
    /// The first page, with `key` set to `value` alone, or dropped if that is empty.
    pub fn with(&self, key: &str, value: &str) -> String {
        self.url(self.query.clone().without(key).and(key, value))
    }

    /// What the listing is narrowed by, each with a link that drops it.
    pub fn chips(&self) -> Vec<Link> {
        let chip = |(key, value): (&str, &str)| {
            let label = match key {
                "brand" => value.to_owned(),
                "name" => format!("Name: {value}"),
                "sku" => format!("SKU: {value}"),
                "description" => format!("Description: {value}"),
                "min" => format!("From {}", Money::parse(value)?),
                "max" => format!("Up to {}", Money::parse(value)?),
                "rating" => rating_label(value),
                "option" => value.replacen(':', ": ", 1),
                "stock" => "In stock".into(),
                "sale" => "On sale".into(),
                _ => return None,
            };
            Some(self.toggle(key, value, label, 0))
        };
        self.query.pairs().filter_map(chip).collect()
    }

    pub fn subcategories(
        &self,
        db: &Connection,
        search: &Search,
        tree: &Categories,
        parent: Option<&Category>,
    ) -> Result<Vec<Link>> {
        let tallies = search.tally(db, "", "category_id")?;
        let link = |child: &Category| Link {
            label: child.name.clone(),
            url: self.query.clone().without("page").url(&child.url()),
            count: tree
                .family(child)
                .iter()
                .map(|member| count_of(&tallies, &member.id.to_string()))
                .sum(),
            is_on: false,
        };
        Ok(tree.children(parent).into_iter().map(link).filter(|link| link.count > 0).collect())
    }

    pub fn facets(&self, db: &Connection, search: &Search, total: i64) -> Result<Vec<Facet>> {
        let brands = search.tally(db, "brand", "brand")?;
        let brands = brands
            .into_iter()
            .map(|it| self.toggle("brand", &it.value, it.value.clone(), it.count));
        let mut facets = vec![
            Facet { title: "Brand".into(), links: brands.collect() },
            self.availability(db, search)?,
            self.ratings(db, search)?,
        ];
        if total <= MOST_PRODUCTS_FOR_OPTIONS {
            facets.extend(self.options(db, search)?);
        }
        for facet in &mut facets {
            facet.links.retain(|link| link.count > 0 || link.is_on);
        }
        facets.retain(|facet| !facet.links.is_empty());
        Ok(facets)
    }

    fn availability(&self, db: &Connection, search: &Search) -> Result<Facet> {
        let link = |key, label: &str, test| -> Result<Link> {
            Ok(self.toggle(key, "1", label.into(), count_of(&search.tally(db, key, test)?, "1")))
        };
        let links = vec![
            link("stock", "In stock", "stock > 0")?,
            link("sale", "On sale", "was_cents NOT NULL")?,
        ];
        Ok(Facet { title: "Availability".into(), links })
    }

    fn ratings(&self, db: &Connection, search: &Search) -> Result<Facet> {
        let tallies = search.tally(db, "rating", "rating_tenths / 10")?;
        let link = |stars: &str| {
            let is_on = self.query.get("rating") == stars;
            let enough = tallies.iter().filter(|tally| tally.value.as_str() >= stars);
            Link {
                label: rating_label(stars),
                url: self.with("rating", if is_on { "" } else { stars }),
                count: enough.map(|tally| tally.count).sum(),
                is_on,
            }
        };
        Ok(Facet { title: "Rating".into(), links: ["4", "3", "2"].map(link).into() })
    }

    fn options(&self, db: &Connection, search: &Search) -> Result<Vec<Facet>> {
        let name_of = |option: &str| option.split(':').next().unwrap_or_default().to_owned();
        let chosen = self.query.pairs().filter(|(key, _)| *key == "option");
        let chosen: BTreeSet<_> = chosen.map(|(_, option)| name_of(option)).collect();
        let all = search.tally_options(db, "")?;
        let names: BTreeSet<_> = all.iter().map(|tally| name_of(&tally.value)).collect();
        let facet = |title: String| {
            let widened =
                chosen.contains(&title).then(|| search.tally_options(db, &title)).transpose()?;
            let links = widened.as_ref().unwrap_or(&all).iter().filter_map(|tally| {
                let label = tally.value.strip_prefix(&title)?.strip_prefix(':')?;
                Some(self.toggle("option", &tally.value, label.into(), tally.count))
            });
            Ok(Facet { links: links.collect(), title })
        };
        names.into_iter().map(facet).collect()
    }

    fn toggle(&self, key: &str, value: &str, label: String, count: i64) -> Link {
        let is_on = self.query.pairs().any(|pair| pair == (key, value));
        let others = self.query.pairs().filter(|pair| *pair != (key, value));
        let query = others.fold(Form::default(), |query, (key, value)| query.and(key, value));
        Link {
            label,
            url: self.url(if is_on { query } else { query.and(key, value) }),
            count,
            is_on,
        }
    }

    fn url(&self, query: Form) -> String {
        canonical(&query.without("page")).url(self.path)
    }
}

/// A longer listing mixes kinds whose options have nothing in common.
const MOST_PRODUCTS_FOR_OPTIONS: i64 = 200;

fn count_of(tallies: &[Tally], value: &str) -> i64 {
    tallies.iter().find(|tally| tally.value == value).map_or(0, |tally| tally.count)
}

fn rating_label(stars: &str) -> String {
    format!("{stars} stars & up")
}
