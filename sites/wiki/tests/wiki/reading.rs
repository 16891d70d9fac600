//! Articles, lists and search.

use std::collections::BTreeSet;

use tiltyard_kit::{Form, url_part};
use tiltyard_probe::{Page, Visitor, crawl, sweep};

use crate::WORLD;

#[test]
fn no_page_is_broken_and_no_form_minds_junk() {
    let reader = WORLD.guest();
    let found = crawl(&reader, &["/"]);
    found.assert_sound();
    sweep(&reader, &found).assert_sound();
}

#[test]
fn every_article_shows_exactly_the_links_recorded_for_it() {
    let reader = WORLD.guest();
    let titles: Vec<String> = reader.column("SELECT title FROM wiki_articles ORDER BY id");
    let links: Vec<String> = reader.column(
        "SELECT coalesce((SELECT group_concat(to_id) FROM wiki_links WHERE from_id = id), '') FROM wiki_articles ORDER BY id",
    );
    let mut addresses = std::collections::BTreeMap::new();
    for (title, links) in titles.iter().zip(&links) {
        let page = article(&reader, title);
        assert_eq!(page.status, 200, "{title}");
        let text = page.body.split("<article>").nth(1).unwrap().split("</article>").next().unwrap();
        let text = text
            .split_once("role=\"note\"")
            .map_or(text, |(_, rest)| rest.split_once("</p>").unwrap().1);
        let hrefs = text.split("href=\"/wiki/").skip(1).map(|rest| rest.split('"').next().unwrap());
        let shown: BTreeSet<usize> = hrefs
            .map(|href| {
                *addresses.entry(href.to_owned()).or_insert_with(|| {
                    let query = Form::parse(format!("t={href}").as_bytes());
                    let target = query.get("t").replace('_', " ");
                    titles.iter().position(|title| *title == target).expect(href) + 1
                })
            })
            .collect();
        let recorded = links.split(',').filter_map(|id| id.parse().ok()).collect();
        assert_eq!(shown, recorded, "{title}");
    }
}

#[test]
fn a_film_agrees_with_its_director_and_its_locations() {
    let reader = WORLD.guest();
    let title = |id: &str| {
        reader.text(&format!(
            "SELECT name FROM wiki_articles WHERE id = (SELECT {id} FROM wiki_films f JOIN wiki_shoots ON film_id = f.id
             WHERE (SELECT min(title = name) FROM wiki_articles WHERE id IN (f.id, director_id, site_id)) ORDER BY f.id, site_id)"
        ))
    };
    let (film, director, site) = (title("f.id"), title("director_id"), title("site_id"));
    article(&reader, &film).assert_says(&format!("film directed by {director}"));
    article(&reader, &film).assert_says(&site);
    for other in [&director, &site] {
        article(&reader, other).assert_says(&film);
    }
    reader.get(&format!("/links/{}?kind=Person", url_part(&film))).assert_says(&director);
    reader.get(&format!("/links/{}?kind=Year", url_part(&film))).assert_lacks(&director);
    reader.get(&format!("/preview/{}", url_part(&film))).assert_says(&format!("{film} is a"));
}

#[test]
fn other_spellings_lead_to_one_address() {
    let reader = WORLD.guest();
    for (asked, reached) in [
        ("/wiki/list_OF_films", "/wiki/List_of_films"),
        ("/go?q=+list+of+films", "/wiki/List_of_films"),
        ("/go?q=list+of+books", "/wiki/List_of_novels?from=List+of+books"),
        ("/go?q=no+such+title", "/search?q=no+such+title"),
        ("/category/living_people", "/category/Living_people"),
    ] {
        assert_eq!(reader.get(asked).url, reached);
    }
    reader.get("/wiki/List_of_books").assert_says("redirected from List of books");
    reader.get("/wiki/List_of_films?from=List+of+books").assert_lacks("redirected");
    assert_ne!(reader.get("/random").url, reader.get("/random").url);
}

#[test]
fn namesakes_are_told_apart() {
    let reader = WORLD.guest();
    let name =
        reader.text("SELECT name FROM wiki_articles WHERE title LIKE '% (film)' ORDER BY id");
    let page = article(&reader, &name);
    page.assert_says("may refer to");
    page.assert_says(&format!("{name} (film)"));
    page.assert_says(&format!("{name} (novel)"));
    article(&reader, &format!("{name} (film)")).assert_says("For other uses of this name");
}

#[test]
fn search_puts_titles_first_and_takes_phrases_and_kinds() {
    let reader = WORLD.guest();
    let first = |query: &str| {
        reader
            .get(&format!("/search?{query}"))
            .all(r#"<li><a href="/wiki/([^"]+)"#)
            .first()
            .cloned()
    };
    assert_eq!(first("q=rankings+university").as_deref(), Some("University_rankings"));
    assert_eq!(first("q=%22rankings+university%22"), None);
    assert_eq!(first("q=peaks&kind=List").as_deref(), Some("List_of_peaks"));
    assert_eq!(first("q=gazetteer").as_deref(), Some("Commonplace"));
    assert_eq!(first("q=gazetteer&kind=Film"), None);
    assert_eq!(first("q=%25"), None);
    reader.get("/search?q=gazetteer").assert_says("It is not a gazetteer");
    reader.get(&format!("/search?q={}", "a".repeat(201))).assert_says("Use at most 200 characters");
    assert_eq!(reader.get("/suggestions?q=list+of+boo").json()[0]["url"], "/wiki/List_of_novels");
}

#[test]
fn a_day_lists_its_anniversaries() {
    let reader = WORLD.guest();
    let first = |column| reader.text(&format!("SELECT {column} FROM wiki_lives ORDER BY id"));
    reader
        .get(&format!("/day?date={}", first("born")))
        .assert_says(&format!("Birth of {}", first("name")));
    reader.get("/day?date=2026-02-30").assert_lacks("Birth of");
}

#[test]
fn unknown_titles_are_not_found_and_stay_text() {
    let reader = WORLD.guest();
    for route in ["wiki", "links", "preview", "picture", "category"] {
        let page = reader.get(&format!("/{route}/%3Cb%3E%25_'%22"));
        assert_eq!(page.status, 404, "{route}");
        assert!(!page.body.contains("<b>%"), "{route}");
    }
}

fn article(reader: &Visitor, title: &str) -> Page {
    reader.get(&format!("/wiki/{}", url_part(&title.replace(' ', "_"))))
}
