//! The built-in suite and its world. Both follow from the program and the seed alone, so they are
//! made once and then come from the [`Cache`], always together.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};
use tiltyard_host::{Sites, World};
use tiltyard_model::{Rubrics, Rules, Suite, SuiteId, Task};
use tiltyard_task::{Ground, TaskSet, TaskSource, Templates};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    AppError,
    cache::Cache,
    footing::Footing,
    threads::{blocking, try_blocking},
};

/// An entry is one line of this as JSON, then the world's database.
#[derive(PartialEq, Serialize, Deserialize)]
struct Kept {
    id: SuiteId,
    rules: Rules,
    tasks: Vec<Task>,
    rubrics: Rubrics,
}

/// It has tasks on every built-in site, so its world need not wait for its templates to be read.
pub(crate) fn site_names() -> BTreeSet<String> {
    tiltyard_world::all_sites().iter().map(|site| site.name().to_owned()).collect()
}

/// Afterwards `sites` has the world of `seed` ready.
pub(crate) async fn open(sites: &Arc<Sites>, seed: u64) -> Result<(Suite, Rubrics), AppError> {
    // A task of its own goes on while the caller's thread is busy opening the window.
    let opening = AbortOnDropHandle::new(tokio::spawn(recall_or_make(sites.clone(), seed)));
    opening.await.map_err(|panic| AppError::Failed(panic.to_string()))?
}

async fn recall_or_make(sites: Arc<Sites>, seed: u64) -> Result<(Suite, Rubrics), AppError> {
    let Some(cache) = Cache::of_this_program() else { return make(&sites, seed).await };
    let recalling = (cache.clone(), sites.clone());
    if let Some(recalled) = blocking(move || recall(&recalling.0, &recalling.1, seed)).await? {
        return Ok(recalled);
    }
    let (suite, rubrics) = make(&sites, seed).await?;
    let Suite { id, rules, tasks } = suite.clone();
    let kept = Kept { id, rules, tasks, rubrics: rubrics.clone() };
    let world = sites.world(seed).await?;
    // Only the end of the process waits for it.
    tokio::task::spawn_blocking(move || keep(&cache, seed, &kept, &world));
    Ok((suite, rubrics))
}

async fn make(sites: &Sites, seed: u64) -> Result<(Suite, Rubrics), AppError> {
    let used = site_names();
    let (footing, templates) =
        tokio::try_join!(Footing::of(&used, sites, seed), try_blocking(templates))?;
    // The addresses of attached sites are settings, which an entry must not depend on.
    let addresses = sites.builtin_addresses();
    try_blocking(move || {
        Ok(templates
            .instantiate_with_rubrics(&Ground { addresses: &addresses, ..footing.ground() })?)
    })
    .await
}

fn templates() -> Result<Templates, AppError> {
    match tiltyard_task::read(&TaskSource::Builtin)? {
        TaskSet::Templates(templates) => Ok(templates),
        TaskSet::WebArena(_) => unreachable!("only templates are built in"),
    }
}

fn recall(cache: &Cache, sites: &Sites, seed: u64) -> Option<(Suite, Rubrics)> {
    let entry = cache.read(&entry_name(seed))?;
    let mut reader = serde_json::Deserializer::from_slice(&entry).into_iter();
    let Kept { id, rules, tasks, rubrics } = reader.next()?.ok()?;
    sites.restore_world(seed, entry[reader.byte_offset()..].strip_prefix(b"\n")?).ok()?;
    Some((Suite { id, rules, tasks }, rubrics))
}

fn keep(cache: &Cache, seed: u64, kept: &Kept, world: &World) -> Option<()> {
    let mut entry = serde_json::to_vec(kept).ok()?;
    // JSON can bring a long fraction back a hair off.
    serde_json::from_slice(&entry).ok().filter(|again: &Kept| again == kept)?;
    entry.push(b'\n');
    world.append_database(&mut entry).ok()?;
    cache.write(&entry_name(seed), entry);
    Some(())
}

fn entry_name(seed: u64) -> String {
    format!("the built-in suite on seed {seed}")
}
