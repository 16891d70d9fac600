//! The generated data.

use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_probe::{World, combined_hash};
use tiltyard_shop::Shop;

use crate::shopper::{EMAIL, WORLD};

/// Only the admin fills these, so they are no part of the shop's own data.
const ADMIN_TABLES: [&str; 7] = [
    "shop_customer_groups",
    "shop_disabled_products",
    "shop_held_reviews",
    "shop_order_notes",
    "shop_price_rules",
    "shop_themes",
    "shop_variants",
];

fn has_rows(table: &str) -> bool {
    WORLD.value(&format!("SELECT count(*) FROM {table}"))
}

#[test]
fn seed_zero_is_pinned_to_the_revision() {
    let mut tables = WORLD.table_hashes("shop_");
    tables.retain(|(table, _)| has_rows(table) || !ADMIN_TABLES.contains(&table.as_str()));
    assert_eq!(
        (Shop.revision(), combined_hash(tables).as_str()),
        (1, "022360ed9fd0e865"),
        "new data needs a new revision"
    );
}

#[test]
fn another_seed_changes_every_table_that_has_rows() {
    let others = World::generate(&[&Shop], 1).table_hashes("shop_");
    for ((table, one), (_, other)) in WORLD.table_hashes("shop_").into_iter().zip(others) {
        assert_eq!(one != other, has_rows(&table), "{table}");
    }
}

#[test]
fn every_world_is_sound() {
    const TRUTHS: [&str; 14] = [
        "count(*) >= 2000 AND count(DISTINCT name) = count(*) AND count(DISTINCT sku) = count(*) FROM shop_products",
        "min(price_cents) > 0 AND count(was_cents) = sum(was_cents > price_cents) FROM shop_products",
        "sum(name || description GLOB '*[{}<>|]*') = 0 FROM shop_products",
        "sum(value GLOB '*[{}|]*') = 0 FROM shop_specs",
        "sum(body GLOB '*[{}|]*') = 0 AND max(written_at) < '2026-03-18' FROM shop_reviews",
        "sum(stars <= 3) = count(faulted) AND count(praised) >= sum(stars >= 3) FROM shop_reviews",
        "sum(written_at < added_at) = 0 FROM shop_reviews JOIN shop_products p ON p.id = product_id",
        "max(abs(rating_tenths - mean * 10)) < 0.501 AND sum(review_count <> n) = 0 FROM shop_products
         JOIN (SELECT product_id, avg(stars) mean, count(*) n FROM shop_reviews GROUP BY 1) ON product_id = id",
        "count(*) BETWEEN 39 AND 44 AND count(DISTINCT date(placed_at)) = count(*) AND count(DISTINCT status) = 6
         FROM shop_orders WHERE customer_id = 1",
        "sum(total_cents <> subtotal_cents - discount_cents + shipping_cents + tax_cents) = 0 FROM shop_orders",
        "sum(subtotal_cents <> (SELECT sum(quantity * unit_cents) FROM shop_order_items WHERE order_id = o.id)) = 0
         FROM shop_orders o",
        "sum(status = 'Delivered' AND date(arrives_at) > '2026-03-18') = 0 AND max(placed_at) < '2026-03-18' FROM shop_orders",
        "sum(placed_at < before) = 0 FROM (SELECT placed_at, lag(placed_at) OVER (ORDER BY id) before FROM shop_orders)",
        "sum(password_hash LIKE '%wren%') = 0 AND count(DISTINCT password_hash) = count(*) FROM shop_customers",
    ];
    for seed in [0, 7, u64::MAX] {
        let world = World::generate(&[&Shop], seed);
        for truth in TRUTHS {
            assert!(world.value::<bool>(&format!("SELECT {truth}")), "seed {seed}: {truth}");
        }
    }
}

#[test]
fn an_account_is_named_by_its_email_address() {
    let db = WORLD.guest().db;
    assert_eq!(Shop.log_in(&db.lock(), Some(EMAIL)).unwrap()[0].domain, Shop.host());
    assert!(matches!(Shop.log_in(&db.lock(), Some("nobody")), Err(SiteError::UnknownAccount(_))));
}
