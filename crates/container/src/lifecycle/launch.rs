//! Creating and starting a copy's containers, until its site is ready.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use bollard::{
    errors::Error as ApiError,
    models::{ContainerCreateBody, Mount},
    query_parameters::CreateContainerOptions,
};
use ipnet::Ipv4Net;
use tiltyard_pack::{Command, Container, Pack};

use super::{
    Replica, Role, Snapshot, announce, claim::Group, names, observe::Member, probe::await_ready,
    replica::member_for,
};
use crate::{
    ContainerError, Docker, Reporter,
    error::{is_missing, status, tells_of_full_disk},
};

const PORT_TAKEN: [&str; 3] =
    ["address already in use", "port is already allocated", "ports are not available"];

/// A copy whose network is there, and whose containers are yet to be made.
pub struct Launch<'a> {
    pub docker: &'a Docker,
    pub pack: &'a Arc<Pack>,
    pub group: Group,
    pub subnet: Ipv4Net,
    /// The image and the mounts of each of the pack's containers.
    pub sources: Vec<(String, Vec<Mount>)>,
    pub setup: &'a [Command],
    pub report: &'a Reporter,
}

impl Docker {
    /// A pooled copy that has passed its probe.
    pub async fn start(&self, snapshot: &Snapshot) -> Result<Replica, ContainerError> {
        self.start_as(Role::Pooled, snapshot, &(Arc::new(|_| {}) as Reporter)).await
    }

    pub(super) async fn start_as(
        &self,
        role: Role,
        snapshot: &Snapshot,
        report: &Reporter,
    ) -> Result<Replica, ContainerError> {
        let pack = &snapshot.pack;
        let (group, subnet) = self.begin_copy(pack, role, &snapshot.id).await?;
        let sources = self.sources_from_snapshot(&group, snapshot).await?;
        Launch { docker: self, pack, group, subnet, sources, setup: &[], report }.run().await
    }

    /// From here on, `snapshot` counts as in use.
    pub(super) async fn begin_copy(
        &self,
        pack: &Pack,
        role: Role,
        snapshot: &str,
    ) -> Result<(Group, Ipv4Net), ContainerError> {
        let mut group = self.group(&pack.name, role.label())?;
        group.labels.insert(names::SNAPSHOT.into(), snapshot.into());
        let subnet = self.create_network(&group, &pack.name, pack.containers.len()).await?;
        Ok((group, subnet))
    }

    /// The engine starts on it at once. The future gives the container's id.
    pub(super) fn create_container(
        &self,
        group: &Group,
        name: &str,
        mut body: ContainerCreateBody,
    ) -> impl Future<Output = Result<String, ContainerError>> + use<> {
        let pack = names::label(&group.labels, names::PACK).to_owned();
        let full_name = names::container(&pack, &group.id, name);
        group.objects.lock().containers.push(full_name.clone());
        let labels = body.labels.get_or_insert_default();
        labels.extend(names::with(&group.labels, [(names::CONTAINER, name)]));
        let (docker, name) = (self.clone(), name.to_owned());
        let call = group.call(async move {
            let image = body.image.clone().unwrap_or_default();
            let options = CreateContainerOptions { name: Some(full_name), ..Default::default() };
            // Its volumes are filled within this call.
            match docker.patient().create_container(Some(options), body).await {
                Ok(created) => Ok(created.id),
                Err(error) if is_missing(&error) => Err(lost_image(&pack, image)),
                Err(error) => Err(docker.failure(&format!("create the container `{name}`"), error)),
            }
        });
        async move { call.await? }
    }
}

pub fn lost_image(pack: &str, image: String) -> ContainerError {
    let remedy =
        format!("some of it was removed, so make it again with `tiltyard sites up {pack}`");
    ContainerError::MissingImage { image, remedy }
}

impl Launch<'_> {
    pub async fn run(self) -> Result<Replica, ContainerError> {
        let (docker, pack) = (self.docker, self.pack);
        let security = docker.security_options().await?;
        let bodies = (0..pack.containers.len()).map(|at| self.describe(at, security.clone()));
        let bodies = bodies.collect::<Result<Vec<_>, _>>()?;
        // Later containers are created while earlier ones start.
        let creations: Vec<_> = (pack.containers.iter().zip(bodies))
            .map(|(container, body)| docker.create_container(&self.group, &container.name, body))
            .collect();
        let (mut members, mut port) = (Vec::new(), None);
        for (container, creation) in pack.containers.iter().zip(creations) {
            announce(self.report, format!("Starting {}", container.name));
            let (member, published) = self.start(container, creation.await?).await?;
            members.push(member);
            port = port.or(published);
            if let Some(ready) = &container.ready {
                self.watching(&members, self.await_command(&members, ready)).await?;
            }
        }
        let address = self.watching(&members, self.finish(&members, port)).await?;
        let (docker, pack, id) = (docker.clone(), pack.clone(), self.group.id.clone());
        Ok(Replica { docker, pack, id, members, address, group: Some(self.group) })
    }

    /// Also gives the port on which it is published.
    async fn start(
        &self,
        container: &Container,
        id: String,
    ) -> Result<(Member, Option<u16>), ContainerError> {
        let (api, target) = (self.docker.api.clone(), id.clone());
        let start = async move {
            api.start_container(&target, None).await?;
            api.inspect_container(&target, None).await
        };
        let seen = self.group.call(start).await?.map_err(|error| self.refusal(container, error))?;
        let ports = seen.network_settings.and_then(|settings| settings.ports).unwrap_or_default();
        let port =
            ports.into_values().flatten().flatten().find_map(|one| one.host_port?.parse().ok());
        let started = seen.state.and_then(|state| state.started_at);
        Ok((Member { name: container.name.clone(), id, started }, port))
    }

    fn refusal(&self, container: &Container, error: ApiError) -> ContainerError {
        let (pack, name, text) = (self.pack.name.clone(), &container.name, error.to_string());
        let is_taken = PORT_TAKEN.iter().any(|sign| text.to_lowercase().contains(sign));
        if let Some(port) = self.fixed_port().filter(|_| is_taken) {
            return ContainerError::PortTaken { pack, port };
        }
        let is_packs_fault = status(&error) == Some(400);
        match self.docker.failure(&format!("start the container `{name}` of `{pack}`"), error) {
            ContainerError::Refused { doing, message } if is_packs_fault => {
                ContainerError::Failed(format!(
                    "could not {doing}: the Docker Engine says \"{message}\"; correct its \
                     `command` or its image in the pack"
                ))
            }
            other => other,
        }
    }

    /// Ends the work as soon as a container does.
    async fn watching<T>(
        &self,
        members: &[Member],
        work: impl Future<Output = Result<T, ContainerError>>,
    ) -> Result<T, ContainerError> {
        tokio::select! {
            result = work => self.docker.blame_death(&self.pack.name, members, result).await,
            death = self.docker.await_death(&self.pack.name, members) => Err(death),
        }
    }

    async fn await_command(
        &self,
        members: &[Member],
        ready: &Command,
    ) -> Result<(), ContainerError> {
        let name = &ready.container;
        let (last, output) =
            match self.docker.run(&member_for(members, ready)?.id, ready, true).await {
                Err(ContainerError::CommandFailed { code, output, .. }) => {
                    (format!("the `ready` command of `{name}` fails with exit code {code}"), output)
                }
                Err(ContainerError::CommandTimedOut { output, .. }) => {
                    (format!("the `ready` command of `{name}` does not finish"), output)
                }
                other => return other.map(drop),
            };
        let logs = output + &self.docker.quote_output(members).await;
        Err(self.never_ready(ready.deadline.as_secs(), last, logs))
    }

    /// All that follows the containers' start.
    async fn finish(
        &self,
        members: &[Member],
        port: Option<u16>,
    ) -> Result<SocketAddr, ContainerError> {
        let pack = self.pack;
        for (stage, commands) in
            [("Setting up", self.setup), ("Finishing the start", &pack.after_start)]
        {
            for (done, command) in commands.iter().enumerate() {
                announce(self.report, format!("{stage} (step {} of {})", done + 1, commands.len()));
                self.docker.run(&member_for(members, command)?.id, command, command.retry).await?;
            }
        }
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port.ok_or_else(|| {
            ContainerError::Failed(format!(
                "the Docker Engine published no port for `{}`; see that its bridge networks work",
                pack.name
            ))
        })?));
        announce(self.report, "Waiting for the site to answer");
        let Err(last) = await_ready(&pack.ready, address).await else { return Ok(address) };
        let logs = self.docker.quote_output(members).await;
        Err(self.never_ready(pack.ready.deadline.as_secs(), last, logs))
    }

    fn never_ready(&self, seconds: u64, last: String, logs: String) -> ContainerError {
        let pack = self.pack.name.clone();
        if tells_of_full_disk(&logs) {
            return ContainerError::DiskFull { doing: format!("start `{pack}`"), output: logs };
        }
        ContainerError::NeverReady { pack, seconds, last, logs }
    }
}
