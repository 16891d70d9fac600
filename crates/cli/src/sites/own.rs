//! `tiltyard sites new` and `sites allow`.

use std::sync::Arc;

use clap::{ArgGroup, Args, value_parser};
use serde_json::json;
use tiltyard_app::{
    App, AppError,
    authoring::sites::{
        HostAccess, HostChoice, NewSite, SiteDraft, SiteDraftRequest, SiteSource, VariableSource,
    },
};

use crate::{
    output::{Output, note},
    progress::JobProgress,
};

#[derive(Args)]
#[command(group(ArgGroup::new("from").required(true).args(["image", "compose", "url"])))]
pub(crate) struct NewArgs {
    /// What tasks will call the site
    name: String,
    /// An image that serves the whole site
    #[arg(long)]
    image: Option<String>,
    /// A Compose file, or its folder
    #[arg(long, value_name = "FILE")]
    compose: Option<String>,
    /// An application that is already running; it is also attached in the settings
    #[arg(long)]
    url: Option<String>,
    /// The Compose service that serves the site [default: guessed]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["image", "url"])]
    service: Option<String>,
    /// A Compose profile whose services are needed too
    #[arg(long = "profile", value_name = "NAME", conflicts_with_all = ["image", "url"])]
    profiles: Vec<String>,
    /// The port at which its container serves HTTP [default: guessed]
    #[arg(long, value_name = "PORT", conflicts_with = "url", value_parser = value_parser!(u16).range(1..))]
    container_port: Option<u16>,
    /// Do not pull, start or visit it to read its first page
    #[arg(long)]
    no_start: bool,
    /// Print the pack, and write nothing
    #[arg(long)]
    print: bool,
}

#[derive(Args)]
pub(crate) struct AllowArgs {
    /// The pack
    name: String,
    /// Such as https://cdn.example.com
    origin: String,
    /// It may be on this machine or a private network
    #[arg(long, conflicts_with_all = ["alias", "revoke"])]
    nearby: bool,
    /// Have the site itself answer under this name, so that nothing leaves the machine
    #[arg(long, conflicts_with = "revoke")]
    alias: bool,
    /// Refuse it again, and take it out of the pack
    #[arg(long)]
    revoke: bool,
    /// For a shipped pack: make one of your own that extends it
    #[arg(long)]
    extend: bool,
}

pub(super) async fn new(app: &Arc<App>, args: &NewArgs, output: Output) -> Result<(), AppError> {
    let source = match (args.image.clone(), args.compose.clone()) {
        (Some(image), _) => SiteSource::Image { image },
        (_, Some(path)) => SiteSource::Compose { path, profiles: args.profiles.clone() },
        _ => SiteSource::Url { url: args.url.clone().unwrap_or_default() },
    };
    let (name, service) = (args.name.clone(), args.service.clone());
    let request =
        SiteDraftRequest { name, source, service, port: args.container_port, look: !args.no_start };
    let draft = JobProgress::during(async |report| app.draft_site(&request, report).await).await?;
    if !args.print {
        app.save_site(&NewSite { request, toml: draft.toml.clone() }).await?;
    }
    let mut line = json!(draft);
    line["written"] = (!args.print).into();
    output.line(&line, || if args.print { draft.toml.trim_end() } else { &draft.path }.into())?;
    advise(&draft, args);
    Ok(())
}

fn advise(draft: &SiteDraft, args: &NewArgs) {
    if !args.print {
        draft.notes.iter().for_each(|text| note(format!("note: {text}")));
    }
    if let Some(problem) = &draft.problem {
        note(format!("warning: its first page was not read, so `[ready]` is a guess: {problem}"));
    }
    let unset = draft.variables.iter().filter(|it| it.source != VariableSource::Environment);
    let unset = Vec::from_iter(unset.map(|variable| variable.name.as_str()));
    if !unset.is_empty() {
        note(format!(
            "Its secrets come from the environment. Set these to use it: {}",
            unset.join(" ")
        ));
    }
    if !args.print && args.url.is_some() {
        note("Attempts share its state, unless `[resets]` in settings.toml says how to reset it.");
    }
    if !args.print {
        note(format!(
            "Next: `tiltyard sites check {}`, and record its login on the Sites page.",
            draft.name
        ));
    }
}

pub(super) async fn allow(app: &App, args: &AllowArgs, output: Output) -> Result<(), AppError> {
    let AllowArgs { name, origin, extend, .. } = args;
    let (access, result) = match args {
        AllowArgs { revoke: true, .. } => (None, "is refused again"),
        AllowArgs { alias: true, .. } => (Some(HostAccess::Alias), "is answered by the site"),
        AllowArgs { nearby: true, .. } => {
            (Some(HostAccess::Nearby), "is open to its pages and to every agent on them")
        }
        _ => (Some(HostAccess::Internet), "is open: requests to it leave this machine"),
    };
    let choice = HostChoice { origin: origin.clone(), access, extend: *extend };
    let setup = app.choose_host(name, &choice).await?;
    output.line(&setup, || format!("For `{name}`, {origin} {result}."))
}
