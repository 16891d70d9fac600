//! Follows links from the dashboard, and sends junk to the forms on the way.

use tiltyard_probe::{crawl, sweep};

use crate::staff::WORLD;

#[test]
fn no_link_is_dead_and_no_form_breaks() {
    let staff = WORLD.signed_in();
    let mut starts: Vec<String> =
        staff.column("SELECT '/orders/' || max(id) FROM admin_orders GROUP BY status");
    starts.push(staff.text("SELECT '/products/' || product_id || '/variants' FROM shop_variants"));
    starts.extend(["/", "/search?q=nora"].map(String::from));
    let found = crawl(&staff, &Vec::from_iter(starts.iter().map(String::as_str)));
    found.assert_sound();
    assert!(found.external.is_empty(), "links lead off the site: {:?}", found.external);
    for kind in
        ["/orders/{id}/address", "/invoices/{id}", "/reviews/{id}", "/themes/{id}", "/pages/{id}"]
    {
        assert!(found.reached(kind), "the crawl never reached {kind}");
    }
    sweep(&staff, &found).assert_sound();
}

#[test]
fn every_report_runs() {
    let staff = WORLD.signed_in();
    let mut reports = staff.get("/reports").all(r#"href="(/reports/\w+)""#);
    reports.sort();
    reports.dedup();
    assert_eq!(reports.len(), 11);
    for report in reports {
        staff
            .get(&format!("{report}?from=2025-01-01&to=2025-06-30"))
            .assert_lacks("No records found");
        staff
            .get(&format!("{report}?from=2020-01-01&to=2020-06-30"))
            .assert_says("No records found");
    }
}

#[test]
fn an_unknown_record_is_not_found() {
    let staff = WORLD.signed_in();
    for list in [
        "orders",
        "invoices",
        "products",
        "customers",
        "reviews",
        "price-rules",
        "coupons",
        "pages",
        "themes",
        "reports",
    ] {
        for id in ["0", "99999999999999999999", "x%27"] {
            assert_eq!(staff.get(&format!("/{list}/{id}")).status, 404, "{list} {id}");
        }
    }
}
