//! The registry of sites, which hands out leases.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use futures_util::future::try_join_all;
use parking_lot::Mutex;
use tiltyard_kit::BuiltinSite;
use tiltyard_model::Task;

use crate::{HostError, Lease, World, site::Site};

const WORLDS_KEPT: usize = 4;

/// WebArena's page of links. Its agents may open it in any task, though no task names it.
const HOMEPAGE: &str = "homepage";

/// Locked while its world is generated, so that those who want the same one wait for it.
type WorldSlot = Arc<Mutex<Option<Arc<World>>>>;

pub struct Sites {
    sites: BTreeMap<String, Site>,
    /// By seed, the most recently used first.
    worlds: Mutex<VecDeque<(u64, WorldSlot)>>,
}

impl Sites {
    /// `attached` has the base URL of each site that runs elsewhere, by name.
    pub fn new(
        builtin: Vec<Arc<dyn BuiltinSite>>,
        attached: BTreeMap<String, String>,
    ) -> Result<Self, HostError> {
        let builtin = builtin.into_iter().map(Site::builtin);
        let attached = attached.into_iter().map(|(name, url)| Site::attached(name, &url));
        let mut sites = BTreeMap::<String, Site>::new();
        for site in builtin.chain(attached) {
            let site = site?;
            let taken = sites.values().filter(|other| other.builtin.is_some()).find(|other| {
                other.name == site.name || other.route.origin.origin() == site.route.origin.origin()
            });
            if let Some(Site { name, address, .. }) = taken {
                let problem =
                    format!("`{name}` at {address} is built in. Use another name and address");
                return Err(HostError::BadSite { site: site.name, problem });
            }
            sites.insert(site.name.clone(), site);
        }
        Ok(Self { sites, worlds: Mutex::default() })
    }

    /// Base URLs by name, with no trailing slash.
    pub fn builtin_addresses(&self) -> BTreeMap<String, String> {
        let builtin = self.sites.values().filter(|site| site.builtin.is_some());
        builtin.map(|site| (site.name.clone(), site.address.clone())).collect()
    }

    /// The sites that `task` needs and that are neither built in nor attached.
    pub fn missing(&self, task: &Task) -> Vec<String> {
        needed(task).into_iter().filter(|name| !self.sites.contains_key(*name)).cloned().collect()
    }

    pub async fn world(&self, seed: u64) -> Result<Arc<World>, HostError> {
        let slot = self.world_slot(seed);
        if let Some(world) = slot.try_lock().and_then(|ready| ready.clone()) {
            return Ok(world);
        }
        let sites: Vec<_> = self.sites.values().filter_map(|site| site.builtin.clone()).collect();
        let generating = tokio::task::spawn_blocking(move || match &mut *slot.lock() {
            Some(world) => Ok(world.clone()),
            empty => Ok(empty.insert(Arc::new(World::generate(&sites, seed)?)).clone()),
        });
        generating.await.map_err(|panic| HostError::World(panic.to_string()))?
    }

    /// The task's sites for one attempt. Built-in ones get a fresh copy of `seed`'s world.
    pub async fn lease(&self, task: &Task, seed: u64) -> Result<Lease, HostError> {
        let find = |name: &String| {
            let missing = || HostError::MissingSite { task: task.id.clone(), site: name.clone() };
            self.sites.get(name).cloned().ok_or_else(missing)
        };
        let sites = needed(task).into_iter().map(find).collect::<Result<Vec<_>, _>>()?;
        try_join_all(sites.iter().map(Site::check_reachable)).await?;

        let mut world = None;
        if sites.iter().any(|site| site.builtin.is_some()) {
            let original = self.world(seed).await?;
            world = Some((original.copy()?, original.version()));
        }
        let any_attached = sites.iter().any(|site| site.builtin.is_none());
        let homepage = self.sites.get(HOMEPAGE).filter(|_| any_attached).cloned();
        Ok(Lease { sites, homepage, world })
    }

    fn world_slot(&self, seed: u64) -> WorldSlot {
        let mut worlds = self.worlds.lock();
        let kept = worlds.iter().position(|(kept, _)| *kept == seed);
        let slot = kept.and_then(|at| worlds.remove(at)).unwrap_or_default().1;
        worlds.push_front((seed, slot.clone()));
        worlds.truncate(WORLDS_KEPT);
        slot
    }
}

/// Each once, in the task's order.
fn needed(task: &Task) -> Vec<&String> {
    let mut names = Vec::new();
    for name in task.sites.iter().chain(task.logins.iter().map(|login| &login.site)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
