//! `tiltyard import`.

use std::{path::PathBuf, sync::Arc};

use clap::{Args, Subcommand};
use tiltyard_app::{
    AppError, Catalog, Options,
    importing::{self, ImportEntry, ImportRequest, Imported, NO_SUITE, SHORT_ID_CHARS, Source},
    wording::counted,
};
use tiltyard_model::ActorName;

use crate::output::{Output, note};

const MOST_ACTORS_NAMED: usize = 5;

#[derive(Args)]
pub(crate) struct ImportArgs {
    #[command(subcommand)]
    command: ImportCommand,
}

#[derive(Subcommand)]
enum ImportCommand {
    /// Read a table of results, or a folder of BrowserGym's
    ///
    /// A table is CSV, JSON Lines or a JSON array, with the columns actor, kind (human or agent),
    /// task and passed, and optionally template and seconds. Name the suite that the tasks are from
    /// with --tasks, to compare the results with attempts made here.
    Results {
        /// The table, or the folder
        file: PathBuf,

        /// Another name for its one actor
        #[arg(long, value_name = "NAME")]
        actor: Option<String>,
    },
    /// List the imports
    List,
    /// Take an import's results out of all reports
    Remove {
        /// The start of its id, or its file's name
        import: String,
    },
}

pub(crate) async fn import(
    options: &Options,
    args: &ImportArgs,
    names_suite: bool,
    output: Output,
) -> Result<(), AppError> {
    match &args.command {
        ImportCommand::Results { file, actor } => {
            let mut request = ImportRequest::of(Source::Path(file.clone()));
            request.actor.clone_from(actor);
            if names_suite {
                request.suite = Some(Arc::new(Catalog::open(options).await?));
            }
            for imported in importing::import_results(&options.data, request).await? {
                output.line(&imported, || outcome_text(&imported))?;
                imported.notes.iter().for_each(note);
            }
            Ok(())
        }
        ImportCommand::List => {
            let entries = importing::imports(&options.data).await?;
            if entries.is_empty() {
                note("Nothing has been imported. `tiltyard import results FILE` reads a table.");
            }
            entries.iter().try_for_each(|entry| output.line(entry, || entry_text(entry)))
        }
        ImportCommand::Remove { import } => {
            let entry = importing::remove_import(&options.data, import).await?;
            output.line(&entry, || format!("Removed {}", entry_text(&entry)))
        }
    }
}

fn outcome_text(imported: &Imported) -> String {
    let Imported { added, source, suite, n, passed, undecided, tasks, actors, .. } = imported;
    match added {
        true => {
            format!("Imported {source}: {}", held([*n, *passed, *undecided, *tasks], actors, suite))
        }
        false => format!("Nothing was added: the results in {source} are here already"),
    }
}

fn entry_text(entry: &ImportEntry) -> String {
    let ImportEntry { id, source, suite, n, passed, undecided, tasks, actors, .. } = entry;
    let held = held([*n, *passed, *undecided, *tasks], actors, suite);
    format!("{id:.SHORT_ID_CHARS$}  {source}: {held}")
}

fn held([n, passed, undecided, tasks]: [u32; 4], actors: &[ActorName], suite: &str) -> String {
    let names = match actors.len() {
        ..=MOST_ACTORS_NAMED => Vec::from_iter(actors.iter().map(|it| it.name.as_str())).join(", "),
        many => format!("{many} actors"),
    };
    let of_suite = if suite == NO_SUITE { String::new() } else { format!(" of {suite}") };
    let (results, tasks, failed) =
        (counted(n, "result"), counted(tasks, "task"), n - passed - undecided);
    format!(
        "{results} of {names} on {tasks}{of_suite} ({passed} pass, {failed} fail, {undecided} undecided)"
    )
}
