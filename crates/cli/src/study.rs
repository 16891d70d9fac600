//! `tiltyard study`.

mod text;

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::Subcommand;
use serde_json::json;
use tiltyard_app::{
    App, AppError, Options,
    studies::{Design, RehearsedTask, SavedStudy},
};
use tokio_util::sync::CancellationToken;

use crate::{
    args::Jobs,
    output::{Output, note, progress_bar},
    oversight,
    progress::prepare_sites,
    stoppable, with,
};

#[derive(Subcommand)]
pub(crate) enum StudyCommand {
    /// Write a study file to edit, for the suite of `--tasks` and `--seed`
    New {
        /// The TOML file to write
        file: PathBuf,
    },
    #[command(flatten)]
    Design(DesignCommand),
    /// Show each participant's and each task's progress, and the attempts that look rushed or idle
    Progress(oversight::ProgressArgs),
    /// Leave an attempt or a participant out of the figures, with a reason
    Exclude(oversight::ExcludeArgs),
    /// Erase a participant for good
    Withdraw(oversight::WithdrawArgs),
}

#[derive(Subcommand)]
pub(crate) enum DesignCommand {
    /// Draw a study file's tasks, and store the study
    Add {
        /// A study file, such as `study new` writes
        file: PathBuf,
        /// In place of the study of the same name, unless that is frozen
        #[arg(long)]
        replace: bool,
        /// Show what it will give and cost, but store nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List the studies
    List,
    /// Show a study's design, what it will give and cost, and its codes
    Show {
        /// Its name or id
        study: String,
        /// Print it as a study file instead
        #[arg(long)]
        toml: bool,
    },
    /// Open every task of a study, confirm its logins and checks, and time its sites' resets
    Check {
        /// Its name or id
        study: String,
        #[command(flatten)]
        jobs: Jobs,
    },
    /// Freeze a study, and write it out for other machines
    Export {
        /// Its name or id
        study: String,
        /// The JSON file to write
        #[arg(long, value_name = "FILE")]
        out: String,
    },
    /// Add a study that another machine exported
    Import {
        /// The file that `study export` wrote
        file: PathBuf,
    },
    /// Delete a study that nobody took part in
    Delete {
        /// Its name or id
        study: String,
    },
}

/// `app` is opened only by the commands that need one.
pub(crate) async fn study(
    options: &Options,
    app: impl Future<Output = Result<Arc<App>, AppError>>,
    command: &StudyCommand,
    output: Output,
) -> Result<(), AppError> {
    match command {
        StudyCommand::New { file } => new(options, file, output),
        StudyCommand::Design(command) => {
            with(app, async |app| stoppable(design(&app, command, output)).await).await
        }
        StudyCommand::Progress(args) => oversight::progress(options, args, output).await,
        StudyCommand::Exclude(args) => oversight::exclude(options, args, output).await,
        StudyCommand::Withdraw(args) => oversight::withdraw(options, args, output).await,
    }
}

fn new(options: &Options, file: &Path, output: Output) -> Result<(), AppError> {
    let mut design = Design::example();
    // In the file, a relative path would start from the file's folder.
    let path = Path::new(&options.source).canonicalize().ok();
    design.suite = path.map_or_else(|| options.source.clone(), |path| path.display().to_string());
    design.seed = options.seed;
    let path = file.display().to_string();
    let written =
        File::create_new(file).and_then(|mut it| it.write_all(design.to_toml().as_bytes()));
    written.map_err(|error| AppError::Input(format!("cannot write {path}: {error}")))?;
    output.line(&json!({ "path": path }), || path.clone())?;
    note(format!("Edit it, and see what it will give with `tiltyard study add {path} --dry-run`."));
    Ok(())
}

async fn design(app: &App, command: &DesignCommand, output: Output) -> Result<(), AppError> {
    match command {
        DesignCommand::Add { file, replace, dry_run } => {
            add(app, file, *replace, *dry_run, output).await
        }
        DesignCommand::List => {
            let studies = app.study_entries().await?;
            if studies.is_empty() {
                note("There is no study yet. Begin one with `tiltyard study new FILE`.");
            }
            studies.iter().try_for_each(|study| output.line(study, || text::entry(study)))
        }
        DesignCommand::Show { study, toml } => {
            let study = app.study_detail(study).await?;
            output.line(&study, || match toml {
                true => study.toml.trim_end().to_owned(),
                false => format!("{}\n\n{}", text::study(&study), text::codes(&study.codes)),
            })
        }
        DesignCommand::Check { study, jobs } => check(app, study, jobs, output).await,
        DesignCommand::Export { study, out } => {
            let exported = app.export_study(study, out).await?;
            output.line(&exported, || exported.path.clone())?;
            note("The study is frozen. Give the file to `tiltyard study import` on each machine.");
            Ok(())
        }
        DesignCommand::Import { file } => print_saved(&app.import_study(file).await?, output),
        DesignCommand::Delete { study } => {
            let study = app.delete_study(study).await?;
            output.line(&study, || format!("Deleted `{}`.", study.name))
        }
    }
}

async fn add(
    app: &App,
    file: &Path,
    replace: bool,
    dry_run: bool,
    output: Output,
) -> Result<(), AppError> {
    let draft = app.draft_of_file(file).await?;
    let (protocol, name) = (&draft.protocol, draft.protocol.design.name.to_lowercase());
    if dry_run {
        let projection = protocol.projection();
        let data = json!({"hash": protocol.hash(), "protocol": protocol, "projection": projection});
        output.line(&data, || text::plan(protocol, &projection))?;
        note("Nothing was stored.");
        return Ok(());
    }
    let studies = app.study_entries().await?;
    let old = match studies.iter().find(|it| it.name.to_lowercase() == name) {
        Some(old) if replace || old.frozen_at_ms.is_some() => Some(app.study(&old.id).await?),
        Some(old) => {
            return Err(AppError::Input(format!(
                "there is a study `{}` already; add `--replace`, or give this one another name",
                old.name
            )));
        }
        None => None,
    };
    print_saved(&app.save_study(draft, old.as_ref()).await?, output)
}

fn print_saved(saved: &SavedStudy, output: Output) -> Result<(), AppError> {
    output.line(saved, || text::study(&saved.study))?;
    saved.notes.iter().for_each(note);
    Ok(())
}

async fn check(app: &App, named: &str, jobs: &Jobs, output: Output) -> Result<(), AppError> {
    let study = app.serve_study(named).await?;
    prepare_sites(app).await?;
    let bar = progress_bar(study.protocol.tasks.len() + study.protocol.practice.len());
    let report = |task: &RehearsedTask| {
        if !output.json {
            // The same fault is met again, and told, at the closing line.
            bar.suspend(|| output.line(task, || text::rehearsed(task))).ok();
        }
        bar.inc(1);
    };
    let rehearsal =
        app.rehearse(&study, jobs.jobs.into(), &CancellationToken::new(), &report).await;
    bar.finish_and_clear();
    let rehearsal = rehearsal?;
    output.line(&rehearsal, || text::rehearsal(&rehearsal))?;
    if rehearsal.ok {
        return Ok(());
    }
    Err(AppError::Failed(format!(
        "`{}` is not ready. Mend its sites, or leave tasks out with `skip` under `[sampling]`",
        study.name
    )))
}
