//! An article, its preview, and the ways of arriving at one.

use askama::Template;
use axum::response::{Html, IntoResponse};
use rusqlite::{Connection, Result};
use tiltyard_kit::{Dice, Form, Moment, PageError, Reply, Sql, Visit, record, redirect};

use super::layout::{Entry, article_url, category_url, page, spelled};
use crate::markup::{Block, Inline, address_part, blocks, labelled, plain};

record! {
    pub struct Article {
        pub id: i64,
        pub title: String,
        pub name: String,
        pub kind: String,
        pub description: String,
        pub infobox: String,
        pub lead: String,
        pub body: String,
    }
}

record! {
    struct Alias { title: String, target: String }
}

record! {
    struct Membership { category: String }
}

impl Article {
    /// The one that the route's `{title}` spells.
    pub fn at(visit: &Visit) -> Result<Self, PageError> {
        Self::titled(visit.db, &spelled(visit, "title"))?.ok_or(PageError::NotFound)
    }

    pub fn url(&self) -> String {
        article_url(&self.title)
    }

    /// What its picture shows, if it has one.
    pub fn caption(&self) -> Option<&'static str> {
        match self.kind.as_str() {
            "Film" => Some("Release poster"),
            "Book" => Some("Cover of the first edition"),
            "Sport" => Some("Badge"),
            _ => None,
        }
    }

    fn titled(db: &Connection, title: &str) -> Result<Option<Self>> {
        db.first(&format!("{} WHERE title = ?", Entry::TABLES), [title])
    }
}

/// Where a title in any case, or another name for an article, leads.
pub fn destination(db: &Connection, name: &str) -> Result<Option<String>> {
    if let Some(article) = Article::titled(db, name)? {
        return Ok(Some(article.url()));
    }
    let from =
        |alias: Alias| Form::default().and("from", &alias.title).url(&article_url(&alias.target));
    Ok(alias(db, name)?.map(from))
}

pub fn article(visit: &Visit) -> Reply {
    let title = spelled(visit, "title");
    let Some(article) = Article::titled(visit.db, &title)?.filter(|it| it.title == title) else {
        return redirect(&destination(visit.db, &title)?.ok_or(PageError::NotFound)?);
    };
    let alias = alias(visit.db, visit.request.query.get("from"))?;
    let namesakes =
        format!("{} WHERE name = ? AND kind = 'Disambiguation' AND id <> ?", Entry::TABLES);
    let view = ArticlePage {
        article: &article,
        came_from: alias.filter(|alias| alias.target == title).map(|alias| alias.title),
        namesakes: visit.db.first(&namesakes, (&article.name, article.id))?,
        blocks: blocks(&article.body),
        categories: visit
            .db
            .all("wiki_members WHERE article_id = ? ORDER BY rowid", [article.id])?,
    };
    page(visit, &title, &view)
}

pub fn preview(visit: &Visit) -> Reply {
    let article = Article::at(visit)?;
    let meanings = if article.kind == "Disambiguation" { "several articles." } else { "" };
    let text = format!("{} {meanings}", plain(&article.lead));
    Ok(Html(Preview { description: &article.description, text }.render()?).into_response())
}

pub fn random(visit: &Visit) -> Reply {
    let count: i64 = visit.db.value("SELECT count(*) FROM wiki_articles", [])?;
    let id = Dice::new(0, &Moment::tick(visit.db)?.format("%F %T")).within(1..=count);
    let title: String = visit.db.value("SELECT title FROM wiki_articles WHERE id = ?", [id])?;
    redirect(&article_url(&title))
}

fn alias(db: &Connection, name: &str) -> Result<Option<Alias>> {
    let from = "(SELECT r.title, a.title AS target FROM wiki_redirects r
        JOIN wiki_articles a ON id = article_id WHERE r.title = ?)";
    db.first(from, [name])
}

#[derive(Template)]
#[template(path = "article.html")]
struct ArticlePage<'a> {
    article: &'a Article,
    came_from: Option<String>,
    namesakes: Option<Entry>,
    blocks: Vec<Block<'a>>,
    categories: Vec<Membership>,
}

impl ArticlePage<'_> {
    fn headings(&self) -> Vec<(bool, &str)> {
        let headings = self.blocks.iter().filter_map(|block| match block {
            Block::Heading { is_main, text } => Some((*is_main, *text)),
            _ => None,
        });
        headings.collect()
    }
}

#[derive(Template)]
#[template(path = "parts/preview.html")]
struct Preview<'a> {
    description: &'a str,
    text: String,
}
