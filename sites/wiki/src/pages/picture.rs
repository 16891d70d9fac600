//! Posters, covers and badges, drawn from an article's name.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use rusqlite::OptionalExtension;
use tiltyard_kit::{Dice, PageError, Reply, Sql, Visit};

use super::article::Article;

pub const SVG: &str = "image/svg+xml";

const PALETTES: [(&str, &str); 8] = [
    ("#1d3557", "#f1c453"),
    ("#5c1a1b", "#f2d7b6"),
    ("#14453d", "#f4e285"),
    ("#2b2d42", "#ef8354"),
    ("#3d2c5a", "#9ee0d6"),
    ("#7a3b12", "#ffe8c2"),
    ("#0f4c5c", "#fbb13c"),
    ("#22223b", "#e8b4bc"),
];

pub fn picture(visit: &Visit) -> Reply {
    let article = Article::at(visit)?;
    let caption = article.caption().ok_or(PageError::NotFound)?;
    let mut dice = Dice::new(0, &article.title);
    let sql = "SELECT colors FROM wiki_teams WHERE id = ?";
    let colors: Option<String> = visit.db.value(sql, [article.id]).optional()?;
    let own = colors.as_deref().and_then(|colors| colors.split_once(" and "));
    let (ground, ink) = own.unwrap_or(*dice.pick(&PALETTES));
    let svg = Picture {
        caption,
        kind: &article.kind,
        lines: lines(&article.name),
        ground,
        ink,
        sun: [dice.within(40..=140), dice.within(115..=160), dice.within(16..=34)],
        hills: [dice.within(150..=200), dice.within(130..=220), dice.within(150..=200)],
    };
    // Not cached, since a team of the same name has other colors in another seed.
    Ok(([(CONTENT_TYPE, SVG)], svg.render()?).into_response())
}

fn lines(name: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in name.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 13 => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

#[derive(Template)]
#[template(path = "picture.svg")]
struct Picture<'a> {
    caption: &'a str,
    kind: &'a str,
    lines: Vec<String>,
    ground: &'a str,
    ink: &'a str,
    sun: [i64; 3],
    hills: [i64; 3],
}
