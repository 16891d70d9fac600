//! A post with its tree of comments, and the saved copy of the article that it links to.

use std::collections::BTreeMap;

use askama::Template;
use tiltyard_kit::{Form, PageError, Reply, Sql, Visit};

use super::comment::Comment;
use super::forum::Forum;
use super::layout::{page, respelled};
use super::order::{BEST_COMMENTS, Choice, NEWEST_COMMENTS, Setting, choice};
use super::post::Post;

pub fn thread(visit: &Visit) -> Reply {
    let post = Post::in_path(visit)?;
    let sort = SORTS.chosen(&visit.request.query);
    if let Some(redirect) = respelled(visit, &post.url(), &SORTS.spell(sort, Form::default())) {
        return redirect;
    }
    let thread = Thread {
        forum: Forum::named(visit, &post.forum)?.ok_or(PageError::NotFound)?,
        branches: branches(Comment::of_post(visit, post.id, sort.meaning)?),
        is_member: visit.session.account_id().is_some(),
        sort,
        post,
    };
    page(visit, &thread.post.title, &thread)
}

pub fn article(visit: &Visit) -> Reply {
    let post = Post::in_path(visit)?;
    let text: Option<String> =
        visit.db.value("SELECT article FROM forum_posts WHERE id = ?", [post.id])?;
    page(visit, &post.title, &Article { text: text.ok_or(PageError::NotFound)?, post: &post })
}

const SORTS: Setting = Setting {
    name: "sort",
    usual: "top",
    choices: &[
        choice("top", "Top", BEST_COMMENTS),
        choice("new", "Newest first", NEWEST_COMMENTS),
        choice("old", "Oldest first", "c.created_at, c.id"),
    ],
};

/// A comment in reading order.
struct Branch {
    comment: Comment,
    has_replies: bool,
    /// How many comments' replies end with it.
    closes: usize,
}

/// Depth first, keeping the order among siblings. It does not recurse, since a thread may be of
/// any depth.
fn branches(comments: Vec<Comment>) -> Vec<Branch> {
    let mut replies: BTreeMap<Option<i64>, Vec<Comment>> = BTreeMap::new();
    for comment in comments {
        replies.entry(comment.parent_id).or_default().push(comment);
    }
    let mut branches: Vec<Branch> = Vec::new();
    let mut open = vec![replies.remove(&None).unwrap_or_default().into_iter()];
    while let Some(siblings) = open.last_mut() {
        if let Some(comment) = siblings.next() {
            let below = replies.remove(&Some(comment.id));
            branches.push(Branch { comment, has_replies: below.is_some(), closes: 0 });
            open.extend(below.map(Vec::into_iter));
        } else {
            open.pop();
            if let Some(last) = branches.last_mut().filter(|_| !open.is_empty()) {
                last.closes += 1;
            }
        }
    }
    branches
}

#[derive(Template)]
#[template(path = "thread.html")]
struct Thread {
    post: Post,
    forum: Forum,
    branches: Vec<Branch>,
    sort: &'static Choice,
    is_member: bool,
}

#[derive(Template)]
#[template(path = "article.html")]
struct Article<'a> {
    post: &'a Post,
    text: String,
}
