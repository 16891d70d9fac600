//! The project that an address is about, and what the visitor may do in it.

use askama::{DynTemplate, Template};
use rusqlite::Connection;
use tiltyard_kit::{Flash, Markup, PageError, Reply, Sql, Visit, markdown_with};

use super::layout::page_with_sidebar;
use crate::access::{Circle, Role};
use crate::project::Project;
use crate::repository::Branch;
use crate::ticket::{Kind, Ticket};

pub struct Scope<'a> {
    pub visit: &'a Visit<'a>,
    pub db: &'a Connection,
    pub project: Project,
    pub viewer_id: Option<i64>,
    pub role: Option<Role>,
}

impl<'a> Scope<'a> {
    /// A project that the visitor may not see does not exist for them.
    pub fn open(visit: &'a Visit<'a>) -> Result<Self, PageError> {
        let (db, viewer_id) = (visit.db, visit.session.account_id());
        let path = format!("{}/{}", visit.part("owner"), visit.part("project"));
        let project = Project::at(db, viewer_id, &path)?.ok_or(PageError::NotFound)?;
        let role = Circle::Project(project.id).role_of(db, viewer_id)?;
        Ok(Self { visit, db, project, viewer_id, role })
    }

    /// The visitor's id, if they have at least this role.
    pub fn require(&self, role: Role) -> Result<i64, PageError> {
        let id = self.visit.account_id()?;
        if self.role >= Some(role) { Ok(id) } else { Err(PageError::NotFound) }
    }

    pub fn may_triage(&self) -> bool {
        self.role >= Some(Role::Reporter)
    }

    pub fn may_push(&self) -> bool {
        self.role >= Some(Role::Developer)
    }

    pub fn may_manage(&self) -> bool {
        self.role >= Some(Role::Maintainer)
    }

    pub fn may_edit(&self, ticket: &Ticket) -> bool {
        self.viewer_id == Some(ticket.author_id)
            || if ticket.kind.is_merge() { self.may_push() } else { self.may_triage() }
    }

    /// `rest` is empty or starts with a slash.
    pub fn url(&self, rest: &str) -> String {
        format!("/{}{rest}", self.project.path)
    }

    pub fn done(&self, rest: &str, message: impl Into<String>) -> Reply {
        self.visit.redirect_with(&self.url(rest), Flash::done(message))
    }

    /// The segment after the project's path, such as `issues`.
    pub fn section(&self) -> &str {
        self.visit.request.path.split('/').nth(3).unwrap_or_default()
    }

    pub fn kind(&self) -> Kind {
        if self.section() == Kind::Merge.segment() { Kind::Merge } else { Kind::Issue }
    }

    pub fn ticket(&self) -> Result<Ticket, PageError> {
        Ticket::numbered(self.db, self.project.id, self.kind(), self.visit.part("number"))?
            .ok_or(PageError::NotFound)
    }

    /// The branch in the address.
    pub fn branch(&self) -> Result<Branch, PageError> {
        Branch::named(self.db, self.project.id, self.visit.part("branch"))?
            .ok_or(PageError::NotFound)
    }

    pub fn branches(&self) -> rusqlite::Result<Vec<Branch>> {
        Branch::all(self.db, self.project.id)
    }

    /// Links `@name`, `#12` and `!3` where they exist.
    pub fn markdown(&self, text: &str) -> Markup {
        markdown_with(text, |word| {
            let (mark, rest) = word.split_at_checked(1)?;
            let kind = match mark {
                "#" => Kind::Issue,
                "!" => Kind::Merge,
                "@" => {
                    let sql = "SELECT '/' || handle FROM code_accounts WHERE kind = 'user' AND handle = ?";
                    return self.db.value(sql, [rest]).ok();
                }
                _ => return None,
            };
            Some(Ticket::numbered(self.db, self.project.id, kind, rest).ok()??.url())
        })
    }

    pub fn page(&self, title: &str, body: &dyn DynTemplate) -> Reply {
        let sql = "SELECT EXISTS (SELECT 1 FROM code_branches WHERE project_id = ?)";
        let sidebar = Sidebar { scope: self, has_commits: self.db.value(sql, [self.project.id])? };
        page_with_sidebar(
            self.visit,
            &format!("{title} · {}", self.project.path),
            &sidebar.render()?,
            body,
        )
    }
}

#[derive(Template)]
#[template(path = "parts/sidebar.html")]
struct Sidebar<'a> {
    scope: &'a Scope<'a>,
    has_commits: bool,
}

impl Sidebar<'_> {
    /// The attribute for the link that stands for these sections.
    fn current(&self, sections: &str) -> &'static str {
        let is_current = sections.split(' ').any(|section| section == self.scope.section());
        if is_current { " aria-current=page" } else { "" }
    }
}
