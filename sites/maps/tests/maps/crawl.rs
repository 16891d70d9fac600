//! Follows links from the home page, and sends junk to the forms on the way.

use tiltyard_probe::{crawl, sweep};

use crate::WORLD;

#[test]
fn no_link_is_dead_and_no_form_breaks() {
    let visitor = WORLD.guest();
    let found = crawl(&visitor, &["/"]);
    found.assert_sound();
    assert!(found.external.is_empty(), "links lead off the site: {:?}", found.external);
    for kind in ["/place/{id}", "/nearby/{id}", "/directions/{from}/{to}/{mode}", "/help"] {
        assert!(found.reached(kind), "the crawl never reached {kind}");
    }
    sweep(&visitor, &found).assert_sound();
}

#[test]
fn every_category_has_a_place_with_a_page() {
    let visitor = WORLD.guest();
    let places =
        "SELECT (SELECT min(id) FROM maps_places WHERE category = slug) FROM maps_categories";
    for id in visitor.column::<i64>(places) {
        visitor.get(&format!("/place/{id}")).assert_says("Coordinates");
    }
}

#[test]
fn the_drawing_is_whole_and_may_be_kept() {
    let visitor = WORLD.guest();
    let page = visitor.get(&visitor.get("/").all(r#"data-drawing="([^"]+)""#)[0]);
    assert!(page.header("cache-control").contains("immutable"));
    let drawing = page.json();
    for part in ["counties", "shapes", "roads", "places"] {
        let count: i64 = visitor.value(&format!("SELECT count(*) FROM maps_{part}"));
        assert_eq!(drawing[part].as_array().unwrap().len() as i64, count, "{part}");
    }
    assert_eq!(visitor.get("/drawing/other").status, 404);
}
