//! `tiltyard sites`.

mod own;

use std::sync::Arc;

use clap::{Subcommand, value_parser};
use indicatif::DecimalBytes;
use tiltyard_app::{
    App, AppError,
    views::{ProofResult, SiteAction, SiteCard, SiteState},
};

use crate::{
    output::{Output, note, word},
    progress::JobProgress,
};

#[derive(Subcommand)]
pub(crate) enum SitesCommand {
    /// List the packs, with each site's state
    List,
    /// Draft a pack for your own application, from an image, a Compose file or a URL
    New(own::NewArgs),
    /// Declare a host that a site's pages need, and let its attempts reach it
    Allow(own::AllowArgs),
    /// Prepare sites if need be, and start a copy of each to look at
    Up {
        /// Packs or their sites, as `sites list` names them
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Remove the copies that `sites up` started; the sites stay prepared
    Down {
        /// Packs or their sites, as `sites list` names them
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Replace the copies that `sites up` started with clean ones
    Reset {
        /// Packs or their sites, as `sites list` names them
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Show the latest output of a site's containers
    Logs {
        /// A pack or its site
        name: String,
        /// Of each container
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
        lines: u32,
    },
    /// Prove a pack: start, log in, read, change, reset, change gone
    Check {
        /// A pack or its site
        name: String,
    },
    /// Remove what Tiltyard made in Docker and no longer needs
    Prune {
        /// Remove these sites' snapshots instead
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Remove every site's snapshot too
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
}

pub(crate) async fn sites(
    app: &Arc<App>,
    command: &SitesCommand,
    output: Output,
) -> Result<(), AppError> {
    match command {
        SitesCommand::List => list(app, output).await,
        SitesCommand::New(args) => Box::pin(own::new(app, args, output)).await,
        SitesCommand::Allow(args) => own::allow(app, args, output).await,
        SitesCommand::Up { names } => change(app, names, SiteAction::Up, output).await,
        SitesCommand::Down { names } => down(app, names, output).await,
        SitesCommand::Reset { names } => change(app, names, SiteAction::Reset, output).await,
        SitesCommand::Logs { name, lines } => logs(app, name, *lines, output).await,
        SitesCommand::Check { name } => check(app, name, output).await,
        SitesCommand::Prune { names, all } if names.is_empty() => prune(app, *all, output).await,
        SitesCommand::Prune { names, .. } => change(app, names, SiteAction::Remove, output).await,
    }
}

async fn list(app: &App, output: Output) -> Result<(), AppError> {
    let view = app.sites().await;
    print(&view.sites, output)?;
    for broken in &view.broken {
        note(format!("warning: the pack `{}` cannot be read:\n{}", broken.name, broken.problem));
    }
    match (view.engine, view.engine_problem) {
        (_, Some(problem)) => note(format!("warning: {problem}")),
        (engine, None) => note(engine.unwrap_or_default()),
    }
    note(format!("Your own packs go in {}", view.folder));
    Ok(())
}

async fn down(app: &Arc<App>, names: &[String], output: Output) -> Result<(), AppError> {
    let mut others = Vec::new();
    for name in names {
        match app.take_down_stray_site(name).await? {
            true => note(format!("`{name}` is down. Its pack is gone or cannot be read.")),
            false => others.push(name.clone()),
        }
    }
    change(app, &others, SiteAction::Down, output).await
}

async fn change(
    app: &Arc<App>,
    names: &[String],
    action: SiteAction,
    output: Output,
) -> Result<(), AppError> {
    // A slip in the last name must not wait for the first site's download.
    names.iter().try_for_each(|name| app.require_pack(name))?;
    for name in names {
        job(app, name, action).await?;
    }
    let mut cards = app.sites().await.sites;
    cards.retain(|card| names.contains(&card.name));
    print(&cards, output)
}

async fn job(app: &Arc<App>, name: &str, action: SiteAction) -> Result<(), AppError> {
    JobProgress::during(async |report| app.do_site_job(name, action, report).await).await
}

fn print(cards: &[SiteCard], output: Output) -> Result<(), AppError> {
    let width = cards.iter().map(|card| card.name.len()).max().unwrap_or_default();
    cards.iter().try_for_each(|card| {
        output.line(card, || {
            let (name, state) = (&card.name, word(&card.state));
            format!("{name:<width$}  {state:<10}  {}", facts(card).join("; "))
        })
    })
}

fn facts(card: &SiteCard) -> Vec<String> {
    let is_large = card.state == SiteState::Unprepared && card.disk_bytes > 0;
    let facts = [
        Some(if card.state == SiteState::Running { &card.address } else { &card.title }.clone()),
        is_large.then(|| format!("needs {} of disk", DecimalBytes(card.disk_bytes))),
        (card.copies.total > 0).then(|| format!("copies for attempts: {}", card.copies.total)),
        card.memory_bytes.map(|bytes| format!("{} of memory", DecimalBytes(bytes))),
        card.attached.as_ref().map(|address| format!("tasks use the site attached at {address}")),
        card.problem.clone(),
    ];
    facts.into_iter().flatten().collect()
}

async fn logs(app: &App, name: &str, lines: u32, output: Output) -> Result<(), AppError> {
    let logs = app.site_logs(name, lines).await?;
    if logs.is_empty() {
        note(format!("No copy of `{name}` is there; `tiltyard sites up {name}` starts one."));
    }
    logs.iter().try_for_each(|log| {
        output.line(log, || format!("== {} ({})\n{}", log.container, log.copy, log.text.trim_end()))
    })
}

async fn check(app: &Arc<App>, name: &str, output: Output) -> Result<(), AppError> {
    let checked = job(app, name, SiteAction::Check).await;
    let steps = app.site_proof(name);
    for step in &steps {
        output.line(step, || {
            // The error that follows has a failure's detail.
            let detail = if step.result == ProofResult::Failed { "" } else { &step.detail };
            let (result, seconds) = (word(&step.result), step.seconds);
            format!("{result:<7}  {:<11} {seconds:>6.1} s  {detail}", step.step).trim_end().into()
        })?;
    }
    checked?;
    let skipped = steps.iter().filter(|step| step.result == ProofResult::Skipped);
    let skipped: Vec<_> = skipped.map(|step| step.step.as_str()).collect();
    note(match skipped.is_empty() {
        true => format!("`{name}` is proven."),
        false => format!("`{name}` passes, with these steps skipped: {}.", skipped.join(", ")),
    });
    Ok(())
}

async fn prune(app: &App, all: bool, output: Output) -> Result<(), AppError> {
    let pruned = if all { app.prune_all_sites().await? } else { app.prune_sites().await? };
    output.line(&pruned, || {
        format!(
            "Removed containers: {}, networks: {}, volumes: {}, images: {}",
            pruned.containers, pruned.networks, pruned.volumes, pruned.images
        )
    })
}
