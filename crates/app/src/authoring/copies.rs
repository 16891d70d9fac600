//! Any task as a template's text, for its author to try and correct.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use tiltyard_draft::{Document, Edit};
use tiltyard_model::{AttemptId, AttemptStart, SuiteId, Task};
use tiltyard_score::Errata;
use tiltyard_task::{TaskSet, WEBARENA_SITES, reading::TextFile, written::template_of};

use crate::{
    App, AppError,
    catalog::{BUILTIN, locate},
    threads::try_blocking,
};

pub(crate) enum Original {
    /// Of the open suite.
    Task(String),
    Attempt(AttemptId),
}

pub(crate) struct TaskCopy {
    /// The file's stem. A template's draws depend on it.
    pub name: String,
    pub toml: String,
    pub seed: u64,
    pub instance: usize,
    /// The template's own file, if it is on disk.
    pub file: Option<PathBuf>,
}

type Addresses = BTreeMap<String, String>;

impl App {
    pub(crate) async fn copy_of(&self, original: Original) -> Result<TaskCopy, AppError> {
        let catalog = self.catalog();
        let mut addresses = Addresses::from_iter(
            WEBARENA_SITES.map(|site| (site.name.to_owned(), site.address.to_owned())),
        );
        addresses.extend(catalog.sites.addresses());
        let (task, suite) = match original {
            Original::Task(id) => (Task::clone(catalog.task(&id)?), catalog.id.clone()),
            Original::Attempt(id) => {
                let stored = self.store.attempt(id).await?;
                let missing = || AppError::NotFound(format!("there is no attempt {id}"));
                let start = stored.ok_or_else(missing)?.start;
                addresses.extend(addresses_in(&start));
                (start.task, start.suite)
            }
        };
        let packs = self.containers.shelf.packs();
        let is_named = suite.name == BUILTIN || packs.get(&suite.name).is_ok();
        let folder = self.author_folder();
        let sources = [
            (suite.name == catalog.id.name).then(|| catalog.source.clone()),
            is_named.then(|| suite.name.clone()),
            folder.ends_with(&suite.name).then(|| folder.to_string_lossy().into_owned()),
        ];
        let (data, scorer) = (self.options.data.clone(), self.scorer.lock().clone());
        let copy = move || {
            let sources = sources.into_iter().flatten().filter(|_| suite.seed.is_some());
            for source in sources {
                if let Ok((_, TaskSet::Templates(templates))) = locate(&data, &source, &packs)
                    && let Some(file) = templates.file_of(&task.template)
                {
                    return Ok(of_template(file, &task, &suite, &source));
                }
            }
            written_out(&task, &suite, &addresses, scorer.errata())
        };
        try_blocking(copy).await
    }
}

/// Where the attempt's built-in and attached sites were.
fn addresses_in(start: &AttemptStart) -> Addresses {
    let built_in = tiltyard_world::all_sites();
    let address = |site: &tiltyard_model::SiteVersion| {
        let host = built_in.iter().find(|it| it.name() == site.name).map(|it| it.host());
        let usual = host.map(|host| format!("http://{host}"));
        let usual = usual.filter(|it| start.task.start_urls.iter().any(|url| url.starts_with(it)));
        let attached = site.version.starts_with("http").then(|| site.version.clone());
        Some((site.name.clone(), attached.or(usual)?))
    };
    start.conditions.sites.iter().filter_map(address).collect()
}

fn of_template(file: &TextFile, task: &Task, suite: &SuiteId, source: &str) -> TaskCopy {
    // Shipped templates have relative names, which may happen to name a file here too.
    let path = Path::new(&file.name);
    let is_on_disk = source != BUILTIN && (path.is_absolute() || path.starts_with(source));
    let heading = comment(&format!("A copy of `{}`, from `{}`.", task.template, suite.name));
    // Its schema's path would lead nowhere from the copy.
    let schema = file.text.split_once('\n').filter(|(first, _)| first.starts_with("#:schema"));
    let text = schema.map_or(file.text.as_str(), |(_, rest)| rest);
    TaskCopy {
        name: task.template.rsplit('/').next().unwrap_or_default().to_owned(),
        toml: format!("{heading}{text}"),
        seed: suite.seed.unwrap_or_default(),
        instance: task.id.rsplit('.').next().and_then(|it| it.parse().ok()).unwrap_or_default(),
        file: path.canonicalize().ok().filter(|_| is_on_disk),
    }
}

/// An official task, or one whose template is not at hand. It begins as `fair` rules score it.
fn written_out(
    task: &Task,
    suite: &SuiteId,
    addresses: &Addresses,
    errata: &Errata,
) -> Result<TaskCopy, AppError> {
    let refuse = |why| AppError::Input(format!("task `{}` cannot be copied: {why}", task.id));
    let template = template_of(&errata.corrected(task), addresses).map_err(refuse)?;
    let mut notes = vec![format!("A copy of task `{}`, from `{}`.", task.id, suite.name)];
    if let Some(seed) = suite.seed {
        notes.push(format!(
            "Its template was not found, so this has no solution, and the values of seed {seed}."
        ));
    }
    notes.extend(errata.applied_to(task).into_iter().map(|erratum| match erratum.undecidable {
        true => format!("Its checks cannot be trusted: {}", erratum.reason),
        false => format!("With an erratum: {}", erratum.reason),
    }));

    let keys = template.as_object().into_iter().flatten();
    let set = |(key, value): (&String, &serde_json::Value)| Edit::Set {
        path: vec![key.as_str().into()],
        value: value.clone(),
    };
    let mut document = Document::default();
    document.apply(&Vec::from_iter(keys.map(set))).map_err(|error| refuse(error.to_string()))?;

    let plain = task.id.rsplit('/').next().unwrap_or_default();
    let plain = plain.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    Ok(TaskCopy {
        name: if suite.seed.is_some() { plain } else { format!("task-{plain}") },
        toml: comment(&notes.join("\n")) + document.text(),
        seed: suite.seed.unwrap_or_default(),
        instance: 0,
        file: None,
    })
}

fn comment(text: &str) -> String {
    let line = |line: &str| format!("# {}\n", line.replace(char::is_control, " "));
    text.lines().map(line).collect()
}
