//! Odd text in every field and address: it stays text, and nothing breaks.

use tiltyard_kit::Form;
use tiltyard_probe::{Fields, Page, with};

use crate::account::{ADDRESS, MESSAGE, NEWCOMER};
use crate::buying::fill_cart;
use crate::shopper::{ShopPage, WORLD};

const MARKUP: &str = r#""'><odd>"#;

fn odd_values() -> [String; 8] {
    [MARKUP, "", "-1", "9223372036854775807", "'); --%_\\", "é:🙂\n", &"a ".repeat(3_000), "+2"]
        .map(String::from)
}

#[track_caller]
fn assert_sound(page: &Page) {
    assert!(page.status < 500, "{} gave {}", page.url, page.status);
    assert!(!page.body.contains("<odd>"), "{} holds typed markup", page.url);
}

#[test]
fn in_addresses() {
    let shopper = WORLD.signed_in();
    let keys =
        "q name sku description category brand min max rating option stock sort show page status";
    for value in odd_values() {
        for key in keys.split(' ') {
            for path in
                ["/category/mugs", "/search/advanced", "/search/suggestions", "/account/orders"]
            {
                assert_sound(&shopper.get(&Form::default().and(key, &value).url(path)));
            }
        }
    }
    for part in
        ["%FF", "%00", "%3Codd%3E", "99999999999999999999", "..%2F..", "1-%C3%A9%C3%A9%C3%A9.svg"]
    {
        for path in [
            "",
            "/product",
            "/category",
            "/help",
            "/account/orders",
            "/account/addresses",
            "/media/mugs",
        ] {
            let page = shopper.get(&format!("{path}/{part}"));
            assert_eq!(page.status, 404, "{path}/{part}");
        }
    }
}

#[test]
fn in_forms_and_the_pages_that_show_them() {
    let shopper = WORLD.signed_in();
    let [id, color] = fill_cart(&shopper);
    let review = shopper.text("SELECT '/product/' || slug || '/write-review' FROM shop_products");
    let forms: [(&str, &Fields); 10] = [
        ("/account/addresses/1", ADDRESS),
        ("/account/details", NEWCOMER),
        ("/contact", MESSAGE),
        ("/sign-in", &[("email", ""), ("password", "")]),
        ("/newsletter/subscribe", &[("email", r#""><odd>@mail.test"#)]),
        (&review, &[("stars", "1"), ("nickname", "a"), ("title", "b"), ("body", "c")]),
        ("/cart/add", &[("product", &id), ("color", &color), ("set", "Single"), ("quantity", "1")]),
        ("/cart/update", &[("line", "1"), ("quantity", "1")]),
        ("/cart", &[("coupon", "")]),
        ("/checkout", &[("address", "1")]),
    ];
    for (url, fields) in forms {
        assert_sound(&shopper.post(url, fields));
        for (key, _) in fields {
            for value in odd_values() {
                assert_sound(&shopper.post(url, &with(fields, key, &value)));
            }
        }
    }
    shopper.post("/account/addresses/1", &with(ADDRESS, "city", MARKUP));
    shopper.post("/checkout", &[("address", "1")]);
    shopper.post("/checkout/shipping", &[("method", "Standard")]);
    let done = shopper.post("/checkout/payment", &[("payment", "Pay on delivery")]).url;
    for url in [&done, &done.replace("/checkout/done", "/account/orders"), "/account"] {
        assert_sound(shopper.get(url).shows("&#60;odd&#62;"));
    }
}

#[test]
fn a_huge_form_is_refused() {
    let huge = "x".repeat(2 << 20);
    let page = WORLD.signed_in().post("/contact", &with(MESSAGE, "message", &huge));
    assert_eq!(page.shows("too large").status, 400);
}
