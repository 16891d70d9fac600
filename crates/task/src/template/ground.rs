//! The sites that templates are made into tasks for, and what each can be asked.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_data::DatabaseKind;
use tiltyard_model::{Login, Source, Task, WorldQuery};

use super::Template;
use crate::{Place, Problem, Problems};

#[derive(Clone, Copy)]
pub struct Ground<'a> {
    /// The fresh world of `seed`, and its version. Container sites need none.
    pub world: Option<(&'a dyn WorldQuery, &'a str)>,
    pub seed: u64,
    /// The base URL of every site, container sites too.
    pub addresses: &'a BTreeMap<String, String>,
    /// By the name that tasks use.
    pub containers: &'a BTreeMap<String, ContainerSite>,
}

/// What a site's pack offers to templates.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ContainerSite {
    /// Stands for its images and set-up in a suite's hash, as the world's version does.
    pub content: String,
    pub queries: BTreeMap<String, StateQuery>,
    pub accounts: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StateQuery {
    pub parameters: Vec<String>,
    /// Its SQL or command. That decides verdicts, so it is part of the hash of a suite that uses it.
    pub definition: String,
}

/// The entry of `queries` that stands for a template's own SQL. No pack's query has this name.
const OWN_SQL: &str = "";
const DIALECTS: [(&str, DatabaseKind); 3] = [
    ("mysql", DatabaseKind::Mysql),
    ("postgresql", DatabaseKind::Postgresql),
    ("sqlite", DatabaseKind::Sqlite),
];

impl ContainerSite {
    /// A database lets templates query the site with SQL of their own, and say what they ask for.
    pub fn with_database(mut self, kind: Option<DatabaseKind>) -> Self {
        if let Some((name, _)) = DIALECTS.iter().find(|(_, known)| Some(*known) == kind) {
            let any = StateQuery { parameters: Vec::new(), definition: (*name).into() };
            self.queries.insert(OWN_SQL.into(), any);
        }
        self
    }

    pub fn database(&self) -> Option<DatabaseKind> {
        let name = &self.queries.get(OWN_SQL)?.definition;
        DIALECTS.iter().find(|(known, _)| known == name).map(|(_, kind)| *kind)
    }

    pub(super) fn query_names(&self) -> Vec<&str> {
        self.queries.keys().map(String::as_str).filter(|name| *name != OWN_SQL).collect()
    }
}

/// Absent for a template that has only container sites.
pub(super) type World<'a> = Option<&'a dyn WorldQuery>;

impl<'a> Ground<'a> {
    /// Tasks on container sites alone never see the world, even where there is one.
    pub(super) fn world_of<'s>(
        &self,
        sites: impl IntoIterator<Item = &'s String>,
    ) -> Option<(&'a dyn WorldQuery, &'a str)> {
        let needed = sites.into_iter().any(|site| !self.containers.contains_key(site));
        self.world.filter(|_| needed)
    }

    pub(super) fn has_sites(&self, template: &Template) -> Result<(), Problems> {
        if let Some(site) = template.sites.iter().find(|site| !self.addresses.contains_key(*site)) {
            let known: Vec<_> = self.addresses.keys().map(String::as_str).collect();
            return Err(template.sites_place.unknown("site", site, &known).into());
        }
        Ok(())
    }

    /// Readies its checks for their sites, if its sites, accounts and queries are all there.
    pub(super) fn fit(&self, template: &mut Template) -> Result<(), Problems> {
        self.has_sites(template)?;
        let unknown = template.logins.iter().filter_map(|one| self.unknown_account(template, one));
        let mut problems = Problems(unknown.collect());
        for check in &mut template.checks {
            if let Some(fitted) = problems.keep(check.on(self)) {
                *check = fitted;
            }
        }
        problems.keep(template.rubric.suits(self, &template.sites));
        problems.or(())
    }

    /// The first of them that runs from a pack with no database, whose changes cannot be seen.
    pub(super) fn without_database<'s>(&self, sites: &'s [String]) -> Option<&'s String> {
        sites
            .iter()
            .find(|site| self.containers.get(*site).is_some_and(|it| it.database().is_none()))
    }

    fn container_of<'t>(&self, template: &'t Template) -> Option<&'t String> {
        template.sites.iter().find(|site| self.containers.contains_key(*site))
    }

    pub(super) fn require_built_in(
        &self,
        template: &Template,
        place: &Place,
        what: &str,
    ) -> Result<(), Problems> {
        let Some(site) = self.container_of(template) else { return Ok(()) };
        let words = format!("{what} is only for built-in sites, and `{site}` is not one");
        Err(place.problem(words).into())
    }

    fn unknown_account(&self, template: &Template, login: &Login) -> Option<Problem> {
        let account = login.account.as_deref()?;
        let accounts = &self.containers.get(&login.site)?.accounts;
        let known: Vec<_> = accounts.iter().map(String::as_str).collect();
        let problem = template.logins_place.unknown("account", account, &known);
        if known.is_empty() {
            return Some(problem.hint(format!("the pack of `{}` has no accounts", login.site)));
        }
        (!known.contains(&account)).then_some(problem)
    }

    /// The site, name and definition of each query that the tasks' checks use, and under no name
    /// the content of each of their container sites.
    pub(super) fn packs_behind<'t>(&'t self, tasks: &'t [Task]) -> BTreeSet<[&'t str; 3]> {
        let behind = |source: &'t Source| {
            let Source::State { site, query, .. } = source else { return None };
            let definition = &self.containers.get(site)?.queries.get(query)?.definition;
            Some([site, query, definition].map(String::as_str))
        };
        let checks = tasks.iter().flat_map(|task| &task.checks);
        let content = |site: &'t String| Some([site, "", &self.containers.get(site)?.content]);
        let contents = tasks.iter().flat_map(|task| &task.sites).filter_map(content);
        checks.filter_map(|check| behind(&check.source)).chain(contents).collect()
    }
}
