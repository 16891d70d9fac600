//! An open suite, with the sites that its tasks run on.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use tiltyard_host::{HostError, Sites};
use tiltyard_model::{Rules, Run, SuiteId, Task};
use tiltyard_shop::Shop;
use tiltyard_task::{Selection, TaskSet, TaskSource, WEBARENA_SITES};

use crate::{AppError, Options, fetch::webarena_path, settings::Settings};

pub struct Catalog {
    pub source: String,
    pub id: SuiteId,
    pub rules: Rules,
    /// The selected tasks, in the suite's order.
    pub tasks: Vec<Arc<Task>>,
    pub(crate) sites: Arc<Sites>,
}

/// Which suite to open, and where its sites are.
pub(crate) struct Choice<'a> {
    pub source: &'a str,
    pub seed: u64,
    pub selection: &'a Selection,
    pub attached: &'a BTreeMap<String, String>,
}

impl Catalog {
    /// It reads the settings, but creates nothing in the data folder.
    pub async fn open(options: &Options) -> Result<Self, AppError> {
        Self::open_with(options, &Settings::in_force(options)?.sites).await
    }

    pub(crate) async fn open_with(
        options: &Options,
        attached: &BTreeMap<String, String>,
    ) -> Result<Self, AppError> {
        let Options { source, seed, selection, data, .. } = options;
        Self::choose(data, Choice { source, seed: *seed, selection, attached }).await
    }

    pub(crate) async fn choose(data: &Path, choice: Choice<'_>) -> Result<Self, AppError> {
        let attached = checked_sites(choice.attached)?;
        let sites = Arc::new(Sites::new(vec![Arc::new(Shop)], attached.clone())?);
        let suite = match tiltyard_task::read(&locate(data, choice.source)?)? {
            TaskSet::WebArena(tasks) => tasks.resolve(&attached)?,
            TaskSet::Templates(templates) => {
                let world = sites.world(choice.seed).await?;
                let mut addresses = attached;
                addresses.extend(sites.builtin_addresses());
                templates.instantiate(&world.copy()?, &world.version(), choice.seed, &addresses)?
            }
        };
        let tasks = choice.selection.apply(&suite)?.into_iter().map(Arc::new).collect();
        Ok(Self {
            source: choice.source.to_owned(),
            id: suite.id,
            rules: suite.rules,
            tasks,
            sites,
        })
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

    /// The task's sites that are neither built in nor attached.
    pub fn missing_sites(&self, task: &Task) -> Vec<String> {
        self.sites.missing(task)
    }

    pub(crate) fn uses_attached_site(&self, task: &Task) -> bool {
        let builtin = self.sites.builtin_addresses();
        task.sites.iter().any(|site| !builtin.contains_key(site))
    }

    pub(crate) fn require_sites(&self, task: &Task) -> Result<(), AppError> {
        let missing = self.missing_sites(task).into_iter().next();
        missing.map_or(Ok(()), |site| {
            Err(HostError::MissingSite { task: task.id.clone(), site }.into())
        })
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

pub(crate) fn attachable_sites() -> Vec<String> {
    WEBARENA_SITES.iter().map(|site| site.name.to_owned()).collect()
}

fn checked_sites(
    attached: &BTreeMap<String, String>,
) -> Result<BTreeMap<String, String>, AppError> {
    let known = attachable_sites();
    let check = |(name, address): (&String, &String)| {
        if !known.contains(name) {
            let names = known.join(", ");
            return Err(AppError::Input(format!(
                "there is no site `{name}` to attach; the names are {names}"
            )));
        }
        let address = address.trim().trim_end_matches('/');
        let scheme = if address.contains("://") { "" } else { "http://" };
        Ok((name.clone(), format!("{scheme}{address}")))
    };
    attached.iter().map(check).collect()
}

fn locate(data: &Path, source: &str) -> Result<TaskSource, AppError> {
    Ok(match source {
        "builtin" => TaskSource::Builtin,
        "webarena" if webarena_path(data).exists() => TaskSource::Path(webarena_path(data)),
        "webarena" if !Path::new(source).exists() => {
            return Err(AppError::Input(
                "WebArena's tasks have not been downloaded; run `tiltyard tasks fetch webarena`, or \
                 give the path of `test.raw.json`"
                    .into(),
            ));
        }
        path => TaskSource::Path(PathBuf::from(path)),
    })
}
