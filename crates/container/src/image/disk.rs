//! Free space, checked before long work that would fill it.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use bollard::models::SystemInfo;
use tiltyard_pack::{Download, Image, Pack, VolumeContent};

use super::Network;
use crate::{ContainerError, Docker};

/// Where an engine that keeps its images in containerd usually has them.
const CONTAINERD_ROOT: &str = "/var/lib/containerd";

impl Docker {
    /// Refuses if the engine's disk has less free space than preparing `pack` takes.
    pub(crate) async fn check_disk(&self, pack: &Pack) -> Result<(), ContainerError> {
        if pack.disk_bytes == 0 {
            return Ok(());
        }
        let info = self.api.info().await.map_err(|error| self.failure("check the disk", error))?;
        let Some((root, free)) = engine_disk(&info) else { return Ok(()) };
        let needed = pack.disk_bytes.saturating_sub(self.bytes_present(pack).await?);
        if free >= needed {
            return Ok(());
        }
        Err(ContainerError::Failed(format!(
            "preparing `{}` takes {} more, but Docker's disk ({root}) has {} free; free some \
             space, for which `tiltyard sites prune` removes what no pack uses, or move Docker's \
             `data-root` to a larger disk",
            pack.name,
            size(needed),
            size(free)
        )))
    }

    /// How much of the pack's `disk` is spent already, or need not be.
    async fn bytes_present(&self, pack: &Pack) -> Result<u64, ContainerError> {
        let downloads = self.downloads(Network::Offline);
        let (mut images, mut files) = (HashSet::new(), HashMap::new());
        let mut count = |file: &Download, least: u64| {
            files.insert(file.file.clone(), downloads.bytes_present(file).max(least));
        };
        for container in &pack.containers {
            let image = self.inspect_source(pack, &container.image).await?.unwrap_or_default();
            let bytes = u64::try_from(image.size.unwrap_or(0)).unwrap_or(0);
            images.insert((image.id, bytes));
            if let Image::Load { archive, .. } = &container.image {
                // The archive of an image that is there is never downloaded.
                count(archive, bytes);
            }
            for content in container.volumes.iter().filter_map(|volume| volume.content.as_ref()) {
                let (VolumeContent::File(file) | VolumeContent::Archive { archive: file, .. }) =
                    content;
                count(file, 0);
            }
        }
        Ok(images.iter().map(|(_, bytes)| bytes).chain(files.values()).sum())
    }
}

/// The engine's folder and its free space, unless it is in a virtual machine or a container of
/// its own, where the same path means another disk.
fn engine_disk(info: &SystemInfo) -> Option<(&str, u64)> {
    let here = rustix::system::uname();
    let same = |theirs: &Option<String>, ours: &std::ffi::CStr| {
        theirs.as_ref().is_some_and(|theirs| theirs.as_bytes() == ours.to_bytes())
    };
    if !same(&info.name, here.nodename()) || !same(&info.kernel_version, here.release()) {
        return None;
    }
    let mut status = info.driver_status.iter().flatten().flatten();
    let in_containerd = status.any(|word| word.starts_with("io.containerd.snapshotter"));
    let roots = [info.docker_root_dir.as_deref(), in_containerd.then_some(CONTAINERD_ROOT)];
    let disks = roots.into_iter().flatten();
    disks.filter_map(|root| Some((root, free_bytes(root.as_ref())?))).max_by_key(|disk| disk.1)
}

pub(super) fn free_bytes(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

pub(super) fn size(bytes: u64) -> String {
    match bytes {
        1_000_000_000.. => format!("{:.1} GB", bytes as f64 / 1e9),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_disk_of_an_engine_on_this_machine_is_judged() {
        let here = rustix::system::uname();
        let local = SystemInfo {
            name: Some(here.nodename().to_string_lossy().into()),
            kernel_version: Some(here.release().to_string_lossy().into()),
            docker_root_dir: Some(env!("CARGO_MANIFEST_DIR").into()),
            ..Default::default()
        };
        assert!(engine_disk(&local).is_some());
        let desktop = SystemInfo { name: Some("docker-desktop".into()), ..local.clone() };
        assert_eq!(engine_disk(&desktop), None);
        let unseen = SystemInfo { docker_root_dir: Some("/no/such/folder".into()), ..local };
        assert_eq!(engine_disk(&unseen), None);
    }
}
