//! The four pages.

use std::sync::LazyLock;

use askama::{DynTemplate, Template};
use axum::Router;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{Bundle, Form, PageError, Reply, Routes, Sql, Visit, record, redirect};

use crate::arithmetic::calculate;
use crate::{HOST, Link};

/// Built once, since each attempt asks for it.
pub fn router() -> Router {
    static ROUTER: LazyLock<Router> = LazyLock::new(|| {
        Routes::new(HOST, error_page)
            .get("/", front)
            .form(CALCULATOR, calculator)
            .form(SCRATCHPAD, scratchpad)
            .get(ACCOUNTS, accounts)
            .bundle(&STYLES)
            .bundle(&SCRIPTS)
            .finish()
    });
    ROUTER.clone()
}

const CALCULATOR: &str = "/calculator.html";
const SCRATCHPAD: &str = "/scratchpad.html";
const ACCOUNTS: &str = "/password.html";

/// Each one's path, title and description.
const TOOLS: [(&str, &str, &str); 3] = [
    (CALCULATOR, "Calculator", "Type a sum or use the keys."),
    (SCRATCHPAD, "Scratchpad", "Jot things down while you work."),
    (ACCOUNTS, "Accounts", "Your user names and passwords."),
];

const MOST_EXPRESSION_LETTERS: usize = 500;
const MOST_NOTE_LETTERS: usize = 50_000;

fn front(visit: &Visit) -> Reply {
    page(visit, "Home", &Front { links: visit.db.all("_home_links ORDER BY rowid", [])? })
}

fn accounts(visit: &Visit) -> Reply {
    let links = visit.db.all("_home_links WHERE login <> '' ORDER BY rowid", [])?;
    page(visit, "Accounts", &Accounts { links })
}

fn calculator(visit: &Visit) -> Reply {
    let mut form = visit.request.form.clone();
    if form.has("forget") {
        visit.db.run("DELETE FROM _home_sums", [])?;
        return redirect(CALCULATOR);
    }
    if visit.request.is_post {
        let expression = form.required("expression", "an expression", MOST_EXPRESSION_LETTERS);
        match form.is_valid().then(|| calculate(&expression)) {
            Some(Ok(result)) => {
                let typed = expression.trim_end_matches(['=', ' ']);
                visit.db.run("INSERT INTO _home_sums VALUES (NULL, ?, ?)", [typed, &result])?;
                return redirect(CALCULATOR);
            }
            Some(Err(problem)) => form.refuse("expression", problem),
            None => {}
        }
    }
    let sums = visit.db.all("_home_sums ORDER BY id DESC LIMIT 30", [])?;
    page(visit, "Calculator", &Calculator { form, sums })
}

fn scratchpad(visit: &Visit) -> Reply {
    let mut form = visit.request.form.clone();
    if !visit.request.is_post {
        form = form.and("notes", &visit.db.value::<String>("SELECT text FROM _home_notes", [])?);
        return page(visit, "Scratchpad", &Scratchpad { form });
    }
    form.optional("notes", MOST_NOTE_LETTERS);
    if !form.is_valid() {
        let refusal = page(visit, "Scratchpad", &Scratchpad { form })?;
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, refusal).into_response());
    }
    visit.db.run("UPDATE _home_notes SET text = ?", [form.untrimmed("notes")])?;
    if visit.in_background() {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    redirect(SCRATCHPAD)
}

fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let title = match error {
        PageError::NotFound => "There is no such page",
        PageError::Unreadable => "That was too much to read",
        _ => "Something went wrong",
    };
    Ok((error.status(), page(visit, title, &Mishap)?).into_response())
}

fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    let layout = Layout { title, path: &visit.request.path, body: body.dyn_render()? };
    Ok(Html(layout.render()?).into_response())
}

static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles::<Assets>);
static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts::<Assets>);

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    path: &'a str,
    body: String,
}

#[derive(Template)]
#[template(path = "front.html")]
struct Front {
    links: Vec<Link>,
}

#[derive(Template)]
#[template(path = "accounts.html")]
struct Accounts {
    links: Vec<Link>,
}

#[derive(Template)]
#[template(path = "calculator.html")]
struct Calculator {
    form: Form,
    /// The latest first.
    sums: Vec<Sum>,
}

record! {
    struct Sum {
        expression: String,
        result: String,
    }
}

#[derive(Template)]
#[template(path = "scratchpad.html")]
struct Scratchpad {
    form: Form,
}

#[derive(Template)]
#[template(
    source = r#"<p>Go back, or start again from <a href="/">the home page</a>.</p>"#,
    ext = "html"
)]
struct Mishap;
