//! A comment as its viewer sees it, and flat lists of comments.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::Result;
use tiltyard_kit::{Moment, PageError, Pager, Sql, Visit, record};

use super::filter::Filter;
use super::layout::id_in_path;
use super::post::{PAGE_SIZE, thread_url};
use super::votes::{Ballot, COMMENTS};
use crate::pair_id;

record! {
    pub struct Comment {
        pub id: i64,
        pub post_id: i64,
        pub parent_id: Option<i64>,
        pub post_title: String,
        pub forum: String,
        pub author: String,
        pub body: String,
        pub ups: i64,
        pub downs: i64,
        pub is_deleted: bool,
        pub created_at: Moment,
        pub edited_at: Option<Moment>,
        pub vote: i64,
        pub is_own: bool,
        pub is_by_poster: bool,
        pub is_by_moderator: bool,
    }
}

#[derive(Template)]
#[template(path = "parts/comments.html")]
pub struct CommentList {
    comments: Vec<Comment>,
    pub pager: Pager,
}

impl HtmlSafe for CommentList {}

impl Comment {
    /// A deleted comment is not found.
    pub fn in_path(visit: &Visit) -> Result<Self, PageError> {
        let from = select(visit, "WHERE c.id = ? AND NOT is_deleted");
        visit.db.first(&from, [id_in_path(visit)?])?.ok_or(PageError::NotFound)
    }

    pub fn of_post(visit: &Visit, post_id: i64, order: &str) -> Result<Vec<Self>> {
        visit.db.all(&select(visit, &format!("WHERE c.post_id = ? ORDER BY {order}")), [post_id])
    }

    pub fn url(&self) -> String {
        format!("{}#comment-{}", thread_url(&self.forum, self.post_id), self.id)
    }

    pub fn ballot(&self) -> Ballot {
        Ballot { target: COMMENTS, id: self.id, ups: self.ups, downs: self.downs, vote: self.vote }
    }
}

impl CommentList {
    /// The page of the list that the visit asks for.
    pub fn load(visit: &Visit, filter: &Filter, order: &str) -> Result<Self> {
        let rows = format!("forum_comments c WHERE NOT is_deleted AND {}", filter.sql());
        let total = visit.db.value(&format!("SELECT count(*) FROM {rows}"), filter.values())?;
        let pager = Pager::new(&visit.request.path, &visit.request.query, PAGE_SIZE, total);
        let page = format!(
            "WHERE c.id IN (SELECT c.id FROM {rows} ORDER BY {order} {}) ORDER BY {order}",
            pager.limit()
        );
        Ok(Self { comments: visit.db.all(&select(visit, &page), filter.values())?, pager })
    }
}

fn select(visit: &Visit, ending: &str) -> String {
    let viewer_id = visit.session.account_id().unwrap_or(0);
    let pairs = pair_id(viewer_id, 0);
    format!(
        "(SELECT c.*, p.title AS post_title, f.name AS forum, u.name AS author,
            c.author_id = {viewer_id} AS is_own, c.author_id = p.author_id AS is_by_poster,
            c.author_id = f.moderator_id AS is_by_moderator,
            coalesce((SELECT direction FROM forum_comment_votes WHERE id = {pairs} + c.id), 0) AS vote
          FROM forum_comments c CROSS JOIN forum_posts p ON p.id = c.post_id
          CROSS JOIN forum_forums f ON f.id = p.forum_id
          CROSS JOIN forum_users u ON u.id = c.author_id {ending})"
    )
}
