//! The front page: how the store is doing, and what waits for staff.

use askama::Template;
use tiltyard_kit::{Moment, Money, PageError, Reply, Sql, Visit, record};

use super::orders::BRIEF;
use super::page;
use crate::grid::{Column, Kind, Table};

pub fn dashboard(visit: &Visit) -> Reply {
    let db = visit.db;
    let figures = "(SELECT count(*) AS orders, coalesce(sum(total_cents), 0) AS sales,
            (SELECT count(*) FROM admin_orders WHERE status = 'Pending') AS pending_orders,
            (SELECT count(*) FROM shop_held_reviews WHERE status = 'Pending') AS pending_reviews,
            (SELECT count(*) FROM shop_products WHERE stock = 0) AS sold_out
        FROM shop_orders WHERE placed_at >= date(?, '-30 days') AND status <> 'Canceled')";
    let months = "(SELECT min(placed_at) AS start, sum(total_cents) AS sales FROM shop_orders
        WHERE placed_at >= date(?, 'start of month', '-11 months') AND status <> 'Canceled'
        GROUP BY substr(placed_at, 1, 7)) ORDER BY start";
    let dashboard = Dashboard {
        figures: db.first(figures, [Moment::TODAY])?.ok_or(PageError::NotFound)?,
        months: db.all(months, [Moment::TODAY])?,
        orders: Table::query(
            db,
            "Latest orders",
            BRIEF,
            "admin_orders ORDER BY id DESC LIMIT 6",
            [],
        )?,
        terms: Table::query(
            db,
            "Top search terms",
            TERMS,
            "admin_searches ORDER BY uses DESC LIMIT 5",
            [],
        )?,
    };
    page(visit, "Dashboard", &dashboard)
}

const TERMS: &[Column] = &[
    Column::new("term", "Term", Kind::Text),
    Column::new("results", "Results", Kind::Number),
    Column::new("uses", "Uses", Kind::Number),
];

#[derive(Template)]
#[template(path = "dashboard.html")]
struct Dashboard {
    figures: Figures,
    months: Vec<Month>,
    orders: Table,
    terms: Table,
}

record! {
    struct Figures {
        orders: i64,
        sales: Money,
        pending_orders: i64,
        pending_reviews: i64,
        sold_out: i64,
    }
}

record! {
    struct Month {
        start: Moment,
        sales: Money,
    }
}

impl Dashboard {
    fn bar_height(&self, month: &Month) -> i64 {
        let best = self.months.iter().map(|month| month.sales.0).fold(1, i64::max);
        month.sales.0 * 120 / best
    }
}
