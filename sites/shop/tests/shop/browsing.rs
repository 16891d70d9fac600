//! Listings, search, reviews and saved lists.

use tiltyard_probe::with;

use crate::shopper::{ShopPage, WORLD};

const MUGS: &str = "category_id = (SELECT id FROM shop_categories WHERE slug = 'mugs')";

#[test]
fn a_listing_holds_what_its_address_asks_for() {
    let shopper = WORLD.guest();
    let option =
        |values| format!("id IN (SELECT product_id FROM shop_options WHERE value IN ({values}))");
    let best = "ORDER BY popularity DESC";
    for (url, rest) in [
        (
            "/category/mugs?sort=price-asc&page=2",
            format!("{MUGS} ORDER BY price_cents, id LIMIT 12 OFFSET 12"),
        ),
        (
            "/category/mugs?sort=rating&show=24",
            format!("{MUGS} ORDER BY rating_tenths DESC, review_count DESC, id LIMIT 24"),
        ),
        (
            "/category/mugs?min=10&max=12.50&show=48",
            format!("{MUGS} AND price_cents BETWEEN 1000 AND 1250 {best}"),
        ),
        (
            "/category/mugs?rating=4&stock=1&show=48",
            format!("{MUGS} AND rating_tenths >= 40 AND stock > 0 {best}"),
        ),
        (
            "/category/mugs?brand=Kilnhouse&brand=Tamber&show=48",
            format!("{MUGS} AND brand IN ('Tamber', 'Kilnhouse') {best}"),
        ),
        (
            "/category/mugs?option=Color:Navy&option=Color:Red&option=Set:Set+of+4&show=48",
            format!("{MUGS} AND {} AND {} {best}", option("'Navy', 'Red'"), option("'Set of 4'")),
        ),
        (
            "/category/electronics?sale=1&sort=newest",
            "category_id < 15 AND was_cents ORDER BY added_at DESC LIMIT 12".into(),
        ),
        ("/search?q=NAVY+mugs&show=48", format!("{MUGS} AND {} {best}", option("'Navy'"))),
        (
            "/search/advanced?name=porcelain&category=mugs&max=15",
            format!("{MUGS} AND name LIKE '%porcelain%' AND price_cents <= 1500 {best} LIMIT 12"),
        ),
    ] {
        let expected = shopper.text(&format!(
            "SELECT group_concat(name, '|') FROM (SELECT name FROM shop_products WHERE {rest})"
        ));
        assert_eq!(shopper.get(url).products().join("|"), expected, "{url}");
    }
}

#[test]
fn a_listing_has_one_address() {
    let shopper = WORLD.guest();
    for (asked, reached) in [
        ("/category/mugs?show=12&min=&max=%2425.00&page=1", "/category/mugs?max=25"),
        ("/search?sort=name&q=+red+mug+&junk=1", "/search?q=red+mug&sort=name"),
        ("/search/advanced?name=&category=tea&min=0&max=9", "/category/tea?max=9"),
    ] {
        assert_eq!(shopper.get(asked).url, reached);
    }
}

#[test]
fn a_filter_promises_as_many_products_as_it_gives() {
    let shopper = WORLD.guest();
    let page = shopper.get("/category/hoodies?rating=3&option=Color%3ARed");
    let filters = page.all(r#"<a href="([^"]*">[^<]* <span>\(\d+)\)"#);
    // A second color widens the listing, and counts only its own products.
    let narrowing: Vec<_> =
        filters.iter().filter(|link| link.matches("Color").count() == 1).collect();
    assert!(narrowing.len() > 8);
    for link in narrowing {
        let (url, count) = (link.split('"').next().unwrap(), link.rsplit('(').next().unwrap());
        shopper.get(url).shows(&format!(" of {count}</p>"));
    }
}

#[test]
fn a_product_is_found_by_its_name_or_sku() {
    let shopper = WORLD.guest();
    for id in (1..2_000).step_by(83) {
        let [name, sku] = ["name", "sku"].map(|column| {
            shopper.text(&format!("SELECT {column} FROM shop_products WHERE id = {id}"))
        });
        for text in [&name, &sku] {
            let query = tiltyard_kit::Form::default().and("q", text);
            assert_eq!(shopper.get(&query.url("/search")).products()[0], name);
            shopper.get(&query.url("/search/suggestions")).shows(&name);
        }
    }
}

#[test]
fn a_search_that_cannot_work_says_why() {
    let shopper = WORLD.guest();
    for (url, text) in [
        ("/search?q=zzzz", "No products match"),
        ("/search?q=%25", "No products match"),
        ("/search?max=cheap", "Enter an amount"),
        ("/search?max=cheap", r#"value="cheap""#),
        ("/search?min=9&max=5", "not below the minimum"),
        ("/search/advanced?name=", "at least one field"),
    ] {
        shopper.get(url).shows(text);
    }
}

#[test]
fn a_review_is_checked_published_and_counted() {
    let shopper = WORLD.signed_in();
    let slug = shopper.text("SELECT slug FROM shop_products WHERE review_count = 0");
    let url = format!("/product/{slug}/write-review");
    let review = [("stars", "4"), ("nickname", "Nor"), ("title", "Fine"), ("body", "It works.")];
    shopper.post(&url, &with(&review, "stars", "6")).shows("Choose a rating").shows("It works.");
    shopper.post(&url, &review).shows("By Nor on March 18, 2026").shows("4.0 out of 5");
    shopper.post(&url, &with(&review, "stars", "1")).shows("2.5 out of 5").shows("Reviews (2)");
    shopper.get("/account/reviews").shows("Reviews 1–2 of 2");
}

#[test]
fn reviews_come_five_at_a_time() {
    let shopper = WORLD.guest();
    let slug = shopper.text("SELECT slug FROM shop_products WHERE review_count = 7");
    let page = shopper.get(&format!("/product/{slug}/reviews?page=2"));
    assert_eq!(page.shows("Reviews 6–7 of 7").body.matches("<article").count(), 2);
}

#[test]
fn saved_lists_hold_a_product_once_and_have_a_limit() {
    let shopper = WORLD.signed_in();
    for (url, product, counter, count, is_problem) in [
        ("/wishlist/add", "1", "wishes", 7, false),
        ("/wishlist/add", "1", "wishes", 7, false),
        ("/wishlist/remove", "1", "wishes", 6, false),
        ("/compare/add", "1", "compared", 1, false),
        ("/compare/add", "2", "compared", 2, false),
        ("/compare/add", "3", "compared", 3, false),
        ("/compare/add", "900", "compared", 4, false),
        ("/compare/add", "5", "compared", 4, true),
        ("/compare/remove", "2", "compared", 3, false),
    ] {
        let outcome = shopper.post_in_background(url, &[("product", product)]).json();
        assert_eq!(outcome["counts"][counter], count, "{url} {product}");
        assert_eq!(outcome["isProblem"], is_problem, "{url} {product}");
    }
    shopper.get("/compare").shows("Driver size").shows("<td>—</td>");
}
