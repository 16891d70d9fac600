//! What every grid and report does.

use tiltyard_kit::{Money, thousands};

use crate::staff::WORLD;

#[test]
fn filters_find_what_sql_finds() {
    let staff = WORLD.signed_in();
    for (url, from) in [
        ("/orders?status=On+Hold", "admin_holds WHERE kind = 'On Hold'"),
        ("/orders?q=ELLISON+nora", "shop_orders WHERE customer_id = 1"),
        (
            "/orders?placed_from=3/1/2025&placed_to=2025-03-31",
            "shop_orders WHERE placed_at LIKE '2025-03%'",
        ),
        ("/orders?total_min=$1,000", "shop_orders WHERE total_cents >= 100000"),
        ("/products?stock_min=1&stock_max=3", "shop_products WHERE stock IN (1, 2, 3)"),
        ("/products?name=%25", "shop_products WHERE instr(name, '%')"),
        ("/reviews?status=Approved&stars_max=1", "shop_reviews WHERE stars = 1"),
        ("/customers?newsletter=Yes", "shop_subscribers"),
    ] {
        let count: i64 = staff.value(&format!("SELECT count(*) FROM {from}"));
        assert_eq!(staff.get(url).all(r"([\d,]+) records? found"), [thousands(count)], "{url}");
    }
    let unreadable = staff.get("/orders?total_min=lots&placed_to=2025-02-30");
    unreadable
        .assert_says("Enter an amount")
        .assert_says("Enter a date")
        .assert_says("No records found");
}

#[test]
fn a_list_has_one_address() {
    let staff = WORLD.signed_in();
    for (asked, canonical) in [
        ("/orders?size=20&sort=-id&page=1&q=+&other=1", "/orders"),
        (
            "/orders?sort=total&status=Pending&placed_from=3/1/2026",
            "/orders?placed_from=2026-03-01&status=Pending&sort=total",
        ),
        ("/products?sort=name;--&size=7&price_max=$20.00", "/products?price_max=20"),
        (
            "/reports/tax?to=2/1/2025&from=1/1/2025&period=month&status=Pending",
            "/reports/tax?from=2025-01-01&to=2025-02-01",
        ),
    ] {
        assert_eq!(staff.get(asked).url, canonical);
    }
}

#[test]
fn a_sorted_page_holds_the_right_rows() {
    let staff = WORLD.signed_in();
    let expected: Vec<String> = staff.column(
        "SELECT '' || id FROM shop_orders ORDER BY total_cents DESC, id DESC LIMIT 50 OFFSET 50",
    );
    assert_eq!(
        staff.get("/orders?sort=-total&size=50&page=2").all(r#"name="ids" value="(\d+)""#),
        expected
    );
}

#[test]
fn a_bulk_action_takes_what_is_ticked_or_all_that_is_listed() {
    let staff = WORLD.signed_in();
    let disabled = || staff.text("SELECT count(*) FROM shop_disabled_products");
    staff.post("/products", &[("action", "disable")]).assert_says("Select at least one product");
    staff
        .post("/products", &[("action", "disable"), ("all", "on")])
        .assert_says("up to 500 records");
    staff
        .post("/products", &[("action", "sale"), ("ids", "1"), ("sale", "95")])
        .assert_says("from 1 to 90");
    assert_eq!(staff.hash("shop_"), WORLD.hash("shop_"));

    staff.post("/products", &[("action", "disable"), ("ids", "1"), ("ids", "2"), ("ids", "x")]);
    assert_eq!(disabled(), "2");
    let page = staff.post("/products?category=Headphones", &[("action", "disable"), ("all", "on")]);
    page.assert_says("does not apply to 2 selected products");
    assert_eq!(
        disabled(),
        staff.text("SELECT count(*) FROM admin_products WHERE category = 'Headphones'")
    );
}

#[test]
fn a_report_includes_its_first_and_last_day() {
    let staff = WORLD.signed_in();
    let day = staff.text("SELECT date(min(placed_at)) FROM shop_orders WHERE status = 'Delivered'");
    let total: Money = staff.value(&format!(
        "SELECT sum(total_cents) FROM shop_orders WHERE status = 'Delivered' AND date(placed_at) = '{day}'"
    ));
    staff
        .get(&format!("/reports/orders?from={day}&to={day}&status=Delivered"))
        .assert_says(&total.to_string());
    staff.get("/reports/orders?from=2025-02-01&to=2025-01-01").assert_says("not before the first");
    staff.get("/reports/orders?from=2025-02-01").assert_says("Enter the last day");
}
