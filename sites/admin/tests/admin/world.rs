//! The generated data.

use tiltyard_admin::Admin;
use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_probe::World;
use tiltyard_shop::Shop;

use crate::staff::{STORE, WORLD};

#[test]
fn seed_zero_is_pinned_to_the_revision() {
    let hashes = (WORLD.hash("admin_"), WORLD.hash("shop_"));
    assert_eq!(
        (Admin.revision(), &*hashes.0, &*hashes.1),
        (1, "82ebd9011d9965a6", "3d9e68afcafaba0a"),
        "new data needs a new revision"
    );
}

#[test]
fn the_shops_own_rows_stay_as_they_are() {
    let joined = WORLD.table_hashes("shop_");
    let alone = STORE.table_hashes("shop_");
    for (table, _) in alone.iter().filter(|hash| !joined.contains(hash)) {
        let ids: String = STORE.value(&format!("SELECT json_group_array(rowid) FROM {table}"));
        let columns: String =
            STORE.value(&format!("SELECT group_concat(name) FROM pragma_table_info('{table}')"));
        let rows = format!(
            "SELECT json_group_array(json_array({columns}) ORDER BY rowid) FROM {table}
             WHERE rowid IN (SELECT value FROM json_each('{ids}'))"
        );
        assert!(WORLD.value::<String>(&rows) == STORE.value::<String>(&rows), "{table}");
    }
    let hers = "SELECT count(*) || ' ' || (SELECT max(id) FROM shop_orders) FROM shop_orders WHERE customer_id = 1";
    assert_eq!(WORLD.value::<String>(hers), STORE.value::<String>(hers));
}

#[test]
fn every_world_is_sound() {
    const TRUTHS: [&str; 10] = [
        "count(*) > 1500 AND count(DISTINCT status) = 8 AND max(placed) < '2026-03-18' FROM admin_orders",
        "sum(placed_at <= before) = 0 FROM (SELECT placed_at, lag(placed_at) OVER (ORDER BY id) before FROM shop_orders)",
        "sum(subtotal_cents <> (SELECT sum(quantity * unit_cents) FROM shop_order_items WHERE order_id = o.id)) = 0
         FROM shop_orders o",
        "sum((status IN ('Pending', 'Canceled')) = (id IN (SELECT order_id FROM admin_invoices))) = 0 FROM shop_orders",
        "max(shipped_at) < '2026-03-18' AND count(*) = (SELECT count(tracking) FROM shop_orders) FROM admin_shipments",
        "count(*) > 100 AND sum(stock <> total) = 0 AND min(least) >= 6 FROM shop_products
         JOIN (SELECT product_id, sum(stock) total, min(stock) least FROM shop_variants GROUP BY 1) ON product_id = id",
        "count(*) = count(DISTINCT id) AND count(DISTINCT status) = 3 AND sum(body GLOB '*[{}|]*') = 0 FROM admin_reviews",
        "count(*) > 200 AND (SELECT count(DISTINCT uses) FROM (SELECT uses FROM admin_searches ORDER BY 1 DESC LIMIT 21)) = 21
         FROM admin_searches",
        "count(DISTINCT n) = 2 FROM (SELECT count(*) n FROM shop_orders WHERE status = 'Canceled'
         GROUP BY customer_id ORDER BY 1 DESC LIMIT 2)",
        "count(*) = 0 FROM shop_price_rules WHERE is_active AND customer_groups LIKE '%General%'
         AND coalesce(ends_on, '9') >= '2026-03-18'",
    ];
    let other = World::generate(&[&Shop, &Admin], u64::MAX);
    assert_ne!(other.hash("admin_"), WORLD.hash("admin_"));
    for world in [&*WORLD, &other] {
        for truth in TRUTHS {
            assert!(world.value::<bool>(&format!("SELECT {truth}")), "{truth}");
        }
    }
}

#[test]
fn only_staff_get_in() {
    let guest = WORLD.guest();
    assert_eq!(
        guest.post("/products", &[("action", "disable"), ("ids", "1")]).url,
        "/sign-in?next=%2F"
    );
    assert_eq!(guest.hash("shop_"), WORLD.hash("shop_"));
    let page = guest.get("/orders?status=Pending");
    guest
        .post(&page.url, &[("login", "nora"), ("password", "wren-and-willow")])
        .assert_says("don't match");
    let page = guest.post(&page.url, &[("login", "Nora"), ("password", "ledger-and-lamp")]);
    assert_eq!(page.url, "/orders?status=Pending");
    assert!(guest.post("/sign-out", &[]).url.starts_with("/sign-in"));
    assert!(matches!(
        Admin.log_in(&guest.db.lock(), Some("nobody")),
        Err(SiteError::UnknownAccount(_))
    ));
}
