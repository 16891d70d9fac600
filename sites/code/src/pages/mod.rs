//! The code host's addresses. A GET changes nothing but the session.

mod branches;
mod commits;
mod contributors;
mod discussion;
mod editor;
mod files;
mod groups;
mod labels;
mod layout;
mod listing;
mod members;
mod merging;
mod milestones;
mod new_project;
mod profile;
mod project_settings;
mod projects;
mod scope;
mod search;
mod settings;
mod ticket_form;
mod ticket_list;
mod ticket_page;
mod todos;

use axum::Router;
use tiltyard_kit::{Routes, immutable, sign_out};

use crate::HOST;

/// First segments of the site's own addresses, which no account may take.
const RESERVED_HANDLES: [&str; 11] = [
    "dashboard",
    "explore",
    "favicon.ico",
    "feed.atom",
    "groups",
    "projects",
    "search",
    "settings",
    "sign-in",
    "sign-out",
    "static",
];

pub fn router() -> Router {
    let mut routes = Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| {
            Ok(immutable("image/svg+xml", include_str!("../../assets/logo.svg")))
        })
        .form("/sign-in", settings::sign_in)
        .post("/sign-out", sign_out)
        .get("/", projects::dashboard)
        .get("/dashboard/starred", projects::dashboard)
        .get("/dashboard/groups", groups::list)
        .get("/dashboard/issues", ticket_list::everywhere)
        .get("/dashboard/merge-requests", ticket_list::everywhere)
        .form("/dashboard/todos", todos::list)
        .get("/feed.atom", todos::feed)
        .get("/explore", projects::explore)
        .get("/explore/topics", projects::topics)
        .get("/explore/groups", groups::list)
        .get("/search", search::results)
        .get("/search/projects", search::suggest_projects)
        .get("/search/users", search::suggest_users)
        .form("/projects/new", new_project::create)
        .get("/projects/templates", new_project::templates)
        .form("/groups/new", groups::create)
        .form("/groups/{owner}/members", members::of_group)
        .form("/settings/profile", settings::profile)
        .post("/settings/status", settings::status)
        .form("/settings/tokens", settings::tokens)
        .form("/settings/password", settings::password)
        .get("/{owner}", profile::show)
        .post("/{owner}", profile::follow)
        .get(&below(""), files::overview)
        .get(&below("/tree/{branch}"), files::folder)
        .get(&below("/tree/{branch}/{*path}"), files::folder)
        .get(&below("/blob/{branch}/{*path}"), files::file)
        .get(&below("/raw/{branch}/{*path}"), files::raw)
        .form(&below("/new/{branch}"), editor::edit)
        .form(&below("/edit/{branch}/{*path}"), editor::edit)
        .post(&below("/delete/{branch}/{*path}"), editor::delete)
        .get(&below("/commits/{branch}"), commits::history)
        .get(&below("/commit/{sha}"), commits::show)
        .get(&below("/contributors/{branch}"), contributors::show)
        .form(&below("/branches"), branches::list)
        .post(&below("/branches/{branch}/delete"), branches::delete)
        .get(&below("/compare"), branches::compare)
        .form(&below("/labels"), labels::list)
        .post(&below("/labels/{id}/delete"), labels::delete)
        .get(&below("/milestones"), milestones::list)
        .form(&below("/milestones/new"), milestones::edit)
        .form(&below("/milestones/{number}"), milestones::show)
        .form(&below("/milestones/{number}/edit"), milestones::edit)
        .form(&below("/members"), members::of_project)
        .get(&below("/members/suggestions"), search::suggest_members)
        .get(&below("/stars"), projects::stargazers)
        .post(&below("/stars"), projects::star)
        .get(&below("/forks"), projects::forks)
        .form(&below("/forks/new"), new_project::fork)
        .form(&below("/settings"), project_settings::edit)
        .post(&below("/settings/delete"), project_settings::delete)
        .get(&below("/merge-requests/{number}/commits"), ticket_page::show)
        .get(&below("/merge-requests/{number}/changes"), ticket_page::show)
        .post(&below("/merge-requests/{number}/review"), merging::review)
        .post(&below("/merge-requests/{number}/merge"), merging::merge);
    for list in ["/issues", "/merge-requests"].map(below) {
        routes = routes
            .get(&list, ticket_list::of_project)
            .form(&format!("{list}/new"), ticket_form::create)
            .get(&format!("{list}/{{number}}"), ticket_page::show)
            .form(&format!("{list}/{{number}}/edit"), ticket_form::edit)
            .post(&format!("{list}/{{number}}/details"), ticket_form::set_detail)
            .post(&format!("{list}/{{number}}/comments"), discussion::comment)
            .post(&format!("{list}/{{number}}/comments/{{id}}/delete"), discussion::delete_comment)
            .post(&format!("{list}/{{number}}/todo"), todos::toggle);
    }
    routes.finish()
}

fn below(rest: &str) -> String {
    format!("/{{owner}}/{{project}}{rest}")
}
