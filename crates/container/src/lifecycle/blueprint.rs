//! What the engine is told about each of a copy's containers.

use std::{collections::HashMap, net::Ipv4Addr};

use bollard::models::{
    ContainerCreateBody, EndpointIpamConfig, EndpointSettings, HealthConfig, HostConfig,
    HostConfigLogConfig, NetworkingConfig, PortBinding, RestartPolicy, RestartPolicyNameEnum,
};
use tiltyard_pack::Container;
use url::Url;

use super::{Role, Snapshot, launch::Launch, names};
use crate::{ContainerError, Docker, secrets};

const LOG_LIMITS: [(&str, &str); 2] = [("max-size", "5m"), ("max-file", "2")];

impl Launch<'_> {
    /// The port of the pack's address, for a standing copy.
    pub fn fixed_port(&self) -> Option<u16> {
        let is_standing = Role::of(&self.group.labels) == Some(Role::Standing);
        Url::parse(&self.pack.address).ok().filter(|_| is_standing)?.port_or_known_default()
    }

    pub fn describe(
        &self,
        position: usize,
        security: Vec<String>,
    ) -> Result<ContainerCreateBody, ContainerError> {
        let container = &self.pack.containers[position];
        let (image, mounts) = self.sources[position].clone();
        let network = names::network(&self.pack.name, &self.group.id);
        let port = container.port.map(|port| format!("{port}/tcp"));
        let binding = PortBinding {
            host_ip: Some(Ipv4Addr::LOCALHOST.to_string()),
            host_port: Some(self.fixed_port().map(|port| port.to_string()).unwrap_or_default()),
        };
        let host_config = HostConfig {
            network_mode: Some(network.clone()),
            port_bindings: port.clone().map(|port| HashMap::from([(port, Some(vec![binding]))])),
            // Nothing answers there, so no outside name resolves. Some engines then stay silent,
            // and a page that asks for one would hang for the resolver's usual ten seconds.
            dns: Some(vec![Ipv4Addr::LOCALHOST.to_string()]),
            dns_search: Some(vec![".".into()]),
            dns_options: Some(vec!["timeout:1".into(), "attempts:1".into()]),
            extra_hosts: Some(self.hosts(container)),
            mounts: Some(mounts),
            shm_size: container.shared_memory_bytes.and_then(|bytes| bytes.try_into().ok()),
            security_opt: Some(security),
            log_config: Some(HostConfigLogConfig {
                typ: Some("json-file".into()),
                config: Some(names::with(&HashMap::new(), LOG_LIMITS)),
            }),
            restart_policy: Some(RestartPolicy {
                name: Some(RestartPolicyNameEnum::NO),
                maximum_retry_count: None,
            }),
            ..Default::default()
        };
        let endpoint = EndpointSettings {
            aliases: Some(vec![container.name.clone()]),
            ipam_config: Some(EndpointIpamConfig {
                ipv4_address: self.addresses().nth(position).map(|address| address.to_string()),
                ..Default::default()
            }),
            ..Default::default()
        };
        let (position, count) = (position.to_string(), self.pack.containers.len().to_string());
        let order = [(names::POSITION, position.as_str()), (names::CONTAINERS, &count)];
        let (variables, command) = given_to(container)?;
        Ok(ContainerCreateBody {
            image: Some(image),
            hostname: Some(container.name.clone()),
            cmd: Some(command).filter(|command| !command.is_empty()),
            env: Some(variables),
            exposed_ports: port.map(|port| vec![port]),
            // The image's own check would only cost time, and might change the site.
            healthcheck: Some(HealthConfig {
                test: Some(vec!["NONE".into()]),
                ..Default::default()
            }),
            labels: Some(names::with(&HashMap::new(), order)),
            host_config: Some(host_config),
            networking_config: Some(NetworkingConfig {
                endpoints_config: Some(HashMap::from([(network, endpoint)])),
            }),
            ..Default::default()
        })
    }

    /// Of the containers, in their order. The gateway has the subnet's first.
    fn addresses(&self) -> impl Iterator<Item = Ipv4Addr> {
        self.subnet.hosts().skip(1)
    }

    /// With these in `/etc/hosts`, finding a partner does not wait on a busy engine's name server.
    fn hosts(&self, asking: &Container) -> Vec<String> {
        let partners = self.pack.containers.iter().zip(self.addresses());
        let partners = partners.filter(|(partner, _)| partner.name != asking.name);
        partners.map(|(partner, address)| format!("{}:{address}", partner.name)).collect()
    }
}

/// Its variables and its command, with their secrets.
fn given_to(container: &Container) -> Result<(Vec<String>, Vec<String>), ContainerError> {
    let variables = container.environment.iter().map(|(name, value)| format!("{name}={value}"));
    let variables = secrets::reveal_all(&Vec::from_iter(variables))?;
    Ok((variables, secrets::reveal_all(&container.command)?))
}

impl Docker {
    /// Whether its secrets are still those that it was set up with, which a database keeps.
    pub(super) async fn has_present_secrets(
        &self,
        snapshot: &Snapshot,
    ) -> Result<bool, ContainerError> {
        if snapshot.pack.secrets().is_empty() {
            return Ok(true);
        }
        for (container, part) in snapshot.pack.containers.iter().zip(&snapshot.parts) {
            let (variables, command) = given_to(container)?;
            let Some(then) = self.about_image(&part.image).await? else { continue };
            let is_same = variables.iter().all(|variable| then.environment.contains(variable));
            if !is_same || !command.is_empty() && command != then.command {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Under Docker's snap package, no container starts with `no-new-privileges`.
    pub(super) async fn security_options(&self) -> Result<Vec<String>, ContainerError> {
        let ask = || async {
            let info = self
                .api
                .info()
                .await
                .map_err(|error| self.failure("read the engine's settings", error))?;
            let is_snap = info.docker_root_dir.is_some_and(|root| root.starts_with("/var/snap/"));
            Ok(if is_snap { Vec::new() } else { vec!["no-new-privileges".to_owned()] })
        };
        self.claim.security_options.get_or_try_init(ask).await.cloned()
    }
}
