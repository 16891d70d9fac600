//! The list of all forums.

use askama::Template;
use tiltyard_kit::{Form, Pager, Reply, Sql, Visit, like_pattern};

use super::filter::Filter;
use super::forum::{CATEGORIES, Forum};
use super::layout::{page, respelled};
use super::order::{Choice, Setting, choice};

pub fn directory(visit: &Visit) -> Reply {
    let asked = &visit.request.query;
    let (mut query, mut filter) = (Form::default(), Filter::default());
    if asked.has("q") {
        let text: String = asked.get("q").chars().take(100).collect();
        query = query.and("q", &text);
        let matches = r"name || ' ' || title || ' ' || description LIKE ? ESCAPE '\'";
        filter = filter.and(matches, like_pattern(&text));
    }
    if let Some(category) = CATEGORIES.into_iter().find(|it| *it == asked.get("category")) {
        query = query.and("category", category);
        filter = filter.and("category = ?", category);
    }
    let sort = SORTS.chosen(asked);
    let query = SORTS.spell(sort, query);
    if let Some(redirect) = respelled(visit, "/forums", &query) {
        return redirect;
    }
    let count = format!("SELECT count(*) FROM forum_forums WHERE {}", filter.sql());
    let pager = Pager::new("/forums", asked, 20, visit.db.value(&count, filter.values())?);
    let ending = format!("WHERE {} ORDER BY {}, id {}", filter.sql(), sort.meaning, pager.limit());
    let forums = Forum::list(visit, &ending, filter.values())?;
    page(visit, "Forums", &Directory { query, sort, forums, pager })
}

const SORTS: Setting = Setting {
    name: "sort",
    usual: "name",
    choices: &[
        choice("name", "Name", "name"),
        choice("subscribers", "Most subscribers", "subscriber_count DESC"),
        choice("posts", "Most posts", "post_count DESC"),
        choice("new", "Newest", "created_at DESC"),
    ],
};

#[derive(Template)]
#[template(path = "directory.html")]
struct Directory {
    query: Form,
    sort: &'static Choice,
    forums: Vec<Forum>,
    pager: Pager,
}
