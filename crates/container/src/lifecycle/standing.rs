//! The copy for looking at, which outlives the process that starts it.

use bollard::query_parameters::RenameContainerOptions;

use super::{Holdings, Replica, Role, Snapshot, inventory::Held, names, removal::Objects};
use crate::{ContainerError, Docker, Reporter};

impl Docker {
    /// The standing copy, started unless it runs. One that has stopped, or that comes from
    /// another snapshot, is replaced.
    pub async fn start_standing(
        &self,
        snapshot: &Snapshot,
        report: &Reporter,
    ) -> Result<Replica, ContainerError> {
        let pack = &snapshot.pack;
        let turn = self.await_turn(&pack.name, "stand", report).await?;
        let holdings = self.holdings().await?;
        let found = standing(&holdings, &pack.name).find_map(|held| self.adopt(held, snapshot));
        let replica = match found {
            Some(replica) => replica,
            None => {
                self.remove_objects(standing_objects(&holdings, &pack.name)).await?;
                self.let_stand(self.start_as(Role::Standing, snapshot, report).await?).await?
            }
        };
        turn.remove().await;
        Ok(replica)
    }

    /// Whether there was one.
    pub async fn remove_standing(&self, pack: &str) -> Result<bool, ContainerError> {
        let objects = standing_objects(&self.holdings().await?, pack);
        Ok(self.remove_objects(objects).await?.containers > 0)
    }

    fn adopt(&self, held: &Held, snapshot: &Snapshot) -> Option<Replica> {
        let is_current = held.is_finished && held.label(names::SNAPSHOT) == snapshot.id;
        let copy = held.copy().filter(|copy| is_current && copy.running)?;
        Some(Replica {
            docker: self.clone(),
            pack: snapshot.pack.clone(),
            id: copy.id,
            members: copy.members,
            address: copy.address?,
            group: None,
        })
    }

    /// Until this is done, the copy goes with its process like any other.
    async fn let_stand(&self, mut replica: Replica) -> Result<Replica, ContainerError> {
        if let (Some(group), Some(last)) = (replica.group.take(), replica.members.last()) {
            let name = names::container(&replica.pack.name, &group.id, &last.name);
            let options = RenameContainerOptions { name: name + names::FINISHED_SUFFIX };
            group.objects.lock().containers.push(options.name.clone());
            let (api, id) = (self.api.clone(), last.id.clone());
            let renamed = group.call(async move { api.rename_container(&id, options).await });
            renamed.await?.map_err(|error| self.failure("rename a container", error))?;
            group.keep()?;
        }
        Ok(replica)
    }
}

fn standing<'a>(holdings: &'a Holdings, pack: &'a str) -> impl Iterator<Item = &'a Held> {
    holdings.groups.iter().filter(move |held| held.is_standing() && held.label(names::PACK) == pack)
}

fn standing_objects(holdings: &Holdings, pack: &str) -> Objects {
    standing(holdings, pack).collect()
}
