//! Follows links from the home page, and sends junk to the forms on the way.

use tiltyard_probe::{crawl, sweep};

use crate::buying::fill_cart;
use crate::shopper::WORLD;

#[test]
fn no_link_is_dead_and_no_form_breaks() {
    let shopper = WORLD.signed_in();
    fill_cart(&shopper);
    shopper.post("/compare/add", &[("product", "1")]);
    let found = crawl(&shopper, &["/"]);
    found.assert_sound();
    assert!(found.external.is_empty(), "links lead off the site: {:?}", found.external);
    for page in &found.pages {
        let is_file = page.url.split('?').next().unwrap().contains('.');
        assert_eq!(page.is_immutable, is_file, "{}", page.url);
    }
    for part in ["/checkout", "/write-review", "/account/orders/", "/media/", "/help/about"] {
        let is_reached = found.pages.iter().any(|page| page.url.contains(part));
        assert!(is_reached, "the crawl never reached {part}");
    }
    sweep(&shopper, &found).assert_sound();
}

#[test]
fn every_category_has_a_page() {
    let shopper = WORLD.guest();
    for url in shopper.column::<String>("SELECT '/category/' || slug FROM shop_categories") {
        assert_eq!(shopper.get(&url).status, 200, "{url}");
    }
}

#[test]
fn every_kind_has_a_finished_picture() {
    let shopper = WORLD.guest();
    for url in shopper.text("SELECT group_concat(picture) FROM shop_categories").split(',') {
        let picture = shopper.get(url);
        assert!(picture.body.starts_with("<svg") && !picture.body.contains('$'), "{url}");
    }
}
