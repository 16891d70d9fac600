//! Price rules: discounts that a cart takes off without a code.

use askama::Template;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Flash, Form, Money, Reply, Sql, Visit, record};

use super::customers::GROUPS;
use super::fields::{amount, decimal, form_of, optional_amount, sent_or};
use super::{being_edited, page};
use crate::grid::{Ask, Bulk, Column, Grid, Kind, as_typed};

pub static RULES: Grid = Grid {
    title: "Price rules",
    noun: "price rule",
    source: "(SELECT *, iif(is_active, 'Active', 'Inactive') AS status, nullif(minimum_cents, 0) AS minimum,
        iif(percent, percent || '%', printf('$%.2f', off_cents / 100.0)) AS discount FROM shop_price_rules)",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("name", "Name", Kind::Text).to("/price-rules/", "id"),
        Column::new("discount", "Discount", Kind::Code),
        Column::new("minimum", "Minimum subtotal", Kind::Money),
        Column::new("customer_groups", "Customer groups", Kind::Text),
        Column::new("starts_on", "Starts", Kind::Date),
        Column::new("ends_on", "Ends", Kind::Date),
        Column::new("status", "Status", Kind::Status(&["Active", "Inactive"])),
    ],
    searched: ("name || ' ' || description", "Search by name or description"),
    sort: "id",
    actions: &[
        Bulk {
            key: "activate",
            label: "Activate",
            warning: "Carts get the discount on the days that each rule covers.",
            ask: Ask::Nothing,
            apply: |db, id, _| set_active(db, id, true),
        },
        Bulk {
            key: "deactivate",
            label: "Deactivate",
            warning: "The selected rules are kept, but give no discount.",
            ask: Ask::Nothing,
            apply: |db, id, _| set_active(db, id, false),
        },
        Bulk {
            key: "delete",
            label: "Delete",
            warning: "The selected rules will be gone for good.",
            ask: Ask::Nothing,
            apply: |db, id, _| Ok(db.run("DELETE FROM shop_price_rules WHERE id = ?", [id])? > 0),
        },
    ],
    can_add: true,
};

pub fn edit(visit: &Visit) -> Reply {
    let rule: Option<Rule> = being_edited(visit, "shop_price_rules")?;
    let mut form = sent_or(visit, || {
        rule.as_ref().map_or_else(|| form_of(&[("kind", "percent")]), Rule::to_form)
    });
    if visit.request.is_post && save(visit.db, rule.as_ref().map(|rule| rule.id), &mut form)? {
        return visit.redirect_with("/price-rules", Flash::done("The price rule has been saved."));
    }
    page(visit, rule.as_ref().map_or("New price rule", |rule| &rule.name), &Editor { form })
}

const KINDS: [(&str, &str); 2] =
    [("percent", "Percent off the subtotal"), ("fixed", "Dollars off the subtotal")];

#[derive(Template)]
#[template(path = "rule.html")]
struct Editor {
    form: Form,
}

record! {
    struct Rule {
        id: i64,
        name: String,
        description: String,
        is_active: bool,
        customer_groups: String,
        percent: i64,
        off_cents: Money,
        minimum_cents: Money,
        starts_on: Option<String>,
        ends_on: Option<String>,
    }
}

impl Rule {
    fn to_form(&self) -> Form {
        let (kind, amount) = match self.percent {
            0 => ("fixed", decimal(self.off_cents)),
            percent => ("percent", percent.to_string()),
        };
        let form = form_of(&[
            ("name", &self.name),
            ("description", &self.description),
            ("active", if self.is_active { "on" } else { "" }),
            ("kind", kind),
            ("amount", &amount),
            ("minimum", &decimal(self.minimum_cents)),
            ("starts", &as_typed(self.starts_on.as_deref().unwrap_or_default())),
            ("ends", &as_typed(self.ends_on.as_deref().unwrap_or_default())),
        ]);
        self.customer_groups.split(", ").fold(form, |form, group| form.and("groups", group))
    }
}

/// Whether the form was sound, and so was stored.
fn save(db: &Connection, id: Option<i64>, form: &mut Form) -> Result<bool> {
    let name = form.required("name", "a name", 60);
    let description = form.optional("description", 500);
    let groups: Vec<_> = GROUPS.into_iter().filter(|it| form.all("groups").contains(it)).collect();
    if groups.is_empty() {
        form.refuse("groups", "Choose at least one customer group.");
    }
    let (percent, off) =
        match form.one_of("kind", "a kind of discount", KINDS.map(|(key, _)| key)).as_str() {
            "fixed" => (0, amount(form, "amount", Money(1))),
            _ => (form.whole_number("amount", "a whole percentage", 1..=100), Money(0)),
        };
    let minimum = optional_amount(form, "minimum", Money(0)).unwrap_or_default();
    let [starts, ends] = ["starts", "ends"].map(|name| form.date(name).map(|day| day.iso_date()));
    if ends.is_some() && starts > ends {
        form.refuse("ends", "Enter a day that is not before the first.");
    }
    if form.is_valid() {
        db.run(
            "INSERT INTO shop_price_rules VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
             SET (name, description, is_active, customer_groups, percent, off_cents, minimum_cents, starts_on, ends_on)
             = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
            params![id, name, description, form.has("active"), groups.join(", "), percent, off, minimum, starts, ends],
        )?;
    }
    Ok(form.is_valid())
}

fn set_active(db: &Connection, id: i64, is_active: bool) -> Result<bool> {
    let sql = "UPDATE shop_price_rules SET is_active = ?2 WHERE id = ?1 AND is_active <> ?2";
    Ok(db.run(sql, params![id, is_active])? > 0)
}
