//! A study's suite. One that was read from a path is copied into the data folder, so that it
//! travels with the study and later edits of the original cannot alter it.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use tempfile::TempDir;
use tiltyard_task::{Selection, reading::TextFile};

use super::{Protocol, Study};
use crate::{
    App, AppError, Catalog,
    catalog::{BUILTIN, Choice},
    fetch::sha256,
    paths::typed_path,
};

const NAMED: [&str; 4] = [BUILTIN, "webarena", "webarena-verified", "webarena-verified-hard"];
/// Where a subset looks for its tasks.
const BESIDE_A_SUBSET: &str = "webarena-verified.json";

/// Texts by their path, with `/` between its parts. Empty for a suite that has a name.
pub(super) type SuiteFiles = BTreeMap<String, String>;

/// A suite's files, written out but not yet a study's. They go when this is dropped.
pub(super) struct Unpacked(TempDir);

impl App {
    /// The study's suite, seed and rules, with its measured and practice tasks selected. A suite
    /// with another hash is refused. The app's open suite stays as it is.
    pub async fn study_catalog(&self, study: &Study) -> Result<Arc<Catalog>, AppError> {
        let Protocol { tasks, practice, rules, .. } = &study.protocol;
        let suite = self.suite_of(study).await?;
        Ok(Arc::new(suite.narrowed(tasks.iter().chain(practice).map(|task| &task.id), *rules)?))
    }

    pub(super) async fn suite_of(&self, study: &Study) -> Result<Arc<Catalog>, AppError> {
        let kept = kept_folder(&self.options.data, &study.protocol);
        if own_name(&study.protocol).is_some() && !kept.exists() {
            return Err(AppError::Input(format!(
                "the tasks of `{}` are not in this data folder. Export the study where it was \
                 designed, and import that file here",
                study.name
            )));
        }
        self.suite_in(&kept, &study.protocol).await
    }

    /// `folder` has the suite's files, if it has any.
    pub(super) async fn suite_in(
        &self,
        folder: &Path,
        protocol: &Protocol,
    ) -> Result<Arc<Catalog>, AppError> {
        let (design, source) = (&protocol.design, source_in(folder, protocol));
        let (name, wanted) = (&design.name, &protocol.suite_hash);
        let suite = self.whole_suite(&source, design.seed).await.map_err(|cause| {
            AppError::Input(format!("the suite of `{name}` cannot be opened here: {cause}"))
        })?;
        if suite.id.hash != *wanted {
            return Err(AppError::Input(format!(
                "`{}` has other tasks or sites here than `{name}` was drawn from (hash {:.12}, \
                 not {wanted:.12}). Use the version of Tiltyard, and the packs, that it was \
                 designed with",
                design.suite, suite.id.hash
            )));
        }
        Ok(suite)
    }

    pub(super) async fn whole_suite(
        &self,
        source: &str,
        seed: u64,
    ) -> Result<Arc<Catalog>, AppError> {
        let open = self.catalog();
        // The built-in suite takes seconds to open, and unlike a file it cannot have changed.
        let is_open = open.is_builtin() && open.has_tasks_read && open.id.seed == Some(seed);
        if source == BUILTIN && is_open {
            return Ok(open);
        }
        let (settings, selection) = (self.settings.lock().clone(), Selection::default());
        let choice = Choice {
            source,
            seed,
            selection: &selection,
            settings: &settings,
            packs: self.containers.shelf.packs(),
            pools: Some(self.containers.pools.clone()),
            with_tasks: true,
        };
        Catalog::choose(&self.options.data, choice).await.map(Arc::new)
    }

    /// The path that a design's suite stands for, unless it is a name. It starts from `folder`.
    pub(super) fn suite_path(&self, suite: &str, folder: &Path) -> Option<PathBuf> {
        let packs = self.containers.shelf.packs();
        let is_pack = packs.packs.iter().any(|pack| pack.name == suite)
            || packs.broken.iter().any(|(name, _)| name == suite);
        (!NAMED.contains(&suite) && !is_pack).then(|| folder.join(typed_path(suite)))
    }
}

impl Unpacked {
    pub fn new(data: &Path, files: &SuiteFiles) -> Result<Self, AppError> {
        let is_plain = |path: &String| {
            !path.is_empty()
                && Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
        };
        if let Some(path) = files.keys().find(|path| !is_plain(path)) {
            return Err(AppError::Input(format!("`{path}` is not a path inside a suite")));
        }
        let write = || -> io::Result<TempDir> {
            fs::create_dir_all(data.join("studies"))?;
            let folder = TempDir::new_in(data.join("studies"))?;
            for (path, text) in files {
                let path = folder.path().join(path);
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::write(&path, text)?;
                fs::File::open(path)?.sync_all()?;
            }
            Ok(folder)
        };
        write().map(Self).map_err(unkept)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// Makes them the protocol's, in place of any that it has.
    pub fn keep(self, data: &Path, protocol: &Protocol) -> Result<(), AppError> {
        forget_files(data, protocol);
        if own_name(protocol).is_none() {
            return Ok(());
        }
        fs::rename(self.folder(), kept_folder(data, protocol)).map_err(unkept)
    }
}

/// What opens the protocol's suite on this machine.
pub(super) fn local_source(data: &Path, protocol: &Protocol) -> String {
    let data = std::path::absolute(data).unwrap_or_else(|_| data.to_owned());
    source_in(&kept_folder(&data, protocol), protocol)
}

/// Files that stay behind only take room.
pub(super) fn forget_files(data: &Path, protocol: &Protocol) {
    fs::remove_dir_all(kept_folder(data, protocol)).ok();
}

/// The files that `suite` was read from, if that was a path.
pub(super) fn files_of(suite: &Catalog) -> Result<SuiteFiles, AppError> {
    let (path, name) = (Path::new(&suite.source), &suite.id.name);
    let mut found = Vec::new();
    if path.is_dir() {
        list(path, name, &mut found).map_err(|error| {
            AppError::Input(format!("{} cannot be read: {error}", path.display()))
        })?;
        let ends = |path: &str, ending| path.to_lowercase().ends_with(ending);
        let has_templates = found.iter().any(|(inner, _)| ends(inner, ".toml"));
        found.retain(|(inner, _)| match has_templates {
            true => ends(inner, ".toml"),
            false => ends(inner, ".json") && inner.matches('/').count() == 1,
        });
    } else {
        found.push((name.clone(), path.to_owned()));
        let tasks = suite.file.clone().filter(|file| file != path);
        found.extend(tasks.map(|file| (BESIDE_A_SUBSET.to_owned(), file)));
    }
    found.into_iter().map(|(inner, path)| Ok((inner, TextFile::read(&path)?.text))).collect()
}

/// The name of the protocol's own file or folder of tasks.
pub(super) fn own_name(protocol: &Protocol) -> Option<&str> {
    protocol.design.suite.strip_prefix("./")
}

/// By the study's name, which edits and merges keep, so that a study file can point at it.
fn kept_folder(data: &Path, protocol: &Protocol) -> PathBuf {
    data.join("studies").join(&sha256(protocol.design.name.to_lowercase().as_bytes())[..32])
}

fn source_in(folder: &Path, protocol: &Protocol) -> String {
    let own = own_name(protocol).map(|name| folder.join(name).display().to_string());
    own.unwrap_or_else(|| protocol.design.suite.clone())
}

/// The suite was just read, so the folder is neither endless nor huge.
fn list(folder: &Path, inner: &str, found: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let inner = format!("{inner}/{}", name.display());
        match (name.as_encoded_bytes().starts_with(b"."), path.is_dir()) {
            (true, _) => {}
            (false, true) => list(&path, &inner, found)?,
            (false, false) => found.push((inner, path)),
        }
    }
    Ok(())
}

fn unkept(error: io::Error) -> AppError {
    AppError::Failed(format!("the study's tasks could not be kept in the data folder: {error}"))
}
