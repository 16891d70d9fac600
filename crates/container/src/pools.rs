//! One process's container sites: the engine, reached on first need, and a pool for each pack.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tiltyard_pack::Pack;
use tokio::sync::OnceCell;

use crate::{
    ContainerError, Docker, DockerOptions, Holdings, Pool, PoolStatus, PruneScope, Pruned, Reporter,
};

pub struct Pools {
    options: DockerOptions,
    /// Instead of each pack's own pool size.
    warm: Option<usize>,
    docker: OnceCell<Docker>,
    /// By the pack's name.
    pools: Mutex<BTreeMap<String, Pool>>,
    /// The names and revisions of the packs whose snapshots were there at the last look.
    prepared: Mutex<BTreeSet<(String, String)>>,
}

impl Pools {
    pub fn new(options: DockerOptions, warm: Option<usize>) -> Self {
        let (docker, pools, prepared) = Default::default();
        Self { options, warm, docker, pools, prepared }
    }

    /// The first connection also clears what killed processes left.
    pub async fn docker(&self) -> Result<&Docker, ContainerError> {
        let connect = || async {
            let docker = Docker::connect(self.options.clone()).await?;
            if let Err(error) = docker.clear_orphans().await {
                tracing::warn!(%error, "what an earlier process left could not be cleared");
            }
            Ok(docker)
        };
        self.docker.get_or_try_init(connect).await
    }

    /// Asks the engine what it holds, and notes which of `packs` are prepared.
    pub async fn look(&self, packs: &[Arc<Pack>]) -> Result<Holdings, ContainerError> {
        let holdings = async { self.docker().await?.holdings().await }.await;
        let mut prepared = self.prepared.lock();
        for pack in packs {
            crate::secrets::watch(pack);
            match holdings.as_ref().is_ok_and(|holdings| holdings.is_prepared(pack)) {
                true => prepared.insert(key(pack)),
                false => prepared.remove(&key(pack)),
            };
        }
        holdings
    }

    /// As of the last [`Self::look`] or preparation.
    pub fn is_prepared(&self, pack: &Pack) -> bool {
        self.prepared.lock().contains(&key(pack))
    }

    /// Prepares the pack unless it is, and starts no copy.
    pub async fn prepare(
        &self,
        pack: &Arc<Pack>,
        report: &Reporter,
    ) -> Result<crate::Snapshot, ContainerError> {
        let snapshot = self.docker().await?.prepare(pack, report).await?;
        self.prepared.lock().insert(key(pack));
        Ok(snapshot)
    }

    /// The pack's pool, which begins to fill on the first call.
    pub async fn pool(&self, pack: &Arc<Pack>) -> Result<Pool, ContainerError> {
        let is_current = |pool: &&Pool| Arc::ptr_eq(&pool.snapshot().pack, pack);
        let current = self.pools.lock().get(&pack.name).filter(is_current).cloned();
        // Starts also fail when the snapshot was removed from the engine, so that is looked at again.
        if let Some(pool) = current.clone().filter(|pool| pool.status().problem.is_none()) {
            return Ok(pool);
        }
        // A large download begins only when it is asked for.
        if pack.disk_bytes > 0 && !self.look(std::slice::from_ref(pack)).await?.is_prepared(pack) {
            let name = &pack.name;
            return Err(ContainerError::Failed(format!(
                "the snapshot of `{name}` is gone from the engine; run `tiltyard sites up {name}`"
            )));
        }
        let snapshot = self.prepare(pack, &(Arc::new(|_| {}) as Reporter)).await?;
        let docker = self.docker().await?.clone();
        let mut pools = self.pools.lock();
        if let Some(pool) = pools.get(&pack.name).filter(is_current)
            && pool.snapshot().id == snapshot.id
        {
            return Ok(pool.clone());
        }
        let pool = Pool::new(docker, snapshot, self.warm.unwrap_or(pack.warm));
        if let Some(outdated) = pools.insert(pack.name.clone(), pool.clone()) {
            outdated.retire();
        }
        Ok(pool)
    }

    pub fn status(&self, pack: &str) -> PoolStatus {
        self.pools.lock().get(pack).map(Pool::status).unwrap_or_default()
    }

    /// Removes the pack's idle copies. Running attempts keep theirs.
    pub async fn drain(&self, pack: &str) {
        let pool = self.pools.lock().remove(pack);
        if let Some(pool) = pool {
            pool.close().await;
        }
    }

    /// This process's idle copies go first, since they would keep their snapshots.
    pub async fn prune(&self, scope: PruneScope) -> Result<Pruned, ContainerError> {
        let goes = |name: &String| match &scope {
            PruneScope::Unused(_) => false,
            PruneScope::Pack(pack) => pack == name,
            PruneScope::All => true,
        };
        let names: Vec<_> = self.pools.lock().keys().filter(|name| goes(name)).cloned().collect();
        join_all(names.iter().map(|name| self.drain(name))).await;
        self.prepared.lock().retain(|(name, _)| !goes(name));
        self.docker().await?.prune(scope).await
    }

    /// Removes all that this process started, but for standing copies.
    pub async fn shut_down(&self) {
        let pools = std::mem::take(&mut *self.pools.lock());
        join_all(pools.values().map(Pool::close)).await;
        if let Some(docker) = self.docker.get() {
            docker.shut_down().await;
        }
    }
}

fn key(pack: &Pack) -> (String, String) {
    (pack.name.clone(), pack.revision.clone())
}
