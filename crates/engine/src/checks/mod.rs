//! Gathers the evidence that checks read: live while the actor works, and once more at the end.

mod helpers;
mod live;
mod pages;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use live::LiveChecks;
use tiltyard_browser::Session;
use tiltyard_model::{Reading, Rules, Source, Task};

use crate::side::Side;

type Readings = BTreeMap<usize, Reading>;

/// The readings that decide the verdict. Nothing is carried over from the live checks.
pub(crate) async fn final_readings(
    side: &Arc<Side>,
    task: &Arc<Task>,
    rules: Rules,
    actor: &Session,
    url: &str,
) -> Readings {
    let mut readings = query_readings(side, task).await;
    readings.extend(pages::read_final(side, task, rules, actor, url).await);
    readings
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
