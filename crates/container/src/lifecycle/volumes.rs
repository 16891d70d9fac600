//! Volumes: filling them for the first start, saving them in a snapshot, and copying them from it.
//!
//! A commit leaves volumes out. So the files of each writable one are put in the snapshot's image
//! under [`SAVED`], and a copy mounts its new volume there as well as in its place. The engine
//! fills an empty volume from the image, with owners and modes, so nothing runs in the container.

use std::io;

use bollard::{
    body_try_stream,
    models::{ContainerCreateBody, HostConfig, Mount, MountType, MountVolumeOptions},
    query_parameters::{DownloadFromContainerOptions, UploadToContainerOptions},
};
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use serde::{Deserialize, Serialize};
use tiltyard_pack::{Container, Pack, VolumeContent};

use super::{
    Part, Snapshot, announce, archive, claim::Group, launch::lost_image, names, observe::Member,
};
use crate::{ContainerError, Docker, Progress, Reporter, error::is_missing};

const SAVED: &str = "/.tiltyard";
/// Where a carrier has the shared volumes, which are not saved in the image.
const SHARED: &str = "/.tiltyard-shared";

/// Where a container has a volume. The pack's own come first, in their order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Place {
    pub path: String,
    pub read_only: bool,
}

/// A container's volumes at its first start.
pub struct FirstVolumes {
    pub part: Part,
    pub mounts: Vec<Mount>,
    /// A container that never runs, through which the engine reads and writes the volumes.
    carrier: Option<String>,
}

impl Place {
    fn carried_in(&self) -> &'static str {
        if self.read_only { SHARED } else { SAVED }
    }
}

impl Docker {
    /// Each container's image and mounts, for the copy that `group` is.
    pub(super) async fn sources_from_snapshot(
        &self,
        group: &Group,
        snapshot: &Snapshot,
    ) -> Result<Vec<(String, Vec<Mount>)>, ContainerError> {
        let pack = &snapshot.pack;
        let mut sources = Vec::new();
        for (container, part) in pack.containers.iter().zip(&snapshot.parts) {
            let mut mounts = Vec::new();
            for (number, place) in part.volumes.iter().enumerate() {
                let holder = if place.read_only { &snapshot.id } else { &group.id };
                let name = names::volume(&pack.name, holder, &container.name, number);
                if place.read_only {
                    // The engine would put an empty one in the place of one that is gone.
                    self.api.inspect_volume(&name).await.map_err(|error| {
                        match is_missing(&error) {
                            true => lost_image(&pack.name, part.image.clone()),
                            false => self.failure("look at a volume", error),
                        }
                    })?;
                } else {
                    group.objects.lock().volumes.push(name.clone());
                    mounts.push(mount(group, &name, format!("{SAVED}/{number}"), true));
                }
                let in_place = mount(group, &name, place.path.clone(), false);
                mounts.push(Mount { read_only: Some(place.read_only), ..in_place });
            }
            sources.push((part.image.clone(), mounts));
        }
        Ok(sources)
    }

    /// Makes the volumes that the pack and the image declare. The read-only ones go to `shared`.
    pub(super) async fn first_volumes(
        &self,
        (copy, shared): (&Group, &Group),
        (pack, container): (&Pack, &Container),
        image: &str,
        report: &Reporter,
    ) -> Result<FirstVolumes, ContainerError> {
        let places = self.places(container, image).await?;
        let content = |number: usize| container.volumes.get(number)?.content.as_ref();
        let (mut mounts, mut carried) = (Vec::new(), Vec::new());
        for (number, place) in places.iter().enumerate() {
            let holder = if place.read_only { shared } else { copy };
            let name = names::volume(&pack.name, &holder.id, &container.name, number);
            holder.objects.lock().volumes.push(name.clone());
            let in_place = mount(holder, &name, place.path.clone(), content(number).is_none());
            carried.push(in_place.clone());
            carried.push(mount(holder, &name, format!("{}/{number}", place.carried_in()), false));
            mounts.push(Mount { read_only: Some(place.read_only), ..in_place });
        }
        let mut carrier = None;
        if !places.is_empty() {
            let id = self.create_carrier(copy, container, image, carried).await?;
            for (number, place) in places.iter().enumerate() {
                if let Some(content) = content(number) {
                    self.fill(&id, place, number, content, report).await?;
                }
            }
            carrier = Some(id);
        }
        Ok(FirstVolumes {
            part: Part { image: image.to_owned(), volumes: places },
            mounts,
            carrier,
        })
    }

    /// Copies the writable volumes into the stopped container's own files.
    pub(super) async fn save_volumes(
        &self,
        member: &Member,
        volumes: &FirstVolumes,
        report: &Reporter,
    ) -> Result<(), ContainerError> {
        let any_writable = volumes.part.volumes.iter().any(|place| !place.read_only);
        // The engine cannot read from a container while it writes to the same one.
        let Some(carrier) = volumes.carrier.as_ref().filter(|_| any_writable) else {
            return Ok(());
        };
        let options = DownloadFromContainerOptions { path: SAVED.into() };
        let files = self.patient().download_from_container(carrier, Some(options));
        announce(report, format!("Saving the volumes of {}", member.name));
        self.upload(&member.id, "/", files.map_err(io::Error::other), "save a volume").await
    }

    async fn places(
        &self,
        container: &Container,
        image: &str,
    ) -> Result<Vec<Place>, ContainerError> {
        let inspected = self.api.inspect_image(image).await;
        let inspected = inspected.map_err(|error| self.failure("look at an image", error))?;
        let mut declared = inspected.config.and_then(|config| config.volumes).unwrap_or_default();
        declared.sort();
        let place = |path: &str, read_only| {
            let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
            Place { path: format!("/{}", parts.join("/")), read_only }
        };
        let mut places: Vec<_> =
            container.volumes.iter().map(|volume| place(&volume.path, volume.read_only)).collect();
        for more in declared.iter().map(|path| place(path, false)) {
            if places.iter().all(|place| place.path != more.path) {
                places.push(more);
            }
        }
        Ok(places)
    }

    async fn create_carrier(
        &self,
        copy: &Group,
        container: &Container,
        image: &str,
        mounts: Vec<Mount>,
    ) -> Result<String, ContainerError> {
        let body = ContainerCreateBody {
            image: Some(image.to_owned()),
            entrypoint: Some(vec!["never-started".into()]),
            host_config: Some(HostConfig {
                network_mode: Some("none".into()),
                mounts: Some(mounts),
                ..Default::default()
            }),
            ..Default::default()
        };
        self.create_container(copy, &format!("{}.files", container.name), body).await
    }

    async fn fill(
        &self,
        carrier: &str,
        place: &Place,
        number: usize,
        content: &VolumeContent,
        report: &Reporter,
    ) -> Result<(), ContainerError> {
        let (VolumeContent::File(download) | VolumeContent::Archive { archive: download, .. }) =
            content;
        let path = self.obtain_file(download, report).await?;
        let (report, stage) = (report.clone(), format!("Filling the volume {}", place.path));
        let progress = move |done, all| {
            report(Progress { stage: stage.clone(), detail: None, bytes: Some((done, all)) });
        };
        let (files, packed) = archive::pack(path, content.clone(), number.to_string(), progress);
        let doing = format!("fill the volume {}", place.path);
        let uploaded = self.upload(carrier, place.carried_in(), files, &doing).await;
        packed.await.and(uploaded)
    }

    async fn upload(
        &self,
        container: &str,
        folder: &str,
        files: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
        doing: &str,
    ) -> Result<(), ContainerError> {
        let options = UploadToContainerOptions { path: folder.into(), ..Default::default() };
        let api = self.patient();
        let upload = api.upload_to_container(container, Some(options), body_try_stream(files));
        upload.await.map_err(|error| self.failure(doing, error))
    }
}

/// The engine creates the volume if need be. With `from_image`, an empty one gets the image's files.
fn mount(holder: &Group, volume: &str, path: String, from_image: bool) -> Mount {
    Mount {
        typ: Some(MountType::VOLUME),
        source: Some(volume.to_owned()),
        target: Some(path),
        volume_options: Some(MountVolumeOptions {
            no_copy: Some(!from_image),
            labels: Some(holder.labels.clone()),
            ..Default::default()
        }),
        ..Default::default()
    }
}
