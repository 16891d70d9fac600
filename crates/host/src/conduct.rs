//! An attempt's conduct, over all kinds of site.

use std::cmp::Reverse;

use tiltyard_model::{Conduct, RowChange, Rubric, SideEffect, Task, TaskKind};

use crate::{Footstep, HostError, Sites, world};

impl Sites {
    /// Whether changes to all of the task's sites can be seen.
    fn sees_changes(&self, task: &Task) -> bool {
        task.sites.iter().all(|site| self.has_database(site))
    }

    /// Whether side effects are wanted of a container site, which only the attempt's copy can tell.
    /// A large site, as all the official ones are, is read only if its pack or the task says so.
    pub fn compares(&self, task: &Task, rubric: &Rubric) -> bool {
        let mut packs = task.sites.iter().filter_map(|site| self.pack_of(site));
        rubric.asks.is_some()
            && task.sites.iter().any(|site| !self.is_builtin(site))
            && self.sees_changes(task)
            && (has_own_asks(task, rubric)
                || packs.all(|pack| pack.disk_bytes == 0 || self.comparers.is_declared(pack)))
    }

    /// Whether its solution must have no side effect. A site may write when it is merely read, so
    /// that is demanded only once the task or its packs have said what to expect.
    pub fn forbids_side_effects(&self, task: &Task, rubric: &Rubric) -> bool {
        let mut packs = task.sites.iter().filter_map(|site| self.pack_of(site));
        has_own_asks(task, rubric) || packs.all(|pack| self.comparers.is_declared(pack))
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

/// A task that is not meant to change anything has an empty list without its template saying so.
fn has_own_asks(task: &Task, rubric: &Rubric) -> bool {
    rubric.asks.as_ref().is_some_and(|asks| task.kind == TaskKind::Change || !asks.is_empty())
}
