//! The registry of sites, which hands out leases.

use std::{collections::BTreeMap, sync::Arc};

use futures_util::future::{join_all, try_join_all};
use tiltyard_container::{Pool, Pools};
use tiltyard_kit::BuiltinSite;
use tiltyard_model::{SiteVersion, Source, Task, TaskKind};
use tiltyard_pack::{Hosts, Pack, Packs};
use url::Url;

use crate::{
    Consent, HomePages, HostError, Lease, Reset, World,
    compare::Comparers,
    hosts::Passages,
    lease::Held,
    site::{Kind, Site, furnish_home},
    turn::Turn,
    world::Worlds,
};

/// WebArena's page of links. Its agents may open it in any task, though no task names it.
const HOMEPAGE: &str = "homepage";

pub struct Sites {
    /// Those that are built in or attached. They win over a pack for the same name.
    sites: BTreeMap<String, Site>,
    packs: Vec<Arc<Pack>>,
    pools: Option<Arc<Pools>>,
    worlds: Worlds,
    pub(crate) comparers: Arc<Comparers>,
    /// By the pack's name, as they were when these sites were opened.
    hosts: BTreeMap<String, Hosts>,
    consent: Option<Consent>,
}

/// The sites that are not built in.
#[derive(Default)]
pub struct OtherSites {
    /// The base URL of each site that runs elsewhere, by name.
    pub attached: BTreeMap<String, String>,
    /// How to reset attached sites, by name.
    pub resets: BTreeMap<String, Reset>,
    /// Of a site's packs, the first that is prepared serves it.
    pub packs: Vec<Arc<Pack>>,
    /// Without these, packs only say how to log in to attached sites.
    pub pools: Option<Arc<Pools>>,
}

impl Sites {
    /// `attached` has the base URL of each site that runs elsewhere, by name.
    pub fn new(
        builtin: Vec<Arc<dyn BuiltinSite>>,
        attached: BTreeMap<String, String>,
    ) -> Result<Self, HostError> {
        let packs = Packs::shipped().packs.iter().filter(|pack| pack.name == pack.site);
        Self::with(
            builtin,
            OtherSites { attached, packs: packs.cloned().collect(), ..OtherSites::default() },
        )
    }

    pub fn with(builtin: Vec<Arc<dyn BuiltinSite>>, others: OtherSites) -> Result<Self, HostError> {
        let OtherSites { attached, mut resets, mut packs, pools } = others;
        let hosts = packs.iter().map(|pack| (pack.name.clone(), pack.hosts())).collect();
        let builtin = builtin.into_iter().map(Site::builtin);
        let attached = attached.into_iter().map(|(name, url)| {
            let pack = packs.iter().find(|pack| pack.site == name).cloned();
            let reset = resets.remove(&name);
            Site::attached(name, &url, pack, reset)
        });
        let mut sites = BTreeMap::<String, Site>::new();
        for site in builtin.chain(attached) {
            let site = site?;
            let taken = sites.values().filter(|other| other.as_builtin().is_some()).find(|other| {
                other.name == site.name || other.route.origin.origin() == site.route.origin.origin()
            });
            if let Some(Site { name, address, .. }) = taken {
                let problem =
                    format!("`{name}` at {address} is built in. Use another name and address");
                return Err(HostError::BadSite { site: site.name, problem });
            }
            sites.insert(site.name.clone(), site);
        }
        // Tasks are given a site's address before it is known which of its packs will serve them.
        let mut addresses = BTreeMap::new();
        packs.retain(|pack| {
            let address = addresses.entry(pack.site.clone()).or_insert(pack.address.clone());
            !sites.contains_key(&pack.site) && *address == pack.address
        });
        let builtin = sites.values().filter_map(Site::as_builtin).cloned().collect();
        let comparers = Comparers::of(&packs);
        Ok(Self {
            sites,
            packs,
            pools,
            comparers,
            worlds: Worlds::new(builtin),
            hosts,
            consent: None,
        })
    }

    /// Without this, the outside hosts that packs declare are refused like any other.
    pub fn with_consent(mut self, consent: Consent) -> Self {
        self.consent = Some(consent);
        self
    }

    /// Adds the home site, unless another site has its name or address. Under the name `homepage`
    /// it stands in for WebArena's. Under any other, every task on a built-in site can reach it.
    pub fn with_home(
        mut self,
        name: &str,
        address: &str,
        pages: HomePages,
    ) -> Result<Self, HostError> {
        let home = Site::home(name, address, pages)?;
        let origin = home.route.origin.origin();
        let is_at_home = |other: &str| Url::parse(other).is_ok_and(|url| url.origin() == origin);
        if !self.addresses().iter().any(|(other, address)| other == name || is_at_home(address)) {
            self.sites.insert(home.name.clone(), home);
        }
        Ok(self)
    }

    /// Generates worlds from `sites`, which may include some that are built on but not served.
    pub fn with_world_of(mut self, mut sites: Vec<Arc<dyn BuiltinSite>>) -> Self {
        sites.sort_by_key(|site| site.name());
        self.worlds = Worlds::new(sites);
        self
    }

    /// Base URLs by name, with no trailing slash.
    pub fn builtin_addresses(&self) -> BTreeMap<String, String> {
        let builtin = self.sites.values().filter(|site| site.as_builtin().is_some());
        builtin.map(|site| (site.name.clone(), site.address.clone())).collect()
    }

    /// The same for every kind of site, whether or not its pack is prepared.
    pub fn addresses(&self) -> BTreeMap<String, String> {
        let running = self.sites.values().map(|site| (site.name.clone(), site.address.clone()));
        running
            .chain(self.packs.iter().map(|pack| (pack.site.clone(), pack.address.clone())))
            .collect()
    }

    /// The packs that could serve the task's sites, the preferred ones first.
    pub fn packs_for(&self, task: &Task) -> impl Iterator<Item = &Arc<Pack>> {
        self.packs.iter().filter(|pack| !pack.is_attached() && needed(task).contains(&&pack.site))
    }

    /// The pack that serves the site, or else the one that would once it is prepared.
    pub fn pack_of(&self, site: &str) -> Option<&Arc<Pack>> {
        self.prepared_pack(site).or_else(|| self.packs.iter().find(|pack| pack.site == site))
    }

    /// The same, or the pack that says how to log in to the site if it is attached.
    pub fn describing_pack(&self, site: &str) -> Option<&Arc<Pack>> {
        self.sites.get(site).map_or_else(|| self.pack_of(site), Site::pack)
    }

    pub fn is_builtin(&self, site: &str) -> bool {
        self.sites.get(site).and_then(Site::as_builtin).is_some()
    }

    /// Whether it runs elsewhere, or would once it is attached.
    pub fn is_attached(&self, site: &str) -> bool {
        match self.sites.get(site) {
            Some(site) => matches!(site.kind, Kind::Attached { .. }),
            None => self.pack_of(site).is_some_and(|pack| pack.is_attached()),
        }
    }

    /// Whether its data can be queried and compared.
    pub fn has_database(&self, site: &str) -> bool {
        self.is_builtin(site) || self.pack_of(site).is_some_and(|pack| pack.database.is_some())
    }

    /// The sites that `task` needs and cannot have.
    pub fn missing(&self, task: &Task) -> Vec<String> {
        needed(task).into_iter().filter(|site| self.lack(task, site).is_some()).cloned().collect()
    }

    /// Says of the first missing site how to get it.
    pub fn require(&self, task: &Task) -> Result<(), HostError> {
        needed(task).into_iter().find_map(|site| self.lack(task, site)).map_or(Ok(()), Err)
    }

    /// Whether an attempt at `task` must have an attached site to itself.
    pub fn takes_turns(&self, task: &Task) -> bool {
        self.in_turns(task).next().is_some()
    }

    /// Resolves when no other attempt has such a site.
    pub async fn wait_for_turn(&self, task: &Task) {
        join_all(self.in_turns(task).map(Turn::wait_until_free)).await;
    }

    pub async fn world(&self, seed: u64) -> Result<Arc<World>, HostError> {
        self.worlds.get(seed).await
    }

    /// Spares generating the world of `seed`. `database` must be from [`World::append_database`], of
    /// this very program with the same sites and seed.
    pub fn restore_world(&self, seed: u64, database: &[u8]) -> Result<(), HostError> {
        self.worlds.restore(seed, database)
    }

    /// The versions of those of the task's sites that are built in.
    pub async fn builtin_versions(
        &self,
        task: &Task,
        seed: u64,
    ) -> Result<Vec<SiteVersion>, HostError> {
        let mut versions = Vec::new();
        for name in needed(task) {
            if self.sites.get(name).and_then(Site::as_builtin).is_some() {
                let version = self.world(seed).await?.version();
                versions.push(SiteVersion { name: name.clone(), version, shared_state: false });
            }
        }
        Ok(versions)
    }

    /// The task's sites for one attempt: a fresh copy of `seed`'s world, a clean copy of each
    /// container site, and attached sites once it is their turn and they are reset.
    pub async fn lease(&self, task: &Task, seed: u64) -> Result<Lease, HostError> {
        self.require(task)?;
        let mut held = Held::default();
        held.is_for_change = task.kind == TaskKind::Change;
        let mut resets = Vec::new();
        for site in self.in_turns(task) {
            resets.push(Turn::take(site).await?.cleaned(site));
        }
        held.hold(try_join_all(resets).await?);

        let provide = async |name: &String| match self.sites.get(name) {
            Some(site) => site.check_reachable().await.map(|()| (site.clone(), None)),
            None => {
                let serving = self.pools.as_ref().zip(self.pack_of(name));
                let (pools, pack) = serving.ok_or_else(|| missing(task, name))?;
                let pool = pools.pool(pack).await?;
                take_copy(&pool).await.map(|(site, copy)| (site, Some(copy)))
            }
        };
        let mut providing = Vec::new();
        for name in needed(task) {
            providing.push(provide(name));
        }
        let mut sites = Vec::new();
        for (site, copy) in try_join_all(providing).await? {
            held.copies.extend(copy.map(|copy| (site.name.clone(), copy)));
            sites.push(site);
        }

        require_own_origins(&sites)?;

        let mut world = None;
        if sites.iter().any(|site| site.as_builtin().is_some()) {
            let original = self.world(seed).await?;
            world = Some((original.copy()?, original));
        }
        let any_other = sites.iter().any(|site| site.as_builtin().is_none());
        let is_extra = |site: &&Site| match site.name == HOMEPAGE {
            _ if sites.iter().any(|own| own.name == site.name) => false,
            true => any_other,
            false => site.is_home() && world.is_some(),
        };
        let mut extras: Vec<_> = self.sites.values().filter(is_extra).cloned().collect();
        furnish_home(&mut sites, &mut extras);
        let mut passages = Passages::default();
        for site in &sites {
            if let Some(hosts) = site.pack().and_then(|pack| self.hosts.get(&pack.name)) {
                passages.add(site, hosts, self.consent.as_ref());
            }
        }
        let baselines = self.comparers.baselines();
        Ok(Lease { sites, extras, passages, world, baselines, held: Some(held).into() })
    }

    fn prepared_pack(&self, site: &str) -> Option<&Arc<Pack>> {
        let pools = self.pools.as_ref()?;
        self.packs.iter().find(|pack| pack.site == site && pools.is_prepared(pack))
    }

    fn lack(&self, task: &Task, name: &str) -> Option<HostError> {
        let (id, site) = (task.id.clone(), name.to_owned());
        let reads_state = task
            .checks
            .iter()
            .any(|check| matches!(&check.source, Source::State { site, .. } if site == name));
        match (self.sites.get(name), self.pack_of(name).filter(|_| self.pools.is_some())) {
            (Some(_), _) => reads_state.then_some(HostError::NeedsContainer { task: id, site }),
            (None, Some(_)) if self.prepared_pack(name).is_some() => None,
            // Its address is only the pack's word, until the user attaches it.
            (None, Some(pack)) if pack.is_attached() => Some(missing(task, name)),
            (None, Some(pack)) => {
                Some(HostError::Unprepared { task: id, site, pack: pack.name.clone() })
            }
            (None, None) => Some(missing(task, name)),
        }
    }

    /// In the order of their names, so that two attempts never each hold what the other waits for.
    fn in_turns(&self, task: &Task) -> impl Iterator<Item = &Site> {
        let (needed, changes) = (needed(task), task.kind == TaskKind::Change);
        self.sites.values().filter(move |site| {
            let Kind::Attached { pack, reset } = &site.kind else { return false };
            let can_change = !pack.as_ref().is_some_and(|pack| pack.read_only);
            needed.contains(&&site.name) && (reset.is_some() || changes && can_change)
        })
    }
}

impl Lease {
    /// A clean copy of one container site, for no task.
    pub async fn of_pool(pool: &Pool) -> Result<Self, HostError> {
        let (site, copy) = take_copy(pool).await?;
        let mut held = Held::default();
        held.copies.insert(site.name.clone(), copy);
        Ok(Self {
            sites: vec![site],
            extras: Vec::new(),
            passages: Passages::default(),
            world: None,
            baselines: Default::default(),
            held: Some(held).into(),
        })
    }
}

async fn take_copy(pool: &Pool) -> Result<(Site, tiltyard_container::Taken), HostError> {
    let copy = pool.take().await?;
    Ok((Site::container(copy.replica(), pool.snapshot().version.clone())?, copy))
}

/// The gateway tells sites apart by origin, so the actor would never reach the second.
fn require_own_origins(sites: &[Site]) -> Result<(), HostError> {
    for site in sites {
        let Kind::Container { pack, .. } = &site.kind else { continue };
        let origin = site.route.origin.origin();
        let mut others = sites.iter().filter(|other| other.name != site.name);
        if let Some(other) = others.find(|other| other.route.origin.origin() == origin) {
            let (pack, other) = (pack.name.clone(), other.name.clone());
            return Err(HostError::SameOrigin { pack, other });
        }
    }
    Ok(())
}

fn missing(task: &Task, site: &str) -> HostError {
    HostError::MissingSite { task: task.id.clone(), site: site.to_owned() }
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
