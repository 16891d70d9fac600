//! Customers, with their addresses, cards, subscriptions and wish lists.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Person, Place, Sql, hash_password};

use super::days_ago;
use super::products::Made;
use crate::USUAL_CUSTOMER_ID;
use crate::address::Address;

pub struct Customer {
    pub id: i64,
    pub name: String,
    pub addresses: Vec<Address>,
    pub cards: Vec<String>,
}

/// The usual customer comes first.
pub fn generate(db: &Connection, dice: &mut Dice, products: &[Made]) -> Result<Vec<Customer>> {
    let mut customers = vec![customer(db, dice, USUAL_CUSTOMER_ID, USUAL, products)?];
    let mut seen = BTreeSet::new();
    while customers.len() < 500 {
        let person = Person::draw(dice);
        if seen.insert(person) {
            customers.push(customer(db, dice, customers.len() as i64 + 1, person, products)?);
        }
    }
    Ok(customers)
}

/// Neither name is among those that are drawn.
const USUAL: Person = Person { first_name: "Nora", last_name: "Ellison" };
const PASSWORD: &str = "wren-and-willow";

fn customer(
    db: &Connection,
    dice: &mut Dice,
    id: i64,
    person: Person,
    products: &[Made],
) -> Result<Customer> {
    let is_usual = person == USUAL;
    // Before the oldest order or review.
    let age_days = dice.within(740..=2_200);
    let joined_at = days_ago(dice, age_days);
    db.run(
        "INSERT INTO shop_customers VALUES (?, ?, ?, ?, ?, ?)",
        params![
            id,
            person.email(),
            person.first_name,
            person.last_name,
            hash_password(id, PASSWORD),
            joined_at
        ],
    )?;
    let mut addresses: Vec<Address> = Vec::new();
    while addresses.len() < if is_usual { 3 } else { 1 } {
        let Place { street, unit, city, state, zip, phone } = Place::draw(dice);
        if addresses.iter().all(|known| known.city != city) {
            let (name, city, state) = (person.name(), city.into(), state.into());
            let address = Address { name, street, unit, city, state, zip, phone };
            address.add(db, id)?;
            addresses.push(address);
        }
    }
    let mut cards = Vec::new();
    for network in dice.sample(&["Visa", "Mastercard", "Amex"], if is_usual { 2 } else { 1 }) {
        let label = format!("{network} ending in {}", dice.within(1_000..=9_999));
        let expires = dice.phrase("0{1..9}/{2027..2030}");
        db.run("INSERT INTO shop_cards VALUES (NULL, ?, ?, ?)", params![id, label, expires])?;
        cards.push(label);
    }
    if !is_usual && dice.chance(35) {
        db.run(
            "INSERT INTO shop_subscribers VALUES (NULL, ?, ?)",
            params![person.email(), joined_at],
        )?;
    }
    for _ in 0..if is_usual { 6 } else { dice.below(2) } {
        db.run(
            "INSERT OR IGNORE INTO shop_wishes VALUES (NULL, ?, ?)",
            [id, dice.pick(products).id],
        )?;
    }
    Ok(Customer { id, name: person.name(), addresses, cards })
}
