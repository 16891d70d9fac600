//! A branch's history, and what one commit changed.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params;
use tiltyard_kit::{Form, PageError, Pager, Reply, Sql, Visit};

use super::files::branch_menu;
use super::listing::{Listing, Menu, has_words, word_patterns};
use super::scope::Scope;
use crate::account::Named;
use crate::diff::{FileDiff, Revision};
use crate::repository::{Commit, ancestry};

/// Commits under a heading for each day.
#[derive(Template)]
#[template(path = "parts/commits.html")]
pub struct CommitList<'a> {
    pub scope: &'a Scope<'a>,
    pub commits: Vec<Commit>,
}

#[derive(Template)]
#[template(path = "parts/diffs.html")]
pub struct Diffs(Vec<FileDiff>);

impl HtmlSafe for CommitList<'_> {}
impl HtmlSafe for Diffs {}

impl CommitList<'_> {
    fn days(&self) -> impl Iterator<Item = &[Commit]> {
        self.commits
            .chunk_by(|one, next| one.created_at.start_of_day() == next.created_at.start_of_day())
    }
}

impl Diffs {
    pub fn of(revisions: &[Revision]) -> Self {
        Self(revisions.iter().map(Revision::diff).collect())
    }

    fn totals(&self) -> (usize, usize) {
        (self.0.iter().map(FileDiff::added).sum(), self.0.iter().map(FileDiff::removed).sum())
    }
}

pub fn history(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, branch) = (scope.db, scope.branch()?);
    let listing = Listing::new(
        visit,
        &[("q", ""), ("author", ""), ("since", ""), ("until", ""), ("path", "")],
    );
    if let Some(redirect) = listing.respelled() {
        return redirect;
    }
    let mut form = listing.query.clone();
    let [since, until] = ["since", "until"].map(|field| form.date(field).map(|day| day.iso_date()));
    let ids: String = db.value(
        &format!("SELECT json_group_array(id) FROM ({})", ancestry("SELECT ?")),
        [branch.head_id],
    )?;
    let from = format!(
        "{} WHERE id IN (SELECT value FROM json_each(?1)) AND ?2 COLLATE NOCASE IN ('', handle, author)
        AND date(created_at) BETWEEN coalesce(?3, '') AND coalesce(?4, '9999-12-31') AND {}
        AND (?6 = '' OR EXISTS (SELECT 1 FROM code_changes WHERE commit_id = c.id AND path = ?6))",
        Commit::TABLE,
        has_words("message", "?5")
    );
    let values = params![
        ids,
        form.get("author"),
        since,
        until,
        word_patterns(form.get("q")),
        form.get("path")
    ];
    let pager = listing.pager(40, db.value(&format!("SELECT count(*) FROM {from}"), values)?);
    let commits =
        db.all(&format!("{from} ORDER BY created_at DESC, id DESC {}", pager.limit()), values)?;
    let from = "code_accounts WHERE id IN (SELECT author_id FROM json_each(?) CROSS JOIN code_commits c ON c.id = value) ORDER BY name";
    let page = History {
        branches: branch_menu(&scope, "commits", &branch)?,
        authors: db.all(from, [ids])?,
        list: CommitList { scope: &scope, commits },
        path: listing.path,
        form,
        pager,
    };
    scope.page("Commits", &page)
}

pub fn show(visit: &Visit) -> Reply {
    let (scope, sha) = (Scope::open(visit)?, visit.part("sha"));
    // A commit made elsewhere belongs here only if one of this project's branches has it.
    let from = format!(
        "{} WHERE length(?2) >= 7 AND sha BETWEEN ?2 AND ?2 || 'g' AND (project_id = ?1 OR id IN ({}))",
        Commit::TABLE,
        ancestry("SELECT head_id FROM code_branches WHERE project_id = ?1")
    );
    let commit: Commit =
        scope.db.first(&from, params![scope.project.id, sha])?.ok_or(PageError::NotFound)?;
    let parents = [commit.parent_id, commit.merged_id].into_iter().flatten();
    let page = CommitPage {
        scope: &scope,
        parents: parents.map(|id| Commit::with_id(scope.db, id)).collect::<Result<_, _>>()?,
        diffs: Diffs::of(&Revision::of_commit(scope.db, commit.id)?),
        commit: &commit,
    };
    scope.page(commit.subject(), &page)
}

#[derive(Template)]
#[template(path = "history.html")]
struct History<'a> {
    branches: Menu,
    authors: Vec<Named>,
    path: &'a str,
    form: Form,
    list: CommitList<'a>,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "commit.html")]
struct CommitPage<'a> {
    scope: &'a Scope<'a>,
    commit: &'a Commit,
    parents: Vec<Commit>,
    diffs: Diffs,
}
