//! Writing, editing and deleting posts.

use askama::Template;
use rusqlite::{Result, params};
use tiltyard_kit::{Flash, Form, Image, Moment, Reply, Sql, Visit, record, redirect};

use super::forum::Forum;
use super::layout::page;
use super::media::{image_source, web_address};
use super::post::{Post, thread_url};

pub fn submit(visit: &Visit, upload: Option<&Image>) -> Reply {
    let (db, user_id, mut form) = (visit.db, visit.account_id()?, visit.request.form.clone());
    if visit.request.is_post {
        let forum = Forum::named(visit, form.get("forum"))?;
        if forum.is_none() {
            form.refuse("forum", "Choose a forum.");
        }
        let [title, body] = wording(&mut form);
        let attachment = attachment(visit, &mut form, upload)?;
        if let Some(forum) = forum.filter(|_| form.is_valid()) {
            let (url, image) = match attachment {
                Attachment::None => (None, None),
                Attachment::Link(url) => (Some(url), None),
                Attachment::Image(source) => (None, Some(source)),
                Attachment::Upload(image) => {
                    let sql = "INSERT INTO forum_uploads VALUES (NULL, ?)";
                    (None, Some(format!("/uploads/{}", db.insert(sql, [image.data_url()])?)))
                }
            };
            let id = db.insert(
                "INSERT INTO forum_posts (forum_id, author_id, created_at, active_at, title, body, url, image)
                 VALUES (?1, ?2, ?3, ?3, ?4, ?5, ?6, ?7)",
                params![forum.id, user_id, Moment::tick(db)?, title, body, url, image],
            )?;
            let flash = Flash::done("Your post is up.");
            return visit.redirect_with(&thread_url(&forum.name, id), flash);
        }
    } else if let Some(forum) = Forum::named(visit, visit.request.query.get("forum"))? {
        form = form.and("forum", &forum.name);
    }
    let choices = "(SELECT name, name || ' — ' || title AS label FROM forum_forums) ORDER BY name";
    page(visit, "New post", &Submit { form, forums: db.all(choices, [])? })
}

pub fn edit(visit: &Visit) -> Reply {
    visit.account_id()?;
    let (post, mut form) = (Post::in_path(visit)?, visit.request.form.clone());
    if !post.is_own {
        return visit
            .redirect_with(&post.url(), Flash::problem("Only its author can edit a post."));
    }
    if visit.request.is_post {
        let [title, body] = wording(&mut form);
        if title == post.title && body == post.body {
            return redirect(&post.url());
        }
        if form.is_valid() {
            visit.db.run(
                "UPDATE forum_posts SET title = ?, body = ?, edited_at = ? WHERE id = ?",
                params![title, body, Moment::tick(visit.db)?, post.id],
            )?;
            let flash = Flash::done("Your post has been updated.");
            return visit.redirect_with(&post.url(), flash);
        }
    } else {
        form = form.and("title", &post.title).and("body", &post.body);
    }
    page(visit, "Edit post", &Edit { post, form })
}

pub fn delete(visit: &Visit) -> Reply {
    visit.account_id()?;
    let post = Post::in_path(visit)?;
    if !post.is_own {
        let flash = Flash::problem("Only its author can delete a post.");
        return visit.redirect_with(&post.url(), flash);
    }
    for sql in [
        "DELETE FROM forum_comment_votes
         WHERE comment_id IN (SELECT id FROM forum_comments WHERE post_id = ?)",
        "DELETE FROM forum_comments WHERE post_id = ?",
        "DELETE FROM forum_post_votes WHERE post_id = ?",
        "DELETE FROM forum_saves WHERE post_id = ?",
        "DELETE FROM forum_posts WHERE id = ?",
    ] {
        visit.db.run(sql, [post.id])?;
    }
    visit.redirect_with(&format!("/f/{}", post.forum), Flash::done("Your post has been deleted."))
}

enum Attachment<'a> {
    None,
    Link(String),
    Image(String),
    Upload(&'a Image<'a>),
}

fn wording(form: &mut Form) -> [String; 2] {
    let title = form.required("title", "a title", 300).replace(['\n', '\t'], " ");
    [title, form.optional("body", 20_000)]
}

/// A link to a picture makes an image post.
fn attachment<'a>(
    visit: &Visit,
    form: &mut Form,
    upload: Option<&'a Image<'a>>,
) -> Result<Attachment<'a>> {
    let field = match form.get("kind") {
        "link" => "url",
        "image" => "image_url",
        _ => return Ok(Attachment::None),
    };
    if field == "image_url" && visit.request.upload.is_some() {
        if form.has(field) {
            form.refuse(field, "Give a file or an address, not both.");
        } else if upload.is_none() {
            form.refuse("file", "Choose a PNG, JPEG, GIF or WebP file of at most 512 KB.");
        }
        return Ok(upload.map_or(Attachment::None, Attachment::Upload));
    }
    let Some(url) = web_address(&form.optional(field, 2_000)) else {
        form.refuse(field, "Enter a whole address, starting with http:// or https://.");
        return Ok(Attachment::None);
    };
    if let Some(source) = image_source(visit.db, &url)? {
        return Ok(Attachment::Image(source));
    }
    if field == "image_url" {
        form.refuse(field, "There is no picture at that address.");
    }
    Ok(Attachment::Link(url.into()))
}

record! {
    struct ForumChoice {
        name: String,
        label: String,
    }
}

#[derive(Template)]
#[template(path = "submit.html")]
struct Submit {
    form: Form,
    forums: Vec<ForumChoice>,
}

impl Submit {
    fn choices(&self) -> impl Iterator<Item = (&str, &str)> {
        self.forums.iter().map(|forum| (forum.name.as_str(), forum.label.as_str()))
    }
}

#[derive(Template)]
#[template(path = "edit_post.html")]
struct Edit {
    post: Post,
    form: Form,
}
