//! Reads the checks that ask a container site's pack about its state.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tiltyard_model::{Reading, Rules, Source, Task, Verdict};

use super::{Readings, verdict_on};
use crate::side::Side;

/// A site may finish a write this long after it has answered, as MediaWiki does with links.
pub(super) const LATE_WRITES: Duration = Duration::from_millis(1500);
const REREAD_PAUSE: Duration = Duration::from_millis(150);

pub(super) fn is_read_by(task: &Task) -> bool {
    task.checks.iter().any(|check| matches!(check.source, Source::State { .. }))
}

pub(super) async fn read(side: &Side, task: &Task) -> Readings {
    let queries = task.checks.iter().enumerate().filter_map(|(index, check)| {
        let Source::State { site, query, arguments } = &check.source else { return None };
        Some(async move {
            let rows = side.lease.state(site, query, arguments).await;
            (index, rows.map_or_else(|error| Reading::Failed(error.to_string()), Reading::Rows))
        })
    });
    join_all(Vec::from_iter(queries)).await.into_iter().collect()
}

/// Reads again while a check fails and the site may still be at work on the actor's last write.
pub(super) async fn read_final(
    side: &Side,
    task: &Task,
    rules: Rules,
    last_write: Option<Instant>,
) -> Readings {
    loop {
        let is_complete = last_write.is_none_or(|at| at.elapsed() >= LATE_WRITES);
        let readings = read(side, task).await;
        let mut verdicts = readings.iter().map(|(index, it)| verdict_on(task, *index, it, rules));
        if is_complete || verdicts.all(|verdict| verdict == Verdict::Pass) {
            return readings;
        }
        tokio::time::sleep(REREAD_PAUSE).await;
    }
}
