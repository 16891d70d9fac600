//! What only merge requests have: branches, reviews and the merge itself.

use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit, redirect};

use super::branches::remove;
use super::discussion::{MOST_COMMENT_LETTERS, set_state};
use super::scope::Scope;
use crate::access::Role;
use crate::merge::Merge;
use crate::repository::{Branch, Commit, NewCommit, Origin};
use crate::ticket::Ticket;

/// What a merge request proposes.
pub struct Offer {
    source_id: i64,
    target_id: i64,
    pub merge: Merge,
}

impl Offer {
    pub fn of(scope: &Scope, ticket: &Ticket) -> Result<Self, PageError> {
        let [source_id, target_id] = Self::heads(scope, ticket)?;
        Ok(Self { source_id, target_id, merge: Merge::plan(scope.db, target_id, source_id)? })
    }

    /// Of the source and the target. An open request follows its branches.
    pub fn heads(scope: &Scope, ticket: &Ticket) -> Result<[i64; 2], PageError> {
        let head = |name: &str, kept_id: Option<i64>| -> Result<i64, PageError> {
            let branch =
                Branch::named(scope.db, ticket.project_id, name)?.filter(|_| ticket.is_open());
            branch.map(|branch| branch.head_id).or(kept_id).ok_or(PageError::NotFound)
        };
        Ok([
            head(&ticket.source_branch, ticket.source_id)?,
            head(&ticket.target_branch, ticket.target_id)?,
        ])
    }

    pub fn commits(&self, scope: &Scope) -> rusqlite::Result<Vec<Commit>> {
        Commit::between(scope.db, self.target_id, self.source_id)
    }

    /// Why it cannot be merged now.
    pub fn obstacle(&self) -> Option<String> {
        match &self.merge {
            Merge { offered, .. } if offered.is_empty() => {
                Some("The source branch has no changes to merge.".into())
            }
            Merge { conflicts, .. } if conflicts.is_empty() => None,
            Merge { conflicts, .. } => {
                Some(format!("Merge blocked by conflicts in {}.", conflicts.join(", ")))
            }
        }
    }
}

/// The source and target of a new request.
pub fn read_branches(scope: &Scope, form: &mut Form) -> rusqlite::Result<Option<[Branch; 2]>> {
    let mut read = |field| -> rusqlite::Result<_> {
        let branch = Branch::named(scope.db, scope.project.id, form.get(field))?;
        if branch.is_none() {
            form.refuse(field, "Choose a branch.");
        }
        Ok(branch)
    };
    let (Some(source), Some(target)) = (read("source")?, read("target")?) else { return Ok(None) };
    if source.name == target.name {
        form.refuse("target", "Choose two different branches.");
    } else if let Some(number) = open_request(scope, &source.name, &target.name)? {
        form.refuse("source", format!("Merge request !{number} already joins these branches."));
    }
    Ok(Some([source, target]))
}

/// The number of the open request between these branches.
pub fn open_request(scope: &Scope, source: &str, target: &str) -> rusqlite::Result<Option<i64>> {
    let sql = "SELECT max(number) FROM code_tickets
        WHERE project_id = ? AND kind = 'merge' AND state = 'open' AND source_branch = ? AND target_branch = ?";
    scope.db.value(sql, params![scope.project.id, source, target])
}

pub fn review(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let (user_id, ticket) = (scope.require(Role::Developer)?, scope.ticket()?);
    let verdict = form.one_of("verdict", "whether you approve", ["approval", "objection"]);
    let body = match &*verdict {
        "objection" => form.required("summary", "what should change", MOST_COMMENT_LETTERS),
        _ => form.optional("summary", MOST_COMMENT_LETTERS),
    };
    if !ticket.is_open() || ticket.author_id == user_id {
        form.refuse("verdict", "You can review only other people's open merge requests.");
    }
    if let Some(problem) = form.problem("verdict").or(form.problem("summary")) {
        return visit.redirect_with(&ticket.url(), Flash::problem(problem));
    }
    ticket.note(scope.db, user_id, &verdict, &body)?;
    redirect(&ticket.url())
}

pub fn merge(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (user_id, ticket) = (scope.require(Role::Developer)?, scope.ticket()?);
    let (offer, source, target) =
        (Offer::of(&scope, &ticket)?, &ticket.source_branch, &ticket.target_branch);
    let obstacle = if ticket.is_open() {
        offer.obstacle()
    } else {
        Some("This merge request is not open.".into())
    };
    if let Some(obstacle) = obstacle {
        return visit.redirect_with(&ticket.url(), Flash::problem(obstacle));
    }
    set_state(&scope, &ticket, "merged")?;
    let commit = NewCommit {
        project_id: scope.project.id,
        branch: target,
        parent_id: Some(offer.target_id),
        merged_id: Some(offer.source_id),
        author_id: user_id,
        message: &format!("Merge branch '{source}' into '{target}'\n\n{}", ticket.title),
        origin: Origin::Merge,
        created_at: Moment::tick(scope.db)?,
    };
    commit.push(scope.db, &offer.merge.changes)?;
    let is_kept = visit.request.form.has("delete_source") && !remove(&scope, source)?;
    let remark = if is_kept { " The source branch is still in use, so it was kept." } else { "" };
    visit.redirect_with(&ticket.url(), Flash::done(format!("Merged into {target}.{remark}")))
}
