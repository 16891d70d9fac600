//! The storefront's pages of plain content.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Reply, Sql, Visit, record, slug};

use super::fields::{form_of, sent_or};
use super::{being_edited, page};
use crate::grid::{Ask, Bulk, Column, Grid, Kind};

pub static PAGES: Grid = Grid {
    title: "Pages",
    noun: "page",
    source: "(SELECT *, '/help/' || slug AS address, substr(body, 1, instr(body || char(10), char(10)) - 1) AS opening
        FROM shop_pages)",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("title", "Title", Kind::Text).to("/pages/", "id"),
        Column::new("address", "Address in the store", Kind::Code),
        Column::new("opening", "Opening", Kind::Text),
    ],
    searched: ("title || ' ' || body", "Search titles and text"),
    sort: "id",
    actions: &[Bulk {
        key: "delete",
        label: "Delete",
        warning: "The selected pages will be gone from the store for good.",
        ask: Ask::Nothing,
        apply: |db, id, _| Ok(db.run("DELETE FROM shop_pages WHERE id = ?", [id])? > 0),
    }],
    can_add: true,
};

/// The Preview button sends the form too, and gets it back unsaved.
pub fn edit(visit: &Visit) -> Reply {
    let (db, id) = (visit.db, visit.request.parts.number("id"));
    let stored: Option<Page> = being_edited(visit, "shop_pages")?;
    let to_form =
        |it: &Page| form_of(&[("title", &it.title), ("key", &it.slug), ("body", &it.body)]);
    let mut form = sent_or(visit, || stored.as_ref().map(to_form).unwrap_or_default());
    if visit.request.is_post && !form.has("preview") {
        let title = form.required("title", "a title", 80);
        let key = form.required("key", "a URL key", 40);
        let body = form.required("body", "the page's text", 8_000);
        if key != slug(&key) || !key.is_ascii() {
            form.refuse("key", "Use small letters and digits, with a hyphen between words.");
        }
        if db.value(
            "SELECT count(*) FROM shop_pages WHERE slug = ? AND id IS NOT ?",
            params![key, id],
        )? {
            form.refuse("key", "Another page already has this key.");
        }
        if form.is_valid() {
            // A text that differs only by the space around it has not been edited.
            let body = stored.map(|it| it.body).filter(|old| old.trim() == body).unwrap_or(body);
            db.run(
                "INSERT INTO shop_pages VALUES (?1, ?2, ?3, ?4)
                 ON CONFLICT (id) DO UPDATE SET (slug, title, body) = (?2, ?3, ?4)",
                params![id, key, title, body],
            )?;
            return visit.redirect_with("/pages", Flash::done("The page has been saved."));
        }
    }
    page(visit, stored.as_ref().map_or("New page", |it| &it.title), &Editor { form })
}

record! {
    struct Page {
        slug: String,
        title: String,
        body: String,
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct Editor {
    form: Form,
}
