//! Postal addresses, and each customer's book of them.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::{Connection, Result, Row, params};
use tiltyard_kit::{Form, Record, Sql, record, states};

record! {
    #[derive(Template)]
    #[template(path = "parts/address.html")]
    pub struct Address {
        pub name: String,
        pub street: String,
        pub unit: String,
        pub city: String,
        pub state: String,
        pub zip: String,
        pub phone: String,
    }
}

impl HtmlSafe for Address {}

/// An address in a customer's book.
pub struct Entry {
    pub address: Address,
    pub id: i64,
    pub is_default_shipping: bool,
    pub is_default_billing: bool,
}

impl Address {
    pub fn from_form(form: &mut Form) -> Self {
        let zip = form.required("zip", "a ZIP code", 10);
        let shape: String = zip.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        if !["00000", "00000-0000"].contains(&shape.as_str()) {
            form.refuse("zip", "Enter a 5-digit ZIP code, like 15213.");
        }
        Self {
            name: form.required("name", "the recipient's full name", 80),
            street: form.required("street", "a street address", 120),
            unit: form.optional("unit", 40),
            city: form.required("city", "a city", 60),
            state: form.one_of("state", "a state", states().map(|(code, _)| code)),
            zip,
            phone: form.phone("phone"),
        }
    }

    pub fn to_form(&self) -> Form {
        let Self { name, street, unit, city, state, zip, phone } = self;
        let fields = Self::COLUMNS.split(',').map(str::trim);
        let values = fields.zip([name, street, unit, city, state, zip, phone]);
        values.fold(Form::default(), |form, (field, value)| form.and(field, value))
    }

    /// A customer's first address becomes both defaults.
    pub fn add(&self, db: &Connection, customer_id: i64) -> Result<i64> {
        let is_first: bool = db.value(
            "SELECT count(*) = 0 FROM shop_addresses WHERE customer_id = ?",
            [customer_id],
        )?;
        let Self { name, street, unit, city, state, zip, phone } = self;
        db.insert(
            "INSERT INTO shop_addresses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?9, ?9)",
            params![customer_id, name, street, unit, city, state, zip, phone, is_first],
        )
    }

    pub fn replace(&self, db: &Connection, id: i64) -> Result<i64> {
        let Self { name, street, unit, city, state, zip, phone } = self;
        let sql = format!(
            "UPDATE shop_addresses SET ({}) = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            Self::COLUMNS
        );
        db.run(&sql, params![name, street, unit, city, state, zip, phone, id]).map(|_| id)
    }
}

impl Entry {
    /// The default shipping address comes first.
    pub fn book(db: &Connection, customer_id: i64) -> Result<Vec<Self>> {
        db.all(
            "shop_addresses WHERE customer_id = ? ORDER BY is_default_shipping DESC, id",
            [customer_id],
        )
    }

    pub fn find(db: &Connection, customer_id: i64, id: Option<i64>) -> Result<Option<Self>> {
        db.first("shop_addresses WHERE customer_id = ? AND id = ?", params![customer_id, id])
    }

    pub fn is_default(&self) -> bool {
        self.is_default_shipping || self.is_default_billing
    }
}

impl Record for Entry {
    const COLUMNS: &'static str =
        "name, street, unit, city, state, zip, phone, id, is_default_shipping, is_default_billing";

    fn read(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            address: Address::read(row)?,
            id: row.get("id")?,
            is_default_shipping: row.get("is_default_shipping")?,
            is_default_billing: row.get("is_default_billing")?,
        })
    }
}
