//! Lists of projects, and stars.

use std::collections::BTreeMap;

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params;
use tiltyard_kit::{PageError, Pager, Reply, Sql, Visit, redirect};

use super::layout::{came_from, fragment, page};
use super::listing::{Listing, Menu, Order, Tabs, has_words, word_patterns};
use super::profile::AccountList;
use super::scope::Scope;
use crate::project::Project;

pub const PARAMETERS: [(&str, &str); 5] =
    [("q", ""), ("topic", ""), ("language", ""), ("sort", "updated"), ("tab", "")];
const ORDERS: [Order; 5] = [
    ("updated", "Recently updated", "active_at DESC"),
    ("name", "Name", "name COLLATE NOCASE"),
    ("stars", "Most stars", "stars DESC"),
    ("newest", "Newest", "created_at DESC"),
    ("oldest", "Oldest", "created_at"),
];
const LANGUAGES: [&str; 8] =
    ["Go", "HTML", "JavaScript", "Kotlin", "Python", "Ruby", "Rust", "Shell"];

#[derive(Template)]
#[template(path = "parts/projects.html")]
pub struct ProjectList<'a> {
    listing: &'a Listing<'a>,
    projects: Vec<Project>,
    pub pager: Pager,
    sort: Menu,
    /// A page with a search of its own leaves the filters out.
    pub has_filters: bool,
}

impl HtmlSafe for ProjectList<'_> {}

impl<'a> ProjectList<'a> {
    /// `condition` is on the project `p`; in it `?1` is the viewer and `?2` is `subject_id`.
    pub fn load(
        visit: &Visit,
        listing: &'a Listing<'a>,
        condition: &str,
        subject_id: i64,
    ) -> Result<Self, PageError> {
        let from = Project::visible(&format!(
            "{condition} AND {} AND (?4 = '' OR instr(', ' || topics || ', ', ', ' || lower(?4) || ', '))
            AND ?5 IN ('', language)",
            has_words("p.path || ' ' || name || ' ' || description || ' ' || topics", "?3")
        ));
        let (viewer_id, words) = (visit.session.account_id(), word_patterns(listing.get("q")));
        let values =
            params![viewer_id, subject_id, words, listing.get("topic"), listing.get("language")];
        let pager =
            listing.pager(20, visit.db.value(&format!("SELECT count(*) FROM {from}"), values)?);
        let from = format!("{from} ORDER BY {}, id {}", listing.order(&ORDERS), pager.limit());
        let projects = visit.db.all(&from, values)?;
        Ok(Self { listing, projects, pager, sort: listing.order_menu(&ORDERS), has_filters: true })
    }
}

pub fn dashboard(visit: &Visit) -> Reply {
    let is_front = visit.request.path == "/";
    if is_front && visit.session.account_id().is_none() {
        return redirect("/explore");
    }
    visit.account_id()?;
    let table = if is_front { "code_access" } else { "code_stars" };
    list_page(visit, &format!("p.id IN (SELECT project_id FROM {table} WHERE user_id = ?1)"))
}

pub fn explore(visit: &Visit) -> Reply {
    list_page(visit, "visibility <> 'private'")
}

pub fn topics(visit: &Visit) -> Reply {
    let from = Project::visible("visibility <> 'private'");
    let sql = format!("SELECT coalesce(group_concat(topics, ', '), '') FROM {from}");
    let all: String = visit.db.value(&sql, [visit.session.account_id()])?;
    let mut counts = BTreeMap::new();
    for topic in all.split(", ").filter(|topic| !topic.is_empty()) {
        *counts.entry(topic).or_default() += 1;
    }
    page(visit, "Topics", &Topics { tabs: tabs(visit), counts })
}

pub fn forks(visit: &Visit) -> Reply {
    let (scope, listing) = (Scope::open(visit)?, Listing::new(visit, &PARAMETERS[..4]));
    listing.respelled().unwrap_or_else(|| {
        let list = ProjectList::load(visit, &listing, "forked_from_id = ?2", scope.project.id)?;
        scope.page("Forks", &Titled { title: "Forks", body: list.render()? })
    })
}

pub fn stargazers(visit: &Visit) -> Reply {
    let (scope, listing) = (Scope::open(visit)?, Listing::new(visit, &[("q", "")]));
    listing.respelled().unwrap_or_else(|| {
        let condition = "id IN (SELECT user_id FROM code_stars WHERE project_id = ?2)";
        let list = AccountList::load(visit, &listing, condition, scope.project.id)?;
        scope.page("Stars", &Titled { title: "Starred by", body: list.render()? })
    })
}

pub fn star(visit: &Visit) -> Reply {
    let sql = match visit.request.form.get("starred") {
        "1" => "INSERT OR IGNORE INTO code_stars VALUES (?, ?)",
        _ => "DELETE FROM code_stars WHERE project_id = ? AND user_id = ?",
    };
    visit.db.run(sql, [Scope::open(visit)?.project.id, visit.account_id()?])?;
    if visit.in_background() {
        return fragment(&Scope::open(visit)?.project.star_button());
    }
    redirect(came_from(visit))
}

impl Project {
    pub fn star_button(&self) -> StarButton<'_> {
        StarButton { project: self }
    }
}

#[derive(Template)]
#[template(path = "parts/star.html")]
pub struct StarButton<'a> {
    project: &'a Project,
}

impl HtmlSafe for StarButton<'_> {}

fn list_page(visit: &Visit, condition: &str) -> Reply {
    let listing = Listing::new(visit, &PARAMETERS[..4]);
    listing.respelled().unwrap_or_else(|| {
        let (tabs, list) = (tabs(visit), ProjectList::load(visit, &listing, condition, 0)?);
        let title =
            tabs.0.iter().find(|tab| tab.is_current).map_or("", |tab| &tab.label).to_owned();
        page(visit, &title, &Projects { tabs, list })
    })
}

fn tabs(visit: &Visit) -> Tabs {
    let all = [
        ("Your projects", "/"),
        ("Starred projects", "/dashboard/starred"),
        ("Explore projects", "/explore"),
        ("Topics", "/explore/topics"),
    ];
    Tabs::of_paths(visit, &all[if visit.session.account_id().is_some() { 0 } else { 2 }..])
}

#[derive(Template)]
#[template(path = "projects.html")]
struct Projects<'a> {
    tabs: Tabs,
    list: ProjectList<'a>,
}

#[derive(Template)]
#[template(path = "topics.html")]
struct Topics<'a> {
    tabs: Tabs,
    counts: BTreeMap<&'a str, i64>,
}

#[derive(Template)]
#[template(source = "<h1>{{ title }}</h1>{{ body|safe }}", ext = "html")]
struct Titled<'a> {
    title: &'a str,
    body: String,
}
