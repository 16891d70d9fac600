//! Categories, products and their options.

use rusqlite::{Connection, Result};
use tiltyard_kit::{Money, Sql, record, slug, words};

use crate::picture;

/// The one option that changes the picture.
pub const COLOR: &str = "Color";

/// The start of a query for the products that customers can see.
pub const ON_OFFER: &str = "shop_products WHERE id NOT IN shop_disabled_products";

record! {
    pub struct Category {
        pub id: i64,
        pub parent_id: Option<i64>,
        pub name: String,
        pub slug: String,
        pub tagline: String,
        pub picture: String,
    }
}

pub struct Categories(Vec<Category>);

record! {
    pub struct Product {
        pub id: i64,
        pub category_id: i64,
        pub brand: String,
        pub name: String,
        pub slug: String,
        pub sku: String,
        pub picture: String,
        pub description: String,
        /// With the cheapest options.
        pub price_cents: Money,
        /// The regular price, during a sale.
        pub was_cents: Option<Money>,
        pub stock: i64,
        pub rating_tenths: i64,
        pub review_count: i64,
        pub has_options: bool,
    }
}

record! {
    pub struct Spec {
        pub name: String,
        pub value: String,
    }
}

record! {
    #[derive(Clone)]
    pub struct Choice {
        pub name: String,
        pub value: String,
        pub extra_cents: Money,
        pub color: Option<String>,
    }
}

pub struct OptionGroup {
    pub name: String,
    /// The name of its form field.
    pub field: String,
    pub choices: Vec<Choice>,
}

/// A product with each option chosen.
pub struct Variant {
    /// Such as `Color: Navy, Size: M`.
    pub options: String,
    pub extra: Money,
    pub picture: String,
}

/// Brings a product's rating up to date with its reviews.
pub fn recount_reviews(db: &Connection, product_id: i64) -> Result<()> {
    let sql = "UPDATE shop_products SET (review_count, rating_tenths) = (
        SELECT count(*), coalesce((sum(stars) * 20 + count(*)) / (count(*) * 2), 0)
        FROM shop_reviews WHERE product_id = ?1) WHERE id = ?1";
    db.run(sql, [product_id]).map(drop)
}

/// What a search looks through. Each word follows a space, and each word of a color a bar, since
/// colors match only whole.
pub fn keywords<'a>(text: &str, colors: impl Iterator<Item = &'a str>) -> String {
    let colors = colors.flat_map(words).map(|word| format!("|{word}"));
    format!(" {} {}|", words(text).join(" "), colors.collect::<String>())
}

impl Categories {
    pub fn load(db: &Connection) -> Result<Self> {
        db.all("shop_categories ORDER BY id", []).map(Self)
    }

    pub fn by_slug(&self, slug: &str) -> Option<&Category> {
        self.0.iter().find(|category| category.slug == slug)
    }

    /// The departments, if there is no parent.
    pub fn children(&self, parent: Option<&Category>) -> Vec<&Category> {
        let parent_id = parent.map(|parent| parent.id);
        self.0.iter().filter(|category| category.parent_id == parent_id).collect()
    }

    /// From the department down to the category itself.
    pub fn trail(&self, id: i64) -> Vec<&Category> {
        let find = |id| self.0.iter().find(|category| category.id == id);
        let mut trail: Vec<_> =
            std::iter::successors(find(id), |child| find(child.parent_id?)).collect();
        trail.reverse();
        trail
    }

    /// The category and all below it, parents first.
    pub fn family<'a>(&'a self, root: &'a Category) -> Vec<&'a Category> {
        let below = self.children(Some(root)).into_iter().flat_map(|child| self.family(child));
        std::iter::once(root).chain(below).collect()
    }
}

impl Category {
    pub fn url(&self) -> String {
        format!("/category/{}", self.slug)
    }
}

impl Product {
    pub fn by_id(db: &Connection, id: i64) -> Result<Self> {
        db.first("shop_products WHERE id = ?", [id])?.ok_or(rusqlite::Error::QueryReturnedNoRows)
    }

    pub fn url(&self) -> String {
        format!("/product/{}", self.slug)
    }

    pub fn percent_off(&self) -> Option<i64> {
        self.was_cents.map(|was| ((was - self.price_cents).0 * 100 + was.0 / 2) / was.0)
    }

    pub fn picture_in(&self, color: &str) -> String {
        picture::recolored(&self.picture, color)
    }

    pub fn specs(&self, db: &Connection) -> Result<Vec<Spec>> {
        db.all("shop_specs WHERE product_id = ? ORDER BY id", [self.id])
    }

    pub fn option_groups(&self, db: &Connection) -> Result<Vec<OptionGroup>> {
        // A value that was added later joins the others of its name.
        let from = "shop_options this WHERE product_id = ?1 ORDER BY
            (SELECT min(id) FROM shop_options WHERE product_id = ?1 AND name = this.name), id";
        let choices: Vec<Choice> = db.all(from, [self.id])?;
        let groups = choices.chunk_by(|one, other| one.name == other.name).map(|choices| {
            let name = choices[0].name.clone();
            OptionGroup { field: slug(&name), name, choices: choices.to_vec() }
        });
        Ok(groups.collect())
    }

    pub fn variant<'a>(&self, choices: impl IntoIterator<Item = &'a Choice>) -> Variant {
        let choices: Vec<_> = choices.into_iter().collect();
        let color = choices.iter().find_map(|choice| choice.color.as_deref());
        Variant {
            options: choices.iter().map(|choice| choice.label()).collect::<Vec<_>>().join(", "),
            extra: choices.iter().map(|choice| choice.extra_cents).sum(),
            picture: color.map_or_else(|| self.picture.clone(), |color| self.picture_in(color)),
        }
    }
}

impl Choice {
    pub fn label(&self) -> String {
        format!("{}: {}", self.name, self.value)
    }
}
