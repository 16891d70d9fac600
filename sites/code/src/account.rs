//! Users and groups.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Form, Moment, Sql, record};

use crate::access::VISIBLE_ACCOUNT;

record! {
    pub struct Account {
        pub id: i64,
        pub kind: String,
        pub handle: String,
        pub name: String,
        pub bio: String,
        pub visibility: String,
        pub email: String,
        pub location: String,
        pub organization: String,
        pub website: String,
        pub status: String,
        pub is_busy: bool,
        pub feed_token: String,
        pub mail_token: String,
        pub created_at: Moment,
    }
}

record! {
    /// As much of an account as a link to it needs.
    pub struct Named {
        pub id: i64,
        pub handle: String,
        pub name: String,
    }
}

impl Account {
    pub fn with_id(db: &Connection, id: Option<i64>) -> Result<Option<Self>> {
        db.first("code_accounts WHERE id = ?", [id])
    }

    pub fn seen_by(db: &Connection, viewer_id: Option<i64>, handle: &str) -> Result<Option<Self>> {
        let from = format!("code_accounts a WHERE handle = ?2 AND {VISIBLE_ACCOUNT}");
        db.first(&from, params![viewer_id, handle])
    }

    pub fn is_group(&self) -> bool {
        self.kind == "group"
    }
}

impl Named {
    /// The users that a field lists by username, full name or email address. Refuses the field if
    /// an entry is nobody's, or several people's.
    pub fn listed(db: &Connection, form: &mut Form, field: &str) -> Result<Vec<Self>> {
        let (typed, mut users) = (form.clone(), Vec::<Self>::new());
        for entry in typed.list(field) {
            let from = "code_accounts WHERE kind = 'user' AND (handle = ?1
                OR ?1 COLLATE NOCASE IN (name, email) AND ?1 NOT IN (SELECT handle FROM code_accounts))";
            match <[Self; 1]>::try_from(db.all(from, [entry.trim_start_matches('@')])?) {
                Ok([user]) if users.iter().any(|listed| listed.id == user.id) => {}
                Ok([user]) => users.push(user),
                Err(_) => {
                    form.refuse(
                        field,
                        format!("“{entry}” does not name one user. Pick from the suggestions."),
                    );
                    break;
                }
            }
        }
        Ok(users)
    }
}

pub fn new_token(dice: &mut Dice) -> String {
    const LETTERS: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz123456789";
    let mut token = String::with_capacity(20);
    for _ in 0..4 {
        let bits = dice.below(1 << 25);
        token.extend((0..5).map(|place| char::from(LETTERS[(bits >> (5 * place)) & 31])));
    }
    token
}

/// Whether it can be one segment of an address as it is: a handle, a project's slug or a branch.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// A name as it goes into an address. Unlike a slug of words, it keeps `_` and `.`.
pub fn path_name(name: &str) -> String {
    let is_kept = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let runs: Vec<_> =
        name.split(|letter| !is_kept(letter)).filter(|run| !run.is_empty()).collect();
    runs.join("-").to_lowercase()
}
