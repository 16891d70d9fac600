//! What typed text finds.

use tiltyard_probe::{Page, Visitor};

use crate::{WORLD, url};

fn search(visitor: &Visitor, text: &str) -> Page {
    visitor.get(&url("/search", &[("q", text)]))
}

fn ids(page: &Page) -> Vec<i64> {
    page.all(r#"<article data-place="(\d+)""#).iter().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn a_label_leads_to_its_place() {
    let visitor = WORLD.guest();
    let sample = "SELECT id || ' ' || label FROM maps_places WHERE is_hub OR id % 19 = 0";
    for place in visitor.column::<String>(sample) {
        let (id, label) = place.split_once(' ').unwrap();
        assert_eq!(search(&visitor, label).url, format!("/place/{id}"), "{label}");
    }
}

#[test]
fn kinds_chains_and_words_find_all_that_they_should() {
    let visitor = WORLD.guest();
    let town = visitor.text("SELECT name FROM maps_towns WHERE kind = 'city'");
    let brand = visitor.text("SELECT name FROM maps_brands WHERE category = 'cafe'");
    let in_town = format!("town_id = (SELECT id FROM maps_towns WHERE name = '{town}')");
    for (text, condition) in [
        ("Pharmacies".to_owned(), "category = 'pharmacy'".to_owned()),
        ("petrol stations".into(), "category = 'fuel'".into()),
        ("cafés".into(), "category = 'cafe'".into()),
        ("thai restaurants".into(), "detail = 'Thai'".into()),
        (format!("bakeries in {town}"), format!("category = 'bakery' AND {in_town}")),
        (brand.to_lowercase(), format!("brand = '{brand}'")),
    ] {
        let count: i64 =
            visitor.value(&format!("SELECT count(*) FROM maps_places WHERE {condition}"));
        search(&visitor, &text).assert_says(&format!(" of {count}</p>"));
    }
}

#[test]
fn every_way_to_say_near_has_one_address_and_the_nearest_first() {
    let visitor = WORLD.guest();
    let id: i64 = visitor.value("SELECT id FROM maps_places WHERE category = 'university'");
    let name = visitor.text(&format!("SELECT name FROM maps_places WHERE id = {id}"));
    let nearest = visitor.column::<i64>(&format!(
        "SELECT p.id FROM maps_places p, maps_places u WHERE u.id = {id} AND p.category = 'hotel'
         ORDER BY (p.x - u.x) * (p.x - u.x) + (p.y - u.y) * (p.y - u.y) LIMIT 20"
    ));
    for start in ["hotels near", "Motel AROUND the", "nearest hotel to", "places to stay close to"]
    {
        let page = search(&visitor, &format!("{start} {name}"));
        assert_eq!(page.url, format!("/nearby/{id}?category=hotel"), "{start}");
        assert_eq!(ids(&page), nearest[..10]);
    }
    assert_eq!(ids(&visitor.get(&format!("/nearby/{id}?q=&page=2&category=hotel"))), nearest[10..]);
}

#[test]
fn results_can_be_narrowed_and_sorted() {
    let visitor = WORLD.guest();
    let town = visitor.text("SELECT name FROM maps_towns WHERE kind = 'city'");
    let page = visitor.get(&url("/search", &[("q", "bars"), ("town", &town), ("sort", "rating")]));
    let best = visitor.column::<i64>(&format!(
        "SELECT p.id FROM maps_places p JOIN maps_towns t ON t.id = town_id
         WHERE category = 'bar' AND t.name = '{town}' ORDER BY rating_tenths DESC, p.name LIMIT 10"
    ));
    assert_eq!(ids(&page), best);
}

#[test]
fn suggestions_complete_the_place_after_near() {
    let visitor = WORLD.guest();
    let zoo = visitor.text("SELECT name FROM maps_places WHERE category = 'zoo'");
    let typed = format!("bars near {}", &zoo[..zoo.len() - 1]);
    let offered = visitor.get(&url("/suggest/search", &[("q", &typed)])).json();
    assert_eq!(offered[0]["value"], format!("bars near {zoo}"));
    visitor.get(offered[0]["url"].as_str().unwrap()).assert_says(&format!("Bars near {zoo}"));
}

#[test]
fn odd_text_finds_nothing_and_stays_text() {
    let visitor = WORLD.guest();
    let long = "x y ".repeat(900);
    for text in [
        "%_'\"",
        "<xmp>zz",
        "the",
        "NaN, inf",
        "1e308 -1e308",
        "0, 0",
        "İİ near İzz",
        "nearest to qq",
        &long,
    ] {
        let page = search(&visitor, text);
        assert_eq!((page.status, ids(&page)), (200, vec![]), "{text}");
        assert!(!page.body.contains("<xmp>"));
        for path in ["/suggest/search", "/suggest/places", "/nearby/1"] {
            assert_eq!(visitor.get(&url(path, &[("q", text)])).status, 200, "{path} {text}");
        }
    }
}
