//! A member's posts and comments, and the replies that the viewer has had.

use askama::Template;
use tiltyard_kit::{Form, Moment, PageError, Reply, Sql, Visit, record};

use super::comment::CommentList;
use super::filter::Filter;
use super::layout::{Named, page, respelled};
use super::order::{NEWEST_COMMENTS, Sorting};
use super::post::PostList;

pub fn posts(visit: &Visit) -> Reply {
    let user = User::in_path(visit)?;
    let sorting = Sorting::read(&user.url(), &visit.request.query, "new");
    if let Some(redirect) = respelled(visit, &user.url(), &sorting.query()) {
        return redirect;
    }
    let filter = sorting.narrow(Filter::default().and("p.author_id = ?", user.id));
    let posts = PostList::load(visit, &filter, sorting.order())?;
    show(visit, user, Tab::Posts(sorting, posts))
}

pub fn comments(visit: &Visit) -> Reply {
    let user = User::in_path(visit)?;
    if let Some(redirect) = respelled(visit, &(user.url() + "/comments"), &Form::default()) {
        return redirect;
    }
    let filter = Filter::default().and("c.author_id = ?", user.id);
    show(visit, user, Tab::Comments(CommentList::load(visit, &filter, NEWEST_COMMENTS)?))
}

pub fn replies(visit: &Visit) -> Reply {
    let to_viewer = "c.author_id <> ? AND c.id IN (
        SELECT r.id FROM forum_comments mine JOIN forum_comments r ON r.parent_id = mine.id
        WHERE mine.author_id = ?
        UNION SELECT r.id FROM forum_posts mine CROSS JOIN forum_comments r ON r.post_id = mine.id
        WHERE mine.author_id = ? AND +r.parent_id IS NULL)";
    let filter = Filter::default().and(to_viewer, visit.account_id()?);
    let comments = CommentList::load(visit, &filter, NEWEST_COMMENTS)?;
    page(visit, "Replies", &Replies { comments })
}

record! {
    struct User {
        id: i64,
        name: String,
        bio: String,
        joined_at: Moment,
        post_count: i64,
        comment_count: i64,
        points: i64,
    }
}

impl User {
    fn in_path(visit: &Visit) -> Result<Self, PageError> {
        let from = "(SELECT *,
            (SELECT count(*) FROM forum_posts WHERE author_id = u.id) AS post_count,
            (SELECT count(*) FROM forum_comments WHERE author_id = u.id AND NOT is_deleted) AS comment_count,
            (SELECT coalesce(sum(ups - downs), 0) FROM forum_posts WHERE author_id = u.id) AS points
            FROM forum_users u WHERE name = ?)";
        visit.db.first(from, [visit.part("user")])?.ok_or(PageError::NotFound)
    }

    fn url(&self) -> String {
        format!("/u/{}", self.name)
    }
}

enum Tab {
    Posts(Sorting, PostList),
    Comments(CommentList),
}

fn show(visit: &Visit, user: User, tab: Tab) -> Reply {
    let profile = Profile {
        moderates: visit.db.all("forum_forums WHERE moderator_id = ? ORDER BY name", [user.id])?,
        is_own: visit.session.account_id() == Some(user.id),
        user,
        tab,
    };
    page(visit, &format!("u/{}", profile.user.name), &profile)
}

#[derive(Template)]
#[template(path = "profile.html")]
struct Profile {
    user: User,
    tab: Tab,
    moderates: Vec<Named>,
    is_own: bool,
}

#[derive(Template)]
#[template(path = "replies.html")]
struct Replies {
    comments: CommentList,
}
