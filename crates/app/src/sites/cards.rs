//! Reads each site's state from the engine.

use futures_util::future::join_all;
use tiltyard_container::{CopyInfo, Docker, Holdings, Role};
use tiltyard_pack::{Pack, Password};

use super::jobs::Record;
use crate::{
    App,
    views::{BrokenPack, SiteAccount, SiteCard, SiteCopies, SiteState, SitesView},
};

impl App {
    /// Every pack, with or without an engine.
    pub async fn sites(&self) -> SitesView {
        let packs = self.follow_packs().await;
        // Read first, so that a job that has ended is never shown with the state before its end.
        let records = self.containers.records.lock().clone();
        let record = |pack: &Pack| records.get(&pack.name).cloned().unwrap_or_default();
        let pools = &self.containers.pools;
        let engine = async { Ok((pools.look(&packs.packs).await?, pools.docker().await?)) };
        let engine: Result<_, tiltyard_container::ContainerError> = engine.await;
        let seen = engine.as_ref().ok().map(|(holdings, docker)| (holdings, *docker));
        let broken = packs.broken.iter().map(|(name, problems)| BrokenPack {
            name: name.clone(),
            problem: problems.to_string(),
        });
        SitesView {
            engine: seen.map(|(_, docker)| docker.describe()),
            engine_problem: engine.as_ref().err().map(ToString::to_string),
            folder: self.containers.shelf.folder.display().to_string(),
            sites: join_all(packs.packs.iter().map(|pack| self.card(pack, record(pack), seen)))
                .await,
            broken: broken.collect(),
        }
    }

    async fn card(
        &self,
        pack: &Pack,
        record: Record,
        seen: Option<(&Holdings, &Docker)>,
    ) -> SiteCard {
        let copies = seen.iter().flat_map(|(holdings, _)| &holdings.copies);
        let copies: Vec<_> = copies.filter(|copy| copy.pack == pack.name).collect();
        let (mut health, mut memory_bytes) = (None, None);
        if let Some((_, docker)) = seen {
            if let Some(standing) = copies.iter().find(|copy| copy.role == Role::Standing) {
                health = Some(docker.probe(pack, standing).await);
            }
            memory_bytes = memory(docker, &copies).await;
        }
        let pool = self.containers.pools.status(&pack.name);
        let attached = self.settings.lock().sites.get(&pack.site).cloned();
        let state = match &health {
            _ if pack.is_attached() && attached.is_some() => SiteState::Prepared,
            Some(Ok(())) => SiteState::Running,
            // A copy that a job is starting or stopping is not expected to answer.
            Some(Err(_)) if record.job.is_none() => SiteState::Unhealthy,
            _ if self.containers.pools.is_prepared(pack) => SiteState::Prepared,
            _ => SiteState::Unprepared,
        };
        let sickness = health.and_then(Result::err).filter(|_| state == SiteState::Unhealthy);
        let accounts = pack.accounts.iter().map(|account| SiteAccount {
            name: account.name.clone(),
            password: match &account.password {
                Password::Written(password) => Some(password.clone()),
                Password::Variable(_) => None,
            },
        });
        let total = copies.iter().filter(|copy| copy.role == Role::Pooled && copy.running).count();
        SiteCard {
            name: pack.name.clone(),
            site: pack.site.clone(),
            title: pack.title.clone(),
            description: pack.description.clone(),
            address: pack.address.clone(),
            state,
            problem: record.problem.or(sickness.map(|error| error.to_string())).or(pool.problem),
            job: record.job.map(|(job, _)| job),
            memory_bytes,
            disk_bytes: pack.disk_bytes,
            copies: SiteCopies {
                // The pool finds a dead copy only when an attempt asks for it.
                ready: pool.ready.min(total),
                starting: pool.starting,
                in_use: pool.in_use,
                total,
                last_wait_ms: pool.last_wait.map(|wait| wait.as_millis() as u64),
            },
            has_tasks: pack.tasks.is_some(),
            accounts: accounts.collect(),
            attached,
            proof: record.proof,
        }
    }
}

async fn memory(docker: &Docker, copies: &[&CopyInfo]) -> Option<u64> {
    let running = copies.iter().filter(|copy| copy.running);
    let sizes = join_all(running.map(|copy| docker.memory_bytes(copy))).await;
    sizes.into_iter().flatten().reduce(|sum, bytes| sum + bytes)
}
