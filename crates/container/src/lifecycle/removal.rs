//! Removing objects from the engine.

use std::{ops::AddAssign, time::Duration};

use bollard::{
    errors::Error as ApiError,
    query_parameters::{RemoveContainerOptions, RemoveImageOptions, RemoveVolumeOptions},
};
use futures_util::{StreamExt, stream};

use super::inventory::Held;
use crate::{
    ContainerError, Docker,
    error::{is_missing, status},
};

const AT_ONCE: usize = 4;
const BUSY_PAUSE: Duration = Duration::from_millis(100);
/// Another process is removing the same container, which may be large.
const TRIES_WHILE_IN_PROGRESS: usize = 600;
/// The engine lets go of a volume or a network a moment after its container.
const TRIES_WHILE_IN_USE: usize = 10;

/// By name or id.
#[derive(Debug, Clone, Default)]
pub struct Objects {
    pub containers: Vec<String>,
    pub networks: Vec<String>,
    pub volumes: Vec<String>,
    pub images: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pruned {
    pub containers: usize,
    pub networks: usize,
    pub volumes: usize,
    pub images: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Container,
    Network,
    Volume,
    Image,
}

impl AddAssign for Pruned {
    fn add_assign(&mut self, more: Self) {
        self.containers += more.containers;
        self.networks += more.networks;
        self.volumes += more.volumes;
        self.images += more.images;
    }
}

impl<'a> FromIterator<&'a Held> for Objects {
    fn from_iter<I: IntoIterator<Item = &'a Held>>(groups: I) -> Self {
        let mut all = Self::default();
        for Held { objects, .. } in groups {
            all.containers.extend_from_slice(&objects.containers);
            all.networks.extend_from_slice(&objects.networks);
            all.volumes.extend_from_slice(&objects.volumes);
            all.images.extend_from_slice(&objects.images);
        }
        all
    }
}

impl Docker {
    /// Tries them all before it reports a failure. What somebody else's container uses stays.
    pub(super) async fn remove_objects(&self, objects: Objects) -> Result<Pruned, ContainerError> {
        let containers = self.remove_all(Kind::Container, objects.containers).await;
        // Images go before volumes, so that a snapshot is seen to be incomplete at once.
        let images = self.remove_all(Kind::Image, objects.images).await;
        let (networks, volumes) = tokio::join!(
            self.remove_all(Kind::Network, objects.networks),
            self.remove_all(Kind::Volume, objects.volumes)
        );
        Ok(Pruned {
            containers: containers?,
            networks: networks?,
            volumes: volumes?,
            images: images?,
        })
    }

    async fn remove_all(&self, kind: Kind, names: Vec<String>) -> Result<usize, ContainerError> {
        let removals = stream::iter(names).map(|name| self.remove_one(kind, name));
        let removed: Vec<_> = removals.buffer_unordered(AT_ONCE).collect().await;
        removed.into_iter().map(|removed| removed.map(usize::from)).sum()
    }

    /// Whether it was this call that removed it.
    async fn remove_one(&self, kind: Kind, name: String) -> Result<bool, ContainerError> {
        let mut tries = 0;
        loop {
            let error = match self.ask_to_remove(kind, &name).await {
                Ok(()) => return Ok(true),
                Err(error) if is_missing(&error) => return Ok(false),
                Err(error) => error,
            };
            tries += 1;
            let is_busy = matches!(status(&error), Some(403 | 409));
            let most_tries = match kind {
                Kind::Container if is_busy => TRIES_WHILE_IN_PROGRESS,
                _ if status(&error).is_some() => TRIES_WHILE_IN_USE,
                _ => 1,
            };
            if tries < most_tries {
                tokio::time::sleep(BUSY_PAUSE).await;
            } else if is_busy && !matches!(kind, Kind::Container) {
                tracing::debug!(name, %error, "in use, and so not removed");
                return Ok(false);
            } else {
                return Err(self.failure(&format!("remove `{name}`"), error));
            }
        }
    }

    async fn ask_to_remove(&self, kind: Kind, name: &str) -> Result<(), ApiError> {
        match kind {
            Kind::Container => {
                let options = RemoveContainerOptions { force: true, v: true, link: false };
                self.api.remove_container(name, Some(options)).await
            }
            Kind::Network => self.api.remove_network(name).await,
            Kind::Volume => self.patient().remove_volume(name, None::<RemoveVolumeOptions>).await,
            Kind::Image => {
                // Its parents may be the user's, even those without a name.
                let options = RemoveImageOptions { noprune: true, ..Default::default() };
                self.patient().remove_image(name, Some(options), None).await.map(drop)
            }
        }
    }
}
