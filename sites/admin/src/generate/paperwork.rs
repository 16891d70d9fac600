//! The invoices, shipments, refunds, holds and notes that follow from each order's status.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Sql};
use tiltyard_shop::USUAL_CUSTOMER_ID;

use super::vocabulary::WORDS;
use crate::fulfilment::{CARRIERS, ON_HOLD, REFUND_REASONS, SUSPECTED_FRAUD};
use crate::sql::column;

pub fn generate(db: &Connection, dice: &mut Dice, staff: &[String]) -> Result<()> {
    db.run(
        "INSERT INTO admin_invoices
         SELECT ? + row_number() OVER (ORDER BY id), id, datetime(placed_at, '+40 minutes')
         FROM shop_orders WHERE status NOT IN ('Pending', 'Canceled')",
        [dice.within(10_000..=40_000)],
    )?;
    db.run(
        "INSERT INTO admin_shipments
         SELECT ? + row_number() OVER (ORDER BY id), id, ?, tracking, datetime(placed_at, '+7 hours')
         FROM shop_orders WHERE tracking NOT NULL",
        params![dice.within(50_000..=80_000), CARRIERS[0]],
    )?;
    let refunded = "SELECT id FROM shop_orders WHERE status = 'Refunded' ORDER BY arrives_at, id";
    for (number, order) in (dice.within(1_000..=8_000)..).zip(column::<i64>(db, refunded, [])?) {
        db.run(
            "INSERT INTO admin_refunds SELECT ?, id, ?, min(datetime(arrives_at, '+5 days'), ?)
             FROM shop_orders WHERE id = ?",
            params![number, dice.pick(&REFUND_REASONS), Moment::TODAY.plus_seconds(-3_600), order],
        )?;
    }

    let note = |dice: &mut Dice, order: i64, patterns: &[String]| {
        let pattern = dice.pick(patterns);
        db.run(
            "INSERT INTO shop_order_notes SELECT NULL, id, ?, ?, 0, datetime(placed_at, '+25 minutes')
             FROM shop_orders WHERE id = ?",
            params![dice.pick(staff), dice.phrase(pattern), order],
        )
    };
    let orders_that_are = |status: &str| {
        let sql = "SELECT id FROM shop_orders WHERE customer_id <> ? AND status = ? ORDER BY id";
        column::<i64>(db, sql, params![USUAL_CUSTOMER_ID, status])
    };
    for (index, order) in dice.sample(&orders_that_are("Pending")?, 9).into_iter().enumerate() {
        let (kind, patterns) = match index % 2 {
            0 => (ON_HOLD, &WORDS.hold_notes),
            _ => (SUSPECTED_FRAUD, &WORDS.fraud_notes),
        };
        db.run("INSERT INTO admin_holds VALUES (?, ?)", params![order, kind])?;
        note(dice, *order, patterns)?;
    }
    for (status, count) in [("Processing", 4), ("Delivered", 90)] {
        for order in dice.sample(&orders_that_are(status)?, count) {
            note(dice, *order, &WORDS.order_notes)?;
        }
    }
    Ok(())
}
