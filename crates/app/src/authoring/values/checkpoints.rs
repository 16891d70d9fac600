//! Whether each checkpoint is reached at the start, and by the author's take.

use serde_json::{Map, Value};
use tiltyard_host::{Footstep, World};
use tiltyard_model::{Checkpoint, Rubric, Sign, Task, Verdict, WorldQuery};

use super::{CheckReading, CheckValue, list_of};
use crate::authoring::{Take, drafts::DraftInstance};

pub(super) async fn values(
    instance: &DraftInstance,
    template: &Value,
    take: Option<&Take>,
) -> Vec<CheckValue> {
    if instance.checkpoints.is_empty() {
        return Vec::new();
    }
    let world =
        instance.catalog.sites.world(instance.seed).await.map_err(|error| error.to_string());
    let (task, trail) = (instance.task.clone(), take.map(Take::trail));
    let (checkpoints, written) =
        (instance.checkpoints.clone(), Value::from(list_of(template, "checkpoint").to_vec()));
    let each = move || {
        let value = |(at, made): (usize, &Result<Checkpoint, String>)| {
            let checkpoint = match made {
                Ok(checkpoint) => checkpoint,
                Err(cause) => return CheckValue::unmade(&written[at], cause),
            };
            let world = || world.as_deref().map_err(String::clone);
            let now = trail
                .as_ref()
                .map(|trail| world().and_then(|world| is_reached(world, &task, checkpoint, trail)));
            CheckValue {
                label: checkpoint.label.clone(),
                expected: match &checkpoint.sign {
                    Sign::Visited(addresses) => format!("A visit to {}", addresses.join(" or ")),
                    Sign::Holds { .. } => "Its query gives a true value".to_owned(),
                },
                fresh: Some(reading(world().and_then(|world| is_free(world, &task, checkpoint)))),
                now: now.map(reading),
                ..CheckValue::default()
            }
        };
        checkpoints.iter().enumerate().map(value).collect()
    };
    tokio::task::spawn_blocking(each).await.expect("reading checkpoints does not panic")
}

fn is_reached(
    world: &World,
    task: &Task,
    checkpoint: &Checkpoint,
    trail: &[Footstep],
) -> Result<bool, String> {
    let mut rubric = Rubric::default();
    rubric.checkpoints.push(checkpoint.clone());
    let conduct = world.conduct(task, &rubric, &[], trail).map_err(|error| error.to_string())?;
    Ok(conduct.checkpoints.iter().all(|result| result.reached))
}

/// A replay asks a checkpoint's query only after a change, so on the fresh state it is asked here.
fn is_free(world: &World, task: &Task, checkpoint: &Checkpoint) -> Result<bool, String> {
    let Sign::Holds { sql } = &checkpoint.sign else {
        let url = task.start_urls.first().cloned().unwrap_or_default();
        return is_reached(world, task, checkpoint, &[Footstep { url, changes: Vec::new() }]);
    };
    let fresh = world.copy().map_err(|error| error.to_string())?;
    let found = fresh.query(sql, &Map::new()).map_err(|error| error.0)?;
    Ok(
        matches!(&found.rows[..], [row] if row.first().and_then(Value::as_f64).is_some_and(|it| it != 0.0)),
    )
}

fn reading(reached: Result<bool, String>) -> CheckReading {
    let (verdict, value) = match reached {
        Ok(true) => (Verdict::Pass, "Reached"),
        Ok(false) => (Verdict::Fail, "Not reached"),
        Err(_) => (Verdict::Undecided, "(not read)"),
    };
    CheckReading { verdict, value: value.to_owned(), note: None, fault: reached.err() }
}
