//! What staff know of products beyond the storefront: stock by variant, traffic and suppliers.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Moment, Person, Place, Sql, record};
use tiltyard_shop::catalog::Product;

use super::old_products;
use super::vocabulary::WORDS;
use crate::inventory::{add_variant, combinations};
use crate::sql::column;

/// Products with sizes, if there are enough of them for no variant to be scarce.
pub fn variants(db: &Connection, dice: &mut Dice) -> Result<()> {
    const LEAST_STOCK: i64 = 6;
    let from = "shop_products WHERE id IN (SELECT product_id FROM shop_options WHERE name = 'Size')
        AND stock >= ? * (SELECT sum(name = 'Color') * sum(name = 'Size') FROM shop_options
            WHERE product_id = shop_products.id)
        ORDER BY id";
    for product in db.all::<Product>(from, [LEAST_STOCK])? {
        let groups = product.option_groups(db)?;
        let all = combinations(&groups);
        let spare = product.stock - LEAST_STOCK * all.len() as i64;
        let mut cuts: Vec<_> = all[1..].iter().map(|_| dice.within(0..=spare)).collect();
        cuts.extend([0, spare]);
        cuts.sort_unstable();
        for (choices, share) in all.into_iter().zip(cuts.windows(2)) {
            add_variant(db, &product, choices, LEAST_STOCK + share[1] - share[0])?;
        }
    }
    Ok(())
}

pub fn views(db: &Connection, dice: &mut Dice) -> Result<()> {
    let products = old_products(db)?;
    let products = dice.sample(&products, 400);
    for age_days in (1..=730).rev() {
        let day = Moment::TODAY.plus_days(-age_days).iso_date();
        for _ in 0..3 {
            let rank = dice.below(products.len()).min(dice.below(products.len()));
            let sql = "INSERT INTO admin_product_views VALUES (NULL, ?, ?, ?)";
            db.run(sql, params![products[rank], day, dice.within(2..=90)])?;
        }
    }
    Ok(())
}

/// They are warehouses on the map, in a world that has one.
pub fn suppliers(db: &Connection, dice: &mut Dice) -> Result<()> {
    let brands: Vec<String> =
        column(db, "SELECT DISTINCT brand FROM shop_products ORDER BY 1", [])?;
    let warehouses = warehouses(db)?;
    let mut warehouses = dice.sample(&warehouses, 25).into_iter();
    for (brand, contact) in dice.sample(&brands, 25).into_iter().zip(Person::crowd(dice, 25)) {
        let place = Place::draw(dice);
        let invented = Premises {
            place_id: None,
            name: format!("{} {}", contact.last_name, dice.pick(&WORDS.supplier_endings)),
            street: place.street,
            town: place.city.into(),
            postcode: place.zip,
        };
        let Premises { place_id, name, street, town, postcode } =
            warehouses.next().unwrap_or(&invented);
        db.run(
            "INSERT INTO admin_suppliers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![name, brand, contact.name(), place.phone, street, town, postcode, place_id],
        )?;
    }
    Ok(())
}

record! {
    struct Premises {
        place_id: Option<i64>,
        name: String,
        street: String,
        town: String,
        postcode: String,
    }
}

fn warehouses(db: &Connection) -> Result<Vec<Premises>> {
    if !db.table_exists(None, "maps_places")? {
        return Ok(Vec::new());
    }
    db.all(
        "(SELECT p.id AS place_id, p.name, p.house_number || ' ' || p.street AS street, t.name AS town,
              CAST(p.postcode AS TEXT) AS postcode
          FROM maps_places p JOIN maps_towns t ON t.id = p.town_id WHERE p.category = 'warehouse')
         ORDER BY place_id",
        [],
    )
}
