//! What an order costs. `data/content.toml` tells customers the same rules.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Money, Sql, record};

use crate::order::Line;

pub struct Shipping {
    pub name: &'static str,
    pub days: i64,
    price: Money,
    free_from: Option<Money>,
}

pub const FREE_SHIPPING_FROM: Money = Money(7_500);

pub static SHIPPING: [Shipping; 3] = [
    Shipping { name: "Standard", days: 6, price: Money(599), free_from: Some(FREE_SHIPPING_FROM) },
    Shipping { name: "Express", days: 3, price: Money(1_499), free_from: None },
    Shipping { name: "Overnight", days: 1, price: Money(2_999), free_from: None },
];

record! {
    pub struct Coupon {
        pub code: String,
        pub percent: i64,
        pub minimum_cents: Money,
        pub expires_at: Moment,
    }
}

record! {
    /// A discount that needs no code.
    pub struct PriceRule {
        pub name: String,
        pub percent: i64,
        pub off_cents: Money,
        pub minimum_cents: Money,
    }
}

record! {
    #[derive(Template)]
    #[template(path = "parts/totals.html")]
    pub struct Totals {
        pub subtotal_cents: Money,
        /// The code or price rule that gave a discount, if any did.
        pub coupon: Option<String>,
        pub discount_cents: Money,
        /// Unknown until a method is chosen.
        pub shipping_cents: Option<Money>,
        pub tax_cents: Money,
        pub total_cents: Money,
    }
}

impl HtmlSafe for Totals {}

impl Shipping {
    pub fn named(name: &str) -> Option<&'static Self> {
        SHIPPING.iter().find(|method| method.name == name)
    }

    pub fn cost(&self, goods: Money) -> Money {
        if self.free_from.is_some_and(|least| goods >= least) { Money(0) } else { self.price }
    }
}

impl PriceRule {
    /// Those that hold for the customer today.
    pub fn in_force(db: &Connection, customer_id: i64) -> Result<Vec<Self>> {
        let from = "shop_price_rules WHERE is_active
            AND date(?1) BETWEEN coalesce(starts_on, '0') AND coalesce(ends_on, '9')
            AND instr(customer_groups, coalesce(
                (SELECT name FROM shop_customer_groups WHERE customer_id = ?2), 'General'))
            ORDER BY id";
        db.all(from, params![Moment::TODAY, customer_id])
    }
}

impl Totals {
    /// Discounts do not add up: the largest counts.
    pub fn new(
        lines: &[Line],
        coupon: Option<&Coupon>,
        rules: &[PriceRule],
        shipping: Option<&Shipping>,
    ) -> Self {
        let subtotal: Money = lines.iter().map(Line::total).sum();
        let by_rules = rules.iter().filter(|rule| subtotal >= rule.minimum_cents).map(|rule| {
            (&rule.name, subtotal.min(subtotal.percent(rule.percent) + rule.off_cents))
        });
        let by_coupon = coupon
            .filter(|coupon| subtotal >= coupon.minimum_cents)
            .map(|coupon| (&coupon.code, subtotal.percent(coupon.percent)));
        let best = by_rules.chain(by_coupon).max_by_key(|(_, discount)| *discount);
        let discount = best.map_or(Money(0), |(_, discount)| discount);
        let goods = subtotal - discount;
        let shipping = shipping.map(|method| method.cost(goods));
        let tax = goods.percent(TAX_PERCENT);
        Self {
            subtotal_cents: subtotal,
            coupon: best.map(|(name, _)| name.clone()),
            discount_cents: discount,
            shipping_cents: shipping,
            tax_cents: tax,
            total_cents: goods + tax + shipping.unwrap_or_default(),
        }
    }

    /// The items, after any discount.
    pub fn goods(&self) -> Money {
        self.subtotal_cents - self.discount_cents
    }
}

const TAX_PERCENT: i64 = 7;
