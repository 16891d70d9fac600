//! Up and down votes, which work alike on posts and comments.

use askama::Template;
use askama::filters::HtmlSafe;
use tiltyard_kit::{Moment, PageError, Reply, Sql, Visit, record};

use super::layout::{id_in_path, refreshed};
use crate::pair_id;
use crate::ranking::heat;

/// What can be voted on.
pub struct Target {
    noun: &'static str,
    /// Which of its rows take votes.
    open: &'static str,
}

pub const POSTS: Target = Target { noun: "post", open: "true" };
pub const COMMENTS: Target = Target { noun: "comment", open: "NOT is_deleted" };

/// The arrows and the counts.
#[derive(Template)]
#[template(path = "parts/ballot.html")]
pub struct Ballot {
    pub target: Target,
    pub id: i64,
    pub ups: i64,
    pub downs: i64,
    /// The viewer's own: 1, -1 or 0.
    pub vote: i64,
}

impl HtmlSafe for Ballot {}

impl Ballot {
    fn key(&self) -> String {
        format!("vote-{}-{}", self.target.noun, self.id)
    }
}

impl Target {
    /// A direction of 0 takes the vote back.
    pub fn cast(self, visit: &Visit) -> Reply {
        let (db, user_id, id, noun) =
            (visit.db, visit.account_id()?, id_in_path(visit)?, self.noun);
        let vote = visit.request.form.number("direction").filter(|it| (-1..=1).contains(it));
        let vote = vote.ok_or(PageError::Unreadable)?;
        let vote_id = pair_id(user_id, id);
        let from = format!(
            "(SELECT *, coalesce((SELECT direction FROM forum_{noun}_votes WHERE id = ?), 0) AS earlier
              FROM forum_{noun}s WHERE id = ? AND {})",
            self.open
        );
        let tally: Tally = db.first(&from, [vote_id, id])?.ok_or(PageError::NotFound)?;
        let shift =
            |direction| i64::from(vote == direction) - i64::from(tally.earlier == direction);
        let (ups, downs) = (tally.ups + shift(1), tally.downs + shift(-1));
        db.run(&format!("DELETE FROM forum_{noun}_votes WHERE id = ?"), [vote_id])?;
        if vote != 0 {
            let sql = format!("INSERT INTO forum_{noun}_votes VALUES (?, ?, ?, ?)");
            db.run(&sql, [vote_id, user_id, id, vote])?;
        }
        db.run(
            &format!("UPDATE forum_{noun}s SET ups = ?, downs = ? WHERE id = ?"),
            [ups, downs, id],
        )?;
        if noun == POSTS.noun {
            let heat = heat(ups - downs, Moment::TODAY.seconds_since(tally.created_at));
            db.run("UPDATE forum_posts SET heat = ? WHERE id = ?", [heat, id])?;
        }
        refreshed(visit, &Ballot { target: self, id, ups, downs, vote })
    }
}

record! {
    struct Tally {
        ups: i64,
        downs: i64,
        created_at: Moment,
        earlier: i64,
    }
}
