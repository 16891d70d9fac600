//! Templates: reading them, and making a suite of tasks from them and a world.

mod answer;
mod chain;
mod check;
mod draw;
mod ground;
mod instance;
mod official;
mod outline;
mod parse;
mod rough;
mod rubric;
mod search;
mod series;
mod sketch;
mod sql;
mod sql_slips;
mod state;
mod steps;
mod text;
mod threads;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tiltyard_model::{
    Expect, Geolocation, Login, PageChoice, PageProbe, Rubric, Rubrics, Rules, Sign, Source, Suite,
    SuiteId, Task, TaskKind, WorldQuery,
};

use self::chain::Chain;
use self::check::CheckTemplate;
pub use self::ground::{ContainerSite, Ground, StateQuery};
use self::instance::Made;
pub use self::rough::RoughTemplate;
use self::rubric::RubricTemplate;
use self::series::Series;
pub use self::sketch::{Sketch, Sketches};
use self::sql::Sql;
pub use self::sql_slips::sql_hint;
use self::steps::Steps;
use self::text::{Address, Text};
use crate::file::TextFile;
use crate::hash::suite_hash_with;
use crate::slots::Variables;
use crate::{Place, Problem, Problems};

#[derive(Debug, Clone)]
pub struct Templates {
    name: String,
    files: Vec<Content>,
    /// By the template's or chain's name.
    texts: BTreeMap<String, Arc<TextFile>>,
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
        self.instantiate_with_rubrics(ground).map(|(suite, _)| suite)
    }

    pub fn instantiate_with_rubrics(&self, ground: &Ground) -> Result<(Suite, Rubrics), Problems> {
        let mut problems = Problems::default();
        let (mut tasks, mut rubrics) = (Vec::new(), Rubrics::new());
        for made in threads::map(&self.files, |content| content.tasks(ground)) {
            for Made { task, mut rubric, .. } in problems.keep(made).unwrap_or_default() {
                rubric.asks.take_if(|_| ground.without_database(&task.sites).is_some());
                if rubric != Rubric::default() {
                    rubrics.insert(task.id.clone(), rubric);
                }
                tasks.push(task);
            }
        }
        problems.or(())?;
        let world = ground.world_of(&self.sites()).map(|(_, version)| (version, ground.seed));
        let hash = suite_hash_with(
            &crate::verified::hashable(&tasks),
            world,
            &ground.packs_behind(&tasks),
            &rubrics,
        );
        for task in &mut tasks {
            let rubric = rubrics.get_mut(&task.id);
            give_addresses(task, rubric, ground.addresses);
        }
        let id = SuiteId { name: self.name.clone(), hash, seed: Some(ground.seed) };
        Ok((Suite { id, rules: Rules::Fair, tasks }, rubrics))
    }

    /// The same templates, for a suite of another name.
    pub fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// The file of the template or chain of this name.
    pub fn file_of(&self, name: &str) -> Option<&TextFile> {
        self.texts.get(name).map(Arc::as_ref)
    }

    /// Fails for each check whose SQL is for a site that Tiltyard does not run.
    pub fn refuse_queries_on(&self, is_attached: impl Fn(&str) -> bool) -> Result<(), Problems> {
        let checks = self.files.iter().flat_map(Content::templates).flat_map(|it| &it.checks);
        let queries =
            checks.filter_map(CheckTemplate::queried).filter(|(site, _)| is_attached(site));
        let problems = queries.map(|(site, place)| {
            let problem = place.problem(format!("cannot read `{site}`, which is an attached site"));
            problem.hint("check one of its pages with `page`, or let Tiltyard start it from a pack")
        });
        Problems(problems.collect()).or(())
    }

    /// Every site that a template names.
    pub fn sites(&self) -> BTreeSet<String> {
        let templates = self.files.iter().flat_map(Content::templates);
        templates.flat_map(|template| template.sites.clone()).collect()
    }

    /// `name` becomes the suite's.
    pub fn read(
        name: String,
        files: impl IntoIterator<Item = Result<TextFile, Problems>>,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut contents = BTreeMap::<String, Content>::new();
        let mut texts = BTreeMap::new();
        for file in files {
            let read = file.and_then(|file| Ok((parse::file(&file)?, file)));
            let Some((content, file)) = problems.keep(read) else { continue };
            let (name, place) = content.name_and_place();
            texts.insert(name.clone(), Arc::new(file));
            if let Some(first) = contents.insert(name, content) {
                let file = first.name_and_place().1.file.unwrap_or_default();
                let problem = place.problem(format!("{file} has the same name"));
                problems.0.push(problem.hint("rename one of the files"));
            }
        }
        problems.or(Self { name, files: contents.into_values().collect(), texts })
    }
}

/// What one file holds.
#[derive(Debug, Clone)]
enum Content {
    Series(Box<Series>),
    Chain(Chain),
}

impl Content {
    fn name_and_place(&self) -> (String, Place) {
        match self {
            Self::Series(series) => (series.template.name.clone(), series.template.place.clone()),
            Self::Chain(chain) => (chain.name.clone(), chain.place.clone()),
        }
    }

    fn templates(&self) -> &[Template] {
        match self {
            Self::Series(series) => std::slice::from_ref(&series.template),
            Self::Chain(chain) => &chain.links,
        }
    }

    fn tasks(&self, ground: &Ground) -> Result<Vec<Made>, Problems> {
        match self {
            Self::Series(series) => {
                let mut series = series.clone();
                ground.fit(&mut series.template)?;
                let world = ground.world_of(&series.template.sites).map(|(world, _)| world);
                series.tasks(world, ground.seed)
            }
            Self::Chain(chain) => chain.tasks(ground),
        }
    }
}

/// How one draw becomes a task.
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
    checks: Vec<CheckTemplate>,
    rubric: RubricTemplate,
    solution: Option<Steps>,
}

/// Why one draw gave no task.
enum Unmade {
    /// The draw is ambiguous, and another may do.
    Rejected(Rejection),
    /// The template is wrong.
    Broken(Problems),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rejection {
    why: String,
    line: Option<usize>,
    /// For when every draw fares so.
    fix: &'static str,
}

const WIDEN: &str = "widen its draws";

impl Unmade {
    fn rejected(place: &Place, why: &str, fix: &'static str) -> Self {
        let why = format!("`{}` {why}", place.field.as_deref().unwrap_or_default());
        Self::Rejected(Rejection { why, line: place.line, fix })
    }

    fn unwanted(why: &str) -> Self {
        Self::Rejected(Rejection { why: why.to_owned(), line: None, fix: WIDEN })
    }
}

impl<T: Into<Problems>> From<T> for Unmade {
    fn from(problems: T) -> Self {
        Self::Broken(problems.into())
    }
}

fn unknown_parameter(place: &Place, name: &str, parameters: &Variables) -> Problem {
    let known = Vec::from_iter(parameters.keys().map(String::as_str));
    let problem = place.unknown("parameter", name, &known);
    if problem.hint.is_some() { problem } else { problem.hint("add a `[[draw]]` that gives it") }
}

fn give_addresses(
    task: &mut Task,
    rubric: Option<&mut Rubric>,
    addresses: &BTreeMap<String, String>,
) {
    let base = |site: &str| {
        addresses.get(site).map(|url| url.trim_end_matches('/').to_owned()).unwrap_or_default()
    };
    let mut urls: Vec<_> = task.start_urls.iter_mut().collect();
    for check in &mut task.checks {
        if official::place(check, addresses) {
            continue;
        }
        if let Source::Page(PageProbe { page: PageChoice::Url(url), .. }) = &mut check.source {
            urls.push(url);
        }
        if let Expect::Address(expected) = &mut check.expect {
            urls.extend(&mut expected.urls);
        }
    }
    for checkpoint in rubric.into_iter().flat_map(|rubric| &mut rubric.checkpoints) {
        if let Sign::Visited(visited) = &mut checkpoint.sign {
            urls.extend(visited);
        }
    }
    urls.into_iter().for_each(|url| text::locate(url, base));
    if let Some(solution) = &mut task.solution {
        solution.addresses = task.sites.iter().map(|site| (site.clone(), base(site))).collect();
    }
}
