//! A customer's cart, and what has been chosen for its checkout.

use rusqlite::{Connection, Result, ToSql, params};
use tiltyard_kit::{Sql, record};

use crate::address::Entry;
use crate::catalog::{ON_OFFER, Product, Variant};
use crate::order::Line;
use crate::pricing::{Coupon, PriceRule, Shipping, Totals};
use crate::stock::Stocked;

pub struct Cart {
    pub customer_id: i64,
    pub lines: Vec<Line>,
    pub coupon: Option<Coupon>,
    pub rules: Vec<PriceRule>,
    pub address: Option<Entry>,
    pub shipping: Option<&'static Shipping>,
}

impl Cart {
    pub fn load(db: &Connection, customer_id: i64) -> Result<Self> {
        let lines = "(SELECT item.*, name, slug, sku,
                price_cents + coalesce(variant.extra_cents, item.extra_cents) AS unit_cents
            FROM shop_cart_items item JOIN shop_products product ON product.id = item.product_id
            LEFT JOIN shop_variants variant USING (product_id, options)
            WHERE customer_id = ?) ORDER BY id";
        let chosen: Chosen =
            db.first("shop_checkouts WHERE customer_id = ?", [customer_id])?.unwrap_or_default();
        Ok(Self {
            customer_id,
            lines: db.all(lines, [customer_id])?,
            coupon: db.first("shop_coupons WHERE code = ?", [chosen.coupon])?,
            rules: PriceRule::in_force(db, customer_id)?,
            address: Entry::find(db, customer_id, chosen.address_id)?,
            shipping: chosen.shipping_method.as_deref().and_then(Shipping::named),
        })
    }

    pub fn totals(&self) -> Totals {
        Totals::new(&self.lines, self.coupon.as_ref(), &self.rules, self.shipping)
    }

    /// Why the cart cannot hold that many more of the product with those options, if it cannot.
    pub fn shortage(
        &self,
        db: &Connection,
        product: &Product,
        options: &str,
        more: i64,
    ) -> Result<Option<String>> {
        let Product { id, name, stock, .. } = product;
        if db.value(&format!("SELECT count(*) = 0 FROM {ON_OFFER} AND id = ?"), [id])? {
            return Ok(Some(format!("{name} is no longer sold.")));
        }
        let same = || self.lines.iter().filter(|line| line.product_id == *id);
        let of_product = lack(name, *stock, same().map(|line| line.quantity).sum(), more);
        let variants = Stocked::of(db, *id)?;
        if of_product.is_some() || variants.is_empty() {
            return Ok(of_product);
        }
        let name = format!("{name} ({options})");
        let held = same().filter(|line| line.options == options).map(|line| line.quantity).sum();
        Ok(match variants.iter().find(|variant| variant.options == options) {
            Some(variant) => lack(&name, variant.stock, held, more),
            None => Some(format!("We do not carry {name}.")),
        })
    }

    pub fn add(
        &self,
        db: &Connection,
        product: &Product,
        variant: &Variant,
        quantity: i64,
    ) -> Result<()> {
        let sql = "INSERT INTO shop_cart_items VALUES (NULL, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET quantity = quantity + excluded.quantity";
        let Variant { options, extra, picture } = variant;
        db.run(sql, params![self.customer_id, product.id, options, quantity, extra, picture])
            .map(drop)
    }

    /// `column` is one of `shop_checkouts`.
    pub fn choose(&self, db: &Connection, column: &'static str, value: impl ToSql) -> Result<()> {
        let sql = format!(
            "INSERT INTO shop_checkouts (customer_id, {column}) VALUES (?1, ?2)
             ON CONFLICT DO UPDATE SET {column} = ?2"
        );
        db.run(&sql, params![self.customer_id, value]).map(drop)
    }

    pub fn clear(&self, db: &Connection) -> Result<()> {
        db.run("DELETE FROM shop_cart_items WHERE customer_id = ?", [self.customer_id])?;
        db.run("DELETE FROM shop_checkouts WHERE customer_id = ?", [self.customer_id]).map(drop)
    }
}

fn lack(name: &str, stock: i64, held: i64, more: i64) -> Option<String> {
    match (stock, held) {
        _ if held + more <= stock => None,
        (0, _) => Some(format!("{name} is out of stock.")),
        (_, 0) => Some(format!("We have only {stock} of {name} in stock.")),
        _ => Some(format!("We have only {stock} of {name} in stock, and your cart holds {held}.")),
    }
}

record! {
    #[derive(Default)]
    struct Chosen {
        coupon: Option<String>,
        address_id: Option<i64>,
        shipping_method: Option<String>,
    }
}
