//! The members of a project or a group: inviting them, changing their roles and removing them.

use askama::{DynTemplate, Template};
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit, count_of, record};

use super::layout::page;
use super::profile::account;
use super::scope::Scope;
use crate::access::{Circle, Role};
use crate::account::Named;

pub fn of_project(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (project, show) = (&scope.project, |body: &dyn DynTemplate| scope.page("Members", body));
    Members::load(
        visit,
        Circle::Project(project.id),
        project.owner_id,
        (&project.name, &project.path),
    )?
    .answer(visit, show)
}

pub fn of_group(visit: &Visit) -> Reply {
    let group =
        Some(account(visit)?).filter(|account| account.is_group()).ok_or(PageError::NotFound)?;
    let show = |body: &dyn DynTemplate| page(visit, &format!("Members · {}", group.name), body);
    Members::load(visit, Circle::Group(group.id), group.id, (&group.name, &group.handle))?
        .answer(visit, show)
}

record! {
    struct Member {
        id: i64,
        user_id: i64,
        handle: String,
        name: String,
        role: Role,
        expires_on: Option<Moment>,
        created_at: Moment,
        // The group through which a project has this member.
        through: Option<String>,
    }
}

#[derive(Template)]
#[template(path = "members.html")]
struct Members<'a> {
    circle: Circle,
    name: &'a str,
    path: &'a str,
    owner_id: i64,
    members: Vec<Member>,
    /// The roles that the visitor may give: none, or those up to their own.
    roles: Vec<Role>,
    form: Form,
}

impl<'a> Members<'a> {
    fn load(
        visit: &Visit,
        circle: Circle,
        owner_id: i64,
        (name, path): (&'a str, &'a str),
    ) -> rusqlite::Result<Self> {
        let from = "(SELECT m.*, handle, name, (SELECT name FROM code_accounts WHERE id = group_id AND ?1 NOT NULL) AS through
            FROM code_members m JOIN code_accounts a ON a.id = user_id WHERE project_id = ?1 OR group_id = ?2) ORDER BY name, id";
        let members = visit.db.all(from, params![circle.columns()[0], owner_id])?;
        let own = circle
            .role_of(visit.db, visit.session.account_id())?
            .filter(|role| *role >= Role::Maintainer);
        let roles = Role::ALL.into_iter().filter(|role| Some(*role) <= own).collect();
        Ok(Self { circle, name, path, owner_id, members, roles, form: visit.request.form.clone() })
    }

    fn answer(mut self, visit: &Visit, show: impl Fn(&dyn DynTemplate) -> Reply) -> Reply {
        if !visit.request.is_post {
            return show(&self);
        }
        visit.account_id()?;
        if self.roles.is_empty() {
            return Err(PageError::NotFound);
        }
        let message =
            if self.form.has("member") { Some(self.change(visit)?) } else { self.invite(visit)? };
        match message {
            Some(message) => visit.redirect_with(&visit.request.path, Flash::done(message)),
            None => show(&self),
        }
    }

    fn invite(&mut self, visit: &Visit) -> rusqlite::Result<Option<String>> {
        let (role, form) = (self.chosen_role(), &mut self.form);
        let (users, expires_on) = (Named::listed(visit.db, form, "people")?, form.date("expires"));
        if users.is_empty() {
            form.refuse("people", "Enter at least one person.");
        }
        let is_direct = |user: &&Named| {
            self.members.iter().any(|it| it.user_id == user.id && it.through.is_none())
        };
        if let Some(user) = users.iter().find(is_direct) {
            form.refuse("people", format!("{} is already a member.", user.name));
        }
        if expires_on.is_some_and(|day| day < Moment::TODAY) {
            form.refuse("expires", "Choose a day after today.");
        }
        let Some(role) = role else {
            form.refuse("role", "Choose a role.");
            return Ok(None);
        };
        if !form.is_valid() {
            return Ok(None);
        }
        let expires_on = expires_on.map(|day| day.iso_date());
        for user in &users {
            self.circle.admit(
                visit.db,
                user.id,
                role,
                expires_on.as_deref(),
                Moment::tick(visit.db)?,
            )?;
        }
        Ok(Some(format!("Added {} with the role {role}.", count_of(users.len() as i64, "member"))))
    }

    fn change(&self, visit: &Visit) -> Result<String, PageError> {
        let member = self
            .members
            .iter()
            .find(|it| Some(it.id) == self.form.number("member") && self.may_change(it));
        let Member { id, name, .. } = member.ok_or(PageError::NotFound)?;
        if self.form.has("remove") {
            visit.db.run("DELETE FROM code_members WHERE id = ?", [id])?;
            return Ok(format!("{name} was removed."));
        }
        let role = self.chosen_role().ok_or(PageError::NotFound)?;
        visit.db.run("UPDATE code_members SET role = ? WHERE id = ?", params![role, id])?;
        Ok(format!("{name} now has the role {role}."))
    }

    fn chosen_role(&self) -> Option<Role> {
        Role::parse(self.form.get("role")).filter(|role| self.roles.contains(role))
    }

    /// Nobody outranks a personal project's owner, and the last owner stays.
    fn may_change(&self, member: &Member) -> bool {
        let has_other_owner =
            self.members.iter().any(|it| it.role == Role::Owner && it.id != member.id);
        member.through.is_none()
            && member.user_id != self.owner_id
            && has_other_owner
            && self.roles.contains(&member.role)
    }
}
