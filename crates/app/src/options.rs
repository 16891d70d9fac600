//! What Tiltyard is started with.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use tiltyard_browser::Browser;
use tiltyard_model::{Limits, Viewport};
use tiltyard_task::{Selection, WEBARENA_SITES};

use crate::AppError;

/// These win over the settings file.
#[derive(Clone)]
pub struct Options {
    pub data: PathBuf,
    /// `builtin`, a fetched file's name, a pack with tasks, or the path of a task file or template folder.
    pub source: String,
    pub seed: u64,
    pub selection: Selection,
    /// Attached sites: address by name.
    pub sites: BTreeMap<String, String>,
    /// Where agents' attempts run when nobody watches.
    pub backend: Backend,
    pub chromium: Option<PathBuf>,
    pub viewport: Option<Viewport>,
    /// For agents.
    pub limits: Limits,
    pub person_limits: Limits,
    /// Store a screenshot with each of an agent's steps, even if the agent asks for none.
    pub screenshots: bool,
    pub uploads: Option<PathBuf>,
}

/// How container sites and attached ones are kept clean. These win over the settings file.
#[derive(Debug, Clone, Default)]
pub struct SiteOptions {
    /// Attached sites' resets: a command or a URL, by name.
    pub resets: BTreeMap<String, String>,
    /// The packs to use where a site has several.
    pub packs: Vec<String>,
    /// Instead of each pack's number of clean copies to keep ready.
    pub pool: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Chromium,
    Webview,
}

/// The embedded webview, which only the binary can provide.
#[derive(Clone)]
pub struct Webview {
    pub browser: Arc<dyn Browser>,
    pub has_window: bool,
}

pub fn default_data_folder() -> Result<PathBuf, AppError> {
    let folder = dirs::data_dir().map(|folder| folder.join("tiltyard"));
    folder
        .ok_or_else(|| AppError::Input("this account has no data folder; pass `--data DIR`".into()))
}

/// The sites that WebArena's own environment variables name.
pub fn sites_from_environment() -> BTreeMap<String, String> {
    let named = WEBARENA_SITES.iter().filter_map(|site| {
        let address = std::env::var(site.variable).ok()?;
        // WebArena insists on all seven, so people set the ones they lack to `todo` or `PASS`.
        address.contains("://").then(|| (site.name.to_owned(), address))
    });
    named.collect()
}
