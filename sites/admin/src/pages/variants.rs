//! A product's variants: their prices and stock, and adding and removing them.

use askama::Template;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Flash, Form, Money, PageError, Reply, Sql, Visit, count_of};
use tiltyard_shop::catalog::{COLOR, Choice, OptionGroup, Product};
use tiltyard_shop::stock::Stocked;

use super::fields::{amount, decimal};
use super::{in_path, page};
use crate::inventory::{
    MOST_STOCK, add_option, add_variant, change_stock, combinations, palette, plain_choice, reindex,
};

pub fn variants(visit: &Visit) -> Reply {
    let (db, product) = (visit.db, in_path::<Product>(visit, "shop_products")?);
    let mut editor = Editor {
        groups: product.option_groups(db)?,
        variants: Stocked::of(db, product.id)?,
        form: visit.request.form.clone(),
        product: &product,
    };
    if visit.request.is_post {
        let is_split = !editor.variants.is_empty();
        let flash = match (visit.request.form.get("action"), visit.request.form.number("remove")) {
            (_, Some(id)) => editor.remove(db, id)?,
            ("split", _) if !is_split && !editor.groups.is_empty() => editor.split(db)?,
            ("save", _) if is_split => editor.save(db)?,
            ("add", _) if is_split => editor.add(db)?,
            _ => return Err(PageError::NotFound),
        };
        if editor.form.is_valid() {
            return visit.redirect_with(&visit.request.path, flash);
        }
    }
    page(visit, &product.name, &editor)
}

/// A new value of an option, if one was typed. Commas and colons separate options in a cart.
pub fn option_value(form: &mut Form, name: &str) -> Option<String> {
    let value = form.optional(name, 20);
    if value.contains([',', ':']) {
        form.refuse(name, "Enter one value, without commas or colons.");
    }
    Some(value).filter(|value| !value.is_empty())
}

const MOST_VARIANTS: usize = 150;

#[derive(Template)]
#[template(path = "variants.html")]
struct Editor<'a> {
    product: &'a Product,
    groups: Vec<OptionGroup>,
    variants: Vec<Stocked>,
    form: Form,
}

/// A variant as a row of the form.
struct Row {
    id: i64,
    values: Vec<String>,
    price: Input,
    stock: Input,
}

struct Input {
    name: String,
    value: String,
    problem: Option<String>,
}

impl Editor<'_> {
    fn rows(&self) -> Vec<Row> {
        let input = |name: String, stored: String| Input {
            value: if self.form.get("action") == "save" {
                self.form.get(&name).into()
            } else {
                stored
            },
            problem: self.form.problem(&name).map(str::to_owned),
            name,
        };
        let row = |variant: &Stocked| Row {
            id: variant.id,
            values: variant
                .options
                .split(", ")
                .filter_map(|it| Some(it.split_once(": ")?.1.into()))
                .collect(),
            price: input(
                format!("price-{}", variant.id),
                decimal(self.product.price_cents + variant.extra_cents),
            ),
            stock: input(format!("stock-{}", variant.id), variant.stock.to_string()),
        };
        self.variants.iter().map(row).collect()
    }

    /// The values that a new variant can be given without typing one.
    fn offered(&self, group: &OptionGroup) -> Vec<Choice> {
        let is_new = |color: &Choice| group.choices.iter().all(|known| known.value != color.value);
        let colors = palette().filter(|color| group.name == COLOR && is_new(color));
        group.choices.iter().cloned().chain(colors).collect()
    }

    fn is_ticked(&self, group: &OptionGroup, choice: &Choice) -> bool {
        self.form.all(&group.field).contains(&choice.value.as_str())
    }

    /// Gives each combination an equal share of the stock.
    fn split(&self, db: &Connection) -> Result<Flash> {
        let all = combinations(&self.groups);
        let count = all.len() as i64;
        for (index, choices) in (0..).zip(all) {
            add_variant(db, self.product, choices, (self.product.stock + index) / count)?;
        }
        Ok(Flash::done(format!("The stock has been shared among {}.", count_of(count, "variant"))))
    }

    fn save(&mut self, db: &Connection) -> Result<Flash> {
        let mut read = |variant: &Stocked| {
            let price = amount(&mut self.form, &format!("price-{}", variant.id), Money(1));
            (
                price,
                self.form.whole_number(
                    &format!("stock-{}", variant.id),
                    "a quantity",
                    0..=MOST_STOCK,
                ),
            )
        };
        let typed: Vec<_> = self.variants.iter().map(&mut read).collect();
        for (variant, (price, stock)) in
            self.variants.iter().zip(typed).filter(|_| self.form.is_valid())
        {
            let sql = "UPDATE shop_variants SET extra_cents = ? WHERE id = ?";
            db.run(sql, params![price - self.product.price_cents, variant.id])?;
            change_stock(db, self.product.id, &variant.options, stock - variant.stock)?;
        }
        Ok(Flash::done("The variants have been saved."))
    }

    /// Adds each combination of the chosen values that is missing.
    fn add(&mut self, db: &Connection) -> Result<Flash> {
        let mut chosen = Vec::new();
        for group in &self.groups {
            let typed = option_value(&mut self.form, &format!("new-{}", group.field))
                .filter(|_| group.name != COLOR);
            let is_typed = |choice: &Choice| {
                typed.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&choice.value))
            };
            let mut choices = self.offered(group);
            choices.retain(|choice| self.is_ticked(group, choice) || is_typed(choice));
            if !choices.iter().any(is_typed) {
                choices.extend(typed.iter().map(|value| plain_choice(&group.name, value)));
            }
            if choices.is_empty() {
                self.form.refuse(&group.field, "Choose at least one value.");
            }
            chosen.push(OptionGroup {
                name: group.name.clone(),
                field: group.field.clone(),
                choices,
            });
        }
        let stock = self.form.whole_number("quantity", "a quantity", 0..=MOST_STOCK);
        let wanted = combinations(&chosen);
        if !self.form.is_valid() || self.variants.len() + wanted.len() > MOST_VARIANTS {
            return Ok(Flash::problem(format!(
                "A product can have up to {MOST_VARIANTS} variants."
            )));
        }
        for choice in chosen.iter().flat_map(|group| &group.choices) {
            add_option(db, self.product.id, choice)?;
        }
        let mut added = 0;
        for choices in wanted {
            added += i64::from(add_variant(db, self.product, choices, stock)?);
        }
        self.settle(db)?;
        Ok(match added {
            0 => Flash::problem("The product already has those variants."),
            _ => Flash::done(format!("Added {}.", count_of(added, "variant"))),
        })
    }

    fn remove(&self, db: &Connection, id: i64) -> Result<Flash> {
        let sql = "DELETE FROM shop_variants AS variant WHERE id = ? AND product_id = ? AND options NOT IN
            (SELECT options FROM shop_order_items WHERE product_id = variant.product_id)";
        if self.variants.len() < 2 || db.run(sql, [id, self.product.id])? == 0 {
            return Ok(Flash::problem(
                "A variant that has been ordered, or is the only one, cannot be removed. Set its stock to 0.",
            ));
        }
        self.settle(db).map(|()| Flash::done("The variant has been removed."))
    }

    /// Brings the product's stock, options and search words into line with its variants.
    fn settle(&self, db: &Connection) -> Result<()> {
        db.run(
            "UPDATE shop_products SET stock = (SELECT sum(stock) FROM shop_variants WHERE product_id = ?1) WHERE id = ?1",
            [self.product.id],
        )?;
        db.run(
            "DELETE FROM shop_options WHERE product_id = ?1 AND NOT EXISTS (SELECT 1 FROM shop_variants
             WHERE product_id = ?1 AND instr(', ' || options || ',', ', ' || name || ': ' || value || ','))",
            [self.product.id],
        )?;
        reindex(db, self.product.id)
    }
}
