//! Follows links from the home page, a few of each shape.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use axum::http::{StatusCode, header};
use regex::Regex;

use crate::buying::fill_cart;
use crate::shopper::Shopper;
use crate::world::table_hashes;

#[tokio::test]
async fn no_link_is_dead_and_none_changes_anything() {
    let mut shopper = Shopper::usual();
    fill_cart(&mut shopper).await;
    shopper.post("/compare/add", &[("product", "1")]).await;
    let before = table_hashes(&shopper.db.lock());

    let link =
        Regex::new(r#" (?:href|src|data-popup|data-source|data-picture)="([^"\#][^"]*)""#).unwrap();
    let id = Regex::new(r#" id="([^"]*)""#).unwrap();
    let particulars =
        Regex::new(r"=[^&]*|\d+|(/product/|/category/|/media/)[^/?]+(?:/.*svg)?").unwrap();
    let (mut queue, mut seen) = (VecDeque::from(["/".to_owned()]), BTreeSet::new());
    let mut shapes = BTreeMap::<String, usize>::new();
    while let Some(url) = queue.pop_front() {
        let page = shopper.get(&url).await;
        assert_eq!(page.status, StatusCode::OK, "{url}");
        let is_cached = page.headers[header::CACHE_CONTROL].to_str().unwrap().contains("immutable");
        assert_eq!(is_cached, url.split('?').next().unwrap().contains('.'), "{url}");
        if is_cached {
            continue;
        }
        let ids = page.all(&id);
        assert_eq!(ids.len(), BTreeSet::from_iter(&ids).len(), "{url} repeats an id");
        for next in page.all(&link) {
            assert!(next.starts_with('/'), "{url} leads off the site, to {next}");
            let count = shapes.entry(particulars.replace_all(&next, "$1").into()).or_default();
            let most = if next.contains('?') { 2 } else { 75 };
            if *count < most && next.matches('&').count() < 2 && seen.insert(next.clone()) {
                *count += 1;
                queue.push_back(next);
            }
        }
    }
    for shape in
        ["/checkout", "/product//write-review", "/account/orders/", "/media/", "/help/about"]
    {
        assert!(shapes.contains_key(shape), "the crawl never reached {shape}");
    }
    assert_eq!(table_hashes(&shopper.db.lock()), before);
}

#[tokio::test]
async fn every_kind_has_a_finished_picture() {
    let mut shopper = Shopper::guest();
    for url in shopper.text("SELECT group_concat(picture) FROM shop_categories").split(',') {
        let picture = shopper.get(url).await;
        assert!(picture.html.starts_with("<svg") && !picture.html.contains('$'), "{url}");
    }
}
