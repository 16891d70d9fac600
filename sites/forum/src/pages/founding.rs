//! Creating a forum, and its moderator's changes to it.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit};

use super::account::address_name;
use super::forum::{CATEGORIES, Forum};
use super::layout::page;

pub fn create(visit: &Visit) -> Reply {
    let user_id = visit.account_id()?;
    let mut form = visit.request.form.clone().and("category", "Other");
    if visit.request.is_post {
        let name = address_name(&mut form, "name", "a name");
        if let Some(existing) = Forum::named(visit, &name)? {
            form.refuse("name", format!("There is already a forum named {}.", existing.name));
        }
        let [title, category, description, sidebar] = details(&mut form);
        if form.is_valid() {
            let now = Moment::tick(visit.db)?;
            visit.db.run(
                "INSERT INTO forum_forums VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?)",
                params![name, title, category, description, sidebar, user_id, now],
            )?;
            let flash = Flash::done("Your forum is open, and you are its moderator.");
            return visit.redirect_with(&format!("/f/{name}"), flash);
        }
    }
    page(visit, "Create a forum", &ForumForm { form, existing: None })
}

pub fn edit(visit: &Visit) -> Reply {
    visit.account_id()?;
    let forum = Forum::in_path(visit)?;
    if !forum.is_own {
        let flash = Flash::problem("Only its moderator can edit a forum.");
        return visit.redirect_with(&forum.url(), flash);
    }
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let [title, category, description, sidebar] = details(&mut form);
        if form.is_valid() {
            visit.db.run(
                "UPDATE forum_forums SET title = ?, category = ?, description = ?, sidebar = ?
                 WHERE id = ?",
                params![title, category, description, sidebar, forum.id],
            )?;
            return visit.redirect_with(&forum.url(), Flash::done("The forum has been updated."));
        }
    } else {
        form = form
            .and("title", &forum.title)
            .and("category", &forum.category)
            .and("description", &forum.description)
            .and("sidebar", &forum.sidebar);
    }
    page(visit, "Edit forum", &ForumForm { form, existing: Some(forum) })
}

fn details(form: &mut Form) -> [String; 4] {
    [
        form.required("title", "a title", 100),
        form.one_of("category", "a category", CATEGORIES),
        form.required("description", "a description", 300),
        form.optional("sidebar", 2_000),
    ]
}

fn categories() -> [(&'static str, &'static str); CATEGORIES.len()] {
    CATEGORIES.map(|category| (category, category))
}

#[derive(Template)]
#[template(path = "forum_form.html")]
struct ForumForm {
    form: Form,
    existing: Option<Forum>,
}
