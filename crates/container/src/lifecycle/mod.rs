//! From images to a snapshot, and from the snapshot to running copies of a site.

mod archive;
mod blueprint;
mod claim;
mod inventory;
mod launch;
mod names;
mod network;
mod observe;
mod owner;
mod prepare;
mod probe;
mod prune;
mod removal;
mod replica;
mod standing;
mod turn;
mod volumes;

use std::sync::Arc;

use tiltyard_pack::Pack;

pub(crate) use claim::Claim;
pub use inventory::{CopyInfo, Holdings};
pub(crate) use names::GROUP as GROUP_LABEL;
pub use prune::PruneScope;
pub use removal::Pruned;
pub use replica::Replica;

use crate::{Progress, Reporter};

/// A site that was set up once and stopped cleanly. It stays in the engine, for every process.
#[derive(Debug, Clone)]
pub struct Snapshot {
    pub pack: Arc<Pack>,
    /// The pack's name and revision, and its images' ids. Attempts record it.
    pub version: String,
    /// A snapshot that is made again has the same version, but another id.
    pub(crate) id: String,
    /// One for each of the pack's containers, in their order.
    parts: Vec<Part>,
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

/// What one container is made from.
#[derive(Debug, Clone)]
struct Part {
    image: String,
    volumes: Vec<volumes::Place>,
}

fn announce(report: &Reporter, stage: impl Into<String>) {
    report(Progress { stage: stage.into(), ..Default::default() });
}
