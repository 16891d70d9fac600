//! The forum's addresses. A GET changes nothing but the session.

mod account;
mod comment;
mod commenting;
mod directory;
mod feed;
mod filter;
mod forum;
mod founding;
mod layout;
mod media;
mod order;
mod post;
mod posting;
mod profile;
mod search;
mod thread;
mod votes;

use axum::Router;
use tiltyard_kit::{Routes, immutable, sign_out};

use crate::HOST;

pub fn router() -> Router {
    Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| Ok(immutable(media::SVG, include_str!("../../assets/logo.svg"))))
        .get("/media/{file}", media::drawing)
        .get("/uploads/{id}", media::upload)
        .get("/", feed::home)
        .get("/all", feed::all)
        .get("/saved", feed::saved)
        .get("/help", layout::help)
        .get("/forums", directory::directory)
        .form("/forums/new", founding::create)
        .get("/f/{forum}", feed::of_forum)
        .form("/f/{forum}/edit", founding::edit)
        .post("/f/{forum}/subscription", forum::subscribe)
        .get("/f/{forum}/{id}", thread::thread)
        .form_with_image("/submit", posting::submit)
        .get("/posts/{id}/article", thread::article)
        .get("/posts/{id}/share", post::share)
        .form("/posts/{id}/edit", posting::edit)
        .post("/posts/{id}/delete", posting::delete)
        .post("/posts/{id}/vote", |visit| votes::POSTS.cast(visit))
        .post("/posts/{id}/save", post::save)
        .form("/posts/{id}/comment", commenting::comment)
        .form("/comments/{id}/reply", commenting::reply)
        .form("/comments/{id}/edit", commenting::edit)
        .post("/comments/{id}/delete", commenting::delete)
        .post("/comments/{id}/vote", |visit| votes::COMMENTS.cast(visit))
        .get("/u/{user}", profile::posts)
        .get("/u/{user}/comments", profile::comments)
        .get("/replies", profile::replies)
        .get("/search", search::search)
        .get("/suggest", search::suggest_pages)
        .get("/suggest/users", search::suggest_users)
        .form("/settings", account::settings)
        .form("/login", account::log_in)
        .form("/join", account::join)
        .post("/logout", sign_out)
        .finish()
}
