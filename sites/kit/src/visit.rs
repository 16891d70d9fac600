//! What a handler is given, and what it gives back.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use rusqlite::Connection;

use crate::{Flash, Form, Session};

/// One request, read whole, with the attempt's database locked for it.
pub struct Visit<'a> {
    pub db: &'a Connection,
    pub session: Session<'a>,
    pub request: &'a PageRequest,
}

#[derive(Debug, Default)]
pub struct PageRequest {
    pub path: String,
    /// The route's `{name}` parts.
    pub parts: Form,
    pub query: Form,
    /// Empty unless this is a POST.
    pub form: Form,
    pub is_post: bool,
    pub upload: Option<Upload>,
    /// A script sent it, and wants JSON.
    pub wants_json: bool,
    /// The path and query of the page it came from, if that page is on this site.
    pub referrer: Option<String>,
}

/// A file sent with a form. Only [`crate::Routes::form_with_image`] keeps its content.
#[derive(Debug)]
pub struct Upload {
    pub name: String,
    pub size_bytes: usize,
}

pub type Reply = Result<Response, PageError>;

/// Why a handler stopped. Whatever it had changed is undone.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    #[error("there is no such page")]
    NotFound,
    #[error("the page is for people who have signed in")]
    SignInFirst,
    #[error("the request was too large or could not be read")]
    Unreadable,
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Template(#[from] askama::Error),
}

impl PageError {
    /// The status of the page that reports it.
    pub fn status(&self) -> StatusCode {
        match self {
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::SignInFirst => StatusCode::UNAUTHORIZED,
            Self::Unreadable => StatusCode::BAD_REQUEST,
            Self::Database(_) | Self::Template(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl Visit<'_> {
    /// A script sent it, and can put parts of a page in place.
    pub fn in_background(&self) -> bool {
        self.request.wants_json
    }

    pub fn account_id(&self) -> Result<i64, PageError> {
        self.session.account_id().ok_or(PageError::SignInFirst)
    }

    /// A `{name}` part of the route.
    pub fn part(&self, name: &str) -> &str {
        self.request.parts.get(name)
    }

    /// Goes to `url`, which shows the message.
    pub fn redirect_with(&self, url: &str, flash: Flash) -> Reply {
        self.session.set_flash(flash)?;
        redirect(url)
    }
}

pub fn redirect(url: &str) -> Reply {
    Ok(Redirect::to(url).into_response())
}

/// `url`, if going there stays on this site.
pub fn local_url(url: &str) -> Option<&str> {
    let plain = url.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (plain && url.starts_with('/') && !url.starts_with("//")).then_some(url)
}
