//! Results that were made elsewhere.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Serialize;
use tiltyard_import::{Batch, ReadResult};
pub use tiltyard_import::{MAX_FILE_BYTES, NO_SUITE};
use tiltyard_model::{ActorName, Verdict};
pub use tiltyard_store::imported::ImportEntry;
use tiltyard_store::{
    Store,
    imported::{Added, NewImport, NewResult, Overlap},
};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    App, AppError, Catalog, paths::pasted_path, settings::check_name, threads::try_blocking,
};

/// How much of an import's id is shown.
pub const SHORT_ID_CHARS: usize = 8;

pub enum Source {
    /// A table, or a folder of BrowserGym's.
    Path(PathBuf),
    Upload {
        name: String,
        bytes: Vec<u8>,
    },
}

#[non_exhaustive]
pub struct ImportRequest {
    pub source: Source,
    /// The suite that the tasks are from.
    pub suite: Option<Arc<Catalog>>,
    /// Another name for the source's one actor.
    pub actor: Option<String>,
}

/// What a source held on one suite.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Imported {
    pub id: String,
    /// False if the results were here already.
    pub added: bool,
    pub source: String,
    pub suite: String,
    pub suite_hash: String,
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
    pub tasks: u32,
    pub actors: Vec<ActorName>,
    /// What was skipped, assumed or replaced.
    pub notes: Vec<String>,
}

impl Source {
    /// A path that no shell has read: it may begin with `~`, or be in the quotes it was copied with.
    pub fn typed(path: &str) -> Self {
        Self::Path(pasted_path(path))
    }
}

impl ImportRequest {
    pub fn of(source: Source) -> Self {
        Self { source, suite: None, actor: None }
    }
}

impl App {
    pub async fn import_results(&self, request: ImportRequest) -> Result<Vec<Imported>, AppError> {
        let (source, batches) = read(request).await?;
        keep(&self.store, &source, batches).await
    }

    pub async fn imports(&self) -> Result<Vec<ImportEntry>, AppError> {
        Ok(self.store.imports().await?)
    }

    pub async fn remove_import(&self, id: &str) -> Result<ImportEntry, AppError> {
        let entry = self.imports().await?.into_iter().find(|entry| entry.id == id);
        let entry =
            entry.ok_or_else(|| AppError::NotFound(format!("there is no import `{id}`")))?;
        self.store.remove_import(id).await?;
        Ok(entry)
    }
}

/// Stores all of the source or nothing, and makes no data folder for a source that it refuses.
pub async fn import_results(
    data: &Path,
    request: ImportRequest,
) -> Result<Vec<Imported>, AppError> {
    let (source, batches) = read(request).await?;
    keep(&Store::open(data)?, &source, batches).await
}

pub async fn imports(data: &Path) -> Result<Vec<ImportEntry>, AppError> {
    Ok(if Store::exists(data) { Store::open(data)?.imports().await? } else { Vec::new() })
}

/// `name` is the start of an import's id, or the name of its source.
pub async fn remove_import(data: &Path, name: &str) -> Result<ImportEntry, AppError> {
    let (name, mut found) = (name.trim(), imports(data).await?);
    found.retain(|it| it.source == name || name.len() >= 4 && it.id.starts_with(name));
    let hint = "`tiltyard import list` gives their ids";
    match &found[..] {
        [entry] => {
            Store::open(data)?.remove_import(&entry.id).await?;
            Ok(entry.clone())
        }
        [] => Err(AppError::Input(format!("there is no import `{name}`; {hint}"))),
        many => Err(AppError::Input(format!("`{name}` names {} imports; {hint}", many.len()))),
    }
}

/// Gives the source's name too.
async fn read(request: ImportRequest) -> Result<(String, Vec<Batch>), AppError> {
    let work = move || {
        let ImportRequest { source, suite, actor } = request;
        let actor = actor.as_deref().map(check_name).transpose().map_err(AppError::Input)?;
        let (mut batches, path) = match source {
            Source::Path(path) => {
                (tiltyard_import::read_path(&path)?, path.canonicalize().unwrap_or(path))
            }
            Source::Upload { name, bytes } => {
                (tiltyard_import::read_table(&name, &bytes)?, name.into())
            }
        };
        if let (Some(catalog), [first, second, ..]) = (&suite, &batches[..]) {
            return Err(AppError::Input(format!(
                "the results are on `{}` and on `{}`, so they cannot all be on `{}`; import each \
                 suite's apart",
                first.suite, second.suite, catalog.id.name
            )));
        }
        for batch in &mut batches {
            if let Some(catalog) = &suite {
                batch.tie_to(&catalog.id, catalog.rules, &catalog.whole_suite)?;
            }
            if let Some(actor) = &actor {
                batch.rename_actor(actor)?;
            }
        }
        let name = path.file_name().unwrap_or(path.as_os_str());
        Ok((name.to_string_lossy().into_owned(), batches))
    };
    try_blocking(work).await
}

async fn keep(store: &Store, source: &str, batches: Vec<Batch>) -> Result<Vec<Imported>, AppError> {
    let (mut summaries, mut imports) = (Vec::new(), Vec::new());
    for mut batch in batches {
        drop_what_is_here(store, &mut batch).await?;
        let summary = summary(source, &batch);
        if summary.n > 0 {
            imports.push(new_import(&summary, batch));
        }
        summaries.push(summary);
    }
    let outcomes = store.add_imports(imports).await?;
    for (summary, added) in summaries.iter_mut().filter(|it| it.n > 0).zip(outcomes) {
        summary.added = added.is_some();
        summary.notes.extend(added.iter().flat_map(notes_on_other_imports));
    }
    Ok(summaries)
}

/// Of a table that Tiltyard exported.
async fn drop_what_is_here(store: &Store, batch: &mut Batch) -> Result<(), AppError> {
    let named = batch.results.iter().filter_map(|result| result.attempt).collect();
    let attempts = store.attempts_among(named).await?;
    skip(batch, "Attempts that this data folder has", |it| {
        it.attempt.is_some_and(|id| attempts.contains(&id))
    });
    let withdrawn = store.withdrawn_participants().await?;
    skip(batch, "Attempts of participants who have withdrawn", |it| {
        it.participant.as_ref().is_some_and(|id| withdrawn.contains(id))
    });
    if batch.results.iter().any(|it| it.was_imported) {
        let mut here = HashMap::<_, u32>::new();
        for result in store.imported_verdicts(&batch.suite_hash).await? {
            *here.entry(result).or_default() += 1;
        }
        skip(batch, "Imported results that this data folder has", |it| {
            let left = here.get_mut(&(it.actor.name.clone(), it.task.clone(), it.verdict));
            left.filter(|left| it.was_imported && **left > 0).map(|left| *left -= 1).is_some()
        });
    }
    Ok(())
}

fn skip(batch: &mut Batch, what: &str, mut is_skipped: impl FnMut(&ReadResult) -> bool) {
    let count = batch.results.extract_if(.., |it| is_skipped(it)).count();
    if count > 0 {
        batch.notes.push(format!("{what} were skipped: {count}."));
    }
}

fn summary(source: &str, batch: &Batch) -> Imported {
    let results = &batch.results;
    let count = |verdict| results.iter().filter(|it| it.verdict == verdict).count() as u32;
    let mut named = HashSet::new();
    let actors = results.iter().map(|it| &it.actor).filter(|actor| named.insert(&actor.name));
    let repeats = Some(batch.repeats()).filter(|count| *count > 0).map(|count| {
        format!("Results that repeat an actor's task, and count as further attempts: {count}.")
    });
    Imported {
        id: batch.id(),
        added: false,
        source: source.to_owned(),
        suite: batch.suite.clone(),
        suite_hash: batch.suite_hash.clone(),
        n: results.len() as u32,
        passed: count(Verdict::Pass),
        undecided: count(Verdict::Undecided),
        tasks: results.iter().map(|it| &it.task).collect::<HashSet<_>>().len() as u32,
        actors: actors.cloned().collect(),
        notes: batch.notes.iter().cloned().chain(repeats).collect(),
    }
}

fn new_import(summary: &Imported, batch: Batch) -> NewImport {
    let results = batch.results.into_iter().map(|it| NewResult {
        actor: it.actor,
        task: it.task,
        template: it.template,
        verdict: it.verdict,
        elapsed_ms: it.elapsed_ms,
        steps: it.steps,
        cost_usd: it.cost_usd,
        attempt: it.attempt,
        participant: it.participant,
    });
    NewImport {
        id: summary.id.clone(),
        source: summary.source.clone(),
        suite: batch.suite,
        suite_hash: batch.suite_hash,
        results: results.collect(),
    }
}

fn notes_on_other_imports(added: &Added) -> impl Iterator<Item = String> {
    let replaced = added.replaced.iter().map(|source| {
        format!("It holds all of the earlier import of `{source}`, and takes its place.")
    });
    let overlaps = added.overlaps.iter().map(|Overlap { id, source, pairs, .. }| {
        format!(
            "The earlier import `{id:.SHORT_ID_CHARS$}`, of `{source}`, has the same actors on the \
             same tasks ({pairs}). Both count, as repeats; if this one corrects it, remove it."
        )
    });
    replaced.chain(overlaps)
}
