//! What an order costs. `data/content.toml` tells customers the same rules.

use askama::Template;
use askama::filters::HtmlSafe;
use tiltyard_kit::{Moment, Money, record};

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
    #[derive(Template)]
    #[template(path = "parts/totals.html")]
    pub struct Totals {
        pub subtotal_cents: Money,
        /// Only if it gave a discount.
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

impl Totals {
    pub fn new(lines: &[Line], coupon: Option<&Coupon>, shipping: Option<&Shipping>) -> Self {
        let subtotal: Money = lines.iter().map(Line::total).sum();
        let coupon = coupon.filter(|coupon| subtotal >= coupon.minimum_cents);
        let discount = subtotal.percent(coupon.map_or(0, |coupon| coupon.percent));
        let goods = subtotal - discount;
        let shipping = shipping.map(|method| method.cost(goods));
        let tax = goods.percent(TAX_PERCENT);
        Self {
            subtotal_cents: subtotal,
            coupon: coupon.map(|coupon| coupon.code.clone()),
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
