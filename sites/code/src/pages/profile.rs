//! The page of a user or a group, lists of accounts, and following.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params;
use tiltyard_kit::{PageError, Pager, Reply, Sql, Visit, record, redirect};

use super::layout::{fragment, page};
use super::listing::{Listing, Tabs, has_words, word_patterns};
use super::projects::{PARAMETERS, ProjectList};
use crate::access::{Circle, Role, VISIBLE_ACCOUNT};
use crate::account::Account;
use crate::project::Project;

/// A `tab` value, its label, and its condition, in which `?2` is the account.
type Tab = (&'static str, &'static str, &'static str);

const PROJECT_TABS: [Tab; 3] = [
    ("", "Projects", "owner_id = ?2"),
    (
        "contributed",
        "Contributed to",
        "p.id IN (SELECT project_id FROM code_commits WHERE author_id = ?2)",
    ),
    ("starred", "Starred", "p.id IN (SELECT project_id FROM code_stars WHERE user_id = ?2)"),
];
const ACCOUNT_TABS: [Tab; 3] = [
    ("groups", "Groups", "id IN (SELECT group_id FROM code_members WHERE user_id = ?2)"),
    (
        "followers",
        "Followers",
        "id IN (SELECT follower_id FROM code_follows WHERE followed_id = ?2)",
    ),
    (
        "following",
        "Following",
        "id IN (SELECT followed_id FROM code_follows WHERE follower_id = ?2)",
    ),
];

#[derive(Template)]
#[template(path = "parts/accounts.html")]
pub struct AccountList<'a> {
    listing: &'a Listing<'a>,
    rows: Vec<Row>,
    pub pager: Pager,
    /// A page with a search of its own leaves the filter out.
    pub has_filters: bool,
}

impl HtmlSafe for AccountList<'_> {}

impl<'a> AccountList<'a> {
    /// `condition` is on the account `a`; in it `?1` is the viewer and `?2` is `subject_id`.
    pub fn load(
        visit: &Visit,
        listing: &'a Listing<'a>,
        condition: &str,
        subject_id: i64,
    ) -> Result<Self, PageError> {
        let from = format!(
            "(SELECT *, EXISTS (SELECT 1 FROM code_follows WHERE follower_id = ?1 AND followed_id = id) AS is_followed,
                kind = 'user' AND id IS NOT ?1 AS can_follow FROM code_accounts) a
            WHERE {VISIBLE_ACCOUNT} AND {condition} AND {}",
            has_words("name || ' @' || handle", "?3")
        );
        let values =
            params![visit.session.account_id(), subject_id, word_patterns(listing.get("q"))];
        let pager =
            listing.pager(20, visit.db.value(&format!("SELECT count(*) FROM {from}"), values)?);
        let rows = visit.db.all(&format!("{from} ORDER BY name, id {}", pager.limit()), values)?;
        Ok(Self { listing, rows, pager, has_filters: true })
    }
}

pub fn show(visit: &Visit) -> Reply {
    let (db, viewer_id, account) = (visit.db, visit.session.account_id(), account(visit)?);
    let listing = Listing::new(visit, &PARAMETERS);
    if let Some(redirect) = listing.respelled() {
        return redirect;
    }
    let shown = if account.is_group() { 1 } else { PROJECT_TABS.len() + ACCOUNT_TABS.len() };
    let (mut tabs, mut body) = (vec![], None);
    for (index, &(key, label, condition)) in
        PROJECT_TABS.iter().chain(&ACCOUNT_TABS).take(shown).enumerate()
    {
        let lists_projects = index < PROJECT_TABS.len();
        let from = match lists_projects {
            true => Project::visible(condition),
            false => format!("code_accounts a WHERE {VISIBLE_ACCOUNT} AND {condition}"),
        };
        let count =
            db.value(&format!("SELECT count(*) FROM {from}"), params![viewer_id, account.id])?;
        let mut tab = listing.choice("tab", key, label, Some(count));
        tab.url = format!("/{}{}{key}", account.handle, if key.is_empty() { "" } else { "?tab=" });
        if tab.is_current {
            body = Some(match lists_projects {
                true => ProjectList::load(visit, &listing, condition, account.id)?.render()?,
                false => AccountList::load(visit, &listing, condition, account.id)?.render()?,
            });
        }
        tabs.push(tab);
    }
    let sql =
        "SELECT EXISTS (SELECT 1 FROM code_follows WHERE follower_id = ? AND followed_id = ?)";
    let profile = Profile {
        is_own: viewer_id == Some(account.id),
        may_add_projects: Circle::Group(account.id).role_of(db, viewer_id)?
            >= Some(Role::Maintainer),
        follow: FollowButton {
            handle: &account.handle,
            is_followed: db.value(sql, params![viewer_id, account.id])?,
        },
        tabs: Tabs(tabs),
        body: body.ok_or(PageError::NotFound)?,
        account: &account,
    };
    page(visit, &account.name, &profile)
}

pub fn follow(visit: &Visit) -> Reply {
    let (viewer_id, account) = (visit.account_id()?, account(visit)?);
    if account.is_group() || account.id == viewer_id {
        return Err(PageError::NotFound);
    }
    let is_followed = visit.request.form.get("followed") == "1";
    let sql = match is_followed {
        true => "INSERT OR IGNORE INTO code_follows VALUES (?, ?)",
        false => "DELETE FROM code_follows WHERE follower_id = ? AND followed_id = ?",
    };
    visit.db.run(sql, [viewer_id, account.id])?;
    if visit.in_background() {
        return fragment(&FollowButton { handle: &account.handle, is_followed });
    }
    redirect(&format!("/{}", account.handle))
}

/// The one in the address.
pub fn account(visit: &Visit) -> Result<Account, PageError> {
    Account::seen_by(visit.db, visit.session.account_id(), visit.part("owner"))?
        .ok_or(PageError::NotFound)
}

record! {
    struct Row {
        handle: String,
        name: String,
        bio: String,
        is_followed: bool,
        can_follow: bool,
    }
}

impl Row {
    fn follow_button(&self) -> FollowButton<'_> {
        FollowButton { handle: &self.handle, is_followed: self.is_followed }
    }
}

#[derive(Template)]
#[template(path = "parts/follow.html")]
struct FollowButton<'a> {
    handle: &'a str,
    is_followed: bool,
}

impl HtmlSafe for FollowButton<'_> {}

#[derive(Template)]
#[template(path = "profile.html")]
struct Profile<'a> {
    account: &'a Account,
    is_own: bool,
    may_add_projects: bool,
    follow: FollowButton<'a>,
    tabs: Tabs,
    body: String,
}
