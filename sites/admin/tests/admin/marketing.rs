//! Reviews, discounts, pages and themes, and what the storefront makes of them.

use tiltyard_probe::with;

use crate::catalog::{add_tee, buy};
use crate::staff::{WORLD, bulk, staff_and_shopper};

#[test]
fn only_approved_reviews_are_in_the_store() {
    let (staff, shopper) = staff_and_shopper();
    let id = staff.text("SELECT max(id) FROM shop_held_reviews WHERE status = 'Pending'");
    let of = |column| {
        staff.text(&format!("SELECT {column} FROM admin_reviews r JOIN shop_products p ON p.id = product_id WHERE r.id = {id}"))
    };
    let (url, author, count) =
        (format!("/product/{}", of("slug")), of("author"), of("review_count + 1"));
    shopper.get(&url).assert_lacks(&author);
    bulk(&staff, "/reviews", "approve", &id);
    shopper.get(&url).assert_says(&author).assert_says(&format!("Reviews ({count})"));

    staff.post(&format!("/reviews/{id}"), &[("status", "Pending")]);
    assert_eq!(
        [staff.hash("shop_"), staff.hash("admin_")],
        [WORLD.hash("shop_"), WORLD.hash("admin_")]
    );

    let review =
        [("stars", "1"), ("nickname", "Wren"), ("title", "<u>Meh</u>"), ("body", "It broke.")];
    shopper.post(&format!("{url}/write-review"), &review);
    let hers = staff
        .get("/reviews?title=meh")
        .assert_says("<u>Meh</u>")
        .all(r#"name="ids" value="(\d+)""#)
        .remove(0);
    assert_eq!(staff.text(&format!("SELECT count(*) FROM admin_reviews WHERE id = {hers}")), "1");
    bulk(&staff, "/reviews", "delete", &hers);
    shopper.get(&url).assert_lacks("Meh");
}

#[test]
fn a_cart_gets_the_largest_discount_in_force() {
    let (staff, shopper) = staff_and_shopper();
    buy(&shopper, &add_tee(&staff), "Navy", "M", "2");
    let rule = [
        ("name", "Thaw"),
        ("active", "on"),
        ("groups", "General"),
        ("kind", "percent"),
        ("amount", "10"),
    ];
    staff.post("/price-rules/new", &with(&rule, "amount", "101")).assert_says("from 1 to 100");
    staff
        .post("/price-rules/new", &with(&rule, "groups", ""))
        .assert_says("at least one customer group");
    staff.post("/price-rules/new", &rule);
    let url = staff.text("SELECT '/price-rules/' || max(id) FROM shop_price_rules");
    for (field, value, discount) in [
        ("ends", "03/18/2026", Some("-$8.00")),
        ("kind", "fixed", Some("-$10.00")),
        ("minimum", "80.01", None),
        ("starts", "03/19/2026", None),
        ("groups", "Trade", None),
        ("active", "", None),
    ] {
        staff.post(&url, &with(&rule, field, value));
        assert_eq!(shopper.get("/cart").all(r"(-\$[\d.]+)"), Vec::from_iter(discount), "{field}");
    }

    staff.post(&url, &with(&with(&rule, "kind", "fixed"), "amount", "500"));
    shopper.get("/cart").assert_says("Discount (Thaw)").assert_says("-$80.00");
    staff.post(&url, &rule);
    staff.post("/coupons/new", &[("code", "half"), ("percent", "50"), ("expires", "03/18/2026")]);
    shopper.post("/cart", &[("coupon", "HALF")]).assert_says("-$40.00");
    staff.post("/customers", &[("action", "group"), ("group", "Staff"), ("ids", "1")]);
    shopper.post("/cart", &[("remove", "1")]).assert_says("Discount (Staff discount)");
}

#[test]
fn the_storefront_follows_pages_and_themes() {
    let (staff, shopper) = staff_and_shopper();
    let page = [("title", "<Fine> print"), ("key", "privacy"), ("body", "# Cookies\nJust one.")];
    staff.post("/pages/new", &page).assert_says("Another page already has this key");
    staff.post("/pages/4", &with(&page, "key", "a b")).assert_says("with a hyphen between words");
    staff.post("/pages/4", &with(&page, "preview", "1")).assert_says("not saved yet");
    shopper.get("/").assert_lacks("print");
    staff.post("/pages/4", &page);
    shopper.get("/").assert_says("<Fine> print");
    shopper.get("/help/privacy").assert_says("Just one.");
    bulk(&staff, "/pages", "delete", "4");
    assert!(!shopper.get("/").body.contains("/help/privacy"));

    let theme = staff.text("SELECT '/themes/' || id FROM shop_themes WHERE name = 'Harbor'");
    assert!(staff.get(&theme).body.contains("--brand:#173a5e"));
    assert!(shopper.get("/").body.contains("--brand:#17493c"));
    staff.post(&theme, &[]);
    assert!(shopper.get("/").body.contains("--brand:#173a5e"));
}
