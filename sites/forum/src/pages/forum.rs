//! A forum as its viewer sees it, and subscribing to one.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::{Params, Result};
use tiltyard_kit::{Moment, PageError, Reply, Sql, Visit, record};

use super::layout::refreshed;
use crate::pair_id;

pub const CATEGORIES: [&str; 9] = [
    "Culture",
    "Gear",
    "Hobbies",
    "Life",
    "News and science",
    "Pictures",
    "Software",
    "Towns",
    "Other",
];

record! {
    pub struct Forum {
        pub id: i64,
        pub name: String,
        pub title: String,
        pub category: String,
        pub description: String,
        pub sidebar: String,
        pub moderator: String,
        pub subscriber_count: i64,
        pub post_count: i64,
        pub created_at: Moment,
        pub is_subscribed: bool,
        pub is_own: bool,
    }
}

/// The button and the count.
#[derive(Template)]
#[template(path = "parts/subscription.html")]
pub struct Subscription<'a> {
    forum: &'a Forum,
}

impl HtmlSafe for Subscription<'_> {}

impl Forum {
    pub fn in_path(visit: &Visit) -> Result<Self, PageError> {
        Self::named(visit, visit.part("forum"))?.ok_or(PageError::NotFound)
    }

    /// In any case.
    pub fn named(visit: &Visit, name: &str) -> Result<Option<Self>> {
        Ok(Self::list(visit, "WHERE name = ?", [name])?.pop())
    }

    /// `ending` may use this struct's fields as columns.
    pub fn list(visit: &Visit, ending: &str, parameters: impl Params) -> Result<Vec<Self>> {
        let viewer_id = visit.session.account_id().unwrap_or(0);
        let from = format!(
            "(SELECT f.*, u.name AS moderator, u.id = {viewer_id} AS is_own,
                (SELECT count(*) FROM forum_posts WHERE forum_id = f.id) AS post_count,
                EXISTS (SELECT 1 FROM forum_subscriptions
                        WHERE user_id = {viewer_id} AND forum_id = f.id) AS is_subscribed
              FROM forum_forums f JOIN forum_users u ON u.id = moderator_id) {ending}"
        );
        visit.db.all(&from, parameters)
    }

    pub fn url(&self) -> String {
        format!("/f/{}", self.name)
    }

    pub fn subscription(&self) -> Subscription<'_> {
        Subscription { forum: self }
    }
}

pub fn subscribe(visit: &Visit) -> Reply {
    let (db, user_id, id) = (visit.db, visit.account_id()?, Forum::in_path(visit)?.id);
    let gained = if visit.request.form.get("subscribed") == "1" {
        let sql = "INSERT OR IGNORE INTO forum_subscriptions VALUES (?, ?, ?)";
        db.run(sql, [pair_id(user_id, id), user_id, id])? as i64
    } else {
        -(db.run("DELETE FROM forum_subscriptions WHERE id = ?", [pair_id(user_id, id)])? as i64)
    };
    let sql = "UPDATE forum_forums SET subscriber_count = subscriber_count + ? WHERE id = ?";
    db.run(sql, [gained, id])?;
    refreshed(visit, &Forum::in_path(visit)?.subscription())
}
