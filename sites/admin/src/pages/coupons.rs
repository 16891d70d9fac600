//! The codes that customers type into their carts.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Money, Reply, Sql, Visit};
use tiltyard_shop::pricing::Coupon;

use super::fields::{decimal, form_of, optional_amount, sent_or};
use super::{being_edited, page};
use crate::grid::{Column, Grid, Kind};

pub static COUPONS: Grid = Grid {
    title: "Coupons",
    noun: "coupon",
    source: "(SELECT id, code, percent, minimum_cents AS minimum, expires_at AS expires,
        iif(is_advertised, 'Yes', 'No') AS advertised,
        (SELECT count(*) FROM shop_orders WHERE coupon = code) AS uses FROM shop_coupons)",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("code", "Code", Kind::Code).to("/coupons/", "id"),
        Column::new("percent", "Percent off", Kind::Number),
        Column::new("minimum", "Minimum subtotal", Kind::Money),
        Column::new("expires", "Last day", Kind::Date),
        Column::new("advertised", "On the home page", Kind::Choice(&["Yes", "No"])),
        Column::new("uses", "Uses", Kind::Number),
    ],
    searched: ("code", "Search by code"),
    sort: "id",
    actions: &[],
    can_add: true,
};

pub fn edit(visit: &Visit) -> Reply {
    let (db, id) = (visit.db, visit.request.parts.number("id"));
    let coupon: Option<Coupon> = being_edited(visit, "shop_coupons")?;
    let mut form = sent_or(visit, || coupon.as_ref().map(stored).unwrap_or_default());
    if visit.request.is_post {
        let code = form.required("code", "a code", 20).to_uppercase();
        if !code.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            form.refuse("code", "Use only letters and digits.");
        }
        if db.value(
            "SELECT count(*) FROM shop_coupons WHERE code = ? AND id IS NOT ?",
            params![code, id],
        )? {
            form.refuse("code", "Another coupon already has this code.");
        }
        let percent = form.whole_number("percent", "a whole percentage", 1..=100);
        let minimum = optional_amount(&mut form, "minimum", Money(0)).unwrap_or_default();
        form.required("expires", "the last day", 20);
        // The shop's day starts at this hour, and a coupon holds until then on its last day.
        let opening = Moment::TODAY.seconds_since(Moment::TODAY.start_of_day());
        let expires = form.date("expires").map(|day| day.start_of_day().plus_seconds(opening));
        if form.is_valid() {
            db.run(
                "INSERT INTO shop_coupons VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT (id) DO UPDATE
                 SET (code, percent, minimum_cents, expires_at) = (?2, ?3, ?4, ?5)",
                params![id, code, percent, minimum, expires],
            )?;
            return visit.redirect_with("/coupons", Flash::done("The coupon has been saved."));
        }
    }
    page(visit, coupon.as_ref().map_or("New coupon", |coupon| &coupon.code), &Editor { form })
}

#[derive(Template)]
#[template(path = "coupon.html")]
struct Editor {
    form: Form,
}

fn stored(coupon: &Coupon) -> Form {
    form_of(&[
        ("code", &coupon.code),
        ("percent", &coupon.percent.to_string()),
        ("minimum", &decimal(coupon.minimum_cents)),
        ("expires", &coupon.expires_at.format("%m/%d/%Y")),
    ])
}
