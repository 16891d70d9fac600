//! What an image says of itself, for drafting a pack.

use super::Network;
use crate::{ContainerError, Docker, Reporter};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct AboutImage {
    /// TCP only, in order.
    pub ports: Vec<u16>,
    pub volumes: Vec<String>,
    /// Each is `NAME=value`.
    pub environment: Vec<String>,
    /// Its entry point, and then its command.
    pub entrypoint: Vec<String>,
    pub command: Vec<String>,
    /// It came from a registry, so that another machine can pull it.
    pub is_published: bool,
}

impl Docker {
    /// `None` if the engine does not have it.
    pub async fn about_image(&self, name: &str) -> Result<Option<AboutImage>, ContainerError> {
        let Some(image) = self.inspect_named(name).await? else { return Ok(None) };
        let config = image.config.unwrap_or_default();
        let tcp = |port: &String| port.strip_suffix("/tcp").unwrap_or(port).parse().ok();
        let mut ports = Vec::from_iter(config.exposed_ports.iter().flatten().filter_map(tcp));
        let mut volumes = config.volumes.unwrap_or_default();
        ports.sort_unstable();
        volumes.sort();
        Ok(Some(AboutImage {
            ports,
            volumes,
            environment: config.env.unwrap_or_default(),
            entrypoint: config.entrypoint.unwrap_or_default(),
            command: config.cmd.unwrap_or_default(),
            is_published: image.repo_digests.is_some_and(|digests| !digests.is_empty()),
        }))
    }

    pub async fn pull_image(&self, name: &str, report: &Reporter) -> Result<(), ContainerError> {
        self.pull(Network::from_environment(), name, None, report).await.map(drop)
    }
}
