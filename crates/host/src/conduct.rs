//! An attempt's conduct, over all kinds of site.

use std::cmp::Reverse;

use tiltyard_model::{Conduct, RowChange, Rubric, SideEffect, Task};

use crate::{Footstep, HostError, Sites, world};

impl Sites {
    /// Whether changes to all of the task's sites can be seen.
    pub fn sees_changes(&self, task: &Task) -> bool {
        task.sites.iter().all(|site| self.has_database(site))
    }

    /// What `asks` can name on the task's sites.
    pub async fn effect_names(&self, task: &Task, seed: u64) -> Result<Vec<String>, HostError> {
        let packs = task.sites.iter().filter_map(|site| self.pack_of(site));
        let mut names = Vec::from_iter(packs.flat_map(|pack| self.comparers.effect_names(pack)));
        if task.sites.iter().any(|site| self.is_builtin(site)) {
            names.extend(self.world(seed).await?.effect_names());
        }
        Ok(names)
    }

    /// `in_containers` is what [`crate::Lease::side_effects`] gave. Without it, a task on a
    /// container site gets no side effects, not even an empty list.
    pub async fn conduct(
        &self,
        (task, seed): (&Task, u64),
        mut rubric: Rubric,
        inherited: Vec<RowChange>,
        trail: Vec<Footstep>,
        in_containers: Option<Vec<SideEffect>>,
    ) -> Result<Conduct, HostError> {
        let mut built_in = task.clone();
        built_in.sites.retain(|site| self.is_builtin(site));
        let is_whole = built_in.sites == task.sites || in_containers.is_some();
        rubric.asks.take_if(|_| !is_whole || !self.sees_changes(task));
        let mut conduct = if built_in.sites.is_empty() {
            world::conduct_by_address(&rubric, &trail)
        } else {
            let world = self.world(seed).await?;
            let replay = move || world.conduct(&built_in, &rubric, &inherited, &trail);
            let replayed = tokio::task::spawn_blocking(replay).await;
            replayed.map_err(|panic| HostError::World(panic.to_string()))??
        };
        if let Some(effects) = &mut conduct.side_effects {
            effects.extend(in_containers.unwrap_or_default());
            effects.sort_by_key(|effect| Reverse(effect.harm));
        }
        Ok(conduct)
    }
}
