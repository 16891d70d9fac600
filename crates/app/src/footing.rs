//! What templates are made into tasks on: their sites' addresses and packs, and a fresh world.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_host::{Sites, WorldCopy, WorldReader};
use tiltyard_model::WorldQuery;
use tiltyard_task::{ContainerSite, Ground, WEBARENA_SITES};

use crate::AppError;

pub(crate) struct Footing {
    /// With its version.
    world: Option<(WorldCopy, WorldReader, String)>,
    seed: u64,
    addresses: BTreeMap<String, String>,
    containers: BTreeMap<String, ContainerSite>,
}

impl Footing {
    /// For templates that name the sites `used`.
    pub async fn of(used: &BTreeSet<String>, sites: &Sites, seed: u64) -> Result<Self, AppError> {
        let mut addresses = sites.addresses();
        // So that a misspelt name is told of every site that it may mean.
        for site in tiltyard_world::all_sites().iter().filter(|site| !used.contains(site.name())) {
            addresses
                .entry(site.name().into())
                .or_insert_with(|| format!("http://{}", site.host()));
        }
        // Templates for an attached site of WebArena's have the world in their released hash.
        let pack = |site: &String| match WEBARENA_SITES.iter().any(|known| known.name == site) {
            true => sites.pack_of(site),
            false => sites.describing_pack(site),
        };
        let container = |site: &String| Some((site.clone(), pack(site)?.container_site()));
        let containers: BTreeMap<_, _> = used.iter().filter_map(container).collect();
        let mut world = None;
        if containers.len() < used.len() {
            let original = sites.world(seed).await?;
            let (copy, version) = (original.copy()?, original.version());
            world = Some((copy, WorldReader::new(original), version));
        }
        Ok(Self { world, seed, addresses, containers })
    }

    pub fn ground(&self) -> Ground<'_> {
        let Self { world, seed, addresses, containers } = self;
        let world = world
            .as_ref()
            .map(|(_, reader, version)| (reader as &dyn WorldQuery, version.as_str()));
        Ground { world, seed: *seed, addresses, containers }
    }

    pub fn world(&self) -> Option<&WorldCopy> {
        self.world.as_ref().map(|(copy, ..)| copy)
    }
}
