//! What a take has done to its sites, and what checks read there or on fresh ones.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering},
};

use futures_util::FutureExt;
use tiltyard_browser::driver::Presence;
use tiltyard_data::DataChanges;
use tiltyard_engine::read_fresh;
use tiltyard_host::{Footstep, Lease};
use tiltyard_model::{Check, Evidence, Reading, RowChange, Source, Task, TaskKind};

use super::Take;
use crate::{App, AppError, Catalog, stage::await_turn};

const MOST_READINGS: usize = 200;

/// By site.
pub(crate) type ContainerChanges = BTreeMap<String, Result<Arc<DataChanges>, String>>;

/// The last that was read of what goes with the take's end.
#[derive(Default)]
pub(super) struct Remembered {
    changes: ContainerChanges,
    readings: Vec<(Source, Reading)>,
}

impl Take {
    /// The built-in sites answer queries even after the end.
    pub fn lease(&self) -> &Lease {
        self.insight.lease()
    }

    /// It moves whenever a check may read something else.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::SeqCst)
    }

    pub fn url(&self) -> String {
        self.insight.url()
    }

    /// From step 0.
    pub fn trail(&self) -> Vec<Footstep> {
        self.insight.trail()
    }

    /// The built-in sites' rows, in the order that they changed.
    pub fn changes(&self) -> Vec<RowChange> {
        self.trail().into_iter().flat_map(|step| step.changes).collect()
    }

    /// Since the first page was shown.
    pub async fn container_changes(&self) -> ContainerChanges {
        let mut now = ContainerChanges::new();
        for site in self.lease().compared_sites().into_iter().filter(|_| self.is_running()) {
            let changes = self.lease().data_changes(&site).boxed().await;
            now.insert(site, changes.map(Arc::new).map_err(|error| error.to_string()));
        }
        let kept = &mut self.remembered.lock().changes;
        for (site, changes) in &now {
            if changes.is_ok() || !kept.get(site).is_some_and(Result::is_ok) {
                kept.insert(site.clone(), changes.clone());
            }
        }
        if self.is_running() { now } else { kept.clone() }
    }

    /// The present state. After the end, what can no longer be read gives its last reading.
    pub async fn read(&self, checks: &[Check]) -> Evidence {
        let mut evidence = self.insight.read(checks).boxed().await;
        let kept = &mut self.remembered.lock().readings;
        for (index, reading) in &mut evidence.readings {
            let source = &checks[*index].source;
            let earlier = kept.iter().position(|(read, _)| read == source);
            match (&*reading, earlier) {
                (Reading::Failed(_), Some(at)) if !self.is_running() => {
                    *reading = kept[at].1.clone()
                }
                (Reading::Failed(_), _) => {}
                (_, Some(at)) => kept[at].1 = reading.clone(),
                (_, None) => kept.push((source.clone(), reading.clone())),
            }
        }
        kept.drain(..kept.len().saturating_sub(MOST_READINGS));
        evidence
    }
}

impl App {
    /// On sites of its own, after the login and on the task's start pages.
    pub(crate) async fn read_fresh(
        &self,
        catalog: &Catalog,
        task: &Task,
        checks: &[Check],
    ) -> Result<Evidence, AppError> {
        let task = Task { kind: TaskKind::Navigate, checks: checks.to_vec(), ..task.clone() };
        let task = Arc::new(task);
        self.require_sites(catalog, &task).await?;
        await_turn(catalog, &task).await?;
        // The author's laptop may have no Chromium, and their take is read in the webview too.
        let browser = match &self.webview {
            Some(webview) => webview.browser.clone(),
            None => self.browser(Presence::Offscreen).await?,
        };
        let setup = self.setup_in(browser, catalog, "", Presence::Offscreen);
        Ok(read_fresh(&catalog.sites, task, &setup).boxed().await?)
    }
}
