//! The names of the images that Tiltyard builds, and their removal.

use std::{
    collections::HashSet,
    time::{Duration, UNIX_EPOCH},
};

use bollard::{
    models::ImageSummary,
    query_parameters::{ListImagesOptions, RemoveImageOptions},
};
use sha2::{Digest, Sha256};
use tiltyard_pack::{Build, Image, Pack};

use super::build::Base;
use crate::{
    ContainerError, Docker, PruneScope,
    docker::{PACK_LABEL, SCOPE_LABEL},
    error::status,
    lifecycle::GROUP_LABEL,
};

/// An untagged image that is younger may be a step of a build that is under way.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

impl Docker {
    /// Also removes what failed builds left. An image stays while a container or a snapshot rests
    /// on it, or the user has given it a name. Pulled, loaded and local images are the user's.
    pub(crate) async fn remove_built_images(
        &self,
        scope: &PruneScope,
    ) -> Result<usize, ContainerError> {
        let mut labels = vec![format!("{SCOPE_LABEL}={}", self.options.scope)];
        let mut wanted = HashSet::new();
        match scope {
            PruneScope::All => {}
            PruneScope::Pack(name) => labels.push(format!("{PACK_LABEL}={name}")),
            PruneScope::Unused(packs) => {
                for pack in packs {
                    for container in &pack.containers {
                        if let Image::Build(build) = &container.image {
                            wanted.extend(self.present_tag(pack, build).await?);
                        }
                    }
                }
            }
        }
        let filters = Some([("label".to_owned(), labels)].into());
        let images =
            self.api.list_images(Some(ListImagesOptions { filters, ..Default::default() }));
        let mut removed = 0;
        for image in images.await.map_err(|error| self.failure("list images", error))? {
            let spared = matches!(scope, PruneScope::Unused(_)) && may_be_in_the_making(&image);
            if !spared && !is_from_a_copy(&image) {
                removed += usize::from(self.remove_built(&image, &wanted).await?);
            }
        }
        Ok(removed)
    }

    /// Its tag, unless its base has still to be pulled.
    pub(super) async fn present_tag(
        &self,
        pack: &Pack,
        build: &Build,
    ) -> Result<Option<String>, ContainerError> {
        let base = self.present_base(build).await?;
        let known = base.is_some() || build.bases.is_empty();
        Ok(known.then(|| self.built_tag(pack, build, base.as_ref())))
    }

    /// The pack's name counts, since the image is labelled with it.
    pub(super) fn built_tag(&self, pack: &Pack, build: &Build, base: Option<&Base>) -> String {
        let mut hash = Sha256::new();
        let mut add = |bytes: &[u8]| {
            hash.update((bytes.len() as u64).to_le_bytes());
            hash.update(bytes);
        };
        add(pack.name.as_bytes());
        add(base.map_or("", |base| &base.id).as_bytes());
        for file in build.context.iter() {
            add(file.path.as_bytes());
            add(&[u8::from(file.executable)]);
            add(&file.bytes);
        }
        self.built_prefix() + &hex::encode(&hash.finalize()[..12])
    }

    fn built_prefix(&self) -> String {
        format!("tiltyard-build-{}:", hex::encode(&Sha256::digest(&self.options.scope)[..6]))
    }

    async fn remove_built(
        &self,
        image: &ImageSummary,
        wanted: &HashSet<String>,
    ) -> Result<bool, ContainerError> {
        let prefix = self.built_prefix();
        let (mut stale, kept): (Vec<_>, Vec<_>) =
            tags(image).partition(|tag| tag.starts_with(&prefix) && !wanted.contains(*tag));
        // Removing by tag would only untag an image that a snapshot rests on. By id it is refused.
        if kept.is_empty() {
            stale.pop();
        }
        for tag in stale {
            self.remove_unless_used(tag).await?;
        }
        Ok(kept.is_empty() && self.remove_unless_used(&image.id).await?)
    }

    async fn remove_unless_used(&self, image: &str) -> Result<bool, ContainerError> {
        match self.patient().remove_image(image, None::<RemoveImageOptions>, None).await {
            Ok(_) => Ok(true),
            Err(error) if matches!(status(&error), Some(404 | 409)) => Ok(false),
            Err(error) => Err(self.failure("remove a built image", error)),
        }
    }
}

fn tags(image: &ImageSummary) -> impl Iterator<Item = &String> {
    image.repo_tags.iter().filter(|tag| *tag != "<none>:<none>")
}

fn may_be_in_the_making(image: &ImageSummary) -> bool {
    let made = UNIX_EPOCH + Duration::from_secs(image.created.unsigned_abs());
    tags(image).next().is_none() && made.elapsed().unwrap_or_default() < ABANDONED_AFTER
}

/// A snapshot, or a user's own commit. Both inherit a label that only copies have.
fn is_from_a_copy(image: &ImageSummary) -> bool {
    image.labels.contains_key(GROUP_LABEL)
}
