//! A running copy.

use std::{fmt, net::SocketAddr, sync::Arc, time::Duration};

use tiltyard_pack::{Command, Pack};

use super::{claim::Group, observe::Member};
use crate::{ContainerError, Docker, Output};

/// The engine reports a container's end a moment after that of the programs in it.
const DEATH_NOTICE: Duration = Duration::from_millis(500);

/// One running copy of a site: its containers, its network and its writable volumes. Dropping a
/// pooled one removes it in the background.
pub struct Replica {
    pub(super) docker: Docker,
    pub(super) pack: Arc<Pack>,
    pub(super) id: String,
    pub(super) members: Vec<Member>,
    pub(super) address: SocketAddr,
    /// Absent for a standing copy, which no process owns.
    pub(super) group: Option<Group>,
}

impl Replica {
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    /// Where its site answers, on loopback.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Runs it once, whatever its exit code.
    pub async fn exec(
        &self,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> Result<Output, ContainerError> {
        let id = &member_for(&self.members, command)?.id;
        let output = self.docker.exec(id, command, variables, input).await;
        self.docker.blame_death(&self.pack.name, &self.members, output).await
    }

    /// Runs it, again if it says so, and fails with its output unless it succeeds.
    pub async fn run(&self, command: &Command) -> Result<Output, ContainerError> {
        let id = &member_for(&self.members, command)?.id;
        let output = self.docker.run(id, command, command.retry).await;
        self.docker.blame_death(&self.pack.name, &self.members, output).await
    }

    /// `Ok` if all its containers have run since it started and its probe passes now. The error
    /// says which died and why, with its last lines, or what the probe got.
    pub async fn health(&self) -> Result<(), ContainerError> {
        self.docker.check_health(&self.pack, &self.members, Some(self.address)).await
    }

    /// Resolves, with the cause, when one of its containers stops.
    pub async fn died(&self) -> ContainerError {
        self.docker.await_death(&self.pack.name, &self.members).await
    }

    pub async fn remove(self) {
        if let Some(group) = &self.group {
            group.remove().await;
        } else if let Err(error) = self.docker.remove_standing(&self.pack.name).await {
            tracing::warn!(%error, "the standing copy could not be removed");
        }
    }
}

impl fmt::Debug for Replica {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} at {}", self.pack.name, self.id, self.address)
    }
}

impl Docker {
    /// A failure's cause is the end of a container, if one has ended.
    pub(super) async fn blame_death<T>(
        &self,
        pack: &str,
        members: &[Member],
        result: Result<T, ContainerError>,
    ) -> Result<T, ContainerError> {
        let Err(error) = result else { return result };
        tokio::time::timeout(DEATH_NOTICE, self.await_death(pack, members)).await.ok();
        Err(self.find_death(pack, members).await.ok().flatten().unwrap_or(error))
    }
}

pub fn member_for<'a>(
    members: &'a [Member],
    command: &Command,
) -> Result<&'a Member, ContainerError> {
    members.iter().find(|member| member.name == command.container).ok_or_else(|| {
        ContainerError::Failed(format!(
            "a command is for the container `{}`, which does not run; name one of the pack's \
             containers that has started by then",
            command.container
        ))
    })
}
