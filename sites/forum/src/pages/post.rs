//! A post as its viewer sees it, lists of posts, and saving and sharing one.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::Result;
use tiltyard_kit::{Form, Moment, PageError, Pager, Reply, Sql, Visit, record};

use super::filter::Filter;
use super::layout::{fragment, id_in_path, refreshed};
use super::votes::{Ballot, POSTS};
use crate::{HOST, pair_id};

pub const PAGE_SIZE: i64 = 25;

record! {
    pub struct Post {
        pub id: i64,
        pub forum: String,
        pub author: String,
        pub title: String,
        pub body: String,
        pub link: Option<String>,
        pub image: Option<String>,
        pub has_article: bool,
        pub ups: i64,
        pub downs: i64,
        pub comment_count: i64,
        pub created_at: Moment,
        pub edited_at: Option<Moment>,
        pub vote: i64,
        pub is_saved: bool,
        pub is_own: bool,
    }
}

#[derive(Template)]
#[template(path = "parts/posts.html")]
pub struct PostList {
    posts: Vec<Post>,
    pub pager: Pager,
}

#[derive(Template)]
#[template(path = "parts/save.html")]
pub struct SaveButton {
    id: i64,
    is_saved: bool,
}

impl HtmlSafe for PostList {}
impl HtmlSafe for SaveButton {}

impl Post {
    pub fn in_path(visit: &Visit) -> Result<Self, PageError> {
        Self::with_id(visit, id_in_path(visit)?)
    }

    pub fn with_id(visit: &Visit, id: i64) -> Result<Self, PageError> {
        visit.db.first(&select(visit, "WHERE p.id = ?"), [id])?.ok_or(PageError::NotFound)
    }

    pub fn url(&self) -> String {
        thread_url(&self.forum, self.id)
    }

    pub fn ballot(&self) -> Ballot {
        Ballot { target: POSTS, id: self.id, ups: self.ups, downs: self.downs, vote: self.vote }
    }

    pub fn save_button(&self) -> SaveButton {
        SaveButton { id: self.id, is_saved: self.is_saved }
    }

    /// The host that a link post leads to.
    pub fn site(&self) -> Option<&str> {
        self.link.as_ref()?.split('/').nth(2)
    }
}

impl PostList {
    /// The page of the list that the visit asks for.
    pub fn load(visit: &Visit, filter: &Filter, order: &str) -> Result<Self> {
        let rows = format!("forum_posts p WHERE {}", filter.sql());
        let total = visit.db.value(&format!("SELECT count(*) FROM {rows}"), filter.values())?;
        let pager = Pager::new(&visit.request.path, &visit.request.query, PAGE_SIZE, total);
        // Sorting ids alone spares the joins for every row that is not on the page.
        let page = format!(
            "WHERE p.id IN (SELECT p.id FROM {rows} ORDER BY {order} {}) ORDER BY {order}",
            pager.limit()
        );
        Ok(Self { posts: visit.db.all(&select(visit, &page), filter.values())?, pager })
    }
}

pub fn thread_url(forum: &str, id: i64) -> String {
    format!("/f/{forum}/{id}")
}

pub fn save(visit: &Visit) -> Reply {
    let (user_id, id) = (visit.account_id()?, Post::in_path(visit)?.id);
    let is_saved = visit.request.form.get("saved") == "1";
    if is_saved {
        let sql = "INSERT OR IGNORE INTO forum_saves VALUES (?, ?, ?)";
        visit.db.run(sql, [pair_id(user_id, id), user_id, id])?;
    } else {
        visit.db.run("DELETE FROM forum_saves WHERE id = ?", [pair_id(user_id, id)])?;
    }
    refreshed(visit, &SaveButton { id, is_saved })
}

pub fn share(visit: &Visit) -> Reply {
    let post = Post::in_path(visit)?;
    let whole =
        |url: &str| if url.starts_with('/') { format!("http://{HOST}{url}") } else { url.into() };
    fragment(&Share { thread: whole(&post.url()), image: post.image.as_deref().map(whole), post })
}

#[derive(Template)]
#[template(path = "parts/share.html")]
struct Share {
    post: Post,
    thread: String,
    image: Option<String>,
}

fn site_url(site: &str) -> String {
    Form::default().and("site", site).url("/search")
}

fn select(visit: &Visit, ending: &str) -> String {
    let viewer_id = visit.session.account_id().unwrap_or(0);
    let pairs = pair_id(viewer_id, 0);
    format!(
        "(SELECT p.*, p.url AS link, f.name AS forum, u.name AS author,
            article IS NOT NULL AS has_article, p.author_id = {viewer_id} AS is_own,
            coalesce((SELECT direction FROM forum_post_votes WHERE id = {pairs} + p.id), 0) AS vote,
            EXISTS (SELECT 1 FROM forum_saves WHERE id = {pairs} + p.id) AS is_saved
          FROM forum_posts p CROSS JOIN forum_forums f ON f.id = p.forum_id
          CROSS JOIN forum_users u ON u.id = p.author_id {ending})"
    )
}
