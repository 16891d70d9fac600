//! A suite as its table needs it: a file that cannot be read hides no other.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use tiltyard_pack::{Pack, Packs};
use tiltyard_task::{Problems, Selection, TaskSet, Templates, reading::TextFile, template_paths};

use crate::{
    App, AppError, Catalog,
    catalog::{BUILTIN, Choice, instantiate, is_tasks_path},
    settings::Settings,
    sites::{Stamp, require_readable_packs, stamp},
    validate::{Edition, statement_of},
};

pub(super) struct Shelved {
    /// Absent if no file gives a task.
    pub catalog: Option<Arc<Catalog>>,
    /// For each of the catalog's tasks, with no snapshots.
    pub editions: Vec<Edition>,
    pub statements: Vec<String>,
    /// By the template's name.
    pub files: BTreeMap<String, String>,
    /// Each file's problems, by its path.
    pub unreadable: BTreeMap<String, String>,
    key: Key,
    packs: Arc<Packs>,
}

#[derive(Default)]
struct Reading {
    catalog: Option<Catalog>,
    files: BTreeMap<String, String>,
    unreadable: BTreeMap<String, String>,
}

#[derive(PartialEq)]
struct Key {
    source: String,
    seed: u64,
    selection: Selection,
    attached: BTreeMap<String, String>,
    stamp: Stamp,
}

impl App {
    /// It is read again only when a file, a pack or a site's address has changed.
    pub(super) async fn shelved(
        &self,
        source: &str,
        seed: u64,
        selection: &Selection,
    ) -> Result<Arc<Shelved>, AppError> {
        let mut last = self.authoring.proofs.shelved.lock().await;
        let (packs, settings) = (self.containers.shelf.packs(), self.settings.lock().clone());
        let (pack, place) = place_of(source, &packs);
        let paths = match &place {
            Some(folder) if folder.is_dir() => template_paths(folder)?,
            Some(file) if file.extension().is_some_and(|it| it == "toml") => vec![file.clone()],
            _ => Vec::new(),
        };
        let watched = if paths.is_empty() { place.as_slice() } else { &paths };
        let key = Key {
            source: source.to_owned(),
            seed,
            selection: selection.clone(),
            attached: settings.sites.clone(),
            stamp: watched.iter().flat_map(|path| stamp(path)).collect(),
        };
        let is_current = |last: &&Arc<Shelved>| last.key == key && Arc::ptr_eq(&last.packs, &packs);
        if let Some(last) = last.as_ref().filter(is_current) {
            return Ok(last.clone());
        }
        let pools = Some(self.containers.pools.clone());
        let (settings, with_tasks) = (&settings, true);
        let choice =
            Choice { source, seed, selection, settings, packs: packs.clone(), pools, with_tasks };
        let Reading { catalog, files, unreadable } =
            if paths.is_empty() && Path::new(source) != self.author_folder() {
                let catalog = Some(Catalog::choose(&self.options.data, choice).await?);
                Reading { catalog, ..Reading::default() }
            } else {
                self.read_what_can_be(paths, pack, choice).await?
            };
        let (mut editions, mut statements) = (Vec::new(), Vec::new());
        if let Some(catalog) = &catalog {
            editions.extend(catalog.tasks.iter().map(|task| Edition::of(catalog, task)));
            statements.extend(catalog.tasks.iter().map(|task| statement_of(catalog, task)));
        }
        let (catalog, packs) = (catalog.map(Arc::new), packs.clone());
        let shelved = Shelved { catalog, editions, statements, files, unreadable, key, packs };
        Ok(last.insert(Arc::new(shelved)).clone())
    }

    /// The suite that a file is in, or will be: the one that was shown last, or the author's folder.
    pub(super) async fn shelved_with(&self, file: &Path, seed: u64) -> Option<Arc<Shelved>> {
        let last = self.authoring.proofs.shelved.lock().await.clone();
        let source = match last.filter(|last| last.files.values().any(|it| Path::new(it) == file)) {
            Some(last) => last.key.source.clone(),
            None => {
                Some(self.author_folder()).filter(|it| file.starts_with(it))?.display().to_string()
            }
        };
        self.shelved(&source, seed, &Selection::default()).await.ok()
    }

    /// It leaves out the files that have a problem, until the rest make a suite.
    async fn read_what_can_be(
        &self,
        mut paths: Vec<PathBuf>,
        pack: Option<&Arc<Pack>>,
        choice: Choice<'_>,
    ) -> Result<Reading, AppError> {
        let name = pack.map_or_else(|| name_of(choice.source), |pack| pack.name.clone());
        let mut unreadable = BTreeMap::new();
        while !paths.is_empty() {
            let read = Templates::read(name.clone(), paths.iter().map(|it| TextFile::read(it)));
            let (faults, error) = match read {
                Err(problems) => (by_file(problems.clone()), problems.into()),
                Ok(templates) => {
                    let set = TaskSet::Templates(templates.clone());
                    let error = match Catalog::of_set(choice.clone(), pack, set).await {
                        Ok(catalog) => {
                            let files = files_of(&catalog, &templates);
                            return Ok(Reading { catalog: Some(catalog), files, unreadable });
                        }
                        Err(error) => error,
                    };
                    (self.faults_in(&paths, &templates, choice.seed, choice.settings).await?, error)
                }
            };
            let before = paths.len();
            paths.retain(|path| !faults.contains_key(&path.display().to_string()));
            if paths.len() == before {
                return Err(error);
            }
            unreadable.extend(faults);
        }
        Ok(Reading { unreadable, ..Reading::default() })
    }

    /// The files that can be read, but give no tasks.
    async fn faults_in(
        &self,
        paths: &[PathBuf],
        all: &Templates,
        seed: u64,
        settings: &Settings,
    ) -> Result<BTreeMap<String, String>, AppError> {
        let (mut faults, built_in) = (BTreeMap::new(), tiltyard_world::all_sites());
        let mut on_built_in = all.sites();
        on_built_in.retain(|site| built_in.iter().any(|it| it.name() == site));
        let (sites, packs) = self.sites_for_templates(&on_built_in)?;
        for path in paths {
            let trying = async {
                let alone = Templates::read(String::new(), [TextFile::read(path)])?;
                require_readable_packs(alone.sites().difference(&on_built_in), settings, &packs)?;
                instantiate(&alone, &sites, seed).await.map(drop)
            };
            if let Err(error) = trying.await {
                faults.insert(path.display().to_string(), error.to_string());
            }
        }
        Ok(faults)
    }
}

/// Where its files are, unless they ship with Tiltyard. A path that is there wins over a pack.
fn place_of<'a>(source: &str, packs: &'a Packs) -> (Option<&'a Arc<Pack>>, Option<PathBuf>) {
    match packs.get(source).ok().filter(|_| !is_tasks_path(source)) {
        Some(pack) => {
            let folder = pack.path.as_ref().and_then(|file| Some(file.parent()?.join("tasks")));
            (Some(pack), folder.filter(|_| pack.tasks.is_some()))
        }
        None => (None, Path::new(source).canonicalize().ok().filter(|_| source != BUILTIN)),
    }
}

fn name_of(source: &str) -> String {
    let whole = Path::new(source).canonicalize().unwrap_or_else(|_| source.into());
    whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy().into_owned()
}

fn by_file(problems: Problems) -> BTreeMap<String, String> {
    let mut files = BTreeMap::<String, Problems>::new();
    for problem in problems.0 {
        files.entry(problem.place.file.clone().unwrap_or_default()).or_default().0.push(problem);
    }
    files.into_iter().map(|(file, problems)| (file, problems.to_string())).collect()
}

fn files_of(catalog: &Catalog, templates: &Templates) -> BTreeMap<String, String> {
    let file = |name: &String| Some((name.clone(), templates.file_of(name)?.name.clone()));
    catalog.tasks.iter().filter_map(|task| file(&task.template)).collect()
}
