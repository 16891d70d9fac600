//! Two years of orders, numbered in the order in which they were placed.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql};

use super::customers::Customer;
use super::days_ago;
use super::products::Made;
use crate::catalog::Product;
use crate::order::{CANCEL_REASONS, Line, NewOrder, Status};
use crate::pricing::{Coupon, SHIPPING, Totals};

pub fn generate(
    db: &Connection,
    dice: &mut Dice,
    products: &[Made],
    customers: &[Customer],
) -> Result<()> {
    let mut plans = usual_plans(dice, &customers[0]);
    for _ in 0..700 {
        let (customer, age_days) = (dice.pick(&customers[1..]), dice.within(1..=730));
        let status = match age_days {
            1..=2 => Status::Pending,
            3 => Status::Processing,
            4..=5 => Status::Shipped,
            _ => dice.weighted(&[
                (Status::Delivered, 88),
                (Status::Canceled, 8),
                (Status::Refunded, 4),
            ]),
        };
        plans.push(Plan::new(dice, customer, age_days, status));
    }
    plans.sort_by_key(|plan| plan.placed_at);

    let old: Vec<_> = products.iter().filter(|product| product.age_days > 730).collect();
    let favorites: Vec<_> = dice.sample(&old, 5).into_iter().copied().collect();
    let coupon: Option<Coupon> = db.first("shop_coupons WHERE code LIKE 'WELCOME%'", [])?;
    let mut number = dice.within(200_000..=800_000);
    for plan in plans {
        number += dice.within(1..=9);
        let favorites = if plan.customer.id == customers[0].id { &favorites[..] } else { &[] };
        let lines = lines(db, dice, &plan, products, favorites)?;
        let coupon = coupon.as_ref().filter(|_| dice.chance(12));
        plan.place(db, dice, number, &lines, coupon)?;
    }
    Ok(())
}

struct Plan<'a> {
    customer: &'a Customer,
    age_days: i64,
    placed_at: Moment,
    status: Status,
}

/// Every status occurs, and no two orders share a day.
fn usual_plans<'a>(dice: &mut Dice, customer: &'a Customer) -> Vec<Plan<'a>> {
    use Status::{Canceled, Delivered, Pending, Processing, Refunded, Shipped};
    let mut history = vec![(1, Pending), (2, Pending), (3, Pending), (4, Processing), (5, Shipped)];
    let count = 34 + dice.below(6);
    let statuses =
        [Canceled; 5].into_iter().chain([Refunded; 2]).chain(std::iter::repeat(Delivered));
    history.extend(dice.sample(&Vec::from_iter(9..=730), count).into_iter().copied().zip(statuses));
    history
        .into_iter()
        .map(|(age_days, status)| Plan::new(dice, customer, age_days, status))
        .collect()
}

impl<'a> Plan<'a> {
    fn new(dice: &mut Dice, customer: &'a Customer, age_days: i64, status: Status) -> Self {
        Self { customer, age_days, placed_at: days_ago(dice, age_days), status }
    }

    fn place(
        &self,
        db: &Connection,
        dice: &mut Dice,
        number: i64,
        lines: &[Line],
        coupon: Option<&Coupon>,
    ) -> Result<()> {
        // Anything faster would make an open order overdue.
        let method =
            if self.status.is_open() { 0 } else { dice.weighted(&[(0, 60), (1, 28), (2, 12)]) };
        let shipping = &SHIPPING[method];
        let addresses = &self.customer.addresses;
        NewOrder {
            number: Some(number),
            customer_id: self.customer.id,
            placed_at: self.placed_at,
            address: if dice.chance(70) { &addresses[0] } else { dice.pick(addresses) },
            shipping,
            payment: dice.pick::<String>(&self.customer.cards),
            totals: &Totals::new(lines, coupon, &[], Some(shipping)),
            lines,
        }
        .save(db)?;
        let has_shipped =
            matches!(self.status, Status::Shipped | Status::Delivered | Status::Refunded);
        let tracking = has_shipped.then(|| dice.phrase("WF{10000..99999}{10000..99999}US"));
        let reason = (self.status == Status::Canceled).then(|| *dice.pick(&CANCEL_REASONS));
        let sql = "UPDATE shop_orders SET status = ?, tracking = ?, cancel_reason = ? WHERE id = ?";
        db.run(sql, params![self.status, tracking, reason, number]).map(drop)
    }
}

fn lines(
    db: &Connection,
    dice: &mut Dice,
    plan: &Plan,
    products: &[Made],
    favorites: &[&Made],
) -> Result<Vec<Line>> {
    let count = dice.weighted(&[(1, 34), (2, 33), (3, 21), (4, 12)]);
    let mut lines: Vec<Line> = Vec::new();
    while lines.len() < count {
        let again = !favorites.is_empty() && dice.chance(16);
        let made = if again { *dice.pick(favorites) } else { dice.pick(products) };
        if made.age_days <= plan.age_days || lines.iter().any(|line| line.product_id == made.id) {
            continue;
        }
        let product = Product::by_id(db, made.id)?;
        // So that a canceled order can always be placed again.
        if plan.status == Status::Canceled && product.stock < 3 {
            continue;
        }
        let groups = product.option_groups(db)?;
        let variant = product.variant(groups.iter().map(|group| dice.pick(&group.choices)));
        // Today's sales had not begun.
        let price = product.was_cents.unwrap_or(product.price_cents);
        lines.push(Line {
            id: 0,
            product_id: product.id,
            quantity: dice.weighted(&[(1, 78), (2, 16), (3, 6)]),
            unit_cents: price + variant.extra,
            options: variant.options,
            picture: variant.picture,
            name: product.name,
            slug: product.slug,
            sku: product.sku,
        });
    }
    Ok(lines)
}
