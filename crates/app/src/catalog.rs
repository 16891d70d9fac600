//! An open suite, with the sites that its tasks run on.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use tiltyard_container::Pools;
use tiltyard_host::Sites;
use tiltyard_model::{Rubric, Rubrics, Rules, Run, Suite, SuiteId, Task};
use tiltyard_pack::{Pack, Packs};
use tiltyard_task::{Selection, TaskSet, TaskSource, Templates, WEBARENA_SITES};

use crate::{
    AppError, Options, SiteOptions,
    authoring::sites::consent,
    builtin_suite,
    chains::{Chains, select},
    fetch::{fetched_verified, verified_source, webarena_path},
    footing::Footing,
    settings::Settings,
    sites::{
        Shelf, other_sites, require_readable_packs, sites_of_official_tasks, sites_of_templates,
    },
    studies::Study,
    task_export::require_sites_in_place,
};

pub(crate) const BUILTIN: &str = "builtin";

pub struct Catalog {
    pub source: String,
    pub id: SuiteId,
    pub rules: Rules,
    /// The selected tasks, in the suite's order.
    pub tasks: Vec<Arc<Task>>,
    /// Selected or not.
    pub(crate) whole_suite: Vec<Task>,
    pub(crate) rubrics: Rubrics,
    pub(crate) chains: Chains,
    /// How many of `tasks` were not selected, but come before one that was in its chain.
    brought_along: usize,
    pub(crate) sites: Arc<Sites>,
    /// As they were when it was opened.
    pub(crate) packs: Arc<Packs>,
    pub(crate) has_tasks_read: bool,
    /// The official task file that it was read from.
    pub(crate) file: Option<PathBuf>,
    /// Each official task's JSON as its file has it, by id.
    pub(crate) written: BTreeMap<String, String>,
    /// The study whose measured tasks these are, and whose terms agents get.
    pub(crate) study: Option<Study>,
}

/// Which suite to open, and where its sites are.
#[derive(Clone)]
pub(crate) struct Choice<'a> {
    pub source: &'a str,
    pub seed: u64,
    pub selection: &'a Selection,
    pub settings: &'a Settings,
    pub packs: Arc<Packs>,
    /// Absent if the tasks will only be read.
    pub pools: Option<Arc<Pools>>,
    /// False if only the sites are wanted.
    pub with_tasks: bool,
}

impl<'a> Choice<'a> {
    pub fn of(options: &'a Options, settings: &'a Settings, packs: Arc<Packs>) -> Self {
        let Options { source, seed, selection, .. } = options;
        Self { source, seed: *seed, selection, settings, packs, pools: None, with_tasks: true }
    }
}

impl Catalog {
    /// It reads the settings, but creates nothing in the data folder.
    pub async fn open(options: &Options) -> Result<Self, AppError> {
        Self::read(options, &Settings::in_force(options, &SiteOptions::default())?).await
    }

    pub(crate) async fn read(options: &Options, settings: &Settings) -> Result<Self, AppError> {
        let packs = Shelf::new(&options.data).packs();
        Self::choose(&options.data, Choice::of(options, settings, packs)).await
    }

    pub(crate) async fn choose(data: &Path, choice: Choice<'_>) -> Result<Self, AppError> {
        if choice.source == BUILTIN {
            return if choice.with_tasks {
                Self::builtin(choice).await
            } else {
                Self::unread(choice)
            };
        }
        let packs = choice.packs.clone();
        let (pack, set) = locate(data, choice.source, &packs)?;
        Self::of_set(choice, pack, set).await
    }

    /// `pack` is the one whose own tasks these are.
    pub(crate) async fn of_set(
        choice: Choice<'_>,
        pack: Option<&Arc<Pack>>,
        set: TaskSet,
    ) -> Result<Self, AppError> {
        let others = other_sites(choice.settings, &choice.packs, pack, choice.pools.clone())?;
        let attached = others.attached.clone();
        let sites = match &set {
            TaskSet::WebArena(tasks) => sites_of_official_tasks(others, tasks.rules())?,
            TaskSet::Templates(templates) => {
                let own = choice.source == BUILTIN;
                sites_of_templates(&templates.sites(), own, others, &choice.packs)?
            }
        };
        let sites = Arc::new(sites.with_consent(consent(choice.settings)));
        let is_official = matches!(set, TaskSet::WebArena(_));
        let (mut file, mut written) = (None, BTreeMap::new());
        let (suite, rubrics) = match set {
            TaskSet::WebArena(tasks) => {
                file = tasks.file().map(Path::to_owned);
                written.clone_from(tasks.written());
                let mut addresses =
                    if choice.pools.is_some() { sites.addresses() } else { attached };
                addresses.retain(|name, _| WEBARENA_SITES.iter().any(|site| site.name == name));
                (tasks.resolve(&addresses)?, Rubrics::new())
            }
            TaskSet::Templates(templates) => {
                let (mut used, builtin) = (templates.sites(), sites.builtin_addresses());
                used.retain(|site| {
                    !builtin.contains_key(site) && pack.is_none_or(|pack| pack.site != *site)
                });
                require_readable_packs(&used, choice.settings, &choice.packs)?;
                instantiate(&templates, &sites, choice.seed).await?
            }
        };
        let catalog = Self { file, written, ..Self::selected(&choice, suite, rubrics, sites)? };
        if is_official && choice.pools.is_some() {
            let used = catalog.tasks.iter().flat_map(|task| &task.sites);
            require_readable_packs(used, choice.settings, &choice.packs)?;
            require_sites_in_place(&catalog.tasks, &catalog.written, &catalog.sites.addresses())?;
        }
        Ok(catalog)
    }

    async fn builtin(choice: Choice<'_>) -> Result<Self, AppError> {
        let others = other_sites(choice.settings, &choice.packs, None, choice.pools.clone())?;
        let sites = sites_of_templates(&builtin_suite::site_names(), true, others, &choice.packs)?;
        let sites = Arc::new(sites.with_consent(consent(choice.settings)));
        let (suite, rubrics) = builtin_suite::open(&sites, choice.seed).await?;
        Self::selected(&choice, suite, rubrics, sites)
    }

    fn selected(
        choice: &Choice,
        suite: Suite,
        rubrics: Rubrics,
        sites: Arc<Sites>,
    ) -> Result<Self, AppError> {
        let (tasks, brought_along) = select(&suite, &rubrics, choice.selection)?;
        Ok(Self {
            source: choice.source.to_owned(),
            id: suite.id,
            rules: suite.rules,
            chains: Chains::of(&tasks, &rubrics),
            brought_along,
            tasks,
            whole_suite: suite.tasks,
            rubrics,
            sites,
            packs: choice.packs.clone(),
            has_tasks_read: true,
            file: None,
            written: BTreeMap::new(),
            study: None,
        })
    }

    /// The built-in suite takes seconds to open, which a command on container sites can spare.
    fn unread(choice: Choice<'_>) -> Result<Self, AppError> {
        let others = other_sites(choice.settings, &choice.packs, None, choice.pools)?;
        Ok(Self {
            source: BUILTIN.into(),
            id: SuiteId { name: BUILTIN.into(), hash: String::new(), seed: Some(choice.seed) },
            rules: Rules::Fair,
            tasks: Vec::new(),
            whole_suite: Vec::new(),
            rubrics: Rubrics::new(),
            chains: Chains::default(),
            brought_along: 0,
            sites: Arc::new(Sites::with(Vec::new(), others)?),
            packs: choice.packs,
            has_tasks_read: false,
            file: None,
            written: BTreeMap::new(),
            study: None,
        })
    }

    /// Some of Tiltyard's own templates at seed 0, on built-in sites whatever the settings say.
    pub(crate) async fn of_own(templates: &Templates, packs: Arc<Packs>) -> Result<Self, AppError> {
        let sites = sites_of_templates(&templates.sites(), true, Default::default(), &packs)?;
        let (suite, rubrics) = instantiate(templates, &sites, 0).await?;
        Ok(Self::of_suite(suite, rubrics, Arc::new(sites), packs))
    }

    /// All of a suite that was made from templates.
    pub(crate) fn of_suite(
        suite: Suite,
        rubrics: Rubrics,
        sites: Arc<Sites>,
        packs: Arc<Packs>,
    ) -> Self {
        let tasks: Vec<_> = suite.tasks.iter().cloned().map(Arc::new).collect();
        Self {
            source: suite.id.name.clone(),
            id: suite.id,
            rules: suite.rules,
            chains: Chains::of(&tasks, &rubrics),
            brought_along: 0,
            tasks,
            whole_suite: suite.tasks,
            rubrics,
            sites,
            packs,
            has_tasks_read: true,
            file: None,
            written: BTreeMap::new(),
            study: None,
        }
    }

    /// The same suite and sites with only these tasks, which are in no chain, under `rules`.
    pub(crate) fn narrowed<'a>(
        &self,
        ids: impl Iterator<Item = &'a String>,
        rules: Rules,
    ) -> Result<Self, AppError> {
        let mut wanted: BTreeSet<_> = ids.collect();
        let tasks = self.whole_suite.iter().filter(|task| wanted.remove(&task.id));
        let tasks = tasks.cloned().map(Arc::new).collect();
        if let Some(id) = wanted.first() {
            return Err(AppError::Input(format!(
                "the suite `{}` has no task `{id}`",
                self.id.name
            )));
        }
        Ok(Self {
            source: self.source.clone(),
            id: self.id.clone(),
            rules,
            tasks,
            whole_suite: self.whole_suite.clone(),
            rubrics: self.rubrics.clone(),
            chains: Chains::default(),
            brought_along: 0,
            sites: self.sites.clone(),
            packs: self.packs.clone(),
            has_tasks_read: true,
            file: self.file.clone(),
            written: self.written.clone(),
            study: None,
        })
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.source == BUILTIN
    }

    pub fn task(&self, id: &str) -> Result<&Arc<Task>, AppError> {
        self.tasks.iter().find(|task| task.id == id).ok_or_else(|| {
            let example = self
                .tasks
                .first()
                .map_or(String::new(), |task| format!("; its ids look like `{}`", task.id));
            AppError::NotFound(format!("the suite `{}` has no task `{id}`{example}", self.id.name))
        })
    }

    pub fn rubric(&self, id: &str) -> Rubric {
        self.rubrics.get(id).cloned().unwrap_or_default()
    }

    /// Says so if there are more tasks than the filters picked.
    pub fn selection_note(&self) -> Option<String> {
        (self.brought_along > 0).then(|| {
            format!(
                "Chains are taken from their start; earlier tasks added: {}",
                self.brought_along
            )
        })
    }

    /// The task's sites that are not built in, attached or prepared.
    pub fn missing_sites(&self, task: &Task) -> Vec<String> {
        self.sites.missing(task)
    }

    /// Results that differ in suite are never pooled.
    pub(crate) fn require_suite_of(&self, run: &Run) -> Result<(), AppError> {
        if run.suite.hash == self.id.hash {
            return Ok(());
        }
        let seed = run.suite.seed.map_or(String::new(), |seed| format!(" with seed {seed}"));
        Err(AppError::Input(format!(
            "run {} is on other tasks than the open ones: it was begun on `{}`{seed}. Open those with \
             `--tasks` and `--seed`, or begin a new run",
            run.id, run.suite.name
        )))
    }
}

/// What must be said beside a score on the tasks of `source`.
pub fn score_label(source: &str) -> Option<&'static str> {
    let label = "This score is on Tiltyard's own tasks and sites. It is not a WebArena score.";
    (source == BUILTIN).then_some(label)
}

pub(crate) async fn instantiate(
    templates: &Templates,
    sites: &Sites,
    seed: u64,
) -> Result<(Suite, Rubrics), AppError> {
    templates.refuse_queries_on(|site| sites.is_attached(site))?;
    let footing = Footing::of(&templates.sites(), sites, seed).await?;
    Ok(templates.instantiate_with_rubrics(&footing.ground())?)
}

/// Whether tasks may be there, and not a pack's own folder.
pub(crate) fn is_tasks_path(source: &str) -> bool {
    Path::new(source).exists() && !Path::new(source).join("pack.toml").exists()
}

/// Also gives the pack, if `source` names one. A path that is there wins over a pack of its name.
pub(crate) fn locate<'a>(
    data: &Path,
    source: &str,
    packs: &'a Packs,
) -> Result<(Option<&'a Arc<Pack>>, TaskSet), AppError> {
    let is_there = is_tasks_path(source);
    let is_pack = packs.packs.iter().any(|pack| pack.name == source)
        || packs.broken.iter().any(|(name, _)| name == source);
    let source = match source {
        BUILTIN => TaskSource::Builtin,
        "webarena" if webarena_path(data).exists() => TaskSource::Path(webarena_path(data)),
        "webarena" if !is_there => {
            return Err(AppError::Input(
                "WebArena's tasks have not been downloaded; run `tiltyard tasks fetch webarena`, or \
                 give the path of `test.raw.json`"
                    .into(),
            ));
        }
        name if is_pack && !is_there => {
            let pack = packs.get(name)?;
            let tasks = pack.tasks.as_ref().ok_or_else(|| {
                AppError::Input(format!(
                    "the pack `{name}` has no tasks of its own; name a task file for its site, \
                     such as `--tasks webarena --on-site {}`",
                    pack.site
                ))
            })?;
            return Ok((Some(pack), TaskSet::Templates(tasks.read()?)));
        }
        path => TaskSource::Path(verified_source(data, path).unwrap_or_else(|| Ok(path.into()))?),
    };
    Ok((None, tiltyard_task::read_with(&source, fetched_verified(data).as_deref())?))
}
