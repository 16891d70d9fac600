//! What the operator changes from the app's pages: the open suite and the settings.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use tiltyard_pack::Packs;
use tiltyard_task::Selection;

use crate::{
    App, AppError, Catalog, WEBARENA_URL,
    catalog::Choice,
    fetch::{VERIFIED_URL, fetch_verified, fetch_webarena, fetched_as, reserved_for},
    settings::{Settings, check_name, check_viewport},
    sites::attachable_sites,
    views::{Preferences, Status, SuiteChoice, SuiteView},
};

impl App {
    pub fn status(&self) -> Status {
        let catalog = self.catalog();
        let settings = self.settings.lock().clone();
        Status {
            version: env!("CARGO_PKG_VERSION").into(),
            window: self.webview.as_ref().is_some_and(|webview| webview.has_window),
            data_folder: self.options.data.display().to_string(),
            settings: Preferences {
                person: settings.person(),
                viewport: self.viewport(),
                sites: settings.sites,
            },
            suite: SuiteView {
                source: catalog.source.clone(),
                name: catalog.id.name.clone(),
                hash: catalog.id.hash.clone(),
                seed: catalog.id.seed.map(|seed| seed.to_string()),
                rules: catalog.rules,
            },
            sources: self.sources(&catalog),
            attachable_sites: attachable_sites(&catalog.packs),
        }
    }

    pub async fn choose_suite(&self, choice: &SuiteChoice) -> Result<(), AppError> {
        self.switch_to(choice.source.trim(), parse_seed(&choice.seed)?).await
    }

    /// Keeps a copy of a task file in the data folder, and opens it.
    pub async fn open_task_file(&self, name: &str, bytes: &[u8]) -> Result<(), AppError> {
        let name = Path::new(name)
            .file_name()
            .ok_or_else(|| AppError::Input("the file needs a name".into()))?;
        let folder = task_folder(&self.options.data);
        // Another file of the same name is never overwritten.
        let paths = (1..).map(|copy| match copy {
            1 => folder.join(name),
            _ => folder.join(format!("{copy}-{}", name.display())),
        });
        let mut usable = paths.filter(|path| reserved_for(&self.options.data, path).is_none());
        let path = usable
            .find(|path| !path.exists() || fs::read(path).is_ok_and(|old| old == bytes))
            .unwrap_or_default();
        let is_new = !path.exists();
        write_whole(&path, bytes)?;
        let opened = self.switch_to(&path.to_string_lossy(), self.seed()).await;
        if opened.is_err() && is_new {
            let _ = fs::remove_file(&path);
        }
        opened
    }

    pub async fn open_webarena(&self) -> Result<(), AppError> {
        fetch_webarena(&self.options.data, WEBARENA_URL).await?;
        self.switch_to("webarena", self.seed()).await
    }

    pub async fn open_verified(&self) -> Result<(), AppError> {
        fetch_verified(&self.options.data, VERIFIED_URL).await?;
        self.switch_to("webarena-verified", self.seed()).await
    }

    pub async fn set_preferences(&self, wanted: Preferences) -> Result<(), AppError> {
        let person = check_name(&wanted.person).map_err(AppError::Input)?;
        let viewport = check_viewport(wanted.viewport).map_err(AppError::Input)?;
        let mut sites = wanted.sites;
        sites.retain(|_, address| !address.trim().is_empty());
        let before = self.settings.lock().clone();
        let mut settings = Settings {
            person: Some(person.clone()),
            viewport: Some(viewport),
            sites: sites.clone(),
            ..before.clone()
        };
        let mut catalog = self.catalog();
        // The built-in suite takes seconds to open, and nothing else here can change it.
        if !catalog.is_builtin() || settings.sites != before.sites {
            catalog = self.load(&catalog.source, self.seed(), &settings).await?;
        }

        // Only what was changed here is saved, so that a flag of this start does not become a setting.
        let mut saved = Settings::read(&self.options.data)?;
        saved.person = Some(person);
        if viewport != before.viewport.unwrap_or_default() {
            saved.viewport = Some(viewport);
        }
        saved.sites.retain(|name, _| sites.contains_key(name));
        saved.sites.extend(
            sites.into_iter().filter(|(name, address)| before.sites.get(name) != Some(address)),
        );
        saved.write(&self.options.data)?;
        settings.saved_sites = saved.sites.into_keys().collect();

        *self.settings.lock() = settings;
        *self.catalog.write() = catalog;
        Ok(())
    }

    /// The packs as they are now. If they were edited, the open suite is read again with them.
    pub(crate) async fn follow_packs(&self) -> Arc<Packs> {
        let (packs, open) = (self.containers.shelf.packs(), self.catalog());
        if !Arc::ptr_eq(&packs, &open.packs) && open.has_tasks_read {
            // While a pack is broken, the Sites page says why, and the suite stays as it was.
            let _ = self.read_again(&open).await;
        }
        packs
    }

    /// Reads the open suite again if the file is part of it.
    pub(crate) async fn follow_saved_file(&self, path: &Path) {
        let (open, real) = (self.catalog(), |path: &Path| path.canonicalize().ok());
        let suite = real(Path::new(&open.source)).filter(|_| !open.is_builtin());
        if suite.is_some_and(|suite| path.ancestors().any(|it| real(it).as_ref() == Some(&suite)))
            && let Err(error) = self.read_again(&open).await
        {
            tracing::warn!("the open suite stays as it was before the save: {error}");
        }
    }

    async fn read_again(&self, open: &Arc<Catalog>) -> Result<(), AppError> {
        let settings = self.settings.lock().clone();
        let reread = self.load(&open.source, self.seed(), &settings).await?;
        let mut catalog = self.catalog.write();
        if Arc::ptr_eq(&catalog, open) {
            *catalog = reread;
        }
        Ok(())
    }

    pub(crate) fn seed(&self) -> u64 {
        self.catalog().id.seed.unwrap_or(self.options.seed)
    }

    async fn switch_to(&self, source: &str, seed: u64) -> Result<(), AppError> {
        let settings = self.settings.lock().clone();
        let catalog = self.load(source, seed, &settings).await?;
        *self.catalog.write() = catalog;
        Ok(())
    }

    async fn load(
        &self,
        source: &str,
        seed: u64,
        settings: &Settings,
    ) -> Result<Arc<Catalog>, AppError> {
        // The filters of the command line belong to the suite that it named.
        let everything = Selection::default();
        let selection =
            if source == self.options.source { &self.options.selection } else { &everything };
        let (packs, pools) = (self.containers.shelf.packs(), Some(self.containers.pools.clone()));
        Catalog::choose(
            &self.options.data,
            Choice { source, seed, selection, settings, packs, pools, with_tasks: true },
        )
        .await
        .map(Arc::new)
    }

    fn sources(&self, open: &Catalog) -> Vec<String> {
        let kept = fs::read_dir(task_folder(&self.options.data)).into_iter().flatten().flatten();
        let mut kept: Vec<String> = kept
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
            .map(|entry| match fetched_as(&self.options.data, &entry.path()) {
                Some(name) => name.into(),
                None => entry.path().display().to_string(),
            })
            .chain([self.options.source.clone(), open.source.clone()])
            .chain(
                Some(self.author_folder())
                    .filter(|it| it.is_dir())
                    .map(|it| it.display().to_string()),
            )
            .collect();
        kept.sort();
        kept.dedup();
        let packs = open.packs.packs.iter().filter(|pack| pack.tasks.is_some());
        let mut named = vec!["builtin".to_owned()];
        named.extend(packs.map(|pack| pack.name.clone()));
        kept.retain(|source| !named.contains(source));
        [named, kept].concat()
    }
}

/// An empty text is 0.
pub(crate) fn parse_seed(text: &str) -> Result<u64, AppError> {
    let seed = if text.trim().is_empty() { Ok(0) } else { text.trim().parse() };
    seed.map_err(|_| AppError::Input(format!("a seed is a whole number from 0 to {}", u64::MAX)))
}

pub(crate) fn task_folder(data: &Path) -> PathBuf {
    data.join("tasks")
}

/// So that a new name in it outlasts a power cut, on the systems that can open a folder.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Replaces the file in one move, so that a crash leaves either the old one or the new one.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), AppError> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        sync_folder(folder);
        Ok(())
    };
    write()
        .map_err(|error| AppError::Failed(format!("could not write {}: {error}", path.display())))
}
