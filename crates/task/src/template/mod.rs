//! Templates: reading them, and making a suite of tasks from them and a world.

mod answer;
mod check;
mod draw;
mod ground;
mod instance;
mod parse;
mod sql;
mod state;
mod steps;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_model::{
    Expect, Geolocation, Login, PageChoice, PageProbe, Rules, Source, Suite, SuiteId, Task,
    TaskKind, WorldQuery,
};

use self::check::CheckTemplate;
use self::draw::Draw;
pub use self::ground::{ContainerSite, Ground, StateQuery};
use self::sql::Sql;
use self::steps::Steps;
use self::text::{Address, Text};
use crate::file::TextFile;
use crate::hash::suite_hash_with_packs;
use crate::slots::Variables;
use crate::{Place, Problem, Problems};

#[derive(Debug, Clone)]
pub struct Templates {
    name: String,
    templates: Vec<Template>,
}

impl Templates {
    /// `world` is the fresh world of `seed`. `addresses` gives each site's base URL.
    pub fn instantiate(
        &self,
        world: &dyn WorldQuery,
        world_version: &str,
        seed: u64,
        addresses: &BTreeMap<String, String>,
    ) -> Result<Suite, Problems> {
        let world = Some((world, world_version));
        self.instantiate_on(&Ground { world, seed, addresses, containers: &BTreeMap::new() })
    }

    pub fn instantiate_on(&self, ground: &Ground) -> Result<Suite, Problems> {
        let mut problems = Problems::default();
        let mut tasks = Vec::new();
        for template in &self.templates {
            let made = ground.suits(template).and_then(|()| {
                let world = ground.world_of(&template.sites).map(|(world, _)| world);
                template.tasks(world, ground.seed)
            });
            tasks.extend(problems.keep(made).into_iter().flatten());
        }
        problems.or(())?;
        let world = ground.world_of(&self.sites()).map(|(_, version)| (version, ground.seed));
        let hash = suite_hash_with_packs(&tasks, world, &ground.packs_behind(&tasks));
        tasks.iter_mut().for_each(|task| give_addresses(task, ground.addresses));
        let id = SuiteId { name: self.name.clone(), hash, seed: Some(ground.seed) };
        Ok(Suite { id, rules: Rules::Fair, tasks })
    }

    /// The same templates, for a suite of another name.
    pub fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// Every site that a template names.
    pub fn sites(&self) -> BTreeSet<String> {
        self.templates.iter().flat_map(|template| template.sites.clone()).collect()
    }

    /// `name` becomes the suite's.
    pub fn read(
        name: String,
        files: impl IntoIterator<Item = Result<TextFile, Problems>>,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut templates = BTreeMap::<String, Template>::new();
        for file in files {
            let read = file.and_then(|file| parse::template(&file));
            let Some(template) = problems.keep(read) else { continue };
            let place = template.place.clone();
            if let Some(first) = templates.insert(template.name.clone(), template) {
                let file = first.place.file.unwrap_or_default();
                let problem = place.problem(format!("{file} has the same name"));
                problems.0.push(problem.hint("rename one of the files"));
            }
        }
        problems.or(Self { name, templates: templates.into_values().collect() })
    }
}

#[derive(Debug, Clone)]
struct Template {
    name: String,
    place: Place,
    sites: Vec<String>,
    sites_place: Place,
    kind: TaskKind,
    covers: Vec<u32>,
    intent: Text,
    /// The first site's front page if empty.
    start: Vec<Address>,
    logins: Vec<Login>,
    logins_place: Place,
    geolocation: Option<Geolocation>,
    instances: usize,
    draws: Vec<Draw>,
    require: Vec<Sql>,
    checks: Vec<CheckTemplate>,
    solution: Option<Steps>,
}

/// Why one draw gave no task.
enum Unmade {
    /// The draw is ambiguous, and another may do.
    Rejected(String),
    /// The template is wrong.
    Broken(Problems),
}

impl Unmade {
    fn rejected(place: &Place, why: &str) -> Self {
        Self::Rejected(format!("`{}` {why}", place.field.as_deref().unwrap_or_default()))
    }
}

impl<T: Into<Problems>> From<T> for Unmade {
    fn from(problems: T) -> Self {
        Self::Broken(problems.into())
    }
}

fn unknown_parameter(place: &Place, name: &str, parameters: &Variables) -> Problem {
    place.unknown("parameter", name, &parameters.keys().map(String::as_str).collect::<Vec<_>>())
}

fn give_addresses(task: &mut Task, addresses: &BTreeMap<String, String>) {
    let base = |site: &str| {
        addresses.get(site).map(|url| url.trim_end_matches('/').to_owned()).unwrap_or_default()
    };
    let mut urls: Vec<_> = task.start_urls.iter_mut().collect();
    for check in &mut task.checks {
        if let Source::Page(PageProbe { page: PageChoice::Url(url), .. }) = &mut check.source {
            urls.push(url);
        }
        if let Expect::Address(expected) = &mut check.expect {
            urls.extend(&mut expected.urls);
        }
    }
    urls.into_iter().for_each(|url| text::locate(url, base));
    if let Some(solution) = &mut task.solution {
        solution.addresses = task.sites.iter().map(|site| (site.clone(), base(site))).collect();
    }
}
