//! From images to a snapshot, and from the snapshot to running copies of a site.

use std::{net::SocketAddr, sync::Arc};

use tiltyard_pack::{Command, Pack};

use crate::{ContainerError, Docker, Output, Reporter};

/// A site that was set up once and stopped cleanly. It stays in the engine, for every process.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub pack: Arc<Pack>,
    /// The pack's name and revision, and its images' ids. Attempts record it.
    pub version: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// For attempts. It goes with the process that started it.
    Pooled,
    /// For looking at, on the pack's own port. It stays until it is taken down.
    Standing,
    /// Being set up for a snapshot.
    Preparing,
}

/// One running copy of a site: its containers, its network and its writable volumes. Dropping a
/// pooled one removes it in the background.
pub struct Replica {}

/// What the engine holds of this scope, read in a few calls whatever the number of packs.
#[derive(Debug, Clone, Default)]
pub struct Holdings {
    pub copies: Vec<CopyInfo>,
}

/// A copy of any process's.
#[derive(Debug, Clone)]
pub struct CopyInfo {
    pub id: String,
    pub pack: String,
    pub role: Role,
    /// All its containers run.
    pub running: bool,
}

#[derive(Debug, Clone)]
pub enum PruneScope {
    /// What dead processes left, and snapshots and built images that none of these packs uses.
    Unused(Vec<Arc<Pack>>),
    /// Also this pack's standing copy, snapshot and built images, unless a live process uses them.
    Pack(String),
    /// The same for every pack.
    All,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pruned {
    pub containers: usize,
    pub networks: usize,
    pub volumes: usize,
    pub images: usize,
}

impl Holdings {
    /// Whether a snapshot of the pack's present revision is there.
    pub fn is_prepared(&self, _pack: &Pack) -> bool {
        unimplemented!()
    }
}

impl Docker {
    pub async fn holdings(&self) -> Result<Holdings, ContainerError> {
        unimplemented!()
    }

    /// The pack's snapshot. If there is none: gets the images, starts, sets up, probes, stops
    /// cleanly and commits. Processes that want the same one wait for the first.
    pub async fn prepare(&self, _pack: &Arc<Pack>, _report: &Reporter) -> Result<Snapshot, ContainerError> {
        unimplemented!()
    }

    /// A pooled copy that has passed its probe.
    pub async fn start(&self, _snapshot: &Snapshot) -> Result<Replica, ContainerError> {
        unimplemented!()
    }

    /// A pooled copy made the slow way, with no snapshot: from the images, with the whole set-up.
    pub async fn start_from_images(&self, _pack: &Arc<Pack>, _report: &Reporter) -> Result<Replica, ContainerError> {
        unimplemented!()
    }

    /// The standing copy, started unless it runs.
    pub async fn start_standing(&self, _snapshot: &Snapshot, _report: &Reporter) -> Result<Replica, ContainerError> {
        unimplemented!()
    }

    /// Whether there was one.
    pub async fn remove_standing(&self, _pack: &str) -> Result<bool, ContainerError> {
        unimplemented!()
    }

    /// Probes a copy once. The error says what is wrong with it.
    pub async fn probe(&self, _pack: &Pack, _copy: &CopyInfo) -> Result<(), ContainerError> {
        unimplemented!()
    }

    pub async fn memory_bytes(&self, _copy: &CopyInfo) -> Result<u64, ContainerError> {
        unimplemented!()
    }

    /// The last lines of each of a copy's containers, by the container's name.
    pub async fn logs(&self, _copy: &CopyInfo, _lines: usize) -> Result<Vec<(String, String)>, ContainerError> {
        unimplemented!()
    }

    /// Removes what dead processes left, and nothing of a living one's.
    pub async fn clear_orphans(&self) -> Result<Pruned, ContainerError> {
        unimplemented!()
    }

    pub async fn prune(&self, _scope: PruneScope) -> Result<Pruned, ContainerError> {
        unimplemented!()
    }

    /// Removes everything that this process started, but for standing copies, and waits for that.
    pub async fn shut_down(&self) {
        unimplemented!()
    }
}

impl Replica {
    pub fn id(&self) -> &str {
        unimplemented!()
    }

    pub fn pack(&self) -> &Arc<Pack> {
        unimplemented!()
    }

    /// Where its site answers, on loopback.
    pub fn address(&self) -> SocketAddr {
        unimplemented!()
    }

    /// Runs it once, whatever its exit code.
    pub async fn exec(&self, _command: &Command, _variables: &[(String, String)], _input: Option<&[u8]>) -> Result<Output, ContainerError> {
        unimplemented!()
    }

    /// Runs it, again if it says so, and fails with its output unless it succeeds.
    pub async fn run(&self, _command: &Command) -> Result<Output, ContainerError> {
        unimplemented!()
    }

    /// `Ok` if all its containers have run since it started and its probe passes now. The error
    /// says which died and why, with its last lines, or what the probe got.
    pub async fn health(&self) -> Result<(), ContainerError> {
        unimplemented!()
    }

    /// Resolves, with the cause, when one of its containers stops.
    pub async fn died(&self) -> ContainerError {
        unimplemented!()
    }

    pub async fn remove(self) {
        unimplemented!()
    }
}

pub(crate) struct Claim;
impl Claim {
    pub fn new(_: &str, _: &str) -> Self {
        Self
    }
}
