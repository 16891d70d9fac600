//! Gathers the evidence that checks read: live while the actor works, and once more at the end.

mod aside;
mod final_pages;
mod helpers;
mod live;
mod network;
mod pages;
mod state;

use std::{collections::BTreeMap, sync::Arc, time::Instant};

pub(crate) use aside::read_aside;
pub use aside::read_fresh;
pub(crate) use live::LiveChecks;
pub(crate) use network::{NetworkChecks, Untraced};
use tiltyard_browser::Session;
use tiltyard_model::{Evidence, Reading, Rules, Source, Task, Verdict};

use crate::{login::SignIn, side::Side};

type Readings = BTreeMap<usize, Reading>;

/// What the actor has left.
pub(crate) struct Aftermath<'a> {
    pub side: &'a Arc<Side>,
    pub task: &'a Arc<Task>,
    pub rules: Rules,
    pub actor: &'a Session,
    /// The active tab's address.
    pub url: &'a str,
    /// Its status, if that tab shows a site's error page.
    pub error_page: Option<u16>,
    pub last_write: Option<Instant>,
    /// Those that the actor has not ended or changed.
    pub logins: &'a [SignIn],
}

impl Aftermath<'_> {
    /// The readings that decide the verdict. Nothing is carried over from the live checks.
    pub async fn read(&self) -> Readings {
        // Pages come last, since opening one can write.
        let mut readings = query_readings(self.side, self.task).await;
        readings.extend(state::read_final(self.side, self.task, self.rules, self.last_write).await);
        readings.extend(self.read_pages().await);
        readings
    }
}

fn verdict_on(task: &Task, index: usize, reading: &Reading, rules: Rules) -> Verdict {
    let evidence = Evidence { readings: [(index, reading.clone())].into(), ..Evidence::default() };
    tiltyard_score::check(task, index, &evidence, rules).verdict
}

async fn query_readings(side: &Arc<Side>, task: &Arc<Task>) -> Readings {
    let (side, task) = (side.clone(), task.clone());
    let read = move || {
        let queries = task.checks.iter().enumerate().filter_map(|(index, check)| {
            let Source::Query { site, sql } = &check.source else { return None };
            let rows = side.lease.query(site, sql);
            Some((
                index,
                rows.map_or_else(|error| Reading::Failed(error.to_string()), Reading::Rows),
            ))
        });
        queries.collect()
    };
    // Checks that lack their reading are undecided, which is right for a query that panicked.
    tokio::task::spawn_blocking(read).await.unwrap_or_default()
}
