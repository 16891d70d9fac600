//! The generated facts and articles.

use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_wiki::Wiki;

use crate::{WORLD, world};

#[test]
fn seed_zero_is_pinned_to_the_revision() {
    let pinned = (1, "7e528dccfe6a5531");
    assert_eq!(
        (Wiki.revision(), WORLD.hash("wiki_").as_str()),
        pinned,
        "new data needs a new revision"
    );
}

#[test]
fn every_world_is_large_and_consistent() {
    const TRUTHS: [&str; 19] = [
        "count(*) >= 1200 AND count(*) = (SELECT count(*) FROM wiki_texts) FROM wiki_articles",
        "count(*) >= 15000 AND sum(from_id = to_id) = 0 FROM wiki_links",
        "count(*) >= 30 FROM wiki_articles WHERE kind = 'Disambiguation'",
        "count(*) >= 600 AND sum(title IN (SELECT title FROM wiki_articles)) = 0 FROM wiki_redirects",
        "count(DISTINCT article_id) = (SELECT count(*) FROM wiki_articles) FROM wiki_members",
        "min(length(description)) > 0 AND min(length(lead)) > 0 FROM wiki_texts",
        "sum(description || infobox || lead || body GLOB '*[{}<>@]*') = 0 FROM wiki_texts",
        "sum(body GLOB '*HERO*' OR lead GLOB '*DETAIL*' OR lead GLOB '*FOUNDER*') = 0 FROM wiki_texts",
        "sum(title GLOB '*[]~|*_/[]*') = 0 FROM wiki_articles",
        // The map.
        "count(*) = 0 FROM maps_places WHERE is_notable AND name NOT IN (SELECT name FROM wiki_articles)",
        "count(*) = 0 FROM wiki_places p JOIN maps_places m ON m.id = p.place_id LEFT JOIN wiki_towns t ON t.id = p.town_id
         JOIN wiki_counties c ON c.id = p.county_id WHERE t.map_id IS NOT m.town_id OR c.map_id <> m.county_id",
        "min(c.population = m.population) FROM wiki_censuses c JOIN wiki_towns t ON t.id = town_id
         JOIN maps_towns m ON m.id = map_id WHERE year = 2020",
        // Nobody acts before they are born or after they die, and nothing is used before it is built.
        "min(year > birth_year + 20 AND year < coalesce(death_year, 2026)) FROM wiki_lives JOIN (
           SELECT director_id AS id, year FROM wiki_films UNION SELECT composer_id, year FROM wiki_films
           UNION SELECT actor_id, year FROM wiki_roles JOIN wiki_films ON id = film_id
           UNION SELECT author_id, year FROM wiki_books UNION SELECT person_id, year FROM wiki_honours
           UNION SELECT architect_id, opened FROM wiki_places UNION SELECT founder_id, founded FROM wiki_companies
           UNION SELECT player_id, min(until, 2025) FROM wiki_spells UNION SELECT person_id, coalesce(until, 2025) FROM wiki_mayors
           UNION SELECT id, married FROM wiki_people WHERE married NOTNULL) USING (id)",
        "min(opened < year) FROM wiki_places JOIN (
           SELECT ground_id AS id, since AS year FROM wiki_tenancies UNION SELECT college_id, graduated FROM wiki_people
           UNION SELECT site_id, year FROM wiki_shoots JOIN wiki_films ON id = film_id) USING (id)",
        "max(until) <= 2025 FROM wiki_spells",
        "min(since = before + 1 AND since <= coalesce(until, 2025)) FROM
         (SELECT *, lag(until) OVER (PARTITION BY team_id ORDER BY since) AS before FROM wiki_tenancies) WHERE before NOTNULL",
        "max(winners) = 1 FROM (SELECT sum(won) AS winners FROM wiki_honours GROUP BY award_id, year, category)",
        "min(f.year > b.year AND f.plot = b.plot) FROM wiki_films f JOIN wiki_books b ON b.id = book_id",
        "min(college_id NOT IN (doctorate_id, faculty_id) AND doctorate_id <> faculty_id) FROM wiki_scientists JOIN wiki_people USING (id)",
    ];
    let other = world(u64::MAX);
    assert_ne!(other.hash("wiki_"), WORLD.hash("wiki_"));
    for world in [&*WORLD, &other] {
        for truth in TRUTHS {
            assert!(world.value::<bool>(&format!("SELECT {truth}")), "{truth}");
        }
    }
}

#[test]
fn there_are_no_accounts() {
    let reader = WORLD.guest();
    assert!(Wiki.log_in(&reader.db.lock(), None).unwrap().is_empty());
    assert!(matches!(
        Wiki.log_in(&reader.db.lock(), Some("nora")),
        Err(SiteError::UnknownAccount(_))
    ));
}
