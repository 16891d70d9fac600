//! The two lists of products that a customer keeps: wishes, and things to compare.

use askama::Template;
use tiltyard_kit::{Flash, PageError, Reply, Sql, Visit};

use super::layout::{account_page, outcome, page};
use super::product;
use crate::catalog::Product;

pub struct List {
    table: &'static str,
    name: &'static str,
    most: usize,
}

pub const WISHES: List = List { table: "shop_wishes", name: "wish list", most: 100 };
pub const COMPARISONS: List = List { table: "shop_comparisons", name: "comparison", most: 4 };

impl List {
    pub fn add(&self, visit: &Visit) -> Reply {
        let (held, product) = (self.products(visit)?, product::in_form(visit)?);
        let Self { table, name, most } = self;
        let flash = if held.iter().any(|other| other.id == product.id) {
            Flash::done(format!("{} is already in your {name}.", product.name))
        } else if held.len() >= *most {
            Flash::problem(format!("Your {name} holds up to {most} products. Remove one first."))
        } else {
            visit.db.run(
                &format!("INSERT INTO {table} VALUES (NULL, ?, ?)"),
                [visit.account_id()?, product.id],
            )?;
            Flash::done(format!("Added {} to your {name}.", product.name))
        };
        outcome(visit, flash)
    }

    pub fn remove(&self, visit: &Visit) -> Reply {
        let (customer_id, product) = (visit.account_id()?, product::in_form(visit)?);
        let sql = format!("DELETE FROM {} WHERE customer_id = ? AND product_id = ?", self.table);
        visit.db.run(&sql, [customer_id, product.id])?;
        outcome(visit, Flash::done(format!("Removed {} from your {}.", product.name, self.name)))
    }

    /// In the order in which they were added.
    fn products(&self, visit: &Visit) -> Result<Vec<Product>, PageError> {
        let from = format!(
            "shop_products JOIN (SELECT id AS position, product_id FROM {} WHERE customer_id = ?)
             ON product_id = id WHERE id NOT IN shop_disabled_products ORDER BY position",
            self.table
        );
        Ok(visit.db.all(&from, [visit.account_id()?])?)
    }
}

pub fn wish_list(visit: &Visit) -> Reply {
    account_page(visit, "My wish list", &WishList { products: WISHES.products(visit)? })
}

pub fn comparison(visit: &Visit) -> Reply {
    let products = COMPARISONS.products(visit)?;
    let mut rows: Vec<(String, Vec<String>)> = Vec::new();
    for (column, product) in products.iter().enumerate() {
        let specs = product.specs(visit.db)?.into_iter().map(|spec| (spec.name, spec.value));
        let options = product.option_groups(visit.db)?.into_iter().map(|group| {
            let values: Vec<_> = group.choices.into_iter().map(|choice| choice.value).collect();
            (format!("{} options", group.name), values.join(", "))
        });
        for (name, value) in specs.chain(options) {
            let row = rows.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
                rows.push((name, vec!["—".into(); products.len()]));
                rows.len() - 1
            });
            rows[row].1[column] = value;
        }
    }
    page(visit, "Compare products", &Comparison { products, rows })
}

#[derive(Template)]
#[template(path = "account/wishes.html")]
struct WishList {
    products: Vec<Product>,
}

#[derive(Template)]
#[template(path = "compare.html")]
struct Comparison {
    products: Vec<Product>,
    /// A heading, and a cell for each product.
    rows: Vec<(String, Vec<String>)>,
}
