//! The front page, all posts, saved posts, and a forum's own page.

use askama::Template;
use tiltyard_kit::{Reply, Visit};

use super::filter::Filter;
use super::forum::Forum;
use super::layout::{page, respelled};
use super::order::Sorting;
use super::post::PostList;

pub fn home(visit: &Visit) -> Reply {
    let Some(user_id) = visit.session.account_id() else {
        return mixed(
            visit,
            "Front page",
            "Log in to see only the forums that you follow.",
            Filter::default(),
        );
    };
    let subscribed = "p.forum_id IN (SELECT forum_id FROM forum_subscriptions WHERE user_id = ?)";
    let filter = Filter::default().and(subscribed, user_id);
    mixed(visit, "Front page", "Posts from the forums that you subscribe to.", filter)
}

pub fn all(visit: &Visit) -> Reply {
    mixed(visit, "All posts", "Posts from every forum on Palaver.", Filter::default())
}

pub fn saved(visit: &Visit) -> Reply {
    let saved = "p.id IN (SELECT post_id FROM forum_saves WHERE user_id = ?)";
    let filter = Filter::default().and(saved, visit.account_id()?);
    mixed(visit, "Saved posts", "Only you can see this list.", filter)
}

pub fn of_forum(visit: &Visit) -> Reply {
    let forum = Forum::in_path(visit)?;
    let sorting = Sorting::read(&forum.url(), &visit.request.query, "hot");
    if let Some(redirect) = respelled(visit, &forum.url(), &sorting.query()) {
        return redirect;
    }
    let filter = sorting.narrow(Filter::default().and("p.forum_id = ?", forum.id));
    let posts = PostList::load(visit, &filter, sorting.order())?;
    page(visit, &format!("f/{}", forum.name), &ForumPage { forum, sorting, posts })
}

fn mixed(visit: &Visit, title: &str, lead: &str, filter: Filter) -> Reply {
    let path = &visit.request.path;
    let sorting = Sorting::read(path, &visit.request.query, "hot");
    if let Some(redirect) = respelled(visit, path, &sorting.query()) {
        return redirect;
    }
    let posts = PostList::load(visit, &sorting.narrow(filter), sorting.order())?;
    let largest = Forum::list(visit, "ORDER BY subscriber_count DESC, id LIMIT 8", [])?;
    page(visit, title, &Feed { title, lead, sorting, posts, largest })
}

#[derive(Template)]
#[template(path = "feed.html")]
struct Feed<'a> {
    title: &'a str,
    lead: &'a str,
    sorting: Sorting,
    posts: PostList,
    largest: Vec<Forum>,
}

#[derive(Template)]
#[template(path = "forum.html")]
struct ForumPage {
    forum: Forum,
    sorting: Sorting,
    posts: PostList,
}
