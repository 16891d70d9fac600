//! The editor of a product's details, and of a new product's.

use askama::Template;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Flash, Form, Moment, Money, Reply, Sql, Visit, slug};
use tiltyard_shop::catalog::{Choice, Product};
use tiltyard_shop::picture::recolored;
use tiltyard_shop::stock::Stocked;

use super::fields::{amount, decimal, form_of, labelled, optional_amount, sent_or};
use super::products::{CATEGORIES, STATUSES};
use super::{in_path, page};
use crate::inventory::{
    MOST_STOCK, add_option, change_stock, least_price, palette, plain_choice, reindex, set_enabled,
};
use crate::sql::column;

pub fn add(visit: &Visit) -> Reply {
    let (db, mut form) = (visit.db, sent_or(visit, || form_of(&[("status", STATUSES[0])])));
    let categories = column(db, CATEGORIES, [])?;
    if visit.request.is_post {
        let id = db.value("SELECT max(id) + 1 FROM shop_products", [])?;
        let details = Details::read(db, &mut form, id, &categories)?;
        let stock = form.whole_number("stock", "a quantity", 0..=MOST_STOCK);
        let color = palette().find(|color| color.value == form.get("color"));
        let size = super::variants::option_value(&mut form, "size")
            .map(|size| plain_choice("Size", &size));
        if form.is_valid() {
            create(db, id, &details, stock, &Vec::from_iter(color.into_iter().chain(size)))?;
            details.save(db, id)?;
            return visit.redirect_with(
                &format!("/products/{id}"),
                Flash::done("The product has been added."),
            );
        }
    }
    page(visit, "New product", &Editor { product: None, has_variants: false, categories, form })
}

pub fn edit(visit: &Visit) -> Reply {
    let (db, product) = (visit.db, in_path::<Product>(visit, "shop_products")?);
    let (categories, has_variants) =
        (column(db, CATEGORIES, [])?, !Stocked::of(db, product.id)?.is_empty());
    let mut form =
        if visit.request.is_post { visit.request.form.clone() } else { stored(db, &product)? };
    if visit.request.is_post {
        let details = Details::read(db, &mut form, product.id, &categories)?;
        let stock = match has_variants {
            true => product.stock,
            false => form.whole_number("stock", "a quantity", 0..=MOST_STOCK),
        };
        if form.is_valid() {
            details.save(db, product.id)?;
            change_stock(db, product.id, "", stock - product.stock)?;
            return visit
                .redirect_with(&visit.request.path, Flash::done("The product has been saved."));
        }
    }
    page(visit, &product.name, &Editor { product: Some(&product), has_variants, categories, form })
}

/// The reviews' list, narrowed to a product.
pub fn reviews_url(product: &Product) -> String {
    form_of(&[("product", &product.name)]).url("/reviews")
}

#[derive(Template)]
#[template(path = "product.html")]
struct Editor<'a> {
    product: Option<&'a Product>,
    /// Its stock is then theirs, and is not edited here.
    has_variants: bool,
    categories: Vec<String>,
    form: Form,
}

struct Details {
    name: String,
    sku: String,
    brand: String,
    category: String,
    description: String,
    price: Money,
    sale: Option<Money>,
    is_enabled: bool,
}

impl Details {
    fn read(db: &Connection, form: &mut Form, id: i64, categories: &[String]) -> Result<Self> {
        let least = least_price(db, id)?;
        let details = Self {
            name: form.required("name", "a name", 120),
            sku: if form.has("sku") {
                form.optional("sku", 30).to_uppercase()
            } else {
                format!("WRN-{id:06}")
            },
            brand: form.required("brand", "a brand", 40),
            category: form.one_of("category", "a category", categories.iter().map(String::as_str)),
            description: form.optional("description", 4_000),
            price: amount(form, "price", least),
            sale: optional_amount(form, "sale", least),
            is_enabled: form.one_of("status", "a status", STATUSES) == STATUSES[0],
        };
        if details.sale.is_some_and(|sale| sale >= details.price) {
            form.refuse("sale", "Enter a sale price below the regular price, or none.");
        }
        for (column, value) in [("name", &details.name), ("sku", &details.sku)] {
            let sql = format!(
                "SELECT count(*) FROM shop_products WHERE {column} = ? COLLATE NOCASE AND id <> ?"
            );
            if db.value(&sql, params![value, id])? {
                form.refuse(column, "Another product already has this.");
            }
        }
        Ok(details)
    }

    fn save(&self, db: &Connection, id: i64) -> Result<()> {
        let Self { name, sku, brand, category, description, price, sale, is_enabled } = self;
        db.run(
            "UPDATE shop_products SET name = ?, sku = ?, brand = ?, description = ?, price_cents = ?, was_cents = ?,
                 category_id = (SELECT id FROM shop_categories WHERE name = ?) WHERE id = ?",
            params![name, sku, brand, description, sale.unwrap_or(*price), sale.map(|_| price), category, id],
        )?;
        set_enabled(db, id, *is_enabled)?;
        reindex(db, id)
    }
}

/// Makes the row with what [`Details::save`] never changes. Its picture is its category's.
fn create(
    db: &Connection,
    id: i64,
    details: &Details,
    stock: i64,
    options: &[Choice],
) -> Result<()> {
    let drawing: String =
        db.value("SELECT picture FROM shop_categories WHERE name = ?", [&details.category])?;
    let color = options.iter().find_map(|option| option.color.as_deref());
    let picture = color.map_or_else(|| drawing.clone(), |color| recolored(&drawing, color));
    let mut address = slug(&details.name).replace(|letter: char| !letter.is_ascii(), "");
    while address.is_empty()
        || db.value("SELECT count(*) FROM shop_products WHERE slug = ?", [&address])?
    {
        address = slug(&format!("{address} {id}"));
    }
    db.run(
        "INSERT INTO shop_products
         SELECT ?, id, '', 0, NULL, ?, 0, 0, 0, ?, ?, '', '', ?, ?, '', '' FROM shop_categories WHERE name = ?",
        params![id, stock, !options.is_empty(), Moment::tick(db)?, address, picture, details.category],
    )?;
    options.iter().try_for_each(|option| add_option(db, id, option))
}

fn stored(db: &Connection, product: &Product) -> Result<Form> {
    let shown = |column| {
        db.value::<String>(
            &format!("SELECT {column} FROM admin_products WHERE id = ?"),
            [product.id],
        )
    };
    Ok(form_of(&[
        ("name", &product.name),
        ("sku", &product.sku),
        ("brand", &product.brand),
        ("category", &shown("category")?),
        ("description", &product.description),
        ("price", &decimal(product.was_cents.unwrap_or(product.price_cents))),
        ("sale", &product.was_cents.map(|_| decimal(product.price_cents)).unwrap_or_default()),
        ("stock", &product.stock.to_string()),
        ("status", &shown("status")?),
    ]))
}

fn color_choices<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    tiltyard_shop::colors().iter().map(|(name, _)| (name.as_str(), name.as_str()))
}
