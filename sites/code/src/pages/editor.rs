//! The web editor: adding, changing, renaming and deleting a file, each as one commit.

use askama::Template;
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit};

use super::branches::check_new_name;
use super::files::{Spot, file_url};
use super::scope::Scope;
use crate::access::Role;
use crate::repository::{Branch, Entry, FileChange, NewCommit, Origin, paths_clash, tree};
use crate::starters::LICENSES;

const MOST_LINES: usize = 2_000;
const MOST_LETTERS: usize = 100_000;

/// A new file if the address names none.
pub fn edit(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, user_id, branch) = (scope.db, scope.require(Role::Developer)?, visit.part("branch"));
    let head_id = Branch::named(db, scope.project.id, branch)?.map(|branch| branch.head_id);
    // Only an empty project's default branch can be written to before it exists.
    if head_id.is_none() && branch != scope.project.default_branch {
        return Err(PageError::NotFound);
    }
    let (entries, old_path) = (tree(db, head_id)?, visit.part("path"));
    let old_text = match old_path {
        "" => None,
        _ => Some(
            entries.iter().find(|it| it.path == old_path).ok_or(PageError::NotFound)?.text(db)?,
        ),
    };
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let (path, text) = (read_path(&mut form, &entries, old_path), read_text(&mut form));
        let mut message = form.optional("message", 500);
        if message.is_empty() {
            message = format!("{} {path}", if old_text.is_some() { "Update" } else { "Add" });
        }
        let target =
            Some(form.get("branch")).filter(|name| !name.is_empty()).unwrap_or(branch).to_owned();
        if target != branch && head_id.is_none() {
            form.refuse("branch", format!("The first commit goes to {branch}."));
        } else if target != branch {
            check_new_name(&scope, &mut form, "branch")?;
        }
        if path == old_path && old_text.as_ref() == Some(&text) {
            form.refuse("content", "Nothing has changed, so there is nothing to commit.");
        }
        if form.is_valid() {
            let url = file_url(&scope, "blob", &target, &path);
            let renamed = (old_text.is_some() && path != old_path).then(|| (old_path.into(), None));
            let changes: Vec<_> = renamed.into_iter().chain([(path, Some(text))]).collect();
            commit(&scope, &target, head_id, &message, &changes)?;
            return visit.redirect_with(
                &url,
                Flash::done(format!("Your changes were committed to {target}.")),
            );
        }
    } else {
        let path = if old_text.is_some() { old_path } else { visit.request.query.get("path") };
        form = form
            .and("path", path)
            .and("content", old_text.as_deref().unwrap_or_default())
            .and("branch", branch);
    }
    let holder: String = db.value("SELECT name FROM code_accounts WHERE id = ?", [user_id])?;
    let year = Moment::TODAY.format("%Y");
    let editor = Editor {
        title: if old_text.is_some() { "Edit file" } else { "New file" },
        back_url: if old_text.is_some() {
            file_url(&scope, "blob", branch, old_path)
        } else {
            scope.url("")
        },
        licenses: LICENSES.iter().map(|it| (it.name, it.text_for(&year, &holder))).collect(),
        form,
    };
    scope.page(editor.title, &editor)
}

pub fn delete(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let spot = Spot::new(&scope, scope.branch()?)?;
    let (path, Branch { name, head_id }) = (&spot.entry()?.path, &spot.branch);
    commit(&scope, name, Some(*head_id), &format!("Delete {path}"), &[(path.clone(), None)])?;
    scope.done(&format!("/tree/{name}"), format!("{path} was deleted."))
}

fn commit(
    scope: &Scope,
    branch: &str,
    parent_id: Option<i64>,
    message: &str,
    changes: &[FileChange],
) -> Result<(), PageError> {
    let commit = NewCommit {
        project_id: scope.project.id,
        branch,
        parent_id,
        merged_id: None,
        author_id: scope.require(Role::Developer)?,
        message,
        origin: Origin::Editor,
        created_at: Moment::tick(scope.db)?,
    };
    Ok(commit.push(scope.db, changes).map(drop)?)
}

fn read_path(form: &mut Form, entries: &[Entry], old_path: &str) -> String {
    let path = form.required("path", "a file name", 200).trim_start_matches('/').to_owned();
    let is_name = |name: &str| {
        !["", ".", ".."].contains(&name)
            && name == name.trim()
            && !name.contains(['\\', '\n', '\t'])
    };
    let mut others = entries.iter().filter(|entry| entry.path != old_path);
    if !path.split('/').all(is_name) {
        form.refuse("path", "Enter a path like docs/guide.md.");
    } else if let Some(other) =
        others.find(|entry| entry.path == path || paths_clash(&entry.path, &path))
    {
        form.refuse("path", format!("{} already exists.", other.path));
    }
    path
}

fn read_text(form: &mut Form) -> String {
    let text = form.untrimmed("content").to_owned();
    if text.lines().count() > MOST_LINES || text.chars().count() > MOST_LETTERS {
        form.refuse("content", "The editor takes at most 2,000 lines and 100,000 characters.");
    }
    if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
}

#[derive(Template)]
#[template(path = "editor.html")]
struct Editor {
    title: &'static str,
    back_url: String,
    licenses: Vec<(&'static str, String)>,
    form: Form,
}
