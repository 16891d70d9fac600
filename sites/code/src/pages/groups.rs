//! Listing and creating groups.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit};

use super::RESERVED_HANDLES;
use super::layout::page;
use super::listing::{Listing, Tabs};
use super::profile::AccountList;
use crate::access::{Circle, Role, VISIBILITIES};
use crate::account::{is_plain_name, path_name};

pub fn list(visit: &Visit) -> Reply {
    let all = [("Your groups", "/dashboard/groups"), ("Explore groups", "/explore/groups")];
    let (condition, subject_id) = match visit.request.path == all[0].1 {
        true => {
            ("id IN (SELECT group_id FROM code_members WHERE user_id = ?2)", visit.account_id()?)
        }
        false => ("kind = 'group'", 0),
    };
    let listing = Listing::new(visit, &[("q", "")]);
    listing.respelled().unwrap_or_else(|| {
        let tabs = Tabs::of_paths(visit, &all[usize::from(visit.session.account_id().is_none())..]);
        page(
            visit,
            "Groups",
            &Groups { tabs, list: AccountList::load(visit, &listing, condition, subject_id)? },
        )
    })
}

pub fn create(visit: &Visit) -> Reply {
    let (db, user_id, mut form) = (visit.db, visit.account_id()?, visit.request.form.clone());
    if !visit.request.is_post {
        return page(visit, "New group", &NewGroup { form: form.and("visibility", "private") });
    }
    let (name, bio) =
        (form.required("name", "a group name", 60), form.optional("description", 250));
    let (visibility, handle) =
        (form.one_of("visibility", "a visibility", VISIBILITIES), path_name(&name));
    let is_taken: bool =
        db.value("SELECT EXISTS (SELECT 1 FROM code_accounts WHERE handle = ?)", [&handle])?;
    if !is_plain_name(&handle) {
        form.refuse("name", "Start the name with a letter or a digit.");
    } else if is_taken || RESERVED_HANDLES.contains(&&*handle) {
        form.refuse("name", format!("The address /{handle} is taken. Choose another name."));
    }
    if !form.is_valid() {
        return page(visit, "New group", &NewGroup { form });
    }
    let now = Moment::tick(db)?;
    let id = db.insert(
        "INSERT INTO code_accounts (kind, handle, name, bio, visibility, created_at) VALUES ('group', ?, ?, ?, ?, ?)",
        params![handle, name, bio, visibility, now],
    )?;
    Circle::Group(id).admit(db, user_id, Role::Owner, None, now)?;
    visit
        .redirect_with(&format!("/{handle}"), Flash::done(format!("The group {name} was created.")))
}

#[derive(Template)]
#[template(path = "groups.html")]
struct Groups<'a> {
    tabs: Tabs,
    list: AccountList<'a>,
}

#[derive(Template)]
#[template(path = "new_group.html")]
struct NewGroup {
    form: Form,
}
