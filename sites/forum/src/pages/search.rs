//! Searching posts and comments, and the suggestions under the search boxes.

use askama::Template;
use rusqlite::Result;
use tiltyard_kit::{Form, Reply, Sql, Suggestion, Visit, like_pattern, record, suggestions};

use super::comment::CommentList;
use super::filter::Filter;
use super::layout::{Named, page, respelled};
use super::order::{BEST_COMMENTS, BEST_POSTS, NEWEST_COMMENTS, NEWEST_POSTS, Setting, choice};
use super::post::PostList;

pub fn search(visit: &Visit) -> Reply {
    let asked = &visit.request.query;
    let (scope, sort) = (SCOPES.chosen(asked), SORTS.chosen(asked));
    let (terms, filter) = criteria(visit, &scope.meaning)?;
    let has_terms = terms.pairs().next().is_some();
    let form = SORTS.spell(sort, SCOPES.spell(scope, terms));
    if form.is_valid()
        && let Some(redirect) = respelled(visit, "/search", &form)
    {
        return redirect;
    }
    let [post_order, comment_order] = sort.meaning;
    let matches = || filter.settled(visit.db, scope.meaning.table);
    let found = match scope.key {
        _ if !has_terms || !form.is_valid() => Found::Nothing,
        "posts" => Found::Posts(PostList::load(visit, &matches()?, post_order)?),
        _ => Found::Comments(CommentList::load(visit, &matches()?, comment_order)?),
    };
    let forums = visit.db.all("forum_forums ORDER BY name", [])?;
    page(visit, "Search", &Search { form, forums, found })
}

/// Forums, then members.
pub fn suggest_pages(visit: &Visit) -> Reply {
    let from = r"(SELECT 'f/' || name AS label, title AS detail FROM forum_forums
          WHERE name || ' ' || title LIKE ?1 ESCAPE '\'
          UNION ALL SELECT 'u/' || name, 'Member' FROM forum_users WHERE name LIKE ?1 ESCAPE '\')
        ORDER BY lower(label) LIMIT 8";
    let places: Vec<Place> = visit.db.all(from, [typed(visit)])?;
    suggestions(places.into_iter().map(|Place { label, detail }| {
        Suggestion::new(&label).detail(&detail).url(format!("/{label}"))
    }))
}

pub fn suggest_users(visit: &Visit) -> Reply {
    let from = r"forum_users WHERE name LIKE ? ESCAPE '\' ORDER BY name LIMIT 8";
    let users: Vec<Named> = visit.db.all(from, [typed(visit)])?;
    suggestions(users.into_iter().map(|user| Suggestion::new(user.name)))
}

fn typed(visit: &Visit) -> String {
    like_pattern(&visit.request.query.get("q").chars().take(MOST_LETTERS).collect::<String>())
}

const MOST_LETTERS: usize = 300;

/// The condition that each criterion puts on a kind of row.
struct Scope {
    table: &'static str,
    word: &'static str,
    forum: &'static str,
    author: &'static str,
    site: &'static str,
    from: &'static str,
    before: &'static str,
}

const SCOPES: Setting<Scope> = Setting {
    name: "in",
    usual: "posts",
    choices: &[choice("posts", "Posts", POSTS), choice("comments", "Comments", COMMENTS)],
};

const POSTS: Scope = Scope {
    table: "forum_posts p",
    word: r"(p.title LIKE ? ESCAPE '\' OR p.body LIKE ? ESCAPE '\')",
    forum: "p.forum_id = ?",
    author: "p.author_id = ?",
    site: "instr(p.url, ?)",
    from: "p.created_at >= ?",
    before: "p.created_at < ?",
};

const COMMENTS: Scope = Scope {
    table: "forum_comments c",
    word: r"c.body LIKE ? ESCAPE '\'",
    forum: "c.post_id IN (SELECT id FROM forum_posts WHERE forum_id = ?)",
    author: "c.author_id = ?",
    site: "c.post_id IN (SELECT id FROM forum_posts WHERE instr(url, ?))",
    from: "c.created_at >= ?",
    before: "c.created_at < ?",
};

/// The order of posts, and of comments.
const SORTS: Setting<[&str; 2]> = Setting {
    name: "sort",
    usual: "new",
    choices: &[
        choice("new", "Newest", [NEWEST_POSTS, NEWEST_COMMENTS]),
        choice("old", "Oldest", ["p.id", "c.created_at, c.id"]),
        choice("top", "Highest score", [BEST_POSTS, BEST_COMMENTS]),
    ],
};

/// The criteria in their one spelling, with what is wrong with them, and the rows that meet them.
fn criteria(visit: &Visit, scope: &Scope) -> Result<(Form, Filter)> {
    let asked = &visit.request.query;
    let (mut form, mut filter) = (Form::default(), Filter::default());
    if asked.has("q") {
        form = form.and("q", asked.get("q"));
        for word in form.optional("q", MOST_LETTERS).split_whitespace().take(MOST_LETTERS) {
            filter = filter.and(scope.word, like_pattern(word.trim_matches('"')));
        }
    }
    for (field, table, condition, problem) in [
        ("forum", "forum_forums", scope.forum, "There is no forum of that name."),
        ("author", "forum_users", scope.author, "There is no member of that name."),
    ] {
        let name = asked.get(field).trim_start_matches("u/");
        if let Some(Known { id, name }) =
            visit.db.first(&format!("{table} WHERE name = ?"), [name])?
        {
            (form, filter) = (form.and(field, &name), filter.and(condition, id));
        } else if !name.is_empty() {
            form = form.and(field, name);
            form.refuse(field, problem);
        }
    }
    if asked.has("site") {
        let site = asked.get("site").to_lowercase();
        (form, filter) = (form.and("site", &site), filter.and(scope.site, format!("://{site}/")));
    }
    for (field, condition, days_later) in [("from", scope.from, 0), ("to", scope.before, 1)] {
        if asked.has(field) {
            form = form.and(field, asked.get(field));
        }
        if let Some(day) = form.date(field) {
            form = form.without(field).and(field, &day.iso_date());
            filter = filter.and(condition, day.start_of_day().plus_days(days_later));
        }
    }
    if form.has("to") && form.get("to") < form.get("from") {
        form.refuse("to", "The last day is before the first.");
    }
    Ok((form, filter))
}

record! {
    struct Known {
        id: i64,
        name: String,
    }
}

record! {
    struct Place {
        label: String,
        detail: String,
    }
}

enum Found {
    Nothing,
    Posts(PostList),
    Comments(CommentList),
}

#[derive(Template)]
#[template(path = "search.html")]
struct Search {
    form: Form,
    forums: Vec<Named>,
    found: Found,
}

impl Search {
    fn forum_choices(&self) -> impl Iterator<Item = (&str, &str)> {
        self.forums.iter().map(|forum| (forum.name.as_str(), forum.name.as_str()))
    }
}
