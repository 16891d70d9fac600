//! Clearing what dead processes left, and what is no longer wanted.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tiltyard_pack::Pack;

use super::{
    Holdings, Pruned,
    inventory::Held,
    names,
    owner::{Life, abandoned_files, life},
};
use crate::{ContainerError, Docker};

/// Copies that this process is removing still hold their snapshot.
const OWN_REMOVALS: Duration = Duration::from_secs(30);

#[derive(Debug, Clone)]
pub enum PruneScope {
    /// What dead processes left, and snapshots and built images that none of these packs uses.
    Unused(Vec<Arc<Pack>>),
    /// Also this pack's standing copy, snapshot and built images, unless a live process uses them.
    Pack(String),
    /// The same for every pack.
    All,
}

impl Docker {
    /// Removes what dead processes left, and nothing of a living one's.
    pub async fn clear_orphans(&self) -> Result<Pruned, ContainerError> {
        let files = abandoned_files(&self.claim.prefix);
        let dead: HashSet<_> = (transient(&self.holdings().await?))
            .filter(|held| life(&held.labels) == Life::Dead)
            .map(|held| held.label(names::OWNER).to_owned())
            .collect();
        let mut pruned = Pruned::default();
        if !dead.is_empty() {
            // Read again, since an owner may have finished its work between the list and its end.
            let holdings = self.holdings().await?;
            let orphans =
                transient(&holdings).filter(|held| dead.contains(held.label(names::OWNER)));
            pruned = self.remove_objects(orphans.collect()).await?;
        }
        for file in files {
            std::fs::remove_file(file).ok();
        }
        Ok(pruned)
    }

    pub async fn prune(&self, scope: PruneScope) -> Result<Pruned, ContainerError> {
        tokio::time::timeout(OWN_REMOVALS, self.claim.removals.wait()).await.ok();
        let mut pruned = self.clear_orphans().await?;
        let holdings = self.holdings().await?;
        let mut current = Vec::new();
        if let PruneScope::Unused(packs) = &scope {
            for pack in packs {
                // A pack that counts as prepared keeps a snapshot, even if its images have changed.
                let newest = holdings.snapshots_of(pack).find_map(|held| held.snapshot(pack));
                let found = self.find_snapshot(&holdings, pack).await?.or(newest);
                current.extend(found.map(|snapshot| snapshot.id));
            }
        }
        let is_unwanted = |held: &Held| match &scope {
            PruneScope::Unused(_) => {
                held.is_snapshot() && !current.iter().any(|id| id == held.label(names::GROUP))
            }
            PruneScope::Pack(pack) => held.label(names::PACK) == pack,
            PruneScope::All => true,
        };
        let (standing, staying): (Vec<_>, Vec<_>) = (holdings.groups.iter())
            .filter(|held| !held.is_snapshot())
            .partition(|held| held.is_standing() && is_unwanted(held) && !is_under_way(held));
        let in_use: HashSet<_> = staying.iter().map(|held| held.label(names::SNAPSHOT)).collect();
        let snapshots = holdings.groups.iter().filter(|held| {
            held.is_snapshot()
                && is_unwanted(held)
                && !in_use.contains(held.label(names::GROUP))
                && !is_under_way(held)
        });
        let objects = standing.into_iter().chain(snapshots).collect();
        pruned += self.remove_objects(objects).await?;
        pruned.images += self.remove_built_images(&scope).await?;
        Ok(pruned)
    }
}

/// All that is not meant to outlive its process.
fn transient(holdings: &Holdings) -> impl Iterator<Item = &Held> {
    holdings.groups.iter().filter(|held| !is_lasting(held))
}

fn is_lasting(held: &Held) -> bool {
    held.is_finished || held.is_complete_snapshot()
}

fn is_under_way(held: &Held) -> bool {
    !is_lasting(held) && life(&held.labels) == Life::Alive
}
