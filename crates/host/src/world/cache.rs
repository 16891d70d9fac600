//! The worlds of the last few seeds, so that each is generated once.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use tiltyard_kit::BuiltinSite;

use crate::{HostError, World};

const WORLDS_KEPT: usize = 4;

/// Locked while its world is generated, so that those who want the same one wait for it.
type Slot = Arc<Mutex<Option<Arc<World>>>>;

pub(crate) struct Worlds {
    sites: Vec<Arc<dyn BuiltinSite>>,
    /// By seed, the most recently used first.
    slots: Mutex<VecDeque<(u64, Slot)>>,
}

impl Worlds {
    pub fn new(sites: Vec<Arc<dyn BuiltinSite>>) -> Self {
        Self { sites, slots: Mutex::default() }
    }

    pub async fn get(&self, seed: u64) -> Result<Arc<World>, HostError> {
        let slot = self.slot(seed);
        if let Some(world) = slot.try_lock().and_then(|ready| ready.clone()) {
            return Ok(world);
        }
        let sites = self.sites.clone();
        let generating = tokio::task::spawn_blocking(move || match &mut *slot.lock() {
            Some(world) => Ok(world.clone()),
            empty => Ok(empty.insert(Arc::new(World::generate(&sites, seed)?)).clone()),
        });
        generating.await.map_err(|panic| HostError::World(panic.to_string()))?
    }

    pub fn restore(&self, seed: u64, database: &[u8]) -> Result<(), HostError> {
        let world = World::restore(&self.sites, seed, database)?;
        *self.slot(seed).lock() = Some(Arc::new(world));
        Ok(())
    }

    fn slot(&self, seed: u64) -> Slot {
        let mut slots = self.slots.lock();
        let kept = slots.iter().position(|(kept, _)| *kept == seed);
        let slot = kept.and_then(|at| slots.remove(at)).unwrap_or_default().1;
        slots.push_front((seed, slot.clone()));
        slots.truncate(WORLDS_KEPT);
        slot
    }
}
