//! A bundle's tasks beside the whole suite that they are from.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use tiltyard_model::{Conditions, Run, Task};
use tiltyard_store::Store;
use tiltyard_task::Selection;

use super::WholeSuite;
use crate::{AppError, Catalog, Options, answers::catalog_for_scoring};

/// The store knows them, unless the run is from before it kept them.
pub(super) async fn task_ids(
    store: &Store,
    options: &Options,
    run: &Run,
) -> Result<Vec<String>, AppError> {
    if let Some(ids) = store.suite_task_ids(&run.suite.hash).await? {
        return Ok(ids);
    }
    let catalog = whole(options, run.suite.seed, BTreeMap::new()).await?;
    if catalog.id.hash != run.suite.hash {
        return Err(AppError::Input(format!(
            "to list the tasks that run {} lacks, its suite is needed as it was: name `{}` with `--tasks`",
            run.id, run.suite.name
        )));
    }
    Ok(catalog.whole_suite.into_iter().map(|task| task.id).collect())
}

/// How the bundle's tasks differ from those that `options` name. Each comes with its folder.
pub(super) async fn differences(
    options: &Options,
    stated: &WholeSuite,
    tasks: &[(String, Task, Conditions)],
) -> Result<Vec<String>, AppError> {
    // An attached site's version is its address, whose path is part of its tasks.
    let sites = tasks.iter().flat_map(|(_, _, conditions)| &conditions.sites);
    let attached = sites.filter(|site| site.version.starts_with("http"));
    let attached = attached.map(|site| (site.name.clone(), site.version.clone())).collect();
    let seed = stated.seed.as_ref().and_then(|seed| seed.parse().ok());
    let Catalog { id, rules, whole_suite, .. } = whole(options, seed, attached).await?;
    let name = &id.name;
    if id.hash != stated.hash {
        let (stated, given) = (&stated.hash, &id.hash);
        return Ok(vec![format!("its suite has the hash {stated}, but `{name}` has {given}")]);
    }
    let real: HashMap<_, _> = whole_suite.iter().map(|task| (&task.id, task)).collect();
    let mut differences = Vec::new();
    let sorted = |mut ids: Vec<String>| {
        ids.sort();
        ids
    };
    if rules != stated.rules
        || sorted(stated.task_ids.clone()) != sorted(real.keys().copied().cloned().collect())
    {
        differences
            .push(format!("its list of the suite's tasks, or its rules, are not `{name}`'s"));
    }
    for (folder, task, _) in tasks {
        if real.get(&task.id).is_none_or(|real| essence(real) != essence(task)) {
            differences.push(format!("{folder}: task {} is not as `{name}` has it", task.id));
        }
    }
    Ok(differences)
}

async fn whole(
    options: &Options,
    seed: Option<u64>,
    sites: BTreeMap<String, String>,
) -> Result<Catalog, AppError> {
    let mut options = Options { selection: Selection::default(), ..options.clone() };
    options.seed = seed.unwrap_or(options.seed);
    options.sites.extend(sites);
    catalog_for_scoring(&options).await
}

/// Without labels and hosts, which a suite's hash leaves out too.
fn essence(task: &Task) -> Value {
    let mut task = task.clone();
    task.checks.iter_mut().for_each(|check| check.label.clear());
    let mut value = json!(task);
    drop_hosts(&mut value);
    value
}

fn drop_hosts(value: &mut Value) {
    match value {
        Value::String(text) => {
            let in_host = |c: char| c.is_ascii_alphanumeric() || ".-:".contains(c);
            let secure = text.replace("https://", "http://");
            let mut parts = secure.split("http://");
            let first = parts.next().unwrap_or_default().to_owned();
            *text = parts.fold(first, |all, part| all + "//" + part.trim_start_matches(in_host));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_hosts),
        Value::Object(fields) => fields.values_mut().for_each(drop_hosts),
        _ => {}
    }
}
