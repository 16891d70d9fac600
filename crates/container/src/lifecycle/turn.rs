//! Lets one process at a time do a job for a pack. Processes may share no folder, so the token is
//! a volume in the engine: of all who create it, the first one's labels stick.

use std::time::Duration;

use bollard::models::VolumeCreateRequest;
use sha2::{Digest, Sha256};

use super::{
    announce,
    claim::Group,
    names::{self, label},
    owner::{Life, life},
    removal::Objects,
};
use crate::{ContainerError, Docker, Reporter, error::is_missing};

const PAUSE: Duration = Duration::from_millis(200);

impl Docker {
    /// The turn lasts until the group goes. It saves work, and nothing's soundness rests on it,
    /// so a holder that may or may not live is not waited for.
    pub(super) async fn await_turn(
        &self,
        pack: &str,
        job: &str,
        report: &Reporter,
    ) -> Result<Group, ContainerError> {
        let group = self.group(pack, names::TURN_ROLE)?;
        let key = hex::encode(&Sha256::digest(format!("{}\n{pack}", self.options.scope))[..6]);
        let name = names::container(pack, &key, job);
        loop {
            let request = VolumeCreateRequest {
                name: Some(name.clone()),
                labels: Some(group.labels.clone()),
                ..Default::default()
            };
            let (api, objects, id) = (self.api.clone(), group.objects.clone(), group.id.clone());
            let contend = group.call(async move {
                let name = api.create_volume(request).await?.name;
                let holder = api.inspect_volume(&name).await?.labels;
                let is_won = label(&holder, names::GROUP) == id;
                objects.lock().volumes.extend(is_won.then_some(name));
                Ok((!is_won).then_some(holder))
            });
            match contend.await?.map(|holder| holder.as_ref().map(life)) {
                Ok(None | Some(Life::Unknown)) => return Ok(group),
                Ok(Some(Life::Alive)) => announce(report, "Waiting for another start of the site"),
                Ok(Some(Life::Dead)) => {
                    let volumes = vec![name.clone()];
                    self.remove_objects(Objects { volumes, ..Default::default() }).await?;
                }
                Err(error) if is_missing(&error) => {}
                Err(error) => return Err(self.failure("create a volume", error)),
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}
