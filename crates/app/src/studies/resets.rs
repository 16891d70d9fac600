//! How long participants will wait for a site that their last task changed.

use std::{collections::BTreeMap, time::Instant};

use tiltyard_model::{Task, TaskKind};

use super::{Protocol, Rehearsal, RehearsedSite, StudyTask};
use crate::{App, AppError, Catalog};

struct Timed {
    seconds: f64,
    /// How many clean copies stand ready while one is in use.
    spares: usize,
}

impl App {
    /// Changes nothing on the sites, but has each reset once.
    pub(super) async fn time_resets(
        &self,
        catalog: &Catalog,
        protocol: &Protocol,
        rehearsal: &mut Rehearsal,
    ) {
        let design = &protocol.design;
        for (site, task) in self.other_sites(catalog) {
            let share = f64::from(design.attempts_per_task) / f64::from(design.participants);
            let resets = changes(&protocol.practice, site) + changes(&protocol.tasks, site) * share;
            let timed = match self.time_reset(catalog, task, site).await {
                Ok(timed) => timed,
                Err(error) => {
                    rehearsal.problems.push(format!("`{site}` could not be had twice: {error}"));
                    continue;
                }
            };
            if timed.is_none() && resets > 0.0 {
                rehearsal.warnings.push(format!(
                    "Nothing resets `{site}`, so what one participant changes is there for the \
                     next. Give it a reset, or let Tiltyard run the site."
                ));
            }
            // A spare is replaced while the participant works.
            let pace = f64::from(design.expected_seconds.min(design.time_limit_seconds));
            let wait = |it: &Timed| (it.seconds - it.spares as f64 * pace).max(0.0) * resets;
            rehearsal.sites.push(RehearsedSite {
                site: site.to_owned(),
                reset_seconds: timed.as_ref().map(|it| it.seconds),
                session_wait_seconds: timed.as_ref().map_or(0.0, wait),
            });
        }
    }

    /// The attached and the container sites that can be had, each with one of its tasks.
    fn other_sites<'a>(&self, catalog: &'a Catalog) -> BTreeMap<&'a str, &'a Task> {
        let (attached, sites) = (self.settings.lock().sites.clone(), &catalog.sites);
        let builtin = sites.builtin_addresses();
        let ready = catalog.tasks.iter().filter(|task| catalog.missing_sites(task).is_empty());
        let used = ready.flat_map(|task| task.sites.iter().map(move |site| (&**site, &**task)));
        used.filter(|(site, _)| attached.contains_key(*site) || sites.pack_of(site).is_some())
            .filter(|(site, _)| !builtin.contains_key(*site))
            .collect()
    }

    /// Absent if nothing resets the site.
    async fn time_reset(
        &self,
        catalog: &Catalog,
        task: &Task,
        site: &str,
    ) -> Result<Option<Timed>, AppError> {
        let (sites, kind) = (vec![site.to_owned()], TaskKind::Change);
        let alone = Task { sites, kind, logins: Vec::new(), checks: Vec::new(), ..task.clone() };
        let seed = catalog.id.seed.unwrap_or_default();
        let first = catalog.sites.lease(&alone, seed).await?;
        if first.versions().iter().any(|version| version.shared_state) {
            return Ok(None);
        }
        let pool = catalog.sites.pack_of(site).map(|it| self.containers.pools.status(&it.name));
        let spares = pool.map_or(0, |pool| pool.ready + pool.starting);
        // A lease that is dropped counts as changed. The last one here is the first's replacement.
        let began = Instant::now();
        drop(first);
        for _ in 0..spares.max(1) {
            catalog.sites.lease(&alone, seed).await?;
        }
        Ok(Some(Timed { seconds: began.elapsed().as_secs_f64(), spares }))
    }
}

fn changes(tasks: &[StudyTask], site: &str) -> f64 {
    let on_site = tasks.iter().filter(|task| task.sites.iter().any(|it| it == site));
    on_site.filter(|task| task.kind == TaskKind::Change).count() as f64
}
