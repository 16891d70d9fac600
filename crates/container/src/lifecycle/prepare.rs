//! Making a snapshot: the first start, the set-up, a clean stop and the commits.

use std::{sync::Arc, time::Duration};

use bollard::{
    models::ContainerConfig,
    query_parameters::{CommitContainerOptions, StopContainerOptions},
};
use futures_util::future::try_join_all;
use sha2::{Digest, Sha256};
use tiltyard_pack::{Container, Image, Pack};
use tokio::time::timeout;

use super::{
    Holdings, Part, Replica, Role, Snapshot, announce, claim::Group, inventory::Record,
    launch::Launch, names, observe::Member, replica::member_for, volumes::FirstVolumes,
};
use crate::{ContainerError, Docker, Ending, Reporter, secrets};

/// A `stop` command that ends its container is cut off by that, and so seems to fail.
const END_AFTER_STOP_COMMAND: Duration = Duration::from_secs(5);

impl Docker {
    /// The pack's snapshot. If there is none: gets the images, starts, sets up, probes, stops
    /// cleanly and commits. Processes that want the same one wait for the first.
    pub async fn prepare(
        &self,
        pack: &Arc<Pack>,
        report: &Reporter,
    ) -> Result<Snapshot, ContainerError> {
        require_startable(pack)?;
        if let Some(snapshot) = self.find_snapshot(&self.holdings().await?, pack).await? {
            return Ok(snapshot);
        }
        let turn = self.await_turn(&pack.name, "prepare", report).await?;
        let snapshot = match self.find_snapshot(&self.holdings().await?, pack).await? {
            Some(snapshot) => snapshot,
            None => Box::pin(self.make_snapshot(pack, report)).await?,
        };
        turn.remove().await;
        Ok(snapshot)
    }

    /// A pooled copy made the slow way, with no snapshot: from the images, with the whole set-up.
    pub async fn start_from_images(
        &self,
        pack: &Arc<Pack>,
        report: &Reporter,
    ) -> Result<Replica, ContainerError> {
        require_startable(pack)?;
        let images = self.obtain_images(pack, report).await?;
        Ok(self.first_start(pack, &images, None, report).await?.0)
    }

    /// The newest that was made from the pack's present images. An image that has been removed
    /// since does not outdate it, but for a built one, which is then out of date itself.
    pub async fn find_snapshot(
        &self,
        holdings: &Holdings,
        pack: &Arc<Pack>,
    ) -> Result<Option<Snapshot>, ContainerError> {
        if !holdings.is_prepared(pack) {
            return Ok(None);
        }
        let images = pack.containers.iter().map(|one| self.find_image(pack, &one.image));
        let images = try_join_all(images).await?;
        let current = holdings.snapshots_of(pack).filter(|held| {
            pack.containers.iter().zip(&images).all(|(container, image)| match image {
                Some(id) => held.records.get(&container.name).is_some_and(|one| one.source == *id),
                None => !matches!(container.image, Image::Build(_)),
            })
        });
        for snapshot in Vec::from_iter(current.filter_map(|held| held.snapshot(pack))) {
            // With a secret unset nothing can start, and no snapshot is known to be outdated.
            if secrets::require(pack).is_err() || self.has_present_secrets(&snapshot).await? {
                return Ok(Some(snapshot));
            }
        }
        Ok(None)
    }

    async fn obtain_images(
        &self,
        pack: &Pack,
        report: &Reporter,
    ) -> Result<Vec<String>, ContainerError> {
        let mut images = Vec::new();
        for container in &pack.containers {
            images.push(self.obtain_image(pack, &container.image, report).await?);
        }
        Ok(images)
    }

    /// With a `snapshot` to make, the read-only volumes are its own.
    async fn first_start(
        &self,
        pack: &Arc<Pack>,
        images: &[String],
        snapshot: Option<&Group>,
        report: &Reporter,
    ) -> Result<(Replica, Vec<FirstVolumes>), ContainerError> {
        let (group, subnet) = match snapshot {
            Some(snapshot) => self.begin_copy(pack, Role::Preparing, &snapshot.id).await?,
            None => self.begin_copy(pack, Role::Pooled, "").await?,
        };
        let mut volumes = Vec::new();
        for (container, image) in pack.containers.iter().zip(images) {
            let holders = (&group, snapshot.unwrap_or(&group));
            volumes.push(self.first_volumes(holders, (pack, container), image, report).await?);
        }
        let sources =
            volumes.iter().map(|one| (one.part.image.clone(), one.mounts.clone())).collect();
        let launch =
            Launch { docker: self, pack, group, subnet, sources, setup: &pack.setup, report };
        Ok((launch.run().await?, volumes))
    }

    async fn make_snapshot(
        &self,
        pack: &Arc<Pack>,
        report: &Reporter,
    ) -> Result<Snapshot, ContainerError> {
        self.check_disk(pack).await?;
        let images = self.obtain_images(pack, report).await?;
        let group = self.group(&pack.name, names::SNAPSHOT_ROLE)?;
        let (copy, volumes) = self.first_start(pack, &images, Some(&group), report).await?;
        self.find_death(&pack.name, &copy.members).await?.map_or(Ok(()), Err)?;
        for (container, member) in pack.containers.iter().zip(&copy.members).rev() {
            announce(report, format!("Stopping {}", container.name));
            self.stop_cleanly(&copy, container, member).await?;
        }

        let version = version(pack, &images);
        let places = volumes.iter().flat_map(|one| &one.part.volumes);
        let objects = images.len() + places.filter(|place| place.read_only).count();
        let mut parts = Vec::new();
        for (member, volumes) in copy.members.iter().zip(volumes) {
            self.save_volumes(member, &volumes, report).await?;
            announce(report, format!("Taking the snapshot of {}", member.name));
            let Part { image: source, volumes } = volumes.part;
            let (revision, version) = (pack.revision.clone(), version.clone());
            let record = Record { revision, version, objects, source, volumes };
            let image = self.commit(&group, member, &record).await?;
            parts.push(Part { image, volumes: record.volumes });
        }
        group.keep()?;
        copy.remove().await;
        Ok(Snapshot { pack: pack.clone(), version, id: group.id.clone(), parts })
    }

    async fn stop_cleanly(
        &self,
        copy: &Replica,
        container: &Container,
        member: &Member,
    ) -> Result<(), ContainerError> {
        if let Some(stop) = &container.stop
            && let Err(error) =
                self.run(&member_for(&copy.members, stop)?.id, stop, stop.retry).await
            && timeout(END_AFTER_STOP_COMMAND, self.await_stop(member)).await.is_err()
        {
            return Err(error);
        }
        let seconds = container.stop_deadline.as_secs();
        let options = StopContainerOptions { t: seconds.try_into().ok(), signal: None };
        let stopped = self.patient().stop_container(&member.id, Some(options)).await;
        stopped.map_err(|error| {
            self.failure(&format!("stop the container `{}`", member.name), error)
        })?;
        let ending = match self.ending_of(member).await? {
            Some(Ending::Exited(_)) => return Ok(()),
            // The command has put its files in order, whatever its first process does.
            Some(Ending::Killed) if container.stop.is_some() => return Ok(()),
            other => other.unwrap_or(Ending::Restarted),
        };
        let logs = self.quote_output(std::slice::from_ref(member)).await;
        let (pack, container) = (copy.pack.name.clone(), member.name.clone());
        Err(match ending {
            Ending::Killed => ContainerError::UncleanStop { pack, container, seconds, logs },
            _ => ContainerError::Died { pack, container, ending, logs },
        })
    }

    /// The new image's name. With the last of them, the snapshot is complete.
    async fn commit(
        &self,
        snapshot: &Group,
        member: &Member,
        record: &Record,
    ) -> Result<String, ContainerError> {
        let pack = names::label(&snapshot.labels, names::PACK);
        let image = names::image(pack, &snapshot.id, &member.name);
        snapshot.objects.lock().images.push(image.clone());
        let record = serde_json::to_string(record).expect("a record is plain data");
        let (repo, tag) =
            image.split_once(':').map(|(repo, tag)| (repo.into(), tag.into())).unzip();
        let container = Some(member.id.clone());
        let options = CommitContainerOptions { container, repo, tag, ..Default::default() };
        let labels = Some(names::with(&snapshot.labels, [(names::RECORD, &record)]));
        let (api, config) = (self.patient(), ContainerConfig { labels, ..Default::default() });
        let committed = snapshot.call(async move { api.commit_container(options, config).await });
        let doing = format!("take the snapshot of `{}`", member.name);
        committed.await?.map(|_| image).map_err(|error| self.failure(&doing, error))
    }
}

fn require_startable(pack: &Pack) -> Result<(), ContainerError> {
    if pack.is_attached() {
        return Err(ContainerError::Failed(format!(
            "`{}` runs by itself at {}, so Tiltyard has nothing to start",
            pack.name, pack.address
        )));
    }
    secrets::require(pack)
}

fn version(pack: &Pack, images: &[String]) -> String {
    let revision: String = pack.revision.chars().take(12).collect();
    format!("{}@{revision}+{}", pack.name, hex::encode(&Sha256::digest(images.join(" "))[..6]))
}
