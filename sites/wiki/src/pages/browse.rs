//! Lists of articles: by category, by letter, and by what they link to.

use askama::Template;
use rusqlite::{Connection, Params, Result};
use tiltyard_kit::{PageError, Pager, Reply, Sql, Visit, record, redirect};

use super::article::Article;
use super::layout::{Entry, KindFilter, category_url, page, spelled};
use crate::markup::address_part;

const INITIALS: &str = "12ABCDEFGHIJKLMNOPQRSTUVWXYZ";

record! {
    struct Category { name: String, parent: Option<String>, pages: i64, children: i64 }
}

record! {
    struct Alias { title: String }
}

pub fn categories(visit: &Visit) -> Reply {
    let with_children = |top: Category| Ok((Category::below(visit.db, Some(&top.name))?, top));
    let tree =
        Category::below(visit.db, None)?.into_iter().map(with_children).collect::<Result<_>>()?;
    page(visit, "Categories", &Categories { tree })
}

pub fn category(visit: &Visit) -> Reply {
    let name = spelled(visit, "name");
    let category =
        Category::select(visit.db, "name = ?", [&name])?.pop().ok_or(PageError::NotFound)?;
    if category.name != name {
        return redirect(&category_url(&category.name));
    }
    let members = "id IN (SELECT article_id FROM wiki_members WHERE category = ?)";
    let (entries, pager) = paged(visit, members, [&name], 60)?;
    let children = Category::below(visit.db, Some(&name))?;
    page(visit, &format!("Category: {name}"), &CategoryPage { category, children, entries, pager })
}

pub fn index(visit: &Visit) -> Reply {
    let asked = visit.request.query.get("letter").to_uppercase();
    let letter = INITIALS.chars().find(|letter| asked.starts_with(*letter)).unwrap_or('A');
    let (entries, pager) =
        paged(visit, "title >= ?1 AND title < ?1 || '~'", [letter.to_string()], 90)?;
    page(visit, "All pages", &Index { letter, entries, pager })
}

pub fn links_here(visit: &Visit) -> Reply {
    let (article, filter) = (Article::at(visit)?, KindFilter::new(visit));
    let linking =
        "id IN (SELECT from_id FROM wiki_links WHERE to_id = ?) AND kind = coalesce(?, kind)";
    let (entries, pager) = paged(visit, linking, (article.id, filter.chosen), 50)?;
    let aliases =
        visit.db.all("wiki_redirects WHERE article_id = ? ORDER BY title", [article.id])?;
    let title = format!("Pages that link to {}", article.title);
    page(visit, &title, &LinksHere { title: &title, article, filter, aliases, entries, pager })
}

fn paged(
    visit: &Visit,
    condition: &str,
    parameters: impl Params + Clone,
    size: i64,
) -> Result<(Vec<Entry>, Pager)> {
    let count = format!("SELECT count(*) FROM wiki_articles WHERE {condition}");
    let total = visit.db.value(&count, parameters.clone())?;
    let pager = Pager::new(&visit.request.path, &visit.request.query, size, total);
    let from = format!("{} WHERE {condition} ORDER BY title {}", Entry::TABLES, pager.limit());
    Ok((visit.db.all(&from, parameters)?, pager))
}

impl Category {
    fn below(db: &Connection, parent: Option<&str>) -> Result<Vec<Self>> {
        Self::select(db, "parent IS ?", [parent])
    }

    fn select(db: &Connection, condition: &str, parameters: impl Params) -> Result<Vec<Self>> {
        let from = format!(
            "(SELECT *, (SELECT count(*) FROM wiki_members WHERE category = c.name) AS pages,
                (SELECT count(*) FROM wiki_categories WHERE parent = c.name) AS children
            FROM wiki_categories c WHERE {condition} ORDER BY name)"
        );
        db.all(&from, parameters)
    }
}

#[derive(Template)]
#[template(path = "categories.html")]
struct Categories {
    tree: Vec<(Vec<Category>, Category)>,
}

#[derive(Template)]
#[template(path = "category.html")]
struct CategoryPage {
    category: Category,
    children: Vec<Category>,
    entries: Vec<Entry>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index {
    letter: char,
    entries: Vec<Entry>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "links.html")]
struct LinksHere<'a> {
    title: &'a str,
    article: Article,
    filter: KindFilter,
    aliases: Vec<Alias>,
    entries: Vec<Entry>,
    pager: Pager,
}
