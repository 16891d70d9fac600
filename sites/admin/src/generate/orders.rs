//! More orders of other customers, in the gaps of the shop's numbering. They give the store regulars,
//! best sellers and a queue of open orders.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql, record};
use tiltyard_shop::address::Address;
use tiltyard_shop::catalog::{OptionGroup, Product};
use tiltyard_shop::order::{CANCEL_REASONS, Line, NewOrder, Status};
use tiltyard_shop::pricing::{Coupon, SHIPPING, Totals};

use super::{old_products, other_customers};

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<()> {
    let customers = other_customers(db)?;
    let customers: Vec<_> = dice.sample(&customers, customers.len()).into_iter().copied().collect();
    let open = open_plans(dice, &customers);
    let closed = closed_plans(db, dice, &customers)?;
    assign_groups(db, dice, &customers)?;

    let slots = free_slots(db)?;
    let (earlier, latest) = slots.split_at(slots.len() - open.len());
    let earlier: Vec<_> = earlier.iter().filter(|slot| slot.seconds < -7 * DAY).collect();
    let mut orders: Vec<_> =
        dice.sample(&earlier, closed.len()).into_iter().copied().zip(closed).collect();
    orders.extend(latest.iter().zip(open));
    orders.sort_by_key(|(slot, _)| slot.id);

    let counter = Counter::open(db, dice)?;
    orders.into_iter().try_for_each(|(slot, plan)| counter.place(dice, slot, plan))
}

const DAY: i64 = 86_400;
const REGULARS: usize = 6;
const FREQUENT: usize = 36;

/// A customer, and what became of the order.
type Plan = (i64, Status);

record! {
    /// An order number, and its time counted from today.
    struct Slot {
        id: i64,
        seconds: i64,
    }
}

/// The unused numbers, at times that keep numbers rising with time.
fn free_slots(db: &Connection) -> Result<Vec<Slot>> {
    let from =
        "(SELECT id, unixepoch(placed_at) - unixepoch(?) AS seconds FROM shop_orders) ORDER BY id";
    let taken: Vec<Slot> = db.all(from, [Moment::TODAY])?;
    let mut free = Vec::new();
    for (before, after) in taken.iter().zip(&taken[1..]) {
        let step = (after.seconds - before.seconds) / (after.id - before.id);
        let between = (before.id + 1..after.id).filter(|_| step > 0);
        free.extend(
            between.map(|id| Slot { id, seconds: before.seconds + step * (id - before.id) }),
        );
    }
    Ok(free)
}

/// Oldest first. Few enough customers share them that some have several.
fn open_plans(dice: &mut Dice, customers: &[i64]) -> Vec<Plan> {
    let waiting = [vec![Status::Pending; 32], vec![Status::Processing; 12]].concat();
    let statuses = [&Status::Shipped; 8].into_iter().chain(dice.sample(&waiting, waiting.len()));
    statuses.map(|status| (*dice.pick(&customers[30..52]), *status)).collect()
}

fn closed_plans(db: &Connection, dice: &mut Dice, customers: &[i64]) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    let mut add = |customer, status, count| plans.extend((0..count).map(|_| (customer, status)));
    let (regulars, rest) = customers.split_at(REGULARS);
    let (frequent, occasional) = rest.split_at(FREQUENT);
    // No two regulars tie, and all have had more than the usual customer.
    let mut goal = 33;
    for &customer in regulars {
        goal += dice.within(1..=3);
        let sql = "SELECT count(*) FROM shop_orders WHERE customer_id = ? AND status = 'Delivered'";
        add(customer, Status::Delivered, goal - db.value::<i64>(sql, [customer])?);
        add(customer, Status::Canceled, dice.within(0..=4));
    }
    for (rank, &customer) in frequent.iter().enumerate() {
        add(customer, Status::Delivered, dice.within(4..=14));
        add(customer, Status::Canceled, dice.within(if rank == 0 { 11..=15 } else { 0..=3 }));
        add(customer, Status::Refunded, dice.within(0..=1));
    }
    for _ in 0..dice.within(260..=340) {
        let fates = [(Status::Delivered, 90), (Status::Canceled, 5), (Status::Refunded, 5)];
        add(*dice.pick(occasional), dice.weighted(&fates), 1);
    }
    Ok(plans)
}

fn assign_groups(db: &Connection, dice: &mut Dice, customers: &[i64]) -> Result<()> {
    for (rank, customer) in customers.iter().take(REGULARS + FREQUENT).enumerate() {
        let group = match rank {
            ..REGULARS => "Wholesale",
            _ => dice.weighted(&[("Trade", 4), ("Staff", 1)]),
        };
        db.run("INSERT INTO shop_customer_groups VALUES (?, ?)", params![customer, group])?;
    }
    Ok(())
}

/// Where the orders are placed.
struct Counter<'a> {
    db: &'a Connection,
    range: Vec<(Product, Vec<OptionGroup>)>,
    coupon: Option<Coupon>,
}

impl<'a> Counter<'a> {
    fn open(db: &'a Connection, dice: &mut Dice) -> Result<Self> {
        let mut range = Vec::new();
        for id in dice.sample(&old_products(db)?, 220) {
            let product = Product::by_id(db, *id)?;
            let groups = product.option_groups(db)?;
            range.push((product, groups));
        }
        Ok(Self { db, range, coupon: db.first("shop_coupons WHERE code LIKE 'WELCOME%'", [])? })
    }

    fn place(&self, dice: &mut Dice, slot: &Slot, (customer_id, status): Plan) -> Result<()> {
        let db = self.db;
        let address: Option<Address> =
            db.first("shop_addresses WHERE customer_id = ?", [customer_id])?;
        let card: String =
            db.value("SELECT label FROM shop_cards WHERE customer_id = ?", [customer_id])?;
        let method = if status.is_open() { 0 } else { dice.weighted(&[(0, 60), (1, 28), (2, 12)]) };
        let (shipping, lines) = (&SHIPPING[method], self.lines(dice, slot));
        let coupon = self.coupon.as_ref().filter(|_| dice.chance(12));
        NewOrder {
            number: Some(slot.id),
            customer_id,
            placed_at: Moment::TODAY.plus_seconds(slot.seconds),
            address: &address.ok_or(rusqlite::Error::QueryReturnedNoRows)?,
            shipping,
            payment: &card,
            totals: &Totals::new(&lines, coupon, &[], Some(shipping)),
            lines: &lines,
        }
        .save(db)?;
        let has_shipped = matches!(status, Status::Shipped | Status::Delivered | Status::Refunded);
        let tracking =
            has_shipped.then(|| format!("WF{}US", dice.within(1_000_000_000..=4_999_999_999)));
        let reason = (status == Status::Canceled).then(|| *dice.pick(&CANCEL_REASONS));
        // An open order is never overdue.
        let soonest = status.is_open().then(|| Moment::TODAY.plus_days(3));
        let sql = "UPDATE shop_orders SET status = ?, tracking = ?, cancel_reason = ?,
            arrives_at = max(arrives_at, coalesce(?, '')) WHERE id = ?";
        db.run(sql, params![status, tracking, reason, soonest, slot.id]).map(drop)
    }

    /// Each month has its own few hits.
    fn lines(&self, dice: &mut Dice, slot: &Slot) -> Vec<Line> {
        let first_hit = (-slot.seconds / (30 * DAY)) as usize * 3;
        let mut lines: Vec<Line> = Vec::new();
        for _ in 0..dice.weighted(&[(1, 32), (2, 32), (3, 22), (4, 14)]) {
            let index = match dice.chance(35) {
                true => first_hit + dice.weighted(&[(0, 9), (1, 6), (2, 4), (3, 2)]),
                false => dice.below(self.range.len()),
            };
            let (product, groups) = &self.range[index];
            if lines.iter().any(|line| line.product_id == product.id) {
                continue;
            }
            let variant = product.variant(groups.iter().map(|group| dice.pick(&group.choices)));
            lines.push(Line {
                id: 0,
                product_id: product.id,
                name: product.name.clone(),
                slug: product.slug.clone(),
                sku: product.sku.clone(),
                options: variant.options,
                picture: variant.picture,
                quantity: dice.weighted(&[(1, 66), (2, 19), (3, 8), (4, 4), (6, 3)]),
                unit_cents: product.was_cents.unwrap_or(product.price_cents) + variant.extra,
            });
        }
        lines
    }
}
