//! Container sites as the operator sees them: their state, and the jobs that change it.

mod builtin;
mod cards;
mod choice;
mod jobs;
mod proof;
mod shelf;
mod showroom;
mod supply;
pub(crate) mod views;

use std::{collections::BTreeMap, process::Stdio, sync::Arc};

use parking_lot::Mutex;
use tiltyard_container::{DockerOptions, Pools, PruneScope, Role};
use tiltyard_pack::Pack;
use tokio::sync::watch;

pub use self::jobs::JobReporter;
use self::jobs::Record;
pub(crate) use self::{
    builtin::{sites_of_official_tasks, sites_of_templates},
    choice::{attachable_sites, other_sites, require_readable_packs},
    jobs::job,
    shelf::{Shelf, Stamp, stamp},
    showroom::ShowroomSlot,
    supply::distinct,
};
use crate::{
    App, AppError, Options,
    settings::Settings,
    views::{SiteLog, SitesPruned},
};

pub(crate) struct Containers {
    pub shelf: Shelf,
    pub pools: Arc<Pools>,
    /// Marked whenever a job begins, moves on or ends.
    pub changed: watch::Sender<()>,
    /// By the pack's name.
    records: Mutex<BTreeMap<String, Record>>,
}

impl Containers {
    /// The engine is not reached until something needs it.
    pub fn new(options: &Options, settings: &Settings) -> Self {
        let docker = DockerOptions::from_environment(options.data.join("downloads"));
        Self {
            shelf: Shelf::new(&options.data),
            pools: Arc::new(Pools::new(docker, settings.pool.map(usize::from))),
            changed: watch::Sender::default(),
            records: Mutex::default(),
        }
    }

    fn pack(&self, name: &str) -> Result<Arc<Pack>, AppError> {
        Ok(self.shelf.packs().get(name)?.clone())
    }

    pub async fn shut_down(&self) {
        self.records.lock().values().for_each(Record::cancel);
        self.pools.shut_down().await;
    }
}

impl App {
    /// Fails if there is no such pack, or it cannot be read.
    pub fn require_pack(&self, name: &str) -> Result<(), AppError> {
        self.containers.pack(name).map(drop)
    }

    /// Removes the standing copy of a pack that is gone or cannot be read. `false` if it has none.
    pub async fn take_down_stray_site(&self, name: &str) -> Result<bool, AppError> {
        if self.containers.pack(name).is_ok() {
            return Ok(false);
        }
        let Ok(docker) = self.containers.pools.docker().await else { return Ok(false) };
        Ok(docker.remove_standing(name).await?)
    }

    /// The last lines of each container of each of the site's copies, the standing one first.
    pub async fn site_logs(&self, name: &str, lines: u32) -> Result<Vec<SiteLog>, AppError> {
        let pack = self.containers.pack(name)?;
        if pack.is_attached() {
            let problem = format!("`{name}` runs by itself, so Tiltyard does not have its output");
            return Err(AppError::Conflict(problem));
        }
        tiltyard_container::secrets::watch(&pack);
        let docker = self.containers.pools.docker().await?;
        let mut copies = docker.holdings().await?.copies;
        copies.retain(|copy| copy.pack == pack.name);
        copies.sort_by_key(|copy| (copy.role != Role::Standing, copy.id.clone()));
        let mut logs = Vec::new();
        for copy in copies {
            let label = match copy.role {
                Role::Standing => "standing".to_owned(),
                Role::Preparing => "being prepared".to_owned(),
                Role::Pooled => format!("pooled {}", copy.id),
            };
            let texts = match docker.logs(&copy, lines as usize).await {
                // The pool may have replaced it since it was listed.
                Err(_) if copy.role != Role::Standing => continue,
                texts => texts?,
            };
            let log = |(container, text)| SiteLog { copy: label.clone(), container, text };
            logs.extend(texts.into_iter().map(log));
        }
        Ok(logs)
    }

    /// Shows the standing copy in the system's browser.
    pub fn open_site(&self, name: &str) -> Result<(), AppError> {
        open_in_browser(&self.containers.pack(name)?.address)
    }

    /// Removes what dead processes left, and the snapshots and built images that no pack uses.
    pub async fn prune_sites(&self) -> Result<SitesPruned, AppError> {
        let packs = self.containers.shelf.packs();
        if let Some((name, problems)) = packs.broken.first() {
            return Err(AppError::Conflict(format!(
                "the pack `{name}` cannot be read, so what it uses cannot be told; correct or \
                 remove it first\n\n{problems}"
            )));
        }
        self.prune(PruneScope::Unused(packs.packs.clone())).await
    }

    /// Removes every site's standing copy, snapshot and built images, but for what is in use.
    pub async fn prune_all_sites(&self) -> Result<SitesPruned, AppError> {
        self.prune(PruneScope::All).await
    }

    async fn prune(&self, scope: PruneScope) -> Result<SitesPruned, AppError> {
        let pruned = self.containers.pools.prune(scope).await?;
        self.containers.changed.send_replace(());
        let tiltyard_container::Pruned { containers, networks, volumes, images } = pruned;
        Ok(SitesPruned { containers, networks, volumes, images })
    }
}

fn open_in_browser(address: &str) -> Result<(), AppError> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let mut command = tokio::process::Command::new(opener);
    command.arg(address).stdin(Stdio::null()).stdout(Stdio::null());
    command.spawn().map(drop).map_err(|error| {
        AppError::Unavailable(format!(
            "could not start `{opener}` ({error}); open {address} in your browser"
        ))
    })
}
