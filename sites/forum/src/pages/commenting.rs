//! Writing, editing and deleting comments. A form opens inside the thread, or on a page of its own.

use askama::Template;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit};

use super::comment::Comment;
use super::layout::{fragment, page};
use super::post::Post;

pub fn comment(visit: &Visit) -> Reply {
    write(visit, Post::in_path(visit)?, None)
}

pub fn reply(visit: &Visit) -> Reply {
    let parent = Comment::in_path(visit)?;
    write(visit, Post::with_id(visit, parent.post_id)?, Some(parent))
}

pub fn edit(visit: &Visit) -> Reply {
    visit.account_id()?;
    let (comment, mut form) = (Comment::in_path(visit)?, visit.request.form.clone());
    if !comment.is_own {
        let flash = Flash::problem("Only its author can edit a comment.");
        return visit.redirect_with(&comment.url(), flash);
    }
    if visit.request.is_post {
        let body = body(&mut form);
        if form.is_valid() {
            visit.db.run(
                "UPDATE forum_comments SET body = ?1, edited_at = ?2 WHERE id = ?3 AND body <> ?1",
                params![body, Moment::tick(visit.db)?, comment.id],
            )?;
            return visit.redirect_with(&comment.url(), Flash::done("Your comment is saved."));
        }
    } else {
        form = form.and("body", &comment.body);
    }
    let post = Post::with_id(visit, comment.post_id)?;
    show(visit, "Edit your comment".into(), "Save comment", form, post, Some(comment))
}

/// Its place is kept, so that replies to it stay where they are.
pub fn delete(visit: &Visit) -> Reply {
    visit.account_id()?;
    let comment = Comment::in_path(visit)?;
    if !comment.is_own {
        let flash = Flash::problem("Only its author can delete a comment.");
        return visit.redirect_with(&comment.url(), flash);
    }
    visit
        .db
        .run("UPDATE forum_comments SET is_deleted = 1, body = '' WHERE id = ?", [comment.id])?;
    recount(visit.db, comment.post_id)?;
    visit.redirect_with(&comment.url(), Flash::done("Your comment has been deleted."))
}

fn write(visit: &Visit, post: Post, parent: Option<Comment>) -> Reply {
    let (db, user_id, mut form) = (visit.db, visit.account_id()?, visit.request.form.clone());
    if visit.request.is_post {
        let body = body(&mut form);
        if form.is_valid() {
            let id = db.insert(
                "INSERT INTO forum_comments (post_id, parent_id, author_id, created_at, body)
                 VALUES (?, ?, ?, ?, ?)",
                params![post.id, parent.map(|it| it.id), user_id, Moment::tick(db)?, body],
            )?;
            recount(db, post.id)?;
            let url = format!("{}#comment-{id}", post.url());
            return visit.redirect_with(&url, Flash::done("Your comment is up."));
        }
    }
    match &parent {
        Some(it) => {
            show(visit, format!("Reply to {}", it.author), "Post reply", form, post, parent)
        }
        None => show(visit, "Add a comment".into(), "Post comment", form, post, None),
    }
}

fn body(form: &mut Form) -> String {
    form.required("body", "a comment", 10_000)
}

fn recount(db: &Connection, post_id: i64) -> Result<usize> {
    db.run(
        "UPDATE forum_posts SET (comment_count, active_at) = (
            SELECT count(*), coalesce(max(c.created_at), forum_posts.created_at)
            FROM forum_comments c WHERE post_id = ?1 AND NOT is_deleted)
         WHERE id = ?1",
        [post_id],
    )
}

fn show(
    visit: &Visit,
    label: String,
    button: &str,
    form: Form,
    post: Post,
    about: Option<Comment>,
) -> Reply {
    let anchor_id = about.as_ref().map_or(0, |comment| comment.id);
    let is_inline = visit.in_background();
    let editor = Editor { action: &visit.request.path, label, button, form, anchor_id, is_inline };
    if is_inline {
        return fragment(&editor);
    }
    page(visit, &editor.label, &EditorPage { editor: &editor, post, about })
}

#[derive(Template)]
#[template(path = "parts/editor.html")]
struct Editor<'a> {
    action: &'a str,
    label: String,
    button: &'a str,
    form: Form,
    /// The comment under which it opens.
    anchor_id: i64,
    is_inline: bool,
}

#[derive(Template)]
#[template(path = "comment_form.html")]
struct EditorPage<'a> {
    editor: &'a Editor<'a>,
    post: Post,
    about: Option<Comment>,
}
