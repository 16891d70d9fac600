//! The crawler and the sweep find the faults planted in a small site, and no others.

use axum::Router;
use axum::response::{Html, IntoResponse};
use rusqlite::Connection;
use tiltyard_kit::{
    BuiltinSite, Flash, Image, PageError, Reply, Routes, SiteError, Sql, Visit, ask_to_sign_in,
    build_tables, hash_password, log_in_as, sign_in_page, sign_out,
};
use tiltyard_model::Cookie;
use tiltyard_probe::{World, crawl, is_full_test, sweep};

struct Faulty;

const FRONT: &str = r##"<html><p id="twice"></p><p id="twice">A <b>b</b>c &#38; d</p>
<a href="/nowhere">x</a> <a href="/item/0">x</a> <a href="/item/1#gone">x</a> <a href="#twice">x</a>
<a href="count">x</a> <a href="http://other.test/">x</a> <button data-opens="absent">x</button>
<form method="post" action="/item/1"></form>
<form method="dialog" action="/nowhere"></form>
<form method="post" action="/echo" id="echo"><input name="text"></form>
<select form="echo" name="number"><option value="">Any</option><option>2</option></select>"##;

impl BuiltinSite for Faulty {
    fn name(&self) -> &'static str {
        "faulty"
    }

    fn host(&self) -> &'static str {
        "faulty.test"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn generate(&self, db: &Connection, seed: u64) -> Result<(), SiteError> {
        let hash = hash_password(1, "secret");
        let sql = format!(
            "CREATE TABLE faulty_users AS SELECT 1 id, 'nora' name, '{hash}' hash, {seed} visits"
        );
        Ok(build_tables(db, || db.execute_batch(&sql))?)
    }

    fn router(&self) -> Router {
        Routes::new(self.host(), error_page)
            .get("/", |_| html(FRONT))
            .get("/item/{id}", item)
            .get("/count", |visit| {
                html(&visit.db.run("UPDATE faulty_users SET visits = 9", [])?.to_string())
            })
            .post("/echo", echo)
            .form("/login", |visit| {
                let sql = "SELECT id, hash FROM faulty_users WHERE name = ?";
                sign_in_page(visit, sql, |form| html(form.problem("password").unwrap_or("Log in")))
            })
            .post("/logout", sign_out)
            .post("/save", |visit| visit.redirect_with("/me", Flash::done("Saved")))
            .get("/me", |visit| {
                html(&format!("{} {:?}", visit.account_id()?, visit.session.take_flash()?))
            })
            .form_with_image("/picture", |_, image| {
                html(&image.map_or("No".into(), Image::data_url))
            })
            .finish()
    }

    fn log_in(&self, db: &Connection, account: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        let sql = "SELECT id FROM faulty_users WHERE name = ?";
        log_in_as(db, self.host(), sql, account.unwrap_or("nora"))
    }
}

fn html(text: &str) -> Reply {
    Ok(Html(text.to_owned()).into_response())
}

fn error_page(visit: &Visit, error: &PageError) -> Reply {
    match error {
        PageError::SignInFirst => ask_to_sign_in(visit, "/login"),
        _ => Ok(error.status().into_response()),
    }
}

fn item(visit: &Visit) -> Reply {
    let id = visit.request.parts.number("id").filter(|id| (1..=20).contains(id));
    let next = id.ok_or(PageError::NotFound)? % 20 + 1;
    html(&format!(r#"<html><a href="/item/{next}">Next</a>"#))
}

fn echo(visit: &Visit) -> Reply {
    let form = &visit.request.form;
    visit.db.value::<i64>("SELECT ? + 1", [form.number("number").unwrap_or(0)])?;
    html(form.get("text"))
}

fn world() -> World {
    World::generate(&[&Faulty], 0)
}

#[test]
fn a_crawl_reports_each_planted_fault() {
    let found = crawl(&world().guest(), &["/"]);
    assert_eq!(
        found.problems,
        [
            "/ repeats the id `twice`",
            "/ refers to a missing `#absent`",
            "/nowhere has no route (from /)",
            "POST /item/1 has no route (on /)",
            "/item/0 gives 404 (from /)",
            "GET /count changes faulty_users",
            "/item/1#gone names no element (from /)",
        ]
    );
    assert_eq!(Vec::from_iter(&found.external), ["http://other.test/"]);
    let items = found.pages.iter().filter(|page| page.kind == "/item/{id}").count();
    assert_eq!(items, if is_full_test() { 21 } else { 8 });
}

#[test]
fn a_sweep_reports_a_crash_and_unescaped_text() {
    let visitor = world().guest();
    assert_eq!(
        sweep(&visitor, &crawl(&visitor, &["/"])).problems,
        [
            r#"/echo with text = `"'><odd>%_\é🙂`: /echo holds typed markup"#,
            "/echo with number = `9223372036854775807`: /echo gives 500",
        ]
    );
}

#[test]
fn a_hash_follows_the_rows_but_not_the_sessions() {
    let (world, other) = (world(), World::generate(&[&Faulty], 1));
    assert_eq!(world.signed_in().hash(""), world.hash("faulty_"));
    assert_ne!(other.hash("faulty_"), world.hash("faulty_"));
}

#[test]
fn text_reads_as_it_is_shown() {
    assert!(world().guest().get("/").text().starts_with("A bc & d x"));
}

#[test]
fn signing_in_leads_back_to_the_page() {
    let visitor = world().guest();
    let form = visitor.get("/me?tab=2").url;
    visitor.post(&form, &[("login", "nora"), ("password", "guess")]).assert_says("don't match");
    let login = [("login", "nora"), ("password", "secret")];
    assert_eq!(visitor.post(&form, &login).url, "/me?tab=2");
    assert_eq!(visitor.post("/login?next=//other.test", &login).url, "/");
    visitor.post_in_background("/save", &[]).assert_says("Saved");
    visitor.post("/logout", &[]);
    visitor.get("/me").assert_says("Log in");
}

#[test]
fn a_handler_gets_an_uploaded_picture() {
    let visitor = world().guest();
    visitor.upload("/picture", &[], "file", "a.gif", b"GIF89a").assert_says("base64,R0lGODlh");
    visitor.upload("/picture", &[], "file", "a.gif", b"text").assert_says("No");
}
