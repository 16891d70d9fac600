//! What this machine can and cannot do for Tiltyard. It changes nothing.

use std::path::Path;

use serde::Serialize;
use tiltyard_browser::{Browser, Chromium};
use tiltyard_container::{Docker, DockerOptions};

use crate::{
    AppError, Options, SiteOptions,
    judging::{JudgeOptions, open_judge},
    settings::Settings,
    sites::Shelf,
};

/// A long run with screenshots can take more.
const LITTLE_ROOM_BYTES: u64 = 1_000_000_000;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnosis {
    pub check: &'static str,
    pub state: Health,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Some work cannot be done, which not everyone needs.
    Warning,
    Problem,
}

type Found = Result<(Health, String), AppError>;

/// `has_window` says whether this build has one.
pub async fn diagnose(options: &Options, judge: &JudgeOptions, has_window: bool) -> Vec<Diagnosis> {
    let data = &options.data;
    let settings = Settings::in_force(options, &SiteOptions::default());
    let program = settings.as_ref().map_or(&options.chromium, |it| &it.chromium).clone();
    let window = window(has_window);
    let (chromium, docker) = tokio::join!(chromium(program, window.0), docker(data));
    let judge = settings.clone().and_then(|_| open_judge(data, judge));
    let found = [
        ("data folder", folder(data)),
        ("database", database(data)),
        ("settings", judge.map(|judge| fine(settings_in_words(judge.is_some())))),
        ("packs", packs(data)),
        ("window", Ok(window)),
        ("chromium", chromium),
        ("docker", Ok(docker)),
    ];
    let diagnosis = |(check, found): (_, Found)| {
        let (state, detail) = found.unwrap_or_else(|error| (Health::Problem, error.to_string()));
        Diagnosis { check, state, detail }
    };
    found.map(diagnosis).into()
}

fn fine(detail: impl Into<String>) -> (Health, String) {
    (Health::Ok, detail.into())
}

fn settings_in_words(has_judge: bool) -> &'static str {
    match has_judge {
        true => "they can be read; `tiltyard judge check` tries their judge",
        false => "they can be read, and name no judge",
    }
}

fn folder(data: &Path) -> Found {
    let whole = std::path::absolute(data).unwrap_or_else(|_| data.to_owned());
    let nearest = whole.ancestors().find(|it| it.exists()).unwrap_or(&whole);
    let unusable = |error: std::io::Error| {
        AppError::Failed(format!(
            "nothing can be saved in {} ({error}); choose another folder with `--data DIR`",
            nearest.display()
        ))
    };
    tempfile::tempfile_in(nearest).map_err(unusable)?;
    let disk = rustix::fs::statvfs(nearest).map_err(|error| unusable(error.into()))?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let health = if free < LITTLE_ROOM_BYTES { Health::Warning } else { Health::Ok };
    Ok((health, format!("{}, with {:.1} GB free", whole.display(), free as f64 / 1e9)))
}

fn database(data: &Path) -> Found {
    Ok(fine(match tiltyard_store::examine(data)? {
        None => "there is none yet".to_owned(),
        Some(format) => format!("format {format}, and sound"),
    }))
}

fn packs(data: &Path) -> Found {
    let packs = Shelf::new(data).packs();
    let problems = Vec::from_iter(packs.broken.iter().map(|(_, problems)| problems.to_string()));
    match problems.is_empty() {
        true => Ok(fine(format!("all {} can be read", packs.packs.len()))),
        false => Err(AppError::Input(problems.join("\n"))),
    }
}

fn window(is_built_in: bool) -> (Health, String) {
    let set = |name| Some((name, std::env::var(name).ok().filter(|it| !it.is_empty())?));
    let lack = match (is_built_in, set("DISPLAY").or_else(|| set("WAYLAND_DISPLAY"))) {
        (true, Some((name, value))) => return fine(format!("{name} is {value}")),
        (true, None) => "there is no display",
        (false, _) => "this build has none",
    };
    (Health::Warning, format!("{lack}, so people cannot attempt tasks here"))
}

/// Without it, the window's webview can still run agents.
async fn chromium(program: Option<std::path::PathBuf>, window: Health) -> Found {
    let is_optional = program.is_none() && window == Health::Ok;
    match Chromium::new(program) {
        Ok(chromium) => Ok(chromium.start().await.map(|()| fine(chromium.describe()))?),
        Err(error) if is_optional => Ok((Health::Warning, error.to_string())),
        Err(error) => Err(error.into()),
    }
}

async fn docker(data: &Path) -> (Health, String) {
    match Docker::connect(DockerOptions::from_environment(data.join("downloads"))).await {
        Ok(docker) => fine(docker.describe()),
        Err(error) => (Health::Warning, format!("container sites cannot run: {error}")),
    }
}
