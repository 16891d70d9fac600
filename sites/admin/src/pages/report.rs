//! Runs any report over a range of days.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Form, Moment, PageError, Reply, Visit, redirect};

use super::fields::{form_of, labelled};
use super::page;
use super::reports::{REPORTS, Report, Shape};
use crate::fulfilment::STATUSES;
use crate::grid::{Table, as_typed, tidy_date};

pub fn list(visit: &Visit) -> Reply {
    page(visit, "Reports", &List)
}

pub fn report(visit: &Visit) -> Reply {
    let report =
        REPORTS.iter().find(|it| it.name == visit.part("name")).ok_or(PageError::NotFound)?;
    let query = canonical(report, &visit.request.query);
    if query != visit.request.query {
        return redirect(&query.url(&visit.request.path));
    }
    let period =
        PERIODS.iter().find(|(key, ..)| *key == query.get("period")).unwrap_or(&PERIODS[0]);
    let mut form = form_of(&[
        ("from", &as_typed(query.get("from"))),
        ("to", &as_typed(query.get("to"))),
        ("period", period.0),
        ("status", query.get("status")),
    ]);
    let range = if query.has("from") || query.has("to") { range(&mut form) } else { None };
    let run = |(first, last): (Moment, Moment)| {
        let from = format!("(WITH {SCOPE} {})", report.sql);
        let asked = params![
            first.iso_date(),
            format!("{} 24", last.iso_date()),
            period.2,
            query.get("status")
        ];
        let table = Table::query(visit.db, report.title, report.columns, &from, asked)?;
        Ok::<_, PageError>(if report.shape == Shape::Series { table.with_totals() } else { table })
    };
    let body = ReportPage { report, range, table: range.map(run).transpose()?, form };
    page(visit, &format!("{} report", report.title), &body)
}

/// A key, a label, and how much of a time names its period. The first is the default.
const PERIODS: [(&str, &str, i64); 3] =
    [("month", "Month", 7), ("day", "Day", 10), ("year", "Year", 4)];

/// What every report can build on. `?1` and `?2` bound a time, and `?3` cuts it to its period.
const SCOPE: &str = "
    asked AS NOT MATERIALIZED (SELECT *, substr(placed, 1, ?3) AS period FROM admin_orders
        WHERE placed BETWEEN ?1 AND ?2 AND (?4 = '' OR status = ?4)),
    sales AS NOT MATERIALIZED (SELECT * FROM asked WHERE status <> 'Canceled'),
    sold AS (SELECT product_id, sum(quantity) AS units, sum(quantity * unit_cents) AS revenue
        FROM sales JOIN shop_order_items ON order_id = sales.id GROUP BY product_id)";

#[derive(Template)]
#[template(path = "reports.html")]
struct List;

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage {
    report: &'static Report,
    range: Option<(Moment, Moment)>,
    table: Option<Table>,
    form: Form,
}

impl ReportPage {
    fn periods(&self) -> [(&str, &str); 3] {
        PERIODS.map(|(key, label, _)| (key, label))
    }
}

/// The one spelling of a report's query.
fn canonical(report: &Report, query: &Form) -> Form {
    let [period, status] = ["period", "status"].map(|key| query.get(key));
    let has_period =
        report.shape == Shape::Series && PERIODS[1..].iter().any(|(key, ..)| *key == period);
    let pairs = [
        ("from", tidy_date(query.get("from")), query.has("from")),
        ("to", tidy_date(query.get("to")), query.has("to")),
        ("period", period.into(), has_period),
        ("status", status.into(), report.takes_status && STATUSES.contains(&status)),
    ];
    let kept = pairs.into_iter().filter(|(_, _, is_kept)| *is_kept);
    kept.fold(Form::default(), |form, (key, value, _)| form.and(key, &value))
}

fn range(form: &mut Form) -> Option<(Moment, Moment)> {
    let [first, last] = [("from", "the first day"), ("to", "the last day")].map(|(name, what)| {
        form.required(name, what, 20);
        form.date(name)
    });
    if last.is_some() && first > last {
        form.refuse("to", "Enter a day that is not before the first.");
    }
    first.zip(last).filter(|_| form.is_valid())
}
