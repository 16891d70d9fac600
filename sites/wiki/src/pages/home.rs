//! The main page, and the anniversaries of any day.

use askama::Template;
use rusqlite::{Connection, Result};
use tiltyard_kit::{Form, Moment, PageError, Reply, Sql, Visit, record, thousands};

use super::article::Article;
use super::layout::{Entry, article_url, category_url, page};
use crate::markup::{Inline, address_part};

record! {
    struct Anniversary { year: String, what: String, title: String, description: String }
}

record! {
    struct Curiosity { markup: String }
}

pub fn main_page(visit: &Visit) -> Reply {
    let most_linked = |kind: &str| {
        let from = format!(
            "{} WHERE id = (SELECT id FROM wiki_articles WHERE kind = ? ORDER BY inbound DESC, id)",
            Entry::TABLES
        );
        visit.db.first::<Article>(&from, [kind])?.ok_or(PageError::NotFound)
    };
    let view = MainPage {
        region: visit.db.value("SELECT name FROM wiki_region", [])?,
        articles: visit.db.value("SELECT count(*) FROM wiki_articles", [])?,
        film: most_linked("Film")?,
        person: most_linked("Person")?,
        curiosities: visit.db.all(CURIOSITIES, [])?,
        anniversaries: anniversaries(visit.db, Moment::TODAY)?,
    };
    page(visit, "Main page", &view)
}

pub fn day(visit: &Visit) -> Reply {
    let mut form = visit.request.query.clone();
    let day = form.date("date").unwrap_or(Moment::TODAY);
    page(visit, "On this day", &Day { day, anniversaries: anniversaries(visit.db, day)?, form })
}

const CURIOSITIES: &str = "(
    SELECT 'that [' || title || '] is known as ' || nickname AS markup
    FROM (SELECT * FROM wiki_towns ORDER BY founded, id LIMIT 1) JOIN wiki_articles USING (id)
    UNION ALL SELECT 'that the [' || title || '] ' || summary
    FROM (SELECT * FROM wiki_discoveries ORDER BY year DESC, id LIMIT 2) JOIN wiki_articles USING (id)
    UNION ALL SELECT 'that [' || title || '] has dealt in ' || products || ' since ' || founded
    FROM (SELECT * FROM wiki_companies ORDER BY founded, id LIMIT 1) JOIN wiki_articles USING (id)
    UNION ALL SELECT 'that the [' || title || '] have played in ' || colors || ' since ' || founded
    FROM (SELECT * FROM wiki_teams ORDER BY founded, id LIMIT 1) JOIN wiki_articles USING (id))";

fn anniversaries(db: &Connection, day: Moment) -> Result<Vec<Anniversary>> {
    let from = "(SELECT id, substr(day, 1, 4) AS year, what FROM (
            SELECT id, born AS day, 'Birth of' AS what FROM wiki_people
            UNION ALL SELECT id, died, 'Death of' FROM wiki_people
            UNION ALL SELECT id, released, 'Release of' FROM wiki_films
            UNION ALL SELECT id, happened, 'The' FROM wiki_events
        ) WHERE substr(day, 6) = ?)
        CROSS JOIN wiki_articles USING (id) JOIN wiki_texts USING (id) ORDER BY year, id";
    db.all(from, [day.format("%m-%d")])
}

#[derive(Template)]
#[template(path = "home.html")]
struct MainPage {
    region: String,
    articles: i64,
    film: Article,
    person: Article,
    curiosities: Vec<Curiosity>,
    anniversaries: Vec<Anniversary>,
}

#[derive(Template)]
#[template(path = "day.html")]
struct Day {
    day: Moment,
    form: Form,
    anniversaries: Vec<Anniversary>,
}
